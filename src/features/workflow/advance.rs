//! Moving past a step: filing its report, skipping it, or overruling a verdict.

use super::audit;
use super::kinds::StepKind;
use super::schedule::current_task;
use super::signoff::approvals::not_ready;
use super::signoff::verdicts::needs_author;
use super::task::{Phase, Task};
use crate::book::{Code, Error, Reader, Result, Writer};
use crate::features::contradictions::Claimed;
use crate::features::documents::{self, Target, Write};
use crate::features::outdated;
use crate::guide::Form;
use crate::msg;
use crate::store::accounts::Role;
use crate::story::{
    Change, ChapterName, ChapterRange, DocumentKey, Judgement, Milestone, Operation, Position,
    QueuedWork, Threshold, WorkItem, Workflow, WorkflowEvent, WorkflowEventKey,
};
use crate::text::{Message, shorten};

/// Stands for every planning step together, where a call names a step.
pub const PLANNING: &str = "planning";

/// Goes past the current step, if it is the `expected` one or of that kind.
///
/// `text` is the report or a remark on an audit, for the journal; otherwise it is the reason. `found`
/// is what a batch of an audit has, which may be nothing.
pub fn advance(
    book: &mut Writer,
    expected: Option<&str>,
    chapter: Option<&ChapterName>,
    text: Option<&str>,
    found: Option<&[Claimed]>,
) -> Result<Message> {
    book.require(Role::Reviewer)?;
    if let Some(chapter) = chapter.filter(|_| found.is_none()) {
        return overrule(book, chapter, text);
    }
    let (task, queued) = current_task(book)?;
    let kind = task.kind(book);
    let id = task.id(kind);
    if let Some(step) = expected.filter(|step| *step != id && *step != kind.as_str()) {
        return Ok(msg!("step-not-current", step = shorten(step, 60)));
    }
    if let (Task::Audit(batch), Some(queued)) = (&task, &queued)
        && (text.is_some() || found.is_some())
    {
        return finish_batch(book, *batch, queued.clone(), text, found.unwrap_or_default());
    }
    if found.is_some() {
        return Err(Error::arguments(vec![msg!("contradictions-need-audit")]));
    }
    if let Task::Chapter { phase: Phase::Decide, chapter, .. } = &task {
        return overrule(book, chapter, text);
    }
    // Named by its kind, the whole side trip is left. Otherwise only this text is.
    if let (Task::Align(source), false) = (&task, expected == Some(kind.as_str())) {
        book.require(Role::Writer)?;
        let changes = outdated::dismissal(book, source)?;
        book.decide(Operation::Advance, &id, changes)?;
        return Ok(msg!("outdated-kept"));
    }
    let is_judging = matches!(task, Task::Report(_) | Task::Audit(_) | Task::Final(_));
    let leaves_review =
        queued.as_ref().is_some_and(|work| matches!(work.item, WorkItem::Review(_)));
    book.require(if is_judging || leaves_review { Role::Reviewer } else { Role::Writer })?;
    let rest_of_audit = queued.as_ref().and_then(|work| match work.item {
        WorkItem::Audit(rest) => Some(rest),
        _ => None,
    });
    let mut changes = match (queued, skip_event(book, &task)?) {
        (Some(queued), _) => vec![Change::RemoveEvent(WorkflowEventKey::Queued(queued.item))],
        (None, Some(event)) => vec![Change::Event(event)],
        (None, None) => return Err(cannot_skip(book, &task)?),
    };
    let step = task.headline();
    book.notify_all(rest_of_audit.map(|range| msg!("audit-given-up", range = range.label())));
    book.notify_all(matches!(task, Task::TakeOver { .. }).then(|| msg!("take-over-skipped")));
    if let Some(text) = text.filter(|_| is_judging) {
        changes.extend(journal_entry(book, text)?);
        book.decide(Operation::Advance, &id, changes)?;
        return Ok(msg!("step-filed", book = book.id.as_str(), step = step));
    }
    book.decide(Operation::Advance, &format!("{id} {}", text.unwrap_or_default()), changes)?;
    Ok(msg!("step-skipped", book = book.id.as_str(), step = step))
}

/// Switches the outlines of parts, volumes and chapters off, or on again.
pub fn set_planning(book: &mut Writer, is_wanted: bool) -> Result<Message> {
    book.require(Role::Writer)?;
    if !is_wanted && book.meta.workflow == Workflow::Strict {
        return Err(Code::Workflow.with_message(msg!("planning-needed")));
    }
    let (operation, change, message) = match is_wanted {
        true => {
            let key = WorkflowEventKey::Skipped(WorkItem::Planning);
            (Operation::Redo, Change::RemoveEvent(key), msg!("planning-resumed"))
        }
        false => {
            let event = WorkflowEvent::Skipped(WorkItem::Planning);
            (Operation::Advance, Change::Event(event), msg!("planning-declined"))
        }
    };
    if book.db.is_skipped(WorkItem::Planning)? == is_wanted {
        book.decide(operation, PLANNING, vec![change])?;
    }
    Ok(message)
}

fn journal_entry(book: &Reader, text: &str) -> Result<Vec<Change>> {
    let write = Write { text: Some(text.to_owned()), ..Write::default() };
    Ok(documents::plan_write(book, &Target::Note(None), &write)?.1)
}

/// Stores what a batch of an audit has, and queues the rest of the range or files the report.
fn finish_batch(
    book: &mut Writer,
    batch: ChapterRange,
    queued: QueuedWork,
    text: Option<&str>,
    found: &[Claimed],
) -> Result<Message> {
    let (mut changes, count) = audit::verified(book, batch, found)?;
    changes.extend(text.map(|text| journal_entry(book, text)).transpose()?.unwrap_or_default());
    changes.push(Change::RemoveEvent(WorkflowEventKey::Queued(queued.item.clone())));
    let first = queued.begun_at.unwrap_or(batch.first);
    let last = if let WorkItem::Audit(rest) = queued.item { rest.last } else { batch.last };
    let left = last.min(book.db.last_number(Position::END)?).saturating_sub(batch.last);
    if left > 0 {
        let item = WorkItem::Audit(ChapterRange { first: batch.last + 1, last });
        let rest = QueuedWork { item, begun_at: Some(first), ..queued };
        changes.push(Change::Event(WorkflowEvent::Queued(rest)));
    }
    book.decide(Operation::Advance, &Task::Audit(batch).id(StepKind::Audit), changes)?;
    match left {
        0 => audit::file_report(book, ChapterRange { first, last: batch.last }),
        _ => Ok(msg!("audit-batch-done", range = batch.label(), count = count, left = left)),
    }
}

/// The event that skips `task`, or `None` if it may not be skipped.
pub fn skip_event(book: &Reader, task: &Task) -> Result<Option<WorkflowEvent>> {
    let is_strict = book.meta.workflow == Workflow::Strict;
    let document = |key| Some(WorkflowEvent::Skipped(WorkItem::Document(key)));
    let reached = |milestone, chapter| Some(WorkflowEvent::Reached { milestone, chapter });
    Ok(match task {
        Task::Setting(name)
            if is_strict && Form::named(name).is_some_and(|form| Form::CHARTER.contains(&form)) =>
        {
            None
        }
        Task::Cast | Task::Roadmap if is_strict => None,
        Task::Outline { chapter, .. } if is_strict && *chapter == book.next_chapter()? => None,
        Task::Setting(name) => document(DocumentKey::Setting(name.clone())),
        Task::Scale => Some(WorkflowEvent::Skipped(WorkItem::Scale)),
        Task::Cast => Some(WorkflowEvent::Skipped(WorkItem::Cast)),
        Task::TakeOver { .. } => Some(WorkflowEvent::Skipped(WorkItem::CatchUp)),
        Task::Roadmap => document(DocumentKey::Master),
        Task::Plan(division) => document(division.outline_key()),
        Task::Close(division) => document(division.summary_key()),
        // Outlines that are not needed yet are only put off until the next chapter is written.
        Task::Outline { chapter, through: Some(last) } => {
            let next = book.next_chapter()?.number();
            let until = if chapter.number() > next { next } else { Some(*last) };
            until.and_then(|until| reached(Milestone::Outlines, until))
        }
        Task::Report(range) => reached(Milestone::Report, range.last),
        Task::Final(range) => reached(Milestone::Final, range.last),
        Task::Outline { through: None, .. }
        | Task::Approve { .. }
        | Task::Chapter { .. }
        | Task::CatchUp(_)
        | Task::Align(_)
        | Task::Audit(_)
        | Task::Done => None,
    })
}

fn cannot_skip(book: &Reader, task: &Task) -> Result<Error> {
    match task {
        Task::Approve { .. } => not_ready(book, task),
        _ => Ok(Code::Workflow.with_message(msg!("step-not-skipped", step = task.headline()))),
    }
}

/// The author lets a chapter's draft through, as it stands.
fn overrule(book: &mut Writer, chapter: &ChapterName, reason: Option<&str>) -> Result<Message> {
    book.require(Role::Owner)?;
    let place = book.story_place(chapter)?;
    let slot = &place.chapter.slot;
    let (_, draft) = documents::text_and_draft(book, &place)?;
    let judgement = book.db.judgement(slot.id)?;
    // If the judged text was never saved as a draft, the verdict still has its digest.
    let digest =
        draft.map(|draft| draft.info.digest).or(judgement.as_ref().map(|old| old.digest.clone()));
    match judgement.zip(digest) {
        Some((old, digest)) if old.overruled && old.digest == digest => Ok(msg!("already-applied")),
        Some((old, digest)) if needs_author(book, slot)? => {
            let event =
                WorkflowEvent::Judgement(Judgement { digest, failures: 0, overruled: true, ..old });
            let detail = format!("{}:{chapter} {}", StepKind::Decide, reason.unwrap_or_default());
            book.decide(Operation::Advance, &detail, vec![Change::Event(event)])?;
            Ok(msg!("overruled", book = book.id.as_str(), chapter = chapter))
        }
        _ => {
            let rounds = book.meta.options.threshold(Threshold::ReviewRounds);
            let message = msg!("rounds-left", chapter = chapter, rounds = rounds);
            Err(Code::Workflow.with_message(message))
        }
    }
}
