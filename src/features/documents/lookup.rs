//! Resolves the document that a caller names to the one on file.

use jiff::ZonedDateTime;

use super::Target;
use super::drafts::text_and_draft;
use crate::book::{Code, Error, Reader, Result};
use crate::msg;
use crate::store::projection::Document;
use crate::store::workspace::file_stem;
use crate::story::{Change, ChapterName, DocumentKey, Origin};
use crate::text::near_matches;

/// A [`Target`] resolved to a key, with what is stored under it.
pub struct Found {
    pub key: DocumentKey,
    /// What must be recorded before the document can be: a new chapter's slot.
    pub opening: Vec<Change>,
    pub current: Option<Document>,
    /// For a draft: the chapter's committed text and its revision.
    pub committed: Option<(Document, u32)>,
}

pub fn key_of(book: &Reader, target: &Target) -> Result<DocumentKey> {
    Ok(find(book, target)?.key)
}

pub fn find(book: &Reader, target: &Target) -> Result<Found> {
    let mut opening = Vec::new();
    let mut committed = None;
    let key = match target {
        Target::Master => DocumentKey::Master,
        Target::Part(number) => DocumentKey::Part(*number),
        Target::PartSummary(number) => DocumentKey::PartSummary(*number),
        Target::Volume(number) => DocumentKey::Volume(*number),
        Target::VolumeSummary(number) => DocumentKey::VolumeSummary(*number),
        Target::Setting(name) => DocumentKey::Setting(setting_name(book, name)?),
        Target::Memo(name) => {
            let stem = stem_of(name)?;
            stem.parse().map_or(DocumentKey::Memo(stem), DocumentKey::Note)
        }
        Target::Note(date) => {
            DocumentKey::Note(date.unwrap_or_else(|| ZonedDateTime::now().date()))
        }
        Target::Outline(name) => {
            let place = book.story_place(name)?;
            opening = place.opening();
            DocumentKey::Outline(place.chapter.slot.id)
        }
        Target::Text(name) | Target::Committed(name) => {
            let place = book.story_place(name)?;
            opening = place.opening();
            committed = text_and_draft(book, &place)?.0.map(|text| (text, place.chapter.revision));
            DocumentKey::Draft(place.chapter.slot.id)
        }
    };
    let may_exist = opening.is_empty() && !matches!(target, Target::Committed(_));
    let current = if may_exist { book.document(&key)? } else { None };
    Ok(Found { key, opening, current, committed })
}

/// The setting on file that `name` means, or the file name that a new one gets.
fn setting_name(book: &Reader, name: &str) -> Result<String> {
    let stem = book.setting_on_file(stem_of(name)?)?;
    if stem != name {
        book.notify(msg!("arg-read-as", path = "name", given = name, value = &stem));
    }
    Ok(stem)
}

pub fn not_found(book: &Reader, target: &Target, key: &DocumentKey) -> Result<Error> {
    let label = match target {
        Target::Text(name) | Target::Committed(name) => return book.not_committed(name),
        Target::Outline(name) => msg!("doc-outline", chapter = name),
        _ => book.label(key)?,
    };
    let error = Code::NotFound.with_message(msg!("document-not-found", document = label));
    let Target::Setting(name) = target else { return Ok(error) };
    Ok(error.suggesting(near_matches(name, book.db.setting_names()?.iter().map(String::as_str))))
}

fn stem_of(name: &str) -> Result<String> {
    let stem = Some(file_stem(name.trim().trim_end_matches(".md"))).filter(|stem| !stem.is_empty());
    stem.ok_or_else(|| Code::InvalidArguments.with_message(msg!("bad-setting-name", name = name)))
}

/// Whether the document exists and is more than an untouched template.
pub fn is_written(book: &Reader, key: &DocumentKey) -> Result<bool> {
    Ok(book.db.document_info(key)?.is_some_and(|info| info.origin != Origin::Template))
}

/// Whether chapter `name` has an outline.
pub fn has_outline(book: &Reader, name: &ChapterName) -> Result<bool> {
    let Some(chapter) = book.db.chapter(name)? else { return Ok(false) };
    is_written(book, &DocumentKey::Outline(chapter.slot.id))
}
