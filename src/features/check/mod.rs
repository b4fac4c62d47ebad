//! Working out what a chapter would become, and checking it. `review` stops there; `commit` goes on.

mod background;
mod debts;
mod run;
mod wording;

pub use background::{roster, word_lists};
pub use debts::{REOPENED, is_reopening, reopened};
pub use run::{RulesInput, recheck, run_rules};
pub use wording::{chapter_list, row};

use std::collections::{BTreeMap, BTreeSet};

use crate::book::{Code, Error, Reader, Result};
use crate::features::contradictions::{self, Claimed, Wording};
use crate::features::declare::{Declarer, add_appearances, merge};
use crate::msg;
use crate::prose::{Length, Locator};
use crate::rules::{Finding, Scope};
use crate::store::projection::Chapter;
use crate::story::deltas::Deltas;
use crate::story::{
    Change, ChapterHead, Claim, Contradiction, DocumentKey, EntityId, EntityKind, Fact, FactId,
    Hook, Position, Slot, Strand,
};
use debts::reopened_debts;
use run::RulesOutput;

/// A chapter's text and facts as a writer offers them.
#[derive(Clone, Debug, Default)]
pub struct Proposal {
    pub text: Option<String>,
    pub pov: Option<String>,
    pub strands: Vec<Strand>,
    pub hook: Option<Hook>,
    pub deltas: Deltas,
    pub retract: Vec<FactId>,
    /// The facts that still hold even if their evidence has gone.
    pub keep: Vec<FactId>,
    pub replace_facts: bool,
    pub contradictions: Vec<Claimed>,
    /// The text before the edits that made this one.
    pub unedited: Option<String>,
}

impl Proposal {
    /// What it leaves out is kept.
    fn revise(&self, old: ChapterHead) -> ChapterHead {
        let old_strength = old.hook.as_ref().and_then(|hook| hook.strength);
        let hook =
            self.hook.clone().map(|hook| Hook { strength: hook.strength.or(old_strength), ..hook });
        let strands =
            if self.strands.is_empty() { old.strands } else { Strand::distinct(&self.strands) };
        ChapterHead { strands, hook: hook.or(old.hook), ..old }
    }
}

/// A chapter as it would be after a commit.
pub struct Examined {
    pub stored: Vec<Fact>,
    pub facts: Vec<Fact>,
    /// Stored facts whose evidence is not in the new text.
    pub orphaned: Vec<Fact>,
    /// Stored facts that stand although this commit says nothing of them.
    pub carried: BTreeSet<FactId>,
    /// Those of them that it adds another change of the same thing to.
    pub joined: BTreeSet<FactId>,
    pub head: ChapterHead,
    pub length: Length,
    pub newcomers: BTreeMap<EntityId, (EntityKind, String)>,
    /// Debts that the facts name and that nobody has planted.
    pub unplanted: BTreeSet<EntityId>,
    /// The proposal's own, verified.
    pub contradictions: Vec<Contradiction>,
    /// Waived ones included.
    pub findings: Vec<Finding>,
}

impl Examined {
    /// The identities that this chapter is the first to name.
    pub fn entity_changes(&self) -> impl Iterator<Item = Change> {
        let known: BTreeSet<EntityId> =
            self.facts.iter().flat_map(|fact| fact.claim.entities()).chain(self.head.pov).collect();
        let newcomers = self.newcomers.iter().filter(move |(id, _)| known.contains(id));
        newcomers.map(|(&id, (kind, name))| Change::Entity { id, kind: *kind, name: name.clone() })
    }

    pub fn fact_changes(&self, slot: &Slot) -> Vec<Change> {
        let mut stored: BTreeMap<_, _> = self.stored.iter().map(|fact| (fact.id, fact)).collect();
        let changed = self.facts.iter().filter(|fact| stored.remove(&fact.id) != Some(fact));
        let asserted: Vec<_> =
            changed.map(|fact| Change::Fact { chapter: slot.id, fact: fact.clone() }).collect();
        stored.into_keys().map(|fact| Change::Retract { fact }).chain(asserted).collect()
    }
}

/// Chapter 0 has no text, and every other chapter needs one.
pub fn text_for(slot: &Slot, text: Option<String>) -> Result<String> {
    match (slot.is_canon(), text.filter(|text| !text.is_empty())) {
        (true, Some(_)) => Err(Code::InvalidArguments.with_message(msg!("canon-has-no-text"))),
        (false, None) => {
            Err(Code::InvalidArguments.with_message(msg!("text-needed", chapter = &slot.name)))
        }
        (_, text) => Ok(text.unwrap_or_default()),
    }
}

/// Whoever writes a chapter may be told what it reveals.
pub fn look_at(book: &Reader, slot: &Slot) -> Result<()> {
    book.look_from(book.number_of(slot)?.max(book.db.last_number(Position::END)?));
    Ok(())
}

pub fn unwaived(book: &Reader, slot: &Slot, mut findings: Vec<Finding>) -> Result<Vec<Finding>> {
    let waivers = book.db.waivers(slot, book.number_of(slot)?)?;
    findings.retain(|finding| !waivers.iter().any(|waiver| finding.is_waived_by(waiver)));
    Ok(findings)
}

pub fn examine(
    book: &Reader,
    chapter: &Chapter,
    text: &str,
    text_is_new: bool,
    proposal: &Proposal,
) -> Result<Examined> {
    let (db, slot, language) = (book.db, &chapter.slot, book.meta.language);
    let is_placed = !slot.is_canon() && db.chapter(&slot.name)?.is_some();
    let outline = if is_placed { book.document(&DocumentKey::Outline(slot.id))? } else { None };
    let outline = outline.map(|document| document.text);
    let stored = db.facts_of(slot.id)?;
    check_retractions(book, slot, &proposal.retract)?;
    if stored.iter().any(|fact| matches!(fact.claim, Claim::Secret { .. })) {
        book.pin_hidden_secrets()?;
    }
    let locator = Locator::new(text);
    let kept = stored
        .iter()
        .filter(|fact| !proposal.replace_facts && !proposal.retract.contains(&fact.id))
        .filter(|fact| {
            chapter.locked || !matches!(fact.claim, Claim::Appears { in_prose: true, .. })
        });
    let kept = kept.cloned().collect();
    let (mut kept, mut orphaned) =
        if text_is_new { book.follow_evidence(kept, &locator)? } else { (kept, Vec::new()) };
    orphaned.retain(|fact| {
        let held = stored.iter().find(|old| old.id == fact.id && proposal.keep.contains(&old.id));
        kept.extend(held.map(|old| old.without_evidence(&stored)));
        held.is_none()
    });
    kept.sort_by_key(|fact| fact.id);

    let mut declarer = Declarer::new(db, language, slot, &locator, &kept)?;
    let (declarations, pov) = declarer.declare(&proposal.deltas, proposal.pov.as_deref())?;
    let Declarer { names, notices, .. } = declarer;
    book.notify_all(notices);
    let carried =
        kept.iter().filter(|fact| !declarations.replaces(fact)).map(|fact| fact.id).collect();
    let joined = declarations.joined().clone();
    let mut next_id = db.next_ids()?.fact;
    let mut facts = merge(&stored, &kept, declarations, &mut next_id);
    let standing: BTreeSet<FactId> = facts.iter().map(|fact| fact.id).collect();
    orphaned.retain(|fact| !standing.contains(&fact.id));

    let head =
        ChapterHead { pov: pov.or(chapter.head.pov), ..proposal.revise(chapter.head.clone()) };
    let contradictions = contradictions::verify(
        book,
        &[Wording { slot, locator: &locator }],
        proposal.unedited.as_deref(),
        &proposal.contradictions,
    )?;
    let input = RulesInput {
        slot,
        head: &head,
        text,
        locator: &locator,
        outline,
        reported: &contradictions,
        scope: Scope::Everything,
    };
    let RulesOutput { mut findings, length, unplanted } =
        run_rules(book, input, &mut facts, &|id| names.name(id), |facts, people| {
            if !chapter.locked || chapter.head.pending {
                add_appearances(facts, people, true, &stored, &mut next_id);
            }
        })?;
    findings.extend(reopened_debts(book, slot)?);
    Ok(Examined {
        stored,
        facts,
        orphaned,
        carried,
        joined,
        head,
        length,
        newcomers: names.created,
        unplanted,
        contradictions,
        findings,
    })
}

fn check_retractions(book: &Reader, slot: &Slot, ids: &[FactId]) -> Result<()> {
    let (unused, mut problems) = (book.db.next_ids()?.fact, Vec::new());
    for &id in ids {
        match book.db.chapter_of(id)? {
            Some(chapter) if chapter == slot.id => {}
            Some(other) => {
                problems.push(msg!(
                    "fact-elsewhere",
                    id = id.0,
                    chapter = &book.db.chapter_by_id(other)?.slot.name
                ));
            }
            None if id.0 > 0 && id < unused => book.notify(msg!("fact-already-gone", id = id.0)),
            None => problems.push(msg!("fact-unknown", id = id.0)),
        }
    }
    if problems.is_empty() { Ok(()) } else { Err(Error::arguments(problems)) }
}
