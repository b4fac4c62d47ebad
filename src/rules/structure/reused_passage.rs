//! A passage was already in this chapter or an earlier one.

use crate::prose::{Fingerprints, Length, Span, outside_panels, sentences};
use crate::rules::prelude::*;
use crate::text::Language;

pub const RULE: Rule = Rule {
    name: "reused-passage",
    severity: Severity::Warning,
    reports: "A passage appears word for word in an earlier chapter, or earlier in this one. If three of the last ten chapters have it, as they would a footer, it is only a note",
    misses: "Reworded passages, status panels and lists. Besides the previous chapter, only three chapters are compared, and a passage of under about 130 characters may be missed in them",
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
/// A passage that this many recent chapters have is a standing one.
const STANDING_CHAPTERS: usize = 3;
const SAMPLED_SENTENCES: usize = 20;
/// How many bytes on each side of a chapter break are left to `repeated-scene`.
const JOIN_LEN: usize = 300;

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let (document, background) = (submission.document, submission.background);
    let fingerprints = submission.fingerprints;
    let shortest = submission.threshold(Threshold::ReusedLength)
        / if document.language == Language::English { 2 } else { 1 };
    let is_long = |(here, _): &(Span, Span)| {
        let prose = || outside_panels(document.text, here);
        here.len() >= shortest as usize
            && prose().map(|part| Length::of(part, document.language).bare).sum::<u32>() >= shortest
    };
    let twice = fingerprints.shared_with(fingerprints).into_iter().filter(is_long);
    let mut runs: Vec<_> = twice
        .take(MAX_LISTED)
        .map(|(here, there)| (here, submission.chapter, document.slice(&there)))
        .collect();
    let previous = background.recent.first().map(|chapter| (chapter, true));
    let older = background.overlapping.iter().map(|chapter| (chapter, false));
    for (earlier, is_previous) in previous.into_iter().chain(older) {
        let is_join = |(here, there): &(Span, Span)| {
            is_previous && here.start < JOIN_LEN && there.end + JOIN_LEN > earlier.text.len()
        };
        let shared = fingerprints.shared_with(&Fingerprints::of(&earlier.text)).into_iter();
        for (here, there) in shared.filter(|run| is_long(run) && !is_join(run)).take(MAX_LISTED) {
            // A passage that several chapters have is still one passage.
            if runs.iter().all(|(kept, ..)| kept.end <= here.start || here.end <= kept.start) {
                runs.push((here, &earlier.name, &earlier.text[there]));
            }
        }
    }
    let findings = runs.into_iter().map(|(here, chapter, there)| {
        let passage = document.slice(&here);
        let finding = RawFinding::new(msg!("passage-reused")).quoting(passage);
        let severity =
            if is_standing(submission, passage) { Severity::Info } else { Severity::Error };
        finding.citing_passage(chapter, there).at_most(severity)
    });
    let mut findings: Vec<_> = findings.collect();
    findings.sort_by_key(|finding| finding.max_severity);
    findings.truncate(MAX_LISTED);
    findings
}

/// Whether most of `passage` is in so many recent chapters that it is a footer or a refrain, of
/// which the writer has already been warned.
fn is_standing(submission: &Submission<'_>, passage: &str) -> bool {
    let sample = || sentences(passage).map(str::trim).take(SAMPLED_SENTENCES);
    let has_it = |text: &str| {
        let shared = sample().filter(|sentence| text.contains(sentence));
        shared.map(str::len).sum::<usize>() * 2 > sample().map(str::len).sum()
    };
    let recent = submission.background.recent.iter();
    recent.filter(|chapter| has_it(&chapter.text)).count() >= STANDING_CHAPTERS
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

    #[test]
    fn a_footer_becomes_a_note_and_a_panel_may_repeat() {
        let text = format!("{}。\n{PASSAGE}", "近".repeat(120));
        let after = |chapters| {
            (0..chapters).fold(Scene::new(&RULE, &[]), |scene, _| {
                scene.after(&format!("船到了。\n{PASSAGE}"), Default::default())
            })
        };
        assert_eq!(after(1).severities(&text), [Severity::Warning]);
        assert_eq!(after(3).severities(&text), [Severity::Info]);
        Scene::new(&RULE, &[]).assert_quiet(&[&format!("【{PASSAGE}】\n船到了。\n【{PASSAGE}】")]);
    }
}
