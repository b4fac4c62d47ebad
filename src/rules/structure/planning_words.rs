//! The writer's planning shows in the prose.

use crate::prose::{Class, Pattern, Span};
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "planning-words",
    severity: Severity::Warning,
    reports: "The prose refers to a chapter, or holds an outline label, a word count, a note in brackets, an assistant's remark or a note to readers",
    misses: "A reference to a chapter that stands near a word for a book inside the story",
    thresholds: &[],
    english: "
planning-shows = “{ $words }” is a planning note, and does not belong in the story.
    .hint = Take it out. Characters remember events, not chapter numbers.
",
    chinese: "
planning-shows = “{ $words }”是写作时的用语，不该出现在正文里。
    .hint = 请删去。书中人记得的是事情，不是章节。
",
    check,
};

/// How much of a line is read to decide whether it is a chapter heading.
const MAX_HEADING_LEN: usize = 120;

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let document = submission.document;
    let is_heading = |span: &Span| {
        let before = document.text[..span.start].trim_end_matches(['#', '*', ' ', '\u{3000}']);
        let mut rest =
            document.text[span.end..].chars().take(MAX_HEADING_LEN).take_while(|&c| c != '\n');
        let is_titled = document.text[span.end..].starts_with([':', '：', '\n', '*'])
            || !rest.any(|c| "。，,.".contains(c));
        (before.is_empty() || before.ends_with('\n')) && is_titled
    };
    let is_of_a_book = |span: &Span| {
        submission.first_word_at(span).is_some_and(|word| {
            word.is_near(Class::Book, 4, 1) || submission.sentence_of(word).contains('《')
        })
    };
    let references = document
        .matches(Pattern::ChapterReference)
        .filter(|span| !is_heading(span) && !is_of_a_book(span));
    let findings = references.chain(document.matches(Pattern::Planning)).map(|span| {
        let sentence = document.sentence_at(span.end - 1);
        RawFinding::new(msg!("planning-shows", words = document.slice(&span)))
            .quoting(sentence.map(|sentence| document.slice(&sentence.span)))
    });
    findings.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;

    #[test]
    fn planning_is_told_from_the_story() {
        let scene = Scene::new(&RULE, &[]);
        scene.assert_reports(&[
            "他想起第12章里的那场雪。",
            "潮来了。\n核心事件：渡河",
            "潮来了。\n（本章约3000字）",
            "潮来了。\nPS：新的一周，求月票！",
            "The tide came.\nA/N: Thanks for reading.",
            "She had not forgotten chapter 12.",
            "The tide came.\nWord count: 2,950",
        ]);
        scene.assert_quiet(&[
            "# 第十二章 夜航\n潮来了。",
            "他翻开剑谱第三章。",
            "PS：记得带伞。",
            "**Chapter 1: Drop**\nThe tide came.",
            "He baited the hook: a worm.",
        ]);
    }
}
