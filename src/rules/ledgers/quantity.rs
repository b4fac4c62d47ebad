//! A counted thing does not add up.

use std::collections::BTreeMap;

use crate::rules::prelude::*;
use crate::story::Quantity;
use crate::text::name_key;

pub const RULE: Rule = Rule {
    name: "quantity",
    severity: Severity::Warning,
    reports: "A `balance` differs from the running total plus its `change`, or more is spent than there was",
    misses: "Sums in the prose, and one thing under two names",
    thresholds: &[],
    english: "
sum-wrong = { $name }: { $before } and a change of { $change } make { $counted }, not { $balance }.
    .hint = Correct the number, or declare the change that is missing.
balance-jumps = { $name }: the running total was { $before } and no change is declared, but the balance is given as { $balance }. The total is now { $balance }.
    .hint = If the story makes that change, declare it with change: { $change }. Otherwise correct the number.
overspent = { $name }: { $before } and a change of { $change } leave { $counted }.
    .hint = Correct the number, or declare where the rest came from. If it is a debt, waive this.
",
    chinese: "
sum-wrong = { $name }：原有 { $before }，变动 { $change }，应为 { $counted }，而不是 { $balance }。
    .hint = 请改正数字，或补上漏掉的那笔变动。
balance-jumps = { $name }：账上是 { $before }，没有登记变动，余额却写成 { $balance }，现已按 { $balance } 记。
    .hint = 若情节里确有这笔变动，请补上 change: { $change }；否则请改正数字。
overspent = { $name }：原有 { $before }，变动 { $change }，结果是 { $counted }。
    .hint = 请改正数字，或登记其余部分的来源。若确是欠账，请豁免（waive）。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let quantities = (submission.before.quantities.iter())
        .filter(|(_, known)| submission.background.unrecorded_since(&known.last_chapter) == 0);
    let mut totals: BTreeMap<_, f64> =
        quantities.map(|(key, known)| (key.clone(), known.balance)).collect();
    let mut findings = Vec::new();
    for fact in submission.facts {
        let Claim::Quantity { owner, name, change, balance } = &fact.claim else { continue };
        let key = (*owner, name_key(name));
        let known = totals.get(&key).copied();
        let counted = Quantity::add(known.unwrap_or(0.0), *change);
        totals.insert(key, balance.unwrap_or(counted));
        let Some(before) = known else { continue };
        let only_balance = change.is_none();
        let change = change.or(balance.map(|balance| Quantity::add(balance, Some(-before))));
        let change = format!("{:+}", change.unwrap_or_default());
        let (was, sum) = (before.to_string(), counted.to_string());
        let wrong_balance = balance.filter(|balance| (balance - counted).abs() > 1e-6);
        let message = match wrong_balance.map(|balance| balance.to_string()) {
            Some(stated) if only_balance => {
                msg!("balance-jumps", name = name, before = was, change = change, balance = stated)
            }
            Some(stated) => msg!(
                "sum-wrong",
                name = name,
                before = was,
                change = change,
                counted = sum,
                balance = stated
            ),
            None if balance.is_none() && counted < 0.0 && before >= 0.0 => {
                msg!("overspent", name = name, before = was, change = change, counted = sum)
            }
            _ => continue,
        };
        findings
            .push(RawFinding::new(message).about(*owner).quoting(fact.quote()).identified_by(name));
    }
    findings
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;

    #[test]
    fn a_balance_follows_from_the_change() {
        let stones = |change, balance| Claim::Quantity {
            owner: None,
            name: "灵石".to_owned(),
            change,
            balance,
        };
        let keys = |change, balance| {
            Scene::new(&RULE, &[])
                .earlier(stones(None, Some(500.0)))
                .declare(stones(change, balance), "")
                .keys("潮。")
                .concat()
        };
        assert_eq!(keys(Some(-300.0), Some(200.0)), "");
        assert_eq!(keys(Some(-300.0), Some(300.0)), "sum-wrong");
        assert_eq!(keys(Some(-600.0), None), "overspent");
        assert_eq!(keys(None, Some(7.0)), "balance-jumps");
        assert_eq!(keys(None, Some(500.0)), "");
    }
}
