//! The model's reasoning is in the text, and could not be removed automatically.

use crate::prose::reasoning_tags;
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "reasoning-left",
    severity: Severity::Error,
    reports: "A tag such as `<think>` is still in the text, because nothing shows where the reasoning ends or because it was pasted into the chapter's file",
    misses: "Reasoning with no tag at all",
    thresholds: &[],
    english: "
reasoning-left = The text still has the model's reasoning, marked by { $tag }.
    .hint = Send the chapter again without the reasoning.
",
    chinese: "
reasoning-left = 正文里还留着模型的思考过程（{ $tag }）。
    .hint = 请去掉思考过程，重新发送这一章。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let text = submission.document.text;
    let Some((_, span)) = reasoning_tags(text).next() else { return Vec::new() };
    let tag = &text[span.clone()];
    let finding = RawFinding::new(msg!("reasoning-left", tag = tag));
    vec![finding.quoting(&text[span.start..]).identified_by(tag)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;

    #[test]
    fn an_open_tag_is_told_from_the_storys_own() {
        let scene = Scene::new(&RULE, &[]);
        scene.assert_reports(&["<think>\n先写雨。\n雨停了。", "[THINK]Rain first. It rained."]);
        scene.assert_quiet(&["<系统>思考中。", "[Think] said the sign."]);
    }
}
