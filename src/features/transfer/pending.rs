//! Catching up: the imported chapters that have no facts yet, and who seems to be in them.

use crate::book::{Reader, Result};
use crate::features::query::{self, ChapterView};
use crate::features::stated::{Known, Prose};
use crate::store::projection::Chapter;
use crate::story::Position;

const MAX_NAMES: usize = 20;

pub struct Pending {
    pub count: u32,
    /// The first of them, in story order.
    pub batch: Vec<ChapterView>,
    /// Likely names that are not on file, each with how often the batch has it.
    pub names: Vec<(String, usize)>,
}

pub fn pending(book: &Reader) -> Result<Pending> {
    let size = book.meta.options.catch_up_batch();
    let chapters = book.db.pending(Position::CANON, Position::END, size)?;
    let snapshot = query::snapshot_at(book, Position::END)?;
    let strangers = people_in(book, &chapters)?.into_iter().filter(|known| known.id.is_none());
    let names = strangers
        .take(MAX_NAMES)
        .map(|known| (known.person.name, known.person.mentions as usize))
        .collect();
    let batch = chapters
        .into_iter()
        .map(|chapter| snapshot.chapter_view(chapter))
        .collect::<Result<_>>()?;
    Ok(Pending { count: book.db.pending_count(Position::END)?, batch, names })
}

/// The people from the first of `chapters` to the last, the most named first.
pub fn people_in(book: &Reader, chapters: &[Chapter]) -> Result<Vec<Known>> {
    let Some((first, last)) = chapters.first().zip(chapters.last()) else { return Ok(Vec::new()) };
    let names = book.db.name_totals(first.slot.position.before(), last.slot.position)?;
    Prose::as_of(book, Position::END, &[])?.people(names)
}
