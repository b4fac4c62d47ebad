//! Finds the subject of each clause. Each language's file says where a subject can stand.

mod chinese;
mod english;
mod japanese;
mod pronouns;

use super::lexicon::Class::*;
use super::lexicon::{Classes, Lexicon};
use super::tokens::{Role, Token};
use super::{Certainty, Context, Document, Meaning, Tokens, Who};
use crate::text::Language;
use pronouns::Recent;

/// How a clause begins. Offsets count its own tokens.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Opening {
    /// Somebody is its subject. The reading is `firm` if a known predicate follows.
    Subject {
        at: usize,
        firm: bool,
    },
    /// The subject is a part of somebody: "her eyes narrowed".
    Part {
        owner: usize,
    },
    /// The subject is the one before.
    Dropped,
    /// The subject is the next clause's: "Being tired, Ash sat down".
    Deferred,
    /// The subject is the person just named: "who".
    Relative,
    /// It only says that somebody is there.
    Presents {
        at: usize,
    },
    /// Something acts that is not known to be a person.
    Unnamed,
    Thing,
}

/// Whether a new clause starts at `rest`, with no punctuation to show it.
pub fn starts_clause<P: Copy>(language: Language, so_far: &[Token<P>], rest: &[Token<P>]) -> bool {
    match language {
        Language::English => english::starts_clause(so_far, rest),
        Language::Japanese => japanese::starts_clause(so_far, rest),
        _ => chinese::starts_clause(so_far, rest),
    }
}

pub fn resolve<P: Copy + Ord>(document: &mut Document<'_, P>, context: &Context<'_, P>) {
    let Document { sentences, clauses, tokens, language, folded, .. } = document;
    let mut recent = Recent::new(context, *language);
    // Whom the narration is following.
    let mut topic: Option<Who<P>> = None;
    // The last subject that was one person, and whether a crowd has been the subject since.
    let (mut individual, mut after_crowd) = (None, false);
    let mut paragraph = 0;
    for (number, sentence) in sentences.iter().enumerate() {
        if sentence.line.is_some() {
            for token in &mut tokens[sentence.tokens.clone()] {
                token.who = named(token);
            }
            continue;
        }
        // A subject is dropped freely within a sentence, and less surely after one.
        let same_paragraph =
            std::mem::replace(&mut paragraph, sentence.paragraph) == sentence.paragraph;
        let limit = if same_paragraph || *language == Language::Japanese {
            Certainty::Inferred
        } else {
            Certainty::Guessed
        };
        let follows_quote = number > 0 && same_paragraph && sentences[number - 1].line.is_some();
        if !(follows_quote && tokens[sentence.tokens.clone()].iter().take(1).has(Quotative)) {
            topic = topic.map(|topic| topic.at_most(limit));
        }
        // After a look back, the one who was remembered is no longer the subject.
        if number > 0 && sentence.has(Closes) && sentences[number - 1].has(Ago | Past | Opens) {
            topic = None;
        }
        // After a crowd, a dropped subject means the last individual.
        if after_crowd {
            topic = individual.map(|who: Who<P>| who.at_most(limit));
        }
        let mut deferred = None;
        for index in sentence.clauses.clone() {
            let clause = &mut clauses[index];
            let antecedent = tokens[sentence.tokens.start..clause.tokens.start]
                .iter()
                .rfind(|token| !token.is(Pause))
                .and_then(|token| token.who);
            let words = &mut tokens[clause.tokens.clone()];
            let is_first = index == sentence.clauses.start;
            let opening = match language {
                Language::English => english::opening(words, is_first || deferred.is_some()),
                Language::Japanese => japanese::opening(words),
                _ => chinese::opening(words, is_first),
            };
            assign_roles(words, opening);
            let inherited = topic.filter(|_| opening == Opening::Dropped);
            // A crowd is no "he", even where it is left unsaid.
            recent.read_clause(
                words,
                inherited.filter(|who| !after_crowd || *who != Who::Stranger),
                number,
            );
            doubt_owned_titles(words, folded, *language);
            let (subject, predicate) = match opening {
                Opening::Subject { at, firm: true } => (words[at].who, at + 1),
                Opening::Subject { at, .. } => {
                    (words[at].who.map(|who| who.at_most(Certainty::Inferred)), at + 1)
                }
                Opening::Part { owner } => (words[owner].who, owner + 1),
                Opening::Unnamed => (Some(Who::Stranger), 0),
                Opening::Relative => (antecedent, 1),
                _ => (inherited, 0),
            };
            if let Opening::Subject { at, .. } = opening {
                after_crowd = words[at].is(Crowd);
                individual = if after_crowd { individual } else { subject };
            }
            let is_embedded = !is_first && ends_in_witness(&tokens[..clause.tokens.start]);
            // 见他不答，又问: the short 见 only gives the reason for what its subject does next.
            let is_reason = || {
                let verb = tokens[..clause.tokens.start].last();
                verb.is_some_and(|verb| {
                    language.is_chinese() && folded[verb.span.clone()].chars().count() == 1
                })
            };
            topic = match opening {
                Opening::Presents { at } => {
                    tokens[clause.tokens.start + at].who.map(|who| who.at_most(Certainty::Inferred))
                }
                _ if is_embedded && is_reason() => {
                    topic.map(|topic| topic.at_most(Certainty::Inferred))
                }
                // After "saw Ash come in", the next verb may be either's.
                _ if is_embedded => topic.map(|topic| topic.at_most(Certainty::Guessed)),
                Opening::Subject { .. } | Opening::Part { .. } | Opening::Unnamed => subject,
                _ => topic,
            };
            clause.subject = subject;
            clause.topic =
                topic.or(context.viewpoint.map(|who| Who::Known(who, Certainty::Inferred)));
            clause.predicate = clause.tokens.start + predicate;
            if opening == Opening::Deferred {
                deferred.get_or_insert(index);
            } else if let Some(first) = deferred.take() {
                let subject = subject.or(topic).map(|who| who.at_most(Certainty::Inferred));
                for clause in &mut clauses[first..index] {
                    (clause.subject, clause.topic) = (subject, topic);
                }
            }
        }
    }
}

/// The index of the first token that is a verb, or is not of the `fronted` classes.
fn skip_fronted<P: Copy>(tokens: &[Token<P>], fronted: Classes) -> usize {
    tokens.iter().take_while(|token| token.is(fronted) && !token.is(Verb)).count()
}

/// Whether the last verb is one such as "saw", whose object is the subject of what follows.
fn ends_in_witness<P: Copy>(before: &[Token<P>]) -> bool {
    before.iter().rfind(|token| !token.is(Aspect)).is_some_and(|token| token.is(Witness))
}

/// Whom a token stands for without any context.
fn named<P: Copy>(token: &Token<P>) -> Option<Who<P>> {
    match token.name {
        Some(Meaning::Person(person)) => Some(Who::Known(person, Certainty::Named)),
        Some(Meaning::Short(person)) => Some(Who::Known(person, Certainty::Inferred)),
        _ => token.is_somebody().then_some(Who::Stranger),
    }
}

/// The 师父 of 苏晚的师父 is not the one on file who goes by that word.
fn doubt_owned_titles<P: Copy>(tokens: &mut [Token<P>], folded: &str, language: Language) {
    for at in 2..tokens.len() {
        let is_owned = tokens[at - 1].is(Of) && tokens[at - 2].is_somebody();
        let word = &folded[tokens[at].span.clone()];
        if is_owned && Lexicon::of(language).classes(word).contains(Person) {
            tokens[at].who = tokens[at].who.map(|who| who.at_most(Certainty::Guessed));
        }
    }
}

fn assign_roles<P: Copy>(tokens: &mut [Token<P>], opening: Opening) {
    for at in 0..tokens.len() {
        if tokens[at].is_somebody() && owns_next(&tokens[at..]) {
            tokens[at].role = Role::Possessor;
        }
    }
    match opening {
        Opening::Subject { mut at, .. } => {
            tokens[at].role = Role::Subject;
            while let Some(next) = partner(tokens, at) {
                at = next;
                tokens[at].role = Role::Subject;
            }
        }
        Opening::Presents { at } => tokens[at].role = Role::Presented,
        _ => {}
    }
}

/// The next person of a joint subject: "Ash and Mara".
fn partner<P: Copy>(tokens: &[Token<P>], at: usize) -> Option<usize> {
    let joined = tokens.get(at + 1)?.is(And) && tokens.get(at + 2)?.is_somebody();
    (joined && !owns_next(&tokens[at + 2..])).then_some(at + 2)
}

/// Whether the person that starts `tokens` only owns what follows.
fn owns_next<P: Copy>(tokens: &[Token<P>]) -> bool {
    let [first, next, ..] = tokens else { return false };
    let ends_phrase = Pause | Preposition | Determiner | And;
    next.is(Of)
        || (first.is(Possessive) && !next.is(ends_phrase))
        || (next.span.start == first.span.end && next.is(Person | Mourning | Locative | Pocket))
}

/// The opening of a clause whose first noun phrase starts with the person at `at`.
fn from_person<P: Copy>(
    tokens: &[Token<P>],
    at: usize,
    is_predicate: fn(&[Token<P>]) -> bool,
) -> Opening {
    if !owns_next(&tokens[at..]) {
        return Opening::Subject { at, firm: is_predicate(&tokens[at + 1..]) };
    }
    let ends = Pause | Copula | Aspect | Preposition | Agent | Topic | Particle | Act | Inert;
    let mut owned =
        tokens.iter().enumerate().skip(at + 1).take(7).take_while(|(_, token)| !token.is(ends));
    match owned.find(|(_, token)| token.is_somebody() || token.is(Body | Pocket | Mourning)) {
        Some((head, token)) if token.is_somebody() => from_person(tokens, head, is_predicate),
        Some((_, token)) if token.is(Body) => Opening::Part { owner: at },
        _ => Opening::Thing,
    }
}
