//! The sentences of the candidate passages, in story order.

use std::collections::BTreeSet;

use super::cues::{CueFinder, Cues};
use super::sentences::sentences;
use super::terms::{TermId, Terms};
use crate::book::{Reader, Result};
use crate::prose::Span;
use crate::store::search::{Corpus, PassageId};
use crate::story::{ChapterName, DocumentKey};
use crate::text::is_letter;

pub struct Source {
    pub name: ChapterName,
    pub text: String,
    /// 1 for the book's first chapter.
    pub place: usize,
    /// 1 for the chapter just before the one that is read.
    pub distance: usize,
}

pub struct Sentence {
    /// An index into [`Pool::sources`].
    pub source: usize,
    pub passage: PassageId,
    pub span: Span,
    /// Whether only space and punctuation lie between it and the sentence before it in the pool.
    pub follows: bool,
    pub cues: Cues,
    pub terms: Vec<TermId>,
}

#[derive(Default)]
pub struct Pool {
    pub sources: Vec<Source>,
    pub sentences: Vec<Sentence>,
}

impl Pool {
    /// A sentence that gives a hidden secret away is left out, since even its place would be a hint.
    pub fn read(
        book: &Reader,
        corpus: &Corpus<'_, '_>,
        passages: &BTreeSet<PassageId>,
        terms: &Terms,
    ) -> Result<Self> {
        let (redactor, finder) = (book.redactor()?, CueFinder::of(book.meta.language));
        let located = passages.iter().filter_map(|&id| Some((id, corpus.locate(id)?)));
        let located: Vec<_> = located.collect();
        let mut pool = Self::default();
        for in_chapter in located.chunk_by(|(_, a), (_, b)| a.0 == b.0) {
            let (_, (index, chapter, _)) = in_chapter[0];
            let text = book.db.text(&DocumentKey::Text(chapter))?.unwrap_or_default();
            let mut end = None;
            for (passage, (.., within)) in in_chapter {
                for span in sentences(&text, within.clone()) {
                    let sentence = &text[span.clone()];
                    if !redactor.is_empty() && redactor.gives_away("", sentence) {
                        continue;
                    }
                    let gap = end.replace(span.end).and_then(|end| text.get(end..span.start));
                    pool.sentences.push(Sentence {
                        source: pool.sources.len(),
                        passage: *passage,
                        follows: gap.is_some_and(|gap| !gap.contains(is_letter)),
                        cues: finder.cues(sentence),
                        terms: terms.find(sentence),
                        span,
                    });
                }
            }
            let name = book.db.chapter_by_id(chapter)?.slot.name;
            let distance = corpus.chapter_count() - index;
            pool.sources.push(Source { name, text, place: index + 1, distance });
        }
        Ok(pool)
    }

    pub fn text(&self, index: usize) -> &str {
        let sentence = &self.sentences[index];
        &self.sources[sentence.source].text[sentence.span.clone()]
    }

    /// What lies between a sentence and the one before it, if it follows that one.
    pub fn gap_before(&self, index: usize) -> Option<&str> {
        let sentence = self.sentences.get(index).filter(|sentence| sentence.follows)?;
        let end = self.sentences[index.checked_sub(1)?].span.end;
        Some(&self.sources[sentence.source].text[end..sentence.span.start])
    }

    /// The unbroken run of sentences from `before` before `index` to `after` after it.
    pub fn around(&self, index: usize, before: usize, after: usize) -> std::ops::Range<usize> {
        let follows = |at: &usize| self.sentences.get(*at).is_some_and(|it| it.follows);
        let back = (0..=index).rev().take(before).take_while(follows).count();
        index - back..index + 1 + (index + 1..).take(after).take_while(follows).count()
    }
}
