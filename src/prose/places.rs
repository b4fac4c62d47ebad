//! The places that a chapter goes to and that are not on file.

use super::lexicon::Class::*;
use super::{Document, Role, Span, Word};
use crate::text::{Language, is_cjk, is_hiragana, is_katakana};

impl<P: Copy> Document<'_, P> {
    /// In order of appearance.
    pub fn new_places(&self) -> impl Iterator<Item = Span> {
        self.words().filter(|word| word.is(Proper | PlaceSuffix)).filter_map(place)
    }
}

/// A name with the ending of a place, after a word of going or being there.
fn place<P: Copy>(word: Word<'_, P>) -> Option<Span> {
    let goes = Preposition | Bridge | Walk | Run | Aspect;
    match word.language() {
        Language::English => {
            let is_ending = |next: &Word<'_, P>| {
                next.is(PlaceSuffix) && next.text().starts_with(char::is_uppercase)
            };
            let ending = word.after().next().filter(is_ending);
            let is_reached = word.follows(At | Goes) && word.is_narrated();
            (word.is(Proper) && word.role == Role::Object && (ending.is_some() || is_reached))
                .then(|| word.span.start..ending.unwrap_or(word).span.end)
        }
        language => {
            let in_name = |part: &Word<'_, P>| {
                let is_single =
                    part.text().chars().count() == 1 || part.is(Number | Creature | Proper);
                is_single
                    && part.name.is_none()
                    && !part.is(Function | Adverb | Locative | Negation | Person | Goes)
                    && part.text().starts_with(|c| is_cjk(c) && !is_hiragana(c))
            };
            let parts: Vec<_> = word.before().take(8).take_while(in_name).collect();
            let first = parts.last()?;
            let span = first.span.start..word.span.end;
            let is_framed = match language {
                Language::Japanese => {
                    word.precedes(Particle | Of) && first.text().starts_with(is_katakana)
                }
                _ => {
                    first.follows(goes | Verb)
                        && (3..=4).contains(&(span.len() / 3))
                        && word.after().next().is_none_or(|next| !next.is_unknown())
                }
            };
            (word.is(PlaceSuffix) && is_framed).then_some(span)
        }
    }
}
