//! Imported chapters that become drafts: those that differ from the book's, and a writer's in a
//! gated or strict book, where only the owner's import commits.

use serde_json::json;

use super::plan::Plan;
use crate::book::{Place, Result};
use crate::manuscript::Piece;
use crate::msg;
use crate::store::projection::Chapter;
use crate::story::{Change, ChapterHead, DocumentKey, Origin};
use crate::text::Digest;

impl Plan<'_> {
    /// Makes the piece its chapter's draft. A draft that is there already stays.
    pub fn add_draft(&mut self, place: &Place, piece: Piece) -> Result<()> {
        let slot = &place.chapter.slot;
        let key = DocumentKey::Draft(slot.id);
        if self.db.document_info(&key)?.is_some() {
            if !self.db.had_text(&key, &Digest::of(&piece.text))? {
                self.note_facts(place, &piece);
                self.set_aside(&slot.name, &piece.text);
            }
            return Ok(());
        }
        self.add(place.opening())?;
        self.note_facts(place, &piece);
        let revision = self.db.last_revision(&key)? + 1;
        let Piece { title, text, .. } = piece;
        self.add_prose(Change::Document { key, revision, origin: Origin::Imported, title, text });
        Ok(())
    }

    /// Keeps the piece as a draft that a commit takes only when asked to, or else in the note.
    pub fn keep_beside(
        &mut self,
        chapter: &Chapter,
        Piece { title, text, .. }: Piece,
    ) -> Result<()> {
        let key = DocumentKey::Draft(chapter.slot.id);
        if self.db.had_text(&key, &Digest::of(&text))? {
            return Ok(());
        }
        if self.db.document_info(&key)?.is_some() {
            self.set_aside(&chapter.slot.name, &text);
        } else {
            let revision = chapter.revision;
            let origin = Origin::Refused;
            self.add_prose(Change::Document { key, revision, origin, title, text });
        }
        Ok(())
    }

    /// A draft has no facts, so those that came with it wait in the note for its commit.
    fn note_facts(&mut self, place: &Place, Piece { record, .. }: &Piece) {
        let mut parts: Vec<_> = record.entries.iter().map(|entry| entry.source.clone()).collect();
        let head =
            ChapterHead { title: None, printed: None, pending: false, ..record.head.clone() };
        parts.extend((head != ChapterHead::default()).then(|| json!(head).to_string()));
        if !record.facts.is_empty() {
            let mut ids: Vec<_> =
                record.facts.iter().flat_map(|fact| fact.claim.entities()).collect();
            ids.sort_unstable();
            let entities = self.source.lore.entities.iter();
            let named: Vec<_> =
                entities.filter(|entity| ids.binary_search(&entity.id).is_ok()).collect();
            parts.push(json!({ "facts": record.facts, "entities": named }).to_string());
        }
        if !parts.is_empty() {
            self.set_aside(&place.chapter.slot.name, &parts.join("\n\n"));
            self.notify(msg!("import-held-facts"));
        }
    }
}
