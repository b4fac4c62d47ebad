//! Which old archives may be deleted.
//!
//! The decision rests on the chains inside each archive, and not on a separate index, so it holds
//! for archives that were made, moved or damaged by anything else.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io;
use std::path::{Path, PathBuf};

use serde::Serialize;
use tempfile::TempDir;

use super::path_text;
use crate::book::Result;
use crate::library::Library;
use crate::store::chain::{Chain, Head, Step};
use crate::store::workspace::{Holding, Holdings, unpack};
use crate::text::Digest;

/// An archive that is old enough to delete, but is still needed.
#[derive(Serialize)]
pub struct KeptArchive {
    pub path: String,
    /// The books and folders of which it has the last good copy.
    pub books: Vec<String>,
}

/// One book or folder in one archive.
struct ArchivedCopy {
    name: String,
    /// `None` unless it has a sound chain.
    history: Option<History>,
    /// The archive's index among the older ones, newest first.
    archive: usize,
    is_archive_intact: bool,
}

struct History {
    /// Tells apart two books that have had one name.
    first: Option<Digest>,
    last: Head,
}

/// An archive's folders and chains, without its other files.
struct Unpacked {
    holdings: HashMap<String, Holding>,
    is_intact: bool,
    _folder: TempDir,
}

impl Library {
    /// Deletes the archives of `older` (the newest first) after the first `keep`, except those with
    /// the last good copy of something that `newest` lacks, or has damaged or with less history.
    pub fn prune_backups(
        &self,
        newest: &Path,
        older: &[PathBuf],
        keep: usize,
    ) -> Result<Vec<KeptArchive>> {
        if older.len() <= keep {
            return Ok(Vec::new());
        }
        let newest = self.unpack_chains(newest)?;
        if !newest.is_intact {
            return Err(io::Error::other("the new archive does not read back as written").into());
        }
        let mut copies = self.copies_missing_from(&newest, older.iter().enumerate().skip(keep))?;
        if !copies.is_empty() {
            copies.extend(self.copies_missing_from(&newest, older.iter().enumerate().take(keep))?);
        }
        let mut needed = BTreeMap::<usize, BTreeSet<String>>::new();
        // A broken archive may be all that is left of a book, but it replaces no intact one.
        let intact = copies.iter().filter(|copy| copy.is_archive_intact);
        for copy in best_copies(copies.iter()).chain(best_copies(intact)) {
            needed.entry(copy.archive).or_default().insert(copy.name.clone());
        }
        let mut kept = Vec::new();
        for (index, path) in older.iter().enumerate().skip(keep) {
            match needed.remove(&index) {
                Some(books) => {
                    kept.push(KeptArchive { path: path_text(path), books: Vec::from_iter(books) });
                }
                None => std::fs::remove_file(path)?,
            }
        }
        Ok(kept)
    }

    fn copies_missing_from<'p>(
        &self,
        newest: &Unpacked,
        archives: impl Iterator<Item = (usize, &'p PathBuf)>,
    ) -> Result<Vec<ArchivedCopy>> {
        let mut copies = Vec::new();
        for (archive, path) in archives {
            let unpacked = self.unpack_chains(path)?;
            for (name, holding) in &unpacked.holdings {
                let history = sound_history(holding, |_| ())?;
                if !newest.supersedes(name, history.as_ref())? {
                    let (name, is_archive_intact) = (name.clone(), unpacked.is_intact);
                    copies.push(ArchivedCopy { name, history, archive, is_archive_intact });
                }
            }
        }
        Ok(copies)
    }

    /// An OS error is passed on, because it does not mean that the archive is damaged.
    fn unpack_chains(&self, path: &Path) -> Result<Unpacked> {
        let folder = tempfile::Builder::new().prefix("prune-").tempdir_in(self.private_folder())?;
        let is_chain =
            |name: &Path| name.parent().is_some_and(|parent| parent.ends_with(".webnovel/chain"));
        let is_intact = match unpack(path, folder.path(), is_chain) {
            Err(error) if error.raw_os_error().is_some() => return Err(error.into()),
            outcome => outcome.is_ok(),
        };
        let folders = Holdings::of(folder.path())?.held.into_iter();
        let holdings = folders
            .filter(Holding::is_visible_folder)
            .map(|holding| (path_text(&holding.name), holding));
        Ok(Unpacked { holdings: holdings.collect(), is_intact, _folder: folder })
    }
}

impl Unpacked {
    /// Whether this archive has the folder `name`, with a sound chain that includes all of `history`.
    fn supersedes(&self, name: &str, history: Option<&History>) -> Result<bool> {
        let Some(holding) = self.holdings.get(name) else { return Ok(false) };
        let Some(history) = history else { return Ok(true) };
        let mut is_reached = false;
        let sound = sound_history(holding, |head| is_reached |= *head == history.last)?;
        Ok(sound.is_some() && is_reached)
    }
}

/// Calls `on_entry` with the head after each entry. Returns `None` if the chain is missing or damaged.
fn sound_history(holding: &Holding, mut on_entry: impl FnMut(&Head)) -> Result<Option<History>> {
    let Some(folder) = holding.book() else { return Ok(None) };
    let chain = Chain::at(folder.chain());
    let mut reader = chain.read()?;
    let mut history = History { first: None, last: Head::default() };
    loop {
        match reader.step()? {
            Step::Entry(_, head) => {
                on_entry(&head);
                history = History { first: history.first.or(head.hash.clone()), last: head };
            }
            Step::Damaged(_) => return Ok(None),
            Step::End | Step::Unterminated(_) | Step::Torn(..) => return Ok(Some(history)),
        }
    }
}

/// Picks the newest copy and the longest copy of each book. They differ if a chain has lost its end.
fn best_copies<'c>(
    copies: impl Iterator<Item = &'c ArchivedCopy>,
) -> impl Iterator<Item = &'c ArchivedCopy> {
    let mut books = HashMap::<_, Vec<&ArchivedCopy>>::new();
    for copy in copies {
        let first = copy.history.as_ref().map(|history| &history.first);
        books.entry((&copy.name, first)).or_default().push(copy);
    }
    books.into_values().flat_map(|mut copies| {
        copies.sort_by_key(|copy| copy.archive);
        let length = |copy: &&&ArchivedCopy| copy.history.as_ref().map(|history| history.last.seq);
        // `max_by_key` returns the last of equals, so reverse to prefer the newest.
        let longest = copies.iter().rev().max_by_key(length);
        [copies.first().copied(), longest.copied()].into_iter().flatten()
    })
}
