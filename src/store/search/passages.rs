//! Cutting a text into the passages that are ranked and shown.

use std::hash::BuildHasher;

use foldhash::HashSet;

use super::Analyzer;
use crate::prose::{Span, sentences};
use crate::text::is_letter;

/// In bytes: this is about 200 CJK characters or 100 English words.
const TARGET_LEN: usize = 600;
const MAX_SENTENCE_LEN: usize = 1200;
/// A term that comes again in the same passage is also indexed with this suffix. Subtracting the
/// two counts gives the number of passages that have the term, without reading any positions.
pub(super) const REPEAT_MARK: char = '+';

#[derive(Clone, Copy)]
pub(super) struct Passage {
    pub start: u32,
    pub end: u32,
    /// In characters and words.
    pub length: u32,
}

impl Passage {
    pub fn span(self) -> Span {
        self.start as usize..self.end as usize
    }
}

/// Cuts `text` into passages, and calls `each` with every term to index and its passage's number.
pub(super) fn index_terms(
    text: &str,
    analyzer: Analyzer,
    mut each: impl FnMut(&str, u32),
) -> Vec<Passage> {
    let hasher = foldhash::quality::FixedState::default();
    let mut seen = HashSet::default();
    let mut repeat = String::new();
    let indexed = (0..).zip(passages(text)).map(|(number, span)| {
        let mut passage = Passage { start: span.start as u32, end: span.end as u32, length: 0 };
        seen.clear();
        analyzer.terms(&text[span], |term| {
            passage.length += u32::from(!term.is_pair);
            each(term.text, number);
            if !seen.insert(hasher.hash_one(term.text)) {
                term.text.clone_into(&mut repeat);
                repeat.push(REPEAT_MARK);
                each(&repeat, number);
            }
        });
        passage
    });
    indexed.collect()
}

/// Runs of whole sentences that cover `text`. A Markdown heading starts one.
pub fn passages(text: &str) -> Vec<Span> {
    let mut found = Vec::new();
    let (mut start, mut end) = (0, 0);
    let mut has_body = false;
    for sentence in sentences(text) {
        let is_heading = sentence.starts_with('#') && (end == 0 || text[..end].ends_with('\n'));
        let is_full = end - start >= TARGET_LEN && text.len() - end >= TARGET_LEN / 3;
        if is_full || (is_heading && has_body) {
            found.push(start..end);
            start = end;
            has_body = false;
        }
        has_body |= !is_heading && !sentence.trim().is_empty();
        end += sentence.len();
        while sentence.len() > MAX_SENTENCE_LEN && end - start > MAX_SENTENCE_LEN {
            let piece = &text[start..text.floor_char_boundary(start + TARGET_LEN)];
            let pause = piece.char_indices().rfind(|&(at, c)| at > 0 && !is_letter(c));
            let last = piece.char_indices().next_back().map_or(0, |(at, _)| at);
            // With no pause to cut at, the two share a character, so that no pair is lost.
            let (length, next) = pause.map_or((piece.len(), last), |(at, _)| (at, at));
            found.push(start..start + length);
            start += next;
        }
    }
    found.extend((start < end).then_some(start..end));
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heading_starts_a_passage_and_keeps_its_body() {
        let text = "# 世界\n\n## 地理\n临河。\n\n## 势力\n漕帮。";
        let cut: Vec<_> = passages(text).into_iter().map(|span| &text[span]).collect();
        assert_eq!(cut, ["# 世界\n\n## 地理\n临河。\n\n", "## 势力\n漕帮。"]);
    }

    #[test]
    fn text_without_stops_is_cut_too_and_loses_nothing() {
        for text in ["潮".repeat(5000), "tide ".repeat(3000), "a".repeat(9000)] {
            let cut = passages(&text);
            assert!(cut.iter().all(|span| span.len() <= MAX_SENTENCE_LEN));
            assert!(cut.windows(2).all(|two| two[1].start <= two[0].end));
            assert_eq!((cut[0].start, cut[cut.len() - 1].end), (0, text.len()));
        }
    }
}
