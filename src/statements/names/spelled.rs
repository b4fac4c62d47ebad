//! In English and Japanese, capitals or a change of script show where a name starts and ends.

use std::collections::HashSet;

use super::Candidates;
use crate::prose::Class::*;
use crate::prose::{Lexicon, is_spaced};
use crate::statements::vocabulary::Vocabulary;
use crate::text::{Language, is_cjk, is_kana, is_katakana};

/// In words.
const MAX_ENGLISH_LEN: usize = 3;
/// In characters.
const MAX_JAPANESE_LEN: usize = 12;
/// How many characters after a Japanese subject its verb is looked for.
const VERB_REACH: usize = 16;

pub fn candidates<'t>(text: &str, folded: &'t str, language: Language) -> Candidates<'t> {
    let (mut found, mut from) = (Candidates::new(), 0);
    let in_lower_case: HashSet<&str> =
        text.split(|c| !is_spaced(c)).filter(|word| word.starts_with(char::is_lowercase)).collect();
    for (at, _) in text.char_indices() {
        let name = match language {
            _ if at < from => None,
            Language::English => english(text, folded, at, &in_lower_case),
            _ => japanese(folded, at, Lexicon::of(language)),
        };
        if let Some((length, acts)) = name {
            from = at + length;
            *found.entry(&folded[at..from]).or_default() += u32::from(acts);
        }
    }
    found
}

/// The length of the name at `at`, and whether it acts there.
fn english(
    text: &str,
    folded: &str,
    at: usize,
    in_lower_case: &HashSet<&str>,
) -> Option<(usize, bool)> {
    let (words, lexicon) = (Vocabulary::of(Language::English), Lexicon::of(Language::English));
    if !text[at..].starts_with(char::is_uppercase) || text[..at].ends_with(is_spaced) {
        return None;
    }
    let word_at = |from: usize| {
        let rest = &text[from..];
        let word = &rest[..rest.find(|c| !is_spaced(c)).unwrap_or(rest.len())];
        let lower = &folded[from..from + word.len()];
        let is_common = !lexicon
            .classes(lower)
            .is_disjoint(Function | Person | Leader | Adverb | Negation | If | Guess | Closes);
        let is_name = word.starts_with(char::is_uppercase) && word.ends_with(char::is_lowercase);
        (is_name && !is_common && !words.names.never.has(lower)).then_some(from + word.len())
    };
    let next_word = |&end: &usize| word_at(end + text[end..].strip_prefix(' ').map(|_| 1)?);
    let end = std::iter::successors(word_at(at), next_word).take(MAX_ENGLISH_LEN).last()?;
    let (before, after) =
        (folded[..at].trim_end_matches(' '), folded[end..].trim_start_matches(' '));
    let previous = before.rsplit(|c| !is_spaced(c)).next().unwrap_or_default();
    let verb = lexicon.longest(after).map_or(Default::default(), |(_, word)| word);
    let acts = !verb.is_disjoint(Say | React | Think | See)
        || words.names.deeds.starts(after)
        || lexicon.classes(previous).contains(Title)
        || (lexicon.classes(previous).contains(Say)
            && before[..before.len() - previous.len()].trim_end().ends_with(['"', '”', '’', '\'']));
    // Any word has a capital at the start of a sentence.
    let is_inside = before.ends_with(is_spaced) || before.ends_with(',');
    (is_inside || (acts && !in_lower_case.contains(&folded[at..end]))).then_some((end - at, acts))
}

/// Katakana or kanji before an honorific, or as the subject of speech.
fn japanese(folded: &str, at: usize, lexicon: &Lexicon) -> Option<(usize, bool)> {
    let is_kanji: fn(char) -> bool = |c| is_cjk(c) && !is_kana(c);
    let rest = &folded[at..];
    let script = [is_katakana, is_kanji].into_iter().find(|script| rest.starts_with(script))?;
    if folded[..at].ends_with(script) {
        return None;
    }
    let (name, after) = rest.split_at(rest.find(|c| !script(c))?);
    if !(2..=MAX_JAPANESE_LEN).contains(&name.chars().count()) || !lexicon.classes(name).is_empty()
    {
        return None;
    }
    let (_, next) = lexicon.longest(after)?;
    let clause = after.char_indices().take(VERB_REACH).take_while(|(_, c)| !"。「\n".contains(*c));
    let mut verbs = clause.filter_map(|(at, _)| lexicon.longest(&after[at..]));
    let speaks =
        !next.is_disjoint(Topic | Agent) && verbs.any(|(_, verb)| !verb.is_disjoint(Say | React));
    (next.contains(Title) || speaks).then_some((name.len(), true))
}
