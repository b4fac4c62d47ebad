//! Applying an entry. Live writes and replay both come through here.

use rusqlite::params;

use super::sql::{Json, label_key};
use super::{Projection, Result};
use crate::prose::{Length, Prints};
use crate::story::{Change, ChapterHead, ChapterId, ChapterName, DocumentKey, Entry, Slot};
use crate::text::{Digest, Language, name_key};

impl Projection {
    /// `seq` and `hash` are those of the entry's last record.
    pub fn apply(&self, entry: &Entry, seq: u64, hash: &Digest) -> Result<()> {
        let seq = seq.cast_signed();
        for change in &entry.changes {
            self.apply_change(change, seq)?;
        }
        self.run("INSERT INTO entries VALUES (?, ?, ?)", params![seq, hash, entry.request])
    }

    fn apply_change(&self, change: &Change, seq: i64) -> Result<()> {
        match change {
            Change::Book(meta) => self.run("UPDATE book SET meta = ?", [Json(meta)]),
            Change::Baseline(metrics) => self.run("UPDATE book SET baseline = ?", [Json(metrics)]),
            Change::Division(division) => self.run(
                "INSERT OR REPLACE INTO divisions VALUES (?, ?, ?)",
                params![division.tier.as_str(), division.number, Json(division)],
            ),
            Change::Slot(slot) => self.add_slot(slot),
            Change::Entity { id, kind, name } => self.run(
                "INSERT OR REPLACE INTO entities VALUES (?, ?, ?, ?)",
                params![id, kind.as_str(), name, name_key(name)],
            ),
            Change::Revision { chapter, revision, head } => {
                self.revise(*chapter, *revision, head, seq)
            }
            Change::Document { key, revision, origin, title, text } => {
                let digest = Digest::of(text);
                self.measure(key, text)?;
                self.run(
                    "INSERT OR REPLACE INTO documents VALUES (?1, ?1 ->> 'kind', ?2, ?3, ?4, ?5, ?6, ?7)",
                    params![Json(key), revision, origin.as_str(), title, digest, seq, text],
                )?;
                self.run(
                    "INSERT OR IGNORE INTO past_texts VALUES (?, ?)",
                    params![Json(key), digest],
                )
            }
            Change::Discard { key } => {
                self.measure(key, "")?;
                self.run("DELETE FROM documents WHERE key = ?", [Json(key)])
            }
            Change::Fact { chapter, fact } => {
                self.remove_fact(fact.id)?;
                self.add_fact(*chapter, fact)
            }
            Change::Retract { fact } => self.remove_fact(*fact),
            Change::Waiver(waiver) => self.run(
                "INSERT OR REPLACE INTO waivers VALUES (?, ?, ?, ?)",
                params![waiver.chapter, waiver.finding, waiver.until, Json(waiver)],
            ),
            Change::Unwaive { chapter, finding } => self.run(
                "DELETE FROM waivers WHERE chapter = ? AND finding = ?",
                params![chapter, finding],
            ),
            Change::Memory(memory) => {
                self.run("UPDATE book SET last_memory = max(last_memory, ?)", [memory.id])?;
                self.run(
                    "INSERT OR REPLACE INTO memories VALUES (?, ?)",
                    params![memory.id, Json(memory)],
                )
            }
            Change::Forget { memory } => self.run("DELETE FROM memories WHERE id = ?", [memory]),
        }
    }

    fn add_slot(&self, slot: &Slot) -> Result<()> {
        let label = match &slot.name {
            ChapterName::Label(label) => Some(label.as_str()),
            ChapterName::Number(_) => None,
        };
        self.run(
            "INSERT INTO chapters (id, position, number, label, label_key) VALUES (?, ?, ?, ?, ?)",
            params![slot.id, slot.position, slot.name.number(), label, label.map(label_key)],
        )
    }

    fn revise(
        &self,
        chapter: ChapterId,
        revision: u32,
        head: &ChapterHead,
        seq: i64,
    ) -> Result<()> {
        self.run(
            "UPDATE chapters SET revision = ?, head = ?, seq = ? WHERE id = ?",
            params![revision, Json(head), seq, chapter],
        )?;
        self.run("DELETE FROM pacing WHERE chapter = ?", [chapter])?;
        head.strands.iter().try_for_each(|strand| {
            self.run(
                "INSERT OR IGNORE INTO pacing SELECT id, ?, position FROM chapters WHERE id = ?",
                params![strand.as_str(), chapter],
            )
        })
    }

    /// Takes the measures of a chapter's new text, while its old one is still stored.
    fn measure(&self, key: &DocumentKey, text: &str) -> Result<()> {
        let DocumentKey::Text(chapter) = key else { return Ok(()) };
        for hash in Prints::of(&self.text(key)?.unwrap_or_default()).landmarks() {
            self.run(
                "DELETE FROM landmarks WHERE hash = ? AND chapter = ?",
                params![hash, chapter],
            )?;
        }
        for hash in Prints::of(text).landmarks() {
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
