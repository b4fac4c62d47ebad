//! What an injury rules out.

use enumset::enum_set;

use crate::prose::Class::*;
use crate::prose::{Classes, Document, Mood, Tokens, Word};
use crate::text::Language;

const PARTS: Classes = enum_set!(Hand | Leg | Eye | Ear | Throat);
const SIDES: Classes = enum_set!(Left | Right);
const HARM: Classes = enum_set!(Damage | Negation | Blind | Deaf | Mute | Lame);

/// What a condition, such as 右手被废, rules out.
#[derive(Default)]
pub struct Impairment {
    losses: Vec<Loss>,
    /// Classes of verb.
    pub actions: Classes,
}

struct Loss {
    part: Classes,
    /// `Left`, `Right`, both, or neither where the side is not said.
    sides: Classes,
    /// The part is gone, and not only useless.
    is_severed: bool,
}

impl Impairment {
    pub fn read(condition: &str, language: Language) -> Self {
        let mut impairment = Self::default();
        let document = Document::<()>::plain(condition, language);
        if document.words().any(|word| word.is(Prosthesis) && word.mood == Mood::Real) {
            return impairment;
        }
        for word in document.words().filter(|word| !word.clause().has(Digit)) {
            let clause = word.clause();
            if word.is(PARTS) && word.is(SIDES) && word.before().take(2).has(Sole) {
                let (part, sides) = (word.classes & PARTS, SIDES - word.classes);
                impairment.losses.push(Loss { part, sides, is_severed: true });
            } else if !clause.has(Intact) || clause.has(Negation) {
                impairment.add_faculty(word);
                impairment.add_part(word);
            }
        }
        let uses = [(Hand, Grip.into()), (Leg, Walk | Run), (Eye, See.into()), (Ear, Hear.into())];
        for (part, verbs) in uses {
            if impairment.sides(part) == Some(SIDES) {
                impairment.actions |= verbs;
            }
        }
        if impairment.actions.contains(Walk) || impairment.sides(Leg).is_some() {
            impairment.actions |= Run;
        }
        if impairment.sides(Throat).is_some() {
            impairment.actions |= Say;
        }
        impairment
    }

    fn add_faculty(&mut self, word: Word<'_, ()>) {
        let clause = word.clause();
        // Blind in one eye is not blind.
        if !clause.has(SIDES | Single) || clause.has(Both) {
            let faculties = [(Blind, See), (Deaf, Hear), (Mute, Say), (Lame, Walk)].into_iter();
            self.actions.extend(faculties.filter(|(loss, _)| word.is(*loss)).map(|(_, verb)| verb));
            if word.mood == Mood::Negated {
                self.actions |= word.classes & (See | Hear | Say | Walk | Run);
            }
        }
        let is_denied = word.mood == Mood::Negated && clause.has(Exert | Handle);
        if word.is(Force) && (clause.has(Damage) || is_denied) && !clause.has(PARTS) {
            self.actions |= Exert;
        }
    }

    fn add_part(&mut self, word: Word<'_, ()>) {
        let (clause, sentence) = (word.clause(), word.sentence());
        let is_harmed = clause.has(HARM) || (sentence.has(HARM) && !sentence.has(Intact));
        // The 膝盖 of 左腿膝盖以下 only says where.
        let is_placed = !word.is(SIDES | Both | Single) && sentence.has(SIDES | Both);
        if word.is(PARTS) && is_harmed && !(is_placed && self.sides(word.classes).is_some()) {
            let sides = if word.is(Both) { SIDES } else { word.classes & SIDES };
            let is_severed = clause.has(Severed) || word.is(Single) || word.follows(Negation);
            self.losses.push(Loss { part: word.classes & PARTS, sides, is_severed });
        }
    }

    fn sides(&self, part: impl Into<Classes>) -> Option<Classes> {
        let part = part.into();
        let lost = self.losses.iter().filter(|loss| !loss.part.is_disjoint(part));
        lost.map(|loss| loss.sides).reduce(|all, sides| all | sides)
    }

    pub fn is_empty(&self) -> bool {
        self.losses.is_empty() && self.actions.is_empty()
    }

    /// Whether a word such as 右手 or "both hands" takes in a lost part, which cannot do what the
    /// sentence has it do. A useless limb may still be moved, and a severed one may not.
    pub fn rules_out<P: Copy + PartialEq>(&self, limb: Word<'_, P>) -> bool {
        self.losses.iter().filter(|loss| limb.is(loss.part)).any(|loss| {
            let is_one_of_both = limb.is(Both) && (loss.is_severed || !loss.sides.is_empty());
            (limb.is(loss.sides) || is_one_of_both)
                && (limb.is_at_work() || (loss.is_severed && limb.is_moved()))
        })
    }
}
