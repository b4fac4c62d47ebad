//! In a gated or strict book, only the owner's import commits chapters. A writer's makes drafts.

use serde_json::json;

use super::plan::Plan;
use crate::book::{Place, Result};
use crate::manuscript::{Matter, Piece};
use crate::msg;
use crate::story::{ChapterHead, DocumentKey, Origin};
use crate::text::Digest;

impl Plan<'_> {
    /// Makes the piece its chapter's draft. A draft that is there already stays.
    pub fn hold(&mut self, place: &Place, piece: Piece) -> Result<()> {
        let slot = &place.chapter.slot;
        let key = DocumentKey::Draft(slot.id);
        if self.db.document_info(&key)?.is_some() {
            if !self.db.had_text(&key, &Digest::of(&piece.text))? {
                self.note_facts(place, &piece);
                self.source.note(Matter::Unmapped, &format!("## {}\n\n{}", slot.name, piece.text));
            }
            return Ok(());
        }
        self.add(place.opening())?;
        self.note_facts(place, &piece);
        let revision = self.db.last_revision(&key)? + 1;
        self.add_prose(key, revision, Origin::Imported, piece.title, piece.text);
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
        if parts.is_empty() {
            return;
        }
        let name = &place.chapter.slot.name;
        self.source.note(Matter::Unmapped, &format!("## {name}\n\n{}", parts.join("\n\n")));
        let notice = msg!("import-held-facts");
        self.source.notices.extend((!self.source.notices.contains(&notice)).then_some(notice));
    }
}
