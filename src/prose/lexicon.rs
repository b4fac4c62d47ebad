//! What the parser knows about each language. The words themselves are in `lexicons/`.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use serde::Deserialize;

use super::Span;
use crate::text::{Language, fold, fold_in_place};

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Lexicon {
    pub pronouns: Words,
    /// Words that carry no content of a statement.
    pub function_words: Words,
    pub speech_verbs: Words,
    /// Words that only end like a speech verb.
    pub not_speech: Words,
    /// What may stand between the start of a clause and its subject's name.
    pub leaders: Words,
    /// What may follow a name and still mean that person.
    pub honorifics: Words,
    /// What may stand between a subject and its speech verb.
    pub manner: Words,
    /// Words that open a predicate which only someone present can be the subject of.
    pub actions: Words,
    /// Actions whose object may be a long noun phrase.
    pub addressing: Words,
    /// After a name, these show that the clause is not about that person acting.
    pub not_acting: Words,
    /// Suspend the present in their own sentence.
    pub sentence_frames: Cues,
    /// Suspend the present in their own sentence and the next.
    pub passing_frames: Cues,
    /// Open a dream or a memory that may go on for paragraphs.
    pub scene_frames: Cues,
    pub scene_ends: Cues,
    /// Phrases in which a cue means nothing: "at once".
    pub idioms: Cues,
    /// Say afterwards that what went before was not real.
    pub awakenings: Cues,
}

impl Lexicon {
    pub fn of(language: Language) -> &'static Self {
        static CHINESE: LazyLock<Lexicon> =
            LazyLock::new(|| read(include_str!("lexicons/zh.toml")));
        static ENGLISH: LazyLock<Lexicon> =
            LazyLock::new(|| read(include_str!("lexicons/en.toml")));
        static JAPANESE: LazyLock<Lexicon> =
            LazyLock::new(|| read(include_str!("lexicons/ja.toml")));
        match language {
            Language::Simplified | Language::Traditional => &CHINESE,
            Language::English => &ENGLISH,
            Language::Japanese => &JAPANESE,
        }
    }
}

/// A lexicon that does not parse is empty, which the tests below forbid.
fn read(source: &str) -> Lexicon {
    toml::from_str(source).unwrap_or_default()
}

/// Whether `name` is only a pronoun: 他 names nobody.
pub fn is_pronoun(name: &str, language: Language) -> bool {
    Lexicon::of(language).pronouns.contains(fold(name).trim())
}

/// The folded words that a statement cannot be made without, in whatever order.
pub fn key_words(statement: &str, language: Language) -> Vec<String> {
    let (folded, function_words) = (fold(statement), &Lexicon::of(language).function_words);
    let unspaced = function_words.iter().filter(|word| !word.starts_with(is_latin));
    let spaced = unspaced.fold(folded, |text, word| text.replace(word, " "));
    let words = spaced.split(|c: char| !c.is_alphanumeric());
    words
        .filter(|word| !word.is_empty() && !function_words.contains(word))
        .map(str::to_owned)
        .collect()
}

/// Folded words, the longest first. In the files, an underscore stands for a space.
#[derive(Debug, Default, Deserialize)]
#[serde(from = "String")]
pub struct Words(Vec<String>);

impl From<String> for Words {
    fn from(source: String) -> Self {
        let mut words: Vec<_> =
            source.split_whitespace().map(|word| fold_in_place(word).replace('_', " ")).collect();
        words.sort_by_key(|word| std::cmp::Reverse(word.len()));
        Self(words)
    }
}

impl Words {
    fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub fn contains(&self, text: &str) -> bool {
        self.iter().any(|word| word == text)
    }

    /// What follows the longest of these words that starts `text`.
    pub fn strip_prefix<'a>(&self, text: &'a str) -> Option<&'a str> {
        let whole = |rest: &&str| {
            !(text.starts_with(is_latin)
                && rest.starts_with(|c| is_latin(c) || c == '\'' || c == '’'))
        };
        self.iter().filter_map(|word| text.strip_prefix(word)).find(whole)
    }

    /// What precedes the longest of these words that ends `text`.
    pub fn strip_suffix<'a>(&self, text: &'a str) -> Option<&'a str> {
        let whole = |rest: &&str| !(text.ends_with(is_latin) && rest.ends_with(is_latin));
        self.iter().filter_map(|word| text.strip_suffix(word)).find(whole)
    }
}

/// Words to look for anywhere in a text.
#[derive(Debug, Default, Deserialize)]
#[serde(from = "Words")]
pub struct Cues(Option<AhoCorasick>);

impl From<Words> for Cues {
    fn from(words: Words) -> Self {
        Self(AhoCorasick::builder().kind(Some(AhoCorasickKind::ContiguousNFA)).build(words.0).ok())
    }
}

impl Cues {
    /// In order. A Latin word counts only whole.
    pub fn find(&self, folded: &str) -> Vec<Span> {
        let hits = self.0.iter().flat_map(|automaton| automaton.find_overlapping_iter(folded));
        let whole = hits.filter(|hit| {
            let joined = folded[..hit.start()].ends_with(is_latin)
                || folded[hit.end()..].starts_with(is_latin);
            !(joined && folded[hit.range()].starts_with(is_latin))
        });
        let mut spans: Vec<Span> = whole.map(|hit| hit.range()).collect();
        spans.sort_unstable_by_key(|span| span.start);
        spans
    }
}

fn is_latin(c: char) -> bool {
    c.is_ascii_alphabetic()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_lexicon_parses() {
        for (language, pronoun) in [
            (Language::Traditional, "他們"),
            (Language::English, "She"),
            (Language::Japanese, "彼女"),
        ] {
            assert!(is_pronoun(pronoun, language), "{language}");
        }
    }
}
