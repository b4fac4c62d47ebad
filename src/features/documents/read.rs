//! Reading one document, and listing them all.

use super::lookup::{Found, find, not_found};
use super::{Listed, Target, Written};
use crate::book::{Reader, Result, not_reached};
use crate::prose::Length;
use crate::store::projection::{Document, DocumentInfo};
use crate::story::{ChapterName, DocumentKey};

pub fn read(book: &Reader, target: &Target) -> Result<Written> {
    let Found { key, current, committed, .. } = find(book, target)?;
    let is_draft = matches!(key, DocumentKey::Draft(_)) && current.is_some();
    let division = book.db.division(&key)?;
    let (key, revision, text) = match (current, committed) {
        (Some(Document { info, text }), _) => (info.key, info.revision, text),
        (None, Some((Document { info, text }, revision))) => (info.key, revision, text),
        // A part or a volume may be laid out before it has an outline.
        (None, None) if division.is_some() && !key.is_summary() => (key, 0, String::new()),
        (None, None) => return Err(not_found(book, target, &key)?),
    };
    let words = Length::of(&text, book.meta.language).words;
    let (label, file) = (book.label(&key)?, book.path_of(&key)?);
    Ok(Written { label, file, revision, words, text, is_draft, division })
}

/// As [`read`], refusing prose from after chapter `as_of`.
pub fn read_as_of(book: &Reader, target: &Target, as_of: Option<&ChapterName>) -> Result<Written> {
    check_reached(book, target, as_of)?;
    read(book, target)
}

/// Sets the call to read as of chapter `as_of`, and refuses a `target` that is later prose.
pub fn check_reached(book: &Reader, target: &Target, as_of: Option<&ChapterName>) -> Result<()> {
    let at = book.as_of(as_of)?;
    match (target, as_of) {
        (Target::Text(name) | Target::Committed(name), Some(as_of))
            if book.place(name)?.chapter.slot.position > at =>
        {
            Err(not_reached(name, as_of))
        }
        _ => Ok(()),
    }
}

pub fn list(book: &Reader, as_of: Option<&ChapterName>) -> Result<Vec<Listed>> {
    let at = book.as_of(as_of)?;
    let mut listed = Vec::new();
    for info in book.db.documents()? {
        let chapter = info.key.chapter().map(|id| book.db.chapter_by_id(id)).transpose()?;
        let position = chapter.as_ref().map(|chapter| chapter.slot.position);
        if position.is_none_or(|position| position <= at) {
            let (label, file) = (book.label(&info.key)?, book.path_of(&info.key)?);
            let name = chapter.map_or(ChapterName::CANON, |chapter| chapter.slot.name);
            let DocumentInfo { key, revision, origin, .. } = info;
            let target = Target::of(key, name);
            listed.push((position, Listed { target, label, file, revision, origin }));
        }
    }
    listed.sort_by_cached_key(|(position, listed)| (*position, listed.file.clone()));
    Ok(listed.into_iter().map(|(_, listed)| listed).collect())
}
