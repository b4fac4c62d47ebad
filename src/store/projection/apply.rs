//! Applying an entry. Live writes and replay both come through here.

use std::collections::BTreeSet;

use rusqlite::params;

use super::sql::{Json, label_key};
use super::{Error, Projection, Result};
use crate::prose::{Fingerprints, Length};
use crate::story::{
    Change, ChapterHead, ChapterId, ChapterName, DocumentKey, EntityKind, Entry, FactId, Slot,
};
use crate::text::{Digest, Language, name_key};

/// In changes.
const LARGE_ENTRY: usize = 5000;
const MAX_LOGGED_DOCUMENTS: usize = 3;

impl Projection {
    /// `seq` and `hash` are those of the entry's last record.
    pub fn apply(&self, entry: &Entry, seq: u64, hash: &Digest) -> Result<()> {
        if entry.changes.len() > LARGE_ENTRY {
            self.enlarge_cache()?;
        }
        let seq = seq.cast_signed();
        let mut priors = Vec::new();
        for change in &entry.changes {
            priors.push(self.prior(&change.key())?);
            self.apply_change(change, seq)?;
            self.follow_contradictions(change)?;
        }
        self.store_readings(&entry.changes)?;
        if !self.is_replaying() {
            self.store_card_texts()?;
        }
        self.back_up_changes(entry, seq)?;
        let documents = entry.documents();
        self.run(
            "INSERT INTO entries SELECT ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, length, bare_length, ? FROM book",
            params![
                seq,
                hash,
                entry.request,
                entry.at.to_string(),
                entry.by,
                entry.operation.as_str(),
                entry.detail,
                entry.restores.map(u64::cast_signed),
                Json(&documents[..documents.len().min(MAX_LOGGED_DOCUMENTS)]),
                documents.len() as i64,
                Json(priors)
            ],
        )
    }

    /// Runs `apply`, which applies many entries, and only then reads the chapters and folds the cards that
    /// they changed. So a replay reads no old revision, and uses every core.
    pub fn replay<T, E: From<Error>>(&self, apply: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        self.unread.replace(Some(BTreeSet::new()));
        let applied = apply();
        let unread = Vec::from_iter(self.unread.take().unwrap_or_default());
        let applied = applied?;
        self.store_readings_of(&unread)?;
        self.store_card_texts()?;
        Ok(applied)
    }

    fn is_replaying(&self) -> bool {
        self.unread.borrow().is_some()
    }

    pub(super) fn apply_change(&self, change: &Change, seq: i64) -> Result<()> {
        self.mark_sources_of(change)?;
        if let Change::Entity { kind: EntityKind::Character, .. } | Change::Unname { .. } = change {
            self.outdate_name_cache()?;
        }
        match change {
            Change::Book(meta) => self.run("UPDATE book SET meta = ?", [Json(meta)]),
            Change::Baseline(metrics) => {
                self.run("UPDATE book SET baseline = ?", [metrics.map(Json)])
            }
            Change::Division(division) => self.run(
                "INSERT OR REPLACE INTO divisions VALUES (?, ?, ?)",
                params![division.tier.as_str(), division.number, Json(division)],
            ),
            Change::Undivide { tier, number } => self.run(
                "DELETE FROM divisions WHERE tier = ? AND number = ?",
                params![tier.as_str(), number],
            ),
            Change::Slot(slot) => self.put_slot(slot, seq),
            Change::Unslot { chapter } => {
                self.run("INSERT OR REPLACE INTO former_chapters SELECT id, number, label, label_key FROM chapters WHERE id = ?", [chapter])?;
                self.run("DELETE FROM chapters WHERE id = ?", [chapter])
            }
            Change::Lock { chapter, locked } => {
                self.run("UPDATE chapters SET locked = ? WHERE id = ?", params![locked, chapter])
            }
            Change::Unname { id } => self.run("DELETE FROM entities WHERE id = ?", [id]),
            Change::Entity { id, kind, name } => {
                self.run("INSERT OR IGNORE INTO former_wordings SELECT id, name FROM entities WHERE id = ? AND kind = 'secret'", [id])?;
                self.run("UPDATE book SET renamed = ? WHERE EXISTS (SELECT 1 FROM entities WHERE id = ?)", params![seq, id])?;
                self.run("UPDATE book SET last_entity = ?1 WHERE last_entity < ?1", [id])?;
                self.run(
                    "INSERT OR REPLACE INTO entities VALUES (?, ?, ?, ?)",
                    params![id, kind.as_str(), name, name_key(name)],
                )
            }
            Change::Revision { chapter, revision, head } => {
                self.revise(*chapter, *revision, head, seq)
            }
            Change::Document { key, revision, origin, title, text } => {
                let digest = Digest::of(text);
                self.measure(key, text)?;
                self.run(
                    "INSERT OR REPLACE INTO documents VALUES (?1, ?1 ->> 'kind', ?2, ?3, ?4, ?5, ?6, ?7)",
                    params![Json(key), revision, origin.as_str(), title, digest, seq, key.chapter()],
                )?;
                self.run("INSERT OR IGNORE INTO texts VALUES (?, ?)", params![digest, text])?;
                self.run(
                    "INSERT OR REPLACE INTO revisions VALUES (?, ?, ?, ?, ?)",
                    params![Json(key), seq, revision, origin.as_str(), digest],
                )
            }
            Change::Discard { key } => {
                self.measure(key, "")?;
                self.run("DELETE FROM documents WHERE key = ?", [Json(key)])
            }
            Change::Fact { chapter, fact } => {
                if !self.move_due_date(*chapter, fact)? {
                    self.remove_fact(fact.id)?;
                    self.add_fact(*chapter, fact)?;
                }
                self.touch_chapter_of(fact.id, seq)
            }
            Change::Retract { fact } => {
                self.touch_chapter_of(*fact, seq)?;
                self.remove_fact(*fact)
            }
            Change::Waiver(waiver) => self.run(
                "INSERT OR REPLACE INTO waivers VALUES (?, ?, ?, ?)",
                params![waiver.chapter, waiver.finding, waiver.until, Json(waiver)],
            ),
            Change::Unwaive { chapter, finding } => self.run(
                "DELETE FROM waivers WHERE chapter = ? AND finding = ?",
                params![chapter, finding],
            ),
            Change::OpenFinding(open) => self.run(
                "INSERT OR REPLACE INTO open_findings VALUES (?, ?, ?)",
                params![open.chapter, open.finding, Json(open)],
            ),
            Change::Settle { chapter, finding } => self.run(
                "DELETE FROM open_findings WHERE chapter = ? AND finding = ?",
                params![chapter, finding],
            ),
            Change::Memory(memory) => {
                self.run("UPDATE book SET last_memory = max(last_memory, ?)", [memory.id])?;
                self.run(
                    "INSERT OR REPLACE INTO memories VALUES (?, ?)",
                    params![memory.id, Json(memory)],
                )
            }
            Change::Event(event) => self.run(
                "INSERT OR REPLACE INTO workflow_events VALUES (?1, ?1 ->> 'kind', ?2)",
                params![Json(event.key()), Json(event)],
            ),
            Change::RemoveEvent(key) => {
                self.run("DELETE FROM workflow_events WHERE key = ?", [Json(key)])
            }
            Change::Forget { memory } => self.run("DELETE FROM memories WHERE id = ?", [memory]),
        }
    }

    /// Marks the chapter as changed by entry `seq`. A merge changes facts without a new revision.
    fn touch_chapter_of(&self, fact: FactId, seq: i64) -> Result<()> {
        self.run(
            "UPDATE chapters SET seq = ?1 WHERE id = (SELECT chapter FROM facts WHERE id = ?2) AND seq != ?1",
            params![seq, fact],
        )
    }

    fn put_slot(&self, slot: &Slot, seq: i64) -> Result<()> {
        let label = match &slot.name {
            ChapterName::Label(label) => Some(label.as_str()),
            ChapterName::Number(_) => None,
        };
        let old = self.slot(slot.id)?;
        // An insertion renumbers thousands of chapters, and only two of the indexes need know.
        if let (Some(old), Some(number)) = (&old, slot.name.number())
            && old.position == slot.position
            && old.name.number().is_some()
        {
            let sql = "UPDATE chapters SET number = ?, seq = ? WHERE id = ?";
            return self.run(sql, params![number, seq, slot.id]);
        }
        if old.is_none() {
            self.run("UPDATE book SET last_chapter = ?1 WHERE last_chapter < ?1", [slot.id])?;
            self.run("DELETE FROM former_chapters WHERE id = ?", [slot.id])?;
        }
        // Ledger rows carry their chapter's position, so the facts of a moved chapter are added again.
        let moves = old.is_some_and(|old| old.position != slot.position);
        let facts = if moves { self.facts_of(slot.id)? } else { Vec::new() };
        facts.iter().try_for_each(|fact| self.remove_fact(fact.id))?;
        self.run(
            "INSERT INTO chapters (id, position, number, label, label_key) VALUES (?1, ?2, ?3, ?4, ?5)
             ON CONFLICT (id) DO UPDATE SET position = ?2, number = ?3, label = ?4, label_key = ?5, seq = ?6",
            params![slot.id, slot.position, slot.name.number(), label, label.map(label_key), seq],
        )?;
        if moves {
            self.mark_chapter(slot.id)?;
            self.run(
                "UPDATE pacing SET position = ? WHERE chapter = ?",
                params![slot.position, slot.id],
            )?;
            self.run(
                "UPDATE statements SET position = ? WHERE chapter = ?",
                params![slot.position, slot.id],
            )?;
        }
        facts.iter().try_for_each(|fact| self.add_fact(slot.id, fact))
    }

    fn revise(
        &self,
        chapter: ChapterId,
        revision: u32,
        head: &ChapterHead,
        seq: i64,
    ) -> Result<()> {
        self.run(
            "INSERT OR IGNORE INTO revisions SELECT ?1, ?2, ?3, 'written', (SELECT digest FROM documents WHERE key = ?1)
             FROM chapters WHERE id = ?4 AND ?3 NOT IN (0, revision)",
            params![Json(DocumentKey::Text(chapter)), seq, revision, chapter],
        )?;
        self.run(
            "UPDATE chapters SET revision = ?, head = ?, pending = ?, seq = ? WHERE id = ?",
            params![revision, Json(head), head.pending, seq, chapter],
        )?;
        self.run("DELETE FROM pacing WHERE chapter = ?", [chapter])?;
        head.strands.iter().try_for_each(|strand| {
            self.run(
                "INSERT OR IGNORE INTO pacing SELECT id, ?, position FROM chapters WHERE id = ?",
                params![strand.as_str(), chapter],
            )
        })
    }

    /// Updates a chapter's length and landmarks. The old text must still be stored.
    fn measure(&self, key: &DocumentKey, text: &str) -> Result<()> {
        let DocumentKey::Text(chapter) = key else { return Ok(()) };
        for hash in Fingerprints::of(&self.text(key)?.unwrap_or_default()).landmarks() {
            self.run(
                "DELETE FROM landmarks WHERE hash = ? AND chapter = ?",
                params![hash, chapter],
            )?;
        }
        for hash in Fingerprints::of(text).landmarks() {
            self.run("INSERT OR IGNORE INTO landmarks VALUES (?, ?)", params![hash, chapter])?;
        }
        // Both counts are kept, so that a change of the book's language needs no recount.
        let length = Length::of(text, Language::Simplified);
        self.run(
            "UPDATE chapters SET length = ?, bare_length = ? WHERE id = ?",
            params![length.words, length.bare, chapter],
        )
    }
}
