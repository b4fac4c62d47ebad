//! Sentences pile up abstract nouns.

use crate::prose::Pattern;
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "abstract-nouns",
    severity: Severity::Info,
    reports: "Too many sentences of narration have three or more abstract nouns",
    misses: "Abstract nouns that are not in its word list",
    thresholds: &[(Threshold::AbstractChains, "How many such sentences are allowed")],
    english: "
abstractions-piled = { $count } sentences pile up abstract nouns.
    .hint = Replace them with something that can be seen or done.
",
    chinese: "
abstractions-piled = 有 { $count } 句堆叠了抽象名词。
    .hint = 请换成看得见的东西或动作。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let places = submission.document.crowded_with(Pattern::AbstractNoun, 3);
    if places.len() <= submission.cap(Threshold::AbstractChains) {
        return Vec::new();
    }
    let message = msg!("abstractions-piled", count = places.len());
    vec![submission.finding_with_examples(message, &places, "")]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;

    #[test]
    fn one_chain_is_allowed_and_a_habit_is_not() {
        let chain = "那是希望，是信念，也是宿命。";
        Scene::new(&RULE, &[]).assert_quiet(&[chain]);
        Scene::new(&RULE, &[]).assert_reports(&[&chain.repeat(3)]);
    }
}
