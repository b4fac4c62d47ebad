//! What becomes of a finding when chapters that have no facts yet may explain it.

use super::{Background, Finding};
use crate::story::{ChapterName, Severity};

/// After this many such chapters, a wound, a holder, a rank or ignorance on file says nothing of today.
pub const MAX_UNRECORDED: u32 = 10;
/// These check what often changes.
const PASSING: [&str; 4] = ["injury", "item-holder", "rank", "knowledge-leak"];
/// These check what seldom does.
const LASTING: [&str; 4] = ["absent-character", "trait", "unexplained-return", "rank-fall"];
/// These report that something is not on file.
const NOT_ON_FILE: [&str; 2] = ["unknown-debt", "unlearned-knowledge"];

impl Background {
    /// How many of the chapters after `chapter` have no facts, up to [`MAX_UNRECORDED`].
    pub(super) fn unrecorded_since(&self, chapter: &ChapterName) -> u32 {
        let Some(number) = chapter.number() else { return 0 };
        self.unrecorded.iter().filter(|&&unrecorded| unrecorded > number).count() as u32
    }

    /// `None` if the finding rests on nothing but the missing facts.
    pub(super) fn allowing_for_unrecorded(&self, mut finding: Finding) -> Option<Finding> {
        let since = finding.source.as_ref().map_or(&ChapterName::CANON, |source| &source.chapter);
        let (count, rule) = (self.unrecorded_since(since), &finding.rule);
        let max_severity = match count {
            0 => Severity::Error,
            MAX_UNRECORDED.. if PASSING.contains(rule) => return None,
            _ if PASSING.contains(rule) || LASTING.contains(rule) => Severity::Warning,
            _ if NOT_ON_FILE.contains(rule) => return None,
            _ => Severity::Error,
        };
        finding.severity = finding.severity.max(max_severity);
        Some(finding)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_listed_rule_exists() {
        for name in PASSING.iter().chain(&LASTING).chain(&NOT_ON_FILE) {
            assert!(crate::rules::rules().any(|rule| rule.name == *name), "{name}");
        }
    }
}
