//! Reading a Word document as it shows with all changes accepted.

use std::collections::HashMap;

use super::heading::{Form, Heading};
use super::lines::{Line, Mark, Paragraphs};
use super::xml::{self, Attributes, Node, text_of, walk};
use super::{Files, Manuscript, Matter, Result};
use crate::msg;

pub const DOCUMENT: &str = "word/document.xml";
/// The style by which an export says that a paragraph is no heading.
pub const LITERAL: &str = "LiteralText";
const ASIDES: [&str; 3] = ["word/footnotes.xml", "word/endnotes.xml", "word/comments.xml"];
/// Deleted text, the copy that is kept for old readers, and formatting as it was before a change.
const UNSHOWN: [&str; 5] = ["del", "moveFrom", "Fallback", "pPrChange", "tabs"];

/// What a style or a paragraph says of itself.
#[derive(Clone, Default)]
struct Format {
    style: Option<String>,
    /// Word counts levels from 0, and calls body text 9.
    outline: Option<u8>,
    list: Option<String>,
    list_level: Option<String>,
}

impl Format {
    fn set(&mut self, name: &str, attributes: &Attributes<'_>) {
        let value = || attributes.get("val");
        match name {
            "pStyle" | "basedOn" => self.style = value(),
            "outlineLvl" => self.outline = value().and_then(|own| own.parse().ok()),
            "name" => {
                let level = value().and_then(|own| {
                    own.to_lowercase().strip_prefix("heading ")?.parse::<u8>().ok()
                });
                self.outline = level.and_then(|level| level.checked_sub(1));
            }
            "numId" => self.list = value(),
            "ilvl" => self.list_level = value(),
            _ => {}
        }
    }

    fn inheriting(mut self, styles: &HashMap<String, Self>) -> Self {
        let lineage = std::iter::successors(self.style.clone(), |id| styles.get(id)?.style.clone());
        for parent in lineage.take(10).filter_map(|id| styles.get(&id)) {
            self.outline = self.outline.or(parent.outline);
            self.list = self.list.or(parent.list.clone());
            self.list_level = self.list_level.or(parent.list_level.clone());
        }
        self
    }
}

/// The headings that Word numbers by itself, such as 第%1章. Their numbers are not in the text.
#[derive(Default)]
struct Numbering {
    /// By abstract list and level, with the next number.
    labels: HashMap<(String, String), (String, u32)>,
    lists: HashMap<String, String>,
}

impl Numbering {
    fn read(source: &str) -> Result<Self> {
        let (mut numbering, mut id, mut level, mut start) =
            (Self::default(), String::new(), String::new(), 1);
        walk(DOCUMENT, source, |node| {
            let Node::Open(name, own) = node else { return Ok(()) };
            let get = |name| own.get(name).unwrap_or_default();
            match name {
                "abstractNum" => id = get("abstractNumId"),
                "num" => id = get("numId"),
                "abstractNumId" => drop(numbering.lists.insert(id.clone(), get("val"))),
                "lvl" => (level, start) = (get("ilvl"), 1),
                "start" => start = get("val").parse().unwrap_or(1),
                "lvlText" if get("val").len() < 100 => drop(
                    numbering
                        .labels
                        .entry((id.clone(), level.clone()))
                        .or_insert((get("val"), start)),
                ),
                _ => {}
            }
            Ok(())
        })?;
        Ok(numbering)
    }

    fn next(&mut self, format: &Format) -> Option<String> {
        let level = format.list_level.clone().unwrap_or("0".to_owned());
        let own = format!("%{}", level.parse::<u16>().ok()?.checked_add(1)?);
        let (pattern, number) =
            self.labels.get_mut(&(self.lists.get(format.list.as_ref()?)?.clone(), level))?;
        let label =
            pattern.replace(&own, &std::mem::replace(number, number.saturating_add(1)).to_string());
        let is_worded = label.contains(char::is_alphabetic) && pattern.contains(&own);
        Heading::read(&label, None)
            .filter(|own| is_worded && own.form == Form::Clear)
            .map(|_| label)
    }
}

fn styles(source: &str) -> Result<HashMap<String, Format>> {
    let (mut styles, mut id) = (HashMap::<String, Format>::new(), String::new());
    walk(DOCUMENT, source, |node| {
        match node {
            Node::Open("style", own) => id = own.get("styleId").unwrap_or_default(),
            Node::Open(name, own) if !id.is_empty() => {
                styles.entry(id.clone()).or_default().set(name, &own)
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(styles)
}

#[derive(Default)]
struct Paragraph {
    text: String,
    format: Format,
    is_tight: bool,
    /// Its end is a tracked deletion.
    runs_on: bool,
    reading: String,
}

struct Document {
    styles: HashMap<String, Format>,
    numbering: Numbering,
    pictures: usize,
}

impl Document {
    fn lines(&mut self, file: &str, source: &str) -> Result<Vec<Line<'static>>> {
        // A text box has paragraphs inside a paragraph.
        let (mut page, mut open, mut outer) =
            (Paragraphs::default(), Paragraph::default(), Vec::new());
        let (mut unshown, mut in_text, mut in_reading) = (0_usize, false, false);
        let (mut in_format, mut carried) = (false, String::new());
        walk(file, source, |node| {
            open.runs_on |= in_format && matches!(node, Node::Open("del", _));
            match node {
                Node::Open(name, _) if UNSHOWN.contains(&name) => unshown += 1,
                Node::Close(name) if UNSHOWN.contains(&name) => unshown = unshown.saturating_sub(1),
                _ if unshown > 0 => {}
                Node::Open("p", _) if outer.len() < 20 => outer.push(std::mem::take(&mut open)),
                Node::Close("p") => {
                    let own = std::mem::replace(&mut open, outer.pop().unwrap_or_default());
                    carried.push_str(&own.text);
                    if !own.runs_on {
                        self.close(
                            Paragraph { text: std::mem::take(&mut carried), ..own },
                            &mut page,
                        )?;
                    }
                }
                Node::Open("pPr", _) => in_format = true,
                Node::Close("pPr") => in_format = false,
                Node::Open("t", _) => in_text = true,
                Node::Close("t") => in_text = false,
                Node::Open("rt", _) => in_reading = true,
                Node::Close("rt") => in_reading = false,
                Node::Close("ruby") => {
                    open.text.extend(["《", &std::mem::take(&mut open.reading), "》"])
                }
                Node::Text(text) if in_text && in_reading => open.reading.push_str(text),
                Node::Text(text) if in_text => open.text.push_str(text),
                Node::Open("tab", _) => open.text.push('\t'),
                Node::Open("br" | "cr", _) => open.text.push('\n'),
                Node::Open("noBreakHyphen", _) => open.text.push('\u{2011}'),
                Node::Open("blip" | "imagedata", _) => self.pictures += 1,
                Node::Open("contextualSpacing", own) => {
                    open.is_tight = own.get("val").is_none_or(|own| own == "1" || own == "true")
                }
                Node::Open(name, own) => open.format.set(name, &own),
                _ => {}
            }
            Ok(())
        })?;
        page.push(&carried, &Mark::None, false)?;
        Ok(page.lines)
    }

    fn close(
        &mut self,
        Paragraph { text, format, is_tight, .. }: Paragraph,
        page: &mut Paragraphs,
    ) -> Result<()> {
        // Pasted prose often brings a level of its own along.
        let is_stray = format.outline.is_some()
            && text.trim_end().ends_with(['。', '”', '」'])
            && Heading::read(&text, None).is_none();
        let format = Format { outline: format.outline.filter(|_| !is_stray), ..format }
            .inheriting(&self.styles);
        let label = self.numbering.next(&format).map(|label| label + " ").unwrap_or_default();
        let mark = match format.outline {
            _ if format.style.as_deref() == Some(LITERAL) => Mark::Prose,
            Some(level @ 0..9) => Mark::Level(level + 1),
            _ => Mark::None,
        };
        page.push(&(label + text.trim_matches('\n')), &mark, is_tight)
    }
}

pub fn read(files: &dyn Files, book: &mut Manuscript) -> Result<Vec<Line<'static>>> {
    let names = files.names();
    let part = |name| if names.contains(&name) { text_of(files, name) } else { Ok(String::new()) };
    let (styles, numbering) =
        (styles(&part("word/styles.xml")?)?, Numbering::read(&part("word/numbering.xml")?)?);
    let mut document = Document { styles, numbering, pictures: 0 };
    let lines = document.lines(DOCUMENT, &text_of(files, DOCUMENT)?)?;
    for file in ASIDES {
        let aside = document.lines(file, &part(file)?)?;
        let text = aside.iter().map(|line| &*line.text).collect::<Vec<_>>().join("\n");
        book.account.total += super::lines::weight(&text);
        book.keep(Matter::Back, text.trim());
    }
    let title = xml::first(DOCUMENT, &part("docProps/core.xml")?, "title")?;
    book.title = title.filter(|title| title != "Word Document");
    book.notices
        .extend((document.pictures > 0).then(|| msg!("pictures-left", count = document.pictures)));
    Ok(lines)
}
