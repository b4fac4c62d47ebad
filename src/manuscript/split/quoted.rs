//! The headings of a book that the story quotes, such as a manual or a sect's rules.

use super::candidates::{Candidate, Scan};
use crate::text::pattern;

pattern!(FIRST_ARTICLE, r"^\s*(?:第[一1１][条條]|(?:Article|Rule) (?:1|I|One)\b)");

/// Drops the headings that are quoted within a chapter, after which the count goes on.
pub fn without_quoted<'p>(scan: &Scan<'_>, all: Vec<&'p Candidate>) -> Vec<&'p Candidate> {
    let is_list =
        |one: &&Candidate, next: &&Candidate| next.follows(one) && scan.are_adjacent(one, next);
    let (mut kept, mut runs) = (Vec::<&Candidate>::new(), all.chunk_by(is_list).peekable());
    while let Some(run) = runs.next() {
        let interrupts = kept.last().zip(runs.peek()).is_some_and(|(last, next)| {
            next[0].follows(last) && scan.between(last.at, Some(run[0].at)) > 0
        });
        if !(interrupts && is_quoted(scan, run)) {
            kept.extend(run);
        }
    }
    kept
}

/// Whether a colon leads into the lines, or articles follow them.
fn is_quoted(scan: &Scan<'_>, run: &[&Candidate]) -> bool {
    let above = run.first().and_then(|first| scan.text_line_above(first.at));
    let below =
        run.last().and_then(|last| scan.lines[last.at + 1..].iter().find(|line| !line.is_blank()));
    above.is_some_and(|at| scan.lines[at].text.ends_with(['：', ':']))
        || below.is_some_and(|line| FIRST_ARTICLE.is_match(&line.text))
}
