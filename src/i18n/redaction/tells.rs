//! The words by which a sentence gives a secret away.

use crate::text::{fold, is_cjk, is_letter};

/// A text's folded letters, run together.
pub struct Letters {
    letters: String,
    /// Where a word may begin, in order.
    starts: Vec<usize>,
}

impl Letters {
    pub fn of(text: &str) -> Self {
        let (mut letters, mut starts, mut in_word) = (String::new(), Vec::new(), false);
        for c in fold(text).chars() {
            let is_alphabetic = is_letter(c) && !is_cjk(c);
            if is_letter(c) {
                starts.extend((!in_word || !is_alphabetic).then_some(letters.len()));
                letters.push(c);
            }
            in_word = is_alphabetic;
        }
        Self { letters, starts }
    }

    /// "Poison" is in "poisoned", but "heir" is not in "their".
    fn has(&self, word: &str) -> bool {
        self.letters.contains(word)
            && self.starts.iter().any(|&start| self.letters[start..].starts_with(word))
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

    /// Whether `text` has some of the words, and `context` any that it lacks.
    pub fn is_completed_by(&self, text: &Letters, context: &Letters) -> bool {
        let is_in =
            |word: &[String], text: &Letters| word.iter().any(|spelling| text.has(spelling));
        self.0.iter().all(|word| is_in(word, text) || is_in(word, context))
            && self.0.iter().any(|word| is_in(word, text))
    }
}
