//! Headings whose title follows a bare number with no space, such as 12渡口.
//!
//! Prose has such lines too (3天后), so they count only in a book that is headed this way throughout.

use super::MIN_UNDER_TITLE;
use super::candidates::{Candidate, MIN_CHAPTER, Page};
use crate::manuscript::heading::{Form, Heading, Numeral, Style};
use crate::manuscript::lines::{Line, Mark};
use crate::manuscript::typography::{is_title_like, unadorned};
use crate::text::{fold, is_cjk};

/// How many headings must have the number after that of the one before.
const MIN_STEPS: usize = 2;
/// Where chapters are short, how many times as many such lines there must be as other headings.
const MIN_MAJORITY: usize = 4;
/// A number before one of these is usually a date or an amount: 2001年, 1号床, 3楼.
const UNITS: &str = "年月日号號天岁歲点點时時楼樓层層级級班";
/// The punctuation that a title may start with, and end with.
const OPENINGS: [char; 9] = ['《', '〈', '“', '"', '「', '『', '（', '(', '【'];
const ENDINGS: [char; 5] = ['”', '"', '」', '…', '—'];

fn read(line: &Line<'_>) -> Option<Heading> {
    if line.mark != Mark::None || !is_title_like(line.text.trim_end().trim_end_matches(ENDINGS)) {
        return None;
    }
    let text = unadorned(&line.text);
    let (label, title) = text.split_at(text.find(|c: char| !c.is_numeric())?);
    let is_title = title.starts_with(|c: char| c.is_alphabetic() || OPENINGS.contains(&c))
        && title.contains(is_cjk);
    let number = fold(label).parse().ok().filter(|_| is_title)?;
    Some(Heading::new(Style::Bare(Numeral::Digits, true, None), Some(number), label, title))
}

/// Makes candidates of these lines, if they are how the book heads its chapters.
pub fn add(page: &mut Page<'_, '_>) {
    let found: Vec<Candidate> = (page.lines.iter().enumerate())
        .filter_map(|(at, line)| Some(Candidate::new(page.lines, at, read(line)?)))
        .collect();
    let is_found = |at: usize| found.binary_search_by_key(&at, |line| line.at).is_ok();
    if heads_chapters(page, &found, is_found) {
        // A padded number, as in 012渡口, has made a candidate already.
        page.candidates.retain(|candidate| !is_found(candidate.at));
        page.candidates.extend(found);
        page.candidates.sort_by_key(|candidate| candidate.at);
    }
}

fn heads_chapters(
    page: &Page<'_, '_>,
    found: &[Candidate],
    is_found: impl Fn(usize) -> bool,
) -> bool {
    let has_unit = |line: &Candidate| line.heading.title.starts_with(|c| UNITS.contains(c));
    let steps: Vec<_> = (found.iter().zip(found.iter().skip(1)))
        .filter(|(line, next)| next.follows(line) && !(has_unit(line) && has_unit(next)))
        .collect();
    let rivals = page.candidates.iter().filter(|candidate| {
        candidate.heading.form == Form::Clear
            && !candidate.heading.is_between_chapters()
            && !is_found(candidate.at)
    });
    let long =
        steps.iter().filter(|(line, next)| page.between(line.at, Some(next.at)) >= MIN_CHAPTER);
    let opens_text = found.first().is_some_and(|first| page.before(first.at) < MIN_UNDER_TITLE);
    steps.len() >= MIN_STEPS
        && (long.count() * 2 >= found.len()
            || opens_text && rivals.count() * MIN_MAJORITY < found.len())
}
