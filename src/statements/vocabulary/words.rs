//! A list of words, each with a meaning, that can be looked for at either end of a text or inside it.

use std::cmp::Reverse;
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, MatchKind};
use foldhash::{HashMap, HashSet};
use serde::Deserialize;

use crate::prose::{Span, expand, is_spaced};
use crate::text::fold_in_place;

/// Of several words that fit, the longest is taken. A spaced word counts only whole.
#[derive(Deserialize)]
#[serde(from = "Source<T>", bound = "T: Deserialize<'de> + Clone + Default")]
pub struct Words<T = ()> {
    entries: Vec<(String, T)>,
    by_first: HashMap<char, Vec<usize>>,
    by_last: HashMap<char, Vec<usize>>,
    finder: OnceLock<Option<AhoCorasick>>,
}

/// Either a list of words, or pairs of a meaning and its list.
#[derive(Deserialize)]
#[serde(untagged)]
enum Source<T> {
    List(String),
    Meanings(Vec<(T, String)>),
}

impl<T: Clone + Default> From<Source<T>> for Words<T> {
    fn from(source: Source<T>) -> Self {
        let lists = match source {
            Source::List(list) => vec![(T::default(), list)],
            Source::Meanings(lists) => lists,
        };
        let mut words = Self::default();
        for (meaning, list) in lists {
            let list = fold_in_place(&list);
            let forms = list.split_whitespace().flat_map(expand).filter(|form| !form.is_empty());
            words.entries.extend(forms.map(|form| (form, meaning.clone())));
        }
        words.entries.sort_by_key(|(word, _)| Reverse(word.len()));
        for (index, (word, _)) in words.entries.iter().enumerate() {
            let ends = [
                (&mut words.by_first, word.chars().next()),
                (&mut words.by_last, word.chars().last()),
            ];
            for (table, c) in ends {
                table.entry(c.unwrap_or_default()).or_default().push(index);
            }
        }
        words
    }
}

impl<T> Default for Words<T> {
    fn default() -> Self {
        let (by_first, by_last) = Default::default();
        Self { entries: Vec::new(), by_first, by_last, finder: OnceLock::new() }
    }
}

impl<T> Words<T> {
    /// The rest of `text` after the word that starts it, and that word's meaning.
    pub fn strip_first<'t>(&self, text: &'t str) -> Option<(&'t str, &T)> {
        self.by_first.get(&text.chars().next()?)?.iter().find_map(|&index| {
            let (word, meaning) = &self.entries[index];
            let rest = text.strip_prefix(word).filter(|rest| !are_joined(word, rest))?;
            Some((rest, meaning))
        })
    }

    /// The rest of `text` before the word that ends it, and that word's meaning.
    pub fn strip_last<'t>(&self, text: &'t str) -> Option<(&'t str, &T)> {
        self.by_last.get(&text.chars().next_back()?)?.iter().find_map(|&index| {
            let (word, meaning) = &self.entries[index];
            let rest = text.strip_suffix(word).filter(|rest| !are_joined(rest, word))?;
            Some((rest, meaning))
        })
    }

    pub fn starts(&self, text: &str) -> bool {
        self.strip_first(text).is_some()
    }

    pub fn ends(&self, text: &str) -> bool {
        self.strip_last(text).is_some()
    }

    pub fn get(&self, word: &str) -> Option<&T> {
        self.strip_first(word).filter(|(rest, _)| rest.is_empty()).map(|(_, meaning)| meaning)
    }

    pub fn has(&self, word: &str) -> bool {
        self.get(word).is_some()
    }

    /// `text` without any of the words, or spaces, at its start.
    pub fn trim_start<'t>(&self, mut text: &'t str) -> &'t str {
        while let Some((rest, _)) = self.strip_first(text.trim_start()) {
            text = rest;
        }
        text.trim_start()
    }

    /// `text` without any of the words, or spaces, at its end.
    pub fn trim_end<'t>(&self, mut text: &'t str) -> &'t str {
        while let Some((rest, _)) = self.strip_last(text.trim_end()) {
            text = rest;
        }
        text.trim_end()
    }

    /// Each of the words in `text`, in order.
    pub fn find<'w>(&'w self, text: &'w str) -> impl Iterator<Item = (Span, &'w T)> {
        let finder = self.finder.get_or_init(|| {
            let words = self.entries.iter().map(|(word, _)| word);
            AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(words).ok()
        });
        finder.iter().flat_map(move |finder| finder.find_iter(text)).filter_map(|found| {
            let (word, meaning) = &self.entries[found.pattern().as_usize()];
            let is_part =
                are_joined(&text[..found.start()], word) || are_joined(word, &text[found.end()..]);
            (!is_part).then_some((found.range(), meaning))
        })
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.find(text).next().is_some()
    }
}

/// Single characters, written in a row.
#[derive(Default, Deserialize)]
#[serde(from = "String")]
pub struct Characters(HashSet<char>);

impl From<String> for Characters {
    fn from(characters: String) -> Self {
        Self(characters.chars().collect())
    }
}

impl Characters {
    pub fn contains(&self, c: char) -> bool {
        self.0.contains(&c)
    }
}

fn are_joined(left: &str, right: &str) -> bool {
    left.ends_with(is_spaced) && right.starts_with(is_spaced)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_whole_word_is_taken_at_either_end_and_inside() {
        let words =
            Words::from(Source::Meanings(vec![(1, "day 天".into()), (2, "day_off 半天".into())]));
        assert_eq!(words.strip_first("day off, then"), Some((", then", &2)));
        assert_eq!(words.strip_last("等了半天"), Some(("等了", &2)));
        assert!(!words.starts("daylight") && !words.ends("today") && !words.is_in("todays"));
        assert_eq!(Vec::from_iter(words.find("a day, 天")), [(2..5, &1), (7..10, &1)]);
    }
}
