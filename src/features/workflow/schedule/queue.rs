//! The detours that are under way. Each comes before the book's own task until it is done.

use super::plans::plan_of;
use super::{batch_of, draft_task, main_task};
use crate::book::{Place, Reader, Result};
use crate::features::documents::{self, succeeds};
use crate::features::workflow::signoff::approvals::awaited_for;
use crate::features::workflow::task::{Phase, Task};
use crate::story::{ChapterRange, DocumentKey, Position, QueuedWork, WorkItem};

/// The latest detour that can be taken, or else the book's own task.
pub fn current_task(book: &Reader) -> Result<(Task, Option<QueuedWork>)> {
    for queued in book.db.queued_work()? {
        if let Some(task) = queued_task(book, &queued)? {
            return Ok((task, Some(queued)));
        }
    }
    Ok((main_task(book)?, None))
}

/// `None` while it cannot be done, as when its chapter has been locked.
pub fn queued_task(book: &Reader, queued: &QueuedWork) -> Result<Option<Task>> {
    let last = book.db.last_number(Position::END)?;
    let chapter = queued.item.chapter().map(|id| book.db.find_chapter(id)).transpose()?.flatten();
    let written = |range: &ChapterRange| {
        (range.first <= last).then(|| ChapterRange { last: range.last.min(last), ..*range })
    };
    Ok(match (&queued.item, chapter) {
        (WorkItem::Scale, _) => Some(Task::Scale),
        (WorkItem::Cast, _) => Some(Task::Cast),
        (WorkItem::Audit(range), _) => {
            written(range).map(|range| Task::Audit(batch_of(book, range)))
        }
        (WorkItem::Report(range), _) => written(range).map(Task::Report),
        (WorkItem::Document(_), Some(own)) => {
            Some(Task::Outline { chapter: own.slot.name, through: None })
        }
        (WorkItem::Document(DocumentKey::Setting(name)), _) => Some(Task::Setting(name.clone())),
        (WorkItem::Document(DocumentKey::Master), _) => Some(Task::Roadmap),
        (WorkItem::Document(key), _) if key.is_summary() => book.db.division(key)?.map(Task::Close),
        (WorkItem::Document(key), _) => {
            key.division().map(|(tier, number)| plan_of(book, tier, number)).transpose()?
        }
        (WorkItem::Review(_), Some(own)) if own.revision > 0 => {
            Some(Task::Chapter { phase: Phase::Review, chapter: own.slot.name, is_draft: false })
        }
        (WorkItem::Write(_) | WorkItem::Revise(_), Some(own))
            if !own.locked && own.slot.name.number() <= Some(last + 1) =>
        {
            Some(rewriting_task(book, &Place { chapter: own, is_new: false }, queued)?)
        }
        _ => None,
    })
}

fn rewriting_task(book: &Reader, place: &Place, queued: &QueuedWork) -> Result<Task> {
    let slot = &place.chapter.slot;
    let (current, draft) = documents::texts(book, place)?;
    return_some!(awaited_for(book, slot)?);
    let is_new = |digest| {
        !queued.superseded.contains(digest)
            && current.as_ref().is_none_or(|own| own.info.digest != *digest)
    };
    if let Some(draft) = draft.as_ref().filter(|draft| is_new(&draft.info.digest)) {
        return draft_task(book, slot, draft);
    }
    let is_draft = draft.is_some_and(|draft| succeeds(&draft, current.as_ref()));
    let revises = matches!(queued.item, WorkItem::Revise(_)) && (is_draft || current.is_some());
    let phase = if revises { Phase::Revise } else { Phase::Write };
    Ok(Task::Chapter { phase, chapter: slot.name.clone(), is_draft })
}
