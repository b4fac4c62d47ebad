//! Too few questions are left open to pull the reader on.

use std::collections::BTreeSet;

use crate::msg;
use crate::rules::{RawFinding, Rule, Submission};
use crate::story::{Claim, DebtKind, Severity, Threshold};

pub const RULE: Rule = Rule {
    name: "open-questions",
    severity: Severity::Info,
    reports: "This chapter closes a `suspense`, or is a tenth one, and fewer are left open than the book should keep",
    misses: "How much the questions matter",
    figures: &[(
        Threshold::QuestionsKept,
        "questions to keep open; one more in a book of several parts, unless it is set",
    )],
    english: "
questions-few = Open questions: { $count }, where { $wanted } keep a reader going.
    .hint = Open a new one, unless the book is ending.
",
    chinese: "
questions-few = 未解的悬念只有 { $count } 个，宜保持 { $wanted } 个。
    .hint = 若非临近完结，请再开一个。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let background = submission.background;
    let Some(before) = &background.open_questions else { return Vec::new() };
    let (mut open, mut closes): (BTreeSet<_>, _) = (before.iter().collect(), false);
    for claim in submission.claims() {
        match claim {
            Claim::Planted { debt, terms } if terms.kind == Some(DebtKind::Suspense) => {
                open.insert(debt);
            }
            Claim::Closed { debt, .. } => closes |= open.remove(debt),
            _ => {}
        }
    }
    let is_own = submission.options.figures.contains_key(&Threshold::QuestionsKept);
    let wanted =
        submission.figure(Threshold::QuestionsKept) + u32::from(background.has_parts && !is_own);
    let is_few = (closes || submission.is_due_a_reminder()) && open.len() < wanted as usize;
    is_few
        .then(|| {
            RawFinding::new(None, msg!("questions-few", count = open.len(), wanted = wanted), None)
        })
        .into_iter()
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::{FIRST, SECOND, Scene, THIRD};
    use crate::story::Outcome;

    #[test]
    fn three_stay_open_and_four_in_a_long_book() {
        let scene = || {
            Scene::with(&[])
                .numbered(10)
                .set(|scene| scene.background.open_questions = Some(vec![FIRST, SECOND, THIRD]))
        };
        scene().assert_quiet(&RULE, &["潮。"]);
        scene().set(|scene| scene.background.has_parts = true).assert_flags(&RULE, &["潮。"]);
        scene()
            .numbered(7)
            .declare(Claim::Closed { debt: FIRST, outcome: Outcome::Paid }, "")
            .assert_flags(&RULE, &["潮。"]);
        Scene::with(&[]).numbered(10).assert_quiet(&RULE, &["潮。"]);
    }
}
