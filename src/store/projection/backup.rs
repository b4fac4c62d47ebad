//! A copy of every entry, from which a damaged chain is repaired. Texts are stored by digest.

use std::borrow::Cow;

use rusqlite::params;
use rusqlite::types::FromSqlError;
use serde::{Deserialize, Serialize};

use super::sql::{Json, json};
use super::{Projection, Result};
use crate::story::{Change, DocumentKey, Entry, Origin};
use crate::text::Digest;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum ChangeBackup<'c> {
    Text { key: DocumentKey, revision: u32, origin: Origin, title: Option<String>, digest: Digest },
    Other(Cow<'c, Change>),
}

impl<'c> ChangeBackup<'c> {
    fn of(change: &'c Change) -> Self {
        let Change::Document { key, revision, origin, title, text } = change else {
            return Self::Other(Cow::Borrowed(change));
        };
        let (key, title, digest) = (key.clone(), title.clone(), Digest::of(text));
        Self::Text { key, revision: *revision, origin: *origin, title, digest }
    }
}

impl Projection {
    pub(super) fn back_up_changes(&self, entry: &Entry, seq: i64) -> Result<()> {
        let backups: Vec<_> = entry.changes.iter().map(ChangeBackup::of).collect();
        self.run("INSERT INTO change_backups VALUES (?, ?)", params![seq, Json(backups)])
    }

    /// The first entry after record `seq`, and the hash that it had.
    pub fn entry_after(&self, seq: u64) -> Result<Option<(Entry, Digest)>> {
        let found = self.optional(
            "SELECT at, author, operation, request, detail, restores, hash, changes
             FROM entries CROSS JOIN change_backups USING (seq) WHERE seq > ? ORDER BY seq LIMIT 1",
            [seq.cast_signed()],
            |row| {
                let entry = Entry {
                    at: row.get_ref(0)?.as_str()?.parse().map_err(FromSqlError::other)?,
                    by: row.get(1)?,
                    operation: row.get(2)?,
                    request: row.get(3)?,
                    detail: row.get(4)?,
                    restores: row.get::<_, Option<i64>>(5)?.map(i64::cast_unsigned),
                    changes: Vec::new(),
                };
                Ok((entry, row.get(6)?, json::<Vec<ChangeBackup<'_>>>(row, 7)?))
            },
        )?;
        let Some((mut entry, hash, backups)) = found else { return Ok(None) };
        for backup in backups {
            entry.changes.push(match backup {
                ChangeBackup::Other(change) => change.into_owned(),
                ChangeBackup::Text { key, revision, origin, title, digest } => {
                    let text = self.value("SELECT text FROM texts WHERE digest = ?", [digest])?;
                    Change::Document { key, revision, origin, title, text }
                }
            });
        }
        Ok(Some((entry, hash)))
    }
}
