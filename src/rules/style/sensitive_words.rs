//! The chapter uses a word from one of the author's sensitive-word lists.

use crate::rules::prelude::*;

/// A list that is too broad must not bury the other findings.
const MAX_WORDS: usize = 30;

pub const RULE: Rule = Rule {
    name: "sensitive-words",
    severity: Severity::Warning,
    reports: "The chapter uses a word from one of the book's [sensitive-word lists](export.md#sensitive-word-lists), in any case or script. The first 30 words are reported",
    misses: "A word that is split by spaces or marks, and other forms of an English word",
    thresholds: &[],
    english: "
word-sensitive = “{ $word }” is on the list “{ $list }”, and is used { $count ->
        [one] once
       *[other] { $count } times
    }.
    .hint = The site may refuse or mask it. Reword each place.
",
    chinese: "
word-sensitive = “{ $word }”在词表“{ $list }”里，本章用了 { $count } 次。
    .hint = 发布时可能被驳回或打码，请逐处改写。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let uses = submission.background.word_lists.uses_in(submission.document.text);
    let findings = uses.iter().take(MAX_WORDS);
    findings
        .map(|used| submission.finding_with_examples(used.message(), &used.places, &used.word))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::WordLists;
    use crate::rules::test_scene::*;

    #[test]
    fn a_word_is_found_in_any_script_even_if_two_lists_have_it() {
        let lists = [("a", "赌场\nOpium"), ("b", "賭場")];
        let lists = lists.map(|(name, list)| (name.to_owned(), list.to_owned()));
        let mut scene = Scene::new(&RULE, &[]);
        scene.background.word_lists = WordLists(lists.into());
        scene.assert_reports(&["他进了賭場。", "他进了赌场。", "A smell of opium."]);
        scene.assert_quiet(&["他赌了一场。", "Opiums"]);
    }
}
