//! The gate: rules that compare one chapter with the state of the story before it.

mod background;
mod continuity;
mod declared;
mod finding;
mod ledgers;
mod reading;
mod registry;
mod roster;
mod structure;
mod style;
mod submission;
mod suggested_fix;
#[cfg(test)]
mod test_scene;
mod track;
mod undeclared;

use std::collections::HashSet;

pub use background::{Background, Earlier};
pub use finding::{ConflictSource, Finding, Quote};
pub use reading::{on_stage, read};
pub use registry::{GROUPS, as_for_the_record, rules};
pub use roster::Roster;
pub use submission::Submission;
pub use suggested_fix::SuggestedFix;

use crate::story::{EntityId, Level, Severity, Threshold};
use crate::text::{Digest, name_key};
use finding::RawFinding;

type Word<'a> = crate::prose::Word<'a, EntityId>;

pub struct Rule {
    pub name: &'static str,
    /// The gravest that its findings are, unless a book says otherwise.
    pub severity: Severity,
    /// For the manual: what it reports, what it cannot see, and what its figures mean.
    pub reports: &'static str,
    pub misses: &'static str,
    pub figures: &'static [(Threshold, &'static str)],
    /// The rule's messages in Fluent syntax, each with a `.hint`.
    pub english: &'static str,
    pub chinese: &'static str,
    check: fn(&Submission<'_>) -> Vec<RawFinding>,
}

/// Rules that belong together.
pub struct Group {
    pub title: &'static str,
    /// Whether they have anything to say about chapter 0, which has facts and no prose.
    judges_canon: bool,
    pub rules: &'static [Rule],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Everything,
    /// Only the rules that a change to an earlier chapter's facts can break.
    Contradictions,
}

/// Runs the rules in `scope` that the book has not turned off. The gravest findings come first.
pub fn review(submission: &Submission<'_>, scope: Scope) -> Vec<Finding> {
    let has_prose = !submission.document.text.is_empty();
    let groups = GROUPS.iter().filter(|group| has_prose || group.judges_canon);
    let mut findings: Vec<_> = groups
        .flat_map(|group| group.rules)
        .filter(|rule| scope == Scope::Everything || registry::finds_contradictions(rule))
        .flat_map(|rule| run(rule, submission))
        .collect();
    findings.sort_by_key(|finding| finding.severity);
    findings
}

fn run(rule: &Rule, submission: &Submission<'_>) -> Vec<Finding> {
    let severity = match submission.options.rules.get(rule.name) {
        None => rule.severity,
        Some(Level::Error) => Severity::Error,
        Some(Level::Warning) => Severity::Warning,
        Some(Level::Info) => Severity::Info,
        Some(Level::Off) => return Vec::new(),
    };
    let finding = |flag: RawFinding| {
        // By name, because a newcomer has no id until the chapter is committed.
        let subject = flag.subject.map(|id| name_key(submission.name(id))).unwrap_or_default();
        let identity = Digest::of(format!("{}\n{subject}\n{}", flag.message.key, flag.identity));
        Finding {
            id: format!("{}-{}", rule.name, identity.short()),
            rule: rule.name,
            severity: severity.max(flag.at_most),
            chapter: submission.chapter.clone(),
            subject: flag.subject,
            message: flag.message,
            quote: flag.quote,
            because: flag.because,
            offer: flag.offer,
        }
    };
    let mut findings: Vec<Finding> = (rule.check)(submission).into_iter().map(finding).collect();
    // Of two readings of one slip, the surer is kept.
    findings.sort_by_key(|finding| finding.severity);
    let mut seen = HashSet::new();
    findings.retain(|finding| seen.insert(finding.id.clone()));
    findings
}
