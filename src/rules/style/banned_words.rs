//! The chapter uses a word that the author has banned.

use crate::prose::{Span, mentions};
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "banned-words",
    severity: Severity::Warning,
    reports: "The chapter uses one of the book's `banned_words`, in any case or script",
    misses: "Other forms of an English word",
    thresholds: &[],
    english: "
word-banned = “{ $word }” is banned in this book, and is used { $count ->
        [one] once
       *[other] { $count } times
    }.
    .hint = Reword each place.
",
    chinese: "
word-banned = 本书禁用“{ $word }”，本章用了 { $count } 次。
    .hint = 请逐处改写。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let banned = &submission.options.banned_words;
    if banned.is_empty() {
        return Vec::new();
    }
    let words: Vec<(String, usize)> =
        banned.iter().map(|word| word.to_lowercase()).zip(0..).collect();
    let mut places: Vec<Vec<Span>> = vec![Vec::new(); banned.len()];
    for found in mentions(submission.document.text, &words) {
        if let Some(index) = found.person {
            places[index].push(found.span);
        }
    }
    let used = banned.iter().zip(places).filter(|(_, places)| !places.is_empty());
    used.map(|(word, places)| {
        let message = msg!("word-banned", word = word, count = places.len());
        submission.finding_with_examples(message, &places, word)
    })
    .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;

    #[test]
    fn a_banned_word_is_found_in_any_script_and_only_whole() {
        let scene = Scene::new(&RULE, &[])
            .set(|scene| scene.options.banned_words = vec!["顿时".to_owned(), "Delve".to_owned()]);
        scene.assert_reports(&["他頓時愣住。", "They delve. We DELVE."]);
        scene.assert_quiet(&["Delver"]);
    }
}
