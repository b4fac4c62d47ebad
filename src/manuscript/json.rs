//! Writes and reads the JSON export, which has the facts as well as the text.

use serde::{Deserialize, Serialize};

use super::lines::char_count;
use super::{Edition, EditionChapter, Fault, Kind, Manuscript, Piece, Record, Result};
use crate::msg;
use crate::story::{ChapterName, Division, EntityId, EntityKind, Fact, LAST_CHAPTER};
use crate::text::{Language, normalize, one_line};

const FORMAT: &str = "webnoveld-book";
const VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entity {
    pub id: EntityId,
    pub kind: EntityKind,
    pub name: String,
}

#[derive(Default)]
pub struct Ledgers {
    pub entities: Vec<Entity>,
    pub canon: Vec<Fact>,
    /// Cards, debts and the rest, as queries return them. They are derived from the facts, so an
    /// import ignores them.
    pub views: serde_json::Value,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    format: String,
    version: u32,
    title: String,
    language: Language,
    genre: Option<String>,
    #[serde(default)]
    genre_tags: Vec<String>,
    logline: Option<String>,
    target_words: Option<u32>,
    target_chapters: Option<u32>,
    #[serde(default)]
    divisions: Vec<Division>,
    chapters: Vec<EditionChapter>,
    #[serde(default)]
    canon: Vec<Fact>,
    #[serde(default)]
    entities: Vec<Entity>,
    #[serde(skip_deserializing)]
    ledgers: serde_json::Value,
}

pub fn write(edition: Edition) -> serde_json::Result<Vec<u8>> {
    let meta = edition.meta;
    serde_json::to_vec_pretty(&File {
        format: FORMAT.to_owned(),
        version: VERSION,
        title: meta.title,
        language: meta.language,
        genre: meta.genre,
        genre_tags: meta.genre_tags,
        logline: meta.logline,
        target_words: meta.target_words,
        target_chapters: meta.target_chapters,
        divisions: edition.divisions,
        chapters: edition.chapters,
        canon: edition.ledgers.canon,
        entities: edition.ledgers.entities,
        ledgers: edition.ledgers.views,
    })
}

pub fn is_export(text: &str) -> bool {
    text.trim_start().starts_with('{') && text.contains(FORMAT)
}

pub fn read(text: &str) -> Result<Manuscript> {
    #[derive(Deserialize)]
    struct Version {
        version: u32,
    }
    let unreadable = |error: serde_json::Error| {
        Fault::invalid(msg!("json-unreadable", cause = error.to_string()))
    };
    let Version { version } = serde_json::from_str(text).map_err(unreadable)?;
    if version > VERSION && is_export(text) {
        return Err(Fault::invalid(msg!("export-newer", version = version, known = VERSION)));
    }
    let file: File = serde_json::from_str(text).map_err(unreadable)?;
    let mut book = Manuscript::new(Kind::Json);
    let mut last = 0;
    for EditionChapter { name: chapter, head, text, facts } in file.chapters {
        let is_in_order = match &chapter {
            ChapterName::Number(number) => {
                (std::mem::replace(&mut last, *number) + 1..=LAST_CHAPTER).contains(number)
            }
            ChapterName::Label(label) => {
                *label == one_line(label) && (1..=200).contains(&label.chars().count())
            }
        };
        if !is_in_order || text.trim().is_empty() {
            return Err(Fault::invalid(msg!("json-bad-chapter", chapter = &chapter)));
        }
        book.account.total += char_count(&text);
        let piece = Piece::new(chapter, head.title.clone(), normalize(&text));
        book.pieces.push(Piece { record: Record { head, facts, entries: Vec::new() }, ..piece });
    }
    if book.pieces.is_empty() {
        return Err(Fault::invalid(msg!("manuscript-empty")));
    }
    book.title = Some(file.title);
    book.language = file.language;
    book.divisions = file.divisions;
    book.lore.genre = file.genre;
    book.lore.genre_tags = file.genre_tags;
    book.lore.logline = file.logline;
    book.lore.target_words = file.target_words;
    book.lore.target_chapters = file.target_chapters;
    book.lore.canon.facts = file.canon;
    book.lore.entities = file.entities;
    Ok(book)
}
