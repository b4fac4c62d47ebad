//! Debts that a change to the past has opened again.

use crate::book::{Reader, Result};
use crate::msg;
use crate::rules::{Finding, Quote};
use crate::story::{Canon, EntityId, OpenFinding, Position, Severity, Slot};

/// They are findings of the chapter that planted the debt, so that they can be waived there.
pub fn reopened_debts(book: &Reader, slot: &Slot) -> Result<Vec<Finding>> {
    let open_findings = book
        .db
        .open_findings()?
        .into_iter()
        .filter(|open_finding| open_finding.chapter == slot.id && is_reopening(open_finding));
    open_findings
        .filter_map(|open_finding| reopened(book, open_finding.subject?).transpose())
        .collect()
}

pub fn reopened(book: &Reader, debt: EntityId) -> Result<Option<Finding>> {
    let history = Canon::fold(book.db.debt_facts(Some(debt), Position::END)?).debts.remove(&debt);
    let Some(planted) = history.and_then(|debt| debt.planted) else { return Ok(None) };
    let name = book.db.name(debt)?;
    Ok(Some(Finding {
        id: format!("{REOPENED}-{}", debt.0),
        rule: REOPENED,
        severity: Severity::Warning,
        chapter: planted.chapter,
        subject: Some(debt),
        quote: Quote::of(planted.quote.as_ref().unwrap_or(&name)),
        message: msg!("debt-reopened", name = name),
        source: None,
        fix: None,
    }))
}

pub const REOPENED: &str = "debt-reopened";

pub fn is_reopening(open_finding: &OpenFinding) -> bool {
    open_finding.rule == REOPENED
}
