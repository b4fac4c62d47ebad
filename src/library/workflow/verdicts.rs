//! The model's verdict on a chapter, and the rounds of review that it counts.

use super::rulings::checked_rulings;
use super::{Phase, Task};
use crate::library::conflicts::check_base;
use crate::library::{Book, Code, Result, Role, Target, Write};
use crate::msg;
use crate::story::{
    Change, ChapterName, Dimension, DocumentKey, Judgement, Operation, Origin, Ruling, Slot,
    Threshold, WorkItem, Workflow, WorkflowEvent, WorkflowEventKey,
};
use crate::text::{Digest, Message};

pub struct Judged {
    pub failed: Vec<Dimension>,
    /// Verdicts in a row that failed.
    pub failures: u32,
    /// What follows from it.
    pub outcome: Message,
}

impl Book<'_> {
    pub(in crate::library) fn give_verdict(
        &mut self,
        name: &ChapterName,
        text: &str,
        rulings: &[Ruling],
        base: Option<u32>,
    ) -> Result<Judged> {
        self.require(Role::Reviewer)?;
        let place = self.story_place(name)?;
        let slot = &place.chapter.slot;
        let (current, draft) = self.texts(&place)?;
        let is_committed = current.as_ref().is_some_and(|own| own.text == text);
        let saved = [current, draft].into_iter().flatten().find(|own| own.text == text);
        if let Some(saved) = saved.as_ref().filter(|_| base.is_some()) {
            let revision = if is_committed { place.chapter.revision } else { saved.info.revision };
            check_base(saved, revision, base)?;
        }
        let outline = self.db.text(&DocumentKey::Outline(slot.id))?.unwrap_or_default();
        let rulings = checked_rulings(rulings, text, &outline)?;
        if self.meta.options.separate_reviewer
            && saved.as_ref().map_or(Ok(true), |saved| self.wrote(&saved.info.key))?
        {
            return Err(Code::Forbidden.with_message(msg!("verdict-on-own-text")));
        }

        let digest = Digest::of(text);
        let receipt = self.receipt(slot)?;
        let old = self.db.judgement(slot.id)?;
        let same_text = old.as_ref().filter(|old| old.digest == digest);
        let is_repeat =
            same_text.is_some_and(|old| old.rulings == rulings && old.receipt == receipt);
        if !is_repeat && !is_committed && self.is_for_the_author(slot)? {
            return Err(Code::Workflow.with_message(self.rounds_used_up(name)));
        }
        let failed: Vec<_> =
            rulings.iter().filter(|own| !own.pass).map(|own| own.dimension).collect();
        let overruled = same_text.is_some_and(|old| old.overruled);
        let earlier = old.as_ref().map_or(0, |old| old.failures);
        let is_new_round = !(is_repeat || is_committed || overruled);
        let failures = match (is_new_round, failed.is_empty()) {
            (false, _) => earlier,
            (true, true) => 0,
            (true, false) => earlier.saturating_add(1),
        };
        let mut changes = place.opening();
        // The next step needs the text that was judged.
        if saved.is_none() && self.caller.role() >= Role::Writer && !place.chapter.locked {
            let write =
                Write { text: Some(text.to_owned()), base_revision: base, ..Write::default() };
            (_, changes) = self.writing(&Target::Text(name.clone()), &write)?;
            self.notify(msg!("kept-as-draft"));
        }
        let judgement =
            Judgement { chapter: slot.id, digest, receipt, rulings, failures, overruled };
        changes.extend((!is_repeat).then_some(Change::Event(WorkflowEvent::Judgement(judgement))));
        let queued = WorkflowEventKey::Queued(WorkItem::Review(slot.id));
        changes.extend(self.db.mark_of(&queued)?.map(|_| Change::RemoveEvent(queued)));
        self.record(Operation::Verdict, None, changes)?;

        let (book, argument, dimensions) = (self.id.as_str(), name.to_string(), failed.clone());
        let outcome = match failed.is_empty() {
            true => msg!("verdict-passed", book = book),
            false if is_committed => {
                msg!("verdict-faulted", book = book, dimensions = dimensions, argument = argument)
            }
            false => msg!("verdict-failed", book = book, dimensions = dimensions, round = failures),
        };
        Ok(Judged { failed, failures, outcome })
    }

    /// Whether the caller's token saved the document. An edit by hand is nobody's.
    fn wrote(&self, key: &DocumentKey) -> Result<bool> {
        let by_hand =
            self.db.document_info(key)?.is_some_and(|info| info.origin == Origin::HandEdit);
        Ok(!by_hand && self.db.author(key)?.as_deref() == Some(self.caller.token()))
    }

    pub(super) fn would_judge_own_text(&self, task: &Task) -> Result<bool> {
        let Task::Chapter { phase: Phase::Review, chapter, is_draft } = task else {
            return Ok(false);
        };
        let id = self.place(chapter)?.chapter.slot.id;
        let key = if *is_draft { DocumentKey::Draft(id) } else { DocumentKey::Text(id) };
        Ok(self.meta.options.separate_reviewer && self.wrote(&key)?)
    }

    /// Whether the rounds of review are used up, so that the author must decide.
    pub(super) fn is_for_the_author(&self, slot: &Slot) -> Result<bool> {
        let judgement =
            self.db.judgement(slot.id)?.filter(|_| self.meta.workflow != Workflow::Light);
        Ok(judgement.is_some_and(|own| own.is_for_the_author(&self.meta.options)))
    }

    pub(super) fn rounds_used_up(&self, chapter: &ChapterName) -> Message {
        let rounds = self.meta.options.figure(Threshold::ReviewRounds);
        msg!("rounds-used-up", chapter = chapter, rounds = rounds, argument = chapter.to_string())
    }
}
