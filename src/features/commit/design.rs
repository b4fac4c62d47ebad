//! Editing a character's design, as opposed to the state that the story has left them in.

use super::{Commit, commit};
use crate::book::{Result, Writer};
use crate::features::check::Proposal;
use crate::features::declare::{Declarer, identify, merge};
use crate::features::impact::{self, Impact};
use crate::features::query::{self, CharacterView};
use crate::msg;
use crate::prose::Locator;
use crate::store::accounts::Role;
use crate::story::deltas::{CharacterDelta, Deltas, Patch};
use crate::story::{Change, ChapterName, Claim, EntityId, EntityKind, Operation, Position};

/// What a query adds to a card, and a model may send back with it.
const DERIVED: [&str; 5] = ["name", "protagonist", "statusChapter", "lastChapter", "quantities"];

pub struct Designed {
    /// As of the end of the book.
    pub card: CharacterView,
    pub impact: Impact,
}

fn deltas(name: &str, patch: Patch) -> Deltas {
    let entry = CharacterDelta { name: name.to_owned(), evidence: None, reason: None, patch };
    Deltas { characters: vec![entry], ..Deltas::default() }
}

/// Somebody new goes into chapter 0, with their starting state.
pub fn design(book: &mut Writer, name: &str, patch: &Patch) -> Result<Designed> {
    book.require(Role::Writer)?;
    book.sync_all_files()?;
    let mut patch = patch.clone();
    for (path, _) in DERIVED.iter().filter_map(|key| patch.details.remove_entry(*key)) {
        book.notify(msg!("arg-ignored", path = format!("card.{path}")));
    }
    let known = identify(book.db, EntityKind::Character, name, Position::END)?;
    let introduced = match known[..] {
        [id] => book.db.introduction(id)?.map(|at| (id, at)),
        _ => None,
    };
    let impact = match introduced {
        Some((id, at)) => redesign(book, id, at, patch)?,
        None => {
            let proposal = Proposal { deltas: deltas(name, patch), ..Proposal::default() };
            commit(book, &Commit::of(ChapterName::CANON, proposal))?.impact
        }
    };
    Ok(Designed { card: query::snapshot(book, None)?.character(name)?, impact })
}

/// The design goes into the chapter that introduced them, so any later change comes after it.
fn redesign(book: &mut Writer, id: EntityId, at: Position, patch: Patch) -> Result<Impact> {
    let db = book.db;
    let (design, state) = patch.into_design();
    if !state.is_empty() {
        book.notify(msg!("design-ignores-state", fields = state));
    }
    let Some(slot) = db.chapter_at(at)?.map(|chapter| chapter.slot) else {
        return Ok(Impact::default());
    };
    let (stored, locator) = (db.facts_of(slot.id)?, Locator::new(""));
    let mut declarer = Declarer::new(db, book.meta.language, &slot, &locator, &stored)?;
    let (declarations, _) = declarer.declare(&deltas(&db.name(id)?, design), None)?;
    book.notify_all(declarer.notices);
    let mut facts = merge(&stored, &stored, declarations, &mut db.next_ids()?.fact);
    // A card that was read and sent back whole must not date its present values from the start.
    let present = db.card(id, Position::END)?.unwrap_or_default();
    facts.retain(|fact| {
        !stored.contains(fact)
            && !present.agrees_with(&fact.claim)
            && !matches!(fact.claim, Claim::Appears { .. })
    });
    let replaced =
        stored.iter().filter(|old| facts.iter().any(|new| new.claim.key() == old.claim.key()));
    let mut changes: Vec<_> = replaced.map(|old| Change::Retract { fact: old.id }).collect();
    changes.extend(facts.iter().map(|fact| Change::Fact { chapter: slot.id, fact: fact.clone() }));
    let mut impact = impact::analyze(book, &changes, None)?.with_outdated(book, &changes)?;
    changes.append(&mut impact.changes);
    book.record(Operation::Design, None, changes)?;

    let present = db.card(id, Position::END)?.unwrap_or_default();
    let outdated = facts.iter().filter(|fact| !present.agrees_with(&fact.claim));
    let outdated = outdated.map(|fact| book.describe(&fact.claim)).collect::<Result<Vec<_>>>()?;
    if !outdated.is_empty() {
        book.notify(msg!("design-outdated", chapter = &slot.name, facts = outdated));
    }
    Ok(impact)
}
