//! The main plot has run alone for too long, or a strand has been absent for too long.

use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "strand-balance",
    severity: Severity::Warning,
    reports: "Counting this chapter's `strand`, the main plot has run alone for too long, or a strand has been absent for too long. It never blocks",
    misses: "A strand that the book has never used, and a chapter that declares none",
    thresholds: &[
        (Threshold::QuestRun, "The most chapters in a row that may serve only the main plot"),
        (Threshold::QuestGap, "This many chapters without the main plot are reported"),
        (Threshold::FireGap, "The same for relationships"),
        (Threshold::ConstellationGap, "The same for the world"),
    ],
    english: "
red-line-crossed = Pacing: { $line }
    .hint = Give this chapter or the next some of the missing strand. One chapter may serve several strands.
",
    chinese: "
red-line-crossed = 节奏：{ $line }
    .hint = 请在本章或下一章补上缺的那条线。一章可以同时推进几条线。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let strands = &submission.head.strands;
    if strands.is_empty() || submission.chapter.number().is_none() {
        return Vec::new();
    }
    let lines =
        submission.background.rhythm.after(strands).red_lines(submission.options).into_iter();
    let findings = lines.map(|line| {
        let finding = RawFinding::new(msg!("red-line-crossed", line = line.message()));
        finding
            .identified_by(line.strand().map_or("", |strand| strand.as_str()))
            .at_most(Severity::Warning)
    });
    findings.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;
    use crate::story::pacing::Rhythm;
    use crate::story::{Level, Strand};

    #[test]
    fn the_chapter_that_ends_a_gap_is_not_blamed_and_none_is_blocked() {
        let serving = |strand| {
            let scene = Scene::new(&RULE, &[]).set(|scene| {
                scene.background.rhythm =
                    Rhythm { gaps: vec![(Strand::Fire, 12)], ..Rhythm::default() };
                scene.head.strands = vec![strand];
                scene.options.rules.insert(RULE.name.to_owned(), Level::Error);
            });
            scene.severities("潮。")
        };
        assert_eq!(serving(Strand::Quest), [Severity::Warning]);
        assert_eq!(serving(Strand::Fire), []);
    }
}
