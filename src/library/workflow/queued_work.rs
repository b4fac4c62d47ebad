//! The detours that are under way. Each comes before the book's own task until it is done.

use super::{Phase, Task, return_some};
use crate::library::commit::succeeds;
use crate::library::places::Place;
use crate::library::{Book, Result};
use crate::story::{
    Change, ChapterRange, DocumentKey, Operation, Position, QueuedWork, WorkItem, WorkflowEventKey,
};

impl Book<'_> {
    /// The latest detour that can be taken, or else the book's own task.
    pub(super) fn current_task(&mut self) -> Result<(Task, Option<QueuedWork>)> {
        for queued in self.db.queued_work()? {
            if let Some(task) = self.queued_task(&queued)? {
                return Ok((task, Some(queued)));
            }
        }
        Ok((self.own_task()?, None))
    }

    pub(in crate::library) fn queued_work_ended_by(
        &self,
        operation: Operation,
        changes: &[Change],
    ) -> Result<Vec<Change>> {
        let items = self.db.queued_work()?.into_iter().map(|queued| queued.item);
        let done =
            items.filter(|own| changes.iter().any(|change| own.is_done_by(operation, change)));
        Ok(done.map(|item| Change::RemoveEvent(WorkflowEventKey::Queued(item))).collect())
    }

    /// `None` while it cannot be done, as when its chapter has been locked.
    pub(super) fn queued_task(&mut self, queued: &QueuedWork) -> Result<Option<Task>> {
        let last = self.db.last_number(Position::END)?;
        let chapter =
            queued.item.chapter().map(|id| self.db.find_chapter(id)).transpose()?.flatten();
        let written = |range: &ChapterRange| {
            (range.first <= last).then(|| ChapterRange { last: range.last.min(last), ..*range })
        };
        Ok(match (&queued.item, chapter) {
            (WorkItem::Scale, _) => Some(Task::Scale),
            (WorkItem::Cast, _) => Some(Task::Cast),
            (WorkItem::Audit(range), _) => {
                written(range).map(|range| Task::Audit(self.batch_of(range)))
            }
            (WorkItem::Report(range), _) => written(range).map(Task::Report),
            (WorkItem::Document(_), Some(own)) => {
                Some(Task::Outline { chapter: own.slot.name, through: None })
            }
            (WorkItem::Document(DocumentKey::Setting(name)), _) => {
                Some(Task::Setting(name.clone()))
            }
            (WorkItem::Document(DocumentKey::Master), _) => Some(Task::Roadmap),
            (WorkItem::Document(key), _) if key.is_summary() => {
                self.division(key)?.map(Task::Close)
            }
            (WorkItem::Document(key), _) => {
                key.division().map(|(tier, number)| self.plan_of(tier, number)).transpose()?
            }
            (WorkItem::Review(_), Some(own)) if own.revision > 0 => Some(Task::Chapter {
                phase: Phase::Review,
                chapter: own.slot.name,
                is_draft: false,
            }),
            (WorkItem::Write(_) | WorkItem::Revise(_), Some(own))
                if !own.locked && own.slot.name.number() <= Some(last + 1) =>
            {
                Some(self.rewriting_task(&Place { chapter: own, is_new: false }, queued)?)
            }
            _ => None,
        })
    }

    fn rewriting_task(&mut self, place: &Place, queued: &QueuedWork) -> Result<Task> {
        let slot = &place.chapter.slot;
        let (current, draft) = self.texts(place)?;
        return_some!(self.awaited_for(slot)?);
        let is_new = |digest| {
            !queued.superseded.contains(digest)
                && current.as_ref().is_none_or(|own| own.info.digest != *digest)
        };
        if let Some(draft) = draft.as_ref().filter(|draft| is_new(&draft.info.digest)) {
            return self.draft_task(slot, draft);
        }
        let is_draft = draft.is_some_and(|draft| succeeds(&draft, current.as_ref()));
        let revises = matches!(queued.item, WorkItem::Revise(_)) && (is_draft || current.is_some());
        let phase = if revises { Phase::Revise } else { Phase::Write };
        Ok(Task::Chapter { phase, chapter: slot.name.clone(), is_draft })
    }
}
