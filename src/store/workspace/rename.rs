//! Renaming many files at once, under a marker that outlives a crash.

use std::collections::{BTreeMap, HashSet};
use std::panic::resume_unwind;
use std::{fs, io, thread};

use parking_lot::Mutex;

use super::{BookFolder, folder_of};
use crate::platform::sync_folder;

const MARKER: &str = ".webnovel-moving";
/// From this many files on, each folder gets a thread. The system renames one file at a time in a folder.
const MIN_MOVES_FOR_THREADS: usize = 500;

/// A file's old and new path.
type Move = (String, String);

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
    pub fn rename_all(&self, moves: &[Move]) -> io::Result<Vec<Move>> {
        let mut by_folder: BTreeMap<&str, Vec<&Move>> = BTreeMap::new();
        for paths @ (_, to) in moves {
            by_folder.entry(folder_of(to)).or_default().push(paths);
        }
        let folders = by_folder.keys().map(|folder| self.inside(&format!("{folder}/.")));
        let folders = folders.collect::<io::Result<Vec<_>>>()?;
        let set_aside = Mutex::default();
        let are_independent = moves.iter().all(|(from, to)| folder_of(from) == folder_of(to));
        if are_independent && moves.len() >= MIN_MOVES_FOR_THREADS {
            thread::scope(|scope| {
                let spawn = |moves| {
                    thread::Builder::new()
                        .spawn_scoped(scope, || self.rename_in_turn(moves, &set_aside))
                };
                let threads = by_folder.into_values().map(spawn).collect::<io::Result<Vec<_>>>()?;
                threads.into_iter().try_for_each(|thread| {
                    thread.join().unwrap_or_else(|panic| resume_unwind(panic))
                })
            })?;
        } else {
            self.rename_in_turn(moves.iter().collect(), &set_aside)?;
        }
        folders.iter().try_for_each(|folder| sync_folder(folder))?;
        Ok(set_aside.into_inner())
    }

    fn rename_in_turn(
        &self,
        mut moves: Vec<&Move>,
        set_aside: &Mutex<Vec<Move>>,
    ) -> io::Result<()> {
        // Starting at the end that has room, few files have to wait under another name.
        if moves.iter().filter(|(from, to)| from < to).count() * 2 > moves.len() {
            moves.reverse();
        }
        let mut occupied: HashSet<&str> = moves.iter().map(|(from, _)| from.as_str()).collect();
        let mut waiting = Vec::new();
        let mut just_vacated = String::new();
        let mut rename = |from: &str, to: &str| {
            if to != just_vacated && self.stamp(to).is_some() {
                // Locked first, so that two threads never choose one dated name.
                let mut set_aside = set_aside.lock();
                set_aside.push((to.to_owned(), self.set_aside(to)?));
            }
            from.clone_into(&mut just_vacated);
            fs::rename(self.0.join(from), self.0.join(to))
        };
        for (from, to) in moves {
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
        waiting.iter().try_for_each(|(parked, to)| rename(parked, to))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_files_in_two_folders_all_move_and_those_in_the_way_are_kept() {
        let root = tempfile::tempdir().unwrap();
        let (book, last) = (BookFolder(root.path().to_owned()), MIN_MOVES_FOR_THREADS);
        let mut moves = Vec::new();
        for folder in ["a", "b"] {
            let path = |number| format!("{folder}/{number:04}.md");
            fs::create_dir(root.path().join(folder)).unwrap();
            (0..=last).for_each(|number| {
                fs::write(root.path().join(path(number)), path(number)).unwrap()
            });
            moves.extend((0..last).map(|number| (path(number), path(number + 1))));
        }
        let set_aside = book.rename_all(&moves).unwrap();
        assert_eq!(set_aside.len(), 2);
        for (from, to) in moves.iter().chain(&set_aside) {
            assert_eq!(fs::read_to_string(root.path().join(to)).unwrap(), *from);
        }
    }
}
