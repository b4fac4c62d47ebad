//! Catching up: the imported chapters that have no facts yet, and who seems to be in them.

use std::collections::BTreeMap;

use crate::library::{Book, ChapterView, Result};
use crate::prose::likely_names;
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

impl Book<'_> {
    pub fn pending(&mut self) -> Result<Pending> {
        let size = self.meta.options.figure(Threshold::CatchUpBatch).clamp(1, 50);
        let (chapters, reading) = (self.db.pending(size)?, self.reading_at(Position::END)?);
        Ok(Pending {
            count: self.db.pending_count(Position::END)?,
            names: self.likely_names(&chapters)?,
            batch: chapters
                .into_iter()
                .map(|own| reading.chapter_view(own))
                .collect::<Result<_>>()?,
        })
    }

    /// Those who act or speak in `chapters` and are not on file before the first, the most named first.
    pub(in crate::library) fn likely_names(
        &self,
        chapters: &[Chapter],
    ) -> Result<Vec<(String, usize)>> {
        let Some(first) = chapters.first() else { return Ok(Vec::new()) };
        let texts = chapters
            .iter()
            .map(|own| Ok(self.db.text(&DocumentKey::Text(own.slot.id))?.unwrap_or_default()));
        let texts: Vec<String> = texts.collect::<Result<_>>()?;
        let sketch = Sketch::of(&texts.iter().map(String::as_str).collect::<Vec<_>>());
        let (known, mut acts) =
            (self.roster(&first.slot, &sketch)?.names(self.meta.language), BTreeMap::new());
        for text in &texts {
            let document = read(known.scan(text), &Canon::default(), &[], None);
            document.actors().for_each(|name| *acts.entry(name.to_owned()).or_insert(0) += 1);
        }
        let cast = self.db.names(EntityKind::Character)?;
        let is_known = |start: &str| cast.iter().any(|(name, _)| name.contains(start));
        Ok(likely_names(acts, &texts, self.meta.language, is_known, MAX_NAMES))
    }
}
