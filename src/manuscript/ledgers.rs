//! The JSON export, which has the ledgers as well as the text, and so can bring both back.

use serde::{Deserialize, Serialize};

use super::lines::weight;
use super::{Fault, Kind, Manuscript, Piece, Record, Result};
use crate::msg;
use crate::story::{
    BookMeta, ChapterHead, ChapterName, Division, EntityId, EntityKind, Fact, LAST_CHAPTER,
};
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
    /// Cards, debts and the rest by name, as queries give them. They are for reading, and follow from the facts.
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
    chapters: Vec<Chapter>,
    #[serde(default)]
    canon: Vec<Fact>,
    #[serde(default)]
    entities: Vec<Entity>,
    #[serde(skip_deserializing)]
    ledgers: serde_json::Value,
}

#[derive(Serialize, Deserialize)]
struct Chapter {
    chapter: ChapterName,
    #[serde(flatten)]
    head: ChapterHead,
    text: String,
    #[serde(default)]
    facts: Vec<Fact>,
}

pub fn write(edition: super::Edition) -> serde_json::Result<Vec<u8>> {
    let BookMeta {
        title, language, genre, genre_tags, logline, target_words, target_chapters, ..
    } = edition.meta;
    let chapters = edition.chapters.into_iter();
    serde_json::to_vec_pretty(&File {
        format: FORMAT.to_owned(),
        version: VERSION,
        title,
        language,
        genre,
        genre_tags,
        logline,
        target_words,
        target_chapters,
        divisions: edition.divisions,
        chapters: chapters
            .map(|own| Chapter {
                chapter: own.name,
                head: own.head,
                text: own.text,
                facts: own.facts,
            })
            .collect(),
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
    let unreadable = |cause: String| Fault::invalid(msg!("json-unreadable", cause = cause));
    let Version { version } =
        serde_json::from_str(text).map_err(|error| unreadable(error.to_string()))?;
    if version > VERSION && is_export(text) {
        return Err(Fault::invalid(msg!("export-newer", version = version, known = VERSION)));
    }
    let file: File = serde_json::from_str(text).map_err(|error| unreadable(error.to_string()))?;
    let (mut book, mut last) = (Manuscript::new(Kind::Json), 0);
    for Chapter { chapter, head, text, facts } in file.chapters {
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
        book.account.total += weight(&text);
        let piece = Piece::new(chapter, head.title.clone(), normalize(&text));
        book.pieces.push(Piece { record: Record { head, facts, entries: Vec::new() }, ..piece });
    }
    if book.pieces.is_empty() {
        return Err(Fault::invalid(msg!("manuscript-empty")));
    }
    (book.title, book.language, book.divisions) = (Some(file.title), file.language, file.divisions);
    let lore = &mut book.lore;
    (lore.genre, lore.genre_tags, lore.logline) = (file.genre, file.genre_tags, file.logline);
    (lore.target_words, lore.target_chapters) = (file.target_words, file.target_chapters);
    (lore.canon.facts, lore.entities) = (file.canon, file.entities);
    Ok(book)
}
