//! Finding the sentences that give a secret away.

use super::lexicon::{Class, Lexicon, is_spaced, key_words};
use super::{Document, Mood, Sentence, Word};
use crate::text::{Language, fold, fold_in_place};

/// Folded words that give a secret away when one sentence has them all.
#[derive(Clone, Debug, PartialEq)]
pub struct Tell(pub Vec<String>);

impl Tell {
    /// The `declared` tells of a secret, or else one made of the key words of its `fact`.
    pub fn all_of(fact: &str, declared: &[String], language: Language) -> Vec<Self> {
        let mut tells: Vec<Self> = match declared {
            [] => vec![Self(key_words(fact, language))],
            // A chapter keeps its full-width digits, so a tell is looked for with and without them.
            _ => declared
                .iter()
                .flat_map(|tell| [fold(tell), fold_in_place(tell)])
                .map(|tell| Self(tell.split_whitespace().map(str::to_owned).collect()))
                .collect(),
        };
        tells.dedup();
        tells.retain(|tell| !tell.0.is_empty());
        tells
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

    /// The words of `sentence` from the first of this tell's to the last.
    fn stretch<'d, P: Copy>(
        &self,
        document: &'d Document<'_, P>,
        sentence: &Sentence,
    ) -> Vec<Word<'d, P>> {
        let span = &sentence.span;
        let places = self.0.iter().filter_map(|word| {
            Some(span.start + document.folded[span.clone()].find(word.as_str())?)
        });
        let (first, last) = (places.clone().min().unwrap_or(0), places.max().unwrap_or(0));
        document
            .words_of(sentence)
            .filter(|word| first < word.span.end && word.span.start <= last)
            .collect()
    }

    /// By a wish, a likeness or a deed that `fact` lacks: "The duke is hunting the traitor".
    pub fn is_parted<P: Copy + Ord>(
        &self,
        fact: &str,
        document: &Document<'_, P>,
        sentence: &Sentence,
    ) -> bool {
        let (stretch, stated) =
            (self.stretch(document, sentence), Document::<P>::plain(fact, document.language));
        let parting = (Class::Wish | Class::Simile | Class::Opens) - stated.classes();
        let is_identity = stated.classes().contains(Class::Copula);
        let link =
            if document.language == Language::English { Class::Determiner } else { Class::Copula };
        let deed = stretch
            .iter()
            .take_while(|word| !word.is(link | Class::Pause) || word.span == stretch[0].span)
            .position(|word| {
                word.is(Class::Verb)
                    && !word.is(Class::Copula)
                    && !stated.folded.contains(word.folded())
                    && !self.0.iter().any(|own| own.contains(word.folded()))
            });
        let is_linked_later = |at: usize| stretch[at..].iter().any(|word| word.is(Class::Copula));
        stretch.iter().any(|word| word.is(parting))
            || (is_identity && deed.is_some_and(|at| !is_linked_later(at)))
    }

    /// Whether `sentence` says that it is not so. "Don't tell them that it is" does not.
    fn is_denied<P: Copy + Ord>(
        &self,
        fact: &str,
        document: &Document<'_, P>,
        sentence: &Sentence,
    ) -> bool {
        let stretch = self.stretch(document, sentence);
        let is_negated =
            |word: Option<&Word<'_, P>>| word.is_some_and(|word| word.mood == Mood::Negated);
        let starts_plainly =
            document.language == Language::Japanese || !is_negated(stretch.first());
        starts_plainly
            && is_negated(stretch.last())
            && !Document::<P>::plain(fact, document.language).classes().contains(Class::Negation)
    }

    /// Whether a phrase of `sentence` is `fact` and no more, and nobody else is said to say so.
    pub fn is_stated<P: Copy + Ord>(
        fact: &str,
        document: &Document<'_, P>,
        sentence: &Sentence,
    ) -> bool {
        let gist = |words: &[Word<'_, P>]| -> String {
            let filler = Class::Adverb
                | Class::Leader
                | Class::Copula
                | Class::Determiner
                | Class::Aspect
                | Class::Pause;
            words
                .iter()
                .filter(|word| !word.is(filler) || word.is(Class::Has))
                .map(|word| word.folded())
                .collect()
        };
        let stated = Document::<P>::plain(fact, document.language);
        let wanted = gist(&stated.words().collect::<Vec<_>>());
        let words: Vec<_> = document.words_of(sentence).collect();
        let is_hearsay = sentence.has((Class::Say | Class::Think) - stated.classes());
        !is_hearsay
            && words.iter().all(|word| word.mood == Mood::Real)
            && words.split(|word| word.is(Class::Pause)).any(|phrase| gist(phrase) == wanted)
    }
}

impl<P: Copy + Ord> Document<'_, P> {
    /// The sentences that have one of the `tells` of `fact` and do not deny it, in order.
    pub fn giving_away(&self, fact: &str, tells: &[Tell]) -> impl Iterator<Item = &Sentence> {
        let possible: Vec<&Tell> =
            tells.iter().filter(|tell| tell.may_be_in(&self.folded)).collect();
        let sentences = if possible.is_empty() { &[][..] } else { &self.sentences };
        sentences.iter().filter(move |sentence| {
            possible.iter().any(|tell| {
                tell.0.iter().all(|word| self.has_word(sentence, word))
                    && !tell.is_denied(fact, self, sentence)
            })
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
