//! Renaming many files at once, under a marker that outlives a crash.

use std::collections::{BTreeSet, HashSet};
use std::{fs, io};

use super::BookFolder;
use crate::platform::sync_folder;

const MARKER: &str = ".webnovel-moving";

impl BookFolder {
    /// Until [`Self::end_moving`], a file's name does not say which chapter it holds.
    pub fn begin_moving(&self, note: &[u8]) -> io::Result<()> {
        self.replace(MARKER, note)
    }

    /// The note of a move that was begun and not ended.
    pub fn unfinished_move(&self) -> Option<Vec<u8>> {
        self.stamp(MARKER).map(|_| self.read_bytes(MARKER).ok().flatten().unwrap_or_default())
    }

    pub fn end_moving(&self) -> io::Result<()> {
        self.remove(MARKER)
    }

    /// Durably renames each file, where one's new name may be another's old one. Returns the other
    /// files that were in the way, each with where it was set aside.
    pub fn rename_all(&self, moves: &[(String, String)]) -> io::Result<Vec<(String, String)>> {
        let folders: BTreeSet<&str> =
            moves.iter().filter_map(|(_, to)| Some(to.rsplit_once('/')?.0)).collect();
        let folders = folders
            .iter()
            .map(|folder| self.inside(&format!("{folder}/.")))
            .collect::<io::Result<Vec<_>>>()?;
        // Starting at the end that has room, few files have to wait under another name.
        let mut order: Vec<_> = moves.iter().collect();
        if moves.iter().filter(|(from, to)| from < to).count() * 2 > moves.len() {
            order.reverse();
        }
        let mut occupied: HashSet<&str> = moves.iter().map(|(from, _)| from.as_str()).collect();
        let (mut waiting, mut set_aside) = (Vec::new(), Vec::new());
        let mut just_vacated = String::new();
        let mut rename = |from: &str, to: &str| {
            if to != just_vacated && self.stamp(to).is_some() {
                set_aside.push((to.to_owned(), self.set_aside(to)?));
            }
            from.clone_into(&mut just_vacated);
            fs::rename(self.0.join(from), self.0.join(to))
        };
        for (from, to) in order {
            // Where names ignore case, the old and the new may be one file.
            if occupied.contains(to.as_str()) || from.eq_ignore_ascii_case(to) {
                let parked = format!("{from}.moving.md");
                rename(from, &parked)?;
                waiting.push((parked, to));
            } else {
                rename(from, to)?;
            }
            occupied.remove(from.as_str());
        }
        waiting.iter().try_for_each(|(parked, to)| rename(parked, to))?;
        folders.iter().try_for_each(|folder| sync_folder(folder))?;
        Ok(set_aside)
    }
}
