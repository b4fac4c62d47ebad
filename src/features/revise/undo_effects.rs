//! What an undo takes out of the book, and what it puts back.

use crate::book::{Reader, Result, some_of};
use crate::i18n;
use crate::msg;
use crate::store::projection::Chapter;
use crate::story::{Change, DocumentKey, Position};
use crate::text::{Argument, Message};

/// `changes` are not applied yet.
pub fn undo_effects(book: &Reader, changes: &[Change]) -> Result<Vec<Message>> {
    let mut chapters = Vec::new();
    let mut facts = 0_usize;
    let [mut removed, mut reverted, mut returned] = [const { Vec::new() }; 3];
    for change in changes {
        match change {
            Change::Discard { key: DocumentKey::Text(id) } => {
                chapters.push(book.db.chapter_by_id(*id)?);
            }
            Change::Discard { key } => removed.push(book.label(key)?),
            Change::Document { key, .. } if book.db.document_info(key)?.is_some() => {
                reverted.push(book.label(key)?);
            }
            Change::Document { key, .. } => returned.push(book.label(key)?),
            Change::Retract { .. } => facts += 1,
            _ => {}
        }
    }
    let mut effects = lost_chapters(book, chapters, returned.is_empty())?;
    let others = [
        (!removed.is_empty()).then(|| msg!("effect-undo-removes", documents = some_of(removed))),
        (!reverted.is_empty()).then(|| msg!("effect-undo-reverts", documents = some_of(reverted))),
        (!returned.is_empty()).then(|| msg!("effect-undo-returns", documents = some_of(returned))),
        (facts > 0).then(|| msg!("effect-undo-facts", count = facts)),
    ];
    effects.extend(others.into_iter().flatten());
    Ok(effects)
}

fn lost_chapters(
    book: &Reader,
    mut chapters: Vec<Chapter>,
    none_return: bool,
) -> Result<Vec<Message>> {
    if chapters.is_empty() {
        return Ok(Vec::new());
    }
    chapters.sort_by_key(|chapter| chapter.slot.position);
    let language = book.meta.language;
    let words: u64 = chapters.iter().map(|chapter| u64::from(chapter.words(language))).sum();
    let names: Argument = match &chapters[..] {
        [first, _, _, .., last] => {
            msg!("effect-undo-span", first = &first.slot.name, last = &last.slot.name).into()
        }
        few => Vec::from_iter(few.iter().map(|chapter| &chapter.slot.name)).into(),
    };
    let lost = msg!(
        "effect-undo-removes-chapters",
        chapters = msg!("chapter-count", count = chapters.len()),
        length = i18n::length(words, language),
        names = names
    );
    let empties = none_return && words == book.db.totals(Position::END, language)?.words;
    Ok([lost].into_iter().chain(empties.then(|| msg!("effect-undo-empties"))).collect())
}
