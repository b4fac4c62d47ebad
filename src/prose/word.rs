//! A token in its place, and the questions that rules ask of it: who does this, whose is this.

use std::ops::Deref;

use super::lexicon::Class::{self, *};
use super::lexicon::Classes;
use super::tokens::{Role, Token};
use super::{Certainty, Clause, Document, Frame, Mood, Sentence, Who};
use crate::text::{Language, is_kana};

/// How many tokens may describe a noun.
const MODIFIERS: usize = 8;

#[derive(Clone, Copy)]
pub struct Word<'d, P> {
    document: &'d Document<'d, P>,
    index: usize,
}

impl<P> Deref for Word<'_, P> {
    type Target = Token<P>;

    fn deref(&self) -> &Token<P> {
        &self.document.tokens[self.index]
    }
}

impl<'d, P: Copy> Word<'d, P> {
    pub(super) fn new(document: &'d Document<'d, P>, index: usize) -> Self {
        Self { document, index }
    }

    pub fn text(self) -> &'d str {
        self.document.slice(&self.span)
    }

    pub fn folded(self) -> &'d str {
        &self.document.folded[self.span.clone()]
    }

    pub fn language(self) -> Language {
        self.document.language
    }

    pub fn clause(self) -> &'d Clause<P> {
        &self.document.clauses[self.document.tokens[self.index].clause]
    }

    pub fn sentence(self) -> &'d Sentence {
        &self.document.sentences[self.clause().sentence]
    }

    /// Whether the sentences from `back` before its own to `ahead` after have any of `classes`.
    pub fn is_near(self, classes: impl Into<Classes>, back: usize, ahead: usize) -> bool {
        !self.document.around(self.clause().sentence, back, ahead).is_disjoint(classes.into())
    }

    pub fn frame(self) -> Frame {
        if self.mood == Mood::Real { self.sentence().frame } else { Frame::Suspended }
    }

    /// The words before it in its clause, the nearest first.
    pub fn before(self) -> impl Iterator<Item = Self> + Clone {
        self.document.words_at(self.clause().tokens.start..self.index).rev()
    }

    /// The words after it in its clause, without the closing punctuation.
    pub fn after(self) -> impl Iterator<Item = Self> + Clone {
        self.document
            .words_at(self.index + 1..self.clause().tokens.end)
            .filter(|word| !word.is(Pause))
    }

    pub fn earlier_in_sentence(self) -> impl Iterator<Item = Self> + Clone {
        self.document.words_at(self.sentence().tokens.start..self.index).rev()
    }

    pub fn later_in_sentence(self) -> impl Iterator<Item = Self> + Clone {
        self.document.words_at(self.index + 1..self.sentence().tokens.end)
    }

    /// The words of the sentences from `back` before its own to `ahead` after.
    pub fn neighbours(self, back: usize, ahead: usize) -> impl Iterator<Item = Self> + Clone {
        let sentences = &self.document.sentences;
        let own = self.clause().sentence;
        let (first, last) = (
            &sentences[own.saturating_sub(back)],
            &sentences[(own + ahead).min(sentences.len() - 1)],
        );
        self.document.words_at(first.tokens.start..last.tokens.end)
    }

    pub fn is_beside_quote(self) -> bool {
        let own = self.clause().sentence;
        self.document
            .sentences
            .iter()
            .take(own + 2)
            .skip(own.saturating_sub(1))
            .any(|sentence| sentence.line.is_some())
    }

    pub fn follows(self, classes: impl Into<Classes>) -> bool {
        self.before().next().is_some_and(|word| word.is(classes))
    }

    pub fn precedes(self, classes: impl Into<Classes>) -> bool {
        self.after().next().is_some_and(|word| word.is(classes))
    }

    /// The words between its clause's subject and itself, the nearest first.
    pub fn since_subject(self) -> impl Iterator<Item = Self> + Clone {
        self.document.words_at(self.clause().predicate.min(self.index)..self.index).rev()
    }

    /// Who does what this verb says, if it is the clause's own.
    pub fn doer(self) -> Option<Who<P>> {
        let is_english = self.language() == Language::English;
        // In 扶着他走 the one who walks is not, or not only, the subject.
        let takes_over = |word: Self| {
            let is_object = word.role == Role::Object && word.who.is_some() && !word.is(Reflexive);
            is_object
                && self.language() != Language::Japanese
                && !word.before().take(2).any(|before| before.is(Preposition))
        };
        let mut own = self.since_subject().take_while(|word| !(is_english && word.is(And)));
        let is_anothers =
            own.any(|word| takes_over(word) || word.is(Passive | Witness) && !word.is(Copula));
        let is_inverted =
            self.index < self.clause().predicate && !(is_english && self.is(Say | Posture));
        let is_noun = is_english
            && self.follows(Determiner | Possessive | Of | Preposition)
            && !self.is(Participle);
        let is_done_to = match self.language() {
            Language::English => {
                !self.is(Participle)
                    && self
                        .before()
                        .find(|word| !word.is(Adverb))
                        .is_some_and(|word| word.is(Passive))
            }
            Language::Japanese => self.after().take(2).any(|word| word.is(Passive)),
            _ => false,
        };
        self.clause().subject.filter(|_| {
            !(is_anothers || is_inverted || is_noun || is_done_to || self.describes_noun())
        })
    }

    /// Whether this verb only says which thing is meant: the 坐 of 赵烈坐过的椅子.
    pub fn describes_noun(self) -> bool {
        match self.language() {
            Language::English => false,
            Language::Japanese => {
                let mut last = self.folded();
                let next = self.after().find(|word| {
                    let is_ending = word.folded().chars().all(|c| is_kana(c) && c < 'ァ');
                    last = if is_ending { word.folded() } else { last };
                    !is_ending
                });
                next.is_some() && last.ends_with(['た', 'だ', 'る'])
            }
            _ => {
                let mut object = self.after().take(4).take_while(|word| {
                    !word.is(Aspect | Locative | Determiner | Number | Body) && word.name.is_none()
                });
                object.any(|word| {
                    word.is(Of)
                        && word
                            .before()
                            .take(2)
                            .all(|before| before.who.is_none() || before.follows(Give))
                }) && self.after().take(2).any(|word| word.is(Of | Verb))
            }
        }
    }

    /// Whose this noun is.
    pub fn owner(self) -> Option<Who<P>> {
        if let Some(described) = self.described() {
            return described.who;
        }
        let language = self.language();
        let bounds = Verb | Preposition | Copula | Aspect | Particle | Topic | Agent | Passive;
        let stop = self
            .before()
            .take(MODIFIERS)
            .find(|word| word.who.is_some() || (word.is(bounds) && !word.is_modifier()));
        // What one sees, or tends for somebody, is theirs; and so is what only describes a thing.
        let is_anothers = || {
            self.since_subject().any(|word| {
                word.is(See | Witness)
                    || (word.who.is_some()
                        && !word.is(Reflexive | Possessive)
                        && language != Language::English)
            }) || (language == Language::Japanese && self.after().any(|word| word.is(See)))
                || (self.is(Eye | Hair)
                    && self.precedes(Of)
                    && !self.after().nth(1).is_some_and(|next| next.is(Body | Plain)))
        };
        match stop {
            Some(word) if word.who.is_some() => word.who,
            _ if is_anothers() => None,
            Some(_)
                if language == Language::English
                    && !self.is(Both)
                    && !self.before().any(|word| word.is(Aspect)) =>
            {
                None
            }
            _ => self.clause().subject,
        }
    }

    /// The person that this word stands before and describes: 金发的少女, "blue-eyed Mara".
    pub fn described(self) -> Option<Self> {
        let mut after = self.after().take(5);
        let next = after.find(|word| {
            word.is_named_person()
                || !word.is(Of | Grade | Copula | Class::Determiner)
                || word.is(Pronoun)
        })?;
        let is_linked = self.language() != Language::English || !self.precedes(Copula | Determiner);
        (is_linked && next.who.is_some() && (!next.is(Pronoun) || next.follows(Of))).then_some(next)
    }

    /// A verb that only describes the noun after it: 含笑的, "tangled".
    fn is_modifier(self) -> bool {
        self.is(Verb)
            && match self.language() {
                Language::English => self
                    .before()
                    .take(3)
                    .take_while(|word| !word.is(Preposition | And))
                    .any(|word| word.is(Possessive | Of)),
                _ => self.after().take(2).any(|word| word.is(Of)) && !self.precedes(Aspect),
            }
    }

    /// Who is said to rise to this rank.
    pub fn advancer(self) -> Option<Who<P>> {
        let verb = match self.language() {
            Language::Japanese => self.after().take(4).find(|word| word.is(Advance)),
            _ => self.before().take(6).find(|word| word.is(Advance)),
        };
        let verb = verb.filter(|verb| verb.mood == Mood::Real)?;
        // "They raised her to Adept."
        let raised = verb
            .after()
            .next()
            .filter(|_| self.language() == Language::English)
            .and_then(|object| object.who);
        raised.or(verb.clause().subject).or(verb.clause().topic)
    }

    /// Whom the narration follows here, for a verb that can only be somebody's.
    pub fn experiencer(self) -> Option<Who<P>> {
        match (self.clause().subject, self.language()) {
            (None, Language::Japanese) => Some(self.clause().topic?.at_most(Certainty::Inferred)),
            _ => self.doer(),
        }
    }
}
