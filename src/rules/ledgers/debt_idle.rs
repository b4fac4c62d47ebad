//! An open question has gone without a hint for so long that readers forget it.

use crate::rules::prelude::*;
use crate::story::DebtKind;

pub const RULE: Rule = Rule {
    name: "debt-idle",
    severity: Severity::Warning,
    reports: "A `suspense` that the reader knows about has gone a long time without a hint. This is first a note, and later a warning. The five oldest are listed",
    misses: "Hints in the prose that are not declared",
    thresholds: &[
        (Threshold::SuspenseAging, "After this many chapters without a hint, it gets a note"),
        (Threshold::SuspenseIdle, "After this many, it gets a warning"),
    ],
    english: "
suspense-idle = “{ $name }” has had no hint for { $count } chapters.
    .hint = Mention it and declare that as hinted, or else answer it or drop it.
",
    chinese: "
suspense-idle = 悬念“{ $name }”已经 { $count } 章没有提及。
    .hint = 请点一笔并登记为 hinted，或者揭晓、放弃。
",
    check,
};

const MAX_LISTED: usize = 5;

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let open = submission.before.debts.iter().filter(|(id, debt)| {
        let is_touched = submission
            .claims()
            .any(|claim| claim.debt() == Some(**id) && !matches!(claim, Claim::Planted { .. }));
        debt.closed.is_none()
            && debt.terms.kind == Some(DebtKind::Suspense)
            && debt.terms.reader_aware != Some(false)
            && !is_touched
    });
    let findings = open.filter_map(|(id, debt)| {
        let (name, planted) = (submission.name(*id), debt.planted.as_ref()?);
        let count = submission
            .recorded_since(debt.hints.last().unwrap_or(&planted.chapter))
            .filter(|&count| count >= submission.threshold(Threshold::SuspenseAging))?;
        let is_idle = count >= submission.threshold(Threshold::SuspenseIdle);
        let severity = if is_idle { Severity::Error } else { Severity::Info };
        let finding = RawFinding::new(msg!("suspense-idle", name = name, count = count)).about(*id);
        Some(finding.citing_fact(planted, msg!("fact-planted", name = name)).at_most(severity))
    });
    findings.take(MAX_LISTED).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;
    use crate::story::DebtTerms;

    #[test]
    fn a_question_ages_from_its_last_hint_unless_nobody_noticed_it() {
        let scene = |number, aware| {
            let terms = DebtTerms {
                kind: Some(DebtKind::Suspense),
                reader_aware: Some(aware),
                ..DebtTerms::default()
            };
            Scene::new(&RULE, &["[谁割了缆绳]"])
                .earlier(planted(terms))
                .in_chapter(10, Claim::Hinted { debt: FIRST })
                .numbered(number)
                .severities("潮。")
        };
        assert_eq!(
            [scene(49, true), scene(50, true), scene(60, true), scene(60, false)],
            [vec![], vec![Severity::Info], vec![Severity::Warning], vec![]]
        );
    }
}
