//! Finding debts that a change reopens. No rule can, since no single chapter is wrong.

use std::collections::BTreeSet;

use super::Impact;
use super::diff::ChangedClaim;
use crate::book::{Reader, Result};
use crate::features::check::{self, is_reopening};
use crate::story::{Claim, EntityId, Position};

pub fn open_debts(book: &Reader) -> Result<BTreeSet<EntityId>> {
    Ok(book.db.open_debts(Position::END)?.into_iter().map(|(id, _)| id).collect())
}

pub fn analyze_debts(
    book: &Reader,
    changed: &[ChangedClaim],
    was_open: &BTreeSet<EntityId>,
    impact: &mut Impact,
) -> Result<()> {
    let open = open_debts(book)?;
    for finding in book.db.open_findings()? {
        if is_reopening(&finding) && finding.subject.is_none_or(|debt| !open.contains(&debt)) {
            impact.settle(&finding);
        }
    }
    for change in changed {
        if let Claim::Closed { debt, .. } = change.claim
            && open.contains(&debt)
            && !was_open.contains(&debt)
            && let Some(finding) = check::reopened(book, debt)?
            && let Some(chapter) = book.db.chapter(&finding.chapter)?
        {
            impact.raise(chapter.slot.id, finding);
        }
    }
    Ok(())
}
