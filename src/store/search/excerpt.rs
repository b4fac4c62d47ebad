//! The part of a passage that shows why it was found.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::Query;
use super::query::FOUND;
use crate::prose::{Span, sentence_spans};

/// In bytes: about 120 CJK characters or 60 English words.
const LENGTH: usize = 360;

/// The sentences of `passage` around its best match. `None` if the query does not find it.
pub fn excerpt(passage: &str, query: &Query) -> Option<String> {
    let mut clauses_of: HashMap<&str, Vec<usize>> = HashMap::default();
    for (number, clause) in query.clauses.iter().enumerate() {
        for term in clause.spellings.iter().flatten() {
            clauses_of.entry(term).or_default().push(number);
        }
    }
    let spans: Vec<_> = sentence_spans(passage).collect();
    // By sentence and clause, where the one first has the other.
    let mut uses: BTreeMap<usize, BTreeMap<usize, Span>> = BTreeMap::new();
    query.analyzer.terms(passage, |term| {
        for &clause in clauses_of.get(term.text).into_iter().flatten() {
            let sentence = spans.partition_point(|sentence| sentence.end <= term.span.start);
            uses.entry(sentence).or_default().entry(clause).or_insert(term.span.clone());
        }
    });
    let points = |clause: &usize| usize::from(query.clauses[*clause].points);
    let used: BTreeSet<&usize> = uses.values().flat_map(BTreeMap::keys).collect();
    if used.into_iter().map(points).sum::<usize>() < FOUND.into() {
        return None;
    }
    let scored = uses.values().rev().filter_map(|own| {
        let (_, anchor) =
            own.iter().rev().filter(|(c, _)| points(c) > 0).max_by_key(|(c, _)| points(c))?;
        Some((own.keys().map(|&clause| query.clauses[clause].weight).sum::<f32>(), anchor))
    });
    let (_, anchor) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(around(passage, anchor.clone()))
}

/// The sentences of `text` around `span`, or part of one that is too long.
pub fn around(text: &str, span: Span) -> String {
    let spans: Vec<_> = sentence_spans(text).collect();
    let holding = |at: usize| spans.partition_point(|sentence| sentence.end <= at);
    let mut first = holding(span.start);
    let mut last = holding(span.end.saturating_sub(1)).max(first);
    let length = |first: usize, last: usize| Some(spans.get(last)?.end - spans.get(first)?.start);
    if length(first, last).is_none_or(|length| length > LENGTH * 3 / 2) {
        let start = text.floor_char_boundary(span.start.saturating_sub(LENGTH / 3));
        let end = text.floor_char_boundary(span.end.clamp(start + LENGTH, start + 3 * LENGTH));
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
