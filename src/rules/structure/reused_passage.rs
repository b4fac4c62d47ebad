//! A passage was already in this chapter or an earlier one.

use crate::msg;
use crate::prose::{Fingerprints, Length, Span};
use crate::rules::{RawFinding, Rule, Submission};
use crate::story::{Severity, Threshold};
use crate::text::Language;

pub const RULE: Rule = Rule {
    name: "reused-passage",
    severity: Severity::Warning,
    reports: "A run of clauses stands word for word in an earlier chapter, or earlier in this one",
    misses: "Rewording. Beyond the previous chapter, a passage under about 130 characters may be missed, and only three chapters are compared",
    figures: &[(
        Threshold::ReusedLength,
        "the shortest passage, in characters; half as many English words",
    )],
    english: "
passage-reused = This passage has been used before.
    .hint = Write it afresh. If it is a refrain or a quotation, waive this.
",
    chinese: "
passage-reused = 这一段在前面用过。
    .hint = 请重新写。若是有意的复沓或引用，请用 waive 放行。
",
    check,
};

const MAX_LISTED: usize = 5;
/// The bytes at the two sides of a join, where `repeated-scene` looks.
const JOIN: usize = 300;

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let (document, background) = (submission.document, submission.background);
    let own = submission.prints;
    let shortest = submission.figure(Threshold::ReusedLength)
        / if document.language == Language::English { 2 } else { 1 };
    let is_long = |(here, _): &(Span, Span)| {
        here.len() >= shortest as usize
            && Length::of(document.slice(here), document.language).bare >= shortest
    };
    let flag =
        |here: &Span| RawFinding::new(None, msg!("passage-reused"), Some(document.slice(here)));
    let twice = own.shared_with(own).into_iter().filter(is_long);
    let mut flags: Vec<RawFinding> = twice
        .take(MAX_LISTED)
        .map(|(here, there)| flag(&here).recalling(submission.chapter, document.slice(&there)))
        .collect();
    let previous = background.recent.first().map(|chapter| (chapter, true));
    for (earlier, is_previous) in
        previous.into_iter().chain(background.echoes.iter().map(|chapter| (chapter, false)))
    {
        let is_join = |(here, there): &(Span, Span)| {
            is_previous && here.start < JOIN && there.end + JOIN > earlier.text.len()
        };
        let runs = own
            .shared_with(&Fingerprints::of(&earlier.text))
            .into_iter()
            .filter(|run| is_long(run) && !is_join(run));
        flags.extend(
            runs.take(MAX_LISTED)
                .map(|(here, there)| flag(&here).recalling(&earlier.name, &earlier.text[there])),
        );
    }
    flags.truncate(MAX_LISTED);
    flags
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::Scene;

    const PASSAGE: &str = "雾从河面上漫过来，先吞了渡口的灯，再吞了岸边那排歪脖子柳树，最后连更夫的梆子声也湿透了，闷闷地落在石板上。";

    #[test]
    fn a_long_passage_may_be_used_once() {
        let filler = "天亮了。".repeat(2) + &"远".repeat(120) + "。";
        let scene = Scene::with(&[]).after(&format!("{PASSAGE}{filler}"), Default::default());
        scene.assert_flags(&RULE, &[PASSAGE, &PASSAGE.replace("渡口的灯，", "渡口的灯，慢慢地，")]);
        scene.assert_quiet(&RULE, &["雾从河面上漫过来，船还没有到。"]);
        Scene::with(&[]).assert_flags(&RULE, &[&format!("{PASSAGE}\n船到了。\n{PASSAGE}")]);
    }
}
