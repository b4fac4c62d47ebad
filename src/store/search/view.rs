//! The part of an index that one search may see.
//!
//! Every statistic is counted over that part alone. So a search as of chapter N gives the same
//! result whatever was written later, and however much of the book has reached the disk.

use std::ops::Range;

use strum::VariantArray;

use super::index::{Body, Fresh, Text};
use super::store::Passage;
use super::{Index, Result, TextId};
use crate::story::{Position, SourceKey, SourceKind};

/// One passage that has a term.
#[derive(Clone, Copy, Default)]
pub(super) struct Posting {
    pub passage: u32,
    /// The place of its text in the index.
    pub owner: u32,
    pub count: u32,
}

pub struct View<'i> {
    pub(super) index: &'i Index,
    /// For each text of the index.
    seen: Vec<bool>,
    /// The texts in memory, each with its place and first passage. They are numbered on from those on disk.
    fresh: Vec<(&'i Fresh, u32, u32)>,
    fresh_passages: Vec<Passage>,
    /// How many passages are seen.
    pub(super) count: u32,
    /// For each kind of text, their length and their number.
    pub(super) kinds: [(u64, u32); SourceKind::VARIANTS.len()],
}

impl Index {
    pub fn view(&self, sees: impl Fn(&SourceKey, Position) -> bool) -> View<'_> {
        let mut view = View {
            index: self,
            seen: vec![false; self.texts.len()],
            fresh: Vec::new(),
            fresh_passages: Vec::new(),
            count: 0,
            kinds: Default::default(),
        };
        for (place, text) in self.texts.iter().enumerate() {
            view.count += match &text.body {
                _ if !sees(&text.key, text.position) => continue,
                Body::Unread => continue,
                Body::Stored(stored) => stored.passages.end - stored.passages.start,
                Body::Fresh(fresh) => {
                    view.fresh.push((fresh, place as u32, view.numbered() as u32));
                    view.fresh_passages.extend(&fresh.passages);
                    fresh.passages.len() as u32
                }
            };
            view.seen[place] = true;
            let (length, number) = &mut view.kinds[usize::from(text.kind)];
            (*length, *number) = (*length + u64::from(text.length()), *number + 1);
        }
        view
    }
}

impl<'i> View<'i> {
    pub fn ids(&self) -> impl Iterator<Item = (&'i SourceKey, TextId)> {
        self.texts().map(|text| (&text.key, text.id))
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &'i Text> {
        self.index.texts.iter().zip(&self.seen).filter(|(_, seen)| **seen).map(|(text, _)| text)
    }

    pub(super) fn text(&self, owner: u32) -> &'i Text {
        &self.index.texts[owner as usize]
    }

    /// How many passages have a number, seen or not.
    pub(super) fn numbered(&self) -> usize {
        self.index.owners.len() + self.fresh_passages.len()
    }

    /// In the order of their numbers.
    pub(super) fn passages(&self) -> [&[Passage]; 2] {
        [&self.index.snapshot.passages, &self.fresh_passages]
    }

    pub(super) fn passage(&self, number: u32) -> Passage {
        let [stored, fresh] = self.passages();
        *stored.get(number as usize).unwrap_or_else(|| &fresh[number as usize - stored.len()])
    }

    pub(super) fn passages_of(&self, owner: u32) -> Range<u32> {
        if let Body::Stored(stored) = &self.text(owner).body {
            return stored.passages.clone();
        }
        let found = self.fresh.binary_search_by_key(&owner, |(_, place, _)| *place);
        let numbers =
            |(fresh, _, first): (&Fresh, _, u32)| first..first + fresh.passages.len() as u32;
        found.map_or(0..0, |at| numbers(self.fresh[at]))
    }

    /// Replaces `found`, in no order. If there are over `most`, it may stop before it has them all.
    pub(super) fn postings(&self, term: &str, most: usize, found: &mut Vec<Posting>) -> Result<()> {
        found.clear();
        let seen = |(passage, count): (u32, u32)| {
            let owner = *self.index.owners.get(passage as usize)?;
            self.seen.get(owner as usize)?.then_some(Posting { passage, owner, count })
        };
        for segment in &self.index.snapshot.segments {
            segment.postings(term, seen, most, found)?;
            if found.len() > most {
                return Ok(());
            }
        }
        let hash = Fresh::hash(term);
        for &(fresh, owner, first) in &self.fresh {
            let posting = |(number, count)| Posting { passage: first + number, owner, count };
            found.extend(fresh.postings(hash).map(posting));
        }
        Ok(())
    }
}
