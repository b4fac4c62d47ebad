//! The passages of a view, numbered in story order, and which of them have each of many terms.

use foldhash::HashMap;

use super::view::View;
use super::{Error, Result, TextId};
use crate::prose::Span;
use crate::story::ChapterId;

/// A shorter book counts as this long, or none of its words would be rare.
const MIN_PASSAGES: u32 = 30;
/// A term in more texts than this is not counted, and is taken to be in a quarter of the passages.
const MAX_TEXTS: usize = 1000;
/// How many occurrences are read for all the terms together, so that a long book costs no more.
const MAX_OCCURRENCES: u32 = 100_000;

/// A passage's number. Earlier passages have lower ones.
pub type PassageId = u32;

pub struct Corpus<'v, 'i> {
    view: &'v View<'i>,
    /// In story order: each chapter's first passage, and the number of its text in the view.
    chapters: Vec<(PassageId, u32)>,
    /// By the number of a text in the view.
    first_passage: Vec<PassageId>,
    text_numbers: HashMap<ChapterId, u32>,
}

/// How a term is spread over the passages.
#[derive(Default)]
pub struct Spread {
    /// Near 1 if one passage has it, and 0 if all do.
    pub rarity: f32,
    pub count: u32,
    /// In order. Empty if they were not asked for, or are too many.
    pub passages: Vec<PassageId>,
}

impl<'i> View<'i> {
    /// The view must have only chapters' texts.
    pub fn corpus(&self) -> Corpus<'_, 'i> {
        let mut texts: Vec<_> =
            self.texts().map(|(number, text)| (text.position, number)).collect();
        texts.sort_unstable();
        let mut corpus = Corpus {
            view: self,
            chapters: Vec::with_capacity(texts.len()),
            first_passage: vec![0; self.number_limit()],
            text_numbers: HashMap::default(),
        };
        let mut next = 0;
        for (_, number) in texts {
            corpus.chapters.push((next, number));
            corpus.first_passage[number as usize] = next;
            corpus.text_numbers.extend(self.text(number).key.chapter().map(|id| (id, number)));
            next += self.passages(number).len() as u32;
        }
        corpus
    }
}

impl Corpus<'_, '_> {
    pub fn passage_count(&self) -> usize {
        self.view.totals.passages as usize
    }

    pub fn chapter_count(&self) -> usize {
        self.chapters.len()
    }

    /// Each term comes with whether its passages are wanted. The rarest get theirs first.
    pub fn spreads<'t>(&self, terms: impl Iterator<Item = (&'t str, bool)>) -> Result<Vec<Spread>> {
        let total = self.view.totals.passages.max(MIN_PASSAGES);
        let rarity = |passages: u32| {
            ((total + 1) as f32 / (passages.min(total) as f32 + 0.5)).ln() / (total as f32).ln()
        };
        let (mut spreads, mut wanted, mut texts) = (Vec::new(), Vec::new(), Vec::new());
        for (term, wants_passages) in terms {
            let postings = self.view.look_up(term)?;
            postings.counts(MAX_TEXTS, &mut texts)?;
            let is_common = texts.len() > MAX_TEXTS;
            let count =
                if is_common { total / 4 } else { texts.iter().map(|text| text.count).sum() };
            if wants_passages && !is_common && count > 0 {
                let numbers: Vec<u32> = texts.iter().map(|posting| posting.text).collect();
                wanted.push((count, spreads.len(), postings, numbers));
            }
            spreads.push(Spread { rarity: rarity(count), count, passages: Vec::new() });
        }
        wanted.sort_by_key(|(count, ..)| *count);
        let mut left = MAX_OCCURRENCES;
        for (count, index, postings, numbers) in wanted {
            let Some(rest) = left.checked_sub(count) else { break };
            left = rest;
            let found = postings.in_passages(&numbers)?.into_iter();
            let ids = found.map(|found| self.first_passage[found.text as usize] + found.passage);
            let mut passages: Vec<_> = ids.collect();
            passages.sort_unstable();
            if passages.last().is_some_and(|&last| last >= self.view.totals.passages) {
                return Err(Error::Damaged);
            }
            spreads[index] = Spread { rarity: rarity(passages.len() as u32), count, passages };
        }
        Ok(spreads)
    }

    /// The passages of the chapter at `index`, counted from 0 in story order.
    pub fn passages_of(&self, index: usize) -> std::ops::Range<PassageId> {
        let first = |index: usize| {
            self.chapters.get(index).map_or(self.view.totals.passages, |(first, _)| *first)
        };
        first(index)..first(index + 1)
    }

    /// The index of a passage's chapter, that chapter, and the passage's place in its text.
    pub fn locate(&self, passage: PassageId) -> Option<(usize, ChapterId, Span)> {
        let index = self.chapters.partition_point(|(first, _)| *first <= passage).checked_sub(1)?;
        let (first, number) = self.chapters[index];
        let span = self.view.passages(number).get((passage - first) as usize)?.span();
        Some((index, self.view.text(number).key.chapter()?, span))
    }

    /// The passage that has the byte at `offset` of a chapter's text.
    pub fn passage_at(&self, chapter: ChapterId, offset: usize) -> Option<PassageId> {
        let number = *self.text_numbers.get(&chapter)?;
        let index = self.view.passages(number).iter().position(|it| it.span().contains(&offset))?;
        Some(self.first_passage[number as usize] + index as u32)
    }

    pub(super) fn chapters_by_text(&self) -> HashMap<TextId, ChapterId> {
        self.view.ids().filter_map(|(key, id)| Some((id, key.chapter()?))).collect()
    }
}
