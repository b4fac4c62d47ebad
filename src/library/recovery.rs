//! Bringing a book's cache level with its chain, and dealing with what a crash left behind.

use std::cell::RefCell;
use std::fs;
use std::path::Path;

use super::search::Searchable;
use super::{Code, Refusal, Result};
use crate::chain::{Chain, Damage, FORMAT, Fault, Head, Step};
use crate::durable::remove_database;
use crate::msg;
use crate::projection::Projection;
use crate::story::{DocumentKey, Operation};
use crate::text::{Digest, Message};
use crate::workspace::BookFolder;

const CACHE_FILE: &str = "projection.sqlite";

/// A book's open projection, and what is known of the chain behind it.
pub struct Cache {
    pub db: Projection,
    /// Opened when it is first needed.
    pub searchable: RefCell<Option<Searchable>>,
    /// Tells whether the file on disk is still the one that is open.
    identity: Option<u64>,
    /// Damage that was found when the chain had this stamp.
    damage: Option<(Digest, Damage)>,
    /// Documents of entries that were just replayed, whose files a crash may have left behind.
    pub unsettled: Vec<DocumentKey>,
}

/// How a replay went.
pub struct Replay {
    pub end: Step,
    pub head: Head,
    /// Whether the chain holds the record that the projection had got to.
    pub continued: bool,
    touched: Vec<DocumentKey>,
}

impl Cache {
    /// Opens the cache if need be and catches it up. The book's lock must be held.
    pub fn current<'a>(
        slot: &'a mut Option<Self>,
        folder: &BookFolder,
        notices: &mut Vec<Message>,
    ) -> Result<&'a mut Self> {
        let path = folder.cache().join(CACHE_FILE);
        let open = slot.take().filter(|cache| cache.identity == identity(&path));
        let mut cache = open.map_or_else(|| Self::open(folder), Ok)?;
        if !cache.catch_up(folder, notices)? {
            drop(cache);
            Self::discard(slot, folder)?;
            notices.push(msg!("chain-replaced"));
            cache = Self::open(folder)?;
            cache.catch_up(folder, notices)?;
        }
        Ok(slot.insert(cache))
    }

    pub fn discard(slot: &mut Option<Self>, folder: &BookFolder) -> Result<()> {
        *slot = None;
        Ok(remove_database(&folder.cache().join(CACHE_FILE))?)
    }

    /// Refuses if the cache may be the only copy of some entries, or a newer release's.
    pub fn discard_if_spare(slot: &mut Option<Self>, folder: &BookFolder) -> Result<()> {
        match Chain::at(folder.chain()).end()? {
            Step::Damaged(Damage { fault: Fault::NewerFormat(format), .. }) => Err(newer(format)),
            Step::Damaged(_) => Err(Code::Damaged.because(msg!("cache-and-chain-damaged"))),
            _ => Self::discard(slot, folder),
        }
    }

    pub fn damage(&self) -> Option<&Damage> {
        self.damage.as_ref().map(|(_, damage)| damage)
    }

    fn open(folder: &BookFolder) -> Result<Self> {
        let path = folder.cache().join(CACHE_FILE);
        fs::create_dir_all(folder.cache())?;
        if !path.is_file() || path.is_symlink() {
            Self::discard(&mut None, folder)?;
        }
        let db = Projection::open(&path)?;
        let (searchable, identity) = (RefCell::default(), identity(&path));
        Ok(Self { db, searchable, identity, damage: None, unsettled: Vec::new() })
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
        let replay = replay(&chain, &self.db)?;
        match replay.end {
            Step::Damaged(Damage { fault: Fault::NewerFormat(format), .. }) => {
                return Err(newer(format));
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
        // What a killed writer left is served from here on, and a retry of it is acknowledged.
        chain.sync()?;
        folder.sync_path()?;
        self.db.set_stamp(&chain.stamp()?)?;
        transaction.commit()?;
        self.unsettled = replay.touched;
        Ok(true)
    }
}

/// Verifies the whole chain, and applies the entries that `db` does not have yet.
pub fn replay(chain: &Chain, db: &Projection) -> Result<Replay> {
    let applied = db.applied()?;
    let (mut continued, mut last) = (applied.is_none(), Head::default());
    let (mut reader, mut touched) = (chain.read()?, Vec::new());
    loop {
        let (entry, head) = match reader.step()? {
            Step::Entry(entry, head) => (entry, head),
            // The cache has gone past this point, so what is unreadable here was acknowledged.
            Step::Torn(_, damage) if !continued => {
                return Ok(Replay { end: Step::Damaged(damage), head: last, continued, touched });
            }
            end => return Ok(Replay { end, head: last, continued, touched }),
        };
        if let (true, Some(hash)) = (continued, &head.hash) {
            db.apply(&entry, head.seq, hash)?;
            // A new cache knows no files, and only the last entry's can be behind. One that is
            // catching up, as after a pull, knows them all wrongly, and after a renumbering their names too.
            if applied.is_none() {
                touched.clear();
            }
            if matches!(
                entry.operation,
                Operation::Insert | Operation::Delete | Operation::Move | Operation::Undo
            ) {
                db.forget_files()?;
            }
            touched.extend(entry.documents());
        }
        continued |= applied.as_ref().map(|(_, hash)| hash) == head.hash.as_ref();
        last = head;
    }
}

/// For a book whose cache is current, in which a torn entry can only have decayed.
pub fn is_sound(folder: &BookFolder) -> Result<bool> {
    Ok(Chain::at(folder.chain()).end()? == Step::End)
}

pub fn newer(format: u32) -> Refusal {
    Code::NewerFormat.because(msg!("newer-format", format = format, known = FORMAT))
}

pub fn damaged(damage: &Damage) -> Refusal {
    let fault = match damage.fault {
        Fault::Missing => return Code::Damaged.because(msg!("chain-missing")),
        Fault::WrongHash => msg!("fault-hash"),
        Fault::BrokenLink => msg!("fault-link"),
        Fault::Unreadable | Fault::NewerFormat(_) => msg!("fault-unreadable"),
    };
    Code::Damaged.because(msg!(
        "chain-damaged",
        segment = &damage.segment,
        line = damage.line,
        fault = fault
    ))
}

#[cfg(unix)]
fn identity(path: &Path) -> Option<u64> {
    fs::metadata(path).ok().map(|file| std::os::unix::fs::MetadataExt::ino(&file))
}

/// Elsewhere an open file cannot be deleted or replaced.
#[cfg(not(unix))]
fn identity(path: &Path) -> Option<u64> {
    path.exists().then_some(0)
}
