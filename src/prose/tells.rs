//! Finds the sentences that give a secret away.

use super::lexicon::Class::*;
use super::lexicon::{Lexicon, is_spaced, key_words};
use super::{Document, Mood, Sentence, Tokens, Word};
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
    pub fn is_one_statement<P: Copy + Ord>(
        &self,
        fact: &str,
        document: &Document<'_, P>,
        sentence: &Sentence,
    ) -> bool {
        self.is_joined(document, sentence) && !self.is_interrupted(fact, document, sentence)
    }

    /// Whether the words are in one phrase, or are linked by a verb such as "is". In "Captain, they
    /// caught a spy" they are not.
    fn is_joined<P: Copy>(&self, document: &Document<'_, P>, sentence: &Sentence) -> bool {
        let words: Vec<_> = document.words_of(sentence).collect();
        let mut is_begun = false;
        words.split_inclusive(|word| word.is(Pause)).any(|phrase| {
            let text = &document.folded[phrase[0].span.start..phrase[phrase.len() - 1].span.end];
            // A question gives nothing away, unless it is "did you know".
            let asks = text.ends_with(['?', '？']) && !sentence.has(Think);
            let found = self.0.iter().filter(|word| !asks && text.contains(word.as_str())).count();
            let links = |word: &Word<'_, P>| {
                word.is(Copula | Passive | Nominative) && !word.is(FirstPerson | Has)
            };
            let completes = found > 0
                && std::mem::replace(&mut is_begun, true)
                && (sentence.has(Topic) || phrase.iter().any(links));
            found == self.0.len() || completes
        })
    }

    /// The words of `sentence` from the first of this tell's to the last.
    fn covered<'d, P: Copy>(
        &self,
        document: &'d Document<'_, P>,
        sentence: &Sentence,
    ) -> Vec<Word<'d, P>> {
        let span = &sentence.span;
        let places = self.0.iter().filter_map(|word| {
            Some(span.start + document.folded[span.clone()].find(word.as_str())?)
        });
        let (first, last) = (places.clone().min().unwrap_or(0), places.max().unwrap_or(0));
        let words = document.words_of(sentence);
        words.filter(|word| first < word.span.end && word.span.start <= last).collect()
    }

    /// Whether a wish, a simile or an action that `fact` lacks comes between the words, as in "The
    /// duke is hunting the traitor".
    pub fn is_interrupted<P: Copy + Ord>(
        &self,
        fact: &str,
        document: &Document<'_, P>,
        sentence: &Sentence,
    ) -> bool {
        let covered = self.covered(document, sentence);
        let stated = Document::<P>::plain(fact, document.language);
        let mut interrupting = (Wish | Simile | Opens) - stated.classes();
        if stated.classes().contains(Future) {
            interrupting -= Wish;
        }
        let is_identity = stated.classes().contains(Copula)
            && !stated.words().any(|word| word.is(Verb) && word.follows(Passive));
        let link = if document.language == Language::English { Determiner } else { Copula };
        let action = covered
            .iter()
            .take_while(|word| !word.is(link | Pause) || word.span == covered[0].span)
            .position(|word| {
                word.is(Verb)
                    && !word.is(Copula | Preposition)
                    && !stated.folded.contains(word.folded())
                    && !self.0.iter().any(|part| part.contains(word.folded()))
            });
        let is_linked_later = |at: usize| covered[at..].iter().copied().has(Copula);
        // 就要 says when, and is no wish.
        covered.iter().any(|word| word.is(interrupting) && !word.is(Adverb))
            || (is_identity && action.is_some_and(|at| !is_linked_later(at)))
    }

    /// Whether `sentence` says that it is not so. "Don't tell them that it is" does not.
    fn is_denied<P: Copy + Ord>(
        &self,
        fact: &str,
        document: &Document<'_, P>,
        sentence: &Sentence,
    ) -> bool {
        let covered = self.covered(document, sentence);
        let is_negated =
            |word: Option<&Word<'_, P>>| word.is_some_and(|word| word.mood == Mood::Negated);
        let starts_plainly =
            document.language == Language::Japanese || !is_negated(covered.first());
        starts_plainly
            && is_negated(covered.last())
            && !Document::<P>::plain(fact, document.language).classes().contains(Negation)
    }

    /// Whether one phrase of `sentence` states exactly `fact`, and not as hearsay.
    pub fn is_stated<P: Copy + Ord>(
        fact: &str,
        document: &Document<'_, P>,
        sentence: &Sentence,
    ) -> bool {
        let gist = |words: &[Word<'_, P>]| -> String {
            let filler = Adverb | Leader | Copula | Determiner | Aspect | Pause;
            let kept = words.iter().filter(|word| !word.is(filler) || word.is(Has));
            kept.map(|word| word.folded()).collect()
        };
        let stated = Document::<P>::plain(fact, document.language);
        let wanted = gist(&stated.words().collect::<Vec<_>>());
        let words: Vec<_> = document.words_of(sentence).collect();
        let is_hearsay = sentence.has((Say | Think) - stated.classes());
        !is_hearsay
            && words.iter().all(|word| word.mood == Mood::Real)
            && words.split(|word| word.is(Pause)).any(|phrase| gist(phrase) == wanted)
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
            // The 钟 of 十分钟 is no clock.
            let in_word = |other: Word<'_, P>| {
                let covers = other.span.start <= start && end <= other.span.end;
                covers
                    && word.chars().count() == 1
                    && other.is(Plain)
                    && other.span.len() > word.len()
            };
            is_whole && !self.words_of(sentence).any(|other| in_name(other) || in_word(other))
        })
    }
}

impl<P: Copy> Word<'_, P> {
    /// Whether `part` is this person's title, or their name without it: either half of 了尘方丈.
    fn is_titled(self, part: &str) -> bool {
        let is_title = |text: &str| Lexicon::of(self.language()).classes(text).contains(Person);
        is_title(part) || is_title(&self.folded().replacen(part, "", 1))
    }
}
