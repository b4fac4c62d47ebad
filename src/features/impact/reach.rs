//! From a change to the few chapters that it can contradict.

use std::collections::{BTreeMap, BTreeSet};

use super::survey::{Survey, Touched, changed_positions};
use crate::book::{Reader, Result};
use crate::prose::{Tell, is_short_for, short_names};
use crate::rules::Roster;
use crate::store::projection::Chapter;
use crate::story::{
    Attribute, Canon, Claim, EntityKind, List, Position, Status, World, is_common_item,
};
use crate::text::Finder;

/// What to look for in the chapters after `at`, up to `until`: a match for every finder.
struct Sought {
    finders: Vec<Finder>,
    at: Position,
    until: Position,
}

/// The committed chapters to check again, in story order.
pub fn within_reach(book: &Reader, survey: &Survey, touched: &[Touched]) -> Result<Vec<Chapter>> {
    let (db, mut positions) = (book.db, BTreeSet::new());
    let mut sought = Vec::new();
    // Words that matter up to the same chapter share one finder, from the earliest of them.
    let mut words_until: BTreeMap<Position, (Position, BTreeSet<String>)> = BTreeMap::new();
    for Touched { claim, at, is_open_ended } in
        touched.iter().filter(|touched| can_contradict(&touched.claim))
    {
        let is_field =
            matches!(claim, Claim::Status { .. } | Claim::Attribute { .. } | Claim::Detail { .. });
        let until =
            if is_field && !is_open_ended { db.next_setting(claim, *at)? } else { Position::END };
        if is_field || claim.character().is_none() {
            positions.extend(db.chapters_resting_on(claim, *at, until)?);
        }
        let (from, words) = words_until.entry(until).or_insert((*at, BTreeSet::new()));
        *from = (*from).min(*at);
        words.extend(words_for(book, claim)?);
        sought.extend(tells_for(book, claim)?.into_iter().map(|finders| Sought {
            finders,
            at: *at,
            until,
        }));
    }
    let named = words_until.into_iter().filter(|(_, (_, words))| !words.is_empty());
    sought.extend(named.map(|(until, (at, words))| Sought {
        finders: vec![Finder::new(words.iter().map(String::as_str))],
        at,
        until,
    }));
    let first = sought.iter().map(|one| one.at).min();
    let last = sought.iter().map(|one| one.until).max();
    if let (Some(at), Some(until)) = (first, last) {
        positions.extend(db.chapters_saying(at, until, |position, text| {
            let mut near = sought.iter().filter(|one| one.at < position && position <= one.until);
            near.any(|one| one.finders.iter().all(|finder| finder.may_be_in(text)))
        })?);
    }
    positions.extend(changed_positions(book, survey)?);
    let mut chapters = Vec::new();
    for position in positions {
        chapters.extend(db.chapter_at(position)?.filter(|chapter| chapter.revision > 0));
    }
    Ok(chapters)
}

/// The words of which prose must have one to be about `claim`.
fn words_for(book: &Reader, claim: &Claim) -> Result<Vec<String>> {
    let (db, mut words) = (book.db, Vec::new());
    match claim {
        Claim::Status { character, .. }
        | Claim::Attribute { character, .. }
        | Claim::Detail { character, .. } => {
            let (names, language) = (db.names_of(*character)?, book.meta.language);
            // A part of a name that somebody else has too is read as neither.
            for part in names.iter().flat_map(|name| short_names(name, language)) {
                let others = db.names_like(EntityKind::Character, part)?;
                if !others
                    .iter()
                    .any(|other| !names.contains(other) && is_short_for(part, other, language))
                {
                    words.push(part.to_owned());
                }
            }
            words.extend(names);
        }
        Claim::Gains { entry, .. } | Claim::Loses { entry, .. } => {
            for term in db.identify(EntityKind::Term, entry, Position::END)? {
                words.extend(db.names_of(term)?);
            }
            words.push(Roster::bare(entry).to_owned());
        }
        Claim::Term { aliases, .. } => words.extend(aliases.iter().cloned()),
        Claim::PowerSystem { tiers } => {
            words.extend(tiers.iter().map(|tier| World::stem(tier).to_owned()))
        }
        _ => {}
    }
    Ok(words)
}

/// For each tell of the claim's secret, its words. A person in it may go by any name.
fn tells_for(book: &Reader, claim: &Claim) -> Result<Vec<Vec<Finder>>> {
    let (db, Some(secret)) = (book.db, claim.secret()) else { return Ok(Vec::new()) };
    let Some(fact) = db.names_of(secret)?.pop() else { return Ok(Vec::new()) };
    let mut declared = Canon::fold(db.secret_facts(Some(secret), Position::END)?)
        .secrets
        .remove(&secret)
        .unwrap_or_default()
        .tells;
    if let Claim::Secret { tells, .. } = claim {
        declared.extend(tells.iter().cloned());
    }
    let finder = |word: &String| {
        let mut names = vec![word.clone()];
        for character in db.identify(EntityKind::Character, word, Position::END)? {
            names.extend(words_for(book, &Claim::Status { character, status: Status::Active })?);
        }
        Ok(Finder::new(names.iter().map(String::as_str)))
    };
    Tell::all_of(&fact, &declared, book.meta.language)
        .iter()
        .map(|tell| tell.0.iter().map(finder).collect())
        .collect()
}

/// Whether any rule that finds contradictions reads it.
fn can_contradict(claim: &Claim) -> bool {
    match claim {
        Claim::Attribute { attribute, .. } => {
            matches!(attribute, Attribute::Gender | Attribute::Realm | Attribute::Condition)
        }
        Claim::Detail { field, .. } => field == "traits",
        Claim::Gains { list, entry, .. } | Claim::Loses { list, entry, .. } => match list {
            List::Items => !is_common_item(entry),
            List::Aliases | List::Excludes => true,
            List::Abilities | List::Mistaken => false,
        },
        Claim::Event { day, .. } => day.is_some(),
        Claim::Term { aliases, .. } => !aliases.is_empty(),
        Claim::Status { .. }
        | Claim::PowerSystem { .. }
        | Claim::Planted { .. }
        | Claim::Secret { .. }
        | Claim::Knowledge { .. }
        | Claim::Quantity { .. } => true,
        Claim::Appears { .. }
        | Claim::Protagonist { .. }
        | Claim::Relationship { .. }
        | Claim::World { .. }
        | Claim::Hinted { .. }
        | Claim::Closed { .. } => false,
    }
}
