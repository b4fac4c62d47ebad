//! Work that `redo` queued. It comes before the usual task until it is done.

use super::draft_task;
use super::imported::catch_up_task;
use super::plans::plan_task;
use crate::book::{Place, Reader, Result};
use crate::features::documents::{self, supersedes};
use crate::features::outdated;
use crate::features::workflow::audit;
use crate::features::workflow::signoff::approvals::chapter_prerequisite;
use crate::features::workflow::task::{Phase, Task};
use crate::story::{ChapterRange, DocumentKey, Position, QueuedWork, WorkItem};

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
        (WorkItem::Audit(range), _) => written(range)
            .map(|range| audit::readable_batch(book, range))
            .transpose()?
            .map(Task::Audit),
        (WorkItem::History(range), _) => catch_up_task(book, *range)?,
        (WorkItem::Align, _) => {
            outdated::open(book)?.into_iter().next().map(|first| Task::Align(first.source))
        }
        (WorkItem::Report(range), _) => written(range).map(Task::Report),
        (WorkItem::Document(_), Some(chapter)) => {
            Some(Task::Outline { chapter: chapter.slot.name, through: None })
        }
        (WorkItem::Document(DocumentKey::Setting(name)), _) => Some(Task::Setting(name.clone())),
        (WorkItem::Document(DocumentKey::Master), _) => Some(Task::Roadmap),
        (WorkItem::Document(key), _) if key.is_summary() => book.db.division(key)?.map(Task::Close),
        (WorkItem::Document(key), _) => {
            key.division().map(|(tier, number)| plan_task(book, tier, number)).transpose()?
        }
        (WorkItem::Review(_), Some(chapter)) if chapter.revision > 0 => Some(Task::Chapter {
            phase: Phase::Review,
            chapter: chapter.slot.name,
            is_draft: false,
        }),
        (WorkItem::Write(_) | WorkItem::Revise(_), Some(chapter))
            if !chapter.locked && chapter.slot.name.number() <= Some(last + 1) =>
        {
            Some(rewrite_task(book, &Place { chapter, is_new: false }, queued)?)
        }
        _ => None,
    })
}

fn rewrite_task(book: &Reader, place: &Place, queued: &QueuedWork) -> Result<Task> {
    let slot = &place.chapter.slot;
    let (current, draft) = documents::text_and_draft(book, place)?;
    return_some!(chapter_prerequisite(book, slot)?);
    let is_new = |digest| {
        !queued.superseded.contains(digest)
            && current.as_ref().is_none_or(|text| text.info.digest != *digest)
    };
    if let Some(draft) = draft.as_ref().filter(|draft| is_new(&draft.info.digest)) {
        return draft_task(book, slot, draft);
    }
    let is_draft = draft.is_some_and(|draft| supersedes(&draft, current.as_ref()));
    let revises = matches!(queued.item, WorkItem::Revise(_)) && (is_draft || current.is_some());
    let phase = if revises { Phase::Revise } else { Phase::Write };
    Ok(Task::Chapter { phase, chapter: slot.name.clone(), is_draft })
}
