//! Finds who is said to hold a rank, and who rises to it.

use crate::prose::Class::*;
use crate::prose::{Certainty, Classes, Mood, Role, Span, Tokens, Who, Word};
use crate::text::{Language, is_cjk};

impl<P: Copy + PartialEq> Word<'_, P> {
    /// Who is said to hold this rank.
    pub fn rank_holder(self) -> Option<Who<P>> {
        // Half a step from a rank, or below it.
        let is_near_it = self.language().is_chinese()
            && (self.follows(Roughly)
                || self
                    .after()
                    .find(|word| !word.is(Grade))
                    .is_some_and(|next| next.is(Roughly) && next.is(Locative)));
        if !self.is_meant_as_rank() || is_near_it {
            return None;
        }
        if let Some(person) = self.described().filter(|person| person.is_named_person()) {
            // 金丹长老的弟子赵烈 has no rank of his own here.
            let mut between = self.after().take_while(|word| word.span.start < person.span.start);
            return person.who.filter(|_| !between.has(Title));
        }
        self.in_apposition().or_else(|| self.as_predicate()).or_else(|| self.as_measure())
    }

    /// Who is said to rise to this rank.
    pub fn promoted(self) -> Option<Who<P>> {
        let verb = match self.language() {
            Language::Japanese => self.after().take(4).first_of(Advance),
            _ => self.before().take(6).first_of(Advance),
        };
        let verb = verb.filter(|verb| verb.mood == Mood::Real)?;
        // "They raised her to Adept."
        let raised =
            verb.after().next().filter(|_| self.is_english()).and_then(|object| object.who);
        // 帮赵烈突破 is not the helper's own, and 突破金丹的方法 is nobody's.
        let is_anothers = !self.is_english()
            && (verb.since_subject().any(|word| {
                word.who.is_some() && word.role == Role::Object && !word.is(Reflexive)
            }) || self.is_anothers_rank()
                || self.suffix().last().is_some_and(|last| last.is(Of)));
        let subject = verb
            .clause()
            .subject
            .or(verb.clause().topic.filter(|_| verb.before().all(|word| !word.is_somebody())));
        raised.or(subject).filter(|_| !is_anothers)
    }

    /// This rank with the stage that follows it, if one does: 炼气三层.
    pub fn with_stage(self) -> Option<Span> {
        let stage = self.after().take_while(|word| word.is(Grade | Number) && !word.is(Ranked));
        let last =
            stage.filter(|word| word.is(Grade)).last().filter(|_| self.language().is_chinese())?;
        // 期 alone adds nothing.
        let adds = last.follows(Number) || last.text().chars().count() > 1;
        adds.then_some(self.span.start..last.span.end)
    }

    /// "A" and "gold" are ranks only where a capital or the words beside them say so.
    fn is_meant_as_rank(self) -> bool {
        let text = self.text();
        let is_graded = self.precedes(Grade) || self.before().take(2).has(Power);
        let is_noun = text.starts_with(char::is_uppercase) || self.follows(Determiner | Copula);
        text.chars().any(is_cjk) || is_graded || (text.len() > 1 && is_noun)
    }

    /// The words after the rank that still belong to it: the 期的修士 of 金丹期的修士.
    fn suffix(self) -> impl Iterator<Item = Self> + Clone {
        let takes_noun = self.clause().has(Copula) && !self.is_english();
        self.after().take_while(move |word| {
            word.is(Grade | Of | Determiner | Number | Power) || (word.is(Person) && takes_noun)
        })
    }

    /// 金丹修士的对手 is somebody else.
    fn is_anothers_rank(self) -> bool {
        self.suffix().skip_while(|word| !word.is(Person | Ranked)).has(Of)
    }

    /// 特級の祓い師である九条, 赵烈这位少尉, or 这位少尉 after sentences about one person.
    fn in_apposition(self) -> Option<Who<P>> {
        if self.is_japanese() {
            let mut phrase = self.after().take(7).until(Particle | Topic | Agent);
            return phrase
                .find(|word| word.is_named_person())
                .filter(|name| name.follows(Copula))?
                .who;
        }
        let is_whole = || self.after().count() == self.suffix().count();
        if let Some(who) = self.apposed_to().filter(|_| is_whole()) {
            return Some(who);
        }
        let is_ranked = self.suffix().has(Ranked) && !self.is_anothers_rank();
        let counter = self.before().next().filter(|word| word.is(Determiner) && is_ranked);
        let name = counter.and_then(|counter| counter.before().next());
        if let Some(name) = name.filter(|name| name.role == Role::Subject && !self.is_english()) {
            return name.who;
        }
        let opener = self.before().first_of(Demonstrative)?;
        if let Some(before) = opener.before().next() {
            return before.who.filter(|_| before.is_named_person() && before.role == Role::Subject);
        }
        let earlier = self.neighbours(4, 0).filter(|word| word.span.start < opener.span.start);
        let mut subjects = earlier
            .filter(|word| word.role == Role::Subject && !word.is(Crowd))
            .filter_map(|word| word.who);
        let person = subjects
            .next()?
            .person()
            .filter(|first| subjects.all(|other| other.person() == Some(*first)))?;
        Some(Who::Known(person, Certainty::Inferred))
    }

    /// 他是金丹修士: only a verb of being leads from the subject to the rank, which ends the phrase.
    fn as_predicate(self) -> Option<Who<P>> {
        let closing = match self.language() {
            Language::English => Function | Adverb | Leader | Closes | Verb,
            Language::Japanese => Copula | Turn,
            // In 是金丹修士都怕的人, the rank starts a clause of its own.
            _ if self.after().has(Verb) && self.after().skip(self.suffix().count()).has(Of) => {
                Classes::empty()
            }
            _ => Aspect | Adverb | Locative,
        };
        let is_owner = self.is_english() && self.precedes(Of);
        let ends = self.after().nth(self.suffix().count()).is_none_or(|next| next.is(closing))
            && !is_owner
            && !self.is_anothers_rank();
        // What describes the rank may have verbs of its own: 是个刚入行的捕快.
        let between = || {
            self.since_subject().skip_while(move |word| {
                self.follows(Of) && !word.is(Copula | Power) && word.who.is_none()
            })
        };
        // "Was still in the Copper stage".
        let is_stage =
            |word: Self| word.is(At) && self.precedes(Grade) && word.since_subject().has(Copula);
        let breaks = |word: Self| {
            word.who.is_some()
                || (word.is(Verb | Preposition | Particle) && !word.is(Copula) && !is_stage(word))
        };
        let is_linked = self.is_japanese() || between().has(Copula | Power | Adverb | Determiner);
        self.clause().subject.filter(|_| ends && is_linked && !between().any(breaks))
    }

    /// 他金丹期的修为, 凭着金丹期的修为.
    fn as_measure(self) -> Option<Who<P>> {
        // A word or two may describe it: 金丹期的强大气息.
        let mut described = self.after().skip(self.suffix().count()).take(3);
        let is_described = self.suffix().has(Of)
            && described
                .find(|word| !word.is_unknown() && !word.is(Adverb))
                .is_some_and(|noun| noun.is(Power));
        let is_measure = self.language().is_chinese()
            && (self.suffix().has(Power) || is_described)
            && !self.is_anothers_rank();
        let own = Preposition | Adverb | Determiner | Exert | Pocket | Body | Aspect | Copula;
        let is_own = self.since_subject().all(|word| word.is(own))
            && (!self.follows(Accusative) || self.after().has(Exert));
        let owner = self.before().find(|word| !word.is(Of | Determiner)).and_then(|word| word.who);
        owner.or(self.clause().subject.filter(|_| is_own)).filter(|_| is_measure)
    }
}
