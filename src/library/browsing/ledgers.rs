//! One page of the debts, the secrets, the timeline or the strands.

use super::{Paged, Paging};
use crate::library::{ChapterView, DebtView, EventView, Result, SecretView, Snapshot};
use crate::story::pacing::RedLine;
use crate::text::name_key;

pub struct StrandRow {
    pub chapter: ChapterView,
    /// Those that were crossed as of this chapter.
    pub red_lines: Vec<RedLine>,
}

impl Snapshot<'_, '_> {
    /// The open ones by when they are due, then the latest to be closed.
    pub fn debt_page(&self, open: bool, closed: bool, paging: Paging) -> Result<Paged<DebtView>> {
        let db = self.book.db;
        let mut ids = Vec::new();
        if open {
            ids.extend(db.open_debts(self.at)?.into_iter().map(|(id, _)| id));
        }
        if closed {
            ids.extend(db.closed_debts(self.at)?);
        }
        paging.of(ids, |id| self.debt_views(Some(id)))
    }

    /// The newest first, and how many are hidden.
    pub fn secret_page(
        &self,
        sought: Option<&str>,
        paging: Paging,
    ) -> Result<(Paged<SecretView>, usize)> {
        let (hidden, mut ids): (Vec<_>, Vec<_>) =
            self.book.db.secrets(self.at)?.into_iter().partition(|id| self.redactor.hides(*id));
        if let Some(key) = sought.map(name_key) {
            let mut matching = Vec::new();
            for id in ids {
                if name_key(&self.book.db.name(id)?).contains(&key) {
                    matching.push(id);
                }
            }
            ids = matching;
        }
        Ok((paging.of(ids, |id| self.secret_views(Some(id), None, &[]))?, hidden.len()))
    }

    /// The first page has the latest events. Each is in story order.
    pub fn event_page(&self, paging: Paging) -> Result<Paged<EventView>> {
        let (paged, skip) = paging.within::<EventView>(self.book.db.event_count(self.at)? as usize);
        Ok(Paged {
            items: EventView::all(self.book.db.events(self.at, skip as u32, paging.size as u32)?),
            ..paged
        })
    }

    /// The last `window` chapters.
    pub fn strand_rows(&self, window: u32) -> Result<Vec<StrandRow>> {
        let (book, mut rows) = (self.book, Vec::new());
        for chapter in book.db.written_back_from(self.at, window)?.into_iter().rev() {
            let red_lines = book.rhythm(chapter.slot.position)?.red_lines(&book.meta.options);
            rows.push(StrandRow { chapter: self.chapter_view(chapter)?, red_lines });
        }
        Ok(rows)
    }
}
