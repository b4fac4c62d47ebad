//! Renaming chapters' files when the chapters are renumbered, and after a crash in the middle.

use std::collections::{HashMap, HashSet};
use std::io;

use serde::{Deserialize, Serialize};

use crate::book::{Code, Result, Writer};
use crate::msg;
use crate::store::projection::FileState;
use crate::store::workspace::{Content, Named, document_folders, named_by};
use crate::story::{Change, ChapterName, Slot};
use crate::text::Digest;

/// What is noted in the book's folder while files are being renamed.
#[derive(Serialize, Deserialize)]
pub struct Move {
    /// The hash of the entry that calls for it.
    entry: Digest,
    /// The chapters that come to mean another, or none.
    names: HashSet<ChapterName>,
}

impl Writer<'_> {
    /// `None` if `changes` leave every chapter its name.
    pub fn move_for(&self, changes: &[Change], entry: &Digest) -> Result<Option<Move>> {
        let mut names = HashSet::new();
        for change in changes {
            let (id, new) = match change {
                Change::Unslot { chapter } => (*chapter, None),
                Change::Slot(Slot { id, name, .. }) => (*id, Some(name)),
                _ => continue,
            };
            if let Some(old) = self.db.slot(id)?.filter(|old| Some(&old.name) != new) {
                names.extend(new.cloned().into_iter().chain([old.name]));
            }
        }
        if self.is_moving && !names.is_empty() {
            return Err(Code::Storage.with_message(msg!("renumbering-pending")));
        }
        Ok((!names.is_empty()).then(|| Move { entry: entry.clone(), names }))
    }

    pub fn begin_move(&self, planned: &Move) -> io::Result<()> {
        self.folder.begin_moving(&serde_json::to_vec(planned)?)
    }

    /// It renames files without reading them, so an edit that was not adopted yet moves with its file.
    pub fn move_files(&mut self, planned: &Move) -> Result<()> {
        let (mut moves, mut moved, mut gone) = (Vec::new(), Vec::new(), Vec::new());
        let mut unknown_files: HashSet<String> = self.files_named_for(Some(planned)).collect();
        for filed in self.db.filed()? {
            let (path, Some(file)) = (self.proper_path(&filed), filed.file) else { continue };
            unknown_files.remove(&file.path);
            if file.path != path {
                moves.push((file.path, path.clone()));
                moved.push((filed.key, Some(FileState { path, ..file })));
            }
        }
        for (key, file) in self.db.leftover_files()? {
            unknown_files.remove(&file.path);
            gone.push((self.holds_recorded_text(&key, &file.path)?, file.path));
            moved.push((key, None));
        }
        // A second file for a chapter would be taken for whichever gets that number.
        gone.extend(unknown_files.into_iter().map(|path| (false, path)));
        let paths = moves.iter().map(|(from, _)| from).chain(gone.iter().map(|(_, path)| path));
        let unchanged = self.unchanged_folders(paths.map(String::as_str))?;
        if let Err(error) = self.clear_and_rename(&gone, &moves) {
            tracing::warn!(%error, "cannot rename the chapters' files");
            return self.finish_interrupted_move();
        }
        moved.iter().try_for_each(|(key, file)| self.db.set_file(key, file.as_ref()))?;
        self.stamp_folders(&unchanged)
    }

    fn clear_and_rename(
        &mut self,
        gone: &[(bool, String)],
        moves: &[(String, String)],
    ) -> io::Result<()> {
        gone.iter().try_for_each(|(is_recorded, path)| self.clear(path, *is_recorded))?;
        for (file, kept) in self.folder.rename_all(moves)? {
            self.notify(msg!("file-set-aside", file = file, kept = kept));
        }
        self.folder.end_moving()
    }

    fn clear(&mut self, path: &str, is_recorded: bool) -> io::Result<()> {
        if is_recorded { self.folder.remove(path) } else { self.set_aside(path) }
    }

    /// The files of the chapters in a move, or of any chapter.
    fn files_named_for(&self, planned: Option<&Move>) -> impl Iterator<Item = String> {
        let [chapters, drafts, _, outlines, ..] = document_folders(self.meta.folders);
        let files = [chapters, drafts, outlines]
            .into_iter()
            .flat_map(|folder| self.folder.files_in(folder).unwrap_or_default());
        files.filter(move |path| {
            let name = named_by(self.meta.folders, path).and_then(Named::chapter);
            name.is_some_and(|name| {
                planned
                    .is_none_or(|planned| name.number().is_none() || planned.names.contains(&name))
            })
        })
    }

    /// Writes the files of a move that was cut short afresh from the chain. What the chain does not
    /// have is set aside, since nothing says which chapter it was written for.
    pub fn finish_interrupted_move(&mut self) -> Result<()> {
        let Some(note) = self.folder.unfinished_move().filter(|_| self.damage.is_none()) else {
            return Ok(());
        };
        let planned: Option<Move> = serde_json::from_slice(&note).ok();
        if planned.as_ref().map(|planned| self.db.has_entry(&planned.entry)).transpose()?
            == Some(false)
        {
            return Ok(self.folder.end_moving()?);
        }
        let mut filed = self.db.filed()?;
        filed.retain(|filed| filed.chapter.is_some());
        let wanted: HashMap<String, &Digest> =
            filed.iter().map(|filed| (self.proper_path(filed), &filed.digest)).collect();
        for path in self.files_named_for(planned.as_ref()).collect::<Vec<_>>() {
            let Ok(Content::Text(text)) = self.folder.read(&path) else { continue };
            let digest = Digest::of(text);
            if wanted.get(&path) != Some(&&digest)
                && let Err(error) = self.clear(&path, self.db.recorded_text(&digest)?.is_some())
            {
                self.is_moving = true;
                self.notify(msg!("renumbering-stuck", file = path, cause = error.to_string()));
                return Ok(());
            }
        }
        // Each file is then written, or checked, as if the cache were new.
        self.db.forget_files()?;
        self.folder.end_moving()?;
        self.notify(msg!("renumbering-finished"));
        self.sync_all_files()
    }
}
