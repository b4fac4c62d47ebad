//! The chapter is much shorter or longer than its target.

use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "length",
    severity: Severity::Warning,
    reports: "The chapter is well short of its target. If it is well over, that is a note. The target is the outline's `预估字数` or `length`, or else the book's `chapterWords`, or else 3,000",
    misses: "Padding",
    thresholds: &[
        (Threshold::LengthLeast, "A chapter below this percentage of the target gets a warning"),
        (Threshold::LengthMost, "A chapter above this percentage of the target gets a note"),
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
    // The book's target does not apply to a prologue or an extra.
    let usual = submission.chapter.number().map(|_| submission.background.chapter_target);
    let Some(target) = submission.contract().length.or(usual) else { return Vec::new() };
    let length = submission.length.words;
    let limit = |percent| u64::from(target) * u64::from(submission.threshold(percent));
    if u64::from(length) * 100 < limit(Threshold::LengthLeast) {
        vec![RawFinding::new(msg!("chapter-short", length = length, target = target))]
    } else if u64::from(length) * 100 > limit(Threshold::LengthMost) {
        let message = msg!("chapter-long", length = length, target = target);
        vec![RawFinding::new(message).at_most(Severity::Info)]
    } else {
        Vec::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;

    #[test]
    fn the_outline_s_target_comes_before_the_book_s() {
        let scene = || Scene::new(&RULE, &[]).set(|scene| scene.background.chapter_target = 2500);
        let severities = |scene: Scene, length| scene.severities(&"潮".repeat(length));
        assert_eq!(severities(scene(), 1400), [Severity::Warning]);
        assert_eq!(severities(scene(), 2000), []);
        assert_eq!(severities(scene(), 3001), [Severity::Info]);
        assert_eq!(severities(scene().with_outline("- 预估字数: 1500"), 1400), []);
    }
}
