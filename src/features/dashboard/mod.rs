//! What the dashboard's pages read: one page of the book at a time, whatever its length.

mod cast;
mod chapters;
mod clock;
mod contradictions;
mod cutoff;
mod figures;
mod ledgers;
mod overview;
mod waive;

pub use cast::{
    CastCache, CharacterProfile, Member, cast, dismissed_people, find_profile, profile,
};
pub use chapters::{
    Contents, Line, Opened, contents, findings_on, has_drafts, has_texts, open_chapter, plans,
};
pub use clock::{Clock, clock};
pub use contradictions::{Batch, Waived, open_contradictions, waived_findings};
pub use cutoff::{Cutoff, cutoff, is_before_cutoff, search_within};
pub use figures::{Figure, FigureName, figure, figures};
pub use ledgers::{StrandRow, debt_page, event_page, secret_page, strand_rows};
pub use overview::{Attention, Overview, Summary, overview, summary, words_by_day};
pub use waive::{waive, withdraw_waiver};

use crate::book::Result;

/// Which page of a list is wanted. The first is 1, and one past the end is the last.
#[derive(Clone, Copy)]
pub struct Paging {
    pub page: usize,
    pub size: usize,
}

pub struct Paged<T> {
    pub items: Vec<T>,
    pub page: usize,
    pub pages: usize,
    pub total: usize,
}

impl Paging {
    /// The page with no items yet, and how many come before it.
    fn within<T>(self, total: usize) -> (Paged<T>, usize) {
        let pages = total.div_ceil(self.size).max(1);
        let page = self.page.clamp(1, pages);
        (Paged { items: Vec::new(), page, pages, total }, (page - 1) * self.size)
    }

    /// Reads only the page's own part of `all`.
    pub fn of<A, T, I: IntoIterator<Item = T>>(
        self,
        all: Vec<A>,
        mut read: impl FnMut(A) -> Result<I>,
    ) -> Result<Paged<T>> {
        let (mut paged, skip) = self.within(all.len());
        for item in all.into_iter().skip(skip).take(self.size) {
            paged.items.extend(read(item)?);
        }
        Ok(paged)
    }
}
