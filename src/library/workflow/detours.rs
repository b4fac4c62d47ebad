//! The detours that are under way. Each comes before the book's own task until it is done.

use super::{Phase, Task, return_some};
use crate::library::commit::succeeds;
use crate::library::places::Place;
use crate::library::{Book, Result};
use crate::story::{
    Change, ChapterRange, Detour, DocumentKey, Errand, MarkKey, Operation, Position,
};

impl Book<'_> {
    /// The latest detour that can be taken, or else the book's own task.
    pub(super) fn current_task(&mut self) -> Result<(Task, Option<Detour>)> {
        for detour in self.db.detours()? {
            if let Some(task) = self.detour_task(&detour)? {
                return Ok((task, Some(detour)));
            }
        }
        Ok((self.own_task()?, None))
    }

    pub(in crate::library) fn detours_ended_by(
        &self,
        operation: Operation,
        changes: &[Change],
    ) -> Result<Vec<Change>> {
        let errands = self.db.detours()?.into_iter().map(|detour| detour.errand);
        let done =
            errands.filter(|own| changes.iter().any(|change| own.is_done_by(operation, change)));
        Ok(done.map(|errand| Change::Unmark(MarkKey::Detour(errand))).collect())
    }

    /// `None` while it cannot be done, as when its chapter has been locked.
    pub(super) fn detour_task(&mut self, detour: &Detour) -> Result<Option<Task>> {
        let last = self.db.last_number(Position::END)?;
        let chapter =
            detour.errand.chapter().map(|id| self.db.find_chapter(id)).transpose()?.flatten();
        let written = |range: &ChapterRange| {
            (range.first <= last).then(|| ChapterRange { last: range.last.min(last), ..*range })
        };
        Ok(match (&detour.errand, chapter) {
            (Errand::Scale, _) => Some(Task::Scale),
            (Errand::Cast, _) => Some(Task::Cast),
            (Errand::Audit(range), _) => {
                written(range).map(|range| Task::Audit(self.batch_of(range)))
            }
            (Errand::Report(range), _) => written(range).map(Task::Report),
            (Errand::Document(_), Some(own)) => {
                Some(Task::Outline { chapter: own.slot.name, through: None })
            }
            (Errand::Document(DocumentKey::Setting(name)), _) => Some(Task::Setting(name.clone())),
            (Errand::Document(DocumentKey::Master), _) => Some(Task::Roadmap),
            (Errand::Document(key), _) if key.is_summary() => self.division(key)?.map(Task::Close),
            (Errand::Document(key), _) => {
                key.division().map(|(tier, number)| self.plan_of(tier, number)).transpose()?
            }
            (Errand::Review(_), Some(own)) if own.revision > 0 => Some(Task::Chapter {
                phase: Phase::Review,
                chapter: own.slot.name,
                is_draft: false,
            }),
            (Errand::Write(_) | Errand::Revise(_), Some(own))
                if !own.locked && own.slot.name.number() <= Some(last + 1) =>
            {
                Some(self.rewriting_task(&Place { chapter: own, is_new: false }, detour)?)
            }
            _ => None,
        })
    }

    fn rewriting_task(&mut self, place: &Place, detour: &Detour) -> Result<Task> {
        let slot = &place.chapter.slot;
        let (current, draft) = self.texts(place)?;
        return_some!(self.awaited_for(slot)?);
        let is_new = |digest| {
            !detour.superseded.contains(digest)
                && current.as_ref().is_none_or(|own| own.info.digest != *digest)
        };
        if let Some(draft) = draft.as_ref().filter(|draft| is_new(&draft.info.digest)) {
            return self.draft_task(slot, draft);
        }
        let is_draft = draft.is_some_and(|draft| succeeds(&draft, current.as_ref()));
        let revises = matches!(detour.errand, Errand::Revise(_)) && (is_draft || current.is_some());
        let phase = if revises { Phase::Revise } else { Phase::Write };
        Ok(Task::Chapter { phase, chapter: slot.name.clone(), is_draft })
    }
}
