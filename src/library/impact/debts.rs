//! A debt whose payoff has gone. No rule sees that, since no chapter is wrong by itself.

use std::collections::BTreeSet;

use super::Impact;
use super::survey::Touched;
use crate::library::{Book, Finding, Quote, Result};
use crate::msg;
use crate::story::{Canon, Claim, EntityId, OpenFinding, Position, Severity, Slot};

pub const REOPENED: &str = "debt-reopened";

pub(super) fn is_reopening(open_finding: &OpenFinding) -> bool {
    open_finding.rule == REOPENED
}

impl Book<'_> {
    pub(super) fn open_debts(&self) -> Result<BTreeSet<EntityId>> {
        Ok(self.db.open_debts(Position::END)?.into_iter().map(|(id, _)| id).collect())
    }

    pub(super) fn analyze_debts(
        &self,
        touched: &[Touched],
        was_open: &BTreeSet<EntityId>,
        impact: &mut Impact,
    ) -> Result<()> {
        let open = self.open_debts()?;
        for open_finding in
            self.db.open_findings()?.iter().filter(|open_finding| is_reopening(open_finding))
        {
            if open_finding.subject.is_none_or(|debt| !open.contains(&debt)) {
                impact.settle(open_finding);
            }
        }
        for touched in touched {
            if let Claim::Closed { debt, .. } = touched.claim
                && open.contains(&debt)
                && !was_open.contains(&debt)
                && let Some(finding) = self.reopened(debt)?
                && let Some(chapter) = self.db.chapter(&finding.chapter)?
            {
                impact.raise(chapter.slot.id, finding);
            }
        }
        Ok(())
    }

    /// They are findings of the chapter that planted the debt, so that they can be waived there.
    pub(in crate::library) fn reopened_debts(&self, slot: &Slot) -> Result<Vec<Finding>> {
        let open_findings =
            self.db.open_findings()?.into_iter().filter(|open_finding| {
                open_finding.chapter == slot.id && is_reopening(open_finding)
            });
        open_findings
            .filter_map(|open_finding| self.reopened(open_finding.subject?).transpose())
            .collect()
    }

    fn reopened(&self, debt: EntityId) -> Result<Option<Finding>> {
        let history =
            Canon::fold(self.db.debt_facts(Some(debt), Position::END)?).debts.remove(&debt);
        let Some(planted) = history.and_then(|debt| debt.planted) else { return Ok(None) };
        let name = self.db.name(debt)?;
        Ok(Some(Finding {
            id: format!("{REOPENED}-{}", debt.0),
            rule: REOPENED,
            severity: Severity::Warning,
            chapter: planted.chapter,
            subject: Some(debt),
            quote: Quote::of(planted.quote.as_ref().unwrap_or(&name)),
            message: msg!("debt-reopened", name = name),
            because: None,
            offer: None,
        }))
    }
}
