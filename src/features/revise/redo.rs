//! Bringing back what an undo took away.

use super::{Revise, revise};
use crate::book::{Reader, Result, Writer};

/// A return to the state after `record`, offered while `head` was the latest one.
#[derive(Clone, Copy)]
pub struct Redo {
    pub record: u64,
    pub head: u64,
}

/// `None` unless the last change still in force is an undo.
pub fn next_redo(book: &Reader) -> Result<Option<Redo>> {
    let latest = |record| -> Result<_> { Ok(book.db.log(record, 1)?.pop()) };
    let mut next = latest(u64::MAX)?;
    let head = next.as_ref().map_or(0, |entry| entry.record);
    while let Some(entry) = next {
        let Some(restored) = entry.restores else { break };
        // A redo goes back to just before an undo, and the two cancel out.
        let is_redo = (book.db.next_entry(restored)?)
            .is_some_and(|(record, restores)| record < entry.record && restores.is_some());
        if !is_redo {
            let before = latest(entry.record.saturating_sub(1))?;
            return Ok(before.map(|before| Redo { record: before.record, head }));
        }
        next = latest(restored)?;
    }
    Ok(None)
}

/// Returns false, and changes nothing, if other work has come since it was offered.
pub fn bring_back(book: &mut Writer, Redo { record, head }: Redo) -> Result<bool> {
    if let Some((_, restores)) = book.db.next_entry(head)? {
        return Ok(restores == Some(record));
    }
    let request = Revise::Undo(Some(record));
    let ticket = revise(book, &request, None)?.ticket;
    Ok(revise(book, &request, Some(&ticket))?.applied)
}
