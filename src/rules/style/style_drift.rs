//! The last chapters no longer read like the first.

use crate::prose::Style;
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "style-drift",
    severity: Severity::Warning,
    reports: "The style of the last five chapters differs from the baseline, which is the first five chapters unless `webnovel_memory` set another. This is checked at intervals",
    misses: "Vocabulary and tone",
    thresholds: &[
        (Threshold::DriftEvery, "The number of chapters between comparisons"),
        (Threshold::DriftSentence, "The percentage by which the mean sentence length may differ"),
        (Threshold::DriftSpread, "The same for the spread of sentence lengths"),
        (Threshold::DriftParagraph, "The same for paragraph length"),
        (Threshold::DriftPunctuation, "The same for punctuation density"),
        (Threshold::DriftDialogue, "The percentage points by which the share of dialogue may differ"),
    ],
    english: "
style-drifted = The style has drifted: { $measure } was { $was }, and is { $now } in the last five chapters.
    .hint = Reread the opening chapters. If the change is wanted, set a new baseline with webnovel_memory.
word-drift_sentence = the mean sentence length
word-drift_spread = the spread of sentence lengths
word-drift_paragraph = the paragraph length
word-drift_punctuation = the density of punctuation
word-drift_dialogue = the share of dialogue
",
    chinese: "
style-drifted = 文风变了：{ $measure }原为 { $was }，最近五章是 { $now }。
    .hint = 请重读开篇几章。若是有意改变，请用 webnovel_memory 重设文风基线。
word-drift_sentence = 平均句长
word-drift_spread = 句长起伏
word-drift_paragraph = 段落长度
word-drift_punctuation = 标点密度
word-drift_dialogue = 对白占比
",
    check,
};

const COMPARED_CHAPTERS: usize = 5;

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let Some(was) = submission.background.baseline else { return Vec::new() };
    let earlier = submission.background.recent.iter().map(|chapter| chapter.text.as_str());
    let texts: Vec<&str> =
        std::iter::once(submission.document.text).chain(earlier).take(COMPARED_CHAPTERS).collect();
    let now = Style::of(&texts, submission.document.language);
    let measures = [
        (Threshold::DriftSentence, was.sentence_length, now.sentence_length),
        (Threshold::DriftSpread, was.sentence_spread, now.sentence_spread),
        (Threshold::DriftParagraph, was.paragraph_length, now.paragraph_length),
        (Threshold::DriftPunctuation, was.punctuation_density, now.punctuation_density),
        (Threshold::DriftDialogue, was.dialogue_share, now.dialogue_share),
    ];
    let drifted = measures.into_iter().filter(|&(measure, was, now)| {
        // Dialogue is compared in percentage points, and the rest in percent of the baseline.
        let base = if measure == Threshold::DriftDialogue { 1.0 } else { was };
        (now - was).abs() * 100.0 > base * f64::from(submission.threshold(measure))
    });
    let findings = drifted.map(|(measure, was, now)| {
        let [was, now] = [was, now].map(|value| format!("{value:.2}"));
        let message = msg!("style-drifted", measure = measure, was = was, now = now);
        RawFinding::new(message).identified_by(measure.as_str())
    });
    findings.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;
    use crate::story::StyleMetrics;

    #[test]
    fn only_the_measure_that_moved_is_named() {
        let baseline = StyleMetrics {
            sentence_length: 4.0,
            sentence_spread: 0.0,
            paragraph_length: 4.0,
            punctuation_density: 0.2,
            dialogue_share: 0.0,
        };
        let scene = Scene::new(&RULE, &[]).set(|scene| scene.background.baseline = Some(baseline));
        scene.assert_quiet(&["潮水涨了。\n船也走了。"]);
        scene.assert_reports(&["潮水涨了。船也走了。"]);
    }
}
