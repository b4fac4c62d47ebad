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
    /// Not on file, each with how often the batch has it.
    pub names: Vec<(String, usize)>,
}

pub fn pending(book: &Reader) -> Result<Pending> {
    let size = book.meta.options.figure(Threshold::CatchUpBatch).clamp(1, 50);
    let (chapters, snapshot) = (book.db.pending(size)?, query::snapshot_at(book, Position::END)?);
    Ok(Pending {
        count: book.db.pending_count(Position::END)?,
        names: likely_names(book, &chapters)?,
        batch: chapters.into_iter().map(|own| snapshot.chapter_view(own)).collect::<Result<_>>()?,
    })
}

/// Those who act or speak in `chapters` and are not on file before the first, the most named first.
pub fn likely_names(book: &Reader, chapters: &[Chapter]) -> Result<Vec<(String, usize)>> {
    let Some(first) = chapters.first() else { return Ok(Vec::new()) };
    let texts = chapters
        .iter()
        .map(|own| Ok(book.db.text(&DocumentKey::Text(own.slot.id))?.unwrap_or_default()));
    let texts: Vec<String> = texts.collect::<Result<_>>()?;
    let sketch = Sketch::of(&texts.iter().map(String::as_str).collect::<Vec<_>>());
    let (known, mut acts) =
        (check::roster(book, &first.slot, &sketch)?.names(book.meta.language), BTreeMap::new());
    for text in &texts {
        let document = read(known.scan(text), &Canon::default(), &[], None);
        document.actors().for_each(|name| *acts.entry(name.to_owned()).or_insert(0) += 1);
    }
    let cast = book.db.names(EntityKind::Character)?;
    let is_known = |start: &str| cast.iter().any(|(name, _)| name.contains(start));
    Ok(prose::likely_names(acts, &texts, book.meta.language, is_known, MAX_NAMES))
}
