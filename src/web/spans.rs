//! Cutting a text at the spans that are to be marked up.

use crate::prose::{Locator, Span, sentence_spans};

/// Where `text` has the passage that a link names. The link has only its start, so the last sentence is completed.
pub fn passage(text: &str, start: Option<&str>) -> Option<Span> {
    let found = Locator::new(text).find(start?)?;
    let mut ends = sentence_spans(text).map(|sentence| sentence.end);
    Some(found.start..ends.find(|end| *end >= found.end).unwrap_or(found.end))
}

/// All of `text` in order, each piece with its mark if it has one.
///
/// `marks` are sorted by their start. One that overlaps an earlier one, or is not a part of the
/// text, is left out.
pub fn pieces<M>(text: &str, marks: impl IntoIterator<Item = (Span, M)>) -> Vec<(&str, Option<M>)> {
    let (mut pieces, mut at) = (Vec::new(), 0);
    for (span, mark) in marks {
        if let Some((before, marked)) = text.get(at..span.start).zip(text.get(span.clone())) {
            pieces.extend([(before, None), (marked, Some(mark))]);
            at = span.end;
        }
    }
    pieces.push((text.get(at..).unwrap_or_default(), None));
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_span_loses_its_mark_and_no_text() {
        let marks = [(0..1, "in a character"), (3..6, "good"), (3..9, "overlaps"), (6..99, "long")];
        assert_eq!(pieces("潮来了", marks), [("潮", None), ("来", Some("good")), ("了", None)]);
    }
}
