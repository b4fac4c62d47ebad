//! What an injury rules out, and where a limb or a faculty is used.

use crate::prose::Class::*;
use crate::prose::{Classes, Document, Mood, Tokens, Word};
use crate::text::Language;

/// What a condition, such as 右手被废, rules out.
#[derive(Default)]
pub struct Impairment {
    /// Each lost part, with `Left`, `Right`, both, or neither where the side is not said.
    parts: Vec<(Classes, Classes)>,
    /// Classes of verb.
    pub actions: Classes,
}

impl Impairment {
    pub fn read(condition: &str, language: Language) -> Self {
        let mut impairment = Self::default();
        let document = Document::<()>::plain(condition, language);
        if document.words().any(|word| word.is(Prosthesis) && word.mood == Mood::Real) {
            return impairment;
        }
        let is_current =
            |word: &Word<'_, ()>| !word.clause().has(Intact) || word.clause().has(Negation);
        for word in document.words().filter(is_current) {
            impairment.add(word);
        }
        let uses = [(Hand, Grip.into()), (Leg, Walk | Run), (Eye, See.into()), (Ear, Hear.into())];
        for (part, verbs) in uses {
            if impairment.sides(part.into()) == Some(Left | Right) {
                impairment.actions |= verbs;
            }
        }
        if impairment.actions.contains(Walk) || impairment.sides(Leg.into()).is_some() {
            impairment.actions |= Run;
        }
        if impairment.sides(Throat.into()).is_some() {
            impairment.actions |= Say;
        }
        impairment
    }

    fn add(&mut self, word: Word<'_, ()>) {
        let (clause, sentence) = (word.clause(), word.sentence());
        // Blind in one eye is not blind.
        if !clause.has(Left | Right) || clause.has(Both) {
            let faculties = [(Blind, See), (Deaf, Hear), (Mute, Say), (Lame, Walk)].into_iter();
            self.actions.extend(faculties.filter(|(loss, _)| word.is(*loss)).map(|(_, verb)| verb));
            if word.mood == Mood::Negated {
                self.actions |= word.classes & (See | Hear | Say | Walk | Run);
            }
        }
        let parts = Hand | Leg | Eye | Ear | Throat;
        let harm = Damage | Negation | Blind | Deaf | Mute | Lame;
        if word.is(parts) && (clause.has(harm) || (sentence.has(harm) && !sentence.has(Intact))) {
            let sides = if word.is(Both) { Left | Right } else { word.classes & (Left | Right) };
            self.parts.push((word.classes & parts, sides));
        }
    }

    fn sides(&self, part: Classes) -> Option<Classes> {
        let lost = self.parts.iter().filter(|(lost, _)| !lost.is_disjoint(part));
        lost.map(|(_, sides)| *sides).reduce(|all, sides| all | sides)
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty() && self.actions.is_empty()
    }

    /// Whether a word such as 右手 or "both hands" takes in a lost part.
    pub fn covers<P: Copy>(&self, limb: Word<'_, P>) -> bool {
        self.sides(limb.classes)
            .is_some_and(|sides| limb.is(sides) || (limb.is(Both) && !sides.is_empty()))
    }
}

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

    fn is_at_rest(self) -> bool {
        let is_object = self.language().is_chinese() && self.before().take(2).has(Accusative);
        let is_done_to = self.after().take(2).any(|word| word.is(Passive) && !word.is(Copula));
        is_object || is_done_to || self.before().take(3).chain(self.after().take(4)).has(Idle)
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
            return !is_result && !self.sentence().has(Carried);
        }
        let aids = if self.is(See) { Sensed.into() } else { Sensed | Written };
        self.is(Grip) || !self.is_near(aids, 0, usize::from(self.is(Say)))
    }
}
