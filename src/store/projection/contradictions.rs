//! The contradictions that the model reported, and which of them the texts still have.

use rusqlite::params;

use super::sql::Json;
use super::{Projection, Result};
use crate::story::{
    Change, ChapterId, Contradiction, DocumentKey, Passage, WorkflowEvent, WorkflowEventKey,
};

impl Projection {
    /// `change` must have been applied to the other tables.
    pub(super) fn follow_contradictions(&self, change: &Change) -> Result<()> {
        match change {
            Change::Event(WorkflowEvent::Contradiction(found)) => self.put_contradiction(found),
            Change::RemoveEvent(WorkflowEventKey::Contradiction(chapter, finding)) => self.run(
                "DELETE FROM contradictions WHERE chapter = ? AND finding = ?",
                params![chapter, finding],
            ),
            Change::Document { key: DocumentKey::Text(chapter), .. }
            | Change::Discard { key: DocumentKey::Text(chapter) } => {
                let sql = "SELECT body FROM contradictions WHERE chapter = ?1 OR earlier = ?1";
                let quoting: Vec<Contradiction> = self.bodies(sql, [chapter])?;
                quoting.iter().try_for_each(|found| self.put_contradiction(found))
            }
            _ => Ok(()),
        }
    }

    fn put_contradiction(&self, found: &Contradiction) -> Result<()> {
        let Contradiction { finding, later, earlier, .. } = found;
        let stands = self.has_passage(later)? && self.has_passage(earlier)?;
        self.run(
            "INSERT OR REPLACE INTO contradictions VALUES (?, ?, ?, ?, ?)",
            params![later.chapter, finding, earlier.chapter, stands, Json(found)],
        )
    }

    /// Whether its chapter's committed text has it.
    pub fn has_passage(&self, passage: &Passage) -> Result<bool> {
        let text = self.text(&DocumentKey::Text(passage.chapter))?;
        Ok(text.is_some_and(|text| text.contains(&passage.quote)))
    }

    /// All that were reported for any text or draft of `chapter`.
    pub fn contradictions_in(&self, chapter: ChapterId) -> Result<Vec<Contradiction>> {
        self.bodies("SELECT body FROM contradictions WHERE chapter = ? ORDER BY finding", [chapter])
    }

    /// Those that the committed texts have, waived or not, in story order.
    pub fn standing_contradictions(&self) -> Result<Vec<Contradiction>> {
        self.bodies(
            "SELECT body FROM contradictions CROSS JOIN chapters ON id = chapter WHERE stands ORDER BY position, finding",
            [],
        )
    }
}
