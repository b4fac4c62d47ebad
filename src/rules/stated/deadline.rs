//! The time left to a deadline does not keep step with the story's clock.

use super::conflict;
use crate::rules::prelude::*;
use crate::statements::{Dated, Topic};

pub const RULE: Rule = Rule {
    name: "deadline",
    severity: Severity::Warning,
    reports: "A countdown grows, stands still while days pass, or drops by more than the time that can have passed; or a deadline is still spoken of as ahead after its day",
    misses: "Days that pass without a word, a deadline that is simply forgotten, and two deadlines of about the same length that are not named",
    thresholds: &[],
    english: "
deadline-grew = The time left was { $old }, and is now { $new }.
    .hint = Correct one of them, or say that the deadline was put back.
deadline-stood = The time left was { $old }. At least { $days } day(s) have passed, and it is still { $new }.
    .hint = Count the days that have passed, or say that the deadline was put back.
deadline-passed = The time left was { $old }, and at least { $days } day(s) have passed. The deadline is over, yet this gives it { $new }.
    .hint = Let the deadline fall due, or say that it was put back.
deadline-jumped = The time left was { $old }, and is now { $new }, though not so much time has passed.
    .hint = Correct one of them, or say how the time passed.
",
    chinese: "
deadline-grew = 期限前文是{ $old }，这里反而成了{ $new }。
    .hint = 请改正其中一处，或交代期限为何推迟。
deadline-stood = 期限前文是{ $old }，此后至少过了{ $days }天，这里却还是{ $new }。
    .hint = 请扣掉已经过去的日子，或交代期限为何推迟。
deadline-passed = 期限前文是{ $old }，此后至少过了{ $days }天，早该到期，这里却还有{ $new }。
    .hint = 请让期限如期到来，或交代期限为何推迟。
deadline-jumped = 期限前文是{ $old }，这里成了{ $new }，中间却没有过去这么久。
    .hint = 请改正其中一处，或补写这段时间。
",
    check,
};

/// In days.
const SLACK: f64 = 0.99;

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let check = |(new, before): (&Dated, &[Dated])| {
        let old = before
            .iter()
            .rev()
            .find(|old| old.topic == Topic::Deadline && old.is_same_deadline(new))?;
        let (then, now, passed) = (old.amount?, new.amount?, new.days_since(old));
        let (was, is, days) = (&old.value, &new.value, passed.low as u32);
        let message = if then.is_below(now) {
            msg!("deadline-grew", old = was, new = is)
        } else if passed.low + now.low > then.high + SLACK
            && passed.low >= then.high
            && then.high > 2.0
        {
            msg!("deadline-passed", old = was, new = is, days = days)
        } else if then.high - passed.low + SLACK.max(then.high * 0.02) < now.low
            && passed.low >= then.high.min(30.0) / 15.0
        {
            msg!("deadline-stood", old = was, new = is, days = days)
        } else if now.high + passed.high + SLACK < then.low && new.chapters_since(old) <= 1 {
            msg!("deadline-jumped", old = was, new = is)
        } else {
            return None;
        };
        Some(conflict(message, new, old))
    };
    submission.stated(Topic::Deadline).filter_map(check).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::Scene;

    fn after(earlier: &str) -> Scene {
        Scene::new(&RULE, &["沈砚"]).told(earlier)
    }

    #[test]
    fn a_countdown_keeps_step_with_the_days() {
        let scene = after("距离大比还有十天。");
        assert_eq!(scene.keys("距离大比还有十五天。"), ["deadline-grew"]);
        assert_eq!(scene.keys("四天后，雪停了。距离大比还有十天。"), ["deadline-stood"]);
        assert_eq!(scene.keys("半个月后，雪停了。“大比还有两天。”"), ["deadline-passed"]);
        assert_eq!(scene.keys("距离大比还有三天。"), ["deadline-jumped"]);
        scene.assert_quiet(&[
            "四天后，雪停了。距离大比还有六天。",
            "距离大比还有十天。",
            "距离拍卖会还有十五天。",
            "四天后，他要下山。距离大比还有十天。",
        ]);
    }

    #[test]
    fn an_appointment_does_not_stay_as_far_off() {
        after("“三天后比武。”")
            .assert_reports(&["次日，雨下个不停。第二天，天晴了。“三天后比武，你行吗。”"]);
        let english = after("\"The trial is in five days,\" she said.");
        english.assert_reports(&["Three days later, it rained. Five days until the trial."]);
        english.assert_quiet(&["Three days later, it rained. Two days until the trial."]);
    }
}
