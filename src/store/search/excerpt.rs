//! The part of a passage that shows why it was found.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::Query;
use super::query::POINTS_TO_MATCH;
use crate::prose::{Span, sentence_spans};

/// In bytes: about 120 CJK characters or 60 English words.
const EXCERPT_LEN: usize = 360;

/// The sentences of `passage` around its best match. `None` if the query does not match it.
pub fn excerpt(passage: &str, query: &Query) -> Option<String> {
    let mut clauses_of: HashMap<&str, Vec<usize>> = HashMap::default();
    for (number, clause) in query.clauses.iter().enumerate() {
        for term in clause.spellings.iter().flatten() {
            clauses_of.entry(term).or_default().push(number);
        }
    }
    let spans: Vec<_> = sentence_spans(passage).collect();
    // For each sentence, the span of each clause's first match in it.
    let mut by_sentence: BTreeMap<usize, BTreeMap<usize, Span>> = BTreeMap::new();
    query.analyzer.terms(passage, |term| {
        for &clause in clauses_of.get(term.text).into_iter().flatten() {
            let sentence = spans.partition_point(|sentence| sentence.end <= term.span.start);
            by_sentence.entry(sentence).or_default().entry(clause).or_insert(term.span.clone());
        }
    });
    let points = |clause: &usize| usize::from(query.clauses[*clause].points);
    let used: BTreeSet<&usize> = by_sentence.values().flat_map(BTreeMap::keys).collect();
    if used.into_iter().map(points).sum::<usize>() < POINTS_TO_MATCH.into() {
        return None;
    }
    let scored = by_sentence.values().rev().filter_map(|matches| {
        let (_, anchor) =
            matches.iter().rev().filter(|(c, _)| points(c) > 0).max_by_key(|(c, _)| points(c))?;
        let weights = matches.keys().map(|&clause| query.clauses[clause].weight);
        Some((weights.sum::<f32>(), anchor))
    });
    let (_, anchor) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(around(passage, anchor.clone()))
}

/// The sentences of `text` around `span`, or part of one that is too long.
pub fn around(text: &str, span: Span) -> String {
    let spans: Vec<_> = sentence_spans(text).collect();
    let sentence_at = |at: usize| spans.partition_point(|sentence| sentence.end <= at);
    let mut first = sentence_at(span.start);
    let mut last = sentence_at(span.end.saturating_sub(1)).max(first);
    let length = |first: usize, last: usize| Some(spans.get(last)?.end - spans.get(first)?.start);
    if length(first, last).is_none_or(|length| length > EXCERPT_LEN * 3 / 2) {
        let start = text.floor_char_boundary(span.start.saturating_sub(EXCERPT_LEN / 3));
        let end =
            text.floor_char_boundary(span.end.clamp(start + EXCERPT_LEN, start + 3 * EXCERPT_LEN));
        let mark = |is_cut| if is_cut { "…" } else { "" };
        return format!("{}{}{}", mark(start > 0), text[start..end].trim(), mark(end < text.len()));
    }
    loop {
        let before = (first, last);
        if length(first, last + 1).is_some_and(|length| length <= EXCERPT_LEN) {
            last += 1;
        }
        if first > 0 && length(first - 1, last).is_some_and(|length| length <= EXCERPT_LEN) {
            first -= 1;
        }
        if (first, last) == before {
            return text[spans[first].start..spans[last].end].trim().to_owned();
        }
    }
}
