//! The registry. A rule is one file, with its messages and tests, and is named in its group.

use super::{Finding, Group, Rule, continuity, declared, ledgers, structure, style, undeclared};
use crate::story::Severity;

pub const GROUPS: &[Group] = &[
    continuity::GROUP,
    declared::GROUP,
    undeclared::GROUP,
    structure::GROUP,
    ledgers::GROUP,
    style::GROUP,
];

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    GROUPS.iter().flat_map(|group| group.rules)
}

pub fn finds_contradictions(rule: &Rule) -> bool {
    let mut all = continuity::GROUP.rules.iter().chain(declared::GROUP.rules).chain(ledgers::SUMS);
    all.any(|known| known.name == rule.name)
}

/// For a text that was published elsewhere, and only has its facts recorded: what it says cannot block.
pub fn as_for_the_record(findings: &mut Vec<Finding>) {
    let is_in =
        |group: &Group, finding: &Finding| group.rules.iter().any(|rule| rule.name == finding.rule);
    findings.retain(|own| {
        [continuity::GROUP, declared::GROUP, undeclared::GROUP]
            .iter()
            .any(|group| is_in(group, own))
    });
    for finding in findings.iter_mut().filter(|own| !is_in(&declared::GROUP, own)) {
        finding.severity = finding.severity.max(Severity::Warning);
    }
}
