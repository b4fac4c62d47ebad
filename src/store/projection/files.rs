//! What is known of the Markdown files. None of it is replayed.

use std::collections::BTreeMap;

use rusqlite::{Row, params};

use super::sql::{Json, chapter_name, json};
use super::{Projection, Result};
use crate::story::{ChapterName, DocumentKey};
use crate::text::Digest;

#[derive(Clone, Debug, PartialEq)]
pub struct FileState {
    pub path: String,
    pub digest: Digest,
    /// Tells without a read that the file is still as it was.
    pub stamp: Option<String>,
}

/// A document, with what decides the name of its file.
pub struct Filed {
    pub key: DocumentKey,
    pub digest: Digest,
    pub chapter: Option<ChapterName>,
    pub title: Option<String>,
    pub file: Option<FileState>,
}

fn file(row: &Row<'_>) -> rusqlite::Result<FileState> {
    Ok(FileState { path: row.get(0)?, digest: row.get(1)?, stamp: row.get(2)? })
}

impl Projection {
    pub fn file(&self, key: &DocumentKey) -> Result<Option<FileState>> {
        self.optional("SELECT path, digest, stamp FROM files WHERE key = ?", [Json(key)], file)
    }

    pub fn set_file(&self, key: &DocumentKey, file: Option<&FileState>) -> Result<()> {
        match file {
            Some(file) => self.run(
                "INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?)",
                params![Json(key), file.path, file.digest, file.stamp],
            ),
            None => self.run("DELETE FROM files WHERE key = ?", [Json(key)]),
        }
    }

    /// Every document, those of chapters in story order.
    pub fn filed(&self) -> Result<Vec<Filed>> {
        self.rows(
            "SELECT path, files.digest, stamp, key, documents.digest, chapter IS NOT NULL, number, label, head ->> 'title'
             FROM documents LEFT JOIN chapters ON id = chapter LEFT JOIN files USING (key) ORDER BY position",
            [],
            |row| {
                Ok(Filed {
                    file: row.get::<_, Option<String>>(0)?.map(|_| file(row)).transpose()?,
                    key: json(row, 3)?,
                    digest: row.get(4)?,
                    chapter: row.get::<_, bool>(5)?.then(|| chapter_name(row, 6)).transpose()?,
                    title: row.get(8)?,
                })
            },
        )
    }

    /// The files of documents that are gone.
    pub fn leftover_files(&self) -> Result<Vec<(DocumentKey, FileState)>> {
        self.rows(
            "SELECT path, digest, stamp, key FROM files WHERE key NOT IN (SELECT key FROM documents)",
            [],
            |row| Ok((json(row, 3)?, file(row)?)),
        )
    }

    pub fn files(&self) -> Result<Vec<(DocumentKey, FileState)>> {
        self.rows("SELECT path, digest, stamp, key FROM files", [], |row| {
            Ok((json(row, 3)?, file(row)?))
        })
    }

    /// The document whose file this is.
    pub fn document_at(&self, path: &str) -> Result<Option<DocumentKey>> {
        self.optional("SELECT key FROM files WHERE path = ?", [path], |row| json(row, 0))
    }

    /// The stamps of the folders, and of the new files that are waited for, by path.
    pub fn watched(&self) -> Result<BTreeMap<String, Option<String>>> {
        Ok(self
            .rows("SELECT path, stamp FROM watched", [], |row| Ok((row.get(0)?, row.get(1)?)))?
            .into_iter()
            .collect())
    }

    pub fn watch(&self, path: &str, stamp: Option<&str>) -> Result<()> {
        self.run("INSERT OR REPLACE INTO watched VALUES (?, ?)", params![path, stamp])
    }

    pub fn unwatch(&self, path: &str) -> Result<()> {
        self.run("DELETE FROM watched WHERE path = ?", [path])
    }

    pub fn forget_files(&self) -> Result<()> {
        Ok(self.db.execute_batch("DELETE FROM files; DELETE FROM watched")?)
    }
}
