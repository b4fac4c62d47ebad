//! Someone who was dead, missing or departed is declared back, with no reason.

use std::collections::BTreeMap;

use crate::rules::prelude::*;
use crate::story::Status;

pub const RULE: Rule = Rule {
    name: "unexplained-return",
    severity: Severity::Error,
    reports: "Someone dead, missing or departed is declared `active`, or someone dead is given any other status, and no `reason` is given",
    misses: "Whether the reason is a good one",
    thresholds: &[],
    english: "
return-unexplained = { $name } was { $status } and is now declared { $now }, but no reason is given.
    .hint = Add a reason beside the name, or leave status out if nothing changed.
",
    chinese: "
return-unexplained = { $name }此前已{ $status }，现在却登记为{ $now }，也没有交代原因。
    .hint = 请在 name 旁写明原因（reason）；如果状态没有变，就不要填 status。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let cards = submission.before.cards.iter();
    let mut states: BTreeMap<_, _> = cards
        .filter_map(|(id, card)| Some((*id, (card.status, card.status_since.clone()?))))
        .collect();
    let mut findings = Vec::new();
    for fact in submission.facts {
        let Claim::Status { character, status: now } = fact.claim else { continue };
        let previous = states.insert(character, (now, submission.established_by(fact)));
        let Some((status, since)) = previous else { continue };
        let returns = status != now && (now == Status::Active || status == Status::Dead);
        if returns && fact.reason.is_none() {
            let name = submission.name(character);
            let message = msg!("return-unexplained", name = name, status = status, now = now);
            let finding = RawFinding::new(message)
                .about(character)
                .quoting(fact.quote())
                .identified_by(status.as_str());
            let earlier = msg!("fact-status", name = name, status = status);
            findings.push(finding.citing_fact(&since, earlier));
        }
    }
    findings
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;
    use crate::story::Status::{Active, Dead, Departed, Missing};

    fn change(from: Status, to: Status) -> Scene {
        Scene::new(&RULE, &["赵烈"]).earlier(status(from)).declare(status(to), "")
    }

    #[test]
    fn a_return_needs_a_reason() {
        for (from, to) in [(Dead, Active), (Missing, Active), (Departed, Active), (Dead, Missing)] {
            assert_eq!(change(from, to).severities(""), [Severity::Error], "{from} {to}");
            assert_eq!(change(from, to).with_reason().severities(""), []);
        }
    }

    #[test]
    fn other_changes_need_none() {
        for (from, to) in [(Active, Dead), (Missing, Dead), (Dead, Dead), (Active, Active)] {
            assert_eq!(change(from, to).severities(""), [], "{from} {to}");
        }
    }
}
