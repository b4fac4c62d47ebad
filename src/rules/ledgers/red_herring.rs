//! A red herring is planted without its false assumption or its real explanation.

use crate::rules::prelude::*;
use crate::story::DebtKind;

pub const RULE: Rule = Rule {
    name: "red-herring",
    severity: Severity::Warning,
    reports: "A `red_herring` is planted without `realExplanation` or `falseAssumption`",
    misses: "Whether the explanation is fair",
    thresholds: &[],
    english: "
herring-incomplete = The red herring “{ $name }” must say both what the reader should assume and what is really true.
    .hint = Plant it with falseAssumption and realExplanation.
",
    chinese: "
herring-incomplete = 误导线索“{ $name }”需要写明读者会误以为什么，以及真相是什么。
    .hint = 请在埋下时给出 falseAssumption 和 realExplanation。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let findings = submission.facts.iter().filter_map(|fact| {
        let Claim::Planted { debt, terms } = &fact.claim else { return None };
        let mut terms = terms.clone();
        if let Some(earlier) = submission.before.debts.get(debt) {
            terms.inherit(&earlier.terms);
        }
        let is_incomplete = terms.kind == Some(DebtKind::RedHerring)
            && (terms.real_explanation.is_none() || terms.false_assumption.is_none());
        let message = msg!("herring-incomplete", name = submission.name(*debt));
        is_incomplete
            .then(|| RawFinding::new(message).about(*debt).quoting(fact.quote()).identified_by(""))
    });
    findings.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;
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
        let scene = || Scene::new(&RULE, &["[脚印]"]);
        scene().declare(planted(half.clone()), "").assert_reports(&["潮。"]);
        scene().earlier(planted(half)).declare(planted(other), "").assert_quiet(&["潮。"]);
    }
}
