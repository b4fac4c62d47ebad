//! Recognises a name that is not on file.

use super::lexicon::Class::*;
use super::lexicon::{Classes, Lexicon, unit_length};
use super::tokens::Token;
use super::{Scan, Span};
use crate::text::{Language, is_cjk, is_kana, is_katakana};

/// The length of the name that starts `span`, if one does. `last` is the token before it.
pub fn name_length<P: Copy>(
    scan: &Scan<'_, P>,
    span: Span,
    last: Option<&Token<P>>,
) -> Option<usize> {
    let (lexicon, rest) = (Lexicon::of(scan.language), &scan.folded[span.clone()]);
    match scan.language {
        Language::English => {
            // After "Go," the sentence goes on. This is lazy, because the scan back may be long.
            let goes_on = || {
                scan.text[..span.start].trim_end_matches([' ', '"', '”', '\'', '’']).ends_with(',')
            };
            english(lexicon, &scan.text[span.clone()], rest, || last.is_none() && !goes_on())
        }
        Language::Japanese => japanese(lexicon, rest, &scan.folded[..span.start]),
        _ => {
            let opening = Pause | Leader | Of | Person | Witness;
            let is_introduced = last.is_some_and(|last| last.is(Introduces));
            (is_introduced || last.is_none_or(|last| last.is(opening)))
                .then(|| chinese(lexicon, rest, is_introduced))?
        }
    }
}

/// A capital inside a sentence. At its start, only before something that a person does.
fn english(
    lexicon: &Lexicon,
    written: &str,
    rest: &str,
    is_first: impl FnOnce() -> bool,
) -> Option<usize> {
    let mut letters = written.chars();
    if !(letters.next()?.is_uppercase() && letters.next()?.is_lowercase()) {
        return None;
    }
    let length = unit_length(rest)?;
    let after = rest[length..].trim_start();
    let known = lexicon.longest(rest).map_or(Classes::empty(), |(_, classes)| classes);
    if !is_first() {
        let common = Function | Person | Namesake | Plain | Leader | PlaceSuffix | Number;
        return known.is_disjoint(common).then_some(length);
    }
    let next = lexicon.longest(after).map_or(Classes::empty(), |(_, classes)| classes);
    let word = &rest[..length];
    let is_plain = known.is_empty() && !["ly", "ing", "ed"].iter().any(|end| word.ends_with(end));
    let surname_follows =
        written[written.len() - after.len()..].starts_with(char::is_uppercase) && next.is_empty();
    let acts = next.contains(Say) || (next.contains(Act) && !word.ends_with('s'));
    (is_plain && (acts || surname_follows)).then_some(length)
}

/// A surname and one or two more characters, before something that a person does.
fn chinese(lexicon: &Lexicon, rest: &str, is_introduced: bool) -> Option<usize> {
    let (family, classes) = lexicon.longest(rest)?;
    if classes.is_disjoint(Surname | NamePrefix) || classes.contains(Leader) {
        return None;
    }
    let mut end = family;
    for given in rest[family..].chars().take(if classes.contains(Surname) { 2 } else { 1 }) {
        let grammar = Function | Locative | Negation | Body;
        let (length, word) = lexicon.longest(&rest[end..]).unwrap_or_default();
        let starts_word =
            word.contains(Person) || (length > given.len_utf8() && word.contains(Verb));
        if !is_cjk(given) || !word.is_disjoint(grammar) || (end == family && starts_word) {
            return None;
        }
        end += given.len_utf8();
        if is_human_predicate(lexicon, &rest[end..])
            || (is_introduced && !rest[end..].starts_with(is_cjk))
        {
            return Some(end);
        }
    }
    None
}

fn is_human_predicate(lexicon: &Lexicon, mut rest: &str) -> bool {
    for _ in 0..3 {
        let Some((length, classes)) = lexicon.longest(rest) else { return false };
        let (word, after) = rest.split_at(length);
        // One character may as well be the end of the name.
        let is_clear =
            word.chars().count() > 1 || after.starts_with(['了', '着', '：', ':', '，', '。']);
        // In 燕子窝都看得见, the first word is what is seen.
        if classes.contains(Act) && is_clear && !word.ends_with('得') {
            return true;
        }
        if classes.is_disjoint(Adverb | Adverbial) {
            return false;
        }
        rest = after;
    }
    false
}

/// Katakana or kanji before an honorific, or katakana that is the topic of speech.
fn japanese(lexicon: &Lexicon, rest: &str, before: &str) -> Option<usize> {
    let is_kanji: fn(char) -> bool = |c| is_cjk(c) && !is_kana(c);
    let script = [is_katakana, is_kanji].into_iter().find(|script| rest.starts_with(script))?;
    if before.ends_with(script) {
        return None;
    }
    let length = rest.find(|c| !script(c))?;
    let (word, after) = rest.split_at(length);
    if !(2..=8).contains(&word.chars().count()) || !lexicon.classes(word).is_empty() {
        return None;
    }
    let (particle, classes) = lexicon.longest(after)?;
    let speaks = || {
        let words = after[particle..].char_indices().take(12);
        let mut verbs = words.filter_map(|(at, _)| lexicon.longest(&after[particle + at..]));
        verbs.any(|(_, verb)| !verb.is_disjoint(Say | React))
    };
    let is_subject = !classes.is_disjoint(Topic | Agent);
    (classes.contains(Title) || (is_subject && word.starts_with(is_katakana) && speaks()))
        .then_some(length)
}
