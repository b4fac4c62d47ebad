//! The part of a passage that shows why it was found.

use super::Query;
use super::query::Force;
use crate::prose::{Span, sentences};

/// In bytes: about 120 CJK characters or 60 English words.
const LENGTH: usize = 360;

/// The sentences of `passage` around its best match. `None` if nothing in it finds it.
pub fn excerpt(passage: &str, query: &Query) -> Option<String> {
    let mut uses: Vec<(usize, Span)> = Vec::new();
    query.analyzer.terms(passage, |term| {
        let has = |spelling: &Vec<String>| spelling.iter().any(|own| own == term.text);
        let clauses = query.clauses.iter().enumerate();
        let matching = clauses.filter(|(_, clause)| clause.spellings.iter().any(has));
        uses.extend(matching.map(|(clause, _)| (clause, term.span.clone())));
    });
    let finds = |clause: usize| query.clauses[clause].force != Force::Ranks;
    let spans = sentence_spans(passage);
    let worth = |sentence: &Span| {
        let own = uses.iter().filter(|(_, span)| sentence.contains(&span.start));
        let mut clauses: Vec<usize> = own.map(|(clause, _)| *clause).collect();
        clauses.sort_unstable();
        clauses.dedup();
        let weights = clauses.iter().map(|&clause| query.clauses[clause].weight);
        clauses.iter().any(|&clause| finds(clause)).then(|| weights.sum::<f32>())
    };
    let scored = spans.iter().rev().filter_map(|sentence| Some((worth(sentence)?, sentence)));
    let (_, best) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    let (_, first) = uses.iter().find(|(own, span)| finds(*own) && best.contains(&span.start))?;
    Some(around(passage, first.clone()))
}

/// The sentences of `text` around `span`, or part of one that is too long.
pub fn around(text: &str, span: Span) -> String {
    let spans = sentence_spans(text);
    let holding = |at: usize| spans.partition_point(|sentence| sentence.end <= at);
    let mut first = holding(span.start);
    let mut last = holding(span.end.saturating_sub(1)).max(first);
    let length = |first: usize, last: usize| Some(spans.get(last)?.end - spans.get(first)?.start);
    if length(first, last).is_none_or(|length| length > LENGTH * 3 / 2) {
        let start = text.floor_char_boundary(span.start.saturating_sub(LENGTH / 3));
        let end = text.floor_char_boundary(span.end.max(start + LENGTH));
        let mark = |is_cut| if is_cut { "…" } else { "" };
        return format!("{}{}{}", mark(start > 0), text[start..end].trim(), mark(end < text.len()));
    }
    loop {
        let was = (first, last);
        if length(first, last + 1).is_some_and(|length| length <= LENGTH) {
            last += 1;
        }
        if first > 0 && length(first - 1, last).is_some_and(|length| length <= LENGTH) {
            first -= 1;
        }
        if (first, last) == was {
            return text[spans[first].start..spans[last].end].trim().to_owned();
        }
    }
}

fn sentence_spans(text: &str) -> Vec<Span> {
    let spans = sentences(text).scan(0, |end, sentence| {
        *end += sentence.len();
        Some(*end - sentence.len()..*end)
    });
    spans.collect()
}
