//! The people and places of a chapter that are not on file.

use foldhash::{HashMap, HashSet};

use super::lexicon::Class::*;
use super::lexicon::Lexicon;
use super::{Document, Role, Span, Word};
use crate::text::{Language, is_cjk, is_hiragana, is_katakana};

pub struct Newcomer {
    /// Where the name first stands.
    pub span: Span,
    pub is_place: bool,
}

impl<P: Copy> Document<'_, P> {
    /// The unknown people and places in order of appearance, each once.
    pub fn newcomers(&self) -> Vec<Newcomer> {
        let mut uses: HashMap<&str, usize> = HashMap::default();
        for word in self.words().filter(|word| word.is(Proper)) {
            *uses.entry(word.folded()).or_default() += 1;
        }
        let newcomer = |word: Word<'_, P>| match place(word) {
            Some(span) => Some(Newcomer { span, is_place: true }),
            None => is_person(word, uses.get(word.folded()).copied().unwrap_or(0))
                .then(|| Newcomer { span: word.span.clone(), is_place: false }),
        };
        let mut seen: HashSet<&str> = HashSet::default();
        let found = self.words().filter(|word| word.is(Proper | PlaceSuffix)).filter_map(newcomer);
        // Odo is not new if Odo Brandt came before.
        let is_new = |newcomer: &Newcomer| {
            let name = &self.folded[newcomer.span.clone()];
            let is_new = !seen.contains(name);
            seen.extend(name.split(' ').chain([name]));
            is_new
        };
        found.filter(is_new).collect()
    }

    /// The name of each stranger who acts or speaks, every time that they do.
    pub fn actors(&self) -> impl Iterator<Item = &str> {
        let strangers = self.words().filter(|word| word.is(Proper) && place(*word).is_none());
        strangers.filter(|word| is_person(*word, usize::MAX)).map(|word| self.slice(&word.span))
    }
}

fn is_person<P: Copy>(word: Word<'_, P>, uses: usize) -> bool {
    let acts = word.role == Role::Subject && word.clause().has(Act);
    // 沈师兄 is most often somebody on file.
    let lexicon = Lexicon::of(word.language());
    let mut endings = word.folded().char_indices().map(|(at, _)| &word.folded()[at..]);
    let is_titled = word.language().is_chinese()
        && endings.any(|ending| lexicon.classes(ending).contains(Title));
    let is_likely = word.clause().has(Say | React) || uses > 1 || word.language().is_chinese();
    word.is(Proper)
        && !is_titled
        && !word.follows(Determiner)
        && (acts || word.follows(Introduces) || word.is_japanese())
        && is_likely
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
