//! The story's days run backwards.

use crate::msg;
use crate::rules::{RawFinding, Rule, Submission};
use crate::story::{Claim, Severity};

pub const RULE: Rule = Rule {
    name: "day-order",
    severity: Severity::Warning,
    reports: "An event's `day` is earlier than the one before it, and it is not a `flashback`",
    misses: "Times given as free text",
    figures: &[],
    english: "
day-backwards = This event is on day { $day }, and the story had reached day { $reached }.
    .hint = Correct the day, or mark the event as a flashback.
",
    chinese: "
day-backwards = 这件事记在第 { $day } 天，但故事已经到了第 { $reached } 天。
    .hint = 请改正 day，或把它标为 flashback。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let (mut flags, mut reached) = (Vec::new(), submission.background.story_day);
    // An event without evidence has no place among the others, so the declared order stands.
    let mut facts: Vec<_> =
        submission.facts.iter().filter(|fact| matches!(fact.claim, Claim::Event { .. })).collect();
    if facts.iter().any(|fact| fact.offset().is_none()) {
        facts.sort_by_key(|fact| fact.id);
    }
    for fact in facts {
        let Claim::Event { day: Some(day), flashback: false, event, .. } = &fact.claim else {
            continue;
        };
        if let Some(reached) = reached.replace(*day).filter(|reached| reached > day) {
            let flag = RawFinding::new(
                None,
                msg!("day-backwards", day = *day, reached = reached),
                fact.quote().or(event.as_deref()),
            );
            flags.push(flag.identified_by(&day.to_string()));
        }
    }
    flags
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::Scene;

    #[test]
    fn only_a_flashback_goes_back() {
        let on = |day, flashback| {
            let event =
                Claim::Event { time: None, day: Some(day), location: None, event: None, flashback };
            Scene::with(&[]).declare(event, "").set(|scene| scene.background.story_day = Some(12))
        };
        on(11, false).assert_flags(&RULE, &["潮。"]);
        on(12, false).assert_quiet(&RULE, &["潮。"]);
        on(3, true).assert_quiet(&RULE, &["潮。"]);
    }
}
