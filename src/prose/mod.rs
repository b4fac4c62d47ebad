//! A chapter read once for every rule: quotes, mentions, speakers and counts.

mod count;
mod frames;
mod lexicon;
mod locate;
mod mentions;
mod quotes;
mod sentences;
mod speakers;

use std::ops::Range;

pub use count::{Length, Style};
pub use frames::Frame;
pub use lexicon::{is_pronoun, key_words};
pub use locate::Locator;
pub use mentions::{Mention, mentions};

use crate::text::{Language, fold_in_place};
use lexicon::Lexicon;

/// Byte offsets into a chapter's text.
pub type Span = Range<usize>;

/// A quote whose speaker the narration names.
#[derive(Clone, Debug, PartialEq)]
pub struct Line<P> {
    pub speaker: P,
    /// The quote together with the sentence that names its speaker.
    pub span: Span,
    pub frame: Frame,
}

/// A parsed chapter. `P` identifies a person.
pub struct Document<'a, P> {
    pub text: &'a str,
    pub mentions: Vec<Mention<P>>,
    pub lines: Vec<Line<P>>,
}

impl<'a, P: Copy + PartialEq> Document<'a, P> {
    /// `names` holds every name and alias on file, so that the longest one can win.
    pub fn parse(text: &'a str, language: Language, names: &[(String, P)]) -> Self {
        let folded = fold_in_place(text);
        let lexicon = Lexicon::of(language);
        let mentions = mentions::find(text, &folded, names);
        let quotes = quotes::find(text, language);
        let frames = frames::Frames::find(&folded, &quotes, lexicon);
        let reader =
            speakers::Reader { text, folded: &folded, mentions: &mentions, lexicon, language };
        let mut lines: Vec<Line<P>> = Vec::new();
        for (speaker, span) in reader.attribute(&quotes) {
            match lines.last_mut() {
                // One tag between two quotes is one line.
                Some(last) if last.speaker == speaker && span.start < last.span.end => {
                    last.span.end = span.end;
                }
                _ => lines.push(Line { speaker, frame: frames.around(&span), span }),
            }
        }
        Self { text, mentions, lines }
    }

    pub fn slice(&self, span: &Span) -> &'a str {
        self.text.get(span.clone()).unwrap_or_default()
    }
}

/// The sentences of `text`, with everything between them, so that joining them gives it back.
pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    sentences::split(text).map(|span| &text[span])
}

/// The last paragraphs of `text` that fit in `limit` characters, or the end of the last one.
pub fn ending(text: &str, limit: usize) -> &str {
    let Some((start, _)) = text.char_indices().nth_back(limit) else {
        return text;
    };
    let tail = &text[start..];
    let first_sentence = sentences::split(tail).next().map(|span| span.end);
    let boundaries = [tail.find('\n'), first_sentence].into_iter().flatten();
    let cut = boundaries.into_iter().find(|&at| at <= tail.len() / 2).unwrap_or(0);
    tail[cut..].trim_start()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn an_ending_starts_at_a_boundary_and_keeps_the_last_words() {
        assert_eq!(ending("第一段很长很长。\n潮来了。船走了。", 11), "潮来了。船走了。");
        assert_eq!(ending("一二三四五六。七八九十甲乙丙。", 10), "七八九十甲乙丙。");
        assert_eq!(ending("短。", 10), "短。");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..Default::default() })]

        #[test]
        fn any_text_parses_into_valid_spans(
            text in "(赵烈|Ash|说|道| said |と|は言った|[“”\"'‘’「」『』，。：,.:\n İ…]|\\PC){0,60}",
        ) {
            let names = [("赵烈".to_owned(), 1), ("Ash".to_owned(), 2)];
            for language in [Language::Simplified, Language::English, Language::Japanese] {
                for line in Document::parse(&text, language, &names).lines {
                    prop_assert!(text.get(line.span).is_some());
                }
                prop_assert!(Style::of(&[&text], language).dialogue_share <= 1.0);
            }
            prop_assert_eq!(sentences(&text).collect::<String>(), text.clone());
        }
    }
}
