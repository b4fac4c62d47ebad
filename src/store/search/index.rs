//! The texts that a book has now, and where the terms of each are: on disk, or still in memory.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::hash::BuildHasher;

use foldhash::{HashMap, HashSet};

use strum::VariantArray;

use super::passages::{Passage, index_terms};
use super::ranking::Estimate;
use super::store::{Snapshot, Stored};
use super::{Analyzer, Batch, Store, TextId};
use crate::story::{Position, Source, SourceKey, SourceKind};

/// The low bits of a [`Fresh`] entry. They can number the passages of the longest text.
const PASSAGE_BITS: u32 = 20;

pub(super) const NO_TEXT: u32 = u32::MAX;

pub struct Index {
    analyzer: Analyzer,
    pub(super) snapshot: Snapshot,
    /// In no order. A text's index here is called its slot.
    pub(super) texts: Vec<Text>,
    slots: HashMap<SourceKey, usize>,
    /// By text number in the snapshot, the slot, or [`NO_TEXT`] if the book no longer has the text.
    pub(super) stored_slots: Vec<u32>,
    /// By text number too. Reading these from thousands of [`Text`]s would miss the cache each time.
    pub(super) stored_sizes: Vec<Size>,
    /// Kept between searches, since fresh memory of this size takes longer to get than to fill.
    pub(super) estimates: Cell<Vec<Estimate>>,
    /// Likewise. It has only zeros between uses.
    pub(super) repeats: Cell<Vec<u32>>,
    /// The slots of the texts that are not stored.
    pub(super) unstored: BTreeSet<usize>,
    pub(super) totals: Totals,
}

pub(super) struct Text {
    pub key: SourceKey,
    pub position: Position,
    pub id: TextId,
    bytes: u32,
    pub size: Size,
    pub body: Body,
}

impl Text {
    pub fn passages<'t>(&'t self, snapshot: &'t Snapshot) -> &'t [Passage] {
        match &self.body {
            Body::Unread => &[],
            Body::Fresh(fresh) => &fresh.passages,
            Body::Stored(stored) => snapshot.passages_of(stored),
        }
    }
}

/// Lengths are in characters and words.
#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    /// The [`SourceKind`] of the text, as an index.
    pub kind: u8,
    pub length: u32,
    pub shortest_passage: u32,
    passages: u32,
}

impl Size {
    fn of(key: &SourceKey, passages: &[Passage]) -> Self {
        let kind = key.kind().map_or(0, |kind| kind as u8);
        let lengths = || passages.iter().map(|passage| passage.length);
        let shortest_passage = lengths().min().unwrap_or(0);
        Self { kind, length: lengths().sum(), shortest_passage, passages: passages.len() as u32 }
    }
}

/// Sums over the texts that can be searched.
#[derive(Clone, Copy, Default)]
pub(super) struct Totals {
    pub passages: u32,
    /// For each kind of text, the total length and the number of texts.
    kinds: [(u64, u32); SourceKind::VARIANTS.len()],
}

impl Totals {
    fn add(&mut self, text: &Text) {
        let (length, count) = &mut self.kinds[usize::from(text.size.kind)];
        *length += u64::from(text.size.length);
        *count += u32::from(text.size.passages > 0);
        self.passages += text.size.passages;
    }

    pub fn subtract(&mut self, text: &Text) {
        let (length, count) = &mut self.kinds[usize::from(text.size.kind)];
        *length -= u64::from(text.size.length);
        *count -= u32::from(text.size.passages > 0);
        self.passages -= text.size.passages;
    }

    pub fn mean_lengths(&self) -> [f32; SourceKind::VARIANTS.len()] {
        self.kinds.map(|(length, count)| mean(length, count))
    }

    pub fn mean_passage_length(&self) -> f32 {
        mean(self.kinds.iter().map(|(length, _)| length).sum(), self.passages)
    }
}

fn mean(length: u64, count: u32) -> f32 {
    (length as f32 / count.max(1) as f32).max(1.0)
}

pub(super) enum Body {
    Unread,
    Fresh(Box<Fresh>),
    Stored(Stored),
}

/// A text that is searched in memory until it is stored, so that no write waits for tantivy.
pub(super) struct Fresh {
    pub passages: Vec<Passage>,
    /// For each occurrence of a term, its hash and, in the low bits, its passage's number. Sorted.
    entries: Vec<u64>,
}

impl Fresh {
    pub fn hash(term: &str) -> u64 {
        foldhash::quality::FixedState::default().hash_one(term) << PASSAGE_BITS
    }

    fn of(text: &str, analyzer: Analyzer) -> Self {
        let mut entries = Vec::new();
        let passages = index_terms(text, analyzer, |term, passage| {
            entries.push(Self::hash(term) | u64::from(passage));
        });
        entries.sort_unstable();
        entries.shrink_to_fit();
        Self { passages, entries }
    }

    /// The passage of each occurrence of the term with this hash, in order.
    pub fn occurrences(&self, hash: u64) -> impl Iterator<Item = u32> {
        let rest = &self.entries[self.entries.partition_point(|&entry| entry < hash)..];
        let passages = rest.iter().map(move |entry| entry - hash);
        passages.take_while(|&passage| passage < 1 << PASSAGE_BITS).map(|passage| passage as u32)
    }
}

impl Index {
    pub fn open(store: &Store, analyzer: Analyzer) -> Self {
        let snapshot = store.open();
        Self {
            analyzer,
            stored_slots: vec![NO_TEXT; snapshot.number_limit()],
            stored_sizes: vec![Size::default(); snapshot.number_limit()],
            estimates: Cell::default(),
            repeats: Cell::default(),
            snapshot,
            texts: Vec::new(),
            slots: HashMap::default(),
            unstored: BTreeSet::new(),
            totals: Totals::default(),
        }
    }

    pub fn analyzer(&self) -> Analyzer {
        self.analyzer
    }

    pub fn texts(&self) -> impl Iterator<Item = (&SourceKey, TextId)> {
        self.texts.iter().map(|text| (&text.key, text.id))
    }

    pub fn id_of(&self, key: &SourceKey) -> Option<TextId> {
        self.slots.get(key).map(|&slot| self.texts[slot].id)
    }

    pub fn put(&mut self, source: Source) {
        let id = TextId::of(&source);
        let body = match self.remove(&source.key) {
            Some(old) if old.id == id => old.body,
            _ => self.stored(id).unwrap_or(Body::Unread),
        };
        let Source { key, position, bytes, .. } = source;
        let slot = self.texts.len();
        self.slots.insert(key.clone(), slot);
        self.texts.push(Text {
            key,
            position,
            id,
            bytes: bytes as u32,
            size: Size::default(),
            body,
        });
        self.register(slot);
    }

    pub fn forget(&mut self, key: &SourceKey) {
        self.remove(key);
    }

    /// The texts that cannot be found until they are [read](Self::read) or stored.
    pub fn unread(&self) -> Vec<SourceKey> {
        let unread = self.unstored().filter(|text| matches!(text.body, Body::Unread));
        unread.map(|text| text.key.clone()).collect()
    }

    pub fn read(&mut self, key: &SourceKey, text: &str) {
        if let Some(&slot) = self.slots.get(key).filter(|slot| self.unstored.contains(slot)) {
            self.unregister(slot);
            self.texts[slot].body = Body::Fresh(Box::new(Fresh::of(text, self.analyzer)));
            self.register(slot);
        }
    }

    pub fn unstored_bytes(&self) -> usize {
        self.unstored().map(|text| text.bytes as usize).sum()
    }

    /// The next write that brings the store up to date. It adds about `max_bytes` of text at most.
    pub fn batch<E>(
        &self,
        max_bytes: usize,
        text_of: impl Fn(&SourceKey) -> Result<String, E>,
    ) -> Result<Batch, E> {
        let stored_as = |text: &Text| text.id.stored_with(self.analyzer);
        let mut add = Vec::new();
        let mut taken = 0;
        for text in self.unstored() {
            if taken >= max_bytes {
                break;
            }
            taken += text.bytes as usize;
            add.push((stored_as(text), text_of(&text.key)?));
        }
        let current: HashSet<TextId> = self.texts.iter().map(stored_as).collect();
        let remove = self.snapshot.texts.keys().filter(|id| !current.contains(id)).copied();
        Ok(Batch { is_bulk: false, analyzer: self.analyzer, add, remove: remove.collect() })
    }

    /// Switches to another commit of the store, newer or older.
    pub fn adopt(&mut self, snapshot: Snapshot) {
        self.stored_slots = vec![NO_TEXT; snapshot.number_limit()];
        self.stored_sizes = vec![Size::default(); snapshot.number_limit()];
        self.totals = Totals::default();
        self.snapshot = snapshot;
        self.unstored.clear();
        for slot in 0..self.texts.len() {
            match (self.stored(self.texts[slot].id), &mut self.texts[slot].body) {
                (Some(stored), body) => *body = stored,
                (None, body @ Body::Stored(_)) => *body = Body::Unread,
                (None, _) => {}
            }
            self.register(slot);
        }
    }

    fn stored(&self, id: TextId) -> Option<Body> {
        self.snapshot.texts.get(&id.stored_with(self.analyzer)).cloned().map(Body::Stored)
    }

    fn unstored(&self) -> impl Iterator<Item = &Text> {
        self.unstored.iter().map(|&slot| &self.texts[slot])
    }

    fn remove(&mut self, key: &SourceKey) -> Option<Text> {
        let slot = self.slots.remove(key)?;
        let last = self.texts.len() - 1;
        self.unregister(slot);
        if slot != last {
            self.unregister(last);
            self.texts.swap(slot, last);
            self.slots.insert(self.texts[slot].key.clone(), slot);
            self.register(slot);
        }
        self.texts.pop()
    }

    /// Measures a text, and enters it in the tables that spare a search from visiting every text.
    fn register(&mut self, slot: usize) {
        let text = &mut self.texts[slot];
        text.size = Size::of(&text.key, text.passages(&self.snapshot));
        self.totals.add(text);
        match &text.body {
            Body::Stored(stored) => {
                self.stored_slots[stored.number as usize] = slot as u32;
                self.stored_sizes[stored.number as usize] = text.size;
            }
            _ => _ = self.unstored.insert(slot),
        }
    }

    fn unregister(&mut self, slot: usize) {
        let text = &self.texts[slot];
        self.totals.subtract(text);
        match &text.body {
            Body::Stored(stored) => self.stored_slots[stored.number as usize] = NO_TEXT,
            _ => _ = self.unstored.remove(&slot),
        }
    }
}
