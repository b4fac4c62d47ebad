//! Measures length and style. Only the text that a reader sees is counted.

use super::{quotes, sentences};
use crate::text::markup::{self, Kind};
use crate::text::{Language, is_cjk, is_letter};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Length {
    /// Words in English; otherwise characters, punctuation included.
    pub words: u32,
    /// CJK characters and the words of other scripts, without punctuation.
    pub bare: u32,
}

impl Length {
    pub fn of(text: &str, language: Language) -> Self {
        Self::of_shown(prose_lines(text), language)
    }

    fn of_shown(lines: impl IntoIterator<Item = impl AsRef<str>>, language: Language) -> Self {
        let (mut bare, mut marks) = (0, 0);
        for line in lines {
            let mut in_word = false;
            for c in line.as_ref().chars().filter(|c| !is_combining(*c)) {
                let letter = !is_cjk(c) && is_letter(c);
                bare += u32::from(is_cjk(c) || (letter && !in_word));
                marks += u32::from(!is_letter(c) && !c.is_whitespace());
                in_word = letter || (in_word && matches!(c, '\'' | '’' | '-'));
            }
        }
        Self { words: if language == Language::English { bare } else { bare + marks }, bare }
    }
}

/// Combining accents, zero-width joiners and variation selectors.
fn is_combining(c: char) -> bool {
    matches!(c, '\u{300}'..='\u{36f}' | '\u{3099}' | '\u{309a}' | '\u{200c}' | '\u{200d}')
        || matches!(c, '\u{fe00}'..='\u{fe0f}' | '\u{e0000}'..='\u{e01ef}')
}

/// What each line of `text` shows, without headings, scene breaks, bullets and readings.
fn prose_lines(text: &str) -> impl Iterator<Item = String> + use<> {
    markup::read(text).into_iter().filter_map(|line| {
        let shown = markup::shown(&line.runs);
        match line.kind {
            Kind::Heading | Kind::SceneBreak => None,
            Kind::Item => Some(shown.trim_start().chars().skip(2).collect()),
            Kind::Prose | Kind::Quote => Some(shown),
        }
    })
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub sentence_length: f64,
    pub sentence_spread: f64,
    pub paragraph_length: f64,
    pub punctuation_density: f64,
    pub dialogue_share: f64,
}

impl Style {
    pub fn of(texts: &[&str], language: Language) -> Self {
        let paragraphs: Vec<String> = texts.iter().flat_map(|text| prose_lines(text)).collect();
        let length = |text: &str| f64::from(Length::of_shown([text], language).bare);
        let lengths: Vec<f64> = paragraphs
            .iter()
            .flat_map(|text| sentences::split(text).map(|span| length(&text[span])))
            .filter(|&length| length > 0.0)
            .collect();
        let per = |total: f64, count: usize| total / count.max(1) as f64;
        let total: f64 = lengths.iter().sum();
        let (mean, spread) = mean_and_spread(&lengths);
        let visible = |text: &str| text.chars().filter(|c| !c.is_whitespace()).count();
        let all: usize = paragraphs.iter().map(|text| visible(text)).sum();
        let letters = paragraphs.iter().flat_map(|text| text.chars()).filter(|&c| is_letter(c));
        let spoken: usize = paragraphs
            .iter()
            .flat_map(|text| {
                quotes::find(text, language).into_iter().map(|span| visible(&text[span]))
            })
            .sum();
        let rounded = |value: f64| (value * 1000.0).round() / 1000.0;
        Self {
            sentence_length: rounded(mean),
            sentence_spread: rounded(spread),
            paragraph_length: rounded(per(total, paragraphs.len())),
            punctuation_density: rounded(per((all - letters.count()) as f64, all)),
            dialogue_share: rounded(per(spoken as f64, all)),
        }
    }
}

/// The mean and the standard deviation.
fn mean_and_spread(values: &[f64]) -> (f64, f64) {
    let count = values.len().max(1) as f64;
    let mean = values.iter().sum::<f64>() / count;
    (mean, (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chinese_is_counted_in_characters_and_markup_is_not() {
        let text = "# 第一章 夜航\n\n　　**潮**来了，船走了。\n\n---\n> 三更。";
        assert_eq!(Length::of(text, Language::Simplified), Length { words: 11, bare: 8 });
    }

    #[test]
    fn english_is_counted_in_words() {
        let text = "## One\n\n\"Don't,\" she said — the *well-worn* ro\u{302}pe—held.";
        assert_eq!(Length::of(text, Language::English).words, 7);
    }

    #[test]
    fn comments_pictures_targets_and_readings_do_not_count() {
        let words = |text| Length::of(text, Language::Simplified).words;
        assert_eq!(
            words(
                "雨停了。<!-- 以后再改 -->\n\n![河道图](images/map.png)\n\n[船](http://a.b)开\u{200b}了。"
            ),
            8
        );
        assert_eq!(words("｜霧笛《むてき》が鳴り、渡守《わたしもり》は岸へ戻った。"), 15);
        assert_eq!(words("他**的《诗经》"), 8);
    }

    #[test]
    fn style_figures() {
        let style = Style::of(&["潮来。船都走了。\n“走吧。”"], Language::Simplified);
        assert_eq!((style.sentence_length, style.paragraph_length), (2.667, 4.0));
        assert_eq!(style.dialogue_share, 0.385);
    }
}
