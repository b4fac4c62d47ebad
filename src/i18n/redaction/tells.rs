//! The words by which a sentence gives a secret away.

use crate::text::{for_each_folded, is_cjk, is_letter};

/// A text's folded letters, run together.
pub struct Letters {
    letters: String,
    /// Where each alphabetic word begins. A CJK word may begin anywhere.
    starts: Vec<usize>,
}

impl Letters {
    pub fn of(text: &str) -> Self {
        let (mut letters, mut starts) = (String::with_capacity(text.len()), Vec::new());
        let mut in_word = false;
        for_each_folded(text, |c| {
            let is_letter = is_letter(c);
            let is_alphabetic = is_letter && !is_cjk(c);
            if is_alphabetic && !in_word {
                starts.push(letters.len());
            }
            if is_letter {
                letters.push(c);
            }
            in_word = is_alphabetic;
        });
        Self { letters, starts }
    }

    /// "Poison" is in "poisoned", but "heir" is not in "their".
    fn has(&self, word: &str) -> bool {
        let starts_at = |&start: &usize| self.letters[start..].starts_with(word);
        self.letters.contains(word)
            && (word.starts_with(is_cjk) || self.starts.iter().any(starts_at))
    }
}

/// Words that together give a secret away. Each word lists its alternatives, such as a person's
/// aliases.
#[derive(Clone, Debug)]
pub struct Tell(Vec<Vec<String>>);

impl Tell {
    /// `None` if the words have no letters.
    pub fn new(words: impl IntoIterator<Item = Vec<String>>) -> Option<Self> {
        let folded = words.into_iter().map(|spellings| {
            let letters = spellings.iter().map(|spelling| Letters::of(spelling).letters);
            letters.filter(|letters| !letters.is_empty()).collect::<Vec<_>>()
        });
        let words: Vec<_> = folded.filter(|spellings| !spellings.is_empty()).collect();
        (!words.is_empty()).then_some(Self(words))
    }

    /// The first two letters of each word. A word of one letter has `None` before it.
    pub fn openings(&self) -> impl Iterator<Item = (Option<char>, char)> + Clone {
        self.0.iter().flatten().filter_map(|spelling| {
            let mut letters = spelling.chars();
            let first = letters.next()?;
            Some(letters.next().map_or((None, first), |second| (Some(first), second)))
        })
    }

    /// Whether `text` has some of the words, and `context` any that it lacks.
    pub fn is_completed_by(&self, text: &Letters, context: &Letters) -> bool {
        let is_in =
            |word: &[String], text: &Letters| word.iter().any(|spelling| text.has(spelling));
        self.0.iter().all(|word| is_in(word, text) || is_in(word, context))
            && self.0.iter().any(|word| is_in(word, text))
    }
}
