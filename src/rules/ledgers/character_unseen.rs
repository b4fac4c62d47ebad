//! A major character has been away for long.

use std::collections::BTreeSet;

use crate::rules::prelude::*;
use crate::story::{Status, is_major_role};

pub const RULE: Rule = Rule {
    name: "character-unseen",
    severity: Severity::Info,
    reports: "An active character with a major `role` has not appeared for a long time, or returns after so long that readers need a reminder",
    misses: "Characters with no `role`",
    thresholds: &[
        (Threshold::UnseenMention, "After this many chapters away, they should be mentioned"),
        (Threshold::UnseenReintroduce, "After this many chapters away, they need reintroducing"),
    ],
    english: "
long-unseen = { $name } has not appeared for { $count } chapters.
    .hint = Mention them, bring them back, or declare them departed.
back-after-long = { $name } is back after { $count } chapters.
    .hint = Remind the reader who this is.
",
    chinese: "
long-unseen = { $name }已经 { $count } 章没有出场了。
    .hint = 请提一笔，或安排出场；若不再出场，请登记为已离场（departed）。
back-after-long = { $name }时隔 { $count } 章再次出场。
    .hint = 请提醒读者这是谁。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let away = |person: EntityId, threshold| {
        let card =
            submission.before.cards.get(&person).filter(|card| card.status == Status::Active)?;
        let last = card.last_seen.as_ref().filter(|last| {
            last.number() != Some(0) && card.attribute(Attribute::Role).is_some_and(is_major_role)
        })?;
        submission.recorded_since(last).filter(|&count| count >= submission.threshold(threshold))
    };
    let appearing = submission
        .claims()
        .filter(|claim| matches!(claim, Claim::Appears { .. }))
        .filter_map(Claim::character);
    let back = appearing.clone().filter_map(|person| {
        let count = away(person, Threshold::UnseenReintroduce)?;
        let message = msg!("back-after-long", name = submission.name(person), count = count);
        Some(RawFinding::new(message).about(person))
    });
    let named = submission.document.words().filter_map(|word| word.named_person());
    let mentioned: BTreeSet<EntityId> = named.chain(appearing).collect();
    let unseen = submission.background.unseen.iter().filter(|person| !mentioned.contains(person));
    let unseen = unseen.filter_map(|&person| {
        let count = away(person, Threshold::UnseenMention)?;
        let message = msg!("long-unseen", name = submission.name(person), count = count);
        Some(RawFinding::new(message).about(person))
    });
    back.chain(unseen).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;

    #[test]
    fn absence_is_counted_from_the_last_appearance() {
        let appears = Claim::Appears { character: FIRST, in_prose: true };
        let scene = |number| {
            let scene = Scene::new(&RULE, &["苏晚"])
                .earlier(attribute(FIRST, Attribute::Role, "女主"))
                .in_chapter(5, appears.clone());
            scene.numbered(number).set(|scene| scene.background.unseen = vec![FIRST])
        };
        scene(34).assert_quiet(&["潮。"]);
        assert_eq!(scene(35).keys("潮。"), ["long-unseen"]);
        scene(35).assert_quiet(&["他想起苏晚。"]);
        assert_eq!(scene(65).declare(appears.clone(), "").keys("苏晚笑了。"), ["back-after-long"]);
    }
}
