//! Taking one chapter back to an earlier revision.

use super::Plan;
use super::restore::{State, changes_towards, state_after};
use crate::book::{Reader, Result, locked};
use crate::features::history::unknown_revision;
use crate::msg;
use crate::store::projection::Prior;
use crate::story::{Change, ChapterId, ChapterName, Claim, DocumentKey, EntityId, Fact, Operation};

#[derive(Default)]
struct Restoration {
    state: State,
    /// How many facts cannot come back, because they name an identity that is gone.
    unrestored: usize,
    /// A due chapter comes back as it was numbered before chapters were moved.
    has_old_dates: bool,
}

pub fn plan_rollback(book: &Reader, name: &ChapterName, revision: u32) -> Result<Plan> {
    let db = book.db;
    let chapter = book.committed(name)?;
    if chapter.locked {
        return Err(locked(vec![name]));
    }
    let id = chapter.slot.id;
    let revisions = db.revisions(&DocumentKey::Text(id))?;
    let target = revisions.iter().rfind(|known| known.revision == revision);
    let target = target.ok_or_else(|| unknown_revision(revision, revisions.iter().rev()))?;
    let Restoration { state, unrestored, has_old_dates } = restoration(book, id, target.record)?;
    let mut is_renamed = false;
    for later in revisions.iter().filter(|later| later.record > target.record) {
        is_renamed |=
            db.log(later.record, 1)?.iter().any(|entry| entry.operation == Operation::Rename);
    }
    let effects = [
        Some(msg!("effect-rollback", chapter = name, revision = revision)),
        is_renamed.then(|| msg!("effect-old-names")),
        has_old_dates.then(|| msg!("effect-old-dates")),
        (unrestored > 0).then(|| msg!("effect-unrestored", count = unrestored)),
    ];
    let effects = effects.into_iter().flatten().collect();
    let changes = changes_towards(book, state)?;
    Ok(Plan::new(Operation::Rollback, &format!("{name} @ {revision}"), changes, effects))
}

/// Chapter `id` as it was after `record`, fitted to the merges and renumberings since.
fn restoration(book: &Reader, id: ChapterId, record: u64) -> Result<Restoration> {
    let then = state_after(book, record)?;
    let merged = book.db.priors_after(record, Some(Operation::Merge))?;
    let is_renumbered = then.values().any(|prior| matches!(prior, Prior::Other(Change::Slot(_))));
    let mut restoration = Restoration::default();
    // The author's corrections belong to no revision.
    let corrected = book.db.priors_after(record, Some(Operation::Correct))?;
    let corrected = Vec::from_iter(corrected.iter().filter_map(Prior::key));
    for (key, mut prior) in then.into_iter().filter(|(key, _)| !corrected.contains(key)) {
        // The alias that a merge made is no part of a revision.
        let is_from_merge = merged.contains(&prior);
        let is_restored = match &mut prior {
            Prior::Text { key, .. } => *key == DocumentKey::Text(id),
            Prior::Other(Change::Retract { fact }) => {
                !is_from_merge && book.db.chapter_of(*fact)? == Some(id)
            }
            Prior::Other(Change::Revision { chapter, head, .. }) if *chapter == id => {
                if is_any_gone(book, head.pov)? {
                    head.pov = book.db.chapter_by_id(id)?.head.pov;
                }
                true
            }
            Prior::Other(Change::Fact { chapter, fact }) if *chapter == id => {
                let is_stale = is_any_gone(book, fact.claim.entities())?;
                match book.db.prior(&key)? {
                    Prior::Other(Change::Fact { fact: current, .. }) => {
                        update_claim(&mut fact.claim, current.claim, is_stale);
                        true
                    }
                    _ if is_stale => {
                        let is_missed = !matches!(fact.claim, Claim::Appears { .. });
                        restoration.unrestored += usize::from(is_missed);
                        false
                    }
                    _ => {
                        restoration.has_old_dates |=
                            is_renumbered && fact.claim.due_mut().is_some();
                        true
                    }
                }
            }
            _ => false,
        };
        if is_restored {
            restoration.state.insert(key, prior);
        }
    }
    keep_hidden_secrets(book, id, &mut restoration.state)?;
    Ok(restoration)
}

/// Going back to an earlier wording must not show what the author has hidden since.
fn keep_hidden_secrets(book: &Reader, chapter: ChapterId, state: &mut State) -> Result<()> {
    for fact in book.db.facts_of(chapter)? {
        let Some(secret) = fact.claim.hidden_secret() else { continue };
        let is_hidden_then = state.values().any(|prior| {
            matches!(prior, Prior::Other(Change::Fact { fact, .. }) if fact.claim.hidden_secret() == Some(secret))
        });
        let retraction = Prior::Other(Change::Retract { fact: fact.id });
        if let Some(prior) =
            state.values_mut().find(|prior| !is_hidden_then && **prior == retraction)
        {
            *prior = Prior::Other(Change::Fact { chapter, fact: Fact { evidence: None, ..fact } });
        }
    }
    Ok(())
}

/// Whether one of the identities has been merged into another, or undone.
fn is_any_gone(book: &Reader, ids: impl IntoIterator<Item = EntityId>) -> Result<bool> {
    for id in ids {
        if book.db.names_of(id)?.is_empty() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A fact that still stands has followed every merge and renumbering, and its old form has not.
fn update_claim(old: &mut Claim, mut current: Claim, is_stale: bool) {
    if is_stale {
        *old = current;
    } else if let (Some(old), Some(current)) = (old.due_mut(), current.due_mut()) {
        *old = *current;
    }
}
