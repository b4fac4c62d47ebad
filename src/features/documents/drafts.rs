//! A chapter's draft, and how it stands to the committed text.

use super::lookup::{Found, find};
use super::{Target, Write, plan_write};
use crate::book::{OTHER_COPY, Place, Reader, Result, Writer};
use crate::msg;
use crate::store::accounts::Role;
use crate::store::projection::Document;
use crate::story::{Change, ChapterName, DocumentKey, Operation, Origin};
use crate::text::Message;

/// A chapter's committed text and its draft.
pub fn text_and_draft(
    book: &Reader,
    place: &Place,
) -> Result<(Option<Document>, Option<Document>)> {
    let slot = &place.chapter.slot;
    if place.is_new || slot.is_canon() {
        return Ok((None, None));
    }
    Ok((book.document(&DocumentKey::Text(slot.id))?, book.document(&DocumentKey::Draft(slot.id))?))
}

/// Whether a draft is meant to replace the committed text: it was saved as a draft, and later.
pub fn supersedes(draft: &Document, current: Option<&Document>) -> bool {
    current.is_none_or(|current| {
        draft.info.origin == Origin::Written && draft.info.revision > current.info.revision
    })
}

/// The changes that open the chapter, and save `text` as its draft if the book does not have it and
/// the caller may. Whatever is recorded about a text is of no use without it.
pub fn keep_unsaved(
    book: &Reader,
    place: &Place,
    text: &str,
    base_revision: Option<u32>,
) -> Result<Vec<Change>> {
    let (current, draft) = text_and_draft(book, place)?;
    let is_saved = current.iter().chain(&draft).any(|saved| saved.text == text);
    if is_saved || book.caller.role() < Role::Writer || place.chapter.locked {
        return Ok(place.opening());
    }
    let write = Write { text: Some(text.to_owned()), base_revision, ..Write::default() };
    let (_, changes) = plan_write(book, &Target::Text(place.chapter.slot.name.clone()), &write)?;
    book.notify(msg!("kept-as-draft"));
    Ok(changes)
}

/// The to-do line for a chapter's draft.
pub fn waiting_draft(chapter: &ChapterName, origin: Origin) -> Message {
    let argument = chapter.to_string();
    match origin {
        Origin::Refused => msg!("todo-refused", chapter = chapter, argument = argument),
        _ => msg!("todo-draft", chapter = chapter, argument = argument),
    }
}

/// Returns whether there was a draft.
pub fn discard_draft(book: &mut Writer, name: &ChapterName) -> Result<bool> {
    book.require(Role::Writer)?;
    let Found { key, current: Some(_), .. } = find(book, &Target::Text(name.clone()))? else {
        return Ok(false);
    };
    book.record(Operation::Draft, None, vec![Change::Discard { key }])?;
    Ok(true)
}

/// Whether the draft is the text that another copy of the book has for its chapter.
pub fn is_from_other_copy(book: &Reader, draft: &DocumentKey) -> Result<bool> {
    Ok(book.db.detail(draft)?.is_some_and(|source| source.starts_with(OTHER_COPY)))
}
