//! Merging declarations into the facts that a chapter already has.

use std::collections::{BTreeMap, BTreeSet};

use super::{Declarations, Declared};
use crate::story::facts::Repeat;
use crate::story::{Claim, EntityId, Fact, FactId, FactKey, Mode};

/// The chapter's facts afterwards, in the order they happen.
///
/// A declared key replaces the `kept` facts with that key, except the retained ones. A fact that
/// is declared again keeps the id it has in `stored`, so that repeating a commit changes nothing.
pub fn merge(
    stored: &[Fact],
    kept: &[Fact],
    declarations: Declarations,
    next_id: &mut FactId,
) -> Vec<Fact> {
    let retained = &declarations.retained.facts;
    let (stored_by_key, kept_by_key) = (by_key(stored, retained), by_key(kept, retained));
    let has_retained: BTreeSet<FactKey> = kept
        .iter()
        .filter(|fact| retained.contains(&fact.id))
        .map(|fact| fact.claim.key())
        .collect();
    let mut facts: Vec<Fact> =
        kept.iter().filter(|fact| !declarations.replaces(fact)).cloned().collect();
    let Declarations { facts: declared, present, .. } = declarations;

    // Counts, for each key, how many facts in a row have matched the stored ones.
    let mut matched: BTreeMap<FactKey, usize> = BTreeMap::new();
    let declared = distinct(declared);
    let mut counts: BTreeMap<FactKey, usize> = BTreeMap::new();
    for (key, _) in &declared {
        *counts.entry(key.clone()).or_default() += 1;
    }
    let placed =
        declared.iter().enumerate().filter(|(_, (_, fact))| fact.support.offset().is_some());
    let last_placed: BTreeMap<FactKey, usize> =
        placed.map(|(index, (key, _))| (key.clone(), index)).collect();
    for (index, (key, Declared { mut claim, mut support })) in declared.into_iter().enumerate() {
        let early =
            support.offset().is_none() && last_placed.get(&key).is_some_and(|&last| index < last);
        // Several events with one name are separate, so they inherit nothing from each other.
        let is_series = claim.repeat() == Repeat::Series;
        let earlier = kept_by_key.get(&key).map_or(&[][..], Vec::as_slice);
        if !is_series || (earlier.len() == 1 && counts.get(&key) == Some(&1)) {
            for fact in earlier.iter().rev() {
                claim.inherit(&fact.claim);
            }
        }
        let same =
            earlier.iter().filter(|fact| fact.claim == claim).min_by_key(|fact| fact.order());
        // A fact that is declared again without evidence keeps the evidence it had.
        let is_unambiguous =
            is_single(&claim) || (has_retained.contains(&key) && earlier.len() == 1);
        if let Some(earlier) = same.filter(|_| is_unambiguous && !last_placed.contains_key(&key)) {
            support.evidence =
                support.evidence.or_else(|| earlier.evidence.clone().filter(|e| e.at.is_some()));
            support.reason = support.reason.or_else(|| earlier.reason.clone());
        }
        let count = matched.entry(key.clone()).or_default();
        let stored = stored_by_key
            .get(&key)
            .and_then(|facts| facts.get(*count))
            .filter(|fact| is_series || fact.claim == claim);
        // After one new fact all are new, so that ids keep the order of declaration.
        *count = if stored.is_some() { *count + 1 } else { usize::MAX };
        let id = stored.map_or_else(|| next_id.take(), |fact| fact.id);
        facts.push(Fact { id, claim, evidence: support.evidence, reason: support.reason, early });
    }

    put_ignorance_first(&mut facts);

    let declared = facts.iter().filter_map(|fact| fact.claim.character()).chain(present).collect();
    add_appearances(&mut facts, &declared, false, stored, next_id);
    facts
}

/// Someone who learns a secret in a chapter did not know it before, not after.
fn put_ignorance_first(facts: &mut [Fact]) {
    let keys: BTreeSet<FactKey> = facts.iter().map(|fact| fact.claim.key()).collect();
    for fact in facts {
        if let Claim::Knowledge { who, secret, mode: Mode::Unaware, .. } = fact.claim {
            fact.early = fact.evidence.is_none()
                && keys.contains(&FactKey::knowledge(who, secret, Mode::Learn));
        }
    }
}

/// Gives each of `people` an appearance among a chapter's `facts`, with the id it has in `stored`.
pub fn add_appearances(
    facts: &mut Vec<Fact>,
    people: &BTreeSet<EntityId>,
    in_prose: bool,
    stored: &[Fact],
    next_id: &mut FactId,
) {
    let appearances = |facts: &[Fact]| -> BTreeMap<EntityId, FactId> {
        let appearing =
            facts.iter().rev().filter(|fact| matches!(fact.claim, Claim::Appears { .. }));
        appearing.filter_map(|fact| Some((fact.claim.character()?, fact.id))).collect()
    };
    let (on_file, stored) = (appearances(facts), appearances(stored));
    for &character in people.iter().filter(|character| !on_file.contains_key(character)) {
        let id = stored.get(&character).copied().unwrap_or_else(|| next_id.take());
        let claim = Claim::Appears { character, in_prose };
        facts.push(Fact { id, claim, evidence: None, reason: None, early: false });
    }
    facts.sort_by_key(Fact::order);
}

/// Whether its key has at most one fact for each place in the chapter.
fn is_single(claim: &Claim) -> bool {
    matches!(claim.repeat(), Repeat::Correction | Repeat::Change)
}

/// Where one key is declared twice with the same evidence, the later declaration wins.
fn distinct(declared: Vec<Declared>) -> Vec<(FactKey, Declared)> {
    let mut places: BTreeMap<(FactKey, Option<String>), usize> = BTreeMap::new();
    let mut distinct: Vec<(FactKey, Declared)> = Vec::new();
    for mut next in declared {
        let key = next.claim.key();
        let quote = next.support.evidence.as_ref().map(|evidence| evidence.quote.clone());
        let place = *places.entry((key.clone(), quote)).or_insert(distinct.len());
        match distinct.get_mut(place).filter(|_| is_single(&next.claim)) {
            Some((_, earlier)) => {
                next.claim.inherit(&earlier.claim);
                *earlier = next;
            }
            None => distinct.push((key, next)),
        }
    }
    distinct
}

fn by_key<'f>(facts: &'f [Fact], except: &BTreeSet<FactId>) -> BTreeMap<FactKey, Vec<&'f Fact>> {
    let mut groups: BTreeMap<FactKey, Vec<&Fact>> = BTreeMap::new();
    for fact in facts.iter().filter(|fact| !except.contains(&fact.id)) {
        groups.entry(fact.claim.key()).or_default().push(fact);
    }
    groups
}
