//! The chapter was written without an outline.

use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "missing-outline",
    severity: Severity::Warning,
    reports: "The chapter has no outline. If no chapter of the book has one, this is only a note. It is silent once planning is declined",
    misses: "Whether the chapter follows its outline",
    thresholds: &[],
    english: "
outline-missing = This chapter has no outline, so its cast and what it must not reveal were not checked.
    .hint = Write one with webnovel_outline action=write_chapter chapter={ $argument }, or turn missing-outline off for this book.
",
    chinese: "
outline-missing = 本章没有章纲，所以没有检查出场人物和禁止透露的内容。
    .hint = 请用 webnovel_outline action=write_chapter chapter={ $argument } 补写，或为本书关闭 missing-outline。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let background = submission.background;
    let has_level_set = submission.options.rules.contains_key(RULE.name);
    if background.outline.is_some() || (background.is_unplanned && !has_level_set) {
        return Vec::new();
    }
    let severity = if has_level_set {
        Severity::Error
    } else if background.is_outlined {
        Severity::Warning
    } else {
        Severity::Info
    };
    let message = msg!("outline-missing", argument = submission.chapter.to_string());
    vec![RawFinding::new(message).at_most(severity)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;

    #[test]
    fn it_warns_once_the_book_has_outlines() {
        let scene = || Scene::new(&RULE, &[]);
        assert_eq!(scene().severities("潮。"), [Severity::Info]);
        assert_eq!(
            scene().set(|scene| scene.background.is_outlined = true).severities("潮。"),
            [Severity::Warning]
        );
        assert_eq!(scene().with_outline("渡河").severities("潮。"), []);
    }
}
