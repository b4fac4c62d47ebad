//! An English subject comes before its verb, except in a speech tag or after a phrase of place.

use super::{Opening, from_person, owns_next, skip_fronted};
use crate::prose::lexicon::Class::*;
use crate::prose::tokens::{Token, Tokens};

pub fn starts_clause<P: Copy>(so_far: &[Token<P>], rest: &[Token<P>]) -> bool {
    let (Some(last), Some(next)) = (so_far.last(), rest.first()) else { return false };
    let has_verb = || so_far.iter().has(Verb | Copula | Aspect);
    if next.is(Nominative | Relative) {
        return !(last.is(And) || so_far.iter().all(|token| token.is(Leader))) || has_verb();
    }
    if super::ends_in_witness(so_far) {
        return next.is_somebody()
            && !owns_next(rest)
            && rest.get(1).is_some_and(|verb| verb.is(Verb));
    }
    let joins = last.is(And | Leader | Turn | If) && has_verb();
    let follows_phrase = || {
        so_far[0].is(Preposition) && !last.is(Preposition | Verb | And | Determiner) && !has_verb()
    };
    let is_noun_phrase = next.is(Determiner | Possessive)
        && rest.iter().skip(2).take(3).any(|token| is_finite(token));
    (joins && is_noun_phrase)
        || ((joins || follows_phrase())
            && next.is_named_person()
            && (is_predicate(&rest[1..]) || owns_next(rest)))
}

pub fn opening<P: Copy>(tokens: &[Token<P>], is_first: bool) -> Opening {
    let fronted = Leader | Turn | And | Pause | If | Adverb | Past | Closes | Bridge;
    let start = skip_fronted(tokens, fronted);
    let rest = &tokens[start..];
    let Some(first) = rest.first() else {
        return if is_first { Opening::Deferred } else { Opening::Dropped };
    };
    if first.is(Relative) {
        return Opening::Relative;
    }
    let verb = rest.iter().position(is_finite);
    // "said Ash", "on the step stood Ash", "it was Ash".
    if let Some(verb) = verb
        && let Some(next) = rest.get(verb + 1)
        && (next.is_somebody() || (verb == 0 && next.is(Determiner)))
    {
        let at = start + verb + 1;
        let is_inverted =
            (verb == 0 && first.is(Say)) || (first.is(Preposition) && rest[verb].is(Posture));
        if is_first && is_inverted {
            let person = tokens[at..].iter().position(Token::is_somebody);
            return person
                .map_or(Opening::Unnamed, |offset| from_person(tokens, at + offset, |_| true));
        }
        if rest[verb].is(Copula)
            && !first.is_named_person()
            && !first.is(Male | Female)
            && tokens[at].is_named_person()
            && !owns_next(&tokens[at..])
        {
            return Opening::Presents { at };
        }
    }
    if first.is_somebody() && !first.is(Verb) {
        return from_person(tokens, start, is_predicate);
    }
    if verb == Some(0) && !is_first {
        return Opening::Dropped;
    }
    let noun_phrase = &rest[..verb.unwrap_or(0)];
    let mut head = noun_phrase.iter().until(Preposition);
    // "The warship Ash" is only named after him.
    let is_namesake = |at: usize| {
        at > 1 && rest[at].is_named_person() && first.is(Determiner) && rest[at - 1].is_unknown()
    };
    match (head.position(Token::is_somebody), verb) {
        (Some(at), _) if is_namesake(at) => Opening::Thing,
        (Some(at), _) => from_person(tokens, start + at, is_predicate),
        (None, Some(verb)) if verb > 0 && !first.is(Participle | Preposition) => {
            if rest[verb].is(Say | Walk | Run | React) { Opening::Unnamed } else { Opening::Thing }
        }
        _ if is_first => Opening::Deferred,
        _ => Opening::Dropped,
    }
}

fn is_finite<P: Copy>(token: &Token<P>) -> bool {
    token.is(Verb | Copula | Aspect | Wish | Negation)
        && !token.is(Participle | Body | Person | Pocket)
}

fn is_predicate<P: Copy>(tokens: &[Token<P>]) -> bool {
    let first = tokens.iter().find(|token| !token.is(Adverb | Reflexive));
    first.is_some_and(|token| is_finite(token) || token.is(Pause | And))
}
