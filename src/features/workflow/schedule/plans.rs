//! The plans that a chapter needs: its part, its volume and its batch of outlines.

use crate::book::{Reader, Result};
use crate::features::documents;
use crate::features::workflow::task::Task;
use crate::story::{
    ChapterName, ChapterRange, Division, LAST_CHAPTER, Milestone, Scale, Threshold, Tier, WorkItem,
};

/// The most outlines in one step, even if the book's batch is larger.
const MAX_OUTLINES: u32 = 50;

pub fn division_task(book: &Reader, tier: Tier, chapter: u32) -> Result<Option<Task>> {
    let has_parts = Scale::of(&book.meta).is_some_and(|scale| scale.parts > 1);
    if tier == Tier::Part && !has_parts {
        return Ok(None);
    }
    let division = division_for(book, tier, chapter)?;
    let key = division.outline_key();
    let is_laid_out = book.db.division_at(tier, chapter)?.is_some();
    let is_planned =
        is_laid_out && (division.board.is_some() || documents::is_written(book, &key)?);
    Ok((!is_planned && !book.db.is_skipped(WorkItem::Document(key))?)
        .then_some(Task::Plan(division)))
}

/// The part or volume that has `chapter`, or the one that should, with a range to suggest.
pub fn division_for(book: &Reader, tier: Tier, chapter: u32) -> Result<Division> {
    return_some!(book.db.division_at(tier, chapter)?);
    let all = book.db.divisions(tier)?;
    let number = all.last().map_or(1, |last| last.number.saturating_add(1));
    let placed = all.iter().filter(|old| old.is_over_by(chapter)).map(|old| old.number).max();
    let unplaced = all.iter().find(|old| old.range.is_none() && Some(old.number) > placed);

    // It stops short of the next one, and ends with its part or the book.
    let before_others = all.iter().filter_map(|old| Some(old.range?.first.saturating_sub(1)));
    let part = book.db.division_at(Tier::Part, chapter)?.and_then(|part| part.range);
    let ends = [part.map(|part| part.last), planned_end(book)?, Some(LAST_CHAPTER)];
    let bounds = before_others.chain(ends.into_iter().flatten());
    let bound = bounds.filter(|bound| *bound >= chapter).min().unwrap_or(chapter);
    let size = usual_size(book, tier);
    // Take in the rest, if only a few chapters would be left over.
    let last = if bound - chapter < size + size / 4 { bound } else { chapter + size - 1 };
    let range = Some(ChapterRange { first: chapter, last });
    Ok(Division { range, ..unplaced.cloned().unwrap_or(Division::blank(tier, number)) })
}

/// How many chapters a part or a volume of this book has.
fn usual_size(book: &Reader, tier: Tier) -> u32 {
    let size = match Scale::of(&book.meta) {
        Some(scale) => {
            let count = if tier == Tier::Part { scale.parts } else { scale.volumes };
            scale.chapters.div_ceil(count.max(1))
        }
        None => book.meta.options.threshold(Threshold::VolumeChapters).into(),
    };
    u32::try_from(size).unwrap_or(u32::MAX).clamp(1, LAST_CHAPTER)
}

pub fn plan_task(book: &Reader, tier: Tier, number: u32) -> Result<Task> {
    let blank = Division::blank(tier, number);
    Ok(Task::Plan(book.db.division(&blank.outline_key())?.unwrap_or(blank)))
}

/// Outlines come in batches, counted from the volume's first chapter. The next batch is due when
/// one outlined chapter is left.
pub fn outline_task(book: &Reader, number: u32, is_hole: bool) -> Result<Option<Task>> {
    let volume = book.db.division_at(Tier::Volume, number)?.and_then(|volume| volume.range);
    let size = book.meta.options.threshold(Threshold::OutlineBatch).clamp(1, MAX_OUTLINES);
    let first = volume.map_or(1, |range| range.first);
    let ahead = number - first + u32::from(size > 1);
    let bounds = [volume.map(|range| range.last), planned_end(book)?, is_hole.then_some(number)];
    let batch_end = (first + (ahead / size + 1) * size - 1).min(LAST_CHAPTER);
    let through = bounds.into_iter().flatten().fold(batch_end, u32::min).max(number);
    if book.db.reached(Milestone::Outlines)? >= number {
        return Ok(None);
    }
    for chapter in (number..=through).map(ChapterName::Number) {
        if !documents::has_outline(book, &chapter)? {
            return Ok(Some(Task::Outline { chapter, through: Some(through) }));
        }
    }
    Ok(None)
}

/// The last chapter: the author's target, or else as far as the scale or the volumes go.
pub fn planned_end(book: &Reader) -> Result<Option<u32>> {
    let ranges = book.db.divisions(Tier::Volume)?.into_iter().filter_map(|volume| volume.range);
    let planned = ranges.map(|range| range.last).max().unwrap_or(0);
    let by_scale = Scale::of(&book.meta).and_then(|scale| u32::try_from(scale.chapters).ok());
    Ok(book.meta.target_chapters.or(by_scale.map(|chapters| chapters.max(planned))))
}
