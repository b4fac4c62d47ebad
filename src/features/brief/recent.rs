//! The text of the last chapters: the previous one's ending, and passages where there is no summary.

use super::{BriefBuilder, Extract};
use crate::book::Result;
use crate::features::query::Snapshot;
use crate::prose;
use crate::store::projection::Chapter;
use crate::text::Language;

/// In Chinese characters, for each of the last chapters, the latest first.
const ABRIDGED_LENS: [usize; 3] = [900, 600, 400];
const ENDING_LEN: usize = 500;

fn in_language(length: usize, language: Language) -> usize {
    if language == Language::English { length * 3 } else { length }
}

/// With no summary, more of the text stands in for it.
pub fn ending(snapshot: &Snapshot, previous: Option<&Chapter>, text: &str) -> String {
    let usual = in_language(ENDING_LEN, snapshot.book.meta.language);
    let has_summary = previous.is_some_and(|last| last.head.summary.is_some());
    let length = if has_summary { usual } else { usual * 2 };
    // Redacted before it is cut, since a secret may not be recognised in half a sentence.
    let redacted = snapshot.redactor.redact(prose::ending(prose::story_of(text), length * 3));
    prose::ending(&redacted, length).to_owned()
}

impl BriefBuilder<'_> {
    /// Only imported chapters are abridged, since whoever wrote another here has read it.
    pub fn abridged(&self, ending: &str) -> Result<Vec<Extract>> {
        let mut extracts = Vec::new();
        for (place, (chapter, length)) in self.recent.iter().zip(ABRIDGED_LENS).enumerate() {
            if !chapter.head.pending || chapter.head.summary.is_some() {
                continue;
            }
            let mut whole = self.snapshot.chapter_text(chapter)?;
            if place == 0 {
                let rest = whole.length().saturating_sub(ending.chars().count());
                whole.text = whole.text.chars().take(rest).collect();
            }
            let text = whole.abridged(in_language(length, self.book().meta.language));
            let text = self.snapshot.redactor.redact(text.trim()).into_owned();
            extracts.push(Extract { label: (&chapter.slot.name).into(), text });
        }
        Ok(extracts)
    }
}
