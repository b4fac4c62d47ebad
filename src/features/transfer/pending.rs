//! Catching up: the imported chapters that have no facts yet, and who seems to be in them.

use std::collections::BTreeMap;

use crate::book::{Reader, Result};
use crate::features::check;
use crate::features::query::{self, ChapterView};
use crate::prose;
use crate::rules::read;
use crate::store::projection::Chapter;
use crate::story::{Canon, DocumentKey, EntityKind, Position, Threshold};
use crate::text::Sketch;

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

/// Those who act or speak in `chapters` and are not on file before the first, the most named first.
pub fn likely_names(book: &Reader, chapters: &[Chapter]) -> Result<Vec<(String, usize)>> {
    let Some(first) = chapters.first() else { return Ok(Vec::new()) };
    let mut texts = Vec::new();
    for chapter in chapters {
        texts.push(book.db.text(&DocumentKey::Text(chapter.slot.id))?.unwrap_or_default());
    }
    let sketch = Sketch::of(&texts.iter().map(String::as_str).collect::<Vec<_>>());
    let known = check::roster(book, &first.slot, &sketch)?.names(book.meta.language);
    let mut acts = BTreeMap::new();
    for text in &texts {
        let document = read(known.scan(text), &Canon::default(), &[], None);
        document.actors().for_each(|name| *acts.entry(name.to_owned()).or_insert(0) += 1);
    }
    let cast = book.db.names(EntityKind::Character)?;
    let is_known = |start: &str| cast.iter().any(|(name, _)| name.contains(start));
    Ok(prose::likely_names(acts, &texts, book.meta.language, is_known, MAX_NAMES))
}
