//! What a change to the past does to the rest of the book.

mod debts;
mod reach;
mod survey;

use std::collections::BTreeSet;

use crate::book::{Reader, Result};
use crate::features::check;
use crate::msg;
use crate::rules::{Finding, Scope};
use crate::store::projection::Chapter;
use crate::story::{Change, ChapterId, OpenFinding, Severity, Slot};
use debts::{analyze_debts, open_debts};
use reach::within_reach;
use survey::{survey, touched};

/// How many chapters one change checks again, so that no call holds a book for long.
const MAX_RECHECKED: usize = 300;

#[derive(Default)]
pub struct Impact {
    /// Those that the change causes, in story order.
    pub findings: Vec<Finding>,
    /// What puts them on the to-do list, and takes off it those that the change fixes.
    pub changes: Vec<Change>,
}

impl Impact {
    fn raise(&mut self, chapter: ChapterId, finding: Finding) {
        let (id, rule) = (finding.id.clone(), finding.rule.to_owned());
        self.changes.push(Change::OpenFinding(OpenFinding {
            chapter,
            finding: id,
            rule,
            subject: finding.subject,
        }));
        self.findings.push(finding);
    }

    fn settle(&mut self, open_finding: &OpenFinding) {
        self.changes.push(Change::Settle {
            chapter: open_finding.chapter,
            finding: open_finding.finding.clone(),
        });
    }
}

/// Tries `changes` out, and checks the chapters that they can touch, but for the `reviewed` one.
pub fn analyze(book: &Reader, changes: &[Change], reviewed: Option<&Slot>) -> Result<Impact> {
    let (db, mut impact) = (book.db, Impact::default());
    let open_findings = db.open_findings()?;
    // The everyday case, the latest chapter, has nothing after it to contradict.
    if let Some(slot) = reviewed
        && !db.is_written_after(slot.position)?
        && !changes.iter().any(|change| matches!(change, Change::Retract { .. }))
        && !open_findings.iter().any(check::is_reopening)
    {
        return Ok(impact);
    }
    let (survey, was_open) = (survey(book, changes)?, open_debts(book)?);
    if survey.is_empty() {
        return Ok(impact);
    }

    let dry_run = db.dry_run(changes)?;
    let touched = touched(book, &survey)?;
    let mut chapters = within_reach(book, &survey, &touched)?;
    // What a chapter with no facts seems to contradict, it may well change.
    chapters.retain(|chapter| !chapter.head.pending);
    chapters.retain(|chapter| reviewed.is_none_or(|slot| slot.id != chapter.slot.id));
    let unchecked = chapters.split_off(chapters.len().min(MAX_RECHECKED));
    let mut found = Vec::new();
    for chapter in &chapters {
        let findings = contradictions(book, chapter)?;
        let own = open_findings.iter().filter(|open_finding| {
            open_finding.chapter == chapter.slot.id && !check::is_reopening(open_finding)
        });
        own.filter(|open_finding| {
            findings.iter().all(|finding| finding.id != open_finding.finding)
        })
        .for_each(|open_finding| impact.settle(open_finding));
        found.push((chapter.slot.id, findings));
    }
    analyze_debts(book, &touched, &was_open, &mut impact)?;
    if let (Some(first), Some(last)) = (unchecked.first(), unchecked.last()) {
        book.notify(msg!(
            "later-unchecked",
            first = book.number_of(&first.slot)?.max(1),
            last = book.number_of(&last.slot)?.max(1)
        ));
    }
    drop(dry_run);

    for (id, findings) in found.into_iter().filter(|(_, findings)| !findings.is_empty()) {
        for finding in new_among(book, findings, id, !survey.renamed.is_empty())? {
            impact.raise(id, finding);
        }
    }
    Ok(impact)
}

/// Those of `findings` that chapter `id` does not have as the book stands.
fn new_among(
    book: &Reader,
    mut findings: Vec<Finding>,
    id: ChapterId,
    is_renaming: bool,
) -> Result<Vec<Finding>> {
    let standing = match book.db.find_chapter(id)? {
        Some(chapter) if chapter.revision > 0 => contradictions(book, &chapter)?,
        _ => Vec::new(),
    };
    // A finding's id has the name of its subject in it.
    let is_same = |old: &Finding, new: &Finding| {
        old.id == new.id || (is_renaming && (old.rule, old.subject) == (new.rule, new.subject))
    };
    findings.retain(|new| !standing.iter().any(|old| is_same(old, new)));
    Ok(findings)
}

pub fn contradictions(book: &Reader, chapter: &Chapter) -> Result<Vec<Finding>> {
    let mut findings = check::unwaived(
        book,
        &chapter.slot,
        check::recheck(book, chapter, Scope::Contradictions)?,
    )?;
    findings.retain(|finding| finding.severity != Severity::Info);
    Ok(findings)
}

/// Takes off the to-do list what a commit of the chapter has fixed or waived.
pub fn settled_by(book: &Reader, slot: &Slot, standing: &[Finding]) -> Result<Vec<Change>> {
    let standing: BTreeSet<_> = standing.iter().map(|finding| &finding.id).collect();
    let mut impact = Impact::default();
    for open_finding in book.db.open_findings()? {
        if open_finding.chapter == slot.id && !standing.contains(&open_finding.finding) {
            impact.settle(&open_finding);
        }
    }
    Ok(impact.changes)
}

/// The changes that close the open findings which a hand edit fixes.
pub fn settled_by_hand_edit(book: &Reader, edit: &[Change]) -> Result<Vec<Change>> {
    let mut changes = analyze(book, edit, None)?.changes;
    changes.retain(|change| matches!(change, Change::Settle { .. }));
    Ok(changes)
}
