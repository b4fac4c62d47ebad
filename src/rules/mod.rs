//! The rules that compare one chapter with the story as it stood before that chapter.
//!
//! Each rule is one file with its check, messages, manual entry and tests. Its group's `mod.rs`
//! lists it.

mod background;
mod continuity;
mod declared;
mod finding;
mod habits;
mod ledgers;
mod reading;
mod reported;
mod roster;
mod stated;
mod structure;
mod style;
mod submission;
mod suggested_fix;
#[cfg(test)]
mod test_scene;
mod track;
mod undeclared;
mod unrecorded;
mod word_lists;

use std::collections::HashSet;

pub use background::{Background, EarlierChapter};
pub use finding::{ConflictSource, Finding, Quote};
pub use habits::{ChapterHabits, HabitMeasure, rounded_figure};
pub use reading::{on_stage, read};
pub use reported::contradiction::{Reported, contradiction_id};
pub use roster::Roster;
pub use stated::Stated;
pub use submission::Submission;
pub use suggested_fix::{Rewrite, SuggestedFix};
pub use unrecorded::MAX_UNRECORDED;
pub use word_lists::{WordLists, WordUse};

use crate::story::{EntityId, Level, Severity, Threshold};
use crate::text::{Digest, name_key};
use finding::RawFinding;

type Word<'a> = crate::prose::Word<'a, EntityId>;

/// The imports that the rule files share.
mod prelude {
    pub(super) use crate::msg;
    pub(super) use crate::rules::{RawFinding, Rule, Submission, SuggestedFix, Word};
    pub(super) use crate::story::{Attribute, Claim, EntityId, Severity, Threshold};
}

/// The rule whose findings the model reports.
pub const CONTRADICTION: &str = reported::contradiction::RULE.name;

pub const GROUPS: &[Group] = &[
    continuity::GROUP,
    reported::GROUP,
    stated::GROUP,
    declared::GROUP,
    undeclared::GROUP,
    structure::GROUP,
    ledgers::GROUP,
    style::GROUP,
];

pub struct Rule {
    pub name: &'static str,
    /// The highest severity of its findings, unless the book sets another level.
    pub severity: Severity,
    /// For the manual: when the rule reports a finding.
    pub reports: &'static str,
    /// For the manual: what the rule cannot see.
    pub misses: &'static str,
    /// For the manual: each threshold that the rule uses, with its meaning.
    pub thresholds: &'static [(Threshold, &'static str)],
    /// The rule's messages in Fluent syntax, each with a `.hint`.
    pub english: &'static str,
    pub chinese: &'static str,
    check: fn(&Submission<'_>) -> Vec<RawFinding>,
}

/// A section of the rule reference.
pub struct Group {
    pub title: &'static str,
    /// Whether these rules run on chapter 0, which has facts and no prose.
    runs_without_prose: bool,
    pub rules: &'static [Rule],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Everything,
    /// Only the rules that a change to an earlier chapter's facts can break.
    Contradictions,
}

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    GROUPS.iter().flat_map(|group| group.rules)
}

fn is_among(name: &str, lists: &[&[Rule]]) -> bool {
    lists.iter().copied().flatten().any(|rule| rule.name == name)
}

/// Runs the rules in `scope` that the book has not turned off. The most severe findings come first.
pub fn review(submission: &Submission<'_>, scope: Scope) -> Vec<Finding> {
    let has_prose = !submission.document.text.is_empty();
    let contradictions = [continuity::GROUP.rules, declared::GROUP.rules, ledgers::CONTRADICTIONS];
    let groups = GROUPS.iter().filter(|group| has_prose || group.runs_without_prose);
    let mut findings: Vec<_> = groups
        .flat_map(|group| group.rules)
        .filter(|rule| scope == Scope::Everything || is_among(rule.name, &contradictions))
        .flat_map(|rule| run(rule, submission))
        .filter_map(|finding| submission.background.allowing_for_unrecorded(finding))
        .collect();
    // A sentence that contradicts a card is not reported again for contradicting the prose.
    let is_in = |finding: &Finding, group: &Group| is_among(finding.rule, &[group.rules]);
    let against_cards = findings.iter().filter(|finding| is_in(finding, &continuity::GROUP));
    let quoted: HashSet<String> =
        against_cards.map(|finding| finding.quote.whole.clone()).collect();
    // Nor is one that the model has reported against the same chapter, with its reason.
    let reported: Vec<_> =
        findings.iter().filter(|it| it.rule == CONTRADICTION && contradicts(it)).cloned().collect();
    findings.retain(|finding| {
        !is_in(finding, &stated::GROUP)
            || !(quoted.contains(&finding.quote.whole)
                || reported.iter().any(|reported| reported.has_passages_of(finding)))
    });
    findings.sort_by_key(|finding| finding.severity);
    findings
}

/// Whether a finding says that the chapter and the story disagree.
pub fn contradicts(finding: &Finding) -> bool {
    let rules = [
        continuity::GROUP.rules,
        reported::GROUP.rules,
        stated::GROUP.rules,
        declared::GROUP.rules,
        ledgers::CONTRADICTIONS,
    ];
    finding.severity != Severity::Info && is_among(finding.rule, &rules)
}

/// Adjusts the findings of an imported chapter, whose text is already published. Findings about
/// craft are dropped, and only a mistake in the declared facts can still block.
pub fn relax_for_import(findings: &mut Vec<Finding>) {
    let about_facts = [
        continuity::GROUP.rules,
        reported::GROUP.rules,
        stated::GROUP.rules,
        declared::GROUP.rules,
        undeclared::GROUP.rules,
    ];
    findings.retain(|finding| is_among(finding.rule, &about_facts));
    for finding in findings {
        if !is_among(finding.rule, &[declared::GROUP.rules]) {
            finding.severity = finding.severity.max(Severity::Warning);
        }
    }
}

/// `subject` is the key of a name, because a new character has no id before the commit.
fn finding_id(rule: &Rule, raw: &RawFinding, subject: &str) -> String {
    let identity = name_key(raw.identity.as_ref().unwrap_or(&raw.quote.whole));
    let digest = Digest::of(format!("{}\n{subject}\n{identity}", raw.message.key));
    format!("{}-{}", rule.name, digest.short())
}

fn run(rule: &Rule, submission: &Submission<'_>) -> Vec<Finding> {
    let severity = match submission.options.rules.get(rule.name) {
        None => rule.severity,
        Some(Level::Error) => Severity::Error,
        Some(Level::Warning) => Severity::Warning,
        Some(Level::Info) => Severity::Info,
        Some(Level::Off) => return Vec::new(),
    };
    let finding = |raw: RawFinding| {
        let subject = raw.subject.map(|id| name_key(submission.name(id))).unwrap_or_default();
        Finding {
            id: raw.id.clone().unwrap_or_else(|| finding_id(rule, &raw, &subject)),
            rule: rule.name,
            severity: severity.max(raw.max_severity),
            chapter: submission.chapter.clone(),
            subject: raw.subject,
            message: raw.message,
            quote: raw.quote,
            source: raw.source,
            fix: raw.fix,
        }
    };
    let mut findings: Vec<Finding> = (rule.check)(submission).into_iter().map(finding).collect();
    // If two findings have the same id, the more severe one is kept.
    findings.sort_by_key(|finding| finding.severity);
    let mut seen = HashSet::new();
    findings.retain(|finding| seen.insert(finding.id.clone()));
    findings
}
