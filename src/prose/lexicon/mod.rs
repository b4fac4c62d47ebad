//! What the parser knows about each language. The words themselves are in the TOML files here.

mod classes;
mod spelling;

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use foldhash::HashMap;
use regex::Regex;
use serde::Deserialize;

pub use classes::{Class, Classes};

use crate::text::{Language, fold, fold_in_place, is_cjk};

/// What takes more than a list of words to find. The expressions are matched against folded text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pattern {
    NotBut,
    ThisMoment,
    Senses,
    Adjectives,
    Epiphany,
    ExplainedGesture,
    SummingUp,
    Indescribable,
    Simile,
    StockPhrase,
    AbstractNoun,
    ChapterReference,
    Planning,
    CastLabel,
    ForbiddenLabel,
    LengthLabel,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Source {
    words: BTreeMap<Class, String>,
    patterns: BTreeMap<Pattern, String>,
}

pub struct Lexicon {
    /// The start of a longer word is here too, with no classes, so that a search knows to go on.
    words: HashMap<Box<str>, Classes>,
    patterns: BTreeMap<Pattern, (String, OnceLock<Option<Regex>>)>,
}

impl Lexicon {
    pub fn of(language: Language) -> &'static Self {
        static CHINESE: LazyLock<Lexicon> =
            LazyLock::new(|| Lexicon::read(include_str!("zh.toml")));
        static ENGLISH: LazyLock<Lexicon> =
            LazyLock::new(|| Lexicon::read(include_str!("en.toml")));
        static JAPANESE: LazyLock<Lexicon> =
            LazyLock::new(|| Lexicon::read(include_str!("ja.toml")));
        match language {
            Language::Simplified | Language::Traditional => &CHINESE,
            Language::English => &ENGLISH,
            Language::Japanese => &JAPANESE,
        }
    }

    /// A lexicon that does not parse is empty, which the tests below forbid.
    fn read(source: &str) -> Self {
        let source: Source = toml::from_str(source).unwrap_or_default();
        let mut words: HashMap<Box<str>, Classes> = HashMap::default();
        for (class, list) in source.words {
            for word in fold_in_place(&list).split_whitespace().flat_map(spelling::expand) {
                for end in unit_ends(&word) {
                    words.entry(word[..end].into()).or_default();
                }
                *words.entry(word.into()).or_default() |= class.with_implied();
            }
        }
        let lazy = |(pattern, text): (Pattern, String)| (pattern, (text, OnceLock::new()));
        Self { words, patterns: source.patterns.into_iter().map(lazy).collect() }
    }

    pub fn classes(&self, word: &str) -> Classes {
        self.words.get(word).copied().unwrap_or_default()
    }

    /// The length and classes of the longest word that starts `folded`.
    pub fn longest(&self, folded: &str) -> Option<(usize, Classes)> {
        let known =
            unit_ends(folded).map_while(|end| Some((end, *self.words.get(&folded[..end])?)));
        known.filter(|(_, classes)| !classes.is_empty()).last()
    }

    /// `None` if the language has no such pattern. In the files, a line end separates choices.
    pub fn pattern(&self, pattern: Pattern) -> Option<&Regex> {
        let (source, compiled) = self.patterns.get(&pattern)?;
        let compile = || {
            let choices = fold_in_place(source.trim()).replace('\n', "|");
            Regex::new(&format!("(?m){}", choices.replace(r"\b", r"(?-u:\b)"))).ok()
        };
        compiled.get_or_init(compile).as_ref()
    }
}

/// Whether `c` is a letter or digit of a script that puts spaces between its words.
pub fn is_spaced(c: char) -> bool {
    c.is_ascii_alphanumeric() || (!is_cjk(c) && !matches!(c, '，' | '。') && c.is_alphanumeric())
}

/// Where each unit of `text` ends. A unit is a spaced word, or any other single character.
pub fn unit_ends(text: &str) -> impl Iterator<Item = usize> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let rest = &text[end..];
        let first = rest.chars().next()?;
        end += match is_spaced(first) {
            true => rest.find(|c| !is_spaced(c)).unwrap_or(rest.len()),
            false => first.len_utf8(),
        };
        Some(end)
    })
}

/// Whether `name` is only a pronoun: 他 names nobody.
pub fn is_pronoun(name: &str, language: Language) -> bool {
    Lexicon::of(language).classes(fold(name).trim()).contains(Class::Pronoun)
}

/// The folded words that a statement cannot be made without, in whatever order.
pub fn key_words(statement: &str, language: Language) -> Vec<String> {
    let (folded, lexicon) = (fold(statement), Lexicon::of(language));
    let (mut words, mut rest) = (vec![String::new()], folded.as_str());
    while let Some(unit) = unit_ends(rest).next() {
        let (length, classes) = lexicon.longest(rest).unwrap_or((unit, Classes::empty()));
        let (word, after) = rest.split_at(length);
        match words.last_mut() {
            Some(last)
                if !classes.contains(Class::Function)
                    && word.starts_with(char::is_alphanumeric) =>
            {
                last.push_str(word);
            }
            _ => words.push(String::new()),
        }
        rest = after;
    }
    words.iter().flat_map(|word| word.split_whitespace()).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_lexicon_parses_and_its_patterns_compile() {
        for source in [include_str!("zh.toml"), include_str!("en.toml"), include_str!("ja.toml")] {
            toml::from_str::<Source>(source).unwrap();
            let lexicon = Lexicon::read(source);
            for pattern in lexicon.patterns.keys() {
                assert!(lexicon.pattern(*pattern).is_some(), "{pattern:?}");
            }
            assert_eq!(lexicon.words.keys().find(|word| word.contains(['{', '}', '~'])), None);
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

    #[test]
    fn key_words_leave_out_the_grammar() {
        assert_eq!(key_words("城主其实是内奸", Language::Simplified), ["城主", "内奸"]);
        assert_eq!(key_words("The warden is a spy.", Language::English), ["warden", "spy"]);
    }
}
