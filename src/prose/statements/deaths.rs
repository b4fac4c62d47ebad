//! Finds who dies, and tells them from who kills.

use crate::prose::Class::*;
use crate::prose::{Role, Tokens, Who, Word};
use crate::text::Language;

impl<P: Copy + PartialEq> Word<'_, P> {
    /// Who dies by this verb.
    pub fn victim(self) -> Option<Who<P>> {
        if self.is(Die) && !self.describes_noun() {
            self.dying()
        } else if self.is(Kill) {
            self.killed()
        } else {
            None
        }
    }

    fn dying(self) -> Option<Who<P>> {
        // "Drowned the kitten" and 牺牲了睡眠 are done to something else.
        let object = self.after().find(|word| !word.is(Aspect));
        let is_placed = self.folded().ends_with(['在', '于']) || self.is_japanese();
        let ends = Preposition | Adverb | Leader | Turn | And | Function | Past | Closes | Bridge;
        let has_object = object.is_some_and(|word| word.is(Determiner | Pronoun) || !word.is(ends));
        if has_object && !is_placed {
            return None;
        }
        self.disposed().or_else(|| self.undergoer())
    }

    fn killed(self) -> Option<Who<P>> {
        let object = match self.is_japanese() {
            true => self.before().nth(1),
            false => self.after().find(|word| !word.is(Aspect)),
        };
        let passive =
            self.since_subject().first_of(Suffers).filter(|_| self.language().is_chinese());
        match (object, passive) {
            // 被杀死的人 and 被斩杀之后 tell of nobody's death now.
            (Some(_), Some(_)) if !self.precedes(Preposition | Aspect) => None,
            (_, Some(passive)) => passive.undergoer(),
            (Some(object), None) if object.who.is_some() => {
                object.who.filter(|_| object.role == Role::Object && !self.describes_noun())
            }
            _ => self.disposed().filter(|_| !self.describes_noun()),
        }
    }

    /// The object that stands before its verb: 将赵烈一剑毙命.
    fn disposed(self) -> Option<Who<P>> {
        let marker = self.before().first_of(Accusative).filter(|_| self.language().is_chinese())?;
        let object = marker.after().next().filter(|object| object.role == Role::Object);
        Some(object.and_then(|object| object.who).unwrap_or(Who::Stranger))
    }

    /// The subject, if this happens to them and they do not bring it about.
    fn undergoer(self) -> Option<Who<P>> {
        let clause = self.clause();
        let subject = clause.subject.or(clause.topic.filter(|_| clause.has(Body)))?;
        if self.language() == Language::Japanese {
            return Some(subject);
        }
        let is_subject = |word: &Self| word.who.is_some() && word.person() == subject.person();
        // A dropped subject must be in this sentence, and must not have just struck somebody.
        let mut earlier = self.earlier_in_sentence();
        let is_killer = !earlier.clone().has(Suffers)
            && earlier.clone().take_while(|word| !is_subject(word)).has(Strike | Kill);
        let is_said = earlier.any(|word| is_subject(&word));
        (is_said && !is_killer && !self.is_outcome() && !self.has_nearer_subject())
            .then_some(subject)
    }

    /// The 死了 of 卡死了 and 钉死在 belongs to the word before it.
    fn is_outcome(self) -> bool {
        let manner = Adverb | Adverbial | Leader | Turn | Locative | Body | Aspect | And | Closes;
        let previous = self.before().next().filter(|_| self.is(Resultative));
        previous.is_some_and(|word| !word.is(manner) && word.role != Role::Subject)
    }

    /// In 赵烈派去的探子死了, somebody else stands between the clause's subject and the verb.
    fn has_nearer_subject(self) -> bool {
        let subject = self.clause().subject.and_then(Who::person);
        let is_other = |word: Self| {
            word.who.is_some() && word.person() != subject && word.role != Role::Possessor
        };
        let leads_to_noun = |word: Self| {
            word.is(Of)
                && !word.precedes(Body)
                && !self.clause().has(Preposition)
                && !self.is_english()
        };
        !self.since_subject().has(Suffers)
            && self.since_subject().until(And).any(|word| is_other(word) || leads_to_noun(word))
    }
}
