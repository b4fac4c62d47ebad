//! Nothing has been paid off for a long stretch.

use crate::msg;
use crate::rules::{RawFinding, Rule, Submission};
use crate::story::{Claim, Outcome, Severity, Threshold};

pub const RULE: Rule = Rule {
    name: "payoff-gap",
    severity: Severity::Info,
    reports: "No debt has been paid for a stretch of chapters, this one included. It never blocks",
    misses: "Payoffs that were never planted as debts",
    figures: &[(Threshold::PayoffEvery, "the most chapters from one payoff to the next")],
    english: "
payoff-late = Nothing has been paid off for { $count } chapters.
    .hint = Give the reader a small win or an answer.
",
    chinese: "
payoff-late = 已经 { $count } 章没有任何兑现。
    .hint = 请给读者一个小胜利或一个答案。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let pays = submission
        .claims()
        .any(|claim| matches!(claim, Claim::Closed { outcome: Outcome::Paid, .. }));
    let gap = submission.background.last_payoff.map(|last| submission.number.saturating_sub(last));
    let gap = gap.filter(|&gap| !pays && gap > submission.figure(Threshold::PayoffEvery));
    gap.map(|count| {
        RawFinding::new(None, msg!("payoff-late", count = count), None).at_most(Severity::Warning)
    })
    .into_iter()
    .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::{FIRST, Scene};

    #[test]
    fn a_payoff_is_wanted_every_five_chapters() {
        let scene = |number| {
            Scene::with(&[]).numbered(number).set(|scene| scene.background.last_payoff = Some(10))
        };
        scene(15).assert_quiet(&RULE, &["潮。"]);
        scene(16).assert_flags(&RULE, &["潮。"]);
        scene(16)
            .declare(Claim::Closed { debt: FIRST, outcome: Outcome::Paid }, "")
            .assert_quiet(&RULE, &["潮。"]);
    }
}
