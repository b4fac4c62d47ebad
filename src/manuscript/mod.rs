//! Reads a source into a [`Manuscript`], and writes an [`Edition`] as a file.
//!
//! [`read`] detects the format. Every format with prose becomes a list of lines, which `split`
//! cuts into chapters. Other tools' projects (`projects`) and the JSON export have chapters already.

mod aozora;
mod archive;
mod docx;
mod encoding;
mod epub;
mod export;
mod extras;
mod files;
mod folder;
mod front_matter;
mod guessing;
mod heading;
mod html;
mod json;
mod labels;
mod lines;
mod markdown;
mod omissions;
mod projects;
mod published;
mod reader;
mod record;
mod split;
#[cfg(test)]
mod tests;
mod typography;
mod wrapping;
mod xml;

use std::borrow::Cow;

use serde::Serialize;

pub use encoding::decode;
pub use export::{Edition, EditionChapter, Format, Post, Site, export};
pub use files::Files;
pub use heading::{Form, Heading, Style};
pub use json::{Entity, Ledgers};
pub use published::{printed_number, published_name};
pub use reader::{ImportOptions, Source, read};
pub use record::{Declaration, Entry, Record};

use crate::story::{ChapterName, Division, DocumentKey, vocabulary};
use crate::text::{Language, Message, without_invisible};
use omissions::Omissions;

/// The most bytes of a file, or of all that is read from an archive or a folder.
pub const MAX_SOURCE_BYTES: usize = 128 << 20;
pub const MAX_FILES: usize = 100_000;
const MAX_LINES: usize = 3_000_000;

/// Why a source cannot be read.
#[derive(Debug)]
pub struct Fault {
    pub is_limit: bool,
    pub message: Message,
}

impl Fault {
    pub fn invalid(message: Message) -> Self {
        Self { is_limit: false, message }
    }

    pub fn limit(message: Message) -> Self {
        Self { is_limit: true, message }
    }
}

pub type Result<T> = std::result::Result<T, Fault>;

/// Whether `word` is in a list that is separated by white space.
fn has_word(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|known| known == word)
}

vocabulary!(
    /// What a source turned out to be.
    Kind { Txt, Markdown, Html, Docx, Epub, Json, Folder, WebnovelMcp, WebnovelWriter, Novelforge, Inkos, OhStory, Ainovel }
);

vocabulary!(
    /// Text outside the chapters. Each kind is kept in a separate note.
    Matter { Front, Between, Back, Unmapped }
);

/// A chapter or an extra.
#[derive(Debug)]
pub struct Piece {
    /// Its number runs through the whole source, even if the printed numbers restart.
    pub name: ChapterName,
    /// Its label and number as the source has them.
    pub printed: Option<String>,
    pub printed_number: Option<u32>,
    pub title: Option<String>,
    pub text: String,
    pub record: Record,
}

impl Piece {
    fn new(name: ChapterName, title: Option<String>, text: String) -> Self {
        let printed_number = name.number();
        Self { name, printed: None, printed_number, title, text, record: Record::default() }
    }
}

/// Where the source's characters went, not counting white space. The other fields add up to `total`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Account {
    pub total: usize,
    pub chapters: usize,
    pub extras: usize,
    pub headings: usize,
    /// Front matter, contents lists and the like.
    pub notes: usize,
    /// Headings and chapters that the source has twice.
    pub repeated: usize,
    /// Backslashes of Markdown, and Aozora's notation.
    pub markup: usize,
}

/// What a project or a JSON export has besides its chapters.
#[derive(Debug, Default)]
pub struct Lore {
    pub genre: Option<String>,
    pub genre_tags: Vec<String>,
    pub logline: Option<String>,
    pub target_words: Option<u32>,
    pub target_chapters: Option<u32>,
    pub chapter_words: Option<u32>,
    pub canon: Record,
    /// Chapter outlines are not among these, but in `outlines`.
    pub documents: Vec<(DocumentKey, String)>,
    pub outlines: Vec<(u32, String)>,
    pub lessons: Vec<Lesson>,
    /// The names of the ids in the pieces' stored facts.
    pub entities: Vec<Entity>,
}

#[derive(Debug)]
pub struct Lesson {
    pub title: Option<String>,
    pub content: String,
    pub kind: Option<String>,
    pub tags: Vec<String>,
}

#[derive(Debug)]
pub struct Manuscript {
    pub kind: Kind,
    pub encoding: &'static str,
    pub title: Option<String>,
    pub language: Language,
    pub pieces: Vec<Piece>,
    /// With ranges in the pieces' numbers.
    pub divisions: Vec<Division>,
    pub notes: Vec<(Matter, String)>,
    pub account: Account,
    pub lore: Lore,
    pub notices: Vec<Message>,
    omissions: Omissions,
    /// How many invisible characters were dropped.
    invisible: usize,
}

impl Manuscript {
    fn new(kind: Kind) -> Self {
        Self {
            kind,
            encoding: encoding_rs::UTF_8.name(),
            title: None,
            language: Language::Simplified,
            pieces: Vec::new(),
            divisions: Vec::new(),
            notes: Vec::new(),
            account: Account::default(),
            lore: Lore::default(),
            notices: Vec::new(),
            omissions: Omissions::default(),
            invisible: 0,
        }
    }

    /// Whether its facts and plans refer to its chapter numbers, which therefore cannot change.
    pub fn has_fixed_numbers(&self) -> bool {
        use Kind::*;
        !matches!(self.kind, Txt | Markdown | Html | Docx | Epub | Folder)
    }

    /// Drops the invisible characters of `text`, and counts them.
    fn visible(&mut self, text: String) -> String {
        let Cow::Owned(visible) = without_invisible(&text) else { return text };
        self.invisible += text.chars().count() - visible.chars().count();
        visible
    }

    /// Moves some of the source's text to a note, and counts it there.
    fn keep(&mut self, matter: Matter, text: &str) {
        self.keep_under(matter, "", text);
    }

    fn keep_under(&mut self, matter: Matter, heading: &str, text: &str) {
        self.account.notes += lines::char_count(text);
        if !text.is_empty() {
            self.note(matter, format!("{heading}\n\n{text}").trim_start_matches('\n'));
        }
    }

    /// Adds `text` to a note without counting it.
    pub fn note(&mut self, matter: Matter, text: &str) {
        match self.notes.iter_mut().find(|(known, _)| *known == matter) {
            Some((_, note)) => note.extend(["\n\n", text]),
            None => self.notes.push((matter, text.to_owned())),
        }
    }
}
