//! Nearly every sentence has the same length.

use crate::prose::mean_and_spread;
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "even-sentences",
    severity: Severity::Info,
    reports: "The sentences of narration vary little in length",
    misses: "Chapters with fewer than 30 sentences of narration",
    thresholds: &[(
        Threshold::SentenceVariation,
        "The lowest standard deviation allowed, as a percentage of the mean length",
    )],
    english: "
sentences-even = The sentences are all about the same length: they vary by only { $percent }% of the mean.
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
    let is_even = lengths.len() >= MIN_SENTENCES
        && percent < submission.threshold(Threshold::SentenceVariation);
    Vec::from_iter(is_even.then(|| RawFinding::new(msg!("sentences-even", percent = percent))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;

    #[test]
    fn only_sentences_of_even_length_are_reported() {
        Scene::new(&RULE, &[]).assert_reports(&[&"潮水涨上了石阶。船夫解开了缆绳子。".repeat(20)]);
        Scene::new(&RULE, &[])
            .assert_quiet(&[&"潮来了。船夫解开缆绳，把最后一盏灯也挂上了桅杆。".repeat(20)]);
    }
}
