//! Reading a Word document as it shows with all changes accepted.

mod formats;

use std::collections::BTreeSet;

use super::heading::Heading;
use super::lines::{self, Line, Mark, Paragraphs, weight};
use super::omissions::Omissions;
use super::typography::ends_like_prose;
use super::xml::{self, Attributes, Node, text_of, walk};
use super::{Files, Manuscript, Matter, Result};
use formats::{Format, Numbering, Styles, is_on, styles};

pub const DOCUMENT: &str = "word/document.xml";
const ASIDES: [&str; 3] = ["word/footnotes.xml", "word/endnotes.xml", "word/comments.xml"];
/// Deleted text, the copy that is kept for old readers, and formatting as it was before a change.
const UNSHOWN: [&str; 6] = ["del", "moveFrom", "Fallback", "pPrChange", "rPrChange", "tabs"];
const DRAWINGS: [&str; 3] = ["drawing", "pict", "object"];
const DEEPEST_BOX: usize = 20;

#[derive(Default)]
struct Paragraph {
    text: String,
    hidden: String,
    format: Format,
    /// That of the run that is being read.
    run: Format,
    is_tight: bool,
    /// Its end is a tracked deletion.
    runs_on: bool,
    reading: String,
}

struct Document<'o> {
    styles: Styles,
    numbering: Numbering,
    /// The hidden text of each paragraph that has some.
    hidden: Vec<String>,
    omissions: &'o mut Omissions,
}

/// One XML file of a document, while it is read.
#[derive(Default)]
struct Part {
    page: Paragraphs,
    open: Paragraph,
    /// A text box has paragraphs inside a paragraph.
    outer: Vec<Paragraph>,
    /// The text of the paragraphs that run on into the open one.
    carried: String,
    unshown: usize,
    in_format: bool,
    in_text: bool,
    in_deleted_text: bool,
    in_reading: bool,
    /// In a drawing that has shown no text so far.
    in_picture: bool,
}

impl Document<'_> {
    fn lines(&mut self, file: &str, source: &str) -> Result<Vec<Line<'static>>> {
        let mut part = Part::default();
        walk(file, source, |node| {
            part.open.runs_on |= part.in_format && matches!(node, Node::Open("del", _));
            match node {
                Node::Open(name, _) if UNSHOWN.contains(&name) => part.unshown += 1,
                Node::Close(name) if UNSHOWN.contains(&name) => {
                    part.unshown = part.unshown.saturating_sub(1)
                }
                Node::Open("delText", _) => part.in_deleted_text = true,
                Node::Close("delText") => part.in_deleted_text = false,
                Node::Text(text) if part.in_deleted_text => self.omissions.deleted += weight(text),
                _ if part.unshown > 0 => {}
                Node::Open(name, attributes) => self.open(name, &attributes, &mut part),
                Node::Close(name) => self.close(name, &mut part)?,
                Node::Text(text) if part.in_text && part.in_reading => part.open.reading += text,
                Node::Text(text) if part.in_text => self.write(text, &mut part.open),
                Node::Text(_) => {}
            }
            Ok(())
        })?;
        part.page.push(&part.carried, &Mark::None, false)?;
        Ok(part.page.lines)
    }

    fn open(&self, name: &str, attributes: &Attributes<'_>, part: &mut Part) {
        let open = &mut part.open;
        match name {
            "p" if part.outer.len() < DEEPEST_BOX => part.outer.push(std::mem::take(open)),
            "r" => open.run = Format::default(),
            "pPr" => part.in_format = true,
            "t" => part.in_text = true,
            "rt" => part.in_reading = true,
            "tab" => self.write("\t", open),
            "br" | "cr" => self.write("\n", open),
            "noBreakHyphen" => self.write("\u{2011}", open),
            "sym" => self.write(&String::from_iter(symbol(attributes)), open),
            "contextualSpacing" => open.is_tight = is_on(attributes),
            "txbxContent" => part.in_picture = false,
            _ if DRAWINGS.contains(&name) => part.in_picture = true,
            "vanish" | "rStyle" => open.run.set(name, attributes),
            _ => open.format.set(name, attributes),
        }
    }

    fn close(&mut self, name: &str, part: &mut Part) -> Result<()> {
        match name {
            "p" => {
                let own = std::mem::replace(&mut part.open, part.outer.pop().unwrap_or_default());
                let is_all_hidden = own.text.is_empty() && !own.hidden.is_empty();
                self.hidden.extend((weight(&own.hidden) > 0).then(|| own.hidden.clone()));
                part.carried += &own.text;
                if !own.runs_on && !is_all_hidden {
                    let text = std::mem::take(&mut part.carried);
                    self.add(Paragraph { text, ..own }, &mut part.page)?;
                }
            }
            "pPr" => part.in_format = false,
            "altChunk" => self.omissions.embedded += 1,
            "t" => part.in_text = false,
            "rt" => part.in_reading = false,
            "ruby" => {
                let reading = format!("《{}》", std::mem::take(&mut part.open.reading));
                self.write(&reading, &mut part.open);
            }
            _ if DRAWINGS.contains(&name) => {
                self.omissions.pictures += usize::from(std::mem::take(&mut part.in_picture))
            }
            _ => {}
        }
        Ok(())
    }

    fn write(&self, text: &str, open: &mut Paragraph) {
        let is_hidden = |format: &Format| format.clone().inheriting(&self.styles).is_hidden;
        match is_hidden(&open.run).or_else(|| is_hidden(&open.format)) {
            Some(true) => open.hidden += text,
            _ => open.text += text,
        }
    }

    fn add(&mut self, paragraph: Paragraph, page: &mut Paragraphs) -> Result<()> {
        let Paragraph { text, mut format, is_tight, .. } = paragraph;
        // Pasted prose often brings a level of its own along.
        let is_stray = format.outline.is_some()
            && ends_like_prose(&text)
            && Heading::read(&text, None).is_none();
        format.outline.take_if(|_| is_stray);
        let format = format.inheriting(&self.styles);
        let label = self.numbering.next(&format).map(|label| label + " ");
        self.omissions.list_marks +=
            usize::from(label.is_none() && format.is_listed() && weight(&text) > 0);
        let mark = match format.outline {
            Some(level @ 0..9) => Mark::Level(level + 1),
            _ => Mark::None,
        };
        page.push(&(label.unwrap_or_default() + text.trim_matches('\n')), &mark, is_tight)
    }
}

/// A character that was inserted from a font's table.
fn symbol(attributes: &Attributes<'_>) -> Option<char> {
    let code = u32::from_str_radix(&attributes.get("char")?, 16).ok()?;
    char::from_u32(code).filter(|own| !own.is_control())
}

/// Whether the file is a page's header or footer.
fn is_margin(file: &str) -> bool {
    (file.starts_with("word/header") || file.starts_with("word/footer")) && file.ends_with(".xml")
}

pub fn is_document(files: &dyn Files) -> bool {
    files.names().contains(&DOCUMENT)
}

pub fn read(files: &dyn Files, book: &mut Manuscript) -> Result<Vec<Line<'static>>> {
    let names = files.names();
    let part = |name| if names.contains(&name) { text_of(files, name) } else { Ok(String::new()) };
    let mut document = Document {
        styles: styles(&part("word/styles.xml")?)?,
        numbering: Numbering::read(&part("word/numbering.xml")?)?,
        hidden: Vec::new(),
        omissions: &mut book.omissions,
    };
    let (lines, mut asides) = (document.lines(DOCUMENT, &text_of(files, DOCUMENT)?)?, Vec::new());
    for file in ASIDES {
        asides.push(lines::text_of(&document.lines(file, &part(file)?)?));
    }
    let mut margins = BTreeSet::new();
    for file in names.iter().filter(|name| is_margin(name)) {
        margins.insert(lines::text_of(&document.lines(file, &text_of(files, file)?)?));
    }
    // A bare page number says nothing.
    asides.extend(margins.into_iter().filter(|text| text.contains(char::is_alphabetic)));
    let hidden = document.hidden.join("\n\n");
    book.omissions.hidden += weight(&hidden);
    for text in asides.into_iter().chain([hidden]) {
        book.account.total += weight(&text);
        book.keep(Matter::Back, text.trim());
    }
    let title = xml::first(DOCUMENT, &part("docProps/core.xml")?, "title")?;
    book.title = title.filter(|title| title != "Word Document");
    Ok(lines)
}
