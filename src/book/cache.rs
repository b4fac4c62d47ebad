//! Catching a book's cache up with its chain, and recovering from a crash.

use std::cell::RefCell;
use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use super::files::filed_path;
use super::index::SearchIndex;
use super::{Code, Error, Result};
use crate::msg;
use crate::platform::{move_to, remove_database};
use crate::store::chain::{Chain, Damage, EncodedEntry, FORMAT, Fault, Head, Step};
use crate::store::projection::{FileState, Projection};
use crate::store::workspace::{BookFolder, OutdatedFile};
use crate::story::{DocumentKey, Operation};
use crate::text::{Digest, Message};

pub const CACHE_FILE: &str = "projection.sqlite";
/// How long a cache in memory serves before the disk is tried again.
const MEMORY_CACHE_LIFETIME: Duration = Duration::from_secs(60);

/// A book's open projection, and what is known of the chain behind it.
pub struct Cache {
    pub db: Projection,
    /// Opened when it is first needed.
    pub index: RefCell<Option<SearchIndex>>,
    backing: Backing,
    /// Damage that was found when the chain had this stamp.
    damage: Option<(Digest, Damage)>,
    pub stale_files: StaleFiles,
}

enum Backing {
    /// With the file's identity, which tells whether the one on disk is still the one that is open.
    File(Option<FileId>),
    Memory {
        until: Instant,
    },
}

/// Tells a file from another that has taken its name.
pub type FileId = u64;

/// The files that a replay may have left out of step, after a crash or while a sync is under way.
#[derive(Default)]
pub struct StaleFiles {
    /// The documents of the replayed entries.
    pub documents: Vec<DocumentKey>,
    /// What each file held before a replayed renumbering.
    pub renumbered: Vec<(String, Digest)>,
}

/// How a replay went.
pub struct Replay {
    pub end: Step,
    pub head: Head,
    /// Whether the chain holds the record that the projection had got to.
    pub continued: bool,
    stale_files: StaleFiles,
}

impl Cache {
    /// Opens the cache if need be and catches it up. The book's lock must be held.
    pub fn current<'a>(
        slot: &'a mut Option<Self>,
        folder: &BookFolder,
        notices: &mut Vec<Message>,
    ) -> Result<&'a mut Self> {
        let path = folder.cache().join(CACHE_FILE);
        let stale = slot.take_if(|cache| match cache.backing {
            Backing::File(opened) => opened != identity(&path),
            Backing::Memory { until } => Instant::now() >= until,
        });
        // Whatever replaced the file may have replaced the chain too, and the old file is still open.
        if stale.is_some_and(|stale| keep_lost_entries(&stale.db, folder).is_err()) {
            tracing::warn!("cannot compare a replaced cache with the chain");
        }
        let mut cache = slot.take().map_or_else(|| Self::open(folder), Ok)?;
        if !cache.catch_up(folder, notices)? {
            drop(cache);
            Self::delete(folder, None)?;
            notices.push(msg!("chain-replaced"));
            cache = Self::open(folder)?;
            cache.catch_up(folder, notices)?;
        }
        Ok(slot.insert(cache))
    }

    /// Replays the chain into memory, so that a full disk does not keep the book from being read.
    pub fn in_memory(folder: &BookFolder, notices: &mut Vec<Message>) -> Result<Self> {
        // The cache on disk may have entries that the chain lost. Until that is known, every call tries it.
        let is_checked = Self::snapshot(folder)
            .is_ok_and(|disk| disk.is_none_or(|disk| keep_lost_entries(&disk.db, folder).is_ok()));
        let until =
            Instant::now() + if is_checked { MEMORY_CACHE_LIFETIME } else { Duration::ZERO };
        let mut cache = Self::new(Projection::in_memory()?, Backing::Memory { until });
        cache.catch_up(folder, notices)?;
        Ok(cache)
    }

    /// For a reader that cannot have the write lock. Returns whether `slot` now holds a cache with every
    /// acknowledged write. `current_file` is the one that this process last found current.
    pub fn open_committed(
        slot: &mut Option<Self>,
        folder: &BookFolder,
        current_file: Option<FileId>,
    ) -> bool {
        let path = folder.cache().join(CACHE_FILE);
        let Some(file) = identity(&path).filter(|_| !path.is_symlink()) else { return false };
        if slot.is_none() {
            let db = Projection::open_existing(&path).ok();
            *slot = db.map(|db| Self::new(db, Backing::File(Some(file))));
        }
        let Some(cache) = slot else { return false };
        if !matches!(cache.backing, Backing::File(opened) if opened == identity(&path)) {
            return false;
        }
        let stamp = || Chain::at(folder.chain()).stamp().ok();
        match &cache.damage {
            Some((seen, _)) => stamp().as_ref() == Some(seen),
            None if current_file == Some(file) => true,
            None => cache.db.stamp().is_ok_and(|stored| stored.is_some() && stored == stamp()),
        }
    }

    /// `None` for a cache in memory, or of a damaged book.
    pub fn undamaged_file(&self) -> Option<FileId> {
        match self.backing {
            Backing::File(file) if self.damage.is_none() => file,
            _ => None,
        }
    }

    /// Replays the chain into a new file. It needs no lock: entries that it misses are caught up later.
    pub fn build(folder: &BookFolder, path: &Path) -> Result<()> {
        let (chain, db) = (Chain::at(folder.chain()), Projection::open(path)?);
        let stamp = chain.stamp()?;
        let transaction = db.begin()?;
        match replay(&chain, &db, None)?.end {
            Step::End => {
                chain.sync()?;
                db.set_stamp(&stamp)?;
            }
            Step::Damaged(Damage { fault: Fault::NewerFormat(format), .. }) => {
                return Err(newer(format));
            }
            _ => {}
        }
        // Read here, the files need not be read again under the lock.
        if let Some(meta) = db.meta()? {
            for filed in db.filed()? {
                let path = filed_path(meta.folders, &filed);
                let stamp = folder.stamp(&path);
                if folder.holds(&path, &filed.digest) {
                    db.set_file(
                        &filed.key,
                        Some(&FileState { path, digest: filed.digest, stamp }),
                    )?;
                }
            }
        }
        Ok(transaction.commit()?)
    }

    /// Puts the result of [`Self::build`] in the cache's place. The book's lock must be held.
    pub fn replace(folder: &BookFolder, built: &Path) -> Result<()> {
        Self::delete(folder, Some(&Projection::open(built)?))?;
        Ok(move_to(built, &folder.cache().join(CACHE_FILE))?)
    }

    /// The cache on disk, whichever version made it. This needs no lock, and cannot write.
    pub fn snapshot(folder: &BookFolder) -> Result<Option<Self>> {
        let path = folder.cache().join(CACHE_FILE);
        let db = (path.is_file() && !path.is_symlink()).then(|| Projection::open_read_only(&path));
        match db {
            Some(Ok(db)) => Ok(Some(Self::new(db, Backing::File(identity(&path))))),
            Some(Err(error)) if error.is_environmental() => Err(error.into()),
            _ => Ok(None),
        }
    }

    /// Deletes the cache, after saving any entries of it that the chain has lost. The chain need not
    /// be read for that if a `replacement` has them all.
    fn delete(folder: &BookFolder, replacement: Option<&Projection>) -> Result<()> {
        let is_replaced = |old: &Projection| match (replacement, old.applied()) {
            (Some(new), Ok(Some((seq, hash)))) => new.has_record(seq, &hash).is_ok_and(|has| has),
            _ => false,
        };
        if let Some(cache) = Self::snapshot(folder)?
            && (is_replaced(&cache.db) || !keep_lost_entries(&cache.db, folder)?)
            && let Ok(files @ [_, ..]) = cache.db.files().as_deref()
        {
            // A file that still holds what was last written to it is no edit to the next cache either.
            let known = files
                .iter()
                .cloned()
                .map(|(key, FileState { path, digest, .. })| OutdatedFile { key, path, digest });
            folder.set_outdated_files(&known.chain(folder.outdated_files()).collect::<Vec<_>>())?;
        }
        Ok(remove_database(&folder.cache().join(CACHE_FILE))?)
    }

    /// Refuses if the cache may be the only copy of some entries, or a newer release's.
    pub fn discard_if_safe(slot: &mut Option<Self>, folder: &BookFolder) -> Result<()> {
        match Chain::at(folder.chain()).end()? {
            Step::Damaged(Damage { fault: Fault::NewerFormat(format), .. }) => Err(newer(format)),
            Step::Damaged(_) => Err(Code::Damaged.with_message(msg!("cache-and-chain-damaged"))),
            _ => {
                *slot = None;
                Self::delete(folder, None)
            }
        }
    }

    pub fn damage(&self) -> Option<&Damage> {
        self.damage.as_ref().map(|(_, damage)| damage)
    }

    fn open(folder: &BookFolder) -> Result<Self> {
        let path = folder.cache().join(CACHE_FILE);
        fs::create_dir_all(folder.cache())?;
        if !path.is_file() || path.is_symlink() {
            remove_database(&path)?;
            // A failure is harmless, and the author may have removed or protected the file.
            let _ = folder.allow_git_merges();
        }
        Ok(Self::new(Projection::open(&path)?, Backing::File(identity(&path))))
    }

    fn new(db: Projection, backing: Backing) -> Self {
        Self {
            db,
            index: RefCell::default(),
            backing,
            damage: None,
            stale_files: StaleFiles::default(),
        }
    }

    /// False if the cache is of some other chain, such as a newer checkout, and must be rebuilt.
    fn catch_up(&mut self, folder: &BookFolder, notices: &mut Vec<Message>) -> Result<bool> {
        let chain = Chain::at(folder.chain());
        let stamp = chain.stamp()?;
        if self.damage.as_ref().is_some_and(|(seen, _)| *seen == stamp) {
            return Ok(true);
        }
        self.damage = None;
        if self.db.stamp()?.as_ref() == Some(&stamp) {
            return Ok(true);
        }
        folder.finish_replacing_chain()?;
        let stamp = chain.stamp()?;
        let transaction = self.db.begin()?;
        let replay = replay(&chain, &self.db, None)?;
        match replay.end {
            Step::Damaged(Damage { fault: Fault::NewerFormat(format), .. }) => {
                return Err(newer(format));
            }
            Step::Damaged(Damage { fault: Fault::BrokenLink | Fault::Unreadable, .. })
                if chain.separate_histories()? =>
            {
                drop(transaction);
                return self.catch_up(folder, notices);
            }
            // The cache may hold more than can still be read, and keeps the book readable.
            Step::Damaged(damage) => {
                transaction.commit()?;
                self.damage = Some((stamp, damage));
                return Ok(true);
            }
            _ if !replay.continued => return Ok(false),
            Step::Torn(tail, _) => {
                let kept = folder.keep_torn(&chain.torn_bytes(tail)?)?;
                chain.cut(tail)?;
                tracing::warn!("set a torn record aside");
                notices.push(msg!("torn-record", file = kept));
            }
            Step::Unterminated(tail) => chain.terminate(tail)?,
            Step::End | Step::Entry(..) => {}
        }
        // Entries that a killed writer left will now be served, and its retry acknowledged, so
        // they must be durable.
        chain.sync()?;
        folder.sync_path()?;
        self.db.set_stamp(&chain.stamp()?)?;
        transaction.commit()?;
        self.stale_files = replay.stale_files;
        Ok(true)
    }
}

/// Saves the entries that `db` has and a sound chain does not, as a conflict copy beside the chain.
/// Returns whether there were any.
fn keep_lost_entries(db: &Projection, folder: &BookFolder) -> Result<bool> {
    let chain = Chain::at(folder.chain());
    let (mut reader, mut shared) = (chain.read()?, Head::default());
    let (mut in_chain, mut lost) = (HashSet::new(), Vec::new());
    loop {
        match reader.step()? {
            Step::Entry(_, Head { seq, hash: Some(hash) }) => {
                if db.has_record(seq, &hash).is_ok_and(|has| has) {
                    shared = Head { seq, hash: Some(hash.clone()) };
                }
                in_chain.insert(hash);
            }
            // Finding what a damaged chain lacks is left to a repair.
            Step::Damaged(_) => return Ok(false),
            _ => break,
        }
    }
    loop {
        let (entry, hash) = match db.entry_after(shared.seq) {
            Ok(Some(found)) => found,
            Err(error) if error.is_environmental() => return Err(error.into()),
            // A cache that is itself damaged gives what it still can.
            Ok(None) | Err(_) => break,
        };
        let encoded = EncodedEntry::new(&entry, &shared)?;
        shared = encoded.head();
        lost.extend((!in_chain.contains(&hash)).then_some(encoded));
    }
    chain.add_copy(&lost)?;
    Ok(!lost.is_empty())
}

/// Verifies the chain, as far as record `until` if given, and applies the entries that `db` lacks.
pub fn replay(chain: &Chain, db: &Projection, until: Option<u64>) -> Result<Replay> {
    db.replay(|| apply_entries(chain, db, until))
}

fn apply_entries(chain: &Chain, db: &Projection, until: Option<u64>) -> Result<Replay> {
    let applied = db.applied()?;
    let (mut continued, mut last) = (applied.is_none(), Head::default());
    let (mut reader, mut stale_files) = (chain.read()?, StaleFiles::default());
    loop {
        let step =
            if until.is_some_and(|seq| last.seq >= seq) { Step::End } else { reader.step()? };
        let (entry, head) = match step {
            Step::Entry(entry, head) => (entry, head),
            // The cache has gone past this point, so what is unreadable here was acknowledged.
            Step::Torn(_, damage) if !continued => {
                return Ok(Replay {
                    end: Step::Damaged(damage),
                    head: last,
                    continued,
                    stale_files,
                });
            }
            end => return Ok(Replay { end, head: last, continued, stale_files }),
        };
        if let (true, Some(hash)) = (continued, &head.hash) {
            db.apply(&entry, head.seq, hash)?;
            // A new cache knows no files, and only the last entry's can be behind. One that is
            // catching up, as after a pull, knows them all wrongly, and after a renumbering their names too.
            if applied.is_none() {
                stale_files.documents.clear();
            }
            if matches!(
                entry.operation,
                Operation::Insert | Operation::Delete | Operation::Move | Operation::Undo
            ) {
                let files = db.files()?.into_iter();
                stale_files.renumbered.extend(files.map(|(_, file)| (file.path, file.digest)));
                db.forget_files()?;
            }
            stale_files.documents.extend(entry.documents());
        }
        continued |= applied.as_ref().map(|(_, hash)| hash) == head.hash.as_ref();
        last = head;
    }
}

/// Whether the chain is undamaged. The cache must be current, so a torn entry is damage, not a crash.
pub fn is_sound(folder: &BookFolder) -> Result<bool> {
    Ok(Chain::at(folder.chain()).end()? == Step::End)
}

pub fn newer(format: u32) -> Error {
    Code::NewerFormat.with_message(msg!("newer-format", format = format, known = FORMAT))
}

pub fn damaged(damage: &Damage) -> Error {
    let fault = match damage.fault {
        Fault::Missing => return Code::Damaged.with_message(msg!("chain-missing")),
        Fault::WrongHash => msg!("fault-hash"),
        Fault::BrokenLink => msg!("fault-link"),
        Fault::Unreadable | Fault::NewerFormat(_) => msg!("fault-unreadable"),
    };
    Code::Damaged.with_message(msg!(
        "chain-damaged",
        segment = &damage.segment,
        line = damage.line,
        fault = fault
    ))
}

#[cfg(unix)]
fn identity(path: &Path) -> Option<FileId> {
    fs::metadata(path).ok().map(|file| std::os::unix::fs::MetadataExt::ino(&file))
}

/// Elsewhere an open file cannot be deleted or replaced.
#[cfg(not(unix))]
fn identity(path: &Path) -> Option<FileId> {
    path.exists().then_some(0)
}
