//! A chapter split into sentences, clauses and tokens.

use std::ops::Range;

use super::lexicon::Class::{self, *};
use super::lexicon::Classes;
use super::tokens::{self, Token};
use super::{
    Frame, Line, Names, Scan, Span, Who, Word, frames, moods, quotes, sentences, speakers, subjects,
};
use crate::text::{Language, is_letter};

// Longer sentences and clauses are split, which bounds the work for each token.
/// In bytes.
const MAX_SENTENCE_LEN: usize = 1500;
/// In tokens.
const MAX_CLAUSE_LEN: usize = 48;

/// What the parser needs to know from the book's records.
pub struct Context<'a, P> {
    /// `Class::Male` or `Class::Female`, where it is on file.
    pub gender: &'a dyn Fn(P) -> Option<Class>,
    pub viewpoint: Option<P>,
    /// The evidence of each declared change to somebody's state.
    pub changes: &'a [Span],
}

/// A sentence, or the part of one that lies inside or outside a quote.
#[derive(Clone, Debug)]
pub struct Sentence {
    pub span: Span,
    pub paragraph: usize,
    /// The line of speech that it belongs to; `None` for narration.
    pub line: Option<usize>,
    /// The classes of all its words.
    pub classes: Classes,
    pub frame: Frame,
    pub(super) tokens: Range<usize>,
    pub(super) clauses: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Clause<P> {
    /// `None` if it is a thing, or cannot be told.
    pub subject: Option<Who<P>>,
    /// Whom the narration is following, even where this clause is about a thing.
    pub topic: Option<Who<P>>,
    pub classes: Classes,
    pub(super) sentence: usize,
    pub(super) tokens: Range<usize>,
    /// The first token after the subject.
    pub(super) predicate: usize,
}

/// A parsed chapter. `P` identifies a person.
pub struct Document<'a, P> {
    pub text: &'a str,
    /// In lower case and Simplified script, with the offsets of `text`.
    pub folded: String,
    pub language: Language,
    pub sentences: Vec<Sentence>,
    pub lines: Vec<Line<P>>,
    pub(super) clauses: Vec<Clause<P>>,
    pub(super) tokens: Vec<Token<P>>,
}

impl<'a, P: Copy + Ord> Document<'a, P> {
    pub fn read(scan: Scan<'a, P>, context: &Context<'_, P>) -> Self {
        let mut document = Self::split(scan);
        moods::mark(&mut document);
        subjects::resolve(&mut document, context);
        frames::mark(&mut document, context.changes);
        document.lines = speakers::attribute(&document);
        document
    }

    /// Only splits the text. Moods, subjects, frames and speakers are left unknown.
    pub fn split(scan: Scan<'a, P>) -> Self {
        let speech = quotes::speech(scan.text, scan.language);
        let mut tokens = Vec::with_capacity(scan.text.len() / 4);
        let sentences = split_sentences(&scan, &speech, &mut tokens);
        let Scan { text, folded, language, .. } = scan;
        let (lines, clauses) = (Vec::new(), Vec::new());
        let mut document = Self { text, folded, language, sentences, lines, clauses, tokens };
        document.split_clauses();
        document
    }

    /// Parses a short text without looking for names, such as a field of a card.
    pub fn plain(text: &'a str, language: Language) -> Self {
        let context = Context { gender: &|_| None, viewpoint: None, changes: &[] };
        Self::read(Names::new(language, []).scan(text), &context)
    }

    fn split_clauses(&mut self) {
        for (index, sentence) in self.sentences.iter_mut().enumerate() {
            let (first, mut start) = (self.clauses.len(), sentence.tokens.start);
            for at in sentence.tokens.clone() {
                self.tokens[at].clause = self.clauses.len();
                let (so_far, rest) =
                    self.tokens[start..sentence.tokens.end].split_at(at + 1 - start);
                let pauses =
                    self.tokens[at].is(Pause) && rest.first().is_some_and(|next| !next.is(Pause));
                if pauses
                    || rest.is_empty()
                    || so_far.len() >= MAX_CLAUSE_LEN
                    || subjects::starts_clause(self.language, so_far, rest)
                {
                    let classes =
                        so_far.iter().fold(Classes::empty(), |all, token| all | token.classes);
                    self.clauses.push(Clause {
                        subject: None,
                        topic: None,
                        classes,
                        sentence: index,
                        tokens: start..at + 1,
                        predicate: start,
                    });
                    sentence.classes |= classes;
                    start = at + 1;
                }
            }
            sentence.clauses = first..self.clauses.len();
        }
    }
}

impl<'a, P: Copy> Document<'a, P> {
    pub fn slice(&self, span: &Span) -> &'a str {
        self.text.get(span.clone()).unwrap_or_default()
    }

    pub fn words(&self) -> impl DoubleEndedIterator<Item = Word<'_, P>> + Clone {
        self.words_at(0..self.tokens.len())
    }

    pub fn words_of(
        &self,
        sentence: &Sentence,
    ) -> impl DoubleEndedIterator<Item = Word<'_, P>> + Clone + use<'_, 'a, P> {
        self.words_at(sentence.tokens.clone())
    }

    /// The words outside speech that are of any of `classes`.
    pub fn narrated(&self, classes: impl Into<Classes>) -> impl Iterator<Item = Word<'_, P>> {
        let classes = classes.into();
        let sentences = self.narrated_sentences().filter(move |sentence| sentence.has(classes));
        sentences.flat_map(|sentence| self.words_of(sentence)).filter(move |word| word.is(classes))
    }

    pub(super) fn words_at(
        &self,
        range: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = Word<'_, P>> + Clone {
        range.map(|index| Word::new(self, index))
    }

    /// The classes of all its words.
    pub fn classes(&self) -> Classes {
        self.around(0, 0, self.sentences.len())
    }

    /// The words outside speech.
    pub fn narration(&self) -> impl Iterator<Item = Word<'_, P>> + Clone {
        self.narrated_sentences().flat_map(|sentence| self.words_of(sentence))
    }

    pub fn narrated_sentences(&self) -> impl Iterator<Item = &Sentence> + Clone {
        self.sentences.iter().filter(|sentence| sentence.line.is_none())
    }

    /// The sentence that holds the offset `at`, or else the next one.
    pub fn sentence_at(&self, at: usize) -> Option<&Sentence> {
        self.sentences.get(self.sentences.partition_point(|sentence| sentence.span.end <= at))
    }

    pub fn first_word(&self, sentence: &Sentence) -> Option<Word<'_, P>> {
        self.words_of(sentence).next()
    }

    pub(super) fn clauses_of(&self, sentence: &Sentence) -> &[Clause<P>] {
        &self.clauses[sentence.clauses.clone()]
    }

    /// Whether `sentence` ends in a colon, and so leads to what follows it.
    pub(super) fn announces(&self, sentence: &Sentence) -> bool {
        ends_in_colon(self.slice(&sentence.span))
    }

    /// The classes of the sentences from `back` before this one to `ahead` after it.
    pub fn around(&self, sentence: usize, back: usize, ahead: usize) -> Classes {
        let near =
            self.sentences.iter().take(sentence + ahead + 1).skip(sentence.saturating_sub(back));
        near.fold(Classes::empty(), |all, sentence| all | sentence.classes)
    }
}

impl<P> Clause<P> {
    /// Whether it has a word of any of `classes`.
    pub fn has(&self, classes: impl Into<Classes>) -> bool {
        !self.classes.is_disjoint(classes.into())
    }
}

impl Sentence {
    /// Whether it has a word of any of `classes`.
    pub fn has(&self, classes: impl Into<Classes>) -> bool {
        !self.classes.is_disjoint(classes.into())
    }
}

pub(super) fn ends_in_colon(text: &str) -> bool {
    text.ends_with(['：', ':'])
}

fn split_sentences<P: Copy + Ord>(
    scan: &Scan<'_, P>,
    speech: &[Span],
    tokens: &mut Vec<Token<P>>,
) -> Vec<Sentence> {
    let text = scan.text;
    // Narration and speech take turns. Each piece of speech has the index of its line.
    let mut pieces = Vec::new();
    let mut from = 0;
    let quotes = speech.iter().filter(|quote| text[(*quote).clone()].contains(is_letter));
    for (line, quote) in quotes.enumerate() {
        pieces.extend([(from..quote.start, None), (quote.clone(), Some(line))]);
        from = quote.end;
    }
    pieces.push((from..text.len(), None));
    let (mut sentences, mut paragraph) = (Vec::new(), 0);
    for (piece, line) in pieces {
        for whole in sentences::split(&text[piece.clone()]) {
            let (mut start, end) = (piece.start + whole.start, piece.start + whole.end);
            while start < end {
                let part = &text[start..text.ceil_char_boundary(end.min(start + MAX_SENTENCE_LEN))];
                let indent = part.len() - part.trim_start().len();
                let span = start + indent..start + indent + part.trim().len();
                if part.contains(is_letter) {
                    let first = tokens.len();
                    tokens::tokenize(scan, &span, tokens);
                    sentences.push(Sentence {
                        span,
                        paragraph,
                        line,
                        classes: Classes::empty(),
                        frame: Frame::Present,
                        tokens: first..tokens.len(),
                        clauses: 0..0,
                    });
                }
                start += part.len();
            }
            let has_sentence =
                sentences.last().is_some_and(|last: &Sentence| last.paragraph == paragraph);
            paragraph += usize::from(has_sentence && text[..end].ends_with('\n'));
        }
    }
    sentences
}
