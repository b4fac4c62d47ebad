//! The registry. A rule is one file, with its messages and tests, and is named in its group.

mod continuity;
mod declared;
mod joins;
mod ledgers;
mod style;
mod undeclared;

use super::{Group, Rule};

pub const GROUPS: &[Group] = &[
    continuity::GROUP,
    declared::GROUP,
    undeclared::GROUP,
    joins::GROUP,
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
