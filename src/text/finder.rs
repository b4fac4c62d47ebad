use regex::bytes::Regex;

use super::fold::variants;

/// Searches for any of some words, in any case and script, without folding the text first.
pub struct Finder(Option<Regex>);

impl Finder {
    pub fn new<'w>(words: impl IntoIterator<Item = &'w str>) -> Self {
        let any = |choices: Vec<String>| format!("(?:{})", choices.join("|"));
        let letter = |c| any(variants(c).iter().map(|c| regex::escape(&c.to_string())).collect());
        let words = words.into_iter().map(|word| word.chars().map(letter).collect());
        Self(Regex::new(&any(words.collect())).ok())
    }

    /// False positives are possible: with no words, or too many, the answer is always true.
    pub fn may_be_in(&self, text: &[u8]) -> bool {
        self.0.as_ref().is_none_or(|words| words.is_match(text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_and_script_hide_nothing() {
        let found = |text: &str| Finder::new(["赵烈", "Mara (B.)"]).may_be_in(text.as_bytes());
        assert!(found("是趙烈。") && found("MARA (b.) ran"));
        assert!(!found("赵家的烈酒") && !found("Mara Bx"));
    }
}
