//! Nearly every sentence has the same length.

use crate::msg;
use crate::prose::mean_and_spread;
use crate::rules::{RawFinding, Rule, Submission};
use crate::story::{Severity, Threshold};

pub const RULE: Rule = Rule {
    name: "even-sentences",
    severity: Severity::Info,
    reports: "The sentences of narration vary little in length",
    misses: "Chapters of fewer than 30 such sentences",
    figures: &[(
        Threshold::SentenceVariation,
        "the least standard deviation, in percent of the mean",
    )],
    english: "
sentences-even = The sentences are evenly long: they vary by { $percent }% of their mean.
    .hint = Let some run on, and cut others short.
",
    chinese: "
sentences-even = 句子长短过于均匀，起伏只有平均句长的 { $percent }%。
    .hint = 请让有的句子放长，有的收短。
",
    check,
};

const MIN_SENTENCES: usize = 30;

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let narration = submission.document.narrated_sentences();
    let lengths: Vec<f64> = narration.map(|sentence| sentence.span.len() as f64).collect();
    let (mean, spread) = mean_and_spread(&lengths);
    let percent = (spread / mean.max(1.0) * 100.0) as u32;
    let is_even =
        lengths.len() >= MIN_SENTENCES && percent < submission.figure(Threshold::SentenceVariation);
    is_even
        .then(|| RawFinding::new(None, msg!("sentences-even", percent = percent), None))
        .into_iter()
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::Scene;

    #[test]
    fn a_drone_is_told_from_a_rhythm() {
        Scene::with(&[]).assert_flags(&RULE, &[&"潮水涨上了石阶。船夫解开了缆绳子。".repeat(20)]);
        Scene::with(&[])
            .assert_quiet(&RULE, &[&"潮来了。船夫解开缆绳，把最后一盏灯也挂上了桅杆。".repeat(20)]);
    }
}
