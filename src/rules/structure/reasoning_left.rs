//! The model's reasoning is in the text, and a commit could not take it off.

use crate::msg;
use crate::prose::reasoning_tags;
use crate::rules::{RawFinding, Rule, Submission};
use crate::story::Severity;

pub const RULE: Rule = Rule {
    name: "reasoning-left",
    severity: Severity::Error,
    reports: "A tag such as `<think>` is still in the text: nothing shows where its reasoning ends, or it was pasted into the chapter's file",
    misses: "Reasoning with no tag at all",
    figures: &[],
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
    let flag = reasoning_tags(text).next().map(|(_, span)| {
        let message = msg!("reasoning-left", tag = &text[span.clone()]);
        RawFinding::new(None, message, Some(&text[span.start..])).identified_by(&text[span])
    });
    flag.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::Scene;

    #[test]
    fn an_open_tag_is_told_from_the_storys_own() {
        let scene = Scene::with(&[]);
        scene
            .assert_flags(&RULE, &["<think>\n先写雨。\n雨停了。", "[THINK]Rain first. It rained."]);
        scene.assert_quiet(&RULE, &["<系统>思考中。", "[Think] said the sign."]);
    }
}
