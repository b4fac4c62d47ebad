//! A Word document whose headings are real ones, so that its navigation pane works.

use std::io;

use super::Edition;
use super::package::{Package, xml};
use super::sections::Paragraph;
use crate::manuscript::docx::DOCUMENT;
use crate::manuscript::typography::unbroken;
use crate::text::Language;

const NAMESPACE: &str = r#"xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main""#;
const RELATIONSHIPS: &str = "http://schemas.openxmlformats.org/package/2006/relationships";
const OFFICE: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const WORD_TYPE: &str = "application/vnd.openxmlformats-officedocument.wordprocessingml";

pub fn write(edition: &Edition) -> io::Result<Vec<u8>> {
    let title = unbroken(&edition.meta.title);
    let mut body = paragraph("Title", "", &run(&title));
    let mut follows_volume = false;
    for section in edition.sections() {
        let is_on_new_page = !std::mem::replace(&mut follows_volume, section.chapter.is_none());
        let page = if is_on_new_page { "<w:pageBreakBefore/>" } else { "" };
        body += &paragraph(&format!("Heading{}", section.level), page, &run(&section.heading));
        for Paragraph { text, gap } in section.paragraphs() {
            let indent = if text.starts_with(char::is_whitespace) {
                r#"<w:ind w:firstLine="0"/>"#
            } else {
                ""
            };
            let spacing = if gap == 0 { "<w:contextualSpacing/>" } else { "" };
            body += &"<w:p/>".repeat(if gap > 1 { gap } else { 0 });
            body += &paragraph("BodyText", &[indent, spacing].concat(), &run(text));
        }
    }
    let mut package = Package::new();
    package.add_xml(
        "[Content_Types].xml",
        &format!(
            r#"<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Override PartName="/{DOCUMENT}" ContentType="{WORD_TYPE}.document.main+xml"/>
<Override PartName="/word/styles.xml" ContentType="{WORD_TYPE}.styles+xml"/>
<Override PartName="/docProps/core.xml" ContentType="application/vnd.openxmlformats-package.core-properties+xml"/>
</Types>"#
        ),
    )?;
    package.add_xml(
        "_rels/.rels",
        &format!(
            r#"<Relationships xmlns="{RELATIONSHIPS}">
<Relationship Id="r1" Type="{OFFICE}/officeDocument" Target="{DOCUMENT}"/>
<Relationship Id="r2" Type="{RELATIONSHIPS}/metadata/core-properties" Target="docProps/core.xml"/>
</Relationships>"#
        ),
    )?;
    package.add_xml(
        "word/_rels/document.xml.rels",
        &format!(r#"<Relationships xmlns="{RELATIONSHIPS}"><Relationship Id="r1" Type="{OFFICE}/styles" Target="styles.xml"/></Relationships>"#),
    )?;
    package.add_xml(
        "docProps/core.xml",
        &format!(
            r#"<cp:coreProperties xmlns:cp="http://schemas.openxmlformats.org/package/2006/metadata/core-properties" xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>{}</dc:title></cp:coreProperties>"#,
            xml(&title)
        ),
    )?;
    package.add_xml("word/styles.xml", &styles(edition.meta.language))?;
    package.add_xml(
        DOCUMENT,
        &format!("<w:document {NAMESPACE}><w:body>\n{body}<w:sectPr/></w:body></w:document>"),
    )?;
    package.finish()
}

fn paragraph(style: &str, properties: &str, runs: &str) -> String {
    format!("<w:p><w:pPr><w:pStyle w:val=\"{style}\"/>{properties}</w:pPr>{runs}</w:p>\n")
}

fn run(text: &str) -> String {
    let parts: Vec<_> = text
        .split('\t')
        .map(|part| format!(r#"<w:t xml:space="preserve">{}</w:t>"#, xml(part)))
        .collect();
    format!("<w:r>{}</w:r>", parts.join("<w:tab/>"))
}

/// Sizes are in half points, and distances in twentieths of a point.
fn styles(language: Language) -> String {
    let (font, east_asian) = match language {
        Language::Traditional => ("PMingLiU", "zh-TW"),
        Language::Japanese => ("MS Mincho", "ja-JP"),
        Language::Simplified | Language::English => ("SimSun", "zh-CN"),
    };
    let style = |id: &str, name: &str, parent: &str, properties: &str, run: &str| {
        format!(
            r#"<w:style w:type="paragraph" w:styleId="{id}"><w:name w:val="{name}"/><w:basedOn w:val="{parent}"/><w:qFormat/><w:pPr>{properties}</w:pPr><w:rPr>{run}</w:rPr></w:style>"#
        )
    };
    let bold = |size: usize| format!(r#"<w:b/><w:sz w:val="{size}"/>"#);
    let centred = r#"<w:keepNext/><w:spacing w:before="480" w:after="360"/><w:jc w:val="center"/>"#;
    let heading = |level: usize| {
        let properties = format!(r#"{centred}<w:outlineLvl w:val="{}"/>"#, level - 1);
        style(
            &format!("Heading{level}"),
            &format!("heading {level}"),
            "Normal",
            &properties,
            &bold(40 - level * 4),
        )
    };
    let prose =
        r#"<w:spacing w:after="120" w:line="360" w:lineRule="auto"/><w:ind w:firstLine="480"/>"#;
    let own = [
        style("Title", "Title", "Normal", centred, &bold(56)),
        style("BodyText", "Body Text", "Normal", prose, ""),
    ];
    format!(
        r#"<w:styles {NAMESPACE}><w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman" w:eastAsia="{font}"/><w:sz w:val="24"/><w:lang w:val="en-US" w:eastAsia="{east_asian}"/></w:rPr></w:rPrDefault></w:docDefaults>
<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/></w:style>
{}{}</w:styles>"#,
        own.concat(),
        [1, 2, 3].map(heading).concat()
    )
}
