//! The model's verdict on a chapter, and the rounds of review that it counts.

use super::rulings::checked_rulings;
use crate::book::{Code, Reader, Result, Writer};
use crate::features::brief;
use crate::features::documents::{self, check_base};
use crate::features::workflow::task::{Phase, Task};
use crate::msg;
use crate::store::accounts::Role;
use crate::story::{
    Change, ChapterName, Dimension, DocumentKey, Judgement, Operation, Ruling, Slot, Threshold,
    WorkItem, Workflow, WorkflowEvent, WorkflowEventKey,
};
use crate::text::{Digest, Message};

pub struct VerdictResult {
    pub failed: Vec<Dimension>,
    /// Verdicts in a row that failed.
    pub failures: u32,
    /// What the caller is to do next.
    pub outcome: Message,
}

pub fn give_verdict(
    book: &mut Writer,
    name: &ChapterName,
    text: &str,
    rulings: &[Ruling],
    base: Option<u32>,
) -> Result<VerdictResult> {
    book.require(Role::Reviewer)?;
    let place = book.story_place(name)?;
    let slot = &place.chapter.slot;
    let (current, draft) = documents::text_and_draft(book, &place)?;
    let is_committed = current.as_ref().is_some_and(|document| document.text == text);
    let saved = [current, draft].into_iter().flatten().find(|document| document.text == text);
    if let Some(saved) = saved.as_ref().filter(|_| base.is_some()) {
        let revision = if is_committed { place.chapter.revision } else { saved.info.revision };
        check_base(saved, revision, base)?;
    }
    let outline = book.db.text(&DocumentKey::Outline(slot.id))?.unwrap_or_default();
    let rulings = checked_rulings(rulings, text, &outline)?;
    if book.meta.options.separate_reviewer
        && saved.as_ref().map_or(Ok(true), |saved| caller_wrote(book, &saved.info.key))?
    {
        return Err(Code::Forbidden.with_message(msg!("verdict-on-own-text")));
    }

    let digest = Digest::of(text);
    let receipt = brief::receipt(book, slot)?;
    let old = book.db.judgement(slot.id)?;
    let same_text = old.as_ref().filter(|old| old.digest == digest);
    let is_repeat = same_text.is_some_and(|old| old.rulings == rulings && old.receipt == receipt);
    if !is_repeat && !is_committed && needs_author(book, slot)? {
        return Err(Code::Workflow.with_message(rounds_used_up(book, name)));
    }
    let failed = rulings.iter().filter(|ruling| !ruling.pass);
    let failed: Vec<_> = failed.map(|ruling| ruling.dimension).collect();
    let overruled = same_text.is_some_and(|old| old.overruled);
    let earlier = old.as_ref().map_or(0, |old| old.failures);
    let is_new_round = !(is_repeat || is_committed || overruled);
    let failures = match (is_new_round, failed.is_empty()) {
        (false, _) => earlier,
        (true, true) => 0,
        (true, false) => earlier.saturating_add(1),
    };
    let mut changes = documents::keep_unsaved(book, &place, text, base)?;
    let judgement = Judgement { chapter: slot.id, digest, receipt, rulings, failures, overruled };
    changes.extend((!is_repeat).then_some(Change::Event(WorkflowEvent::Judgement(judgement))));
    let queued = WorkflowEventKey::Queued(WorkItem::Review(slot.id));
    changes.extend(book.db.workflow_event(&queued)?.map(|_| Change::RemoveEvent(queued)));
    book.record(Operation::Verdict, None, changes)?;

    let (book, dimensions) = (book.id.as_str(), failed.clone());
    let outcome = match failed.is_empty() {
        true => msg!("verdict-passed", book = book),
        false if is_committed => {
            let argument = name.to_string();
            msg!("verdict-faulted", book = book, dimensions = dimensions, argument = argument)
        }
        false => msg!("verdict-failed", book = book, dimensions = dimensions, round = failures),
    };
    Ok(VerdictResult { failed, failures, outcome })
}

/// Whether the caller's token saved the document.
pub fn caller_wrote(book: &Reader, key: &DocumentKey) -> Result<bool> {
    Ok(book.db.author(key)?.as_deref() == Some(book.caller.token()))
}

pub fn would_judge_own_text(book: &Reader, task: &Task) -> Result<bool> {
    let Task::Chapter { phase: Phase::Review, chapter, is_draft } = task else {
        return Ok(false);
    };
    let id = book.place(chapter)?.chapter.slot.id;
    let key = if *is_draft { DocumentKey::Draft(id) } else { DocumentKey::Text(id) };
    Ok(book.meta.options.separate_reviewer && caller_wrote(book, &key)?)
}

/// Whether the rounds of review are used up, so that the author must decide.
pub fn needs_author(book: &Reader, slot: &Slot) -> Result<bool> {
    let judgement = book.db.judgement(slot.id)?.filter(|_| book.meta.workflow != Workflow::Light);
    Ok(judgement.is_some_and(|verdict| verdict.is_for_the_author(&book.meta.options)))
}

pub fn rounds_used_up(book: &Reader, chapter: &ChapterName) -> Message {
    let rounds = book.meta.options.threshold(Threshold::ReviewRounds);
    msg!("rounds-used-up", chapter = chapter, rounds = rounds, argument = chapter.to_string())
}
