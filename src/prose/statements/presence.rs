//! Decides whether the prose shows somebody as present in the scene.

use crate::prose::Class::*;
use crate::prose::{Frame, Mood, Role, Tokens, Who, Word};

impl<P: Copy + PartialEq> Word<'_, P> {
    /// Everyone who does this, if it is something that only those present can do.
    pub fn actors(self) -> impl Iterator<Item = Who<P>> {
        let doer = self.is_action().then(|| self.doer()).flatten();
        let subjects =
            self.before().filter(|word| word.role == Role::Subject).filter_map(|word| word.who);
        let partners =
            doer.map(|doer| subjects.filter(move |other| other.person() != doer.person()));
        doer.into_iter().chain(partners.into_iter().flatten())
    }

    fn is_action(self) -> bool {
        // The form of 合上 shows that it is an action, even if its verb is not listed.
        let has_form = || {
            (self.is_unknown() || self.is(Verb))
                && self.precedes(Complement)
                && self.before().next().is_some_and(|name| name.is_named_person())
        };
        (self.is(Act) || has_form())
            && !self.is(Inert | Die)
            && !self.follows(Quotative)
            && self.is_main_verb()
    }

    /// Whether only words of manner and place stand between the subject and this verb. In
    /// 赵烈死在走廊, or "Ash loved to walk", the verb that counts is another.
    fn is_main_verb(self) -> bool {
        // The words of a phrase of place are no verbs: the 顶 of 在车顶上.
        let place = self.since_subject().first_of(Locative).map_or(0, |word| word.span.start);
        let between = || {
            self.since_subject()
                .filter(|word| word.span.start > place || word.is(Preposition | Inert | Die))
        };
        let is_helper =
            |word: Self| word.is(Preposition) || (self.is(Participle) && word.is(Copula));
        let leading = Adverb | Adverbial | Preposition | Body | Leader | Turn | And;
        let is_led = self.is(Participle)
            || between().has(Adverbial)
            || between().last().is_none_or(|first| first.is(leading));
        self.is_japanese()
            || (is_led && between().all(|word| !word.is(Verb | Copula) || is_helper(word)))
    }

    /// Whether `person` is named shortly before this, in a way that puts them in the present scene.
    /// After "Ash loved her", the next verb is still a memory of him.
    pub fn follows_entrance_of(self, person: P) -> bool {
        let is_name =
            |word: &Self| word.span.start < self.span.start && word.named_person() == Some(person);
        let Some(name) = self.neighbours(3, 0).filter(is_name).last() else { return false };
        let verb = name.after().first_of(Verb | Copula);
        let is_told_of = match name.role {
            Role::Possessor => name.clause().subject != name.who,
            Role::Subject => {
                verb.is_some_and(|verb| verb.is(Inert | Die | Copula) && verb.mood == Mood::Real)
                    && !name.clause().has(Act)
            }
            _ => false,
        };
        let is_present = name.sentence().frame != Frame::Suspended
            && name.mood != Mood::Recalled
            && !name.sentence().has(If);
        is_present && !is_told_of
    }
}
