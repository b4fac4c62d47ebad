//! Guesses the characters of chapters that have no facts on file.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::lexicon::{Class, Lexicon};
use crate::text::{Language, fold, is_cjk};

/// How often a name with no surname must stand before speech.
const MIN_SPEECHES: usize = 3;
/// Each candidate costs a pass over the texts, so only this many are weighed for each name wanted.
const CANDIDATES_PER_NAME: usize = 10;

/// Finds Chinese names with no surname, such as 宝玉, by how often they start the clause before a
/// speech.
fn speakers(texts: &[String], language: Language) -> BTreeMap<String, usize> {
    let (lexicon, mut counts) = (Lexicon::of(language), BTreeMap::new());
    let is_word = |text: &str| {
        lexicon.longest(&fold(text)).is_some_and(|(length, classes)| {
            length > 3 || !classes.is_disjoint(Class::Function | Class::Say | Class::Adverb)
        })
    };
    for before in texts.iter().flat_map(|text| text.split_inclusive(['：', ':'])) {
        let clause = before
            .strip_suffix(['：', ':'])
            .and_then(|before| before.rsplit(|c| !is_cjk(c)).next())
            .unwrap_or_default();
        let starts: Vec<_> = clause.char_indices().take(3).map(|(at, _)| at).collect();
        if let [_, second, end] = starts[..]
            && !is_word(&clause[..end])
            && !is_word(&clause[second..end])
        {
            *counts.entry(clause[..end].to_owned()).or_insert(0) += 1;
        }
    }
    counts.retain(|_, count| *count >= MIN_SPEECHES);
    counts
}

/// Up to `limit` likely names, with how often `texts` use each. `acts` counts how often each
/// candidate acts or speaks, and `is_known` says whether a name is on file.
pub fn likely_names(
    mut acts: BTreeMap<String, usize>,
    texts: &[String],
    language: Language,
    is_known: impl Fn(&str) -> bool,
    limit: usize,
) -> Vec<(String, usize)> {
    let uses = |name: &str| texts.iter().map(|text| text.matches(name).count()).sum::<usize>();
    let candidates = limit * CANDIDATES_PER_NAME;
    let mut speakers =
        if language.is_chinese() { speakers(texts, language) } else { BTreeMap::new() };
    speakers.retain(|start, _| !is_known(start));
    for (start, count) in most_frequent(speakers, candidates) {
        let is_part = |name: &String| name.starts_with(&start) && uses(name) * 2 > uses(&start);
        if !acts.keys().any(is_part) {
            *acts.entry(start).or_insert(0) += count;
        }
    }
    let acts = most_frequent(acts, candidates);
    let mut names: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
    for (name, count) in &acts {
        // A name that is cut too long, as 沈砚道 is, is much rarer than its start.
        let third = name.char_indices().nth(2).filter(|_| name.starts_with(is_cjk));
        let start = third.map(|(end, _)| &name[..end]);
        let name = start.filter(|start| uses(start) >= uses(name) * 3).unwrap_or(name);
        names.entry(name).or_insert_with(|| (0, uses(name))).0 += count;
    }
    let mut names = Vec::from_iter(names);
    let max_uses = names.iter().map(|(_, (_, uses))| *uses).max().unwrap_or(0);
    // A common word that once looked like a name is used far more often than it acts.
    names.retain(|(_, (acts, uses))| acts * 25 >= *uses && (*uses > 1 || max_uses < 10));
    names.sort_by_key(|(_, (acts, uses))| Reverse(acts * 4 + uses));
    names.into_iter().take(limit).map(|(name, (_, uses))| (name.to_owned(), uses)).collect()
}

fn most_frequent(counts: BTreeMap<String, usize>, limit: usize) -> Vec<(String, usize)> {
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|(_, count)| Reverse(*count));
    counts.truncate(limit);
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_with_no_surname_is_known_by_its_speeches() {
        let text = "阿萤道：“走。”阿萤笑道：“快。”于是说：“好。”他们说：“不。”".repeat(3);
        let texts = [text];
        let found =
            |known| likely_names(BTreeMap::new(), &texts, Language::Simplified, |_| known, 9);
        assert_eq!((found(false), found(true)), (vec![("阿萤".to_owned(), 6)], vec![]));
    }
}
