//! A promise to the reader is due, or past due.

use crate::rules::prelude::*;
use crate::story::DebtKind;

pub const RULE: Rule = Rule {
    name: "debt-due",
    severity: Severity::Warning,
    reports: "An open debt has reached its `plannedPayoff`, and this chapter neither closes nor postpones it. A debt that is nearly due is a note. The five nearest are listed",
    misses: "Debts with no `plannedPayoff`",
    thresholds: &[
        (
            Threshold::DueSoon,
            "A debt counts as due this many chapters ahead, here and in `status` and briefs",
        ),
        (Threshold::ChequeGrace, "A `cheque` (a promise with a date) counts as broken when it is this many chapters late"),
    ],
    english: "
debt-coming = “{ $name }” is due in chapter { $due }.
    .hint = Prepare its payoff.
debt-overdue = “{ $name }” was due in chapter { $due }, and is still open.
    .hint = Pay it, drop it, or plant it again with a later plannedPayoff.
cheque-breached = The promise “{ $name }” was due in chapter { $due }, and has not been kept.
    .hint = Readers were given a date: pay it now, or explain the delay in the story and plant it again.
more-debts-due = { $count } more debts are due or overdue.
    .hint = webnovel_query kind=foreshadowing lists them.
",
    chinese: "
debt-coming = “{ $name }”将在第 { $due } 章到期。
    .hint = 请开始为回收做铺垫。
debt-overdue = “{ $name }”应在第 { $due } 章回收，至今未收。
    .hint = 请回收或放弃；若要推迟，请再登记一次这条伏笔，把 plannedPayoff 往后改。
cheque-breached = “{ $name }”许诺在第 { $due } 章兑现，已经失约。
    .hint = 读者记得这个期限：请立即兑现，或在故事里交代延期并重新埋下。
more-debts-due = 另有 { $count } 条伏笔即将到期或已逾期。
    .hint = 可用 webnovel_query kind=foreshadowing 查看。
",
    check,
};

const MAX_LISTED: usize = 5;

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let number = submission.number;
    let debts = submission.before.debts.iter();
    let dated = debts
        .filter(|(_, debt)| debt.closed.is_none())
        .filter_map(|(id, debt)| Some((*id, debt, debt.terms.planned_payoff?)));
    let mut due: Vec<_> = dated
        .filter(|(.., due)| *due <= number + submission.threshold(Threshold::DueSoon))
        .collect();
    let loaded = due.len();
    due.retain(|(id, ..)| {
        !submission.claims().any(|claim| match claim {
            Claim::Closed { debt, .. } => debt == id,
            Claim::Planted { debt, terms } => debt == id && terms.planned_payoff.is_some(),
            _ => false,
        })
    });
    due.sort_by_key(|(.., due)| due.abs_diff(number));
    let more = submission.background.due_debts.saturating_sub(loaded)
        + due.len().saturating_sub(MAX_LISTED);
    let findings = due.into_iter().take(MAX_LISTED).map(|(id, debt, due)| {
        let (name, is_cheque) = (submission.name(id), debt.terms.kind == Some(DebtKind::Cheque));
        let (message, severity) = match number.checked_sub(due) {
            None => (msg!("debt-coming", name = name, due = due), Severity::Info),
            Some(late) if is_cheque && late >= submission.threshold(Threshold::ChequeGrace) => {
                (msg!("cheque-breached", name = name, due = due), Severity::Error)
            }
            Some(_) => (msg!("debt-overdue", name = name, due = due), Severity::Error),
        };
        let finding = RawFinding::new(message).about(id).at_most(severity);
        match &debt.planted {
            Some(planted) => finding.citing_fact(planted, msg!("fact-planted", name = name)),
            None => finding,
        }
    });
    let rest = RawFinding::new(msg!("more-debts-due", count = more)).at_most(Severity::Info);
    findings.chain((more > 0).then_some(rest)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;
    use crate::story::DebtTerms;

    #[test]
    fn a_cheque_comes_due_is_late_and_is_breached() {
        let terms = DebtTerms {
            kind: Some(DebtKind::Cheque),
            planned_payoff: Some(10),
            ..DebtTerms::default()
        };
        let scene = |number| {
            Scene::new(&RULE, &["[三年之约]"]).earlier(planted(terms.clone())).numbered(number)
        };
        let keys = [6, 7, 10, 14, 15].map(|number| scene(number).keys("潮。").concat());
        assert_eq!(keys, ["", "debt-coming", "debt-overdue", "debt-overdue", "cheque-breached"]);
        scene(15).declare(paid(FIRST), "").assert_quiet(&["潮。"]);
    }
}
