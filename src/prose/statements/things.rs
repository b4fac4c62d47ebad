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
        if is_seen || (is_subject && clause().has(Threat)) {
            return None;
        }
        let mut phrase = self.before().take(3).until(Verb | Preposition | Particle);
        if let Some(owner) = phrase.find(|word| word.role == Role::Possessor) {
            return owner.who;
        }
        let verbs_follow = self.is_japanese() || self.before().has(Preposition);
        let mut verbs = self.before().chain(self.after().filter(|_| verbs_follow));
        let handled = verbs
            .find(|word| word.is(Handle | Raise) && word.mood == Mood::Real)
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

    /// Whether something is given or taken in this item's sentence or shortly before.
    pub fn follows_hand_over(self) -> bool {
        // That somebody passes a thing on does not say how they came by it.
        let user = self.item_user().and_then(Who::person);
        let is_users = |verb: Self| {
            verb.is(Give) && user.is_some() && verb.clause().subject.and_then(Who::person) == user
        };
        self.neighbours(HAND_OVER_REACH, 0)
            .any(|word| word.is(Give | Take) && word.mood != Mood::Negated && !is_users(word))
    }
}
