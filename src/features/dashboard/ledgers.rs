//! One page of the debts, the secrets, the timeline or the strands.

use super::{Paged, Paging};
use crate::book::Result;
use crate::features::query::{ChapterView, DebtView, EventView, SecretView, Snapshot};
use crate::story::pacing::RedLine;
use crate::text::name_key;

pub struct StrandRow {
    pub chapter: ChapterView,
    /// The pacing limits that were exceeded as of this chapter.
    pub red_lines: Vec<RedLine>,
}

/// The open ones by when they are due, then the latest to be closed.
pub fn debt_page(
    snapshot: &Snapshot,
    open: bool,
    closed: bool,
    paging: Paging,
) -> Result<Paged<DebtView>> {
    let db = snapshot.book.db;
    let mut ids = Vec::new();
    if open {
        ids.extend(db.open_debts(snapshot.at)?.into_iter().map(|(id, _)| id));
    }
    if closed {
        ids.extend(db.closed_debts(snapshot.at)?);
    }
    paging.of(ids, |id| snapshot.debt_views(Some(id)))
}

/// The newest first, and how many are hidden.
pub fn secret_page(
    snapshot: &Snapshot,
    filter: Option<&str>,
    paging: Paging,
) -> Result<(Paged<SecretView>, usize)> {
    let db = snapshot.book.db;
    let (hidden, mut ids): (Vec<_>, Vec<_>) =
        db.secrets(snapshot.at)?.into_iter().partition(|id| snapshot.redactor.hides(*id));
    if let Some(key) = filter.map(name_key) {
        let mut matching = Vec::new();
        for id in ids {
            if name_key(&db.name(id)?).contains(&key) {
                matching.push(id);
            }
        }
        ids = matching;
    }
    Ok((paging.of(ids, |id| snapshot.secret_views(Some(id), None, &[]))?, hidden.len()))
}

/// The first page has the latest events. Each is in story order.
pub fn event_page(snapshot: &Snapshot, paging: Paging) -> Result<Paged<EventView>> {
    let db = snapshot.book.db;
    let (paged, skip) = paging.within::<EventView>(db.event_count(snapshot.at)? as usize);
    let events = db.events(snapshot.at, skip as u32, paging.size as u32)?;
    Ok(Paged { items: EventView::all(events), ..paged })
}

/// The last `window` chapters.
pub fn strand_rows(snapshot: &Snapshot, window: u32) -> Result<Vec<StrandRow>> {
    let book = snapshot.book;
    let mut rows = Vec::new();
    for chapter in book.db.written_back_from(snapshot.at, window)?.into_iter().rev() {
        let red_lines = book.db.rhythm(chapter.slot.position)?.red_lines(&book.meta.options);
        rows.push(StrandRow { chapter: snapshot.chapter_view(chapter)?, red_lines });
    }
    Ok(rows)
}
