//! A word is nearly a known name.

use crate::prose::misspellings;
use crate::rules::prelude::*;
use crate::rules::suggested_fix::Patch;

pub const RULE: Rule = Rule {
    name: "misspelt-name",
    severity: Severity::Warning,
    reports: "A word differs from a known name by one letter or character, and either sounds the same or stands where a name would",
    misses: "Two mistakes in one name, and a two-character name whose wrong character sounds different",
    thresholds: &[],
    english: "
name-misspelt = “{ $written }” may be a misspelling of { $name }.
    .hint = Correct it. If the spelling is deliberate, send these deltas to make it an alias, declare a new character, or list it under excludes.
",
    chinese: "
name-misspelt = “{ $written }”可能是{ $name }的笔误。
    .hint = 请改正。若是有意这样写，可以用下面的 deltas 登记为别名，也可以登记为新人物，或列入 excludes。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let document = submission.document;
    let names = submission.roster.people.iter().map(|(name, _)| name.as_str());
    let findings = misspellings(document, names).into_iter().map(|(span, name)| {
        let written = document.slice(&span);
        let patch = Patch::Aliases([written.to_owned()]);
        let fix = SuggestedFix::character(name, Some(patch), written);
        let message = msg!("name-misspelt", written = written, name = name);
        submission.finding_with_examples(message, &[span], written).with_fix(fix)
    });
    findings.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;

    #[test]
    fn one_wrong_letter_is_noticed() {
        let scene = Scene::new(&RULE, &["沈青山", "赵烈", "Marguerite Voss"]);
        scene.assert_reports(&[
            "他去找沈清山。",
            "沈青峰点了点头。",
            "赵列摇了摇头。",
            "He waited for Margeurite.",
        ]);
        scene.assert_quiet(&[
            "沈青山点了点头。",
            "赵家的人来了。",
            "沈青的衣裳。",
            "He waited for Margaret.",
        ]);
    }

    #[test]
    fn thanks_things_and_other_people_are_no_misspellings() {
        let scene = Scene::new(&RULE, &["韩长老", "解长老", "河子", "赵志文", "Ferren"]);
        scene.assert_quiet(&[
            "“多谢长老。”",
            "「多謝長老。」",
            "他拜谢长老。",
            "王长老点了点头。",
            "他抱着盒子先走。",
            "赵志强点了点头。赵志强笑了。赵志强坐下。",
            "He asked for Farren Gault.",
        ]);
    }
}
