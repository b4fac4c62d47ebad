//! Too few questions are left open to pull the reader on.

use std::collections::BTreeSet;

use crate::rules::prelude::*;
use crate::story::DebtKind;

pub const RULE: Rule = Rule {
    name: "open-questions",
    severity: Severity::Info,
    reports: "Too few `suspense` debts are open. This is checked when a chapter closes one, and in every tenth chapter",
    misses: "How much the questions matter",
    thresholds: &[(
        Threshold::QuestionsKept,
        "How many questions should stay open. The default is one higher in a book of several parts",
    )],
    english: "
questions-few = Open questions: { $count }. Keep { $wanted } open to hold the reader's interest.
    .hint = Open a new one, unless the book is ending.
",
    chinese: "
questions-few = 未解的悬念只剩 { $count } 个，最好保持 { $wanted } 个。
    .hint = 除非快要完结，否则请再埋一个悬念。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let background = submission.background;
    let Some(before) = &background.open_questions else { return Vec::new() };
    let mut open: BTreeSet<_> = before.iter().collect();
    let mut closes = false;
    for claim in submission.claims() {
        match claim {
            Claim::Planted { debt, terms } if terms.kind == Some(DebtKind::Suspense) => {
                open.insert(debt);
            }
            Claim::Closed { debt, .. } => closes |= open.remove(debt),
            _ => {}
        }
    }
    let is_set = submission.options.figures.contains_key(&Threshold::QuestionsKept);
    let wanted =
        submission.threshold(Threshold::QuestionsKept) + u32::from(background.has_parts && !is_set);
    let is_few = (closes || submission.is_due_a_reminder()) && open.len() < wanted as usize;
    let message = msg!("questions-few", count = open.len(), wanted = wanted);
    Vec::from_iter(is_few.then(|| RawFinding::new(message)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;

    #[test]
    fn three_stay_open_and_four_in_a_long_book() {
        let scene = || {
            Scene::new(&RULE, &[])
                .numbered(10)
                .set(|scene| scene.background.open_questions = Some(vec![FIRST, SECOND, THIRD]))
        };
        scene().assert_quiet(&["潮。"]);
        scene().set(|scene| scene.background.has_parts = true).assert_reports(&["潮。"]);
        scene().numbered(7).declare(paid(FIRST), "").assert_reports(&["潮。"]);
        Scene::new(&RULE, &[]).numbered(10).assert_quiet(&["潮。"]);
    }
}
