//! The text of the last chapters: the previous one's ending, and passages where there is no summary.

use super::{BriefBuilder, Extract};
use crate::book::Result;
use crate::features::query::Snapshot;
use crate::prose;
use crate::store::projection::Chapter;

/// In Chinese characters, for each of the last chapters, the latest first.
const ABRIDGED_LENS: [usize; 3] = [900, 600, 400];
const ENDING_LEN: usize = 500;

/// With no summary, more of the text stands in for it.
pub fn ending(snapshot: &Snapshot, previous: Option<&Chapter>, text: &str) -> String {
    let has_summary = previous.is_some_and(|last| last.head.summary.is_some());
    let length = if has_summary { ENDING_LEN } else { ENDING_LEN * 2 };
    redacted_ending(snapshot, prose::story_of(text), length)
}

/// The end of `text`, about as long as `length` Chinese characters.
pub fn redacted_ending(snapshot: &Snapshot, text: &str, length: usize) -> String {
    let length = length * snapshot.book.meta.language.scale();
    // Redacted before it is cut, since a secret may not be recognised in half a sentence.
    let redacted = snapshot.redactor.redact(prose::ending(text, length * 3));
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
            let text = whole.abridged(length * self.book().meta.language.scale());
            let text = self.snapshot.redactor.redact(text.trim()).into_owned();
            extracts.push(Extract { label: (&chapter.slot.name).into(), text });
        }
        Ok(extracts)
    }
}
