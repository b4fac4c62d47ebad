//! The part of an index that one search may see.
//!
//! Every statistic is counted over that part alone. So a search as of chapter N gives the same
//! result whatever was written later, and however much of the book has reached the disk.

use std::ops::Range;

use super::index::{Body, Fresh, Text};
use super::store::{Passage, Posting};
use super::{Index, Result, TextId};
use crate::story::{Position, SourceKey};

const UNSEEN: u32 = u32::MAX;

pub struct View<'i> {
    index: &'i Index,
    pub(super) texts: Vec<Seen<'i>>,
    /// The texts in memory, each with its first passage. They are numbered on from those on disk.
    fresh: Vec<(&'i Fresh, u32)>,
    fresh_passages: Vec<Passage>,
    /// For each passage its place in `texts`.
    pub(super) owners: Vec<u32>,
    /// How many passages are seen.
    pub(super) count: u32,
}

pub(super) struct Seen<'i> {
    pub text: &'i Text,
    pub passages: Range<u32>,
    pub length: u32,
}

impl Index {
    pub fn view(&self, sees: impl Fn(&SourceKey, Position) -> bool) -> View<'_> {
        let mut view = View {
            index: self,
            texts: Vec::with_capacity(self.texts.len()),
            fresh: Vec::new(),
            fresh_passages: Vec::new(),
            owners: vec![UNSEEN; self.snapshot.passages.len()],
            count: 0,
        };
        for text in self.texts.iter().filter(|text| sees(&text.key, text.position)) {
            let (passages, length) = match &text.body {
                Body::Unread => continue,
                Body::Stored(stored) => (stored.passages.clone(), stored.length),
                Body::Fresh(fresh) => {
                    let first = view.owners.len();
                    view.owners.resize(first + fresh.passages.len(), UNSEEN);
                    view.fresh.push((fresh, first as u32));
                    view.fresh_passages.extend(&fresh.passages);
                    let length = fresh.passages.iter().map(|passage| passage.length).sum();
                    (first as u32..view.owners.len() as u32, length)
                }
            };
            view.owners[passages.start as usize..passages.end as usize]
                .fill(view.texts.len() as u32);
            view.count += passages.end - passages.start;
            view.texts.push(Seen { text, passages, length });
        }
        view
    }
}

impl<'i> View<'i> {
    pub fn texts(&self) -> impl Iterator<Item = (&'i SourceKey, TextId)> {
        self.texts.iter().map(|seen| (&seen.text.key, seen.text.id))
    }

    pub(super) fn passage(&self, number: u32) -> Passage {
        let stored = &self.index.snapshot.passages;
        let fresh = || &self.fresh_passages[number as usize - stored.len()];
        *stored.get(number as usize).unwrap_or_else(fresh)
    }

    /// Seen or not, in the order of their numbers.
    pub(super) fn passages(&self) -> [&[Passage]; 2] {
        [&self.index.snapshot.passages, &self.fresh_passages]
    }

    pub(super) fn owner(&self, passage: u32) -> &Seen<'i> {
        &self.texts[self.owners[passage as usize] as usize]
    }

    /// In no order. If there are over `most`, it may stop before it has them all.
    pub(super) fn postings(&self, term: &str, most: usize) -> Result<Vec<Posting>> {
        let is_seen =
            |passage: u32| self.owners.get(passage as usize).is_some_and(|own| *own != UNSEEN);
        let mut found = Vec::new();
        for segment in &self.index.snapshot.segments {
            segment.postings(term, is_seen, most, &mut found)?;
            if found.len() > most {
                return Ok(found);
            }
        }
        let hash = Fresh::hash(term);
        for (fresh, first) in &self.fresh {
            found.extend(fresh.postings(hash).map(|(number, count)| (first + number, count)));
        }
        Ok(found)
    }
}
