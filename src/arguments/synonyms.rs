//! Other words for keys and values. They are in `synonyms.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::text::name_key;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Synonyms {
    pub wrappers: Spellings,
    pub derived: Spellings,
    pub nothing: Spellings,
    keys: BTreeMap<String, Spellings>,
    values: BTreeMap<String, Spellings>,
}

pub static SYNONYMS: LazyLock<Synonyms> =
    LazyLock::new(|| toml::from_str(include_str!("synonyms.toml")).unwrap_or_default());

/// Words as [`name_key`] folds them.
#[derive(Default, Deserialize)]
#[serde(from = "String")]
pub struct Spellings(Vec<String>);

impl From<String> for Spellings {
    fn from(words: String) -> Self {
        Self(words.split_whitespace().map(name_key).collect())
    }
}

impl Spellings {
    pub fn contains(&self, folded: &str) -> bool {
        self.0.iter().any(|word| word == folded)
    }
}

impl Synonyms {
    pub fn is_for_key(&self, folded: &str, key: &str) -> bool {
        self.keys.get(key).is_some_and(|words| words.contains(folded))
    }

    pub fn is_for_value(&self, folded: &str, value: &str) -> bool {
        self.values.get(value).is_some_and(|words| words.contains(folded))
    }
}

/// Whether `folded` is `word` with a plural added or dropped, or with one typo. A typo counts only
/// in a word that is too long to become another word.
pub fn is_misspelling(folded: &str, word: &str) -> bool {
    let word = name_key(word);
    let plural = |long: &str, short: &str| long.strip_suffix('s') == Some(short);
    // The distance is slow to work out, and a key may be of any length.
    let is_as_long = folded.len().abs_diff(word.len()) <= char::MAX.len_utf8();
    plural(folded, &word)
        || plural(&word, folded)
        || (word.len() >= 5 && is_as_long && strsim::osa_distance(folded, &word) == 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_misspelling_is_one_slip_of_any_width() {
        for slip in ["evidnece", "evidenc", "evidences", "evidence𠀀"] {
            assert!(is_misspelling(slip, "evidence"), "{slip}");
        }
        assert!(!is_misspelling("evidently", "evidence") && !is_misspelling("nome", "name"));
    }
}
