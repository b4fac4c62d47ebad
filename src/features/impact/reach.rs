//! Finding the few chapters that a change can contradict.

use std::collections::{BTreeMap, BTreeSet};

use super::diff::{Before, ChangedClaim, changed_positions};
use crate::book::{Reader, Result};
use crate::prose::{Tell, is_short_for, short_names};
use crate::rules::Roster;
use crate::store::projection::Chapter;
use crate::story::{Canon, Claim, EntityId, EntityKind, Position, World};
use crate::text::Finder;

/// Selects the chapters after `at`, up to `until`, in which every finder matches.
struct TextSearch {
    finders: Vec<Finder>,
    at: Position,
    until: Position,
}

/// The committed chapters to check again, in story order.
pub fn within_reach(
    book: &Reader,
    before: &Before,
    changed: &[ChangedClaim],
) -> Result<Vec<Chapter>> {
    let db = book.db;
    let mut positions = BTreeSet::new();
    let mut searches = Vec::new();
    // Words that matter up to the same chapter share one finder, from the earliest of them.
    let mut words_until: BTreeMap<Position, (Position, BTreeSet<String>)> = BTreeMap::new();
    for ChangedClaim { claim, at, is_open_ended } in
        changed.iter().filter(|changed| changed.claim.can_contradict())
    {
        let is_field =
            matches!(claim, Claim::Status { .. } | Claim::Attribute { .. } | Claim::Detail { .. });
        let until =
            if is_field && !is_open_ended { db.next_setting(claim, *at)? } else { Position::END };
        if is_field || claim.character().is_none() {
            positions.extend(db.chapters_depending_on(claim, *at, until)?);
        }
        let (from, words) = words_until.entry(until).or_insert((*at, BTreeSet::new()));
        *from = (*from).min(*at);
        words.extend(words_for(book, claim)?);
        for finders in tells_for(book, claim)? {
            searches.push(TextSearch { finders, at: *at, until });
        }
    }
    let named = words_until.into_iter().filter(|(_, (_, words))| !words.is_empty());
    searches.extend(named.map(|(until, (at, words))| TextSearch {
        finders: vec![Finder::new(words.iter().map(String::as_str))],
        at,
        until,
    }));
    let first = searches.iter().map(|search| search.at).min();
    let last = searches.iter().map(|search| search.until).max();
    if let (Some(at), Some(until)) = (first, last) {
        positions.extend(db.chapters_saying(at, until, |position, text| {
            let mut near =
                searches.iter().filter(|search| search.at < position && position <= search.until);
            near.any(|search| search.finders.iter().all(|finder| finder.may_be_in(text)))
        })?);
    }
    positions.extend(changed_positions(book, before)?);
    let mut chapters = Vec::new();
    for position in positions {
        chapters.extend(db.chapter_at(position)?.filter(|chapter| chapter.revision > 0));
    }
    Ok(chapters)
}

/// A chapter can be about `claim` only if its prose has one of these words.
fn words_for(book: &Reader, claim: &Claim) -> Result<Vec<String>> {
    Ok(match claim {
        Claim::Status { character, .. }
        | Claim::Attribute { character, .. }
        | Claim::Detail { character, .. } => names_in_prose(book, *character)?,
        Claim::Gains { entry, .. } | Claim::Loses { entry, .. } => {
            let mut words = vec![Roster::bare(entry).to_owned()];
            for term in book.db.identify(EntityKind::Term, entry, Position::END)? {
                words.extend(book.db.names_of(term)?);
            }
            words
        }
        Claim::Term { aliases, .. } => aliases.clone(),
        Claim::PowerSystem { tiers } => {
            tiers.iter().map(|tier| World::stem(tier).to_owned()).collect()
        }
        _ => Vec::new(),
    })
}

/// A character's name and aliases, and those short forms of them that fit nobody else.
fn names_in_prose(book: &Reader, character: EntityId) -> Result<Vec<String>> {
    let language = book.meta.language;
    let names = book.db.names_of(character)?;
    let mut words = Vec::new();
    for short in names.iter().flat_map(|name| short_names(name, language)) {
        let others = book.db.names_like(EntityKind::Character, short)?;
        let fits = |other: &String| !names.contains(other) && is_short_for(short, other, language);
        if !others.iter().any(fits) {
            words.push(short.to_owned());
        }
    }
    words.extend(names);
    Ok(words)
}

/// For each tell of the claim's secret, its words. A person in it may go by any name.
fn tells_for(book: &Reader, claim: &Claim) -> Result<Vec<Vec<Finder>>> {
    let db = book.db;
    let Some(secret) = claim.secret() else { return Ok(Vec::new()) };
    let Some(fact) = db.names_of(secret)?.pop() else { return Ok(Vec::new()) };
    let mut canon = Canon::fold(db.secret_facts(Some(secret), Position::END)?);
    let mut declared = canon.secrets.remove(&secret).unwrap_or_default().tells;
    if let Claim::Secret { tells, .. } = claim {
        declared.extend(tells.iter().cloned());
    }
    let finder = |word: &String| {
        let mut names = vec![word.clone()];
        for character in db.identify(EntityKind::Character, word, Position::END)? {
            names.extend(names_in_prose(book, character)?);
        }
        Ok(Finder::new(names.iter().map(String::as_str)))
    };
    Tell::all_of(&fact, &declared, book.meta.language)
        .iter()
        .map(|tell| tell.0.iter().map(finder).collect())
        .collect()
}
