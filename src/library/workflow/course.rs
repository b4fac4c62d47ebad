//! The book's own next task, from the premise to the last chapter.

use super::{Phase, Task, return_some};
use crate::library::{Book, Result, Review};
use crate::store::projection::Document;
use crate::story::{
    ApprovalStage, ChapterName, ChapterRange, DocumentKey, LAST_CHAPTER, Milestone, Origin,
    Position, Slot, Threshold, Tier, WorkItem, Workflow, WorkflowEventKey,
};

/// In chapters, whatever batch the book asks for.
const MAX_AUDIT_CHAPTERS: u32 = 200;

impl Book<'_> {
    pub(super) fn own_task(&mut self) -> Result<Task> {
        let last = self.db.last_number(Position::END)?;
        let hole = self.db.holes(1)?.pop().and_then(|hole| hole.slot.name.number());
        let number = hole.unwrap_or(last + 1);
        let place = self.place(&ChapterName::Number(number))?;
        let slot = &place.chapter.slot;
        // A chapter that is under way is finished first, however it was begun.
        if let (_, Some(draft)) = self.texts(&place)? {
            return_some!(self.awaited_for(slot)?);
            return self.draft_task(slot, &draft);
        }
        if !self.is_skipped(WorkItem::CatchUp)? {
            return_some!(self.db.pending(1)?.pop().map(|own| Task::CatchUp(own.slot.name)));
        }
        return_some!(self.groundwork_task(last)?);
        if hole.is_none() {
            return_some!(self.stocktaking_task(last)?);
            let has_outline = self.is_written(&DocumentKey::Outline(slot.id))?;
            if number > LAST_CHAPTER
                || (self.planned_end()?.is_some_and(|end| end < number) && !has_outline)
            {
                return self.final_task(last);
            }
            return_some!(self.division_task(Tier::Part, number)?);
            return_some!(self.division_task(Tier::Volume, number)?);
        }
        return_some!(self.awaited(ApprovalStage::Outline)?);
        return_some!(self.outline_task(number, hole.is_some())?);
        return_some!(self.awaited_for(slot)?);
        Ok(Task::Chapter { phase: Phase::Write, chapter: slot.name.clone(), is_draft: false })
    }

    pub(super) fn draft_task(&mut self, slot: &Slot, draft: &Document) -> Result<Task> {
        let judgement = self.db.judgement(slot.id)?;
        let own = judgement.as_ref().filter(|own| own.digest == draft.info.digest);
        let has_failed = own.is_some_and(|own| !own.overruled && own.failed().next().is_some());
        let workflow = self.meta.workflow;
        let phase = match workflow {
            Workflow::Light if has_failed || self.is_at_fault(slot, draft)? => Phase::Revise,
            Workflow::Light => Phase::Commit,
            _ if self.is_cleared(slot, &draft.info.digest)? => Phase::Commit,
            _ if self.is_for_the_author(slot)? => Phase::Decide,
            _ if has_failed => Phase::Revise,
            _ => Phase::Review,
        };
        Ok(Task::Chapter { phase, chapter: slot.name.clone(), is_draft: true })
    }

    /// A commit may have been refused for its deltas alone, and then the text can stay.
    fn is_at_fault(&mut self, slot: &Slot, draft: &Document) -> Result<bool> {
        if draft.info.origin != Origin::Refused {
            return Ok(false);
        }
        let (chapter, use_draft) = (Some(slot.name.clone()), Some(true));
        let reviewed = self.review(&Review { chapter, use_draft, ..Review::default() })?;
        Ok(reviewed.findings.iter().any(|own| own.finding.blocks()))
    }

    pub(in crate::library) fn is_skipped(&self, item: WorkItem) -> Result<bool> {
        Ok(self.db.mark_of(&WorkflowEventKey::Skipped(item))?.is_some())
    }

    pub(super) fn is_written_or_skipped(&self, key: &DocumentKey) -> Result<bool> {
        Ok(self.is_written(key)? || self.is_skipped(WorkItem::Document(key.clone()))?)
    }

    /// Closing what is over, and the report.
    fn stocktaking_task(&self, last: u32) -> Result<Option<Task>> {
        // A volume is summed up from its chapters' summaries.
        let pending = self.db.pending(1)?.pop().map(|own| self.number_of(&own.slot)).transpose()?;
        let recorded = pending.map_or(last, |first| first.saturating_sub(1));
        for own in [self.db.divisions(Tier::Volume)?, self.db.divisions(Tier::Part)?].concat() {
            if own.is_over_by(recorded)
                && !own.archived
                && !self.is_written_or_skipped(&own.summary_key())?
            {
                return Ok(Some(Task::Close(own)));
            }
        }
        let every = self.meta.options.figure(Threshold::ReportEvery);
        let due = last.checked_rem(every).map_or(0, |past| last - past);
        let is_due = self.db.reached(Milestone::Report)? < due;
        Ok(is_due.then(|| Task::Report(ChapterRange { first: due + 1 - every, last })))
    }

    fn final_task(&self, last: u32) -> Result<Task> {
        let first = self.db.reached(Milestone::Final)? + 1;
        Ok(if first > last {
            Task::Done
        } else {
            Task::Final(self.batch_of(ChapterRange { first, last }))
        })
    }

    /// As much of `range` as one step of an audit takes.
    pub(super) fn batch_of(&self, range: ChapterRange) -> ChapterRange {
        let size = self.meta.options.figure(Threshold::AuditBatch).clamp(1, MAX_AUDIT_CHAPTERS);
        ChapterRange { last: range.last.min(range.first + size - 1), ..range }
    }
}
