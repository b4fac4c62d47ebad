//! A chapter's text for a model that has no room to read all of it.

use super::Snapshot;
use crate::book::Result;
use crate::prose::{abridge, story_of};
use crate::statements::{Statement, Topic, Verb};
use crate::store::projection::Chapter;
use crate::story::{ChapterName, DocumentKey};

pub struct ChapterText {
    pub chapter: ChapterName,
    pub title: Option<String>,
    pub text: String,
    /// The byte offsets of what later chapters could contradict, the weightiest first.
    important: Vec<usize>,
}

impl ChapterText {
    /// In characters.
    pub fn length(&self) -> usize {
        self.text.chars().count()
    }

    pub fn abridged(&self, limit: usize) -> String {
        abridge(&self.text, &self.important, limit)
    }
}

impl Snapshot<'_> {
    pub fn chapter_text(&self, chapter: &Chapter) -> Result<ChapterText> {
        let text = self.book.document(&DocumentKey::Text(chapter.slot.id))?;
        let statements = self.book.db.statements_of(chapter.slot.id)?;
        let mut important =
            Vec::from_iter(statements.iter().filter_map(|it| Some((importance(it)?, it.offset))));
        important.sort_unstable();
        Ok(ChapterText {
            chapter: chapter.slot.name.clone(),
            title: chapter.head.title.clone(),
            text: text.map(|document| story_of(&document.text).to_owned()).unwrap_or_default(),
            important: important.into_iter().map(|(_, offset)| offset).collect(),
        })
    }
}

/// The lowest comes first.
fn importance(statement: &Statement) -> Option<u8> {
    match (statement.topic, statement.verb) {
        (_, Verb::Was) => None,
        (Topic::Life | Topic::Arm, Verb::Falls) => Some(0),
        (Topic::Rank, Verb::Becomes | Verb::Falls) => Some(1),
        (Topic::Deadline | Topic::Item | Topic::First | Topic::Kin | Topic::Body, _) => Some(2),
        _ => None,
    }
}
