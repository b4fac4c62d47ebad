//! Finding the author's changes in the book's folders, without reading every file on every call.

use std::collections::{BTreeSet, HashSet};

use crate::book::{Reader, Result, Writer};
use crate::store::projection::Filed;
use crate::store::workspace::{
    Content, Named, document_folders, document_path, folder_of, named_by,
};
use crate::story::{DocumentKey, Folders};
use crate::text::Digest;

/// Where the document's file belongs.
pub fn filed_path(folders: Folders, filed: &Filed) -> String {
    document_path(folders, &filed.key, filed.chapter.as_ref(), filed.title.as_deref())
}

impl Reader<'_> {
    pub fn proper_path(&self, filed: &Filed) -> String {
        filed_path(self.meta.folders, filed)
    }
}

impl Writer<'_> {
    /// Syncs each folder in which a file was added, renamed or removed.
    pub fn sync_changed_folders(&mut self) -> Result<()> {
        let (folders, mut watched) = (document_folders(self.meta.folders), self.db.watched()?);
        let mut changed = Vec::from(folders);
        // One that was never synced may be missing, with documents that belong in it.
        changed.retain(|folder| watched.remove(*folder) != Some(self.folder.stamp(folder)));
        for (file, _) in watched.iter().filter(|(file, stamp)| self.folder.stamp(file) != **stamp) {
            self.db.unwatch(file)?;
            changed.extend(
                folders
                    .iter()
                    .find(|folder| **folder == folder_of(file) && !changed.contains(folder)),
            );
        }
        self.sync_folders(&changed)
    }

    /// For a call that depends on the whole book.
    pub fn sync_all_files(&mut self) -> Result<()> {
        self.sync_folders(&document_folders(self.meta.folders))
    }

    /// Adopts the edits that were saved in place, which leave their folder's stamp alone.
    pub fn sync_edited_files(&mut self) -> Result<()> {
        if !self.trusts_files() {
            return Ok(());
        }
        let (mut edited, mut unwatched) = (Vec::new(), Vec::new());
        for folder in document_folders(self.meta.folders) {
            match self.engine.file_watcher.take_edits(self.folder, folder) {
                Some(paths) => {
                    for path in paths {
                        edited.extend(self.db.document_at(&path)?);
                    }
                }
                None => unwatched.push(folder),
            }
        }
        if !unwatched.is_empty() {
            let changed = self.db.files()?.into_iter().filter(|(_, file)| {
                unwatched.contains(&folder_of(&file.path))
                    && self.folder.stamp(&file.path) != file.stamp
            });
            edited.extend(changed.map(|(key, _)| key));
        }
        self.for_each_file(&edited, Self::sync_file)
    }

    /// The folders of `paths` that are unchanged since their last sync, and so may be stamped again
    /// after our own writes.
    pub fn unchanged_folders<'p>(
        &self,
        paths: impl IntoIterator<Item = &'p str>,
    ) -> Result<Vec<String>> {
        let (folders, watched): (BTreeSet<_>, _) =
            (paths.into_iter().map(folder_of).collect(), self.db.watched()?);
        let is_unchanged = |folder: &&str| watched.get(*folder) == Some(&self.folder.stamp(folder));
        Ok(folders.into_iter().filter(is_unchanged).map(str::to_owned).collect())
    }

    pub fn stamp_folders(&self, folders: &[impl AsRef<str>]) -> Result<()> {
        for folder in folders.iter().map(AsRef::as_ref) {
            self.db.watch(folder, self.folder.backdate_and_stamp(folder).as_deref())?;
        }
        Ok(())
    }

    fn sync_folders(&mut self, folders: &[&str]) -> Result<()> {
        if folders.is_empty() || !self.trusts_files() {
            return Ok(());
        }
        self.stamp_folders(folders)?;
        let (mut accounted, mut to_sync, mut vanished) =
            (HashSet::new(), Vec::<DocumentKey>::new(), Vec::new());
        for filed in self.db.filed()? {
            let path = self.proper_path(&filed);
            if !folders.contains(&folder_of(&path)) {
                continue;
            }
            let stamp = self.folder.stamp(&path);
            let known = filed
                .file
                .filter(|file| file.path == path || self.folder.stamp(&file.path).is_some());
            if !known.as_ref().is_some_and(|file| {
                file.path == path
                    && file.digest == filed.digest
                    && stamp.is_some()
                    && file.stamp == stamp
            }) {
                to_sync.push(filed.key.clone());
            }
            if stamp.is_none() && known.as_ref().is_none_or(|file| file.path == path) {
                vanished.push((filed.key, filed.digest));
            }
            accounted.extend(known.map(|file| file.path).into_iter().chain([path]));
        }
        for (key, file) in self.db.leftover_files()? {
            if self.has_place_for(&key)? {
                accounted.insert(file.path);
                to_sync.push(key);
            } else {
                self.db.set_file(&key, None)?;
            }
        }
        // A folder that cannot be listed shows up through its documents.
        let files =
            folders.iter().flat_map(|folder| self.folder.files_in(folder).unwrap_or_default());
        let mut unknown_files: Vec<_> = files
            .filter(|path| !accounted.contains(path))
            .map(|path| (named_by(self.meta.folders, &path), path))
            .collect();
        unknown_files.sort_by_key(|(named, _)| match named {
            Some(Named::Text(name, _)) => name.number().unwrap_or(u32::MAX),
            _ => u32::MAX,
        });
        // A file that was only renamed is matched first, so that no new text takes its document.
        let is_renamed = |path: &str| {
            let Ok(Content::Text(text)) = self.folder.read(path) else { return false };
            let digest = Digest::of(text);
            vanished.iter().any(|(_, known)| *known == digest)
        };
        let (renamed, others): (Vec<_>, Vec<_>) = unknown_files
            .into_iter()
            .partition(|(_, path)| !vanished.is_empty() && is_renamed(path));
        for (named, path) in renamed.into_iter().chain(others) {
            self.adopt_unknown_file(&path, named, &mut vanished)?;
        }
        to_sync.iter().try_for_each(|key| self.sync_file(key))
    }
}
