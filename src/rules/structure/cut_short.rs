//! The text is not the whole chapter.

use crate::prose::{lost_ending, omission_note, omitted_passage, unfinished_ending};
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "cut-short",
    severity: Severity::Error,
    reports: "The text stops in mid-sentence, or has a note such as `(rest unchanged)` in place of a passage. This is a warning, or an error if committed text would be lost. It is also an error if a rewrite follows the committed text and then stops with 8% or more of it left",
    misses: "A thorough rewrite that stops early at the end of a sentence",
    thresholds: &[],
    english: "
stops-mid-sentence = The text stops in mid-sentence.
    .hint = Send the whole chapter. If it is too long, send it in pieces with webnovel_outline action=write_text, each after the first with append: true. A chapter that breaks off on purpose ends in a dash or an ellipsis.
omits-passage = “{ $note }” stands in for a passage that is not there.
    .hint = A commit replaces the whole text, so send all of it. For a small change, use webnovel_revise action=replace_all.
ending-missing = This text stops early: the last { $count } characters of the committed chapter would be lost, from the quoted passage on.
    .hint = Read every page of the chapter (with committed: true) and send all of it. Waive this only if the author wants that ending cut.
",
    chinese: "
stops-mid-sentence = 正文断在了半句话上。
    .hint = 请发送完整的一章；太长可用 webnovel_outline action=write_text 分段发送，从第二段起加 append: true。有意戛然而止的，请以破折号或省略号收尾。
omits-passage = “{ $note }”处少了一段正文。
    .hint = 提交会替换整章，请发送全文。只改几处，可用 webnovel_revise action=replace_all。
ending-missing = 这份正文提前结束了：已提交的这一章从所引之处起，最后 { $count } 个字符会丢掉。
    .hint = 请把这一章的每一页都读完（读取时加 committed: true），再发送全文。只有作者确实要删掉这段结尾，才可豁免。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let (text, old) = (submission.document.text, submission.background.replaced.as_deref());
    let severity = |loses_text| if loses_text { Severity::Error } else { Severity::Warning };
    let mut findings = Vec::new();
    let omitted = old.and_then(|old| omitted_passage(old, text));
    if let Some(note) = omitted.or_else(|| omission_note(text)) {
        let finding = RawFinding::new(msg!("omits-passage", note = note)).quoting(note);
        findings.push(finding.at_most(severity(omitted.is_some())));
    }
    if let Some(end) = unfinished_ending(text) {
        let loses_text = old.is_some_and(|old| {
            let last_line = old.lines().next_back().unwrap_or_default();
            !text.contains(last_line) && (unfinished_ending(old).is_none() || old.starts_with(text))
        });
        let finding = RawFinding::new(msg!("stops-mid-sentence")).quoting(end);
        findings.push(finding.at_most(severity(loses_text)));
    }
    if findings.iter().all(|finding| finding.max_severity != Severity::Error)
        && let Some(lost) = old.and_then(|old| lost_ending(old, text))
    {
        let message = msg!("ending-missing", count = lost.chars().count());
        findings.push(RawFinding::new(message).quoting(lost));
    }
    findings
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;

    #[test]
    fn only_a_cut_that_loses_committed_text_blocks() {
        let old = "雨停了。\n阿禾把信递给了船家。\n船家看也不看，就把它扔进了河里。";
        let first = Scene::new(&RULE, &[]);
        let again =
            Scene::new(&RULE, &[]).set(|scene| scene.background.replaced = Some(old.to_owned()));
        for text in ["雨停了。\n阿禾把信递给", "雨停了。\n（以下不变）"] {
            assert_eq!(first.severities(text), [Severity::Warning]);
            assert_eq!(again.severities(text), [Severity::Error]);
        }
        assert_eq!(again.severities(&format!("{old}\n阿禾刚要")), [Severity::Warning]);
        again.assert_quiet(&["雨停了。\n阿禾把信递给——"]);
    }
}
