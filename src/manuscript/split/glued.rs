//! Headings whose title follows a bare number with no space, such as 12渡口.
//!
//! Prose has such lines too (3天后), so they count only in a book that uses them throughout.

use super::MIN_UNDER_TITLE;
use super::candidates::{Candidate, MIN_CHAPTER, Scan};
use crate::manuscript::labels::bare;
use crate::manuscript::lines::Mark;

/// How many headings must have the number after that of the one before.
const MIN_STEPS: usize = 2;
/// Where chapters are short, how many times as many such lines there must be as other headings.
const MIN_MAJORITY: usize = 4;
/// A number before one of these is usually a date or an amount: 2001年, 1号床, 3楼.
const UNITS: &str = "年月日号號天岁歲点點时時楼樓层層级級班";

/// Makes candidates of these lines, if the book heads its chapters this way.
pub fn add(scan: &mut Scan<'_>) {
    let found: Vec<Candidate> = (scan.lines.iter().enumerate())
        .filter(|(_, line)| line.mark == Mark::None)
        .filter_map(|(at, line)| Some(Candidate::new(scan.lines, at, bare::glued(&line.text)?)))
        .collect();
    let is_found = |at: usize| found.binary_search_by_key(&at, |line| line.at).is_ok();
    if heads_chapters(scan, &found, is_found) {
        // A padded number, as in 012渡口, has made a candidate already.
        scan.candidates.retain(|candidate| !is_found(candidate.at));
        scan.candidates.extend(found);
        scan.candidates.sort_by_key(|candidate| candidate.at);
    }
}

fn heads_chapters(scan: &Scan<'_>, found: &[Candidate], is_found: impl Fn(usize) -> bool) -> bool {
    let has_unit = |line: &Candidate| line.heading.title.starts_with(|c| UNITS.contains(c));
    let steps: Vec<_> = (found.iter().zip(found.iter().skip(1)))
        .filter(|(line, next)| next.follows(line) && !(has_unit(line) && has_unit(next)))
        .collect();
    let rivals = scan.candidates.iter().filter(|candidate| {
        candidate.heading.is_clear()
            && !candidate.heading.is_between_chapters()
            && !is_found(candidate.at)
    });
    let long =
        steps.iter().filter(|(line, next)| scan.between(line.at, Some(next.at)) >= MIN_CHAPTER);
    let opens_text = found.first().is_some_and(|first| scan.before(first.at) < MIN_UNDER_TITLE);
    steps.len() >= MIN_STEPS
        && (long.count() * 2 >= found.len()
            || opens_text && rivals.count() * MIN_MAJORITY < found.len())
}
