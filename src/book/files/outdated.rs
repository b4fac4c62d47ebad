//! Files that hold an earlier text because a write failed, and must not be adopted as hand edits.

use std::collections::HashSet;

use crate::book::{Reader, Result, Writer};
use crate::store::workspace::OutdatedFile;
use crate::story::{Change, DocumentKey, Entry};
use crate::text::Digest;

impl Reader<'_> {
    /// For a file that the cache does not know: whether a write to it failed or was interrupted.
    pub fn is_outdated(&self, key: &DocumentKey, digest: &Digest) -> Result<bool> {
        if let DocumentKey::Draft(id) = key
            && self.db.document_info(key)?.is_none()
            && self.db.had_text(&DocumentKey::Text(*id), digest)?
        {
            return Ok(true);
        }
        let noted = self.folder.outdated_files();
        Ok(noted.iter().any(|file| file.key == *key && file.digest == *digest))
    }
}

impl Writer<'_> {
    /// Notes the files that `entry` is about to replace or remove, before it is appended.
    pub fn note_outdated_files(&self, entry: &Entry) -> Result<()> {
        let mut files = Vec::new();
        for change in &entry.changes {
            let (Change::Document { key, .. } | Change::Discard { key }) = change else { continue };
            let Some(current) = self.db.document_info(key)? else { continue };
            let file =
                OutdatedFile { key: key.clone(), path: self.path_of(key)?, digest: current.digest };
            // Committing a draft needs no note, which saves syncs: its file is recognised by its text.
            files.extend((!commits_draft(entry, &file)).then_some(file));
        }
        if !files.is_empty() {
            files.extend(self.folder.outdated_files());
            self.folder.set_outdated_files(&files)?;
        }
        Ok(())
    }

    /// Drops the files that have since been written from the note.
    pub fn prune_outdated_files(&self) -> Result<()> {
        let noted = self.folder.outdated_files();
        let mut remaining = Vec::new();
        for file in &noted {
            let current = self.db.document_info(&file.key)?.map(|info| info.digest);
            if current.as_ref() == Some(&file.digest)
                || !self.folder.holds(&file.path, &file.digest)
            {
                continue;
            }
            // Under a name that its document has lost, no later write would replace it.
            let is_misnamed = self.trusts_files()
                && self.has_place_for(&file.key)?
                && self.path_of(&file.key)? != file.path;
            if !(is_misnamed && self.folder.remove(&file.path).is_ok()) {
                remaining.push(file.clone());
            }
        }
        if remaining != noted {
            // If this fails, the next write tries again.
            let _ = self.folder.set_outdated_files(&remaining);
        }
        Ok(())
    }

    /// Removes each of `files` that still holds the text with that digest, unless the book has that
    /// text under that path. The caller knows that the texts are kept elsewhere.
    pub fn remove_leftovers(&self, files: &[(String, Digest)]) -> Result<()> {
        if files.is_empty() || !self.trusts_files() {
            return Ok(());
        }
        let filed = self.db.filed()?;
        let current: HashSet<_> =
            filed.iter().map(|filed| (self.proper_path(filed), filed.digest.clone())).collect();
        for file @ (path, digest) in files {
            if !current.contains(file) && self.folder.holds(path, digest) {
                self.folder.remove(path)?;
            }
        }
        Ok(())
    }
}

/// Whether `file` is a draft that `entry` makes its chapter's text.
fn commits_draft(entry: &Entry, file: &OutdatedFile) -> bool {
    entry.changes.iter().any(|change| {
        matches!(change, Change::Document { key: DocumentKey::Text(id), text, .. }
            if file.key == DocumentKey::Draft(*id) && Digest::of(text) == file.digest)
    })
}
