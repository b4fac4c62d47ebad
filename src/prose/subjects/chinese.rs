//! A Chinese subject comes first, after any words of time and place, and is often left out.

use enumset::enum_set;

use super::{Opening, from_person, owns_next, skip_fronted};
use crate::prose::lexicon::Class::*;
use crate::prose::lexicon::Classes;
use crate::prose::tokens::{Token, Tokens};

const TIME: Classes =
    enum_set!(Past | Future | Ago | Closes | Bridge | Morning | Noon | Evening | Night);
/// The words that may stand before the subject.
const FRONTED: Classes = enum_set!(TIME | Leader | Turn | Pause | If | Simile | Guess | Report);
const PREDICATE: Classes = enum_set!(
    Verb | Adverb | Preposition | Copula | Negation | Wish | Body | Passive | Unaware | Failure
);

pub fn starts_clause<P: Copy>(so_far: &[Token<P>], rest: &[Token<P>]) -> bool {
    super::ends_in_witness(so_far)
        && rest[0].is_somebody()
        && !owns_next(rest)
        && is_predicate(&rest[1..])
}

pub fn opening<P: Copy>(tokens: &[Token<P>], is_first: bool) -> Opening {
    let start = skip_fronted(tokens, FRONTED | Adverb);
    let rest = &tokens[start..];
    let continues = is_predicate(rest)
        || tokens[..start].iter().any(|token| token.is(Adverb) && !token.is(Leader));
    let person = rest.iter().position(|token| token.is_somebody() && !token.is(Reflexive));
    if let Some(at) = person {
        let (before, after) = (&rest[..at], &rest[at + 1..]);
        let opening = from_person(tokens, start + at, is_predicate);
        let is_firm = matches!(opening, Opening::Subject { firm: true, .. });
        if before.is_empty() || (is_lead_in(before, is_first || is_firm) && (is_firm || !continues))
        {
            return opening;
        }
        let is_last = after.iter().all(|token| token.is(Pause));
        let verb = before.iter().rev().first_of(Verb | Copula | Preposition);
        let introduced = match before {
            _ if verb.is_some_and(|verb| verb.is(Copula)) => {
                !before[0].is(Copula | Negation) || !is_first
            }
            [first, .., verb, aspect] => verb.is(Posture) && aspect.is(Aspect) && !first.is(Verb),
            _ => false,
        };
        if is_last && introduced && rest[at].is_named_person() {
            return Opening::Presents { at: start + at };
        }
    }
    let acts = rest.iter().has(Walk | Run | React);
    let starts_with_copula = rest.first().is_some_and(|first| first.is(Copula));
    if is_first
        && starts_with_copula
        && rest.iter().any(|token| token.name.is_some() || token.is(Age))
    {
        Opening::Deferred
    } else if continues || describes_part(rest) || (acts && rest[0].is(Number)) {
        Opening::Dropped
    } else if rest.iter().has(Say | Think) || (acts && rest[0].is(Determiner)) {
        Opening::Unnamed
    } else {
        Opening::Thing
    }
}

/// Whether `before` only says which person follows, or when and where: 门外的, 那个, 夜里.
fn is_lead_in<P: Copy>(before: &[Token<P>], may_have_verb: bool) -> bool {
    let (Some(first), Some(last)) = (before.first(), before.last()) else { return true };
    let governs = |token: &Token<P>| token.is(Verb | Preposition | Copula | Passive);
    if last.is(Of) {
        // 守门的散修 is a subject; 看着远处的人 is not.
        let is_finite = before.get(1).is_some_and(|second| second.is(Aspect)) && !first.is(Posture);
        return !first.is(Preposition | Witness | Copula)
            && (!governs(first) || (may_have_verb && !is_finite));
    }
    let ends_phrase = FRONTED | Locative | Determiner | Number | OtherAge;
    let is_title = last.name.is_some() || last.is(Grade | Hair);
    (last.is(ends_phrase) || is_title || before.len() <= 3)
        && !governs(last)
        && !last.is(Aspect | And)
        && (!before.iter().any(governs) || (may_have_verb && last.is(OtherAge)))
}

pub fn is_predicate<P: Copy>(tokens: &[Token<P>]) -> bool {
    let Some(first) = tokens.first() else { return false };
    // 慢条斯理地 and 拄着 show their part of speech.
    let marked = || {
        let mut unknown =
            tokens.iter().take(6).take_while(|token| !token.is_somebody() && !token.is(Of));
        tokens.get(1).is_some_and(|second| second.is(Aspect)) || unknown.has(Adverbial)
    };
    let counts_years =
        first.is(Number) && tokens.get(1).is_some_and(|second| second.is(Age | Roughly));
    (first.is(PREDICATE | Turn) && !first.is_somebody())
        || counts_years
        || (!first.is_somebody() && marked())
}

/// 一双湛蓝的眼睛 belongs to whoever was the subject.
fn describes_part<P: Copy>(tokens: &[Token<P>]) -> bool {
    let phrase = tokens.iter().take(7).take_while(|token| !token.is_somebody());
    phrase.until(Copula | Aspect).has(Body | Pocket)
}
