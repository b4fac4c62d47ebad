//! What a sentence denies, supposes or only reports.

use super::Document;
use super::lexicon::Class::*;
use super::tokens::{Token, Tokens};
use crate::text::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mood {
    Real,
    /// Told of the past, or at second hand.
    Recalled,
    /// A wish, a plan, a condition or a likeness.
    Supposed,
    Negated,
}

pub fn mark<P: Copy>(document: &mut Document<'_, P>) {
    let language = document.language;
    for sentence in &document.sentences {
        let mut lasting = Mood::Real;
        let tokens = &mut document.tokens[sentence.tokens.clone()];
        for phrase in tokens.split_inclusive_mut(|token| token.is(Pause)) {
            if lasting == Mood::Recalled && phrase.iter().has(Closes) {
                lasting = Mood::Real;
            }
            // Each cue holds from its own phrase, or its own place, to the end of the sentence.
            let cues = (0..phrase.len()).filter_map(|at| cue(phrase, at, language));
            let mut cues: Vec<(usize, Mood)> = cues.collect();
            cues.push((0, lasting));
            for (from, mood) in cues {
                phrase[from..].iter_mut().for_each(|token| token.mood = token.mood.max(mood));
                lasting = lasting.max(mood);
            }
            mark_phrase(phrase, language);
            // What follows a colon is quoted, with or without marks.
            let announces = phrase
                .last()
                .is_some_and(|last| document.folded[last.span.clone()].starts_with(['：', ':']));
            if announces && language != Language::English {
                lasting = lasting.max(Mood::Recalled);
            }
        }
    }
}

/// The mood that the token at `at` sets, and from where in its phrase.
fn cue<P: Copy>(phrase: &[Token<P>], at: usize, language: Language) -> Option<(usize, Mood)> {
    let token = &phrase[at];
    // 当年的小丫头 is here today.
    let describes = token.is(Past | Future) && phrase.get(at + 1).is_some_and(|next| next.is(Of));
    let ends_phrase = language == Language::Japanese && at + 3 >= phrase.len();
    if token.is(If) {
        // "He asked if" supposes only what comes next.
        Some((if language == Language::English { at } else { 0 }, Mood::Supposed))
    } else if token.is(Future) && !describes {
        Some((0, Mood::Supposed))
    } else if token.is(Past | Ago) && !describes {
        Some((0, Mood::Recalled))
    } else if token.is(Report | Opens) {
        // One can really read a letter or fall asleep. It is what follows that is not the present.
        Some((if ends_phrase { 0 } else { at }, Mood::Recalled))
    } else {
        None
    }
}

/// A negation, a wish or a simile reaches to the end of its phrase, or in Japanese to its start.
fn mark_phrase<P: Copy>(tokens: &mut [Token<P>], language: Language) {
    let mut mood = Mood::Real;
    for step in 0..tokens.len() {
        let at = if language == Language::Japanese { tokens.len() - 1 - step } else { step };
        let (token, ahead) = (&tokens[at], &tokens[at + 1..]);
        let verb_follows = || {
            ahead.iter().find(|next| !next.is(Adverb)).is_some_and(|next| next.is(Verb | Copula))
        };
        mood = if token.is(Negation | Unaware) {
            Mood::Negated
        } else if token.is(Wish | Simile) {
            mood.max(Mood::Supposed)
        } else if token.is(Turn | Adverbial) {
            Mood::Real
        } else if language == Language::English && token.is(Aspect) && verb_follows() {
            mood.max(Mood::Recalled)
        } else {
            mood
        };
        // 看不见 and "saw nothing" deny the verb before them.
        let is_denied = language != Language::Japanese
            && token.is(Verb)
            && ahead.first().is_some_and(|next| next.is(Negation));
        tokens[at].mood = tokens[at].mood.max(if is_denied { Mood::Negated } else { mood });
    }
}
