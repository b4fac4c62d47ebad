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
        doer.into_iter()
            .chain(partners.into_iter().flatten())
            .chain(self.agent())
            .chain(self.arrival())
    }

    /// The 赵烈 of 被赵烈一把拉住. What was done at some other time, or describes a thing, is no scene.
    fn agent(self) -> Option<Who<P>> {
        if !self.is(Handle) || !self.language().is_chinese() {
            return None;
        }
        let name = self.before().find(|word| !word.is(Adverb | Adverbial))?;
        let is_event =
            !self.clause().has(Copula | Of) && self.after().take(2).has(Aspect | Complement);
        name.who.filter(|_| name.is_named_person() && name.follows(Passive) && is_event)
    }

    /// Whoever is named only after they move: 走进来的正是赵烈.
    fn arrival(self) -> Option<Who<P>> {
        if !self.is(Walk | Run | Posture | Say)
            || self.clause().subject.and_then(Who::person).is_some()
        {
            return None;
        }
        self.later_in_sentence().find(|word| word.role == Role::Presented)?.who
    }

    /// Whether this word of death or mourning may be about `person`, and is not plainly about others.
    pub fn may_mourn(self, person: P) -> bool {
        let is_other = |word: Self| word.named_person().is_some_and(|named| named != person);
        let is_anothers = match self.is(Die) {
            true => self.before().next().is_some_and(is_other),
            false => self
                .before()
                .take(2)
                .any(|word| (word.role == Role::Possessor && is_other(word)) || word.is(Several)),
        };
        self.is(Mourning | Die) && !is_anothers
    }

    fn is_action(self) -> bool {
        // The form of 合上 shows that it is an action, even if its verb is not listed.
        let has_form = || {
            let is_led = self.before().next().is_some_and(|name| name.is_named_person())
                || (self.before().has(Accusative) && self.language().is_chinese());
            self.precedes(Complement) && is_led
        };
        // Only somebody who is there can be in the middle of something.
        let is_going_on = || self.since_subject().has(Progressive);
        // A manner, or a verb said twice, is that of a gesture: 慢悠悠地卷, 张了张.
        let is_gesture = || {
            let is_doubled = self.precedes(Aspect)
                && self.after().nth(1).is_some_and(|again| again.folded() == self.folded());
            self.language().is_chinese() && (self.follows(Adverbial) || is_doubled)
        };
        let may_be_verb = self.is_unknown() || self.is(Verb);
        (self.is(Act) || (may_be_verb && (has_form() || is_going_on() || is_gesture())))
            && !(self.follows(Accusative) && self.language().is_chinese())
            && !self.is(Inert | Die | Preposition)
            && !self.follows(Quotative)
            && self.is_main_verb()
    }

    /// Whether only words of manner and place stand between the subject and this verb. In
    /// 赵烈死在走廊, or "Ash loved to walk", the verb that counts is another.
    fn is_main_verb(self) -> bool {
        // The words of a phrase of place or manner are no verbs: the 顶 of 在车顶上.
        let place = self.since_subject().first_of(Locative | Adverbial);
        let place = place.map_or(0, |word| word.span.start);
        // Nor does the first verb of "dropped his pack and sat" stand in the way.
        let joint = self.since_subject().first_of(And).filter(|_| self.is_english());
        let place = joint.map_or(place, |and| and.span.start.saturating_sub(1));
        let between = || {
            self.since_subject().filter(|word| {
                word.span.start > place
                    || word.is(Preposition | Inert | Die)
                    || (joint.is_some() && word.is(Copula | Aspect))
            })
        };
        let is_helper = |word: Self| {
            word.is(Preposition | Accompanies) || (self.is(Participle) && word.is(Copula))
        };
        let leading = Adverb | Adverbial | Preposition | Accompanies | Body | Leader | Turn | And;
        let is_led = self.is(Participle)
            || self.since_subject().has(Adverbial)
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
