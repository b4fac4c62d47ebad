//! A token with access to its clause, its sentence and its neighbours.

use std::ops::Deref;

use super::{Class, Classes, Clause, Document, Frame, Mood, Sentence, Token};
use crate::text::Language;

#[derive(Clone, Copy)]
pub struct Word<'d, P> {
    document: &'d Document<'d, P>,
    index: usize,
}

impl<P> Deref for Word<'_, P> {
    type Target = Token<P>;

    fn deref(&self) -> &Token<P> {
        &self.document.tokens[self.index]
    }
}

impl<'d, P: Copy> Word<'d, P> {
    pub(super) fn new(document: &'d Document<'d, P>, index: usize) -> Self {
        Self { document, index }
    }

    pub fn text(self) -> &'d str {
        self.document.slice(&self.span)
    }

    pub fn folded(self) -> &'d str {
        &self.document.folded[self.span.clone()]
    }

    pub fn language(self) -> Language {
        self.document.language
    }

    pub fn is_english(self) -> bool {
        self.language() == Language::English
    }

    pub fn is_japanese(self) -> bool {
        self.language() == Language::Japanese
    }

    pub fn clause(self) -> &'d Clause<P> {
        &self.document.clauses[self.document.tokens[self.index].clause]
    }

    pub fn sentence(self) -> &'d Sentence {
        &self.document.sentences[self.clause().sentence]
    }

    /// Whether the sentences from `back` before its own to `ahead` after have any of `classes`.
    pub fn is_near(self, classes: impl Into<Classes>, back: usize, ahead: usize) -> bool {
        !self.document.around(self.clause().sentence, back, ahead).is_disjoint(classes.into())
    }

    pub fn frame(self) -> Frame {
        if self.mood == Mood::Real { self.sentence().frame } else { Frame::Suspended }
    }

    /// The words before it in its clause, the nearest first.
    pub fn before(self) -> impl Iterator<Item = Self> + Clone {
        self.document.words_at(self.clause().tokens.start..self.index).rev()
    }

    /// The words after it in its clause, without the closing punctuation.
    pub fn after(self) -> impl Iterator<Item = Self> + Clone {
        let words = self.document.words_at(self.index + 1..self.clause().tokens.end);
        words.filter(|word| !word.is(Class::Pause))
    }

    pub fn earlier_in_sentence(self) -> impl Iterator<Item = Self> + Clone {
        self.document.words_at(self.sentence().tokens.start..self.index).rev()
    }

    pub fn later_in_sentence(self) -> impl Iterator<Item = Self> + Clone {
        self.document.words_at(self.index + 1..self.sentence().tokens.end)
    }

    /// The words of the sentences from `back` before its own to `ahead` after.
    pub fn neighbours(self, back: usize, ahead: usize) -> impl Iterator<Item = Self> + Clone {
        let sentences = &self.document.sentences;
        let index = self.clause().sentence;
        let first = &sentences[index.saturating_sub(back)];
        let last = &sentences[(index + ahead).min(sentences.len() - 1)];
        self.document.words_at(first.tokens.start..last.tokens.end)
    }

    pub fn is_beside_quote(self) -> bool {
        let index = self.clause().sentence;
        let mut near = self.document.sentences.iter().take(index + 2).skip(index.saturating_sub(1));
        near.any(|sentence| sentence.line.is_some())
    }

    pub fn follows(self, classes: impl Into<Classes>) -> bool {
        self.before().next().is_some_and(|word| word.is(classes))
    }

    pub fn precedes(self, classes: impl Into<Classes>) -> bool {
        self.after().next().is_some_and(|word| word.is(classes))
    }

    /// The words between its clause's subject and itself, the nearest first.
    pub fn since_subject(self) -> impl Iterator<Item = Self> + Clone {
        self.document.words_at(self.clause().predicate.min(self.index)..self.index).rev()
    }

    pub(super) fn precedes_subject(self) -> bool {
        self.index < self.clause().predicate
    }

    pub fn is_narrated(self) -> bool {
        self.sentence().line.is_none()
    }
}
