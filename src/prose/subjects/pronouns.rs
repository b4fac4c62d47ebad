//! Resolves a pronoun to the latest person who fits, with a preference for subjects.

use std::collections::VecDeque;

use super::named;
use crate::prose::lexicon::Class::{self, *};
use crate::prose::tokens::{Role, Token};
use crate::prose::{Certainty, Context, Who};
use crate::text::Language;

const MAX_REMEMBERED: usize = 24;

struct Entry<P> {
    who: Who<P>,
    gender: Option<Class>,
    role: Role,
    /// Has a name, on file or not.
    is_proper: bool,
    sentence: usize,
}

/// The people whom the narration has mentioned, the latest first.
pub struct Recent<'a, P> {
    entries: VecDeque<Entry<P>>,
    context: &'a Context<'a, P>,
    language: Language,
}

impl<'a, P: Copy + PartialEq> Recent<'a, P> {
    pub fn new(context: &'a Context<'a, P>, language: Language) -> Self {
        Self { entries: VecDeque::new(), context, language }
    }

    /// Gives each token of a clause its `who`. `subject` is the one it takes from an earlier clause.
    pub fn read_clause(
        &mut self,
        tokens: &mut [Token<P>],
        mut subject: Option<Who<P>>,
        sentence: usize,
    ) {
        if let Some(who) = subject {
            self.add(Entry { who, gender: None, role: Role::Subject, is_proper: false, sentence });
        }
        let (mut is_new, mut after_means) = (false, false);
        for token in tokens {
            // The 他 of 以他的修为 may well be the subject.
            let is_measured =
                std::mem::replace(&mut after_means, token.is(Means)) && self.language.is_chinese();
            is_new |= token.is(Indefinite);
            if !token.is_somebody() {
                continue;
            }
            let gender = [Male, Female].into_iter().find(|&gender| token.is(gender));
            token.who = match gender {
                _ if token.is(Reflexive) => subject,
                _ if token.is(FirstPerson) => self.viewpoint(None),
                Some(gender) if token.is(Pronoun) => {
                    self.resolve(gender, token, subject.filter(|_| !is_measured))
                }
                _ => named(token),
            }
            .or(Some(Who::Stranger));
            if token.role == Role::Subject {
                subject = subject.or(token.who);
            }
            let is_individual =
                !token.is(Creature | Crowd) && (gender.is_some() || !token.is(Pronoun));
            // "An old woman" is brought in to be spoken of.
            let is_presented =
                std::mem::take(&mut is_new) && token.is(Person) && token.role == Role::Object;
            if let Some(who) = token.who.filter(|_| is_individual) {
                let role = if is_presented { Role::Presented } else { token.role };
                self.add(Entry { who, gender, role, is_proper: token.is(Proper), sentence });
            }
        }
    }

    /// The gender on file overrides that of the word which was used.
    fn add(&mut self, mut entry: Entry<P>) {
        entry.gender = entry.who.person().and_then(self.context.gender).or(entry.gender);
        entry.is_proper |= entry.who != Who::Stranger;
        self.entries.truncate(MAX_REMEMBERED);
        self.entries.push_front(entry);
    }

    fn viewpoint(&self, gender: Option<Class>) -> Option<Who<P>> {
        let fits = |person: &P| {
            (self.context.gender)(*person).zip(gender).is_none_or(|(known, wanted)| known == wanted)
        };
        self.context.viewpoint.filter(fits).map(|person| Who::Known(person, Certainty::Inferred))
    }

    fn resolve(
        &self,
        gender: Class,
        pronoun: &Token<P>,
        subject: Option<Who<P>>,
    ) -> Option<Who<P>> {
        // An unnamed guard or cook is rarely the "she" of the next sentence.
        let fits = |entry: &&Entry<P>| {
            entry
                .gender
                .map_or(entry.who != Who::Stranger || gender == Male, |known| known == gender)
        };
        let is_subject = |entry: &&Entry<P>| {
            subject.is_some_and(|subject| subject.person() == entry.who.person())
        };
        let as_subject = self.entries.iter().filter(fits).find(is_subject);
        // "She raised her hand" is her own; 她抬起她的手 is somebody else's.
        if pronoun.role == Role::Possessor
            && self.language == Language::English
            && as_subject.is_some()
        {
            return subject;
        }
        let mut others = self.entries.iter().filter(fits).filter(|entry| !is_subject(entry));
        let Some(latest) = others.next() else {
            let owner =
                as_subject.filter(|_| pronoun.role == Role::Possessor).map(|entry| entry.who);
            return owner
                .or(self.viewpoint(Some(gender)))
                .map(|who| who.at_most(Certainty::Inferred));
        };
        let peers: Vec<_> = std::iter::once(latest)
            .chain(others.take_while(|entry| entry.sentence == latest.sentence))
            .collect();
        let is_prominent =
            |entry: &&&Entry<P>| matches!(entry.role, Role::Subject | Role::Presented);
        // A name outweighs an unnamed subject that came before it.
        let named = peers.iter().find(|entry| entry.who != Who::Stranger);
        let is_overtaken = |entry: &&&Entry<P>| {
            !entry.is_proper && latest.who != Who::Stranger && latest.role != Role::Possessor
        };
        let best = peers.iter().filter(is_prominent).find(|entry| !is_overtaken(entry)).or(named);
        let Some(best) = best.filter(|best| best.who != Who::Stranger) else {
            return self.past_strangers(fits, peers.iter().any(|entry| is_prominent(&entry)));
        };
        let is_rival = |entry: &&Entry<P>| {
            entry.who.person() != best.who.person()
                && best.role != Role::Presented
                && entry.who != Who::Stranger
                && (entry.role != Role::Possessor || best.role != Role::Subject)
        };
        // Somebody who was only an owner, or was not named, is no likelier than the viewpoint
        // character.
        let may_be_viewpoint = (best.role == Role::Possessor
            || !matches!(best.who, Who::Known(_, Certainty::Named)))
            && self.viewpoint(Some(gender)).is_some_and(|who| who.person() != best.who.person());
        let is_clear = !peers.iter().any(is_rival) && !may_be_viewpoint;
        Some(best.who.at_most(if is_clear { Certainty::Inferred } else { Certainty::Guessed }))
    }

    /// The latest known subject, where only unnamed people came after.
    fn past_strangers(
        &self,
        fits: impl Fn(&&Entry<P>) -> bool,
        stranger_acted: bool,
    ) -> Option<Who<P>> {
        let mut subjects =
            self.entries.iter().filter(fits).filter(|entry| entry.role == Role::Subject);
        let known = subjects.find(|entry| entry.who != Who::Stranger)?;
        let limit = if stranger_acted { Certainty::Guessed } else { Certainty::Inferred };
        Some(known.who.at_most(limit))
    }
}
