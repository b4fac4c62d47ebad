//! Keeping the Markdown files and the chain in step. What the author wrote is never overwritten.

mod copies;
mod hand_edits;
mod outdated;
mod renumber;
mod scan;

pub use scan::filed_path;

use std::io;

use crate::book::{Reader, Result, Writer};
use crate::msg;
use crate::prose::{loses_much, unfinished_ending};
use crate::store::projection::{Document, FileState};
use crate::store::workspace::{Content, document_path};
use crate::story::DocumentKey;
use crate::text::{Digest, Message, conflict_marker};

/// The most characters in one chapter, outline or setting.
pub const MAX_TEXT_LEN: usize = 200_000;

/// How a file compares with its document.
#[derive(Debug, PartialEq)]
pub enum FileStatus {
    None,
    Vanished,
    /// It holds an earlier text, because a write to it failed or was cut short.
    Behind,
    Edited(String),
    /// What it holds is not fit to adopt, and the file is left as it is.
    Unusable(Flaw),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    Unreadable,
    ConflictMarkers,
    /// It is the start of the recorded text and stops in mid-sentence, as after a broken transfer.
    CutOff,
}

impl Flaw {
    pub fn message(self, file: &str) -> Message {
        match self {
            Self::Unreadable => msg!("file-unreadable", file = file, limit = MAX_TEXT_LEN),
            Self::ConflictMarkers => msg!("file-conflict-markers", file = file),
            Self::CutOff => msg!("file-cut-off", file = file),
        }
    }
}

impl Reader<'_> {
    pub fn document(&self, key: &DocumentKey) -> Result<Option<Document>> {
        self.check_file(key)?;
        Ok(self.db.document(key)?)
    }

    /// Notes a file that has changed although the scan did not say so. The engine deals with it after
    /// the use case, and runs that again if the file was edited.
    pub fn check_file(&self, key: &DocumentKey) -> Result<()> {
        if self.db.file(key)?.is_some_and(|file| self.folder.stamp(&file.path) != file.stamp) {
            self.changed_files.borrow_mut().push(key.clone());
        }
        Ok(())
    }

    /// False for a document of a chapter that was deleted.
    pub fn has_place_for(&self, key: &DocumentKey) -> Result<bool> {
        key.chapter().map_or(Ok(true), |id| Ok(self.db.slot(id)?.is_some()))
    }

    /// Where the document's file belongs.
    pub fn path_of(&self, key: &DocumentKey) -> Result<String> {
        let chapter = key.chapter().map(|id| self.db.chapter_by_id(id)).transpose()?;
        let title = chapter.as_ref().and_then(|chapter| chapter.head.title.as_deref());
        Ok(document_path(
            self.meta.folders,
            key,
            chapter.as_ref().map(|chapter| &chapter.slot.name),
            title,
        ))
    }

    pub fn file_status(&self, key: &DocumentKey) -> Result<(String, FileStatus)> {
        let current = self.db.document_info(key)?.map(|info| info.digest);
        let (known, proper) = (self.db.file(key)?, self.path_of(key)?);
        // The last known path differs from the proper one only while a rename is outstanding.
        let renaming = known.as_ref().map(|file| &file.path).filter(|path| **path != proper);
        let read = |path: &str| self.folder.read(path).unwrap_or(Content::NotText);
        let (path, content) = match (read(&proper), renaming) {
            (Content::Missing, Some(old)) => (old.clone(), read(old)),
            (content, _) => (proper.clone(), content),
        };
        let status = match content {
            Content::Text(text) if !text.is_empty() => {
                let digest = Digest::of(&text);
                let left_by_us = match &known {
                    Some(file) => file.digest == digest,
                    None => current.as_ref() != Some(&digest) && self.is_outdated(key, &digest)?,
                };
                if current == Some(digest) {
                    if renaming.is_none() { FileStatus::None } else { FileStatus::Behind }
                } else if left_by_us {
                    FileStatus::Behind
                } else if let Some(flaw) = self.flaw_of(key, &text)? {
                    FileStatus::Unusable(flaw)
                } else {
                    FileStatus::Edited(text)
                }
            }
            Content::NotText => FileStatus::Unusable(Flaw::Unreadable),
            _ if current.is_some() => FileStatus::Vanished,
            _ => FileStatus::None,
        };
        Ok((path, status))
    }

    fn flaw_of(&self, key: &DocumentKey, text: &str) -> Result<Option<Flaw>> {
        let is_cut_off = |recorded: String| {
            matches!(key, DocumentKey::Text(_))
                && recorded.starts_with(text)
                && loses_much(&recorded, text)
                && unfinished_ending(text).is_some()
        };
        Ok(if text.chars().count() > MAX_TEXT_LEN {
            Some(Flaw::Unreadable)
        } else if conflict_marker(text).is_some() {
            Some(Flaw::ConflictMarkers)
        } else {
            self.db.text(key)?.is_some_and(is_cut_off).then_some(Flaw::CutOff)
        })
    }
}

impl Writer<'_> {
    pub fn trusts_files(&self) -> bool {
        self.damage.is_none() && !self.is_moving
    }

    /// Adopts an edit to the document's file, or writes the file again if it is gone or behind.
    pub fn sync_file(&mut self, key: &DocumentKey) -> Result<()> {
        if !self.trusts_files() {
            return Ok(());
        }
        // Taken before the read, so that it never vouches for a later edit.
        let stamp = self.folder.stamp(&self.path_of(key)?);
        let (path, status) = self.file_status(key)?;
        match status {
            FileStatus::None => self.remember_file(key, path, stamp),
            FileStatus::Unusable(flaw) => {
                self.notify(flaw.message(&path));
                // The cache may not know the file, and fixing it will not change its folder.
                Ok(self.db.watch(&path, stamp.as_deref())?)
            }
            FileStatus::Vanished => {
                if self.db.file(key)?.is_some() {
                    self.notify(msg!("file-restored", file = path));
                }
                self.write_file(key)
            }
            FileStatus::Behind => {
                if self.db.file(key)?.is_none() {
                    self.notify(msg!("file-outdated", file = path));
                }
                self.write_file(key)
            }
            FileStatus::Edited(text) => self.adopt_edit(key, &path, text),
        }
    }

    /// After a rebuild the cache knows no files, and a later rename needs the old name.
    fn remember_file(&self, key: &DocumentKey, path: String, stamp: Option<String>) -> Result<()> {
        let file =
            self.db.document_info(key)?.map(|info| FileState { path, digest: info.digest, stamp });
        if self.db.file(key)? != file {
            self.db.set_file(key, file.as_ref())?;
        }
        Ok(())
    }

    /// Makes the file match the document. The chain has the text, so a failure is only a notice.
    pub fn write_file(&mut self, key: &DocumentKey) -> Result<()> {
        if !self.trusts_files() {
            return Ok(());
        }
        let document = self.db.document(key)?;
        let proper = self.path_of(key)?;
        let previous = self.db.file(key)?.map_or(proper.clone(), |file| file.path);
        let (mut outcome, unchanged) = (Ok(()), self.unchanged_folders([proper.as_str()])?);
        // Removed first: where names ignore case, the old and the new may be one file.
        if (previous != proper || document.is_none()) && self.holds_recorded_text(key, &previous)? {
            outcome = self.folder.remove(&previous);
        }
        if let (Ok(()), Some(document)) = (&outcome, &document) {
            // Taken before the file is read, so that an edit saved at any later point is kept.
            let seen = self.folder.stamp(&proper);
            let replaceable = self.holds_recorded_text(key, &proper)?;
            outcome = self.put(&proper, &document.text, replaceable, seen.as_deref());
        }
        match outcome {
            Ok(()) => {
                let file = document.map(|document| FileState {
                    stamp: self.folder.stamp_if_holding(&proper, &document.text),
                    path: proper,
                    digest: document.info.digest,
                });
                self.db.set_file(key, file.as_ref())?;
            }
            Err(error) => {
                self.notify(msg!("file-not-written", file = proper, cause = error.to_string()))
            }
        }
        self.stamp_folders(&unchanged)
    }

    fn put(
        &mut self,
        path: &str,
        text: &str,
        replaceable: bool,
        seen: Option<&str>,
    ) -> io::Result<()> {
        match self.folder.read(path)? {
            Content::Text(found) if found == text => return Ok(()),
            Content::Text(found) if replaceable || found.is_empty() => {}
            Content::Missing => {}
            Content::Text(_) | Content::NotText => self.set_aside(path)?,
        }
        self.folder.write(path, text, seen)
    }

    fn set_aside(&mut self, path: &str) -> io::Result<()> {
        let kept = self.folder.set_aside(path)?;
        self.notify(msg!("file-set-aside", file = path, kept = kept));
        Ok(())
    }

    fn holds_recorded_text(&self, key: &DocumentKey, path: &str) -> Result<bool> {
        let Ok(Content::Text(text)) = self.folder.read(path) else { return Ok(false) };
        Ok(self.db.had_text(key, &Digest::of(text))?)
    }
}
