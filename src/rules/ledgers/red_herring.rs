//! A red herring is planted without its two sides.

use crate::msg;
use crate::rules::{RawFinding, Rule, Submission};
use crate::story::{Claim, DebtKind, Severity};

pub const RULE: Rule = Rule {
    name: "red-herring",
    severity: Severity::Warning,
    reports: "A `red_herring` is planted without `realExplanation` or `falseAssumption`",
    misses: "Whether the explanation is fair",
    figures: &[],
    english: "
herring-incomplete = The red herring “{ $name }” needs both what the reader is to assume and what is really so.
    .hint = Plant it with falseAssumption and realExplanation.
",
    chinese: "
herring-incomplete = 误导线索“{ $name }”需要写明读者会误以为什么，以及真相是什么。
    .hint = 请在埋下时给出 falseAssumption 和 realExplanation。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let flags = submission.facts.iter().filter_map(|fact| {
        let Claim::Planted { debt, terms } = &fact.claim else { return None };
        let mut terms = terms.clone();
        if let Some(earlier) = submission.before.debts.get(debt) {
            terms.inherit(&earlier.terms);
        }
        let is_incomplete = terms.kind == Some(DebtKind::RedHerring)
            && (terms.real_explanation.is_none() || terms.false_assumption.is_none());
        is_incomplete.then(|| {
            RawFinding::new(
                Some(*debt),
                msg!("herring-incomplete", name = submission.name(*debt)),
                fact.quote(),
            )
            .identified_by("")
        })
    });
    flags.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::{FIRST, Scene};
    use crate::story::DebtTerms;

    #[test]
    fn both_sides_are_needed_and_may_come_apart() {
        let half = DebtTerms {
            kind: Some(DebtKind::RedHerring),
            real_explanation: Some("是猫".to_owned()),
            ..DebtTerms::default()
        };
        let other =
            DebtTerms { false_assumption: Some("是贼".to_owned()), ..DebtTerms::default() };
        let planted = |terms: &DebtTerms| Claim::Planted { debt: FIRST, terms: terms.clone() };
        Scene::with(&["[脚印]"]).declare(planted(&half), "").assert_flags(&RULE, &["潮。"]);
        Scene::with(&["[脚印]"])
            .earlier(planted(&half))
            .declare(planted(&other), "")
            .assert_quiet(&RULE, &["潮。"]);
    }
}
