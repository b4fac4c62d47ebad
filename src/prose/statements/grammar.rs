//! Finds the subject of a verb and the owner of a noun.

use crate::prose::Class::*;
use crate::prose::{Certainty, Mood, Role, Tokens, Who, Word};
use crate::text::{Language, is_hiragana};

/// How many tokens may describe a noun.
const MAX_MODIFIERS: usize = 8;

impl<P: Copy + PartialEq> Word<'_, P> {
    /// Who performs this verb, if it belongs to the subject of its clause.
    pub fn doer(self) -> Option<Who<P>> {
        let is_english = self.is_english();
        let mut between = self.since_subject().take_while(|word| !(is_english && word.is(And)));
        let is_anothers = between
            .any(|word| word.takes_over() || (word.is(Passive | Witness) && !word.is(Copula)));
        let is_inverted = self.precedes_subject() && !(is_english && self.is(Say | Posture));
        let is_noun = is_english
            && self.follows(Determiner | Possessive | Of | Preposition)
            && !self.is(Participle);
        self.clause().subject.filter(|_| {
            !(is_anothers || is_inverted || is_noun || self.is_passive() || self.describes_noun())
        })
    }

    /// Who sees or hears. In Japanese, the subject of such a verb is often the thing seen.
    pub fn perceiver(self) -> Option<Who<P>> {
        match (self.clause().subject, self.language()) {
            (None, Language::Japanese) => Some(self.clause().topic?.at_most(Certainty::Inferred)),
            _ => self.doer(),
        }
    }

    /// In 扶着他走 the one who walks is not, or not only, the subject.
    fn takes_over(self) -> bool {
        let is_object = self.role == Role::Object && self.who.is_some() && !self.is(Reflexive);
        let is_aside = self.mood == Mood::Supposed || self.before().take(4).has(Accompanies);
        is_object && !is_aside && !self.is_japanese() && !self.before().take(2).has(Preposition)
    }

    fn is_passive(self) -> bool {
        match self.language() {
            Language::English => {
                let auxiliary = self.before().find(|word| !word.is(Adverb));
                !self.is(Participle) && auxiliary.is_some_and(|word| word.is(Passive))
            }
            Language::Japanese => self.after().take(2).has(Passive),
            _ => false,
        }
    }

    /// Whether this verb only says which thing is meant: the 坐 of 赵烈坐过的椅子.
    pub fn describes_noun(self) -> bool {
        match self.language() {
            Language::English => false,
            Language::Japanese => {
                let endings =
                    self.after().take_while(|word| word.folded().chars().all(is_hiragana));
                let has_noun = endings.clone().count() < self.after().count();
                has_noun && endings.last().unwrap_or(self).folded().ends_with(['た', 'だ', 'る'])
            }
            _ if self.precedes(Of) => true,
            _ => {
                // In 接过沈砚的刀 and 拍了桌上的灰, 的 belongs to the object.
                let ends_object = Aspect | Locative | Determiner | Number | Body;
                let mut rest = self
                    .after()
                    .take(4)
                    .take_while(|word| !word.is(ends_object) && word.name.is_none());
                let is_nobodys = |of: Self| {
                    of.before().take(2).all(|word| word.who.is_none() || word.follows(Give))
                };
                rest.any(|word| word.is(Of) && is_nobodys(word))
                    && self.after().take(2).has(Of | Verb)
            }
        }
    }

    /// The owner of this noun.
    pub fn owner(self) -> Option<Who<P>> {
        if let Some(described) = self.described() {
            return described.who;
        }
        // "With his right hand, Ash drew", and "Ash tucked a strand of hair behind his ear".
        let is_fronted = self.earlier_in_sentence().last().is_some_and(|first| first.is(Means))
            && self.before().count() == self.earlier_in_sentence().count()
            && self.follows(Possessive);
        let is_tidied = self.before().take(3).has(Tress)
            && self.after().any(|word| {
                word.is(Possessive) && word.person() == self.clause().subject.and_then(Who::person)
            });
        if is_fronted || is_tidied {
            return self.clause().subject.map(|who| who.at_most(Certainty::Inferred));
        }
        let bounds = Verb | Preposition | Copula | Aspect | Particle | Topic | Agent | Passive;
        let mut before = self.before().take(MAX_MODIFIERS);
        let stop =
            before.find(|word| word.who.is_some() || (word.is(bounds) && !word.is_modifier()));
        if let Some(owner) = stop.and_then(|word| word.who) {
            return Some(owner);
        }
        // English says "her hand", or "had blue eyes"; the others leave the owner out.
        let needs_owner =
            self.is_english() && stop.is_some() && !self.is(Both) && !self.before().has(Aspect);
        self.clause().subject.filter(|_| !needs_owner && !self.is_anothers())
    }

    /// What one sees, or tends for somebody, is not one's own; nor is what only describes a thing.
    fn is_anothers(self) -> bool {
        let is_other = |word: Self| {
            word.who.is_some() && !word.is(Reflexive | Possessive) && !self.is_english()
        };
        let is_seen = self.is_japanese() && self.after().has(See);
        let describes = self.is(Eye | Hair)
            && self.precedes(Of)
            && !self.after().nth(1).is_some_and(|next| next.is(Body | Plain));
        is_seen
            || describes
            || self.since_subject().any(|word| word.is(See | Witness) || is_other(word))
    }

    /// The person that this word stands before and describes: 金发的少女, "blue-eyed Mara".
    pub(super) fn described(self) -> Option<Self> {
        let links = Of | Grade | Copula | Determiner;
        let next = self
            .after()
            .take(5)
            .find(|word| word.is_named_person() || word.is(Pronoun) || !word.is(links))?;
        let is_linked = !self.is_english() || !self.precedes(Copula | Determiner);
        (is_linked && next.who.is_some() && (!next.is(Pronoun) || next.follows(Of))).then_some(next)
    }

    /// The name that this word's clause stands beside, with nothing else before it: 苏晚，十九岁.
    pub(super) fn apposed_to(self) -> Option<Who<P>> {
        let mut earlier = self.earlier_in_sentence().filter(|word| !word.is(Pause));
        let name = earlier.next().filter(|name| name.is_named_person())?;
        name.who.filter(|_| self.before().next().is_none() && earlier.next().is_none())
    }

    /// A verb that only describes the noun after it: 含笑的, "her tangled".
    fn is_modifier(self) -> bool {
        let mut phrase = self.before().take(3).until(Preposition | And);
        match self.language() {
            _ if !self.is(Verb) => false,
            Language::English => phrase.has(Possessive | Of),
            _ => self.after().take(2).has(Of) && !self.precedes(Aspect),
        }
    }
}
