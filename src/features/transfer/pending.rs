//! Catching up: the imported chapters that have no facts yet, and who seems to be in them.

use crate::book::{Reader, Result};
use crate::features::query::{self, ChapterView};
use crate::features::stated::Prose;
use crate::store::projection::Chapter;
use crate::story::{Position, Threshold};

const MAX_NAMES: usize = 20;

pub struct Pending {
    pub count: u32,
    /// The first of them, in story order.
    pub batch: Vec<ChapterView>,
    /// Likely names that are not on file, each with how often the batch has it.
    pub names: Vec<(String, usize)>,
}

pub fn pending(book: &Reader) -> Result<Pending> {
    let size = book.meta.options.threshold(Threshold::CatchUpBatch).clamp(1, 50);
    let chapters = book.db.pending(size)?;
    let snapshot = query::snapshot_at(book, Position::END)?;
    let names = likely_names(book, &chapters)?;
    let batch = chapters
        .into_iter()
        .map(|chapter| snapshot.chapter_view(chapter))
        .collect::<Result<_>>()?;
    Ok(Pending { count: book.db.pending_count(Position::END)?, batch, names })
}

/// The people from the first of `chapters` to the last who are not on file, the most named first.
pub fn likely_names(book: &Reader, chapters: &[Chapter]) -> Result<Vec<(String, usize)>> {
    let Some((first, last)) = chapters.first().zip(chapters.last()) else { return Ok(Vec::new()) };
    let names = book.db.name_totals(first.slot.position.before(), last.slot.position)?;
    let people = Prose::as_of(book, Position::END, &[])?.people(names)?;
    let strangers = people.into_iter().filter(|known| known.id.is_none()).take(MAX_NAMES);
    Ok(strangers.map(|known| (known.person.name, known.person.mentions as usize)).collect())
}
