//! A Japanese subject is marked by は or が, and holds until another takes its place.

use super::{Opening, owns_next};
use crate::prose::lexicon::Class::*;
use crate::prose::tokens::{Token, Tokens};

/// A second subject starts a clause of its own.
pub fn starts_clause<P: Copy>(so_far: &[Token<P>], rest: &[Token<P>]) -> bool {
    let [person, particle, ..] = rest else { return false };
    let is_subject = person.is_somebody() && particle.is(Topic | Agent);
    is_subject
        && so_far.iter().has(Topic | Agent)
        && !so_far.last().is_some_and(|last| last.is(Of | And))
}

pub fn opening<P: Copy>(tokens: &[Token<P>]) -> Opening {
    let marked = |particle| {
        let mut pairs = tokens.windows(2);
        pairs.position(|pair| {
            pair[1].is(particle) && !pair[0].is(Particle | Verb | Leader | Adverb | Closes)
        })
    };
    let person = marked(Topic).filter(|&at| tokens[at].is_somebody());
    let Some(at) = person.or(marked(Agent)).or(marked(Topic)) else {
        return presented(tokens).map_or(Opening::Dropped, |at| Opening::Presents { at });
    };
    if tokens[at].is_somebody() {
        let is_joint = at >= 2 && tokens[at - 1].is(And) && tokens[at - 2].is_named_person();
        return Opening::Subject { at: if is_joint { at - 2 } else { at }, firm: true };
    }
    if let Some(offset) = presented(&tokens[at..]) {
        return Opening::Presents { at: at + offset };
    }
    let is_owner = |&at: &usize| tokens[at].is_somebody() && owns_next(&tokens[at..]);
    let owner = (0..at).rev().take(6).find(is_owner);
    match owner {
        Some(owner) if tokens[at].is(Body | Age) => Opening::Part { owner },
        None if tokens[at].is(Body | Age) => Opening::Dropped,
        _ => Opening::Thing,
    }
}

/// Where somebody is only said to be there: 蓮司だった.
fn presented<P: Copy>(tokens: &[Token<P>]) -> Option<usize> {
    tokens.windows(2).position(|pair| pair[0].is_named_person() && pair[1].is(Copula))
}
