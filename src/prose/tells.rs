//! Finding the sentences that give a secret away.

use super::lexicon::{Class, Lexicon, is_spaced, key_words};
use super::{Document, Mood, Sentence, Word};
use crate::text::{Language, fold, words};

/// Folded words that give a secret away when one sentence has them all.
#[derive(Clone, Debug, PartialEq)]
pub struct Tell(pub Vec<String>);

impl Tell {
    /// The `declared` tells of a secret, or else one made of the key words of its `fact`.
    pub fn all_of(fact: &str, declared: &[String], language: Language) -> Vec<Self> {
        let tells: Vec<Self> = match declared {
            [] => vec![Self(key_words(fact, language))],
            _ => declared
                .iter()
                .map(|tell| Self(fold(tell).split_whitespace().map(str::to_owned).collect()))
                .collect(),
        };
        tells.into_iter().filter(|tell| !tell.0.is_empty()).collect()
    }

    /// Whether a folded text has all its words, in whichever sentences.
    pub fn may_be_in(&self, folded: &str) -> bool {
        self.0.iter().all(|word| folded.contains(word.as_str()))
    }

    /// Whether `sentence` joins the words: in one clause, or by saying that something is or lies so.
    /// "Captain, they caught a spy" does not.
    pub fn is_one_thought<P: Copy>(&self, document: &Document<'_, P>, sentence: &Sentence) -> bool {
        let (mut start, mut is_begun, mut is_linked) = (sentence.span.start, false, false);
        let has_topic = sentence.has(Class::Topic);
        for end in document
            .words_of(sentence)
            .filter(|word| word.is(Class::Pause))
            .map(|word| word.span.end)
            .chain([sentence.span.end])
        {
            let phrase = &document.folded[start..end];
            let own = self.0.iter().filter(|word| phrase.contains(word.as_str())).count();
            let mut words =
                document.words_of(sentence).filter(|word| (start..end).contains(&word.span.start));
            // A question gives nothing away, unless it is "did you know".
            let asks = phrase.ends_with(['?', '？']) && !sentence.has(Class::Think);
            let own = if asks { 0 } else { own };
            is_linked |= own == self.0.len()
                || (own > 0
                    && is_begun
                    && (has_topic
                        || words.any(|word| {
                            word.is(Class::Copula | Class::Passive | Class::Nominative)
                                && !word.is(Class::FirstPerson | Class::Has)
                        })));
            (start, is_begun) = (end, is_begun || own > 0);
        }
        is_linked
    }

    /// Whether `sentence` has nearly all of the wording of `fact`, in its order.
    pub fn is_stated<P: Copy>(fact: &str, document: &Document<'_, P>, sentence: &Sentence) -> bool {
        let (wanted, said) = (
            words(&key_words(fact, document.language).join(" ")),
            words(document.slice(&sentence.span)),
        );
        let mut rest = &said[..];
        let found = wanted.iter().filter(|word| {
            let at = rest.iter().position(|other| other == *word);
            rest = &rest[at.map_or(0, |at| at + 1)..];
            at.is_some()
        });
        let is_denied = document.words_of(sentence).any(|word| word.mood != Mood::Real);
        found.count() * 10 >= wanted.len() * 9 && said.len() <= wanted.len() * 3 && !is_denied
    }
}

impl<P: Copy> Document<'_, P> {
    /// In order.
    pub fn giving_away(&self, tells: &[Tell]) -> impl Iterator<Item = &Sentence> {
        let possible: Vec<&Tell> =
            tells.iter().filter(|tell| tell.may_be_in(&self.folded)).collect();
        let sentences = if possible.is_empty() { &[][..] } else { &self.sentences };
        sentences.iter().filter(move |sentence| {
            possible.iter().any(|tell| tell.0.iter().all(|word| self.has_word(sentence, word)))
        })
    }

    /// A spaced word may have an ending, and no word counts as a part of somebody's name.
    fn has_word(&self, sentence: &Sentence, word: &str) -> bool {
        let text = &self.folded[sentence.span.clone()];
        text.match_indices(word).any(|(at, _)| {
            let ending =
                text[at + word.len()..].split(|c| !is_spaced(c)).next().unwrap_or_default();
            let is_whole = !word.starts_with(is_spaced)
                || (!text[..at].ends_with(is_spaced)
                    && ["", "s", "es", "d", "ed", "ing"].contains(&ending));
            let (start, end) = (sentence.span.start + at, sentence.span.start + at + word.len());
            let in_name = |name: Word<'_, P>| {
                let covers = name.span.start <= start
                    && end <= name.span.end
                    && name.span.len() > word.len();
                covers
                    && name.is_named_person()
                    && !word.starts_with(is_spaced)
                    && !name.is_titled(word)
            };
            is_whole && !self.words_of(sentence).any(in_name)
        })
    }
}

impl<P: Copy> Word<'_, P> {
    /// Whether `part` is this person's title, or their name without it: either half of 了尘方丈.
    fn is_titled(self, part: &str) -> bool {
        let is_title =
            |text: &str| Lexicon::of(self.language()).classes(text).contains(Class::Person);
        is_title(part) || is_title(&self.folded().replacen(part, "", 1))
    }
}
