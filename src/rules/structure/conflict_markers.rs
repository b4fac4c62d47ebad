//! The text is an unfinished merge of two versions.

use crate::rules::prelude::*;
use crate::text::conflict_marker;

pub const RULE: Rule = Rule {
    name: "conflict-markers",
    severity: Severity::Error,
    reports: "The text has the `<<<<<<<` or `>>>>>>>` line of an unfinished git merge",
    misses: "Two versions of a passage whose markers were deleted",
    thresholds: &[],
    english: "
conflict-markers = The text has the markers of an unfinished git merge.
    .hint = Keep one version of each passage, and delete the marker lines.
",
    chinese: "
conflict-markers = 正文里还留着 git 合并冲突的标记。
    .hint = 每一处请只留一个版本，并删掉标记行。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let Some(line) = conflict_marker(submission.document.text) else { return Vec::new() };
    vec![RawFinding::new(msg!("conflict-markers")).quoting(line)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;

    #[test]
    fn an_ornament_is_no_conflict_marker() {
        let scene = Scene::new(&RULE, &[]);
        scene.assert_reports(&["雨。\n<<<<<<< HEAD\n甲。\n=======\n乙。\n>>>>>>> main"]);
        scene.assert_quiet(&["雨。\n=======\n晴。\n<<<<<<< 警告 >>>>>>>\n>>>>>>>>>>"]);
    }
}
