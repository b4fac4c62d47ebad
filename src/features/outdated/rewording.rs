//! The words that a rewrite puts in the place of others, within a sentence that otherwise stays.

use std::collections::HashSet;

use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::prose::sentences;
use crate::text::{is_letter, pattern};

/// With more changed sentences than this, the chapter is told anew, and is not corrected.
const MAX_CHANGED: usize = 40;
/// In tokens.
const MAX_SENTENCE_LEN: usize = 200;
const MAX_REPLACED_LEN: usize = 5;
const CONTEXT_LEN: usize = 2;

// A figure with its unit, a spelled word, or one character.
pattern!(
    TOKEN,
    r"[0-9.零〇一二两兩三四五六七八九十百千万萬]*[0-9零〇一二两兩三四五六七八九十百千万萬][个個]?\p{Han}?|\p{Latin}+|\S"
);

#[derive(Debug, PartialEq)]
pub struct Rewording {
    pub was: String,
    pub now: String,
    /// Another text must have one of these to be about the same thing.
    pub phrases: Vec<String>,
}

pub fn between(old: &str, new: &str) -> Vec<Rewording> {
    let (gone, come) = (only_in(old, new), only_in(new, old));
    if gone.is_empty() || gone.len() > MAX_CHANGED || come.len() > MAX_CHANGED * 2 {
        return Vec::new();
    }
    let come = Vec::from_iter(come.into_iter().map(Tokens::of));
    let mut found = Vec::new();
    for before in gone.into_iter().map(Tokens::of) {
        let known: HashSet<_> = before.words.iter().collect();
        let shared = |it: &&Tokens<'_>| it.words.iter().filter(|word| known.contains(word)).count();
        let after =
            come.iter().max_by_key(shared).filter(|it| shared(it) * 2 >= before.words.len());
        found.extend(after.into_iter().flat_map(|after| before.replaced_in(after)));
    }
    found
}

pub fn is_numeral(c: char) -> bool {
    c.is_ascii_digit() || "零〇一二两兩三四五六七八九十百千万萬".contains(c)
}

fn only_in<'t>(text: &'t str, other: &str) -> Vec<&'t str> {
    let known: HashSet<_> = sentences(other).map(str::trim).collect();
    sentences(text).map(str::trim).filter(|sentence| !known.contains(sentence)).collect()
}

struct Tokens<'t> {
    text: &'t str,
    words: Vec<&'t str>,
    starts: Vec<usize>,
}

impl<'t> Tokens<'t> {
    fn of(text: &'t str) -> Self {
        let found = TOKEN.find_iter(text).take(MAX_SENTENCE_LEN);
        let (words, starts) = found.map(|word| (word.as_str(), word.start())).unzip();
        Self { text, words, starts }
    }

    /// `count` tokens from `first` on, if there are so many and none is punctuation.
    fn phrase(&self, first: usize, count: usize) -> Option<&'t str> {
        let words = self.words.get(first..first + count)?;
        let last = (first + count).checked_sub(1)?;
        let phrase =
            self.text.get(*self.starts.get(first)?..self.starts[last] + self.words[last].len());
        phrase.filter(|_| words.iter().all(|word| word.contains(is_letter)))
    }

    fn replaced_in(&self, after: &Self) -> Vec<Rewording> {
        let rewording = |op| {
            let DiffOp::Replace { old_index, old_len, new_index, new_len } = op else {
                return None;
            };
            let (was, now) = (self.phrase(old_index, old_len)?, after.phrase(new_index, new_len)?);
            let starts =
                [old_index.checked_sub(CONTEXT_LEN), Some(old_index)].into_iter().flatten();
            let mut phrases = Vec::from_iter(
                starts.filter_map(|first| self.phrase(first, old_len + CONTEXT_LEN)),
            );
            // A figure such as 八百块 is rare enough by itself.
            if was.chars().take(2).all(is_numeral) && was.chars().count() > 2 {
                phrases = vec![was];
            }
            let phrases = phrases.into_iter().map(str::to_owned).collect();
            (old_len.max(new_len) <= MAX_REPLACED_LEN && was.chars().count() > 1)
                .then(|| Rewording { was: was.to_owned(), now: now.to_owned(), phrases })
        };
        let changes = capture_diff_slices(Algorithm::Myers, &self.words, &after.words);
        changes.into_iter().filter_map(rewording).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(old: &str, new: &str) -> Vec<String> {
        let line = |it: Rewording| format!("{}>{} {}", it.was, it.now, it.phrases.join("/"));
        between(old, new).into_iter().map(line).collect()
    }

    #[test]
    fn each_replacement_comes_with_the_words_beside_it() {
        assert_eq!(
            read(
                "天亮了。他是船行的账房，三十二岁，答应三天之内还钱。",
                "天亮了。他是船行的掌柜，四十五岁，答应七天之内还钱。"
            ),
            ["账房>掌柜 行的账房", "三十二岁>四十五岁 三十二岁", "三天>七天 答应三天/三天之内"]
        );
        assert_eq!(
            read("Ida owed him nine shillings by then.", "Ida owed him two shillings by then."),
            ["nine>two owed him nine/nine shillings by"]
        );
        assert_eq!(read("河上起了雾。", "谁也没有说话。"), [""; 0]);
    }
}
