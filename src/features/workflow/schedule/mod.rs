//! The book's own next task, from the premise to the last chapter.

pub mod plans;
pub mod queue;
pub mod setup;

use super::signoff::approvals::{awaited, awaited_for};
use super::signoff::is_cleared;
use super::signoff::verdicts::is_for_the_author;
use super::task::{Phase, Task};
use crate::book::{Reader, Result};
use crate::features::documents;
use crate::features::review::{self, Review};
use crate::store::projection::Document;
use crate::story::{
    ApprovalStage, ChapterName, ChapterRange, DocumentKey, LAST_CHAPTER, Milestone, Origin,
    Position, Slot, Threshold, Tier, WorkItem, Workflow,
};
use plans::{division_task, outline_task, planned_end};
use setup::groundwork_task;

/// In chapters, whatever batch the book asks for.
const MAX_AUDIT_CHAPTERS: u32 = 200;

pub fn main_task(book: &Reader) -> Result<Task> {
    let last = book.db.last_number(Position::END)?;
    let hole = book.db.holes(1)?.pop().and_then(|hole| hole.slot.name.number());
    let number = hole.unwrap_or(last + 1);
    let place = book.place(&ChapterName::Number(number))?;
    let slot = &place.chapter.slot;
    // A chapter that is under way is finished first, however it was begun.
    if let (_, Some(draft)) = documents::texts(book, &place)? {
        return_some!(awaited_for(book, slot)?);
        return draft_task(book, slot, &draft);
    }
    if !book.db.is_skipped(WorkItem::CatchUp)? {
        return_some!(book.db.pending(1)?.pop().map(|own| Task::CatchUp(own.slot.name)));
    }
    return_some!(groundwork_task(book, last)?);
    if hole.is_none() {
        return_some!(stocktaking_task(book, last)?);
        let has_outline = documents::is_written(book, &DocumentKey::Outline(slot.id))?;
        if number > LAST_CHAPTER
            || (planned_end(book)?.is_some_and(|end| end < number) && !has_outline)
        {
            return final_task(book, last);
        }
        return_some!(division_task(book, Tier::Part, number)?);
        return_some!(division_task(book, Tier::Volume, number)?);
    }
    return_some!(awaited(book, ApprovalStage::Outline)?);
    return_some!(outline_task(book, number, hole.is_some())?);
    return_some!(awaited_for(book, slot)?);
    Ok(Task::Chapter { phase: Phase::Write, chapter: slot.name.clone(), is_draft: false })
}

pub fn draft_task(book: &Reader, slot: &Slot, draft: &Document) -> Result<Task> {
    let judgement = book.db.judgement(slot.id)?;
    let own = judgement.as_ref().filter(|own| own.digest == draft.info.digest);
    let has_failed = own.is_some_and(|own| !own.overruled && own.failed().next().is_some());
    let workflow = book.meta.workflow;
    let phase = match workflow {
        Workflow::Light if has_failed || is_at_fault(book, slot, draft)? => Phase::Revise,
        Workflow::Light => Phase::Commit,
        _ if is_cleared(book, slot, &draft.info.digest)? => Phase::Commit,
        _ if is_for_the_author(book, slot)? => Phase::Decide,
        _ if has_failed => Phase::Revise,
        _ => Phase::Review,
    };
    Ok(Task::Chapter { phase, chapter: slot.name.clone(), is_draft: true })
}

/// A commit may have been refused for its deltas alone, and then the text can stay.
fn is_at_fault(book: &Reader, slot: &Slot, draft: &Document) -> Result<bool> {
    if draft.info.origin != Origin::Refused {
        return Ok(false);
    }
    let (chapter, use_draft) = (Some(slot.name.clone()), Some(true));
    let reviewed = review::review(book, &Review { chapter, use_draft, ..Review::default() })?;
    Ok(reviewed.findings.iter().any(|own| own.finding.blocks()))
}

pub fn is_written_or_skipped(book: &Reader, key: &DocumentKey) -> Result<bool> {
    Ok(documents::is_written(book, key)? || book.db.is_skipped(WorkItem::Document(key.clone()))?)
}

/// Closing what is over, and the report.
fn stocktaking_task(book: &Reader, last: u32) -> Result<Option<Task>> {
    // A volume is summed up from its chapters' summaries.
    let pending = book.db.pending(1)?.pop().map(|own| book.number_of(&own.slot)).transpose()?;
    let recorded = pending.map_or(last, |first| first.saturating_sub(1));
    for own in [book.db.divisions(Tier::Volume)?, book.db.divisions(Tier::Part)?].concat() {
        if own.is_over_by(recorded)
            && !own.archived
            && !is_written_or_skipped(book, &own.summary_key())?
        {
            return Ok(Some(Task::Close(own)));
        }
    }
    let every = book.meta.options.figure(Threshold::ReportEvery);
    let due = last.checked_rem(every).map_or(0, |past| last - past);
    let is_due = book.db.reached(Milestone::Report)? < due;
    Ok(is_due.then(|| Task::Report(ChapterRange { first: due + 1 - every, last })))
}

fn final_task(book: &Reader, last: u32) -> Result<Task> {
    let first = book.db.reached(Milestone::Final)? + 1;
    Ok(if first > last {
        Task::Done
    } else {
        Task::Final(batch_of(book, ChapterRange { first, last }))
    })
}

/// As much of `range` as one step of an audit takes.
pub fn batch_of(book: &Reader, range: ChapterRange) -> ChapterRange {
    let size = book.meta.options.figure(Threshold::AuditBatch).clamp(1, MAX_AUDIT_CHAPTERS);
    ChapterRange { last: range.last.min(range.first + size - 1), ..range }
}
