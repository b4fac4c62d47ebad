//! Finding a model's quote in a chapter. Small differences are allowed, and other figures are not.

use crate::prose::{Locator, Span};
use crate::text::{letters, numerals, words};

/// The share of a quote's letters that may differ from the text.
const TOLERANCE: f64 = 0.15;
/// The same, for a passage that is only offered as what may have been meant.
const HINT_TOLERANCE: f64 = 0.4;
/// The most bytes that an ellipsis in a quote may stand for.
const MAX_GAP: usize = 900;
const MIN_LETTERS: usize = 2;

/// The passage of `text` that `quote` stands for, as the text has it.
pub fn locate<'t>(text: &'t str, quote: &str) -> Option<&'t str> {
    letters(quote).nth(MIN_LETTERS - 1)?;
    let locator = Locator::new(text);
    let similar = || {
        let span = locator.find_similar(quote, TOLERANCE)?;
        (figures(&text[span.clone()]) == figures(quote)).then_some(span)
    };
    let span = locator.find(quote).or_else(|| with_gaps(text, quote)).or_else(similar)?;
    Some(text[span].trim())
}

/// The passage that a quote which was not found is most like.
pub fn nearest<'t>(text: &'t str, quote: &str) -> Option<&'t str> {
    Some(&text[Locator::new(text).find_similar(quote, HINT_TOLERANCE)?])
}

/// A quote that leaves out its middle, from its first piece to its last.
fn with_gaps(text: &str, quote: &str) -> Option<Span> {
    let pieces = quote.split('…').flat_map(|piece| piece.split("..."));
    let mut pieces = pieces.filter(|piece| letters(piece).next().is_some());
    let first = Locator::new(text).find(pieces.next()?)?;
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

fn figures(text: &str) -> Vec<String> {
    words(text).into_iter().filter(|word| is_numeral(word)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "老船夫在这个渡口撑了五年船，从没翻过。他说：“水不欺人。”天快黑了。";

    #[test]
    fn small_differences_give_the_text_s_own_words() {
        for (quote, found) in [
            ("他說:\"水不欺人\"", "他说：“水不欺人"),
            ("老船夫在这渡口撑了五年船", "老船夫在这个渡口撑了五年船"),
            ("老船夫……从没翻过。", "老船夫在这个渡口撑了五年船，从没翻过。"),
        ] {
            assert_eq!(locate(TEXT, quote), Some(found));
        }
    }

    #[test]
    fn another_figure_or_another_order_is_not_the_same_quote() {
        for quote in ["老船夫在这个渡口撑了八年船", "天快黑了……水不欺人", "船", "。", "他把钱还了"]
        {
            assert_eq!(locate(TEXT, quote), None, "{quote}");
        }
        let english = "The ferryman had worked this crossing for five years without a wreck.";
        assert_eq!(locate(english, &english.replace("five", "nine")), None);
        assert_eq!(nearest(TEXT, "老船夫在这个渡口撑了八年船"), Some("老船夫在这个渡口撑了五年船"));
    }
}
