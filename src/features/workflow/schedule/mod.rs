//! Choosing the next task, from the premise to the last chapter.

pub mod imported;
pub mod plans;
pub mod queue;
pub mod setup;

use super::audit;
use super::signoff::approvals::{chapter_prerequisite, stage_prerequisite};
use super::signoff::has_passed;
use super::signoff::verdicts::needs_author;
use super::task::{Phase, Task};
use crate::book::{Reader, Result};
use crate::features::documents;
use crate::features::review::{self, Review};
use crate::store::projection::Document;
use crate::story::{
    ApprovalStage, ChapterName, ChapterRange, DocumentKey, LAST_CHAPTER, Milestone, Origin,
    Position, QueuedWork, Slot, Threshold, Tier, WorkItem, Workflow,
};
use plans::{division_task, outline_task, planned_end};
use queue::queued_task;
use setup::setup_task;

fn usual_task(book: &Reader) -> Result<Task> {
    let last = book.db.last_number(Position::END)?;
    let hole = book.db.holes(1)?.pop().and_then(|hole| hole.slot.name.number());
    let number = hole.unwrap_or(last + 1);
    let place = book.place(&ChapterName::Number(number))?;
    let slot = &place.chapter.slot;
    // A chapter that is under way is finished first, however it was begun.
    if let (_, Some(draft)) = documents::text_and_draft(book, &place)? {
        return_some!(chapter_prerequisite(book, slot)?);
        return draft_task(book, slot, &draft);
    }
    return_some!(imported::take_over_task(book)?);
    return_some!(setup_task(book, last)?);
    let is_planned = !book.is_planning_declined()?;
    if hole.is_none() {
        return_some!(if is_planned { close_task(book, last)? } else { None });
        return_some!(report_task(book, last)?);
        let has_outline = documents::is_written(book, &DocumentKey::Outline(slot.id))?;
        if number > LAST_CHAPTER
            || (planned_end(book)?.is_some_and(|end| end < number) && !has_outline)
        {
            return final_task(book, last);
        }
        for tier in [Tier::Part, Tier::Volume].into_iter().filter(|_| is_planned) {
            return_some!(division_task(book, tier, number)?);
        }
    }
    return_some!(stage_prerequisite(book, ApprovalStage::Outline)?);
    return_some!(if is_planned { outline_task(book, number, hole.is_some())? } else { None });
    return_some!(chapter_prerequisite(book, slot)?);
    Ok(Task::Chapter { phase: Phase::Write, chapter: slot.name.clone(), is_draft: false })
}

fn draft_task(book: &Reader, slot: &Slot, draft: &Document) -> Result<Task> {
    let verdict = book.db.judgement(slot.id)?.filter(|old| old.digest == draft.info.digest);
    let has_failed = verdict.is_some_and(|old| !old.overruled && old.failed().next().is_some());
    let phase = match book.meta.workflow {
        Workflow::Light if has_failed || has_blocking_findings(book, slot, draft)? => Phase::Revise,
        Workflow::Light => Phase::Commit,
        _ if has_passed(book, slot, &draft.info.digest)? => Phase::Commit,
        _ if needs_author(book, slot)? => Phase::Decide,
        _ if has_failed => Phase::Revise,
        _ => Phase::Review,
    };
    Ok(Task::Chapter { phase, chapter: slot.name.clone(), is_draft: true })
}

/// A commit may have been refused for its deltas alone, and then the text can stay.
fn has_blocking_findings(book: &Reader, slot: &Slot, draft: &Document) -> Result<bool> {
    if draft.info.origin != Origin::Refused {
        return Ok(false);
    }
    let (chapter, use_draft) = (Some(slot.name.clone()), Some(true));
    let reviewed = review::review(book, &Review { chapter, use_draft, ..Review::default() })?;
    Ok(reviewed.findings.iter().any(|found| found.finding.blocks()))
}

fn is_written_or_skipped(book: &Reader, key: &DocumentKey) -> Result<bool> {
    Ok(documents::is_written(book, key)? || book.db.is_skipped(WorkItem::Document(key.clone()))?)
}

/// Closing a part or volume that has ended.
fn close_task(book: &Reader, last: u32) -> Result<Option<Task>> {
    // A volume is summed up from its chapters' summaries.
    let pending = book.db.pending(Position::CANON, Position::END, 1)?.pop();
    let pending = pending.map(|first| book.number_of(&first.slot)).transpose()?;
    let recorded = pending.map_or(last, |first| first.saturating_sub(1));
    for division in [book.db.divisions(Tier::Volume)?, book.db.divisions(Tier::Part)?].concat() {
        if division.is_over_by(recorded)
            && !division.archived
            && !is_written_or_skipped(book, &division.summary_key())?
        {
            return Ok(Some(Task::Close(division)));
        }
    }
    Ok(None)
}

fn report_task(book: &Reader, last: u32) -> Result<Option<Task>> {
    let every = book.meta.options.threshold(Threshold::ReportEvery);
    let due = last.checked_rem(every).map_or(0, |past| last - past);
    let is_due = book.db.reached(Milestone::Report)? < due;
    Ok(is_due.then(|| Task::Report(ChapterRange { first: due + 1 - every, last })))
}

fn final_task(book: &Reader, last: u32) -> Result<Task> {
    let first = book.db.reached(Milestone::Final)? + 1;
    if first > last {
        return Ok(Task::Done);
    }
    Ok(Task::Final(audit::batch(book, ChapterRange { first, last })))
}

/// The most recently queued work that can be done, or else the book's usual task.
pub fn current_task(book: &Reader) -> Result<(Task, Option<QueuedWork>)> {
    for queued in book.db.queued_work()? {
        if let Some(task) = queued_task(book, &queued)? {
            return Ok((task, Some(queued)));
        }
    }
    Ok((usual_task(book)?, None))
}
