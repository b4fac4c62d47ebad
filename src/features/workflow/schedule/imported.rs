//! The steps of a book that was written elsewhere: its present first, and its history when asked for.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use strum::VariantArray;

use crate::book::{Reader, Result};
use crate::features::workflow::task::{TakeOver, Task};
use crate::store::projection::Chapter;
use crate::story::{ChapterName, ChapterRange, Position, WorkItem};

/// The last chapter, if it was imported and has no facts. A commit of the next one ends the take-over.
pub fn unrecorded_end(book: &Reader) -> Result<Option<u32>> {
    let last = book.db.last_number(Position::END)?;
    let chapter = book.db.chapter(&ChapterName::Number(last))?;
    Ok(chapter.filter(|chapter| chapter.head.pending).map(|_| last))
}

pub fn take_over_task(book: &Reader) -> Result<Option<Task>> {
    let Some(last) = unrecorded_end(book)? else { return Ok(None) };
    if book.db.is_skipped(WorkItem::CatchUp)? {
        return Ok(None);
    }
    for &stage in TakeOver::VARIANTS {
        if book.db.reached(stage.milestone())? < last {
            return Ok(Some(Task::TakeOver { stage, last }));
        }
    }
    Ok(None)
}

/// The chapters of `range` that have no facts yet, with the extras among them, in story order.
pub fn pending_in(book: &Reader, range: ChapterRange) -> Result<Vec<Chapter>> {
    let above = |number| book.db.position_above(number);
    let after = if range.first > 1 {
        above(range.first - 1)?.unwrap_or(Position::END)
    } else {
        Position::CANON
    };
    let until = above(range.last)?.map_or(Position::END, Position::before);
    Ok(book.db.pending(after.before(), until, u32::MAX)?)
}

/// The batch of `range` that matters most: the latest, then the book's opening, then the most eventful.
pub fn catch_up_task(book: &Reader, range: ChapterRange) -> Result<Option<Task>> {
    let size = book.meta.options.catch_up_batch();
    let pending = pending_in(book, range)?;
    if pending.is_empty() {
        return Ok(None);
    }
    let last = book.db.last_number(Position::END)?;
    let events: BTreeMap<Position, u32> = book.db.turning_points()?.into_iter().collect();
    let weight = |batch: &&[Chapter]| {
        let numbers = || batch.iter().filter_map(|chapter| chapter.slot.name.number());
        let is_latest = numbers().any(|number| number + size > last);
        let positions = batch.iter().map(|chapter| chapter.slot.position);
        let count: u32 = positions.clone().filter_map(|at| events.get(&at)).sum();
        (is_latest, numbers().any(|number| number == 1), count, Reverse(positions.min()))
    };
    let batch = pending.rchunks(size as usize).max_by_key(weight).unwrap_or_default();
    Ok(Some(Task::CatchUp(batch.iter().map(|chapter| chapter.slot.name.clone()).collect())))
}
