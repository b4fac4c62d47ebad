//! Cutting prose into the sentences that are compared.

use crate::prose::{Span, sentence_spans};
use crate::text::is_letter;

/// In bytes. A longer one is cut, so that it can still fit in a budget.
const MAX_LEN: usize = 900;

/// The sentences of `text[within]`, without the space around them, and without headings. A system's
/// notice in brackets stays whole.
pub fn sentences(text: &str, within: Span) -> Vec<Span> {
    let part = text.get(within.clone()).unwrap_or_default();
    let mut joined: Vec<Span> = Vec::new();
    for span in sentence_spans(part) {
        let is_unclosed = |last: &&mut Span| {
            let last = &part[(*last).clone()];
            last.len() < MAX_LEN && !last.ends_with('\n') && last.rfind('【') > last.rfind('】')
        };
        match joined.last_mut().filter(is_unclosed) {
            Some(last) => last.end = span.end,
            None => joined.push(span),
        }
    }
    let mut found = Vec::new();
    for span in joined {
        let mut start = span.start;
        while start < span.end {
            let end = span.end.min(part.floor_char_boundary(start + MAX_LEN));
            let piece = &part[start..end];
            if piece.contains(is_letter) && !piece.starts_with('#') {
                let first = within.start + end - piece.trim_start().len();
                found.push(first..first + piece.trim().len());
            }
            start = end;
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_notice_stays_whole_and_a_heading_is_left_out() {
        let text = "# 夜航\n\n　　雨停了。 船开了！\n---\n【升级！获得点数×5】\n";
        let cut: Vec<_> = sentences(text, 0..text.len()).into_iter().map(|at| &text[at]).collect();
        assert_eq!(cut, ["雨停了。", "船开了！", "【升级！获得点数×5】"]);
        let endless = "潮".repeat(700);
        assert_eq!(sentences(&endless, 0..endless.len()), [0..900, 900..1800, 1800..2100]);
    }
}
