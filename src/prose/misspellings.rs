//! Words that are nearly a known name.

use foldhash::{HashMap, HashSet};
use pinyin::ToPinyin;

use super::lexicon::{Class, is_spaced};
use super::{Document, Meaning, Span, Word};
use crate::text::{fold_in_place, is_cjk, is_katakana};

/// Each place where one of `names` seems to be meant and one letter is wrong, with that name.
pub fn misspellings<'n, P: Copy>(
    document: &Document<'_, P>,
    names: impl Iterator<Item = &'n str>,
) -> Vec<(Span, &'n str)> {
    // One end of a name is right, wherever the mistake is.
    let (mut by_start, mut by_second, mut spaced) =
        (Names::default(), Names::default(), Vec::new());
    for name in names {
        let letters: Vec<char> = fold_in_place(name).chars().collect();
        if name.starts_with(is_spaced) {
            spaced.extend(
                name.split(' ')
                    .filter(|part| part.len() > 3)
                    .map(|part| (part.to_lowercase(), name)),
            );
        } else if let [first, second, ..] = letters[..] {
            by_start.entry(first).or_default().push((letters.clone(), name));
            by_second.entry(second).or_default().push((letters, name));
        }
    }
    let (mut found, mut judged) = (Vec::<(Span, &str)>::new(), HashSet::default());
    for word in document.words().filter(|word| word.name.is_none() || word.precedes_unknown()) {
        if found.last().is_some_and(|(span, _)| word.span.start < span.end) {
            continue;
        }
        if word.text().starts_with(is_spaced) {
            let is_name = word.is(Class::Proper)
                || (word.is_unknown() && word.text().starts_with(char::is_uppercase));
            if is_name && judged.insert(word.folded()) {
                let parts = word
                    .folded()
                    .split(' ')
                    .filter(|part| spaced.iter().all(|(known, _)| known != part));
                let near = parts.flat_map(|part| {
                    spaced
                        .iter()
                        .filter(move |(known, _)| is_slip(part, known, word.is(Class::Proper)))
                });
                found.extend(near.take(1).map(|(_, name)| (word.span.clone(), *name)));
            }
            continue;
        }
        let mut letters = document.folded[word.span.start..].chars();
        let lists = [
            letters.next().and_then(|c| by_start.get(&c)),
            letters.next().and_then(|c| by_second.get(&c)),
        ];
        found.extend(
            lists
                .into_iter()
                .flatten()
                .flatten()
                .find_map(|(known, name)| Some((one_off(document, word, known)?, *name))),
        );
    }
    found
}

/// Whether two Chinese names are pronounced the same, tones aside.
pub fn sound_alike(one: &str, other: &str) -> bool {
    one.chars().count() == other.chars().count()
        && one.chars().zip(other.chars()).all(|(a, b)| are_homophones(a, b))
}

fn are_homophones(one: char, other: char) -> bool {
    one.to_pinyin().zip(other.to_pinyin()).is_some_and(|(a, b)| a.plain() == b.plain())
}

type Names<'n> = HashMap<char, Vec<(Vec<char>, &'n str)>>;

impl<P: Copy> Word<'_, P> {
    /// A short form that may be the start of a longer, misspelt name.
    fn precedes_unknown(self) -> bool {
        matches!(self.name, Some(Meaning::Short(_)))
            && self.after().next().is_some_and(|next| next.is_unknown())
    }
}

/// A word that only starts a sentence is more likely an ordinary one, so it must be long.
fn is_slip(word: &str, known: &str, is_proper: bool) -> bool {
    let is_plural = word.strip_suffix('s') == Some(known);
    let long_enough = known.len() >= if is_proper { 4 } else { 6 };
    long_enough
        && !is_plural
        && word.len().abs_diff(known.len()) <= 1
        && word.chars().next() == known.chars().next()
        && strsim::osa_distance(word, known) == 1
}

/// The span from `first` on, if it differs from `known` in one character and reads as a name.
fn one_off<P: Copy>(
    document: &Document<'_, P>,
    first: Word<'_, P>,
    known: &[char],
) -> Option<Span> {
    let written = document.folded[first.span.start..].chars().take(known.len());
    let mut differing = written.clone().zip(known).filter(|(written, known)| written != *known);
    let (wrong, &right) = differing.next()?;
    if differing.next().is_some()
        || written.clone().filter(|&c| is_cjk(c) || "·・".contains(c)).count() < known.len()
    {
        return None;
    }
    let span = first.span.start..first.span.start + written.map(char::len_utf8).sum::<usize>();
    let words: Vec<_> = std::iter::once(first)
        .chain(first.after())
        .take_while(|word| word.span.start < span.end)
        .collect();
    let last = words.last().filter(|last| last.span.end == span.end)?;
    let is_free = words.iter().all(|word| {
        word.name.is_none_or(|name| matches!(name, Meaning::Short(_)))
            && !word.is(Class::Function | Class::Person)
    });
    let sounds_alike = are_homophones(wrong, right);
    let is_one_word = first.is(Class::Proper) && words.len() == 1;
    let is_whole_katakana = is_katakana(wrong)
        && !document.text[..span.start].ends_with(is_katakana)
        && !document.text[span.end..].starts_with(is_katakana);
    let fits = match known.len() {
        2 => {
            sounds_alike
                && (is_one_word
                    || (words.iter().all(|word| word.is_unknown())
                        && last.precedes(Class::Act | Class::Adverb)))
        }
        _ => sounds_alike || is_one_word || (is_whole_katakana && known.len() > 3),
    };
    (is_free && fits).then_some(span)
}
