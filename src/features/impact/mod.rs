//! What a change to the past does to the rest of the book.

mod debts;
mod diff;
mod reach;

use std::collections::BTreeSet;

use crate::book::{Reader, Result};
use crate::features::check;
use crate::features::outdated::{self, OutdatedView};
use crate::msg;
use crate::rules::{Finding, Scope};
use crate::store::projection::Chapter;
use crate::story::{Change, ChangeKey, ChapterId, DocumentKey, OpenFinding, Severity, Slot};
use debts::{analyze_debts, open_debts};
use diff::{changed_claims, record_before};
use reach::within_reach;

/// How many chapters one change checks again, so that no call holds a book for long.
const MAX_RECHECKED: usize = 300;

#[derive(Default)]
pub struct Impact {
    /// The findings that the change causes, in story order.
    pub findings: Vec<Finding>,
    /// The sentences of outlines, summaries, settings and cards that it leaves behind.
    pub outdated: Vec<OutdatedView>,
    /// These open the new findings, and close those that the change fixes.
    pub changes: Vec<Change>,
}

impl Impact {
    /// Adds what `changes` leave outdated.
    pub fn with_outdated(mut self, book: &Reader, changes: &[Change]) -> Result<Self> {
        let found = outdated::caused_by(book, changes)?;
        self.changes.extend(found.changes);
        Ok(Self { outdated: found.views, ..self })
    }

    fn raise(&mut self, chapter: ChapterId, finding: Finding) {
        self.changes.push(Change::OpenFinding(OpenFinding {
            chapter,
            finding: finding.id.clone(),
            rule: finding.rule.to_owned(),
            subject: finding.subject,
        }));
        self.findings.push(finding);
    }

    fn settle(&mut self, open: &OpenFinding) {
        self.changes.push(Change::Settle { chapter: open.chapter, finding: open.finding.clone() });
    }
}

/// Applies `changes` in a dry run, and checks the chapters they can affect, except `reviewed`.
pub fn analyze(book: &Reader, changes: &[Change], reviewed: Option<&Slot>) -> Result<Impact> {
    let db = book.db;
    let mut impact = Impact::default();
    let open_findings = db.open_findings()?;
    // The everyday case, the latest chapter, has nothing after it to contradict.
    if let Some(slot) = reviewed
        && !db.is_written_after(slot.position)?
        && !changes.iter().any(|change| matches!(change, Change::Retract { .. }))
        && !open_findings.iter().any(check::is_reopening)
    {
        return Ok(impact);
    }
    let before = record_before(book, changes)?;
    if before.is_empty() {
        return Ok(impact);
    }

    let was_open = open_debts(book)?;
    let dry_run = db.dry_run(changes)?;
    let changed = changed_claims(book, &before)?;
    let mut chapters = within_reach(book, &before, &changed)?;
    // An imported chapter has no facts yet, so what looks like a contradiction may be a change.
    chapters.retain(|chapter| !chapter.head.pending);
    chapters.retain(|chapter| reviewed.is_none_or(|slot| slot.id != chapter.slot.id));
    let unchecked = chapters.split_off(chapters.len().min(MAX_RECHECKED));
    let mut found = Vec::new();
    for chapter in &chapters {
        let findings = contradictions(book, chapter)?;
        for open in open_findings.iter().filter(|open| open.chapter == chapter.slot.id) {
            let is_fixed = findings.iter().all(|finding| finding.id != open.finding);
            if is_fixed && !check::is_reopening(open) {
                impact.settle(open);
            }
        }
        found.push((chapter.slot.id, findings));
    }
    analyze_debts(book, &changed, &was_open, &mut impact)?;
    if let (Some(first), Some(last)) = (unchecked.first(), unchecked.last()) {
        book.notify(msg!(
            "later-unchecked",
            first = book.number_of(&first.slot)?.max(1),
            last = book.number_of(&last.slot)?.max(1)
        ));
    }
    drop(dry_run);

    for (id, findings) in found.into_iter().filter(|(_, findings)| !findings.is_empty()) {
        for finding in new_among(book, findings, id, !before.renamed.is_empty())? {
            impact.raise(id, finding);
        }
    }
    Ok(impact)
}

/// Those of `findings` that chapter `id` did not have before the change.
fn new_among(
    book: &Reader,
    mut findings: Vec<Finding>,
    id: ChapterId,
    is_renaming: bool,
) -> Result<Vec<Finding>> {
    let current = match book.db.find_chapter(id)? {
        Some(chapter) if chapter.revision > 0 => contradictions(book, &chapter)?,
        _ => Vec::new(),
    };
    // A finding's id has the name of its subject in it.
    let is_same = |old: &Finding, new: &Finding| {
        old.id == new.id || (is_renaming && (old.rule, old.subject) == (new.rule, new.subject))
    };
    findings.retain(|new| !current.iter().any(|old| is_same(old, new)));
    Ok(findings)
}

pub fn contradictions(book: &Reader, chapter: &Chapter) -> Result<Vec<Finding>> {
    let findings = check::recheck(book, chapter, Scope::Contradictions)?;
    let mut findings = check::unwaived(book, &chapter.slot, findings)?;
    findings.retain(|finding| finding.severity != Severity::Info);
    Ok(findings)
}

/// The changes that close the open findings which a commit of the chapter fixes or waives.
pub fn settled_by(book: &Reader, slot: &Slot, current: &[Finding]) -> Result<Vec<Change>> {
    let current: BTreeSet<_> = current.iter().map(|finding| &finding.id).collect();
    let mut impact = Impact::default();
    for open in book.db.open_findings()? {
        if open.chapter == slot.id && !current.contains(&open.finding) {
            impact.settle(&open);
        }
    }
    Ok(impact.changes)
}

/// The changes that close the open findings which a hand edit fixes, and note what it leaves outdated.
pub fn follow_hand_edit(book: &Reader, edit: &[Change]) -> Result<Vec<Change>> {
    let open = book.db.open_findings()?;
    let edits =
        |id| edit.iter().any(|change| change.key() == ChangeKey::Document(DocumentKey::Text(id)));
    let mut changes = Vec::new();
    if open.iter().any(|finding| edits(finding.chapter)) {
        changes = analyze(book, edit, None)?.changes;
        changes.retain(|change| matches!(change, Change::Settle { .. }));
    }
    changes.extend(outdated::caused_by(book, edit)?.changes);
    Ok(changes)
}
