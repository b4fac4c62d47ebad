//! Queueing work ahead of the usual step: an earlier step, a review, a rewrite or an audit.

use strum::VariantArray;

use super::StepTarget;
use super::interview::setting_for;
use super::kinds::StepKind;
use super::schedule::imported::{pending_in, unrecorded_end};
use super::schedule::plans::division_for;
use super::schedule::queue::queued_task;
use super::signoff::verdicts::needs_author;
use super::task::TakeOver;
use crate::book::{Code, Place, Reader, Result, Writer, locked};
use crate::features::{documents, outdated};
use crate::guide::Form;
use crate::msg;
use crate::store::accounts::Role;
use crate::story::{
    Change, ChapterName, ChapterRange, Division, DocumentKey, Judgement, Operation, Position,
    QueuedWork, Threshold, Tier, WorkItem, WorkflowEvent, WorkflowEventKey,
};
use crate::text::Message;

const MAX_QUEUED_WORK: usize = 50;

/// Queues a step, which stays first until it is done or skipped.
pub fn redo(
    book: &mut Writer,
    kind: StepKind,
    target: &StepTarget,
    note: Option<&str>,
) -> Result<Message> {
    let is_judging =
        matches!(kind, StepKind::Review | StepKind::Audit | StepKind::Final | StepKind::Report);
    book.require(if is_judging { Role::Reviewer } else { Role::Writer })?;
    if let Some(stage) = TakeOver::VARIANTS.iter().find(|stage| stage.kind() == kind) {
        return resume_taking_over(book, *stage);
    }
    let mut changes = Vec::new();
    let item = work_item(book, kind, target, &mut changes)?;
    if let WorkItem::History(range) = item
        && pending_in(book, range)?.is_empty()
    {
        return Ok(msg!("pending-none"));
    }
    if item == WorkItem::Align && outdated::open(book)?.is_empty() {
        return Ok(msg!("outdated-none"));
    }
    let mut superseded = Vec::new();
    if let WorkItem::Write(id) | WorkItem::Revise(id) = item {
        superseded
            .extend(book.db.document_info(&DocumentKey::Draft(id))?.map(|draft| draft.digest));
    }
    let queue = book.db.queued_work()?;
    let rank = queue.first().map_or(0, |top| top.rank);
    let mut queued =
        QueuedWork { item, rank, note: note.map(str::to_owned), superseded, begun_at: None };
    if queue.first() == Some(&queued) && changes.is_empty() {
        return Ok(msg!("already-applied"));
    }
    let mut waiting = 0;
    for other in queue.into_iter().filter(|other| other.item != queued.item) {
        match queued_task(book, &other)? {
            Some(_) => waiting += 1,
            None => changes.push(Change::RemoveEvent(WorkflowEventKey::Queued(other.item))),
        }
    }
    if waiting >= MAX_QUEUED_WORK {
        return Err(Code::Limit.with_message(msg!("too-many-detours", limit = MAX_QUEUED_WORK)));
    }
    queued.rank = rank.saturating_add(1);
    changes.push(Change::Event(WorkflowEvent::Queued(queued)));
    book.decide(Operation::Redo, kind.as_str(), changes)?;
    Ok(msg!("detour-begun", book = book.id.as_str()))
}

fn resume_taking_over(book: &mut Writer, stage: TakeOver) -> Result<Message> {
    if unrecorded_end(book)?.is_none() {
        return Err(Code::Workflow.with_message(msg!("nothing-to-take-over")));
    }
    let mut changes = Vec::new();
    for key in
        [WorkflowEventKey::Skipped(WorkItem::CatchUp), WorkflowEventKey::Reached(stage.milestone())]
    {
        changes.extend(book.db.workflow_event(&key)?.map(|_| Change::RemoveEvent(key)));
    }
    book.decide(Operation::Redo, stage.kind().as_str(), changes)?;
    Ok(msg!("take-over-resumed"))
}

/// The work for a step of `kind`. Adds to `changes` whatever must be recorded with it.
fn work_item(
    book: &Reader,
    kind: StepKind,
    target: &StepTarget,
    changes: &mut Vec<Change>,
) -> Result<WorkItem> {
    use StepKind::*;
    let last = book.db.last_number(Position::END)?;
    let setting = |name| WorkItem::Document(DocumentKey::Setting(name));
    let chapter = |default| target.chapter.clone().unwrap_or(ChapterName::Number(default));

    let tier = if matches!(kind, Part | ClosePart) { Tier::Part } else { Tier::Volume };
    Ok(match kind {
        GroundRules => setting(documents::form_name(book, Form::GroundRules)?),
        Premise => setting(documents::form_name(book, Form::Spec)?),
        Settings => setting(setting_for(book, target)?),
        Style => setting(documents::style_name(book)?),
        Scale => WorkItem::Scale,
        Cast => WorkItem::Cast,
        Align => WorkItem::Align,
        Roadmap => WorkItem::Document(DocumentKey::Master),
        Part | Volume => {
            let default = division_for(book, tier, last + 1)?.number;
            WorkItem::Document(
                Division::blank(tier, target.number.unwrap_or(default)).outline_key(),
            )
        }
        ClosePart | CloseVolume => {
            let is_meant = |division: &Division| {
                target.number.map_or(division.is_over_by(last), |number| division.number == number)
            };
            let found = book.db.divisions(tier)?.into_iter().rfind(is_meant);
            let missing = || Code::NotFound.with_message(msg!("nothing-to-close"));
            WorkItem::Document(found.ok_or_else(missing)?.summary_key())
        }
        Outlines => {
            let place = book.story_place(&chapter(last + 1))?;
            changes.extend(place.opening());
            WorkItem::Document(DocumentKey::Outline(place.chapter.slot.id))
        }
        Review => {
            let name = book.committed(&chapter(last.max(1)))?.slot.name;
            WorkItem::Review(book.story_place(&name)?.chapter.slot.id)
        }
        Write | Revise => {
            let has_draft =
                documents::text_and_draft(book, &book.place(&ChapterName::Number(last + 1))?)?
                    .1
                    .is_some();
            let default = if kind == Write || has_draft { last + 1 } else { last.max(1) };
            let place = book.story_place(&chapter(default))?;
            changes.extend(reopen(book, &place, last + 1)?);
            let id = place.chapter.slot.id;
            if kind == Write { WorkItem::Write(id) } else { WorkItem::Revise(id) }
        }
        Report => {
            let every = book.meta.options.threshold(Threshold::ReportEvery).max(1);
            WorkItem::Report(chosen_range(book, target, (last + 1).saturating_sub(every), last)?)
        }
        Audit | Final => WorkItem::Audit(chosen_range(book, target, 1, last)?),
        CatchUp => {
            let one = target.chapter.as_ref().and_then(ChapterName::number);
            let range = match one {
                Some(number) => ChapterRange { first: number, last: number },
                None => target.chapters.unwrap_or(ChapterRange::ALL),
            };
            // Chapters that are imported later are not part of it.
            WorkItem::History(ChapterRange { last: range.last.min(last.max(range.first)), ..range })
        }
        Approve | Decide | Commit | ConfirmCast | Present | Threads | Done => {
            return Err(Code::Workflow.with_message(msg!("step-not-redone", step = kind.as_str())));
        }
    })
}

/// The chapters that are named, or else those from `first` to the `last` that is written.
fn chosen_range(book: &Reader, target: &StepTarget, first: u32, last: u32) -> Result<ChapterRange> {
    let range = target.chapters.unwrap_or(ChapterRange { first: first.max(1), last });
    if range.first > last { Err(book.nothing_in_range()?) } else { Ok(range) }
}

/// The changes that open a chapter for rewriting. Only the owner can grant more rounds of review.
fn reopen(book: &Reader, place: &Place, next: u32) -> Result<Vec<Change>> {
    let slot = &place.chapter.slot;
    let mut changes = place.opening();
    if place.chapter.locked {
        return Err(locked(vec![&slot.name]));
    }
    if slot.name.number() > Some(next) {
        return Err(Code::Gap.with_message(msg!("chapter-gap", chapter = &slot.name, next = next)));
    }
    // Read only so that a hand edit is adopted before the work is queued.
    documents::text_and_draft(book, place)?;
    if needs_author(book, slot)? {
        book.require(Role::Owner)?;
        let fresh = book.db.judgement(slot.id)?.map(|old| Judgement { failures: 0, ..old });
        changes.extend(fresh.map(|fresh| Change::Event(WorkflowEvent::Judgement(fresh))));
    }
    Ok(changes)
}
