//! What the parser knows about each language. The words themselves are in the TOML files here.

mod classes;
mod key_words;
mod patterns;
mod shorthand;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{LazyLock, OnceLock};

use foldhash::HashMap;
use regex::Regex;
use serde::Deserialize;

pub use classes::{Class, Classes};
pub use key_words::{everyday_words, grammar_words, is_pronoun, key_words};
pub use patterns::Pattern;
pub use shorthand::expand;

use crate::text::{Language, fold_in_place, is_cjk, is_letter};

pub const SOURCES: [&str; 3] =
    [include_str!("zh.toml"), include_str!("en.toml"), include_str!("ja.toml")];

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Source {
    words: BTreeMap<Class, String>,
    patterns: BTreeMap<Pattern, String>,
}

pub struct Lexicon {
    /// A trie of the words: from a node and a character to the next node.
    edges: HashMap<(u32, char), u32>,
    /// For each node, an index into `class_sets`, which is 0 where no word ends.
    nodes: Vec<u16>,
    /// Each set of classes that some word has.
    class_sets: Vec<Classes>,
    patterns: BTreeMap<Pattern, (String, OnceLock<Option<Regex>>)>,
}

impl Lexicon {
    pub fn of(language: Language) -> &'static Self {
        static CHINESE: LazyLock<Lexicon> = LazyLock::new(|| Lexicon::read(SOURCES[0]));
        static ENGLISH: LazyLock<Lexicon> = LazyLock::new(|| Lexicon::read(SOURCES[1]));
        static JAPANESE: LazyLock<Lexicon> = LazyLock::new(|| Lexicon::read(SOURCES[2]));
        match language {
            Language::Simplified | Language::Traditional => &CHINESE,
            Language::English => &ENGLISH,
            Language::Japanese => &JAPANESE,
        }
    }

    /// A file that does not parse gives an empty lexicon. The tests below catch that.
    fn read(source: &str) -> Self {
        let source: Source = toml::from_str(source).unwrap_or_default();
        let (mut edges, mut classes) = (HashMap::default(), vec![Classes::empty()]);
        for (class, list) in source.words {
            for word in fold_in_place(&list).split_whitespace().flat_map(shorthand::expand) {
                let node = word.chars().fold(0, |node, c| {
                    *edges.entry((node, c)).or_insert_with(|| {
                        classes.push(Classes::empty());
                        classes.len() as u32 - 1
                    })
                });
                classes[node as usize] |= class.with_implied();
            }
        }
        let class_sets: Vec<Classes> =
            classes.iter().copied().collect::<BTreeSet<_>>().into_iter().collect();
        let nodes =
            classes.iter().map(|set| class_sets.binary_search(set).unwrap_or(0) as u16).collect();
        let lazy = |(pattern, text): (Pattern, String)| (pattern, (text, OnceLock::new()));
        Self { edges, nodes, class_sets, patterns: source.patterns.into_iter().map(lazy).collect() }
    }

    pub fn classes(&self, word: &str) -> Classes {
        self.longest(word)
            .filter(|(length, _)| *length == word.len())
            .map_or(Classes::empty(), |(_, classes)| classes)
    }

    /// The length and classes of the longest word that starts `folded`. A spaced word counts only whole.
    pub fn longest(&self, folded: &str) -> Option<(usize, Classes)> {
        let (mut node, mut found) = (0, None);
        for (at, c) in folded.char_indices() {
            let Some(&next) = self.edges.get(&(node, c)) else { break };
            let (kind, end) = (self.nodes[next as usize], at + c.len_utf8());
            if kind != 0 && !(is_spaced(c) && folded[end..].starts_with(is_spaced)) {
                found = Some((end, kind));
            }
            node = next;
        }
        found.map(|(length, kind)| (length, self.class_sets[usize::from(kind)]))
    }

    /// `None` if the language has no such pattern.
    pub fn pattern(&self, pattern: Pattern) -> Option<&Regex> {
        let (source, compiled) = self.patterns.get(&pattern)?;
        compiled.get_or_init(|| compile_pattern(&format!("(?m){}", source.trim()))).as_ref()
    }
}

/// Compiles an expression of a language file, for folded text. A line end separates choices.
pub fn compile_pattern(source: &str) -> Option<Regex> {
    let choices = fold_in_place(source.trim()).replace('\n', "|");
    // A word boundary in Unicode keeps the regex from its fast engine.
    Regex::new(&choices.replace(r"\b", r"(?-u:\b)")).ok()
}

/// Whether `c` is a letter or digit of a script that puts spaces between its words.
#[inline]
pub fn is_spaced(c: char) -> bool {
    c.is_ascii_alphanumeric() || (!c.is_ascii() && !is_cjk(c) && is_letter(c))
}

/// The length of the spaced word that starts `text`, or else of its first character.
pub fn unit_length(text: &str) -> Option<usize> {
    let first = text.chars().next()?;
    Some(if is_spaced(first) {
        text.find(|c| !is_spaced(c)).unwrap_or(text.len())
    } else {
        first.len_utf8()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_lexicon_parses_and_its_patterns_compile() {
        for source in SOURCES {
            toml::from_str::<Source>(source).unwrap();
            let lexicon = Lexicon::read(source);
            for pattern in lexicon.patterns.keys() {
                assert!(lexicon.pattern(*pattern).is_some(), "{pattern:?}");
            }
            assert_eq!(lexicon.edges.keys().find(|(_, c)| "{}~".contains(*c)), None);
            assert!(lexicon.class_sets[0].is_empty());
        }
    }

    #[test]
    fn the_longest_whole_word_is_found() {
        let english = Lexicon::of(Language::English);
        assert_eq!(english.longest("right hand.").map(|(length, _)| length), Some(10));
        assert_eq!(english.longest("hexagon"), None);
        assert!(is_pronoun("他們", Language::Traditional));
        assert!(is_pronoun("彼女", Language::Japanese));
    }
}
