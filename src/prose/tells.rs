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

    /// Whether `sentence` makes one statement of the words, as `fact` does.
    pub fn is_one_thought<P: Copy + Ord>(
        &self,
        fact: &str,
        document: &Document<'_, P>,
        sentence: &Sentence,
    ) -> bool {
        self.is_joined(document, sentence) && !self.is_parted(fact, document, sentence)
    }

    /// In one phrase, or by saying that something is so. "Captain, they caught a spy" does not.
    fn is_joined<P: Copy>(&self, document: &Document<'_, P>, sentence: &Sentence) -> bool {
        let words: Vec<_> = document.words_of(sentence).collect();
        let mut is_begun = false;
        words.split_inclusive(|word| word.is(Class::Pause)).any(|phrase| {
            let text = &document.folded[phrase[0].span.start..phrase[phrase.len() - 1].span.end];
            // A question gives nothing away, unless it is "did you know".
            let asks = text.ends_with(['?', '？']) && !sentence.has(Class::Think);
            let own = self.0.iter().filter(|word| !asks && text.contains(word.as_str())).count();
            let links = |word: &Word<'_, P>| {
                word.is(Class::Copula | Class::Passive | Class::Nominative)
                    && !word.is(Class::FirstPerson | Class::Has)
            };
            let completes = own > 0
                && std::mem::replace(&mut is_begun, true)
                && (sentence.has(Class::Topic) || phrase.iter().any(links));
            own == self.0.len() || completes
        })
    }

    /// By a word of wishing or likeness that `fact` lacks: "The vicar wants the vampire costumes".
    fn is_parted<P: Copy + Ord>(
        &self,
        fact: &str,
        document: &Document<'_, P>,
        sentence: &Sentence,
    ) -> bool {
        let (parting, span) = (Class::Wish | Class::Simile, &sentence.span);
        let places = self.0.iter().filter_map(|word| {
            Some(span.start + document.folded[span.clone()].find(word.as_str())?)
        });
        let between = places.clone().min().unwrap_or(0)..places.max().unwrap_or(0);
        document
            .words_of(sentence)
            .any(|word| word.is(parting) && between.contains(&word.span.start))
            && Document::<P>::plain(fact, document.language).classes().is_disjoint(parting)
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
