//! Reading documents.

use encoding_rs::UTF_8;
use rusqlite::Row;

use super::sql::{Json, json};
use super::{Projection, Result};
use crate::story::{DocumentKey, Origin};
use crate::text::Digest;

#[derive(Clone, Debug, PartialEq)]
pub struct DocumentInfo {
    pub key: DocumentKey,
    pub revision: u32,
    pub origin: Origin,
    pub title: Option<String>,
    pub digest: Digest,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    pub info: DocumentInfo,
    pub text: String,
}

macro_rules! select_info {
    ($rest:literal) => {
        concat!("SELECT key, revision, origin, title, digest", $rest)
    };
}

fn info(row: &Row<'_>) -> rusqlite::Result<DocumentInfo> {
    Ok(DocumentInfo {
        key: json(row, 0)?,
        revision: row.get(1)?,
        origin: row.get(2)?,
        title: row.get(3)?,
        digest: row.get(4)?,
    })
}

impl Projection {
    pub fn document(&self, key: &DocumentKey) -> Result<Option<Document>> {
        self.optional(
            select_info!(", text FROM documents CROSS JOIN texts USING (digest) WHERE key = ?"),
            [Json(key)],
            |row| Ok(Document { info: info(row)?, text: row.get(5)? }),
        )
    }

    pub fn text(&self, key: &DocumentKey) -> Result<Option<String>> {
        // The standard library is several times slower at checking UTF-8 that is not ASCII.
        let read = |row: &Row<'_>| {
            Ok(UTF_8.decode_without_bom_handling(row.get_ref(0)?.as_bytes()?).0.into_owned())
        };
        self.optional(
            "SELECT text FROM documents CROSS JOIN texts USING (digest) WHERE key = ?",
            [Json(key)],
            read,
        )
    }

    pub fn document_info(&self, key: &DocumentKey) -> Result<Option<DocumentInfo>> {
        self.optional(select_info!(" FROM documents WHERE key = ?"), [Json(key)], info)
    }

    /// The id of the token that wrote the current revision. An edit of the file is nobody's.
    pub fn author(&self, key: &DocumentKey) -> Result<Option<String>> {
        self.optional_value(
            "SELECT author FROM documents CROSS JOIN entries USING (seq) WHERE key = ? AND operation != 'hand_edit'",
            [Json(key)],
        )
    }

    /// What the log says of the entry that wrote the current revision.
    pub fn detail(&self, key: &DocumentKey) -> Result<Option<String>> {
        let sql = "SELECT detail FROM documents CROSS JOIN entries USING (seq) WHERE key = ?";
        Ok(self.optional_value(sql, [Json(key)])?.flatten())
    }

    pub fn documents(&self) -> Result<Vec<DocumentInfo>> {
        self.rows(select_info!(" FROM documents ORDER BY seq, key"), [], info)
    }

    /// The outlines of the whole book, of its parts and of its volumes.
    pub fn story_outlines(&self) -> Result<Vec<DocumentInfo>> {
        let sql = select_info!(
            " FROM documents WHERE kind IN ('master', 'part', 'volume') ORDER BY seq, key"
        );
        self.rows(sql, [], info)
    }

    pub fn settings(&self) -> Result<Vec<DocumentInfo>> {
        self.rows(select_info!(" FROM documents WHERE kind = 'setting' ORDER BY key"), [], info)
    }

    pub fn setting_names(&self) -> Result<Vec<String>> {
        let names = self.settings()?.into_iter().filter_map(|info| match info.key {
            DocumentKey::Setting(name) => Some(name),
            _ => None,
        });
        Ok(names.collect())
    }

    /// The names of the notes that have one.
    pub fn memo_names(&self) -> Result<Vec<String>> {
        self.column("SELECT key ->> 'of' FROM documents WHERE kind = 'memo' ORDER BY key", [])
    }

    /// The latest `limit` drafts.
    pub fn drafts(&self, limit: u32) -> Result<Vec<DocumentInfo>> {
        self.rows(
            select_info!(" FROM documents WHERE kind = 'draft' ORDER BY seq DESC LIMIT ?"),
            [limit],
            info,
        )
    }

    /// Up to `limit` chapters whose text was edited by hand and not committed since.
    pub fn unreviewed(&self, limit: u32) -> Result<Vec<DocumentInfo>> {
        self.rows(
            select_info!(
                " FROM documents INDEXED BY documents_by_origin
                  WHERE origin = 'hand_edit' AND kind = 'text' ORDER BY key LIMIT ?"
            ),
            [limit],
            info,
        )
    }

    /// The documents that belong to no chapter.
    pub fn plans(&self) -> Result<Vec<DocumentKey>> {
        self.rows(
            "SELECT key FROM documents WHERE chapter IS NULL AND origin != 'template'",
            [],
            |row| json(row, 0),
        )
    }

    pub fn has_outlines(&self) -> Result<bool> {
        self.value("SELECT EXISTS (SELECT 1 FROM documents WHERE kind = 'outline')", [])
    }
}
