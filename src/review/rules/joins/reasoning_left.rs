//! The model's reasoning is in the text, and a commit could not tell where it ends.

use crate::msg;
use crate::prose::reasoning_tags;
use crate::review::{Flag, Rule, Submission};
use crate::story::Severity;

pub const RULE: Rule = Rule {
    name: "reasoning-left",
    severity: Severity::Error,
    reports: "A tag such as `<think>` opens a model's reasoning, and nothing shows where the chapter starts",
    misses: "Reasoning with no tag at all",
    figures: &[],
    english: "
reasoning-left = { $tag } starts reasoning that is never closed, so the prose cannot be told from it.
    .hint = Send the chapter again without the reasoning.
",
    chinese: "
reasoning-left = { $tag } 之后是思考过程，但没有结束标记，分不清正文从哪里开始。
    .hint = 请去掉思考过程，重新发送这一章。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<Flag> {
    let text = submission.document.text;
    let flag = reasoning_tags(text).next().map(|(_, span)| {
        let message = msg!("reasoning-left", tag = &text[span.clone()]);
        Flag::new(None, message, Some(&text[span.start..])).identified_by(&text[span])
    });
    flag.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::review::scene::Scene;

    #[test]
    fn an_open_tag_is_told_from_the_storys_own() {
        let scene = Scene::with(&[]);
        scene
            .assert_flags(&RULE, &["<think>\n先写雨。\n雨停了。", "[THINK]Rain first. It rained."]);
        scene.assert_quiet(&RULE, &["<系统>思考中。", "[Think] said the sign."]);
    }
}
