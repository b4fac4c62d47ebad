//! The chapter is much shorter or longer than its target.

use crate::msg;
use crate::rules::{RawFinding, Rule, Submission};
use crate::story::{Severity, Threshold};

pub const RULE: Rule = Rule {
    name: "length",
    severity: Severity::Warning,
    reports: "The chapter is short of its target, or (a note) well over it. The target is the outline's `预估字数` or `length`, else the book's `chapterWords`, else 3,000",
    misses: "Padding",
    figures: &[
        (Threshold::LengthLeast, "percent of the target below which it warns"),
        (Threshold::LengthMost, "percent above which it notes"),
    ],
    english: "
chapter-short = The word count is { $length }, against a target of { $target }.
    .hint = Play out a scene that is only summarised, or lower the target in the outline.
chapter-long = The word count is { $length }, well over the target of { $target }.
    .hint = Tighten it, or split it.
",
    chinese: "
chapter-short = 本章 { $length } 字，目标是 { $target } 字。
    .hint = 请把一笔带过的场面写足，或在章纲里调低预估字数。
chapter-long = 本章 { $length } 字，比目标的 { $target } 字多出不少。
    .hint = 可以精简，或拆成两章。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let (background, length) = (submission.background, submission.length.words);
    let own = submission.contract().length;
    // A prologue or an extra is as long as it needs to be.
    let Some(target) = own.or(submission.chapter.number().map(|_| background.chapter_target))
    else {
        return Vec::new();
    };
    let against = |figure| {
        (u64::from(length) * 100).cmp(&(u64::from(target) * u64::from(submission.figure(figure))))
    };
    if against(Threshold::LengthLeast).is_lt() {
        vec![RawFinding::new(None, msg!("chapter-short", length = length, target = target), None)]
    } else if against(Threshold::LengthMost).is_gt() {
        vec![
            RawFinding::new(None, msg!("chapter-long", length = length, target = target), None)
                .at_most(Severity::Info),
        ]
    } else {
        Vec::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::Scene;

    #[test]
    fn the_outline_s_target_comes_before_the_book_s() {
        let scene = || Scene::with(&[]).set(|scene| scene.background.chapter_target = 2500);
        let severities = |scene: Scene, length| scene.severities(&RULE, &"潮".repeat(length));
        assert_eq!(severities(scene(), 1400), [Severity::Warning]);
        assert_eq!(severities(scene(), 2000), []);
        assert_eq!(severities(scene(), 3001), [Severity::Info]);
        assert_eq!(
            severities(
                scene().set(|scene| scene.background.outline = Some("- 预估字数: 1500".to_owned())),
                1400
            ),
            []
        );
    }
}
