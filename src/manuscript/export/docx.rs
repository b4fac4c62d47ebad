//! A Word document whose headings are real ones, so that its navigation pane works.

use std::io;

use super::package::{Package, xml};
use super::{Edition, is_indented, is_rule};
use crate::manuscript::docx::DOCUMENT;
use crate::text::Language;
use crate::text::markup::{Emphasis, Kind, Line, Ruby, Run, shown};

const NAMESPACE: &str = r#"xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main""#;
const RELATIONSHIPS: &str = "http://schemas.openxmlformats.org/package/2006/relationships";
const OFFICE: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const WORD_TYPE: &str = "application/vnd.openxmlformats-officedocument.wordprocessingml";

pub fn write(edition: &Edition) -> io::Result<Vec<u8>> {
    let title = shown(&edition.title());
    let language = edition.meta.language;
    let mut body = paragraph("Title", "", &edition.title(), language);
    let mut follows_volume = false;
    for section in edition.sections() {
        let is_on_new_page = !std::mem::replace(&mut follows_volume, section.chapter.is_none());
        let page = if is_on_new_page { "<w:pageBreakBefore/>" } else { "" };
        body += &paragraph(&format!("Heading{}", section.level), page, &section.heading, language);
        body.extend(section.lines().into_iter().map(|line| prose(line, language)));
    }
    let mut package = Package::new();
    let content_types = format!(
        r#"<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Override PartName="/{DOCUMENT}" ContentType="{WORD_TYPE}.document.main+xml"/>
<Override PartName="/word/styles.xml" ContentType="{WORD_TYPE}.styles+xml"/>
<Override PartName="/docProps/core.xml" ContentType="application/vnd.openxmlformats-package.core-properties+xml"/>
</Types>"#
    );
    let package_links = format!(
        r#"<Relationships xmlns="{RELATIONSHIPS}">
<Relationship Id="r1" Type="{OFFICE}/officeDocument" Target="{DOCUMENT}"/>
<Relationship Id="r2" Type="{RELATIONSHIPS}/metadata/core-properties" Target="docProps/core.xml"/>
</Relationships>"#
    );
    let document_links = format!(
        r#"<Relationships xmlns="{RELATIONSHIPS}"><Relationship Id="r1" Type="{OFFICE}/styles" Target="styles.xml"/></Relationships>"#
    );
    let properties = format!(
        r#"<cp:coreProperties xmlns:cp="http://schemas.openxmlformats.org/package/2006/metadata/core-properties" xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>{}</dc:title></cp:coreProperties>"#,
        xml(&title)
    );
    let document =
        format!("<w:document {NAMESPACE}><w:body>\n{body}<w:sectPr/></w:body></w:document>");
    package.add_xml("[Content_Types].xml", &content_types)?;
    package.add_xml("_rels/.rels", &package_links)?;
    package.add_xml("word/_rels/document.xml.rels", &document_links)?;
    package.add_xml("docProps/core.xml", &properties)?;
    package.add_xml("word/styles.xml", &styles(language))?;
    package.add_xml(DOCUMENT, &document)?;
    package.finish()
}

fn prose(Line { kind, gap, mut runs }: Line, language: Language) -> String {
    let style = match kind {
        Kind::Prose | Kind::Item => "BodyText",
        Kind::Heading => "Subheading",
        Kind::Quote => "BlockText",
        Kind::SceneBreak => "SceneBreak",
    };
    if kind == Kind::SceneBreak && is_rule(&runs) {
        runs = vec![Run { text: "* * *".to_owned(), ..Run::default() }];
    }
    let indent = if is_indented(&runs) { r#"<w:ind w:firstLine="0"/>"# } else { "" };
    let spacing = if gap == 0 { "<w:contextualSpacing/>" } else { "" };
    "<w:p/>".repeat(if gap > 1 { gap } else { 0 })
        + &paragraph(style, &[indent, spacing].concat(), &runs, language)
}

fn paragraph(style: &str, properties: &str, runs: &[Run], language: Language) -> String {
    let runs: String = runs.iter().map(|run| formatted(run, language)).collect();
    format!("<w:p><w:pPr><w:pStyle w:val=\"{style}\"/>{properties}</w:pPr>{runs}</w:p>\n")
}

fn formatted(Run { text, emphasis, ruby }: &Run, language: Language) -> String {
    let properties = emphasis.iter().map(|kind| match kind {
        Emphasis::Bold => "<w:b/>",
        Emphasis::Italic => "<w:i/>",
        Emphasis::Struck => "<w:strike/>",
    });
    let properties: String = properties.collect();
    match ruby {
        None => run(&properties, text),
        Some(Ruby::Dots) => run(&(properties + r#"<w:em w:val="comma"/>"#), text),
        Some(Ruby::Reading { reading, .. }) => format!(
            r#"<w:r><w:ruby><w:rubyPr><w:rubyAlign w:val="distributeSpace"/><w:hps w:val="12"/><w:hpsRaise w:val="22"/><w:hpsBaseText w:val="24"/><w:lid w:val="{}"/></w:rubyPr><w:rt>{}</w:rt><w:rubyBase>{}</w:rubyBase></w:ruby></w:r>"#,
            east_asian(language).1,
            run(r#"<w:sz w:val="12"/>"#, reading),
            run(&properties, text),
        ),
    }
}

fn run(properties: &str, text: &str) -> String {
    let element = |part| format!(r#"<w:t xml:space="preserve">{}</w:t>"#, xml(part));
    let parts: Vec<_> = text.split('\t').map(element).collect();
    let properties =
        if properties.is_empty() { String::new() } else { format!("<w:rPr>{properties}</w:rPr>") };
    format!("<w:r>{properties}{}</w:r>", parts.join("<w:tab/>"))
}

/// The font and the locale of Chinese and Japanese characters.
fn east_asian(language: Language) -> (&'static str, &'static str) {
    match language {
        Language::Traditional => ("PMingLiU", "zh-TW"),
        Language::Japanese => ("MS Mincho", "ja-JP"),
        Language::Simplified | Language::English => ("SimSun", "zh-CN"),
    }
}

/// Sizes are in half points, and distances in twentieths of a point.
fn styles(language: Language) -> String {
    let (font, east_asian) = east_asian(language);
    let style = |id: &str, name: &str, parent: &str, properties: &str, run: &str| {
        format!(
            r#"<w:style w:type="paragraph" w:styleId="{id}"><w:name w:val="{name}"/><w:basedOn w:val="{parent}"/><w:qFormat/><w:pPr>{properties}</w:pPr><w:rPr>{run}</w:rPr></w:style>"#
        )
    };
    let bold = |size: usize| format!(r#"<w:b/><w:sz w:val="{size}"/>"#);
    let centred = r#"<w:keepNext/><w:spacing w:before="480" w:after="360"/><w:jc w:val="center"/>"#;
    let heading = |level: usize| {
        let properties = format!(r#"{centred}<w:outlineLvl w:val="{}"/>"#, level - 1);
        let (id, name) = (format!("Heading{level}"), format!("heading {level}"));
        style(&id, &name, "Normal", &properties, &bold(40 - level * 4))
    };
    let prose =
        r#"<w:spacing w:after="120" w:line="360" w:lineRule="auto"/><w:ind w:firstLine="480"/>"#;
    let quote = r#"<w:ind w:left="480" w:right="480"/>"#;
    let subheading = r#"<w:keepNext/><w:ind w:firstLine="0"/>"#;
    let scene_break = r#"<w:ind w:firstLine="0"/><w:jc w:val="center"/>"#;
    let text_styles = [
        style("Title", "Title", "Normal", centred, &bold(56)),
        style("BodyText", "Body Text", "Normal", prose, ""),
        style("BlockText", "Block Text", "BodyText", quote, ""),
        style("Subheading", "Subheading", "BodyText", subheading, "<w:b/>"),
        style("SceneBreak", "Scene Break", "BodyText", scene_break, ""),
    ];
    format!(
        r#"<w:styles {NAMESPACE}><w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman" w:eastAsia="{font}"/><w:sz w:val="24"/><w:lang w:val="en-US" w:eastAsia="{east_asian}"/></w:rPr></w:rPrDefault></w:docDefaults>
<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/></w:style>
{}{}</w:styles>"#,
        text_styles.concat(),
        [1, 2, 3].map(heading).concat()
    )
}
