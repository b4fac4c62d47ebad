//! Locking chapters that are published, and unlocking them.

use super::Plan;
use crate::book::{Reader, Result, some_of};
use crate::msg;
use crate::story::{Change, ChapterName, ChapterRange, Operation};

pub fn plan_lock(
    book: &Reader,
    ranges: &[ChapterRange],
    named: Option<&ChapterName>,
    locked: bool,
) -> Result<Plan> {
    let mut chosen = Vec::from_iter(named.map(|name| book.committed(name)).transpose()?);
    let named_id = chosen.first().map(|chapter| chapter.slot.id);
    for chapter in book.db.chapters()? {
        if chapter.revision > 0
            && Some(chapter.slot.id) != named_id
            && book.is_within(&chapter.slot, ranges)?
        {
            chosen.push(chapter);
        }
    }
    if chosen.is_empty() {
        return Err(book.nothing_in_range()?);
    }
    chosen.retain(|chapter| chapter.locked != locked);
    let changes = chosen.iter().map(|chapter| Change::Lock { chapter: chapter.slot.id, locked });
    let chapters = some_of(chosen.iter().map(|chapter| &chapter.slot.name).collect());
    let (operation, effect) = match locked {
        true => (Operation::Lock, msg!("effect-lock", chapters = chapters)),
        false => (Operation::Unlock, msg!("effect-unlock", chapters = chapters)),
    };
    let detail: Vec<_> =
        ranges.iter().map(ToString::to_string).chain(named.map(ToString::to_string)).collect();
    Ok(Plan::new(operation, &detail.join(","), changes.collect(), vec![effect]))
}
