//! Several chapters in a row end alike, or weakly.

use crate::rules::prelude::*;
use crate::story::{Hook, HookStrength};

pub const RULE: Rule = Rule {
    name: "hook-run",
    severity: Severity::Warning,
    reports: "Several chapters in a row, including this one, declare a weak `hook` or the same type of hook. It never blocks",
    misses: "Hooks that are not declared, and runs longer than ten",
    thresholds: &[(Threshold::HookRunLength, "This many chapters in a row are reported")],
    english: "
hooks-weak = { $count } chapters in a row end on a weak hook.
    .hint = End this one on something whose outcome the reader has to know.
hooks-alike = { $count } chapters in a row end on the same kind of hook: { $kind }.
    .hint = Vary it: a question, a conflict, a feeling, a piece of news, something to look forward to.
",
    chinese: "
hooks-weak = 已连续 { $count } 章的章末钩子偏弱。
    .hint = 请让本章停在读者非知道结果不可的地方。
hooks-alike = 已连续 { $count } 章用同一类钩子：{ $kind }。
    .hint = 请换一种：悬问、冲突、情绪、信息或期待。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let Some(latest) = &submission.head.hook else { return Vec::new() };
    let earlier =
        submission.background.recent.iter().map_while(|chapter| chapter.head.hook.as_ref());
    let run = |same: &dyn Fn(&Hook) -> bool| {
        let hooks = std::iter::once(latest).chain(earlier.clone());
        let count = hooks.take_while(|hook| same(hook)).count();
        (count >= submission.threshold(Threshold::HookRunLength).max(2) as usize).then_some(count)
    };
    let weak = run(&|hook| hook.strength == Some(HookStrength::Weak))
        .map(|count| msg!("hooks-weak", count = count));
    let alike = run(&|hook| hook.kind == latest.kind)
        .map(|count| msg!("hooks-alike", count = count, kind = latest.kind));
    weak.into_iter()
        .chain(alike)
        .map(|message| RawFinding::new(message).at_most(Severity::Warning))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;
    use crate::story::ChapterHead;
    use crate::story::HookKind::{Conflict, Question};

    #[test]
    fn three_make_a_run() {
        let head = |kind, strength| ChapterHead {
            hook: Some(Hook { kind, strength: Some(strength) }),
            ..ChapterHead::default()
        };
        let keys = |kind, strength| {
            let scene = Scene::new(&RULE, &[])
                .after("", head(Question, HookStrength::Weak))
                .after("", head(Question, HookStrength::Weak));
            scene.set(|scene| scene.head = head(kind, strength)).keys("潮。")
        };
        assert_eq!(keys(Question, HookStrength::Weak), ["hooks-weak", "hooks-alike"]);
        assert_eq!(keys(Conflict, HookStrength::Strong), [""; 0]);
    }
}
