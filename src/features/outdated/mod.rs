//! The outlines, summaries, settings and cards that a change to the story leaves behind.
//!
//! `corrections` and `unwritten` say what a change alters, and `sources` finds the sentences that
//! still have it the old way. They are stored, since only the moment of the change can tell.

mod corrections;
mod pending;
mod rewording;
mod sources;
mod unwritten;
mod view;

pub use view::OutdatedView;

use crate::book::{Reader, Result};
use crate::prose::{Replacer, sentences};
use crate::story::{
    Change, DocumentKey, Outdated, Position, SourceKey, WorkItem, WorkflowEvent, WorkflowEventKey,
};
use pending::Pending;
use sources::Sources;

/// Of one change.
const MAX_FOUND: usize = 60;

#[derive(Default)]
pub struct Found {
    pub views: Vec<OutdatedView>,
    /// These store the new ones, and remove those that the change takes back.
    pub changes: Vec<Change>,
}

/// `changes` are not applied yet.
pub fn caused_by(book: &Reader, changes: &[Change]) -> Result<Found> {
    let pending = Pending::of(book, changes)?;
    let mut corrections = corrections::of(&pending)?;
    corrections.extend(unwritten::of(&pending)?);
    let mut found = Found::default();
    if corrections.is_empty() {
        return Ok(found);
    }
    let mut open = Vec::new();
    for old in book.db.outdated()? {
        let is_reversed = corrections.iter().any(|new| new.cause.reverses(&old.cause));
        if is_reversed || rank_if_open(book, &old)?.is_none() {
            found.changes.push(removal(old));
        } else {
            open.push(old);
        }
    }
    let is_first = open.is_empty();
    let mut sources = Sources::new(&pending);
    for correction in &corrections {
        for new in sources.outdated_by(correction)? {
            // 三层 for 五层 says nothing that 炼气三层 for 炼气五层 has not.
            let is_known = open.iter().any(|old| {
                (&old.source, &old.quote) == (&new.source, &new.quote)
                    && old.cause.words().contains(new.cause.words())
            });
            if !is_known && found.views.len() < MAX_FOUND {
                let text = sources.text(&new.source)?;
                found.views.push(OutdatedView::of(book, &new, text, Some(&correction.slot))?);
                found.changes.push(Change::Event(WorkflowEvent::Outdated(new.clone())));
                open.push(new);
            }
        }
    }
    // The step that the author asked for last time is over, and is only offered again.
    let queued = WorkflowEventKey::Queued(WorkItem::Align);
    if is_first && !open.is_empty() && book.db.workflow_event(&queued)?.is_some() {
        found.changes.push(Change::RemoveEvent(queued));
    }
    Ok(found)
}

/// Those that are not mended yet, in the order to mend them, and each source's together.
pub fn open(book: &Reader) -> Result<Vec<Outdated>> {
    let mut open = Vec::new();
    for outdated in book.db.outdated()? {
        open.extend(rank_if_open(book, &outdated)?.map(|rank| (rank, outdated)));
    }
    open.sort_by(|(rank, one), (other_rank, other)| {
        (rank, &one.source).cmp(&(other_rank, &other.source))
    });
    Ok(open.into_iter().map(|(_, outdated)| outdated).collect())
}

/// What is open in one source, as a reply shows it.
pub fn open_in(book: &Reader, source: &SourceKey) -> Result<Vec<OutdatedView>> {
    let text = book.db.source_text(source, Position::END)?.unwrap_or_default();
    let mut views = Vec::new();
    for outdated in book.db.outdated()?.iter().filter(|it| it.source == *source) {
        if rank_if_open(book, outdated)?.is_some() {
            views.push(OutdatedView::of(book, outdated, &text, None)?);
        }
    }
    Ok(views)
}

/// The changes that leave `source` as it is.
pub fn dismissal(book: &Reader, source: &SourceKey) -> Result<Vec<Change>> {
    Ok(book.db.outdated()?.into_iter().filter(|it| it.source == *source).map(removal).collect())
}

/// The change that keeps `outdated` in step with a rename, or ends it if that was all it needed.
pub fn reworded(mut outdated: Outdated, replacer: &Replacer) -> Option<Change> {
    let changed =
        outdated.texts_mut().filter_map(|text| replacer.reword(text).then_some(())).count();
    // A cause undoes itself once its old words have become its new ones.
    match outdated.cause.reverses(&outdated.cause) {
        true => Some(removal(outdated)),
        false => (changed > 0).then_some(Change::Event(WorkflowEvent::Outdated(outdated))),
    }
}

fn removal(outdated: Outdated) -> Change {
    Change::RemoveEvent(WorkflowEvent::Outdated(outdated).key())
}

/// Cards come first, since renaming one mends much else. Then the outlines that are needed soonest.
fn rank_if_open(book: &Reader, outdated: &Outdated) -> Result<Option<(u8, u32)>> {
    let text = book.db.source_text(&outdated.source, Position::END)?;
    let quote = outdated.quote.as_str();
    if !sentences(&text.unwrap_or_default()).any(|sentence| sentence.trim_end().ends_with(quote)) {
        return Ok(None);
    }
    let chapter = outdated.source.chapter().map(|id| book.db.chapter_by_id(id)).transpose()?;
    let number = chapter.as_ref().map_or(Ok(0), |chapter| book.number_of(&chapter.slot))?;
    Ok(match outdated.source {
        SourceKey::Character(_) | SourceKey::Term(_) => Some((0, 0)),
        // Once its chapter is written, an outline plans nothing.
        SourceKey::Document(DocumentKey::Outline(_)) => {
            chapter.filter(|chapter| chapter.revision == 0).map(|_| (1, number))
        }
        SourceKey::Summary(_) => chapter.filter(|chapter| !chapter.locked).map(|_| (3, number)),
        _ => Some((2, 0)),
    })
}
