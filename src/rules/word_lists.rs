//! The author's lists of words that a publishing site may refuse.

use unicode_normalization::char::is_combining_mark;

use crate::msg;
use crate::prose::{Span, mentions};
use crate::text::{Language, Message, Sketch, fold, is_cjk, to_traditional};

/// A note is a list if its name is one of these, alone or before a hyphen.
const NAMES: [&str; 2] = ["敏感词", "sensitive-words"];
const SEPARATORS: [char; 8] = [',', '，', '、', ';', '；', '|', '｜', '\t'];
/// What follows one of these is the word's replacement.
const ARROWS: [&str; 4] = ["=", "＝", "→", "->"];
const MAX_COLUMNS: usize = 3;
/// In characters. Anything longer is a remark.
const MAX_WORD_LEN: usize = 50;

/// Each list's name and text.
#[derive(Default)]
pub struct WordLists(pub Vec<(String, String)>);

/// A listed word that a text has.
pub struct WordUse {
    pub word: String,
    pub list: String,
    pub places: Vec<Span>,
}

impl WordUse {
    pub fn message(&self) -> Message {
        msg!("word-sensitive", word = &self.word, list = &self.list, count = self.places.len())
    }
}

impl WordLists {
    pub fn is_list(note: &str) -> bool {
        let note = fold(note);
        let mut rests = NAMES.iter().filter_map(|name| note.strip_prefix(name));
        rests.any(|rest| rest.is_empty() || rest.starts_with('-'))
    }

    /// The name of the note that holds the list called `name`.
    pub fn note_for(name: &str, language: Language) -> String {
        let [chinese, english] = NAMES;
        match language {
            _ if Self::is_list(name) => name.to_owned(),
            Language::Simplified => format!("{chinese}-{name}"),
            Language::Traditional => format!("{}-{name}", to_traditional(chinese)),
            Language::English | Language::Japanese => format!("{english}-{name}"),
        }
    }

    /// The words of a list: one on each line, or several with a separator between them.
    pub fn words(list: &str) -> impl Iterator<Item = &str> {
        let lines = list.lines().map(str::trim).filter(|line| !line.starts_with('#'));
        lines.flat_map(|line| {
            let mut words = Vec::from_iter(Self::entries(line));
            // In a short row, a number beside a word is the row's own, or a level.
            let has_letter = |word: &&str| word.contains(char::is_alphabetic);
            if words.len() <= MAX_COLUMNS && words.iter().any(has_letter) {
                words.retain(has_letter);
            }
            words
        })
    }

    fn entries(line: &str) -> impl Iterator<Item = &str> {
        let entries = line.split(SEPARATORS).map(|entry| {
            let ends = ARROWS.iter().filter_map(|arrow| entry.find(arrow));
            &entry[..ends.min().unwrap_or(entry.len())]
        });
        // An English entry may be a phrase, and Chinese has no use for a space but to separate.
        let words = entries.flat_map(|entry| {
            let is_spaced = !entry.contains(is_cjk);
            entry.split(move |c: char| c.is_whitespace() && !is_spaced)
        });
        let is_padding = |c: char| !c.is_alphanumeric() && !is_combining_mark(c);
        let words = words.map(move |word| word.trim_matches(is_padding));
        words.filter(|word| (1..=MAX_WORD_LEN).contains(&word.chars().count()))
    }

    /// In the order of their first use. A word that several lists have goes by the first.
    pub fn uses_in(&self, text: &str) -> Vec<WordUse> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let sketch = Sketch::of(&[text]);
        let listed =
            self.0.iter().flat_map(|(name, list)| Self::words(list).map(move |word| (word, name)));
        let mut listed = Vec::from_iter(listed.filter(|(word, _)| sketch.may_have(word)));
        listed.sort_by_cached_key(|(word, _)| fold(word));
        listed.dedup_by_key(|(word, _)| fold(word));
        let words = Vec::from_iter(listed.iter().map(|(word, _)| word.to_lowercase()).zip(0..));
        let mut uses = Vec::from_iter(listed.into_iter().map(|(word, list)| WordUse {
            word: word.to_owned(),
            list: list.clone(),
            places: Vec::new(),
        }));
        for found in mentions::<usize>(text, &words) {
            if let Some(used) = found.person.and_then(|index| uses.get_mut(index)) {
                used.places.push(found.span);
            }
        }
        uses.retain(|used| !used.places.is_empty());
        uses.sort_by_key(|used| used.places.first().map(|place| place.start));
        uses
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_read_however_its_words_are_set_apart() {
        let list =
            "# 平台\n赌场\n- 私盐、走私， 黑市 暗桩\n3,\"loaded dice\"\n砒霜=药|鸩酒→酒\n---\n404";
        let expected =
            ["赌场", "私盐", "走私", "黑市", "暗桩", "loaded dice", "砒霜", "鸩酒", "404"];
        assert_eq!(Vec::from_iter(WordLists::words(list)), expected);
        assert_eq!(Vec::from_iter(WordLists::words("“risque\u{301}”")), ["risque\u{301}"]);
    }

    #[test]
    fn only_a_note_named_as_a_list_is_one() {
        assert!(
            ["敏感词", "敏感詞-起點", "Sensitive-Words-rr"].into_iter().all(WordLists::is_list)
        );
        assert!(!["敏感词怎么避", "词", ""].into_iter().any(WordLists::is_list));
    }
}
