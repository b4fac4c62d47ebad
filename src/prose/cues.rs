//! Tells a word that starts or ends a dream, a memory or a show from one that is only mentioned.
//!
//! A false cue would silence the rules for a whole passage, so it is reduced to a hint.

use enumset::enum_set;

use super::lexicon::Class::*;
use super::{Classes, Document, Mood, Role, Span, Tokens, Word};

const CUES: Classes = enum_set!(Illusion | Reveals | Opens | Ago);
/// In bytes. A cue this close before the evidence of a declared change belongs to that change.
const CHANGE_REACH: usize = 90;
/// How many sentences on each side may show that a prop is in use.
const PROP_REACH: usize = 4;

/// Takes the false cues out of each sentence's classes. A scene may last `scene_len` bytes.
pub fn weaken<P: Copy + PartialEq>(
    document: &mut Document<'_, P>,
    changes: &[Span],
    scene_len: usize,
) {
    let mut opened = None;
    for index in 0..document.sentences.len() {
        let sentence = &document.sentences[index];
        if !sentence.has(CUES) {
            continue;
        }
        let span = sentence.span.clone();
        let in_scene = opened.is_some_and(|at| span.start <= at + scene_len);
        let words = document.words_of(sentence).filter(|word| word.is(CUES));
        let mut real: Classes =
            words.filter(|cue| cue.is_real_cue(in_scene)).flat_map(|cue| cue.classes).collect();
        // Somebody wakes healed, or is raised from the dead.
        if sentence.has(Illusion | Wakes)
            && changes.iter().any(|at| at.start < span.end + CHANGE_REACH && span.start < at.end)
        {
            real -= Illusion | Reveals;
        }
        if sentence.line.is_none() && !real.is_disjoint(CUES) {
            opened = (!real.contains(Reveals)).then_some(span.end);
        }
        let classes = &mut document.sentences[index].classes;
        let stray = *classes & (CUES - real);
        if !stray.is_empty() {
            *classes = (*classes - stray) | Unreal;
        }
    }
}

impl<P: Copy + PartialEq> Word<'_, P> {
    fn is_real_cue(self, in_scene: bool) -> bool {
        if self.is(Wakes) {
            self.ends_dream(in_scene)
        } else if self.is(Recalls) {
            self.recalls_scene()
        } else if self.is(Ago) {
            self.dates_scene()
        } else {
            // "Like a dream" is none.
            let is_meant =
                self.mood <= Mood::Recalled || !(self.is(Illusion) || self.follows(Simile));
            is_meant && (!self.is(Prop) || self.shows_somebody())
        }
    }

    /// Waking a crowd or somebody else ends no dream. Nor does waking in the morning, or out of a
    /// moment's daze, unless one was seen to begin.
    fn ends_dream(self, in_scene: bool) -> bool {
        let is_anothers =
            self.clause().has(Crowd) || self.after().any(|word| word.is_named_person());
        let is_routine = self.is(Prop) || self.before().has(Closes | Morning);
        let is_lost = || self.is_near(Mourning, 0, 2) || self.later_in_sentence().has(Negation);
        self.mood <= Mood::Recalled && !is_anothers && (in_scene || !is_routine || is_lost())
    }

    /// One who remembers an errand, or smiles at a memory and goes on, is still in the present.
    fn recalls_scene(self) -> bool {
        let rememberer = self.clause().subject;
        let goes_on = self.later_in_sentence().any(|word| {
            word.is(Act)
                && !self.is_english()
                && word.clause().tokens != self.clause().tokens
                && word.clause().subject == rememberer
                && word.before().last().is_none_or(|first| first.is(Adverb | Turn | Leader))
        });
        let is_of_old = self.later_in_sentence().has(Past | Ago | Mourning)
            || self.later_in_sentence().any(|word| word.is_named_person());
        let is_errand = match self.is_english() {
            true => self.precedes(Preposition) && !self.precedes(Means | At),
            false => {
                !self.is_japanese() && self.after().has(Adverb | Negation | Wish | Closes | Which)
            }
        };
        self.mood <= Mood::Recalled && !goes_on && (is_of_old || !is_errand)
    }

    /// "Years ago" sets a scene when it leads its sentence, and not when it dates a coat or a wall.
    fn dates_scene(self) -> bool {
        if let Some(recall) = self.before().first_of(Recalls) {
            return recall.recalls_scene();
        }
        let is_fronted = !self.before().has(Verb | Copula | Aspect | Topic | Agent);
        let is_destination = self.language().is_chinese() && self.after().next().is_none();
        // An old photograph or tape shows the time that it dates from.
        let is_shown = self.sentence().has(Recap | Report | Prop | Unreal);
        let is_scenery = !self.neighbours(0, 0).any(|word| word.is_somebody())
            && self.later_in_sentence().has(Copula)
            && self.language().is_chinese();
        is_shown || ((is_fronted || is_destination) && !is_scenery)
    }

    /// Whether somebody is seen or heard through this prop, or another cue bears it out.
    fn shows_somebody(self) -> bool {
        let is_shown = |word: Self| word.is(Voice | Ago) || (word.is(Body) && word.follows(Of));
        let mut beside =
            self.before().take(3).filter(|word| word.role != Role::Subject).chain(self.after());
        let bears_out = |word: Self| {
            word.span != self.span
                && (word.is(Plays) || (word.is(Illusion | Reveals | Mourning) && !word.is(Prop)))
        };
        self.precedes(Locative)
            || beside.any(|word| word.is_named_person())
            || self.neighbours(0, 0).any(is_shown)
            || self.neighbours(PROP_REACH, PROP_REACH).any(bears_out)
    }
}
