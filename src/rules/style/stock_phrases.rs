//! The narration has too many stock gestures.

use crate::prose::Pattern;
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "stock-phrases",
    severity: Severity::Info,
    reports: "The narration has too many stock gestures, such as 嘴角, 深吸一口气 or “eyes widened”. This is a note on clichés: human authors use them too",
    misses: "Clichés that are not in its list",
    thresholds: &[(Threshold::StockPhraseCap, "How many stock phrases are allowed")],
    english: "
stock-heavy = The chapter has { $count } stock phrases, and the limit is { $cap }.
    .hint = Give each person a gesture of their own, or none.
",
    chinese: "
stock-heavy = 套话出现了 { $count } 次，上限是 { $cap } 次。
    .hint = 请给人物各自的小动作，或者干脆不写。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let places = submission.document.narrated_matches(Pattern::StockPhrase);
    let cap = submission.cap(Threshold::StockPhraseCap);
    if places.len() <= cap {
        return Vec::new();
    }
    let message = msg!("stock-heavy", count = places.len(), cap = cap);
    vec![submission.finding_with_examples(message, &places, "")]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;
    use crate::story::Level;

    #[test]
    fn density_is_a_note_and_blocks_only_if_the_book_asks() {
        let text = "他嘴角微微一动，深吸一口气。".repeat(4);
        assert_eq!(Scene::new(&RULE, &[]).severities(&text), [Severity::Info]);
        Scene::new(&RULE, &[]).assert_quiet(&[&"他微微点头。".repeat(10)]);
        let strict = Scene::new(&RULE, &[])
            .set(|scene| scene.options.rules.extend([(RULE.name.to_owned(), Level::Error)]));
        assert_eq!(strict.severities(&text), [Severity::Error]);
        Scene::new(&RULE, &[])
            .assert_quiet(&[&format!("{text}{}", "潮水涨了。".repeat(2000)), &format!("“{text}”")]);
    }
}
