//! Repairing a damaged chain. The damaged files are kept, and nothing that fails its hash is trusted.

use std::collections::{BTreeMap, HashSet};
use std::fs;

use serde::Serialize;

use super::gaps::Gaps;
use crate::book::{Cache, CallContext, Engine, Result, is_sound, newer, require, signed, some_of};
use crate::msg;
use crate::store::accounts::{Caller, Role};
use crate::store::chain::{Chain, EncodedEntry, Head, Piece, Salvaged};
use crate::store::projection::Projection;
use crate::store::workspace::BookFolder;
use crate::story::{BookId, Entry, Operation};
use crate::text::{Digest, Message};

/// What a repair does, or would do.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Repair {
    pub applied: bool,
    /// Records that neither the chain nor the cache still has.
    pub lost: u64,
    pub first_lost: Option<u64>,
    /// Entries that follow some other history, as after merging two copies.
    pub foreign: u64,
    /// Later changes to chapters that a lost record created.
    pub orphaned: u64,
    /// The placeholder names of people and things whose names were lost.
    pub stand_ins: Vec<String>,
    /// Where the damaged chain is now.
    pub kept: Option<String>,
}

impl Repair {
    /// What is saved and what is not, for the author.
    pub fn account(&self) -> Vec<Message> {
        let lost = |first| msg!("repair-lost", count = self.lost, first = first);
        let lines = [
            Some(self.first_lost.map_or(msg!("repair-whole"), lost)),
            (self.orphaned > 0).then(|| msg!("repair-orphaned", count = self.orphaned)),
            (!self.stand_ins.is_empty())
                .then(|| msg!("repair-stand-ins", names = some_of(self.stand_ins.clone()))),
            (self.foreign > 0).then(|| msg!("repair-foreign", count = self.foreign)),
            self.kept.as_ref().map(|folder| msg!("repair-kept", folder = folder)),
        ];
        lines.into_iter().flatten().collect()
    }
}

/// Unless `confirmed`, it only finds out what can be saved. `None` if the chain is sound.
pub fn repair(
    engine: &Engine,
    caller: &Caller,
    id: &BookId,
    confirmed: bool,
    context: &mut CallContext,
) -> Result<Option<Repair>> {
    require(caller, Role::Writer)?;
    engine.book(caller, id, context).with_cache(|folder, cache| {
        (!is_sound(folder)?).then(|| repair_chain(caller, id, folder, cache, confirmed)).transpose()
    })
}

fn repair_chain(
    caller: &Caller,
    id: &BookId,
    folder: &BookFolder,
    cache: &Cache,
    confirmed: bool,
) -> Result<Repair> {
    let scratch = folder.scratch()?;
    let db = Projection::open(&scratch.path("replay.sqlite"))?;
    let _unsaved = db.begin()?;
    fs::create_dir(scratch.path("chain"))?;
    let mut new_chain = NewChain {
        chain: confirmed.then(|| Chain::at(scratch.path("chain"))),
        db: &db,
        gaps: Gaps { db: &db, id, folder },
        head: Head::default(),
        followed: Head::default(),
        taken: HashSet::new(),
        foreign: HashSet::new(),
        other_copy: Vec::new(),
        renumbered: BTreeMap::new(),
        last_on_disk: 0,
        repair: Repair { applied: confirmed, ..Repair::default() },
    };
    new_chain.take_cached(&cache.db)?;
    Chain::at(folder.chain()).salvage(|piece| new_chain.take(piece))?;
    let mut repair = new_chain.finish(caller)?;
    if confirmed {
        Chain::at(scratch.path("chain")).take_copies_of(&Chain::at(folder.chain()))?;
        repair.kept = folder.replace_chain(&scratch.path("chain"))?;
    }
    Ok(repair)
}

/// The chain that a repair builds. Up to the first loss its bytes are the old one's.
struct NewChain<'m> {
    /// `None` in a preview.
    chain: Option<Chain>,
    db: &'m Projection,
    gaps: Gaps<'m>,
    head: Head,
    /// How far the old chain has been followed.
    followed: Head,
    /// The old hashes of the entries that were taken, and of those that were rejected.
    taken: HashSet<Digest>,
    foreign: HashSet<Digest>,
    /// The entries that were rejected, to be offered once the book is repaired.
    other_copy: Vec<EncodedEntry>,
    /// The new number of each old record.
    renumbered: BTreeMap<u64, u64>,
    /// The number of the last record on disk, whole or not.
    last_on_disk: u64,
    repair: Repair,
}

impl NewChain<'_> {
    /// The cache has every entry that it ever applied, and their hashes prove them.
    fn take_cached(&mut self, cache: &Projection) -> Result<()> {
        // Errors are ignored, or the engine would discard the cache, which may be the only copy.
        while let Ok(Some((entry, hash))) = cache.entry_after(self.head.seq) {
            let EncodedEntry { seq, hash: reencoded, .. } = EncodedEntry::new(&entry, &self.head)?;
            if reencoded != hash {
                break;
            }
            self.follow(Salvaged { entry, parent: self.head.clone(), seq, hash })?;
        }
        Ok(())
    }

    fn take(&mut self, piece: Piece) -> Result<()> {
        let found = match piece {
            Piece::Newer(format) => return Err(newer(format)),
            Piece::Ruined => {
                self.last_on_disk = self.last_on_disk.saturating_add(1);
                return Ok(());
            }
            Piece::Whole(found) => *found,
        };
        let is_after_gap = found.parent.seq > self.followed.seq
            && found.parent.hash.as_ref().is_none_or(|parent| !self.foreign.contains(parent));
        self.last_on_disk = found.seq;
        if found.parent == self.followed || is_after_gap {
            self.lose(found.parent.seq - self.followed.seq);
            self.follow(found)?;
        } else if !self.taken.contains(&found.hash) && self.foreign.insert(found.hash) {
            self.other_copy.push(EncodedEntry::new(&found.entry, &found.parent)?);
        }
        Ok(())
    }

    fn lose(&mut self, records: u64) {
        if records > 0 {
            self.repair.lost = self.repair.lost.saturating_add(records);
            self.repair.first_lost.get_or_insert(self.followed.seq + 1);
        }
    }

    fn follow(&mut self, Salvaged { mut entry, seq, hash, .. }: Salvaged) -> Result<()> {
        if self.repair.lost > 0 {
            entry.changes = self.gaps.bridge(entry.changes, &mut self.repair)?;
            let renumbered = |old| self.renumbered.range(..=old).next_back().map(|(_, new)| *new);
            entry.restores = entry.restores.and_then(renumbered);
        }
        self.append(&entry)?;
        self.renumbered.insert(seq, self.head.seq);
        self.taken.insert(hash.clone());
        self.followed = Head { seq, hash: Some(hash) };
        Ok(())
    }

    fn append(&mut self, entry: &Entry) -> Result<()> {
        let encoded = EncodedEntry::new(entry, &self.head)?;
        self.db.apply(entry, encoded.seq, &encoded.hash)?;
        if let Some(chain) = &self.chain {
            chain.append(&encoded)?;
        }
        self.head = encoded.head();
        Ok(())
    }

    fn finish(mut self, caller: &Caller) -> Result<Repair> {
        self.lose(self.last_on_disk.max(1).saturating_sub(self.followed.seq));
        self.repair.foreign = self.foreign.len() as u64;
        if let Some(first) = self.repair.first_lost {
            let changes = self.gaps.bridge(self.gaps.reorder_chapters()?, &mut self.repair)?;
            let detail = Some(format!("#{first}"));
            self.append(&Entry { detail, ..signed(caller, Operation::Repair, changes) })?;
        }
        if let Some(chain) = &self.chain {
            chain.add_copy(&self.other_copy)?;
        }
        Ok(self.repair)
    }
}
