//! Finds where a limb or a faculty is used.

use crate::prose::Class::*;
use crate::prose::{Mood, Tokens, Word};
use crate::text::Language;

impl<P: Copy + PartialEq> Word<'_, P> {
    /// Whether this limb does something, and is not only there, hurting or being tended.
    pub fn is_at_work(self) -> bool {
        let work = if self.is(Hand) {
            Handle.into()
        } else if self.is(Leg) {
            Walk | Run
        } else {
            See | Hear
        };
        let works = |word: Self| word.is(work) && word.mood == Mood::Real && !word.describes_noun();
        let works_next = self.after().until(Left | Right).any(works);
        let works_later = || self.later_in_sentence().until(Nominative).any(works);
        let is_raised = self.before().take(3).has(Raise);
        match self.language() {
            _ if self.is_at_rest() => false,
            _ if self.is(work) => true,
            Language::English => {
                let is_means = self.before().take(4).has(Means) || self.is(Means);
                let is_subject = self.before().all(|word| !word.is(Verb | Preposition));
                is_raised
                    || (is_means && self.sentence().has(work | Act))
                    || (is_subject && (works_next || self.precedes(Verb)))
            }
            Language::Japanese => {
                (!self.precedes(Accusative) || self.after().take(3).has(Raise)) && works_later()
            }
            _ => works_next || (is_raised && works_later()),
        }
    }

    /// Whether this limb so much as moves or holds something, which it cannot if it is gone.
    pub fn is_moved(self) -> bool {
        if !self.is(Hand | Leg) || self.is_at_rest() || self.sentence().has(Damage | Idle | Sole) {
            return false;
        }
        let moves = |word: Self| word.is(Act | Give | Take) && word.mood == Mood::Real;
        let mut governing = self.before().take(3);
        match self.language() {
            // One limb may be what the other hand touches, and both cannot.
            _ if self.is(Both) && governing.clone().until(Of | Determiner).any(moves) => true,
            _ if governing.has(Raise) => true,
            Language::English => {
                self.before().take(2).has(Preposition)
                    && self.before().any(|word| moves(word) && word.is(Handle | Give | Take))
            }
            Language::Japanese => self.after().take(3).any(moves),
            _ => {
                let holds = self.precedes(Locative) && self.after().has(Of);
                let acts = |word: Self| word.is(Verb) && !word.is(Inert) && word.mood == Mood::Real;
                let is_subject = !self.follows(Preposition | Verb);
                holds
                    || self.follows(Give)
                    || (is_subject && self.after().take(4).until(Copula | Of).any(acts))
            }
        }
    }

    /// Whether this verb puts somebody's inner force to use: 催动灵力.
    pub fn exerts_force(self) -> bool {
        self.is(Exert) && self.after().take(4).has(Force)
    }

    fn is_at_rest(self) -> bool {
        let is_object = self.language().is_chinese() && self.before().take(2).has(Accusative);
        let is_done_to = self.after().take(2).any(|word| word.is(Passive) && !word.is(Copula));
        is_object
            || is_done_to
            || self.before().take(3).chain(self.after().take(4).until(And)).has(Idle)
    }

    /// Whether this verb is done with the body alone: not in a wheelchair, by touch or in writing.
    pub fn is_unaided(self) -> bool {
        if self.is(Walk | Run) {
            // 拖走 and 吓跑 are what happens to somebody else.
            let is_cause = |word: Self| {
                word.is(Verb) && !word.is(Walk | Run) && word.text().chars().count() == 1
            };
            let is_result =
                self.language().is_chinese() && self.before().next().is_some_and(is_cause);
            // "Walked the boy through it", and a heart that leaps.
            let is_figure = match self.is_english() {
                true => {
                    self.after()
                        .take(3)
                        .until(Preposition)
                        .any(|word| word.is_somebody() && !word.is(Possessive))
                        && self.is(Walk)
                }
                false => self.before().next().is_some_and(|word| word.is(Body) && !word.is(Leg)),
            };
            return !is_result && !is_figure && !self.sentence().has(Carried);
        }
        let aids = if self.is(See) { Sensed.into() } else { Sensed | Written };
        self.is(Grip) || !self.is_near(aids, 0, usize::from(self.is(Say)))
    }
}
