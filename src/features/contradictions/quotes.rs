//! Finding a model's quote in a chapter. Small differences are allowed, if they change no fact.

use crate::prose::{Locator, Span};
use crate::text::{letters, numerals, words};

/// The share of a quote's letters that may differ from the text.
const TOLERANCE: f64 = 0.15;
/// The same, for a passage that is only offered as what may have been meant.
const HINT_TOLERANCE: f64 = 0.4;
/// The most bytes that an ellipsis in a quote may stand for.
const MAX_GAP: usize = 900;
const MIN_LETTERS: usize = 2;

/// A shorter quote, in characters or spaced words, must occur only once to say which passage is meant.
const MIN_WORDS: usize = 4;

/// The passage that `quote` stands for.
pub fn locate(locator: &Locator<'_>, quote: &str) -> Option<Span> {
    letters(quote).nth(MIN_LETTERS - 1)?;
    let similar = || {
        let span = locator.find_similar(quote, TOLERANCE)?;
        (decisive_words(locator.slice(span.clone())) == decisive_words(quote)).then_some(span)
    };
    locator.find(quote).or_else(|| with_gaps(locator, quote)).or_else(similar)
}

/// The passage that a quote which was not found is most like.
pub fn nearest(locator: &Locator<'_>, quote: &str) -> Option<Span> {
    locator.find_similar(quote, HINT_TOLERANCE)
}

pub fn is_ambiguous(text: &str, passage: &str) -> bool {
    words(passage).len() < MIN_WORDS && text.find(passage) != text.rfind(passage)
}

/// A quote that leaves out its middle, from its first piece to its last.
fn with_gaps(locator: &Locator<'_>, quote: &str) -> Option<Span> {
    let text = locator.text();
    let pieces = quote.split('…').flat_map(|piece| piece.split("..."));
    let mut pieces = pieces.filter(|piece| letters(piece).next().is_some());
    let first = locator.find(pieces.next()?)?;
    pieces.try_fold(first, |whole, piece| {
        let rest = &text[whole.end..text.floor_char_boundary(whole.end + MAX_GAP + piece.len())];
        Some(whole.start..whole.end + Locator::new(rest).find(piece)?.end)
    })
}

/// Whether a word, as [`words`] gives it, is a number or a part of one.
pub fn is_numeral(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit())
        || "十百千万".contains(word)
        || numerals::number(word).is_some()
        || numerals::english(word).is_some()
}

/// Numbers, negations and sides. One such word is a small difference that changes what is said.
fn decisive_words(text: &str) -> Vec<String> {
    const WORDS: [&str; 13] =
        ["不", "没", "未", "无", "非", "左", "右", "no", "not", "never", "t", "left", "right"];
    words(text)
        .into_iter()
        .filter(|word| is_numeral(word) || WORDS.contains(&word.as_str()))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "老船夫在这个渡口撑了五年船，从没翻过。他说：“水不欺人。”天快黑了。";

    fn found<'t>(text: &'t str, quote: &str) -> Option<&'t str> {
        Some(&text[locate(&Locator::new(text), quote)?])
    }

    #[test]
    fn small_differences_give_the_text_s_own_words() {
        for (quote, passage) in [
            ("他說:\"水不欺人\"", "他说：“水不欺人"),
            ("老船夫在这渡口撑了五年船", "老船夫在这个渡口撑了五年船"),
            ("老船夫……从没翻过。", "老船夫在这个渡口撑了五年船，从没翻过。"),
        ] {
            assert_eq!(found(TEXT, quote), Some(passage));
        }
    }

    #[test]
    fn another_figure_or_another_order_is_not_the_same_quote() {
        for quote in [
            "老船夫在这个渡口撑了八年船",
            "天快黑了……水不欺人",
            "船",
            "。",
            "他把钱还了",
            "在这个渡口撑了五年船，从前翻过",
        ] {
            assert_eq!(found(TEXT, quote), None, "{quote}");
        }
        let english = "The ferryman had worked this crossing for five years without a wreck.";
        assert_eq!(found(english, &english.replace("five", "nine")), None);
        let near = nearest(&Locator::new(TEXT), "老船夫在这个渡口撑了八年船").unwrap();
        assert_eq!(&TEXT[near], "老船夫在这个渡口撑了五年船");
    }
}
