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

/// The book before some changes, as far as they concern it.
#[derive(Default)]
pub struct Survey {
    /// The chapters whose facts or place change. A new one has no place yet.
    edited: BTreeMap<ChapterId, Option<(Position, Claims)>>,
    rewritten: BTreeSet<ChapterId>,
    /// The subjects of waivers that cover a range, and are given or withdrawn.
    excused: Vec<(ChapterId, EntityId)>,
    pub renamed: Vec<EntityId>,
}

/// A claim that is made, or no longer made, at a position.
pub struct Touched {
    pub claim: Claim,
    pub at: Position,
    /// Whether its effect may go on past the next chapter that sets the same thing.
    pub is_open_ended: bool,
}

impl Survey {
    pub fn is_empty(&self) -> bool {
        self.edited.is_empty()
            && self.rewritten.is_empty()
            && self.excused.is_empty()
            && self.renamed.is_empty()
    }
}

pub fn survey(book: &Reader, changes: &[Change]) -> Result<Survey> {
    let (db, mut survey, mut edited) = (book.db, Survey::default(), BTreeSet::new());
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
                survey.rewritten.insert(*chapter);
            }
            Change::Entity { id, .. } if !db.names_of(*id)?.is_empty() => survey.renamed.push(*id),
            Change::Waiver(_) | Change::Unwaive { .. } => {
                if let Prior::Other(old) = db.prior(&change.key())? {
                    survey.excused.extend(excused_by(&old));
                }
                survey.excused.extend(excused_by(change));
            }
            _ => {}
        }
    }
    survey.edited =
        edited.into_iter().map(|id| Ok((id, claims_of(book, id)?))).collect::<Result<_>>()?;
    Ok(survey)
}

fn claims_of(book: &Reader, id: ChapterId) -> Result<Option<(Position, Claims)>> {
    let Some(chapter) = book.db.find_chapter(id)? else { return Ok(None) };
    let (mut facts, mut claims) = (book.db.facts_of(id)?, Claims::new());
    facts.sort_by_key(Fact::order);
    for Fact { claim, .. } in facts.into_iter().map(without_plans) {
        claims.entry(claim.key()).or_default().push(claim);
    }
    Ok(Some((chapter.slot.position, claims)))
}

/// How the book, with the changes applied, differs from `survey`.
pub fn touched(book: &Reader, survey: &Survey) -> Result<Vec<Touched>> {
    let mut touched: BTreeMap<(FactKey, String), Touched> = BTreeMap::new();
    let mut touch = |claim: &Claim, at: Position, is_open_ended| {
        // Claims that send us to other words or chapters are kept apart.
        let entry = match claim {
            Claim::Gains { entry, .. } | Claim::Loses { entry, .. } => name_key(entry),
            Claim::Secret { tells: words, .. }
            | Claim::Term { aliases: words, .. }
            | Claim::PowerSystem { tiers: words } => words.concat(),
            Claim::Event { day, .. } => format!("{day:?} {at:?}"),
            _ => String::new(),
        };
        let known = touched.entry((claim.key(), entry)).or_insert_with(|| Touched {
            claim: claim.clone(),
            at,
            is_open_ended,
        });
        known.is_open_ended |= is_open_ended || known.at != at;
        known.at = known.at.min(at);
    };
    for (id, old) in &survey.edited {
        let new = claims_of(book, *id)?;
        for (one, other) in [(&new, old), (old, &new)] {
            let Some((at, claims)) = one else { continue };
            let same = other.as_ref().filter(|(other, _)| other == at).map(|(_, claims)| claims);
            let differing = claims
                .iter()
                .filter(|(key, series)| same.and_then(|same| same.get(key)) != Some(series));
            differing.flat_map(|(_, series)| series).for_each(|claim| touch(claim, *at, false));
        }
    }
    // A status stands for the person as a whole, and so reaches wherever they are named.
    for &(chapter, character) in &survey.excused {
        let at =
            book.db.find_chapter(chapter)?.map_or(Position::CANON, |chapter| chapter.slot.position);
        touch(&Claim::Status { character, status: Status::Active }, at, true);
    }
    for &character in &survey.renamed {
        touch(&Claim::Status { character, status: Status::Active }, Position::CANON, true);
    }
    Ok(touched.into_values().collect())
}

/// Where the chapters now are whose own text, facts or place differ from `survey`.
pub fn changed_positions(book: &Reader, survey: &Survey) -> Result<Vec<Position>> {
    let mut positions = Vec::new();
    for id in survey.rewritten.iter().chain(survey.edited.keys()) {
        let Some(new) = claims_of(book, *id)? else { continue };
        let is_edited = survey.edited.get(id).is_some_and(|old| old.as_ref() != Some(&new));
        if is_edited || survey.rewritten.contains(id) {
            let (position, _) = new;
            positions.push(position);
        }
    }
    Ok(positions)
}

/// The chapter and the subject of a waiver that covers a range.
fn excused_by(change: &Change) -> Option<(ChapterId, EntityId)> {
    match change {
        Change::Waiver(waiver) if waiver.until.is_some() => Some((waiver.chapter, waiver.subject?)),
        _ => None,
    }
}

/// Plans contradict nothing.
fn without_plans(mut fact: Fact) -> Fact {
    match &mut fact.claim {
        Claim::Planted { terms, .. } => *terms = DebtTerms::default(),
        Claim::Secret { reveal_at, .. } => *reveal_at = None,
        _ => {}
    }
    fact
}
