//! The note of files that are due to be rewritten.
//!
//! A file with an earlier text was either reverted by the author or missed by an interrupted write.
//! Only this note tells the two apart once the cache is gone.

use std::io;

use serde::{Deserialize, Serialize};

use super::BookFolder;
use crate::story::DocumentKey;
use crate::text::Digest;

const NOTE: &str = ".webnovel-outdated";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct OutdatedFile {
    pub key: DocumentKey,
    pub path: String,
    /// Of the text that is being replaced.
    pub digest: Digest,
}

impl BookFolder {
    /// An unreadable note counts as empty, which errs towards keeping what the files hold.
    pub fn outdated_files(&self) -> Vec<OutdatedFile> {
        let note = self.read_bytes(NOTE).ok().flatten();
        note.and_then(|note| serde_json::from_slice(&note).ok()).unwrap_or_default()
    }

    pub fn set_outdated_files(&self, files: &[OutdatedFile]) -> io::Result<()> {
        match files {
            [] => self.remove(NOTE),
            _ => self.replace(NOTE, &serde_json::to_vec(files)?),
        }
    }
}
