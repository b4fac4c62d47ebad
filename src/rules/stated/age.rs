//! Somebody's age does not follow from the age that they had.

use super::{conflict, sure_history};
use crate::rules::prelude::*;
use crate::statements::{Amount, DAYS_IN_YEAR, Dated, Topic};

pub const RULE: Rule = Rule {
    name: "age",
    severity: Severity::Warning,
    reports: "Someone is younger than they were, or older or younger than the years that have passed allow",
    misses: "An age that is given only through another's, and a second life or body under the same name",
    thresholds: &[],
    english: "
age-off = { $name } is { $new } here. That does not fit the earlier “{ $old }” and the time that has passed.
    .hint = Correct one of them, or say how much time has passed.
",
    chinese: "
age-off = { $name }在这里是{ $new }，和前文的“{ $old }”以及中间过去的时间对不上。
    .hint = 请改正其中一处，或交代过去了多久。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let check = |(new, before): (&Dated, &[Dated])| {
        let fits = |old: &Dated| {
            let years = new.days_since(old) * (1.0 / DAYS_IN_YEAR);
            // A birthday may fall on any day that passes.
            let older = Amount::between((years.low - 1.0).max(0.0).floor(), years.high.ceil());
            old.amount.zip(new.amount).is_none_or(|(then, now)| now.overlaps(then + older))
        };
        let mut earlier = sure_history(new, before);
        let last = earlier.clone().next().filter(|last| !fits(last))?;
        // Somebody with two ages, in two worlds, is reported once.
        let is_new = last.is_settled || !earlier.any(|old| old.amount == new.amount && fits(old));
        is_new.then(|| {
            conflict(
                msg!("age-off", name = &new.subject, old = &last.value, new = &new.value),
                new,
                last,
            )
        })
    };
    submission.stated(Topic::Age).filter_map(check).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::Scene;

    fn after(earlier: &str) -> Scene {
        Scene::new(&RULE, &["沈砚"]).told(earlier)
    }

    #[test]
    fn an_age_moves_with_the_years() {
        let scene = after("沈砚点了点头。他今年十七岁。");
        scene.assert_reports(&[
            "十五岁的沈砚笑了。",
            "“我今年二十二岁。”沈砚说。",
            "五年后，十七岁的沈砚笑了。",
        ]);
        scene.assert_quiet(&[
            "十八岁的沈砚笑了。",
            "五年后，二十二岁的沈砚笑了。",
            "沈砚笑了。他十岁那年学会了撑船。",
            "沈砚笑了。他看上去像二十五岁。",
            "沈砚笑了。门口站着个孩子，八岁。",
        ]);
        after("沈砚笑了。四年前他十五岁。").assert_reports(&["十五岁的沈砚笑了。"]);
        let english = after("Ash nodded. Ash was nineteen years old.");
        english.assert_reports(&["\"I'm sixteen,\" said Ash."]);
        english.assert_quiet(&["\"I was sixteen,\" said Ash."]);
    }
}
