//! A debt whose payoff has gone. No rule sees that, since no chapter is wrong by itself.

use std::collections::BTreeSet;

use super::Impact;
use super::survey::Touched;
use crate::book::{Reader, Result};
use crate::features::check::{self, is_reopening};
use crate::story::{Claim, EntityId, Position};

pub fn open_debts(book: &Reader) -> Result<BTreeSet<EntityId>> {
    Ok(book.db.open_debts(Position::END)?.into_iter().map(|(id, _)| id).collect())
}

pub fn analyze_debts(
    book: &Reader,
    touched: &[Touched],
    was_open: &BTreeSet<EntityId>,
    impact: &mut Impact,
) -> Result<()> {
    let open = open_debts(book)?;
    for open_finding in
        book.db.open_findings()?.iter().filter(|open_finding| is_reopening(open_finding))
    {
        if open_finding.subject.is_none_or(|debt| !open.contains(&debt)) {
            impact.settle(open_finding);
        }
    }
    for touched in touched {
        if let Claim::Closed { debt, .. } = touched.claim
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
