//! Someone learns a secret, and no source is given.

use crate::rules::prelude::*;
use crate::story::{ChapterName, Fact, Mode};

pub const RULE: Rule = Rule {
    name: "unsourced-knowledge",
    severity: Severity::Error,
    reports: "Someone learns a secret outside chapter 0, and neither `toldBy` nor `witnessedBy` is given",
    misses: "Whether the source is in the prose",
    thresholds: &[],
    english: "
knowledge-unsourced = { $name } learns “{ $fact }”, but no source is given.
    .hint = Add toldBy (a character who knows it) or witnessedBy (how they saw, read or worked it out).
",
    chinese: "
knowledge-unsourced = { $name }得知了“{ $fact }”，却没有交代是怎么知道的。
    .hint = 请补上 toldBy（哪个知情者告诉的）或 witnessedBy（如何看到、读到或推断出来）。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    if *submission.chapter == ChapterName::CANON {
        return Vec::new();
    }
    let report = |fact: &Fact| {
        let Claim::Knowledge { who, secret, mode: Mode::Learn, told_by, witnessed_by: None } =
            fact.claim
        else {
            return None;
        };
        if told_by.is_some_and(|teller| teller != who) || submission.before.knows(who, secret) {
            return None;
        }
        let text = submission.name(secret);
        let message = msg!("knowledge-unsourced", name = submission.name(who), fact = text);
        Some(RawFinding::new(message).about(who).quoting(fact.quote()).identified_by(text))
    };
    submission.facts.iter().filter_map(report).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;

    #[test]
    fn learning_needs_a_teller_or_a_way() {
        let learn = |told_by, how: Option<&str>| {
            let witnessed_by = how.map(str::to_owned);
            let claim = Claim::Knowledge {
                who: FIRST,
                secret: THIRD,
                mode: Mode::Learn,
                told_by,
                witnessed_by,
            };
            Scene::new(&RULE, &["甲", "乙", "城主是内奸"]).declare(claim, "").severities("")
        };
        assert_eq!(learn(None, None), [Severity::Error]);
        assert_eq!(learn(Some(FIRST), None), [Severity::Error]);
        assert_eq!(learn(Some(SECOND), None), []);
        assert_eq!(learn(None, Some("读到密信")), []);
    }
}
