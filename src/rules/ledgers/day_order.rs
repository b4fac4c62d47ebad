//! The story's days run backwards.

use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "day-order",
    severity: Severity::Warning,
    reports: "An event's `day` is earlier than the one before it, and it is not a `flashback`",
    misses: "Times given as free text",
    thresholds: &[],
    english: "
day-backwards = This event is on day { $day }, but the story has already reached day { $reached }.
    .hint = Correct the day, or mark the event as a flashback.
",
    chinese: "
day-backwards = 这件事记在第 { $day } 天，但故事已经到了第 { $reached } 天。
    .hint = 请改正天数（day），或把这件事标为回忆（flashback）。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let mut findings = Vec::new();
    let mut reached = submission.background.story_day;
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
            let finding = RawFinding::new(msg!("day-backwards", day = *day, reached = reached))
                .quoting(fact.quote().or(event.as_deref()));
            findings.push(finding.identified_by(&day.to_string()));
        }
    }
    findings
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;

    #[test]
    fn only_a_flashback_goes_back() {
        let on = |day, flashback| {
            Scene::new(&RULE, &[])
                .declare(event(Some(day), flashback), "")
                .set(|scene| scene.background.story_day = Some(12))
        };
        on(11, false).assert_reports(&["潮。"]);
        on(12, false).assert_quiet(&["潮。"]);
        on(3, true).assert_quiet(&["潮。"]);
    }
}
