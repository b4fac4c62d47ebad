//! The text is an unfinished merge of two versions.

use crate::msg;
use crate::rules::{RawFinding, Rule, Submission};
use crate::story::Severity;
use crate::text::conflict_marker;

pub const RULE: Rule = Rule {
    name: "conflict-markers",
    severity: Severity::Error,
    reports: "The text has the `<<<<<<<` or `>>>>>>>` line of an unfinished git merge",
    misses: "Two versions of a passage whose markers were deleted",
    figures: &[],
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
    let marker = conflict_marker(submission.document.text);
    marker
        .map(|line| RawFinding::new(None, msg!("conflict-markers"), Some(line)))
        .into_iter()
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::Scene;

    #[test]
    fn an_ornament_is_no_conflict_marker() {
        let scene = Scene::with(&[]);
        scene.assert_flags(&RULE, &["雨。\n<<<<<<< HEAD\n甲。\n=======\n乙。\n>>>>>>> main"]);
        scene.assert_quiet(&RULE, &["雨。\n=======\n晴。\n<<<<<<< 警告 >>>>>>>\n>>>>>>>>>>"]);
    }
}
