//! Renaming chapters' files when the chapters are renumbered, and after a crash in the middle.

use std::collections::HashMap;
use std::io;

use crate::library::{Book, Result};
use crate::msg;
use crate::projection::FileState;
use crate::story::Change;
use crate::text::Digest;
use crate::workspace::{Content, document_folders, named_by};

impl Book<'_> {
    /// Whether `changes` give a chapter's files another's name, or none.
    pub(in crate::library) fn renumbers(&self, changes: &[Change]) -> Result<bool> {
        for change in changes {
            match change {
                Change::Unslot { .. } => return Ok(true),
                Change::Slot(slot)
                    if self
                        .db
                        .find_chapter(slot.id)?
                        .is_some_and(|old| old.slot.name != slot.name) =>
                {
                    return Ok(true);
                }
                _ => {}
            }
        }
        Ok(false)
    }

    /// Renames and does not rewrite, so the files must all have been noticed before.
    pub(in crate::library) fn move_files(&mut self) -> Result<()> {
        let (mut moves, mut moved, mut gone) = (Vec::new(), Vec::new(), Vec::new());
        for filed in self.db.filed()? {
            let path = self.proper_path(&filed);
            if let Some(file) = filed.file.filter(|file| file.path != path) {
                moves.push((file.path, path.clone()));
                moved.push((filed.key, Some(FileState { path, ..file })));
            }
        }
        for (key, file) in self.db.leftover_files()? {
            gone.push((self.holds_recorded_text(&key, &file.path)?, file.path));
            moved.push((key, None));
        }
        let paths = moves.iter().map(|(from, _)| from).chain(gone.iter().map(|(_, path)| path));
        let settled = self.settled_folders(paths.map(String::as_str))?;
        if let Err(error) = self.remove_and_rename(&gone, &moves) {
            tracing::warn!(%error, "cannot rename the chapters' files");
            return self.repair_moves();
        }
        moved.iter().try_for_each(|(key, file)| self.db.set_file(key, file.as_ref()))?;
        self.mark_folders(&settled)
    }

    fn remove_and_rename(
        &mut self,
        gone: &[(bool, String)],
        moves: &[(String, String)],
    ) -> io::Result<()> {
        for (is_recorded, path) in gone {
            if *is_recorded { self.folder.remove(path)? } else { self.set_aside(path)? }
        }
        for (file, kept) in self.folder.rename_all(moves)? {
            self.notify(msg!("file-set-aside", file = file, kept = kept));
        }
        self.folder.end_moving()
    }

    /// Writes the chapters' files afresh from the chain. What it does not have is set aside, since
    /// nothing says which chapter it was written for.
    pub(in crate::library) fn repair_moves(&mut self) -> Result<()> {
        let mut filed = self.db.filed()?;
        filed.retain(|filed| filed.chapter.is_some());
        let wanted: HashMap<String, &Digest> =
            filed.iter().map(|filed| (self.proper_path(filed), &filed.digest)).collect();
        let [chapters, drafts, _, outlines, ..] = document_folders(self.meta.folders);
        let mut files: Vec<String> = [chapters, drafts, outlines]
            .iter()
            .flat_map(|folder| self.folder.files_in(folder).unwrap_or_default())
            .collect();
        files.retain(|path| named_by(self.meta.folders, path).is_some());
        let mut outcome = Ok(());
        for path in &files {
            let Ok(Content::Text(text)) = self.folder.read(path) else { continue };
            let digest = Digest::of(text);
            if wanted.get(path) != Some(&&digest) {
                let is_recorded = self.db.recorded_text(&digest)?.is_some();
                outcome = outcome.and(if is_recorded {
                    self.folder.remove(path)
                } else {
                    self.set_aside(path)
                });
            }
        }
        for (key, _) in self.db.leftover_files()? {
            self.db.set_file(&key, None)?;
        }
        // While a file of another chapter is still in place, no name can be trusted.
        outcome?;
        for filed in &filed {
            self.db.set_file(&filed.key, None)?;
            self.write_file(&filed.key)?;
        }
        self.notify(msg!("renumbering-finished"));
        Ok(self.folder.end_moving()?)
    }
}
