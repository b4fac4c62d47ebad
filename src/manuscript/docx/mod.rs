//! Reading a Word document as it shows with all changes accepted.

mod formats;
mod parts;

use std::collections::BTreeSet;

use enumset::EnumSet;

use super::heading::Heading;
use super::html::page::{self, Drawing, Page, raised};
use super::lines::{self, Line, Mark, char_count};
use super::omissions::Omissions;
use super::typography::ends_like_prose;
use super::xml::{self, Attributes, Node, text_of, walk};
use super::{Files, Manuscript, Matter, Result, has_word};
use crate::text::markup::{Emphasis, Run, append, append_ruby, shown};
use formats::{Format, Numbering, Styles, is_on, styles};

pub const DOCUMENT: &str = "word/document.xml";
const PROPERTIES: &str = "docProps/core.xml";
const NOTE_PARTS: [&str; 3] = ["footnotes", "endnotes", "comments"];
/// Deleted text, the copy that is kept for old readers, and formatting as it was before a change.
const UNSHOWN: [&str; 6] = ["del", "moveFrom", "Fallback", "pPrChange", "rPrChange", "tabs"];
const DRAWINGS: [&str; 3] = ["drawing", "pict", "object"];
const MAX_BOX_DEPTH: usize = 20;
/// In English Metric Units: about a centimetre.
const MAX_ORNAMENT_HEIGHT: u64 = 400_000;
const RUN_PROPERTIES: [&str; 7] = ["vanish", "rStyle", "b", "i", "strike", "dstrike", "vertAlign"];

#[derive(Default)]
struct Paragraph {
    runs: Vec<Run>,
    hidden: String,
    format: Format,
    /// The format of the current run.
    run: Format,
    is_tight: bool,
    /// Its paragraph mark is a tracked deletion, so it joins the next paragraph.
    joins_next: bool,
    /// The text before a ruby, while its base is read.
    before_ruby: Vec<Run>,
    reading: String,
    /// The next text is a footnote's custom mark, which is dropped.
    awaits_note_mark: bool,
    drawing: Option<Drawing>,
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
    page: Page,
    open: Paragraph,
    /// A text box has paragraphs inside a paragraph.
    outer: Vec<Paragraph>,
    /// The text of earlier paragraphs that join the open one.
    carried: Vec<Run>,
    /// The last paragraph's borders. Word draws one box around paragraphs with the same borders.
    borders: [bool; 3],
    unshown_depth: usize,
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
            part.open.joins_next |= part.in_format && matches!(node, Node::Open("del", _));
            match node {
                Node::Open(name, _) if UNSHOWN.contains(&name) => part.unshown_depth += 1,
                Node::Close(name) if UNSHOWN.contains(&name) => {
                    part.unshown_depth = part.unshown_depth.saturating_sub(1)
                }
                Node::Open("delText", _) => part.in_deleted_text = true,
                Node::Close("delText") => part.in_deleted_text = false,
                Node::Text(text) if part.in_deleted_text => {
                    self.omissions.deleted += char_count(text)
                }
                _ if part.unshown_depth > 0 => {}
                Node::Open(name, attributes) => self.open(name, &attributes, &mut part),
                Node::Close(name) => self.close(name, &mut part)?,
                Node::Text(text) if part.in_text && part.in_reading => part.open.reading += text,
                Node::Text(text) if part.in_text => self.write(text, &mut part.open),
                Node::Text(_) => {}
            }
            Ok(())
        })?;
        part.page.push(page::Paragraph { runs: part.carried, ..Default::default() })?;
        part.page.into_lines(self.omissions)
    }

    fn open(&self, name: &str, attributes: &Attributes<'_>, part: &mut Part) {
        let open = &mut part.open;
        match name {
            "p" if part.outer.len() < MAX_BOX_DEPTH => part.outer.push(std::mem::take(open)),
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
            "ruby" => open.before_ruby.append(&mut open.runs),
            "footnoteReference" | "endnoteReference" => {
                let flag = attributes.get("customMarkFollows").unwrap_or_default();
                open.awaits_note_mark = has_word("1 true on", &flag);
            }
            _ if part.in_picture => open.drawing = drawing(name, attributes, open.drawing.take()),
            _ if RUN_PROPERTIES.contains(&name) => open.run.set(name, attributes),
            _ if part.in_format => open.format.set(name, attributes),
            _ => {}
        }
    }

    fn close(&mut self, name: &str, part: &mut Part) -> Result<()> {
        match name {
            "p" => {
                let mut closed =
                    std::mem::replace(&mut part.open, part.outer.pop().unwrap_or_default());
                let is_all_hidden = closed.runs.is_empty() && !closed.hidden.is_empty();
                self.hidden.extend((char_count(&closed.hidden) > 0).then(|| closed.hidden.clone()));
                part.carried.append(&mut closed.runs);
                if !closed.joins_next && !is_all_hidden {
                    let runs = std::mem::take(&mut part.carried);
                    self.add(Paragraph { runs, ..closed }, part)?;
                }
            }
            "pPr" => part.in_format = false,
            "altChunk" => self.omissions.embedded += 1,
            "t" => part.in_text = false,
            "rt" => part.in_reading = false,
            "ruby" => {
                let open = &mut part.open;
                let base = std::mem::replace(&mut open.runs, std::mem::take(&mut open.before_ruby));
                append_ruby(&mut open.runs, &base, &std::mem::take(&mut open.reading));
            }
            _ if DRAWINGS.contains(&name) => {
                self.omissions.pictures += usize::from(std::mem::take(&mut part.in_picture))
            }
            _ => {}
        }
        Ok(())
    }

    fn write(&self, text: &str, open: &mut Paragraph) {
        if std::mem::take(&mut open.awaits_note_mark) {
            return;
        }
        let [run, paragraph] =
            [&open.run, &open.format].map(|format| format.clone().with_inherited(&self.styles));
        let is = |property: fn(&Format) -> Option<bool>| {
            property(&run).or(property(&paragraph)) == Some(true)
        };
        if is(|format| format.is_hidden) {
            return open.hidden += text;
        }
        let kinds = [
            is(|format| format.is_bold).then_some(Emphasis::Bold),
            is(|format| format.is_italic).then_some(Emphasis::Italic),
            is(|format| format.is_struck).then_some(Emphasis::Struck),
        ];
        let text = if is(|format| format.is_raised) { raised(text) } else { text.to_owned() };
        append(&mut open.runs, Run::new(text, kinds.into_iter().flatten().collect()));
    }

    fn add(&mut self, paragraph: Paragraph, part: &mut Part) -> Result<()> {
        let Paragraph { mut runs, mut format, is_tight, drawing, .. } = paragraph;
        let text = shown(&runs);
        // Pasted prose often brings a level of its own along.
        let is_stray = format.outline.is_some()
            && ends_like_prose(&text)
            && Heading::read(&text, None).is_none();
        format.outline.take_if(|_| is_stray);
        let format = format.with_inherited(&self.styles);
        let label = self.numbering.next(&format).map(|label| label + " ");
        self.omissions.list_marks +=
            usize::from(label.is_none() && format.is_listed() && char_count(&text) > 0);
        let is_blank = label.is_none() && char_count(&text) == 0;
        if part.has_rule_above(format.borders.map(|side| side == Some(true)), is_blank)
            || format.is_break
        {
            part.page.draw(Drawing::Rule);
        }
        // A font such as Wingdings has its ornaments at private code points, which mean nothing
        // elsewhere.
        let is_dingbat = |c: char| c.is_whitespace() || ('\u{f020}'..='\u{f0ff}').contains(&c);
        let dingbats =
            (!is_blank && label.is_none() && text.chars().all(is_dingbat)).then_some(Drawing::Rule);
        if let Some(drawing) = drawing.filter(|_| is_blank).or(dingbats) {
            part.page.draw(drawing);
            return Ok(());
        }
        runs.splice(..0, label.map(|label| Run::new(label, EnumSet::new())));
        let mark = match format.outline {
            Some(level @ 0..9) => Mark::Level(level + 1),
            _ => Mark::None,
        };
        let is_drop_cap = format.is_drop_cap == Some(true);
        part.page.push(page::Paragraph { runs, mark, is_tight, is_drop_cap, ..Default::default() })
    }
}

impl Part {
    /// Whether a rule is drawn between the last paragraph and one with these borders. A full
    /// frame is not a rule.
    fn has_rule_above(&mut self, borders: [bool; 3], is_blank: bool) -> bool {
        let last = std::mem::replace(&mut self.borders, borders);
        let is_bare_rule = is_blank && matches!(borders, [true, true, false]);
        last != borders
            && (last == [false, true, false] || borders == [true, false, false] || is_bare_rule)
    }
}

/// What a drawing is, given one more of its elements.
fn drawing(name: &str, attributes: &Attributes<'_>, so_far: Option<Drawing>) -> Option<Drawing> {
    let get = |name| attributes.get(name).unwrap_or_default();
    let is_ornament = match name {
        "line" => true,
        "rect" => get("hr").starts_with('t'),
        "prstGeom" => get("prst") == "line" || get("prst").starts_with("straightConnector"),
        "extent" => get("cy").parse().is_ok_and(|height: u64| height <= MAX_ORNAMENT_HEIGHT),
        _ => false,
    };
    match name {
        _ if is_ornament => Some(Drawing::Ornament),
        "blip" => so_far.or(Some(Drawing::Picture(get("embed")))),
        "imagedata" => so_far.or(Some(Drawing::Picture(get("id")))),
        _ => so_far,
    }
}

/// A character that was inserted from a font's table.
fn symbol(attributes: &Attributes<'_>) -> Option<char> {
    let code = u32::from_str_radix(&attributes.get("char")?, 16).ok()?;
    char::from_u32(code).filter(|c| !c.is_control())
}

pub fn is_document(files: &dyn Files) -> bool {
    parts::main_part(files).is_some()
}

pub fn read(files: &dyn Files, book: &mut Manuscript) -> Result<Vec<Line<'static>>> {
    let main = parts::main_part(files).unwrap_or(DOCUMENT.to_owned());
    let of_kind = |kind| parts::of_kind(files, &main, kind);
    let part = |kind| of_kind(kind).first().map_or(Ok(String::new()), |name| text_of(files, name));
    let mut document = Document {
        styles: styles(&part("styles")?)?,
        numbering: Numbering::read(&part("numbering")?)?,
        hidden: Vec::new(),
        omissions: &mut book.omissions,
    };
    let lines = document.lines(&main, &text_of(files, &main)?)?;
    let mut notes = Vec::new();
    for file in NOTE_PARTS.into_iter().flat_map(of_kind) {
        let lines = document.lines(&file, &text_of(files, &file)?)?;
        document.omissions.notes += lines.iter().filter(|line| !line.is_blank()).count();
        notes.push(lines::text_of(&lines));
    }
    let mut margins = BTreeSet::new();
    for file in ["header", "footer"].into_iter().flat_map(of_kind) {
        margins.insert(lines::text_of(&document.lines(&file, &text_of(files, &file)?)?));
    }
    // A header or footer that is only a page number is not worth keeping.
    notes.extend(margins.into_iter().filter(|text| text.contains(char::is_alphabetic)));
    let hidden = document.hidden.join("\n\n");
    book.omissions.hidden += char_count(&hidden);
    for text in notes.into_iter().chain([hidden]) {
        book.account.total += char_count(&text);
        book.keep(Matter::Back, text.trim());
    }
    let title = match files.names().contains(&PROPERTIES) {
        true => xml::first(PROPERTIES, &text_of(files, PROPERTIES)?, "title")?,
        false => None,
    };
    book.title = title.filter(|title| title != "Word Document");
    Ok(lines)
}
