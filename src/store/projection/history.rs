//! Reading the past: the log of entries, and every revision of each document.

use jiff::Timestamp;
use rusqlite::{Row, params};

use super::sql::{Json, chapter_name, json, label_key};
use super::{Projection, Result};
use crate::story::{ChapterId, ChapterName, DocumentKey, Operation, Origin};
use crate::text::{Digest, Language};

/// An entry, without its changes.
#[derive(Clone, Debug)]
pub struct Logged {
    /// The number of its last record.
    pub record: u64,
    pub hash: Digest,
    pub at: String,
    pub by: String,
    pub operation: Operation,
    pub detail: Option<String>,
    pub restores: Option<u64>,
    /// The first few documents that it changed.
    pub documents: Vec<DocumentKey>,
    /// How many documents it changed.
    pub touched: u32,
}

#[derive(Clone, Debug)]
pub struct Revision {
    pub key: DocumentKey,
    pub record: u64,
    pub revision: u32,
    pub origin: Origin,
    /// `None` for chapter 0, which has no text.
    pub digest: Option<Digest>,
}

fn logged(row: &Row<'_>) -> rusqlite::Result<Logged> {
    Ok(Logged {
        record: row.get::<_, i64>(0)?.cast_unsigned(),
        hash: row.get(1)?,
        at: row.get(2)?,
        by: row.get(3)?,
        operation: row.get(4)?,
        detail: row.get(5)?,
        restores: row.get::<_, Option<i64>>(6)?.map(i64::cast_unsigned),
        documents: json(row, 7)?,
        touched: row.get(8)?,
    })
}

impl Projection {
    /// Up to `limit` entries at or before record `last`, the latest first.
    pub fn log(&self, last: u64, limit: u32) -> Result<Vec<Logged>> {
        self.rows(
            "SELECT seq, hash, at, author, operation, detail, restores, documents, touched FROM entries
             WHERE seq <= ? ORDER BY seq DESC LIMIT ?",
            params![i64::try_from(last).unwrap_or(i64::MAX), limit],
            logged,
        )
    }

    /// The oldest first.
    pub fn revisions(&self, key: &DocumentKey) -> Result<Vec<Revision>> {
        self.rows(
            "SELECT seq, revision, origin, digest FROM revisions WHERE key = ? ORDER BY seq",
            [Json(key)],
            |row| {
                Ok(Revision {
                    key: key.clone(),
                    record: row.get::<_, i64>(0)?.cast_unsigned(),
                    revision: row.get(1)?,
                    origin: row.get(2)?,
                    digest: row.get(3)?,
                })
            },
        )
    }

    /// The highest revision that the document ever had, or 0.
    pub fn last_revision(&self, key: &DocumentKey) -> Result<u32> {
        self.value("SELECT ifnull(max(revision), 0) FROM revisions WHERE key = ?", [Json(key)])
    }

    pub fn had_text(&self, key: &DocumentKey, digest: &Digest) -> Result<bool> {
        self.value(
            "SELECT EXISTS (SELECT 1 FROM revisions WHERE key = ? AND digest = ?)",
            params![Json(key), digest],
        )
    }

    /// Whether any chapter has or had this text.
    pub fn was_committed(&self, digest: &Digest) -> Result<bool> {
        self.value(
            "SELECT EXISTS (SELECT 1 FROM revisions WHERE digest = ? AND key ->> 'kind' = 'text')",
            [digest],
        )
    }

    /// A chapter other than `except` whose text this is or was.
    pub fn other_chapter_with(
        &self,
        digest: &Digest,
        except: ChapterId,
    ) -> Result<Option<ChapterId>> {
        self.optional_value(
            "SELECT key ->> 'of' FROM revisions WHERE digest = ? AND key ->> 'kind' = 'text' AND key ->> 'of' != ? LIMIT 1",
            params![digest, except])
    }

    /// Every text that any chapter ever had, the oldest first.
    pub fn chapter_texts(&self) -> Result<Vec<(Digest, ChapterId)>> {
        let sql = "SELECT digest, key ->> 'of' FROM revisions WHERE key ->> 'kind' = 'text' AND digest IS NOT NULL ORDER BY seq";
        self.tuples(sql, [])
    }

    pub fn recorded_text(&self, digest: &Digest) -> Result<Option<String>> {
        self.optional_value("SELECT text FROM texts WHERE digest = ?", [digest])
    }

    /// The deleted chapters that were last called `name`.
    pub fn former_chapters(&self, name: &ChapterName) -> Result<Vec<ChapterId>> {
        self.column(
            "SELECT id FROM former_chapters WHERE number = ? OR label_key = ?",
            params![name.number(), name.number().is_none().then(|| label_key(&name.to_string()))],
        )
    }

    pub fn former_name(&self, id: ChapterId) -> Result<Option<ChapterName>> {
        self.optional("SELECT number, label FROM former_chapters WHERE id = ?", [id], |row| {
            chapter_name(row, 0)
        })
    }

    /// The number of the first entry after `record`, and the record that it went back to, if any.
    pub fn next_entry(&self, record: u64) -> Result<Option<(u64, Option<u64>)>> {
        self.optional(
            "SELECT seq, restores FROM entries WHERE seq > ? ORDER BY seq LIMIT 1",
            [i64::try_from(record).unwrap_or(i64::MAX)],
            |row| {
                let restores = row.get::<_, Option<i64>>(1)?;
                Ok((row.get::<_, i64>(0)?.cast_unsigned(), restores.map(i64::cast_unsigned)))
            },
        )
    }

    /// When the book grew or shrank since `since`, and by how much. Imports and forks do not count.
    pub fn growth(&self, since: Timestamp, language: Language) -> Result<Vec<(Timestamp, i64)>> {
        let mut statement = self.db.prepare_cached(
            "SELECT at, operation IN ('import', 'fork'), iif(?, bare_length, length) FROM entries ORDER BY seq DESC",
        )?;
        let mut rows = statement.query([language == Language::English])?;
        let mut growth = Vec::new();
        // The time of the entry after this row, and the length that it left.
        let mut later: Option<(Timestamp, i64)> = None;
        while let Some(row) = rows.next()? {
            let (at, is_copied, length): (String, bool, i64) = row.try_into()?;
            if let Some((at, after)) = later.filter(|(_, after)| *after != length) {
                growth.push((at, after - length));
            }
            let Some(at) = at.parse().ok().filter(|at| *at >= since) else { break };
            later = (!is_copied).then_some((at, length));
        }
        Ok(growth)
    }
}
