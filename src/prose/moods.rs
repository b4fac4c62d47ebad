//! What a sentence denies, supposes or only reports.

use super::Document;
use super::lexicon::Class;
use super::tokens::Token;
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
        let tokens = &mut document.tokens[sentence.tokens.clone()];
        let (mut lasting, mut start) = (Mood::Real, 0);
        for end in 1..=tokens.len() {
            if end < tokens.len() && !tokens[end - 1].is(Class::Pause) {
                continue;
            }
            // What holds for the rest of the sentence holds for the whole of its own phrase.
            let own = (start..end)
                .map(|at| lasting_mood(&tokens[at..], language))
                .max()
                .unwrap_or(Mood::Real);
            let returns = tokens[start..end].iter().any(|token| token.is(Class::Closes));
            lasting = if returns && lasting == Mood::Recalled { own } else { lasting.max(own) };
            tokens[start..end].iter_mut().for_each(|token| token.mood = lasting);
            mark_phrase(&mut tokens[start..end], language);
            // One can really read a letter or fall asleep. It is what follows that is not the present.
            let phrase = &mut tokens[start..end];
            if let Some(cue) =
                phrase.iter().position(|token| token.is(Class::Report | Class::Opens))
            {
                let from = if language == Language::Japanese && phrase[cue..].len() <= 3 {
                    0
                } else {
                    cue
                };
                phrase[from..]
                    .iter_mut()
                    .for_each(|token| token.mood = token.mood.max(Mood::Recalled));
                lasting = lasting.max(Mood::Recalled);
            }
            // "He asked if" supposes only what comes next.
            if let Some(cue) = phrase.iter().position(|token| token.is(Class::If)) {
                phrase[cue..]
                    .iter_mut()
                    .for_each(|token| token.mood = token.mood.max(Mood::Supposed));
                lasting = lasting.max(Mood::Supposed);
            }
            // What follows a colon is quoted, with or without marks.
            if language != Language::English
                && document.folded[phrase[phrase.len() - 1].span.clone()].starts_with(['：', ':'])
            {
                lasting = lasting.max(Mood::Recalled);
            }
            start = end;
        }
    }
}

fn lasting_mood<P: Copy>(tokens: &[Token<P>], language: Language) -> Mood {
    match tokens {
        // 当年的小丫头 is here today.
        [cue, next, ..] if cue.is(Class::Past | Class::Future) && next.is(Class::Of) => Mood::Real,
        [cue, ..]
            if cue.is(Class::Future) || (cue.is(Class::If) && language != Language::English) =>
        {
            Mood::Supposed
        }
        [cue, ..] if cue.is(Class::Past | Class::Ago) => Mood::Recalled,
        _ => Mood::Real,
    }
}

/// A negation, a wish or a simile reaches to the end of its phrase, or in Japanese to its start.
fn mark_phrase<P: Copy>(tokens: &mut [Token<P>], language: Language) {
    let mut mood = Mood::Real;
    for step in 0..tokens.len() {
        let at = if language == Language::Japanese { tokens.len() - 1 - step } else { step };
        let (token, ahead) = (&tokens[at], &tokens[at + 1..]);
        let verb_follows = || {
            ahead
                .iter()
                .find(|next| !next.is(Class::Adverb))
                .is_some_and(|next| next.is(Class::Verb | Class::Copula))
        };
        mood = if token.is(Class::Negation | Class::Unaware) {
            Mood::Negated
        } else if token.is(Class::Wish | Class::Simile) {
            mood.max(Mood::Supposed)
        } else if token.is(Class::Turn | Class::Adverbial) {
            Mood::Real
        } else if language == Language::English && token.is(Class::Aspect) && verb_follows() {
            mood.max(Mood::Recalled)
        } else {
            mood
        };
        // 看不见 and "saw nothing" deny the verb before them.
        let is_denied = language != Language::Japanese
            && token.is(Class::Verb)
            && ahead.first().is_some_and(|next| next.is(Class::Negation));
        tokens[at].mood = tokens[at].mood.max(if is_denied { Mood::Negated } else { mood });
    }
}
