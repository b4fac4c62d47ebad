//! Nothing has been paid off for a long stretch.

use crate::rules::prelude::*;
use crate::story::Outcome;

pub const RULE: Rule = Rule {
    name: "payoff-gap",
    severity: Severity::Info,
    reports: "No debt has been paid for several chapters, including this one. It never blocks",
    misses: "Payoffs that were never planted as debts",
    thresholds: &[(
        Threshold::PayoffEvery,
        "The most chapters allowed from one payoff to the next",
    )],
    english: "
payoff-late = Nothing has been paid off for { $count } chapters.
    .hint = Give the reader a small win or an answer.
",
    chinese: "
payoff-late = 已经 { $count } 章没有回收过伏笔了。
    .hint = 请给读者一个小胜利或一个答案。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let pays = submission
        .claims()
        .any(|claim| matches!(claim, Claim::Closed { outcome: Outcome::Paid, .. }));
    let Some(last) = submission.background.last_payoff else { return Vec::new() };
    let gap = submission.number.saturating_sub(last);
    if pays || gap <= submission.threshold(Threshold::PayoffEvery) {
        return Vec::new();
    }
    vec![RawFinding::new(msg!("payoff-late", count = gap)).at_most(Severity::Warning)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;

    #[test]
    fn a_payoff_is_wanted_every_five_chapters() {
        let scene = |number| {
            Scene::new(&RULE, &[])
                .numbered(number)
                .set(|scene| scene.background.last_payoff = Some(10))
        };
        scene(15).assert_quiet(&["潮。"]);
        scene(16).assert_reports(&["潮。"]);
        scene(16).declare(paid(FIRST), "").assert_quiet(&["潮。"]);
    }
}
