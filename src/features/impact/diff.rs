//! Which claims a change makes or takes back: the book before it, against the book after.

use std::collections::{BTreeMap, BTreeSet};

use crate::book::{Reader, Result};
use crate::store::projection::Prior;
use crate::story::{
    Change, ChapterId, Claim, DebtTerms, DocumentKey, EntityId, Fact, FactKey, Position, Status,
};
use crate::text::name_key;

/// A chapter's claims under each key, in the order that they happen.
type Claims = BTreeMap<FactKey, Vec<Claim>>;

/// The parts of the book that some changes affect, as they were before the changes.
#[derive(Default)]
pub struct Before {
    /// The chapters whose facts or place change. A new one has no place yet.
    edited: BTreeMap<ChapterId, Option<(Position, Claims)>>,
    rewritten: BTreeSet<ChapterId>,
    /// The subjects of waivers that cover a range, and are given or withdrawn.
    waived: Vec<(ChapterId, EntityId)>,
    pub renamed: Vec<EntityId>,
}

/// A claim that is made, or no longer made, at a position.
pub struct ChangedClaim {
    pub claim: Claim,
    pub at: Position,
    /// Whether its effect may go on past the next chapter that sets the same thing.
    pub is_open_ended: bool,
}

impl Before {
    pub fn is_empty(&self) -> bool {
        self.edited.is_empty()
            && self.rewritten.is_empty()
            && self.waived.is_empty()
            && self.renamed.is_empty()
    }
}

pub fn record_before(book: &Reader, changes: &[Change]) -> Result<Before> {
    let db = book.db;
    let mut before = Before::default();
    let mut edited = BTreeSet::new();
    for change in changes {
        match change {
            Change::Fact { chapter, fact } => {
                let is_same = match db.prior(&change.key())? {
                    Prior::Other(Change::Fact { fact: old, .. }) => {
                        without_plans(old) == without_plans(fact.clone())
                    }
                    _ => false,
                };
                edited.extend((!is_same).then_some(*chapter));
            }
            Change::Retract { fact } => edited.extend(db.chapter_of(*fact)?),
            Change::Slot(slot) => edited.extend(
                db.find_chapter(slot.id)?
                    .filter(|old| old.slot.position != slot.position)
                    .map(|_| slot.id),
            ),
            Change::Document { key: DocumentKey::Text(chapter), .. } => {
                before.rewritten.insert(*chapter);
            }
            Change::Entity { id, .. } if !db.names_of(*id)?.is_empty() => before.renamed.push(*id),
            Change::Waiver(_) | Change::Unwaive { .. } => {
                if let Prior::Other(old) = db.prior(&change.key())? {
                    before.waived.extend(waived_by(&old));
                }
                before.waived.extend(waived_by(change));
            }
            _ => {}
        }
    }
    before.edited =
        edited.into_iter().map(|id| Ok((id, claims_of(book, id)?))).collect::<Result<_>>()?;
    Ok(before)
}

fn claims_of(book: &Reader, id: ChapterId) -> Result<Option<(Position, Claims)>> {
    let Some(chapter) = book.db.find_chapter(id)? else { return Ok(None) };
    let mut facts = book.db.facts_of(id)?;
    let mut claims = Claims::new();
    facts.sort_by_key(Fact::order);
    for Fact { claim, .. } in facts.into_iter().map(without_plans) {
        claims.entry(claim.key()).or_default().push(claim);
    }
    Ok(Some((chapter.slot.position, claims)))
}

/// How the book, with the changes applied, differs from `before`.
pub fn changed_claims(book: &Reader, before: &Before) -> Result<Vec<ChangedClaim>> {
    let mut changed: BTreeMap<(FactKey, String), ChangedClaim> = BTreeMap::new();
    let mut touch = |claim: &Claim, at: Position, is_open_ended| {
        // Claims with one key stay separate if they lead to different words or chapters.
        let entry = match claim {
            Claim::Gains { entry, .. } | Claim::Loses { entry, .. } => name_key(entry),
            Claim::Secret { tells: words, .. }
            | Claim::Term { aliases: words, .. }
            | Claim::PowerSystem { tiers: words } => words.concat(),
            Claim::Event { day, .. } => format!("{day:?} {at:?}"),
            _ => String::new(),
        };
        let known = changed.entry((claim.key(), entry)).or_insert_with(|| ChangedClaim {
            claim: claim.clone(),
            at,
            is_open_ended,
        });
        known.is_open_ended |= is_open_ended || known.at != at;
        known.at = known.at.min(at);
    };
    for (id, old) in &before.edited {
        let new = claims_of(book, *id)?;
        for (one, other) in [(&new, old), (old, &new)] {
            let Some((at, claims)) = one else { continue };
            let same = other.as_ref().filter(|(other, _)| other == at).map(|(_, claims)| claims);
            let differing = claims
                .iter()
                .filter(|(key, series)| same.and_then(|same| same.get(key)) != Some(series));
            for claim in differing.flat_map(|(_, series)| series) {
                touch(claim, *at, false);
            }
        }
    }
    // A made-up change of status reaches every chapter that names the person.
    for &(chapter, character) in &before.waived {
        let at =
            book.db.find_chapter(chapter)?.map_or(Position::CANON, |chapter| chapter.slot.position);
        touch(&Claim::Status { character, status: Status::Active }, at, true);
    }
    for &character in &before.renamed {
        touch(&Claim::Status { character, status: Status::Active }, Position::CANON, true);
    }
    Ok(changed.into_values().collect())
}

/// The new positions of the chapters whose own text, facts or place differ from `before`.
pub fn changed_positions(book: &Reader, before: &Before) -> Result<Vec<Position>> {
    let mut positions = Vec::new();
    for id in before.rewritten.iter().chain(before.edited.keys()) {
        let Some(new) = claims_of(book, *id)? else { continue };
        let is_edited = before.edited.get(id).is_some_and(|old| old.as_ref() != Some(&new));
        if is_edited || before.rewritten.contains(id) {
            positions.push(new.0);
        }
    }
    Ok(positions)
}

/// The chapter and the subject of a waiver that covers a range.
fn waived_by(change: &Change) -> Option<(ChapterId, EntityId)> {
    match change {
        Change::Waiver(waiver) if waiver.until.is_some() => Some((waiver.chapter, waiver.subject?)),
        _ => None,
    }
}

/// A plan cannot be contradicted, so changing one needs no recheck.
fn without_plans(mut fact: Fact) -> Fact {
    match &mut fact.claim {
        Claim::Planted { terms, .. } => *terms = DebtTerms::default(),
        Claim::Secret { reveal_at, .. } => *reveal_at = None,
        _ => {}
    }
    fact
}
