//! The texts that a book has now, and where the terms of each are: on disk, or still in memory.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use foldhash::{HashMap, HashSet};

use super::store::{Passage, Snapshot, Stored};
use super::{Analyzer, Batch, Store, TextId, passages};
use crate::story::{Position, Source, SourceKey};

/// Of a [`Fresh`] entry: more than the passages of the longest text.
const PASSAGE_BITS: u32 = 20;

pub(super) const NOBODY: u32 = u32::MAX;

pub struct Index {
    pub(super) analyzer: Analyzer,
    pub(super) snapshot: Snapshot,
    pub(super) texts: Vec<Text>,
    places: HashMap<SourceKey, usize>,
    /// For each stored passage the place of its text, or [`NOBODY`].
    pub(super) owners: Vec<u32>,
    /// The places of the texts that are not stored.
    unstored: BTreeSet<usize>,
}

pub(super) struct Text {
    pub key: SourceKey,
    pub position: Position,
    pub id: TextId,
    /// Its [`SourceKind`](crate::story::SourceKind), as an index.
    pub kind: u8,
    bytes: u32,
    pub body: Body,
}

impl Text {
    /// In characters and words.
    pub fn length(&self) -> u32 {
        match &self.body {
            Body::Unread => 0,
            Body::Fresh(fresh) => fresh.passages.iter().map(|passage| passage.length).sum(),
            Body::Stored(stored) => stored.length,
        }
    }
}

pub(super) enum Body {
    Unread,
    Fresh(Box<Fresh>),
    Stored(Stored),
}

/// A text that is searched in memory until it is stored, so that no write waits for tantivy.
pub(super) struct Fresh {
    pub passages: Vec<Passage>,
    /// For each use of a term, its hash above the passage's number. Sorted.
    uses: Vec<u64>,
}

impl Fresh {
    pub fn hash(term: &str) -> u64 {
        foldhash::quality::FixedState::default().hash_one(term) << PASSAGE_BITS
    }

    fn of(text: &str, analyzer: Analyzer) -> Self {
        let mut uses = Vec::new();
        let passages = (0..).zip(passages(text)).map(|(number, span)| {
            Passage::read(text, span, analyzer, |term| uses.push(Self::hash(term) | number))
        });
        let passages = passages.collect();
        uses.sort_unstable();
        uses.shrink_to_fit();
        Self { passages, uses }
    }

    /// The passages that have the term with this hash, and how often.
    pub fn postings(&self, hash: u64) -> impl Iterator<Item = (u32, u32)> {
        let rest = &self.uses[self.uses.partition_point(|&used| used < hash)..];
        let runs = rest.chunk_by(|a, b| a == b).map(move |run| (run[0] - hash, run.len() as u32));
        runs.map_while(|(number, count)| {
            (number < 1 << PASSAGE_BITS).then_some((number as u32, count))
        })
    }
}

impl Index {
    pub fn open(store: &Store, analyzer: Analyzer) -> Self {
        let snapshot = store.open();
        let owners = vec![NOBODY; snapshot.passages.len()];
        let (texts, places, unstored) = Default::default();
        Self { analyzer, snapshot, texts, places, owners, unstored }
    }

    pub fn analyzer(&self) -> Analyzer {
        self.analyzer
    }

    pub fn texts(&self) -> impl Iterator<Item = (&SourceKey, TextId)> {
        self.texts.iter().map(|text| (&text.key, text.id))
    }

    pub fn id_of(&self, key: &SourceKey) -> Option<TextId> {
        self.places.get(key).map(|&place| self.texts[place].id)
    }

    pub fn put(&mut self, source: Source) {
        let id = TextId::of(&source);
        let body = match self.remove(&source.key) {
            Some(old) if old.id == id => old.body,
            _ => self.stored(id).unwrap_or(Body::Unread),
        };
        let Source { key, position, bytes, .. } = source;
        let (place, kind) = (self.texts.len(), key.kind().map_or(0, |kind| kind as u8));
        self.places.insert(key.clone(), place);
        self.texts.push(Text { key, position, id, kind, bytes: bytes as u32, body });
        self.enrol(place);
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
        if let Some(&place) = self.places.get(key).filter(|place| self.unstored.contains(place)) {
            self.texts[place].body = Body::Fresh(Box::new(Fresh::of(text, self.analyzer)));
        }
    }

    pub fn unstored_bytes(&self) -> usize {
        self.unstored().map(|text| text.bytes as usize).sum()
    }

    /// What would bring the store level, or nearer to it by about `bytes`.
    pub fn batch<E>(
        &self,
        bytes: usize,
        text_of: impl Fn(&SourceKey) -> Result<String, E>,
    ) -> Result<Batch, E> {
        let stored_as = |text: &Text| text.id.under(self.analyzer);
        let (mut add, mut taken) = (Vec::new(), 0);
        for text in self.unstored() {
            if taken >= bytes {
                break;
            }
            taken += text.bytes as usize;
            add.push((stored_as(text), text_of(&text.key)?));
        }
        let current: HashSet<TextId> = self.texts.iter().map(stored_as).collect();
        let remove = self.snapshot.texts.keys().filter(|id| !current.contains(id)).copied();
        Ok(Batch { is_bulk: false, analyzer: self.analyzer, add, remove: remove.collect() })
    }

    /// Goes on with another commit of the store, newer or older.
    pub fn adopt(&mut self, snapshot: Snapshot) {
        self.owners = vec![NOBODY; snapshot.passages.len()];
        self.snapshot = snapshot;
        self.unstored.clear();
        for place in 0..self.texts.len() {
            match (self.stored(self.texts[place].id), &mut self.texts[place].body) {
                (Some(stored), body) => *body = stored,
                (None, body @ Body::Stored(_)) => *body = Body::Unread,
                (None, _) => {}
            }
            self.enrol(place);
        }
    }

    fn stored(&self, id: TextId) -> Option<Body> {
        self.snapshot.texts.get(&id.under(self.analyzer)).cloned().map(Body::Stored)
    }

    fn unstored(&self) -> impl Iterator<Item = &Text> {
        self.unstored.iter().map(|&place| &self.texts[place])
    }

    fn remove(&mut self, key: &SourceKey) -> Option<Text> {
        let (place, last) = (self.places.remove(key)?, self.texts.len() - 1);
        self.set_owner(place, NOBODY);
        self.unstored.remove(&place);
        self.unstored.remove(&last);
        let removed = self.texts.swap_remove(place);
        if let Some(moved) = self.texts.get(place).and_then(|text| self.places.get_mut(&text.key)) {
            *moved = place;
            self.enrol(place);
        }
        Some(removed)
    }

    /// Notes where the terms of the text at `place` are, so that no search has to find out.
    fn enrol(&mut self, place: usize) {
        match self.texts[place].body {
            Body::Stored(_) => self.set_owner(place, place as u32),
            _ => _ = self.unstored.insert(place),
        }
    }

    fn set_owner(&mut self, place: usize, owner: u32) {
        if let Body::Stored(Stored { passages, .. }) = &self.texts[place].body {
            self.owners[passages.start as usize..passages.end as usize].fill(owner);
        }
    }
}
