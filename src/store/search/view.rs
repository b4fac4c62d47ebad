//! The part of an index that one search may see, and where a term occurs in it.
//!
//! Every statistic is counted over that part alone. So a search as of chapter N gives the same
//! result whatever was written later, and however much of the book has reached the disk.

use tantivy::postings::TermInfo;

use super::index::{Body, Fresh, NO_TEXT, Size, Text, Totals};
use super::passages::{Passage, REPEAT_MARK};
use super::store::Segment;
use super::{Analyzer, Index, Result, TextId};
use crate::story::{DocumentKey, Position, SourceKey};

/// A view numbers its texts: first the stored ones, as the snapshot does, then those in memory.
pub struct View<'i> {
    pub(super) index: &'i Index,
    /// By text number, the slot in [`Index::texts`], or [`NO_TEXT`] if the view hides the text.
    slots: Vec<u32>,
    /// The texts in memory, each with its number.
    fresh: Vec<(u32, &'i Fresh)>,
    pub(super) totals: Totals,
}

/// A term's occurrences in one text.
#[derive(Clone, Copy, Default)]
pub(super) struct TextPosting {
    pub text: u32,
    pub count: u32,
    /// How many passages have the term.
    pub passages: u32,
}

/// A term's occurrences in one passage.
#[derive(Clone, Copy)]
pub(super) struct Posting {
    pub text: u32,
    /// Counted from the start of the text.
    pub passage: u32,
    pub count: u32,
}

impl Posting {
    pub fn place(&self) -> (u32, u32) {
        (self.text, self.passage)
    }
}

impl Index {
    /// The texts that `is_visible` accepts. It is asked about every text of the book.
    pub fn view(&self, is_visible: impl Fn(&SourceKey, Position) -> bool) -> View<'_> {
        let mut view = self.full_view();
        for slot in view.slots.iter_mut().filter(|slot| **slot != NO_TEXT) {
            let text = &self.texts[*slot as usize];
            if !is_visible(&text.key, text.position) {
                view.totals.subtract(text);
                *slot = NO_TEXT;
            }
        }
        view.fresh.retain(|(number, _)| view.slots[*number as usize] != NO_TEXT);
        view
    }

    /// The chapters' texts up to `at`.
    pub fn prose_up_to(&self, at: Position) -> View<'_> {
        self.view(|key, position| {
            position <= at && matches!(key, SourceKey::Document(DocumentKey::Text(_)))
        })
    }

    pub fn full_view(&self) -> View<'_> {
        let mut slots = Vec::with_capacity(self.stored_slots.len() + self.unstored.len());
        slots.extend(&self.stored_slots);
        let mut fresh = Vec::new();
        for &slot in &self.unstored {
            if let Body::Fresh(body) = &self.texts[slot].body {
                fresh.push((slots.len() as u32, &**body));
                slots.push(slot as u32);
            }
        }
        View { index: self, slots, fresh, totals: self.totals }
    }
}

impl<'i> View<'i> {
    pub fn analyzer(&self) -> Analyzer {
        self.index.analyzer()
    }

    /// The one of `terms` that the fewest texts have.
    pub fn rarest<'t>(
        &self,
        terms: impl Iterator<Item = &'t String>,
    ) -> Result<Option<&'t String>> {
        let (mut counted, mut texts) = (Vec::new(), Vec::new());
        for term in terms {
            self.look_up(term)?.counts(usize::MAX, &mut texts)?;
            counted.push((texts.len(), term));
        }
        Ok(counted.into_iter().min().map(|(_, term)| term))
    }

    /// The texts that have all of `terms` in one passage, once for each such passage.
    pub fn texts_with_all(&self, terms: &[String]) -> Result<Vec<&'i SourceKey>> {
        let passages = self.passages_with_all(terms)?;
        Ok(passages.iter().map(|posting| &self.text(posting.text).key).collect())
    }

    pub fn ids(&self) -> impl Iterator<Item = (&'i SourceKey, TextId)> {
        self.texts().map(|(_, text)| (&text.key, text.id))
    }

    /// The visible texts with their numbers.
    pub(super) fn texts(&self) -> impl Iterator<Item = (u32, &'i Text)> {
        let numbers = (0..self.slots.len() as u32).filter(|&number| self.is_visible(number));
        numbers.map(|number| (number, self.text(number)))
    }

    /// One more than the highest text number.
    pub(super) fn number_limit(&self) -> usize {
        self.slots.len()
    }

    pub(super) fn text(&self, number: u32) -> &'i Text {
        &self.index.texts[self.slots[number as usize] as usize]
    }

    pub(super) fn size(&self, number: u32) -> Size {
        let stored = self.index.stored_sizes.get(number as usize);
        stored.map_or_else(|| self.text(number).size, |size| *size)
    }

    pub(super) fn passages(&self, number: u32) -> &'i [Passage] {
        self.text(number).passages(&self.index.snapshot)
    }

    fn is_visible(&self, number: u32) -> bool {
        self.slots.get(number as usize).is_some_and(|&slot| slot != NO_TEXT)
    }

    pub(super) fn look_up<'v>(&'v self, term: &str) -> Result<Postings<'v>> {
        let mut stored = Vec::new();
        for segment in &self.index.snapshot.segments {
            stored.extend(segment.look_up(term)?.map(|info| (segment, info)));
        }
        Ok(Postings { view: self, term: term.to_owned(), stored })
    }
}

/// A term that has been looked up in every segment.
pub(super) struct Postings<'v> {
    view: &'v View<'v>,
    term: String,
    stored: Vec<(&'v Segment, TermInfo)>,
}

impl Postings<'_> {
    pub fn term(&self) -> &str {
        &self.term
    }

    /// How many stored texts have the term, visible or not.
    pub fn stored_count(&self) -> usize {
        self.stored.iter().map(|(_, info)| info.doc_freq as usize).sum()
    }

    /// Replaces `found` with the visible texts that have the term, in order. It may stop early
    /// once there are more than `max`.
    pub fn in_texts(&self, max: usize, found: &mut Vec<TextPosting>) -> Result<()> {
        self.counts(max, found)?;
        if found.len() > max || found.iter().all(|posting| posting.count == 1) {
            return Ok(());
        }
        let mut repeats = Vec::new();
        self.view.look_up(&format!("{}{REPEAT_MARK}", self.term))?.counts(max, &mut repeats)?;
        // A table by text number is filled and read several times faster than two lists are merged.
        let mut by_text = self.view.index.repeats.take();
        by_text.resize(self.view.number_limit(), 0);
        repeats.iter().for_each(|repeat| by_text[repeat.text as usize] = repeat.count);
        // Every text with a repeat is in `found`, so this leaves only zeros.
        for posting in found {
            let repeats = std::mem::take(&mut by_text[posting.text as usize]);
            posting.passages = posting.count.saturating_sub(repeats);
        }
        self.view.index.repeats.set(by_text);
        Ok(())
    }

    /// As [`Self::in_texts`], but takes each occurrence to be in a passage of its own.
    pub fn counts(&self, max: usize, found: &mut Vec<TextPosting>) -> Result<()> {
        found.clear();
        for (segment, info) in &self.stored {
            let mut block = segment.counts(info)?;
            while !block.docs().is_empty() {
                // Hidden and visible texts alternate, so a branch here would be mispredicted often.
                let mut end = found.len();
                found.resize(end + block.docs().len(), TextPosting::default());
                for (document, &count) in block.docs().iter().zip(block.freqs()) {
                    let text = segment.texts.start + document;
                    found[end] = TextPosting { text, count, passages: count };
                    end += usize::from(self.view.is_visible(text));
                }
                found.truncate(end);
                if end > max {
                    return Ok(());
                }
                block.advance();
            }
        }
        let hash = Fresh::hash(&self.term);
        for &(text, fresh) in &self.view.fresh {
            let count = fresh.occurrences(hash).count() as u32;
            found.extend((count > 0).then_some(TextPosting { text, count, passages: count }));
        }
        Ok(())
    }

    /// The passages of `texts` that have the term. Both lists are in order.
    pub fn in_passages(&self, texts: &[u32]) -> Result<Vec<Posting>> {
        let mut found: Vec<Posting> = Vec::with_capacity(texts.len());
        let mut add = |text, passage| match found.last_mut() {
            Some(last) if last.place() == (text, passage) => last.count += 1,
            _ => found.push(Posting { text, passage, count: 1 }),
        };
        for (segment, info) in &self.stored {
            segment.occurrences(info, texts, &mut add)?;
        }
        let hash = Fresh::hash(&self.term);
        for &(text, fresh) in &self.view.fresh {
            if texts.last() >= Some(&text) && texts.binary_search(&text).is_ok() {
                fresh.occurrences(hash).for_each(|passage| add(text, passage));
            }
        }
        Ok(found)
    }
}
