//! Checking that a verdict rules on everything, and shows that the chapter was read.

use std::collections::BTreeMap;

use strum::VariantArray;

use crate::book::{Error, Result};
use crate::msg;
use crate::prose::{Locator, Span, sentences};
use crate::story::{Dimension, Ruling};
use crate::text::{Message, is_cjk, shorten, words};

const MIN_WORDS: usize = 3;
const MIN_CHARACTERS: usize = 5;
/// The least [`weight`] of a quote. `MIN_WORDS` words or `MIN_CHARACTERS` CJK characters reach it.
const MIN_WEIGHT: usize = MIN_WORDS * MIN_CHARACTERS;
/// A sentence has room for one more quote with each stretch of this weight.
const WEIGHT_PER_EXTRA_QUOTE: usize = MIN_WEIGHT * 8;

/// How much a text offers to quote. A very short one cannot give ten passages, or long ones.
struct Quotable {
    min_weight: usize,
    passages: usize,
}

impl Quotable {
    fn of(text: &str) -> Self {
        // A repeated sentence is always found at its first place, and so counts once.
        let weights: BTreeMap<_, _> =
            sentences(text).map(|sentence| (words(sentence), weight(sentence))).collect();
        let min_weight = weights.values().copied().max().unwrap_or(0).min(MIN_WEIGHT);
        let long_enough = weights.values().filter(|weight| **weight >= min_weight);
        let passages = long_enough.map(|weight| 1 + weight / WEIGHT_PER_EXTRA_QUOTE).sum();
        Self { min_weight, passages }
    }
}

/// The rulings in order, if there is one for each dimension and each shows its own grounds.
pub fn checked_rulings(rulings: &[Ruling], text: &str, outline: &str) -> Result<Vec<Ruling>> {
    let quotable = Quotable::of(text);
    let (mut quoted, mut problems) = (Vec::new(), Vec::new());
    let (text, outline) = (Locator::new(text), Locator::new(outline));
    let count = |dimension| rulings.iter().filter(|ruling| ruling.dimension == dimension).count();
    let missing = Dimension::VARIANTS.iter().filter(|dimension| count(**dimension) == 0);
    let missing: Vec<_> = missing.map(|dimension| dimension.as_str()).collect();
    if !missing.is_empty() {
        problems.push(msg!("verdict-incomplete", dimensions = missing));
    }
    for Ruling { dimension, pass, quote, note } in rulings {
        let path = format!("verdict.{dimension}");
        problems.extend(match quote {
            _ if count(*dimension) > 1 => Some(msg!("arg-twice", path = path)),
            None => (*pass || note.is_none()).then(|| msg!("verdict-unquoted", path = path)),
            Some(quote) => match text.find(quote) {
                // What is missing from a text can only be quoted from its outline, or described.
                None if !pass && outline.find(quote).is_some() => None,
                None => Some(msg!("verdict-misquotes", path = path, quote = shorten(quote, 40))),
                Some(_) if weight(quote) < quotable.min_weight => Some(msg!(
                    "verdict-quote-short",
                    path = path,
                    quote = shorten(quote, 40),
                    words = MIN_WORDS,
                    characters = MIN_CHARACTERS
                )),
                Some(span) => {
                    quoted.push((path, span));
                    None
                }
            },
        });
    }
    problems.dedup();
    problems.extend(repeats(quoted, quotable.passages));
    if !problems.is_empty() {
        return Err(Error::arguments(problems));
    }
    let mut rulings = rulings.to_vec();
    rulings.sort_by_key(|ruling| ruling.dimension);
    Ok(rulings)
}

/// The quotes that must be changed, in a text that has `available` passages.
fn repeats(mut quoted: Vec<(String, Span)>, available: usize) -> Vec<Message> {
    let needed = quoted.len().min(available);
    // Sorting by end finds the largest set of quotes that do not overlap.
    quoted.sort_by_key(|(_, span)| span.end);
    let (mut distinct, mut repeats) = (Vec::<&(String, Span)>::new(), Vec::new());
    for quote @ (path, span) in &quoted {
        match distinct.last().filter(|(_, last)| span.start < last.end) {
            Some((other, _)) => {
                repeats.push(msg!("verdict-quote-shared", path = path, other = other));
            }
            None => distinct.push(quote),
        }
    }
    match distinct.len() {
        count if count >= needed => Vec::new(),
        _ if needed == quoted.len() => repeats,
        count => vec![msg!("verdict-quotes-few", count = count, needed = needed)],
    }
}

/// How much a passage says, on one scale for words and for CJK characters.
fn weight(text: &str) -> usize {
    let of_word = |word: &String| if word.starts_with(is_cjk) { MIN_WORDS } else { MIN_CHARACTERS };
    words(text).iter().map(of_word).sum()
}
