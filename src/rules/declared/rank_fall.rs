//! A declared rank is lower than the one before, with no reason.

use std::collections::BTreeMap;

use crate::rules::prelude::*;
use crate::text::name_key;

pub const RULE: Rule = Rule {
    name: "rank-fall",
    severity: Severity::Error,
    reports: "Someone's `realm` is declared lower on `world.powerSystem` than it was, and no `reason` is given",
    misses: "A fall between ranks that `world.powerSystem` does not list. A note says that the change was not checked",
    thresholds: &[],
    english: "
rank-fell = { $name } falls from { $from } to { $to }, and no reason is given.
    .hint = Correct realm, or add a reason beside the name.
rank-unchecked = The change of { $name } from { $from } to { $to } was not checked: the power system does not list both.
    .hint = Declare the ranks, lowest first, in world.powerSystem.
",
    chinese: "
rank-fell = { $name }从{ $from }跌到{ $to }，却没有给出原因。
    .hint = 请改正境界（realm），或在 name 旁写明原因（reason）。
rank-unchecked = 力量体系里没有列全{ $from }和{ $to }，所以无法判断{ $name }的境界是升是降。
    .hint = 请在 world.powerSystem 里从低到高列出各个境界。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let mut world = submission.before.world.clone();
    for fact in submission.facts {
        if let Claim::PowerSystem { tiers } = &fact.claim {
            world.declare_ladder(tiers);
        }
    }
    let cards = submission.before.cards.iter();
    let mut ranks: BTreeMap<_, _> = cards
        .filter_map(|(id, card)| Some((*id, card.attributes.get(&Attribute::Realm)?.clone())))
        .collect();
    let mut findings = Vec::new();
    for fact in submission.facts {
        let Claim::Attribute { character, attribute: Attribute::Realm, value: to } = &fact.claim
        else {
            continue;
        };
        let previous = ranks.insert(*character, (to.clone(), submission.established_by(fact)));
        let Some((from, since)) = previous.filter(|(from, _)| name_key(from) != name_key(to))
        else {
            continue;
        };
        let name = submission.name(*character);
        let (message, severity) = match world.is_fall(&from, to) {
            _ if fact.reason.is_some() => continue,
            Some(false) => continue,
            Some(true) => (msg!("rank-fell", name = name, from = &from, to = to), Severity::Error),
            None => (msg!("rank-unchecked", name = name, from = &from, to = to), Severity::Info),
        };
        let statement = msg!("fact-field", name = name, field = Attribute::Realm, value = &from);
        let finding =
            RawFinding::new(message).about(*character).quoting(fact.quote()).identified_by(to);
        findings.push(finding.citing_fact(&since, statement).at_most(severity));
    }
    findings
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;

    fn change(from: &str, to: &str) -> Scene {
        Scene::new(&RULE, &["沈砚"])
            .earlier(power_system("炼气 筑基 金丹"))
            .earlier(attribute(FIRST, Attribute::Realm, from))
            .declare(attribute(FIRST, Attribute::Realm, to), "")
    }

    #[test]
    fn a_fall_needs_a_reason() {
        assert_eq!(change("金丹初期", "筑基").severities(""), [Severity::Error]);
        assert_eq!(change("金丹初期", "筑基").with_reason().severities(""), []);
        assert_eq!(change("筑基后期", "筑基初期").severities(""), [Severity::Error]);
        assert_eq!(change("筑基后期", "筑基").severities(""), []);
        assert_eq!(change("筑基", "金丹").severities(""), []);
    }

    #[test]
    fn a_rank_off_the_ladder_is_reported_as_unchecked() {
        assert_eq!(change("金丹", "剑圣").severities(""), [Severity::Info]);
    }
}
