//! A passage was already in this chapter or an earlier one.

use crate::prose::{Fingerprints, Length, Span};
use crate::rules::prelude::*;
use crate::text::Language;

pub const RULE: Rule = Rule {
    name: "reused-passage",
    severity: Severity::Warning,
    reports: "A passage appears word for word in an earlier chapter, or earlier in this one",
    misses: "Reworded passages. Besides the previous chapter, only three chapters are compared, and a passage of under about 130 characters may be missed in them",
    thresholds: &[(
        Threshold::ReusedLength,
        "The shortest passage that is reported, in characters. In English it is half as many words",
    )],
    english: "
passage-reused = This passage has been used before.
    .hint = Write it afresh. If it is a refrain or a quotation, waive this.
",
    chinese: "
passage-reused = 这一段在前面用过。
    .hint = 请重写。若是有意呼应或引用前文，请豁免（waive）。
",
    check,
};

const MAX_LISTED: usize = 5;
/// How many bytes on each side of a chapter break are left to `repeated-scene`.
const JOIN_LEN: usize = 300;

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let (document, background) = (submission.document, submission.background);
    let fingerprints = submission.fingerprints;
    let shortest = submission.threshold(Threshold::ReusedLength)
        / if document.language == Language::English { 2 } else { 1 };
    let is_long = |(here, _): &(Span, Span)| {
        here.len() >= shortest as usize
            && Length::of(document.slice(here), document.language).bare >= shortest
    };
    let report =
        |here: &Span| RawFinding::new(msg!("passage-reused")).quoting(document.slice(here));
    let twice = fingerprints.shared_with(fingerprints).into_iter().filter(is_long);
    let mut findings: Vec<RawFinding> = twice
        .take(MAX_LISTED)
        .map(|(here, there)| {
            report(&here).citing_passage(submission.chapter, document.slice(&there))
        })
        .collect();
    let previous = background.recent.first().map(|chapter| (chapter, true));
    let older = background.overlapping.iter().map(|chapter| (chapter, false));
    for (earlier, is_previous) in previous.into_iter().chain(older) {
        let is_join = |(here, there): &(Span, Span)| {
            is_previous && here.start < JOIN_LEN && there.end + JOIN_LEN > earlier.text.len()
        };
        let runs = fingerprints.shared_with(&Fingerprints::of(&earlier.text)).into_iter();
        for (here, there) in runs.filter(|run| is_long(run) && !is_join(run)).take(MAX_LISTED) {
            findings.push(report(&here).citing_passage(&earlier.name, &earlier.text[there]));
        }
    }
    findings.truncate(MAX_LISTED);
    findings
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;

    const PASSAGE: &str = "雾从河面上漫过来，先吞了渡口的灯，再吞了岸边那排歪脖子柳树，最后连更夫的梆子声也湿透了，闷闷地落在石板上。";

    #[test]
    fn a_long_passage_may_be_used_once() {
        let filler = "天亮了。".repeat(2) + &"远".repeat(120) + "。";
        let scene = Scene::new(&RULE, &[]).after(&format!("{PASSAGE}{filler}"), Default::default());
        scene.assert_reports(&[PASSAGE, &PASSAGE.replace("渡口的灯，", "渡口的灯，慢慢地，")]);
        scene.assert_quiet(&["雾从河面上漫过来，船还没有到。"]);
        Scene::new(&RULE, &[]).assert_reports(&[&format!("{PASSAGE}\n船到了。\n{PASSAGE}")]);
    }
}
