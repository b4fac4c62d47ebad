//! From the document that a caller names to the one on file.

use jiff::ZonedDateTime;

use super::Target;
use crate::book::{Code, Error, Place, Reader, Result};
use crate::msg;
use crate::store::projection::Document;
use crate::store::workspace::file_stem;
use crate::story::{Change, ChapterName, DocumentKey, Origin};
use crate::text::{Message, near_matches};

/// A target, resolved.
pub struct Found {
    pub key: DocumentKey,
    /// What must be recorded before the document can be: a new chapter's slot.
    pub opening: Vec<Change>,
    pub current: Option<Document>,
    /// For a draft: the chapter's committed text and its revision.
    pub committed: Option<(Document, u32)>,
}

/// The document that `target` means, with any edit to its file adopted.
pub fn key_of(book: &Reader, target: &Target) -> Result<DocumentKey> {
    Ok(find(book, target)?.key)
}

pub fn find(book: &Reader, target: &Target) -> Result<Found> {
    let (mut opening, mut committed) = (Vec::new(), None);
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
        Target::Outline(name) | Target::Text(name) | Target::Committed(name) => {
            let place = book.story_place(name)?;
            let id = place.chapter.slot.id;
            opening = place.opening();
            if matches!(target, Target::Outline(_)) {
                DocumentKey::Outline(id)
            } else {
                if let (Some(text), _) = texts(book, &place)? {
                    committed = Some((text, book.db.chapter_by_id(id)?.revision));
                }
                DocumentKey::Draft(id)
            }
        }
    };
    let current = if opening.is_empty() && !matches!(target, Target::Committed(_)) {
        book.document(&key)?
    } else {
        None
    };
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
    let stem = Some(file_stem(name.trim().trim_end_matches(".md"))).filter(|own| !own.is_empty());
    stem.ok_or_else(|| Code::InvalidArguments.with_message(msg!("bad-setting-name", name = name)))
}

/// A chapter's committed text and its draft.
pub fn texts(book: &Reader, place: &Place) -> Result<(Option<Document>, Option<Document>)> {
    let slot = &place.chapter.slot;
    if place.is_new || slot.is_canon() {
        return Ok((None, None));
    }
    Ok((book.document(&DocumentKey::Text(slot.id))?, book.document(&DocumentKey::Draft(slot.id))?))
}

pub fn is_written(book: &Reader, key: &DocumentKey) -> Result<bool> {
    Ok(book.db.document_info(key)?.is_some_and(|info| info.origin != Origin::Template))
}

/// Whether a draft is what its chapter is meant to become: written as one, and after the text.
pub fn succeeds(draft: &Document, current: Option<&Document>) -> bool {
    current.is_none_or(|current| {
        draft.info.origin == Origin::Written && draft.info.revision > current.info.revision
    })
}

pub fn waiting_draft(chapter: &ChapterName, origin: Origin) -> Message {
    let argument = chapter.to_string();
    match origin {
        Origin::Refused => msg!("todo-refused", chapter = chapter, argument = argument),
        _ => msg!("todo-draft", chapter = chapter, argument = argument),
    }
}
