//! Words that are nearly a known name.

use foldhash::{HashMap, HashSet};
use pinyin::ToPinyin;

use super::lexicon::Class::*;
use super::lexicon::{Lexicon, is_spaced};
use super::{Document, Meaning, Span, Word};
use crate::text::{fold_in_place, is_cjk, is_katakana};

/// A wrong character that sounds different is a slip of the hand, which does not happen more often.
const MAX_REPEATS: usize = 2;

/// Each place where one of `names` seems to be meant and one letter is wrong, with that name.
pub fn misspellings<'n, P: Copy>(
    document: &Document<'_, P>,
    names: impl Iterator<Item = &'n str>,
) -> Vec<(Span, &'n str)> {
    // With only one mistake, either the first or the second character of the name is right.
    let mut by_start = NamesByLetter::default();
    let mut by_second = NamesByLetter::default();
    let mut spaced = Vec::new();
    for name in names {
        let letters: Vec<char> = fold_in_place(name).chars().collect();
        if name.starts_with(is_spaced) {
            let parts = name.split(' ').filter(|part| part.len() > 3);
            spaced.extend(parts.map(|part| (part.to_lowercase(), name)));
        } else if let [first, second, ..] = letters[..] {
            by_start.entry(first).or_default().push((letters.clone(), name));
            by_second.entry(second).or_default().push((letters, name));
        }
    }
    let (mut found, mut checked) = (Vec::<(Span, &str)>::new(), HashSet::default());
    for word in document.words().filter(|word| word.name.is_none() || word.precedes_unknown()) {
        if found.last().is_some_and(|(span, _)| word.span.start < span.end) {
            continue;
        }
        if word.text().starts_with(is_spaced) {
            let is_name = word.is(Proper)
                || (word.is_unknown() && word.text().starts_with(char::is_uppercase));
            if is_name && checked.insert(word.folded()) {
                let is_new = |part: &&str| spaced.iter().all(|(known, _)| known != part);
                // With two new words in it, it is another name.
                let mut new = word
                    .folded()
                    .split(' ')
                    .filter(is_new)
                    .filter(|part| !is_title(part, document));
                let only = new.next().filter(|_| new.next().is_none());
                let near = only.into_iter().flat_map(|part| {
                    spaced.iter().filter(move |(known, _)| is_typo(part, known, word.is(Proper)))
                });
                found.extend(near.take(1).map(|(_, name)| (word.span.clone(), *name)));
            }
            continue;
        }
        let mut letters = document.folded[word.span.start..].chars();
        let same_start = letters.next().and_then(|c| by_start.get(&c));
        let same_second = letters.next().and_then(|c| by_second.get(&c));
        let mut candidates = same_start.into_iter().chain(same_second).flatten();
        let typo = candidates
            .find_map(|(known, name)| Some((differs_by_one(document, word, known)?, *name)));
        found.extend(typo);
    }
    found
}

fn is_title<P>(folded: &str, document: &Document<'_, P>) -> bool {
    !Lexicon::of(document.language).classes(folded).is_disjoint(Title | Person)
}

/// Whether two Chinese names are pronounced the same, tones aside.
pub fn sound_alike(one: &str, other: &str) -> bool {
    one.chars().count() == other.chars().count()
        && one.chars().zip(other.chars()).all(|(a, b)| are_homophones(a, b))
}

fn are_homophones(one: char, other: char) -> bool {
    one.to_pinyin().zip(other.to_pinyin()).is_some_and(|(a, b)| a.plain() == b.plain())
}

type NamesByLetter<'n> = HashMap<char, Vec<(Vec<char>, &'n str)>>;

impl<P: Copy> Word<'_, P> {
    /// A short form that may be the start of a longer, misspelt name.
    fn precedes_unknown(self) -> bool {
        matches!(self.name, Some(Meaning::Short(_)))
            && self.after().next().is_some_and(|next| next.is_unknown())
    }
}

/// A word that only starts a sentence is more likely an ordinary one, so it must be long.
fn is_typo(word: &str, known: &str, is_proper: bool) -> bool {
    let is_plural = word.strip_suffix('s') == Some(known);
    let long_enough = known.len() >= if is_proper { 4 } else { 6 };
    long_enough
        && !is_plural
        && word.len().abs_diff(known.len()) <= 1
        && word.chars().next() == known.chars().next()
        && strsim::osa_distance(word, known) == 1
}

/// The span from `first` on, if it differs from `known` in one character and reads as a name.
fn differs_by_one<P: Copy>(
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
            && !word.is(Function | Person)
    });
    let sounds_alike = are_homophones(wrong, right);
    let is_one_word = first.is(Proper) && words.len() == 1;
    let is_whole_katakana = is_katakana(wrong)
        && !document.text[..span.start].ends_with(is_katakana)
        && !document.text[span.end..].starts_with(is_katakana);
    let acts = words.iter().all(|word| word.is_unknown()) && last.precedes(Act | Adverb);
    // 王长老 is not 李长老, and a name that is spelt the same way throughout is somebody else's.
    let is_another = || {
        let rest: String = known.iter().skip(1).collect();
        let name = &document.folded[span.clone()];
        is_title(&rest, document) || document.folded.matches(name).nth(MAX_REPEATS).is_some()
    };
    let is_one_word = is_one_word && (sounds_alike || !is_another());
    // In 抱着盒子先走, it is only the object.
    let may_be_name = first.is(Surname) || first.before().all(|word| word.is(Leader | Turn));
    let fits = match known.len() {
        2 => sounds_alike && (is_one_word || (acts && may_be_name)),
        _ => sounds_alike || is_one_word || (is_whole_katakana && known.len() > 3),
    };
    (is_free && fits).then_some(span)
}
