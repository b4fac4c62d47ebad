//! Finds who has an item, and where it may have changed hands.

use crate::prose::Class::*;
use crate::prose::{Mood, Role, Tokens, Who, Word};

/// How many sentences back to look for a hand-over, which need not name the item.
const HAND_OVER_REACH: usize = 5;

impl<P: Copy + PartialEq> Word<'_, P> {
    /// Who has this item in hand, or about them.
    pub fn item_user(self) -> Option<Who<P>> {
        let clause = || self.before().chain(self.after());
        let is_subject = self.before().next().is_none_or(|first| first.is(Determiner));
        // A sword that is looked at, or is at somebody's throat, is not theirs.
        let is_seen = clause().any(|word| word.is(See | Witness) && !word.is(Handle));
        let is_at_hand = self.follows(Of)
            && self
                .before()
                .nth(1)
                .is_some_and(|place| place.is(Pocket) && place.follows(Verb | Aspect));
        if (is_seen && !is_at_hand)
            || self.is_only_spoken_of()
            || (is_subject && clause().has(Threat))
        {
            return None;
        }
        let mut phrase = self.before().take(3).until(Verb | Preposition | Particle);
        if let Some(owner) = phrase.find(|word| word.role == Role::Possessor) {
            return owner.who;
        }
        let verbs_follow = self.is_japanese() || self.before().has(Preposition);
        let mut verbs = self.before().chain(self.after().filter(|_| verbs_follow));
        // In 举剑挡住青霜剑, the verb that takes the item is the last one.
        let is_anothers_object = self.language().is_chinese()
            && !self.follows(Of)
            && self
                .before()
                .until(Preposition)
                .find(|word| word.is(Verb) && !word.is(Complement | Goes))
                .is_some_and(|verb| {
                    !verb.is(Handle | Raise | Accompanies | Copula) || verb.is(Parry)
                });
        if is_anothers_object && !self.before().has(Pocket) {
            return None;
        }
        let handled = verbs
            .find(|word| {
                word.is(Handle | Raise | Accompanies)
                    && word.mood == Mood::Real
                    && !word.precedes(Of)
            })
            .and_then(Self::doer);
        let kept = || {
            let place = clause().first_of(Pocket)?;
            place.owner().or_else(|| self.after().find(|word| word.role == Role::Possessor)?.who)
        };
        // In 他一拍储物袋，飞剑激射而出, the sword belongs to the previous subject.
        let summoned = || {
            let cause = self.earlier_in_sentence().first_of(Pocket | Handle);
            cause.filter(|_| self.before().next().is_none())?.clause().subject
        };
        handled.or_else(kept).or_else(summoned)
    }

    /// Whether the item is what something else is about, against or done by: 青霜剑的来历.
    fn is_only_spoken_of(self) -> bool {
        if self.is_english() {
            let governor = self.before().find(|word| !word.is(Determiner | Possessive));
            return governor.is_some_and(|word| word.is(Toward));
        }
        // The 剑 of 青霜剑的剑柄 is still the sword.
        let is_part = |noun: Self| noun.folded().chars().any(|c| self.folded().contains(c));
        let owns = self.precedes(Of | Recap) && !self.after().nth(1).is_some_and(is_part);
        self.language().is_chinese() && (owns || self.follows(Passive | Threat))
    }

    /// Whether something is given or taken in this item's sentence or shortly before.
    pub fn follows_hand_over(self) -> bool {
        // That somebody passes a thing on does not say how they came by it.
        let user = self.item_user().and_then(Who::person);
        let is_users = |verb: Self| {
            verb.is(Give) && user.is_some() && verb.clause().subject.and_then(Who::person) == user
        };
        // A waiter who brings a cup of tea brings no sword.
        let is_unrelated = |verb: Self| {
            verb.clause().subject == Some(Who::Stranger)
                && verb.is(Give)
                && verb.after().take(2).has(Number | Indefinite)
                && verb.sentence().span != self.sentence().span
        };
        let mut verbs = self.neighbours(HAND_OVER_REACH, 0).filter(|word| word.is(Give | Take));
        verbs.any(|verb| verb.mood != Mood::Negated && !is_users(verb) && !is_unrelated(verb))
    }
}
