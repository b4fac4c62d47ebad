//! EPUB 3, with an EPUB 2 table of contents for older readers.

use std::io;

use super::package::{Package, xml};
use super::sections::Section;
use super::{Edition, is_indented, is_rule};
use crate::manuscript::epub::CONTAINER;
use crate::manuscript::html::TIGHT;
use crate::text::markup::{Emphasis, Kind, Line, Ruby, Run, shown};
use crate::text::{Digest, Language};

const STYLE: &str = "h1, h2, h3 { text-align: center; margin: 2em 0 1.5em; }
p { margin: 0.4em 0; line-height: 1.7; text-indent: 2em; white-space: pre-wrap; }
p.indented { text-indent: 0; }
p.scene-break { text-indent: 0; text-align: center; margin: 1em 0; }
p.subheading { text-indent: 0; font-weight: bold; margin-top: 1em; }
hr { width: 30%; margin: 1.5em auto; }
em.dots { font-style: normal; -epub-text-emphasis-style: sesame; text-emphasis-style: sesame; }
";

pub fn write(edition: &Edition) -> io::Result<Vec<u8>> {
    let sections = edition.sections();
    let language = edition.meta.language;
    let title = xml(&shown(&edition.title())).into_owned();
    let identifier = uuid(&edition.identifier);
    let mut package = Package::new();
    package.add("mimetype", "application/epub+zip")?;
    package.add_xml(
        CONTAINER,
        r#"<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles><rootfile full-path="book/package.opf" media-type="application/oebps-package+xml"/></rootfiles></container>"#,
    )?;
    package.add("book/style.css", STYLE)?;
    let (mut manifest, mut spine) = (String::new(), String::new());
    for (index, section @ Section { level, heading, .. }) in sections.iter().enumerate() {
        let file = file(index);
        let mut body = format!("<h{level}>{}</h{level}>\n", inline(heading));
        body.extend(section.lines().iter().map(paragraph));
        package.add_xml(&format!("book/{file}"), &page(language, &xml(&shown(heading)), &body))?;
        manifest += &format!(
            "<item id=\"s{index}\" href=\"{file}\" media-type=\"application/xhtml+xml\"/>\n"
        );
        spine += &format!("<itemref idref=\"s{index}\"/>\n");
    }
    let list = nested(&sections, ["<ol>", "</ol>"], "</li>", |index, heading| {
        format!("<li><a href=\"{}\">{heading}</a>", file(index))
    });
    let nav = format!("<nav epub:type=\"toc\"><ol>{list}</ol></nav>");
    package.add_xml("book/nav.xhtml", &page(language, &title, &nav))?;
    let points = nested(&sections, ["", ""], "</navPoint>", |index, heading| {
        format!(
            "<navPoint id=\"s{index}\"><navLabel><text>{heading}</text></navLabel><content src=\"{}\"/>",
            file(index)
        )
    });
    let ncx = format!(
        r#"<ncx xmlns="http://www.daisy.org/z3986/2005/ncx/" version="2005-1">
<head><meta name="dtb:uid" content="{identifier}"/></head><docTitle><text>{title}</text></docTitle>
<navMap>{points}</navMap></ncx>"#
    );
    package.add_xml("book/toc.ncx", &ncx)?;
    let modified = edition.modified.strftime("%Y-%m-%dT%H:%M:%SZ");
    let opf = format!(
        r#"<package xmlns="http://www.idpf.org/2007/opf" version="3.0" unique-identifier="id">
<metadata xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:identifier id="id">{identifier}</dc:identifier><dc:title>{title}</dc:title><dc:language>{language}</dc:language>
<meta property="dcterms:modified">{modified}</meta>
</metadata>
<manifest>
<item id="nav" href="nav.xhtml" media-type="application/xhtml+xml" properties="nav"/>
<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>
<item id="style" href="style.css" media-type="text/css"/>
{manifest}</manifest>
<spine toc="ncx">
{spine}</spine>
</package>"#
    );
    package.add_xml("book/package.opf", &opf)?;
    package.finish()
}

fn file(index: usize) -> String {
    format!("s{index:05}.xhtml")
}

fn uuid(identifier: &str) -> String {
    let digest = Digest::of(identifier);
    let part = |from: usize, to: usize| digest.as_str().get(from..to).unwrap_or_default();
    let [a, b, c, d, e] = [part(0, 8), part(8, 12), part(12, 15), part(15, 18), part(18, 30)];
    format!("urn:uuid:{a}-{b}-8{c}-8{d}-{e}")
}

fn page(language: Language, title: &str, body: &str) -> String {
    format!(
        r#"<!DOCTYPE html>
<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops" lang="{language}" xml:lang="{language}">
<head><title>{title}</title><link rel="stylesheet" type="text/css" href="style.css"/></head>
<body>
{body}</body>
</html>"#
    )
}

fn paragraph(Line { kind, gap, runs }: &Line) -> String {
    let classes = [
        (*gap == 0, TIGHT),
        (is_indented(runs), "indented"),
        (*kind == Kind::SceneBreak, "scene-break"),
        (*kind == Kind::Heading, "subheading"),
    ];
    let classes: Vec<_> =
        classes.into_iter().filter_map(|(applies, class)| applies.then_some(class)).collect();
    let class = if classes.is_empty() {
        String::new()
    } else {
        format!(" class=\"{}\"", classes.join(" "))
    };
    let element = match kind {
        Kind::SceneBreak if is_rule(runs) => "<hr/>".to_owned(),
        Kind::Quote => format!("<blockquote><p{class}>{}</p></blockquote>", inline(runs)),
        _ => format!("<p{class}>{}</p>", inline(runs)),
    };
    format!("{}{element}\n", "<p><br/></p>\n".repeat(if *gap > 1 { *gap } else { 0 }))
}

fn inline(runs: &[Run]) -> String {
    let element = |Run { text, emphasis, ruby }: &Run| {
        let text = xml(text);
        let inner = match ruby {
            None => text.into_owned(),
            Some(Ruby::Dots) => format!("<em class=\"dots\">{text}</em>"),
            Some(Ruby::Reading { reading, .. }) => {
                format!("<ruby>{text}<rt>{}</rt></ruby>", xml(reading))
            }
        };
        emphasis.iter().fold(inner, |inner, kind| match kind {
            Emphasis::Bold => format!("<strong>{inner}</strong>"),
            Emphasis::Italic => format!("<em>{inner}</em>"),
            Emphasis::Struck => format!("<s>{inner}</s>"),
        })
    };
    runs.iter().map(element).collect()
}

/// A table of contents, with each volume's chapters inside it. An extra joins the open volume.
fn nested(
    sections: &[Section<'_>],
    list: [&str; 2],
    close: &str,
    open: impl Fn(usize, &str) -> String,
) -> String {
    let (mut markup, mut levels) = (String::new(), Vec::new());
    for (index, section) in sections.iter().enumerate() {
        while levels.pop_if(|level| *level >= section.level).is_some() {
            markup.extend([list[1], close, "\n"]);
        }
        markup += &open(index, &xml(&shown(&section.heading)));
        match section.chapter {
            Some(_) => markup.extend([close, "\n"]),
            None => {
                markup += list[0];
                levels.push(section.level);
            }
        }
    }
    markup + &[list[1], close].concat().repeat(levels.len())
}
