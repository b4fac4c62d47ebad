//! A debt that was never planted is hinted at, paid or dropped.

use std::collections::BTreeSet;

use crate::rules::prelude::*;
use crate::text::near_matches;

pub const RULE: Rule = Rule {
    name: "unknown-debt",
    severity: Severity::Error,
    reports: "A debt is hinted at, paid or dropped, but no chapter up to this one planted it. If the finding is waived, nothing is recorded for that debt",
    misses: "A payoff in the prose that is not declared",
    thresholds: &[],
    english: "
debt-unplanted = Nothing called “{ $name }” has been planted by this chapter.
    .hint = Find its name with webnovel_query kind=foreshadowing, or plant it in the chapter where it first appears.
debt-misnamed = Nothing called “{ $name }” has been planted by this chapter. Did you mean { $near }?
    .hint = Use the name it was planted under.
",
    chinese: "
debt-unplanted = 到本章为止，没有埋下过叫“{ $name }”的伏笔。
    .hint = 用 webnovel_query kind=foreshadowing 查出它的名字，或在它首次出现的那一章补上 planted。
debt-misnamed = 到本章为止，没有埋下过叫“{ $name }”的伏笔。是不是指：{ $near }？
    .hint = 请沿用埋下时的名字。
",
    check,
};

/// Each suggestion compares every debt of the book.
const MAX_SUGGESTIONS: usize = 20;

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let earlier = submission.before.debts.iter().filter(|(_, debt)| debt.planted.is_some());
    let here = submission.facts.iter().filter(|fact| matches!(fact.claim, Claim::Planted { .. }));
    let planted: BTreeSet<_> =
        earlier.map(|(id, _)| *id).chain(here.filter_map(|fact| fact.claim.debt())).collect();
    let mentioned = submission.facts.iter().filter_map(|fact| Some((fact.claim.debt()?, fact)));
    let unknown = mentioned.filter(|(debt, _)| !planted.contains(debt)).enumerate();
    let findings = unknown.map(|(index, (debt, fact))| {
        let name = submission.name(debt);
        let known =
            planted.iter().filter(|_| index < MAX_SUGGESTIONS).map(|id| submission.name(*id));
        let message = match near_matches(name, known) {
            near if near.is_empty() => msg!("debt-unplanted", name = name),
            near => msg!("debt-misnamed", name = name, near = near),
        };
        RawFinding::new(message).about(debt).quoting(fact.quote()).identified_by("")
    });
    findings.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;
    use crate::story::DebtTerms;

    #[test]
    fn only_what_was_planted_can_be_paid() {
        let plant = || planted(DebtTerms::default());
        let scene = || Scene::new(&RULE, &["玉佩之谜", "玉佩"]);
        assert_eq!(scene().earlier(plant()).declare(paid(FIRST), "").findings(""), []);
        assert_eq!(scene().declare(paid(FIRST), "").declare(plant(), "").findings(""), []);
        let findings = scene().earlier(plant()).declare(paid(SECOND), "").findings("");
        assert_eq!(
            findings[0].message,
            msg!("debt-misnamed", name = "玉佩", near = vec!["玉佩之谜"])
        );
    }
}
