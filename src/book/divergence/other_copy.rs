//! The book as another copy of it had it.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::book::Result;
use crate::store::chain::{Chain, Head, Salvaged, Step};
use crate::store::projection::{Filed, Projection};
use crate::story::{Change, ChapterId, ChapterName, DocumentKey, EntityId, Entry};
use crate::text::Digest;

/// The entries that one copy wrote after it parted from the chain, in order.
pub struct Branch<'e> {
    /// The last record that both have.
    pub fork: Head,
    pub entries: Vec<&'e Salvaged>,
}

/// Sorts entries into branches, one for each entry that no other follows.
pub fn branches(entries: &[Salvaged]) -> Vec<Branch<'_>> {
    let by_hash: HashMap<_, _> = entries.iter().map(|entry| (&entry.hash, entry)).collect();
    let parents: HashSet<_> = entries.iter().flat_map(|entry| &entry.parent.hash).collect();
    let lasts = entries.iter().filter(|entry| !parents.contains(&entry.hash));
    let branches = lasts.filter_map(|last| {
        let parent = |entry: &&Salvaged| by_hash.get(entry.parent.hash.as_ref()?).copied();
        let mut entries: Vec<_> = std::iter::successors(Some(last), parent).collect();
        entries.reverse();
        Some(Branch { fork: entries.first()?.parent.clone(), entries })
    });
    branches.collect()
}

pub struct OtherCopy {
    pub db: Projection,
    /// Its documents, those of chapters in story order.
    pub documents: Vec<Filed>,
    /// The chapters that it committed or revised after the fork.
    pub revised: BTreeSet<ChapterId>,
    pub fork: Fork,
}

/// What both copies had when they parted. Ids made before then mean the same in both.
pub struct Fork {
    pub chapters: HashMap<ChapterId, ChapterName>,
    pub documents: HashMap<DocumentKey, Digest>,
    pub next_entity: EntityId,
}

impl OtherCopy {
    /// Replays `chain` up to the fork, then the branch, into the empty `db`.
    pub fn replay(chain: &Chain, branch: &Branch<'_>, db: Projection) -> Result<Self> {
        let transaction = db.begin()?;
        let mut reader = chain.read()?;
        while let Step::Entry(entry, Head { seq, hash: Some(hash) }) = reader.step()?
            && seq <= branch.fork.seq
        {
            db.apply(&entry, seq, &hash)?;
        }
        let slots = db.chapters()?.into_iter().map(|chapter| chapter.slot);
        let fork = Fork {
            chapters: slots.map(|slot| (slot.id, slot.name)).collect(),
            documents: db.documents()?.into_iter().map(|info| (info.key, info.digest)).collect(),
            next_entity: db.next_ids()?.entity,
        };
        let mut revised = BTreeSet::new();
        for Salvaged { entry, seq, hash, .. } in &branch.entries {
            db.apply(entry, *seq, hash)?;
            revised.extend(revised_chapters(entry));
        }
        transaction.commit()?;
        Ok(Self { documents: db.filed()?, db, revised, fork })
    }

    pub fn has_changed(&self, document: &Filed) -> bool {
        self.fork.documents.get(&document.key) != Some(&document.digest)
    }

    /// The documents that it wrote after the fork.
    pub fn changed(&self) -> impl Iterator<Item = &Filed> {
        self.documents.iter().filter(|document| self.has_changed(document))
    }
}

fn revised_chapters(entry: &Entry) -> impl Iterator<Item = ChapterId> {
    entry.changes.iter().filter_map(|change| match change {
        Change::Revision { chapter, .. } => Some(*chapter),
        _ => None,
    })
}
