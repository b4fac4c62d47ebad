//! The contradictions that the model reported, as findings.

use crate::rules::prelude::*;
use crate::story::{Certainty, ChapterName, Contradiction};
use crate::text::{Argument, Digest};

pub const RULE: Rule = Rule {
    name: "contradiction",
    severity: Severity::Warning,
    reports: "The model named two passages that contradict each other in [a second reading](second-reading.md), and both are still in the book. It is only a note if the model called it `possible`",
    misses: "Whatever the model did not report. The server checks the quotes, and cannot check that they contradict each other",
    thresholds: &[],
    english: "
contradiction-reported = { $note }
    .hint = Change either passage, or waive this if both are meant.
contradiction-unexplained = These two passages contradict each other.
contradiction-possible = Possibly: { $note }
",
    chinese: "
contradiction-reported = { $note }
    .hint = 两处改掉任何一处即可；若是有意为之，请豁免。
contradiction-unexplained = 这两处前后矛盾。
contradiction-possible = 存疑：{ $note }
",
    check,
};

/// A contradiction whose other passage is still there.
pub struct Reported {
    pub contradiction: Contradiction,
    pub earlier_chapter: ChapterName,
}

/// The id that two quotes get when they are first reported. It is stored, so it outlasts a rename.
pub fn contradiction_id(later: &str, earlier: &str) -> String {
    format!("{}-{}", RULE.name, Digest::of(format!("{later}\n{earlier}")).short())
}

fn wording(Contradiction { note, certainty, .. }: &Contradiction) -> Argument {
    let note: Argument =
        if note.is_empty() { msg!("contradiction-unexplained").into() } else { note.into() };
    match certainty {
        Certainty::Possible => msg!("contradiction-possible", note = note).into(),
        _ => note,
    }
}

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let text = submission.document.text;
    let findings = submission.background.contradictions.iter().filter_map(|reported| {
        let Contradiction { finding, later, earlier, certainty, .. } = &reported.contradiction;
        let has_earlier = earlier.chapter != later.chapter || text.contains(&earlier.quote);
        (has_earlier && text.contains(&later.quote)).then(|| {
            RawFinding::new(msg!("contradiction-reported", note = wording(&reported.contradiction)))
                .with_id(finding)
                .quoting(later.quote.as_str())
                .citing_passage(&reported.earlier_chapter, &earlier.quote)
                .at_most(if certainty.calls_for_a_fix() { Severity::Error } else { Severity::Info })
        })
    });
    findings.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::Scene;
    use crate::story::{ChapterId, Passage};

    #[test]
    fn a_contradiction_within_a_chapter_needs_both_its_passages() {
        let passage = |quote: &str| Passage { chapter: ChapterId(1), quote: quote.to_owned() };
        let contradiction = Contradiction {
            finding: contradiction_id("灯还亮着", "他吹了灯"),
            later: passage("灯还亮着"),
            earlier: passage("他吹了灯"),
            note: "灯已经灭了".to_owned(),
            certainty: Certainty::Sure,
        };
        let id = contradiction.finding.clone();
        let mut scene = Scene::new(&RULE, &[]);
        let earlier_chapter = ChapterName::Number(1);
        scene.background.contradictions.push(Reported { contradiction, earlier_chapter });
        assert_eq!(scene.findings("他吹了灯。灯还亮着。")[0].id, id);
        scene.assert_quiet(&["他点了灯。灯还亮着。", "他吹了灯。屋里黑了。"]);
    }
}
