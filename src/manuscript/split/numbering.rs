//! From the numbers that are printed to numbers that count through the book.
//!
//! Readers know a chapter by its printed number, so one that is out of place never moves another.

use std::collections::HashSet;
use std::ops::Range;

use super::chapters::MAX_GAP;
use crate::story::LAST_CHAPTER;

/// The most chapters that may interrupt a count.
const MAX_INTERRUPTION: usize = 200;

#[derive(Clone, Copy, Debug, Default)]
pub struct Printed {
    pub number: Option<u32>,
    pub opens_volume: bool,
    /// Its title says that it is a side story.
    pub is_side_story: bool,
}

/// Each chapter's number in the book, or `None` for a stray that has no free number.
///
/// Gaps are kept, and a count that restarts goes on after the one before.
pub fn count_through(printed: &[Printed]) -> Vec<Option<u32>> {
    let mut printed = printed.to_vec();
    for chapter in &mut printed {
        chapter.number = chapter.number.filter(|number| *number <= LAST_CHAPTER);
    }
    let (counts, is_stray) = counts(&printed);
    let mut numbers = Vec::new();
    let mut offset = 0_u32;
    for count in counts {
        let assigned = assign(&printed[count.clone()], &is_stray[count]);
        numbers.extend(assigned.iter().map(|number| number.map(|n| n.saturating_add(offset))));
        offset = offset.saturating_add(assigned.into_iter().flatten().max().unwrap_or(0));
    }
    numbers
}

/// The stretches between restarts of the count, and for each chapter whether it is a stray.
fn counts(printed: &[Printed]) -> (Vec<Range<usize>>, Vec<bool>) {
    let mut counts = Vec::new();
    let mut is_stray = vec![false; printed.len()];
    // `last` is how far the count has got, and `previous` is the number of the chapter before.
    let (mut start, mut last, mut previous) = (0, 0, 0);
    for (at, chapter) in printed.iter().enumerate() {
        let Some(number) = chapter.number.filter(|_| !is_stray[at]) else { continue };
        let mut later =
            printed[at + 1..].iter().take(MAX_INTERRUPTION).filter_map(|next| next.number);
        let is_continued = later
            .find(|next| *next != number)
            .is_some_and(|next| (number..=number + MAX_GAP).contains(&next));
        if number <= last {
            if let Some(length) = interruption(&printed[at..], last) {
                is_stray[at..at + length].fill(true);
                continue;
            }
            let is_a_start = number == 1
                || (number <= MAX_GAP && number + MAX_GAP < last && number != previous + 1);
            let is_headless_count = is_continued && !chapter.is_side_story && at - start > 1;
            if is_a_start && (chapter.opens_volume || is_headless_count) {
                counts.push(start..at);
                (start, last) = (at, 0);
            }
        }
        let goes_on = (last + 1..=last + MAX_GAP).contains(&number);
        if chapter.is_side_story
            && !chapter.opens_volume
            && (number <= last || (last == 0 && !is_continued && printed.len() > 1))
        {
            is_stray[at] = true;
            continue;
        }
        if last == 0 || goes_on || number == previous + 1 {
            last = number;
        }
        previous = number;
    }
    counts.push(start..printed.len());
    (counts, is_stray)
}

/// How many of `printed` stand before the chapter that resumes the count from `last`, if one does.
fn interruption(printed: &[Printed], last: u32) -> Option<usize> {
    let first = printed.first()?;
    let mut previous = first.number?;
    for (length, chapter) in (1..).zip(printed[1..].iter().take(MAX_INTERRUPTION)) {
        let Some(number) = chapter.number else { continue };
        if previous >= last || (number == 1 && chapter.opens_volume) {
            return None;
        }
        if number > last {
            let next = printed.get(length as usize + 1).and_then(|next| next.number);
            let is_typo = next.is_some_and(|next| previous < next && next < number);
            // A new count may skip a number or two itself.
            let is_leap = number > previous + MAX_GAP;
            let is_brief = length <= 2 && (chapter.opens_volume || !first.opens_volume);
            let reach = last + length + if is_leap { MAX_GAP } else { 1 };
            if !is_typo && number <= reach && (is_leap || is_brief) {
                return Some(length as usize);
            }
            continue;
        }
        previous = number;
    }
    None
}

/// The numbers within one count.
fn assign(printed: &[Printed], is_stray: &[bool]) -> Vec<Option<u32>> {
    let in_order = longest_increasing(printed, is_stray);
    let mut numbers = vec![None; printed.len()];
    for (at, number) in &in_order {
        numbers[*at] = Some(*number);
    }
    let mut taken: HashSet<u32> = numbers.iter().flatten().copied().collect();
    // A chapter that is only in the wrong place has a number that no other has.
    if let Some(((_, lowest), (_, highest))) = in_order.first().zip(in_order.last()) {
        let loose = (printed.len() - in_order.len()) as u32;
        let near = lowest.saturating_sub(loose)..=highest + loose;
        for (chapter, number) in printed.iter().zip(&mut numbers) {
            if number.is_none() && !chapter.is_side_story {
                *number = chapter.number.filter(|n| near.contains(n) && taken.insert(*n));
            }
        }
    }
    let (mut from, mut low) = (0, 0);
    for (to, high) in in_order.into_iter().chain([(printed.len(), u32::MAX)]) {
        let mut loose: Vec<_> =
            (from..to).filter(|at| numbers[*at].is_none() && !printed[*at].is_side_story).collect();
        let free = (low + 1..high).filter(|number| !taken.contains(number));
        let free: Vec<_> = free.take(loose.len() + 1).collect();
        // A number was mistyped if it stands just where one is missing: 100, 1001, 102.
        if free.len() > loose.len() {
            loose.retain(|at| printed[*at].number.is_none());
        }
        for (at, number) in loose.into_iter().zip(free) {
            numbers[at] = Some(number);
        }
        (from, low) = (to, high);
    }
    numbers
}

/// The longest increasing subsequence, as indices and numbers. Of two equal numbers it takes the first.
fn longest_increasing(printed: &[Printed], is_stray: &[bool]) -> Vec<(usize, u32)> {
    // For each length, the lowest number that ends a subsequence of that length.
    let mut ends = Vec::<(usize, u32)>::new();
    let mut before = vec![None; printed.len()];
    for (at, chapter) in printed.iter().enumerate() {
        let Some(number) = chapter.number.filter(|_| !is_stray[at]) else { continue };
        let Err(length) = ends.binary_search_by_key(&number, |(_, end)| *end) else { continue };
        before[at] = length.checked_sub(1).map(|shorter| ends[shorter]);
        match ends.get_mut(length) {
            Some(end) => *end = (at, number),
            None => ends.push((at, number)),
        }
    }
    let mut rise: Vec<_> =
        std::iter::successors(ends.last().copied(), |(at, _)| before[*at]).collect();
    rise.reverse();
    rise
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `|` opens a volume, `*` marks a side story, and `-` is no number.
    #[track_caller]
    fn check(printed: &str, expected: &str) {
        let chapter = |word: &str| Printed {
            number: word.trim_matches(['|', '*']).parse().ok(),
            opens_volume: word.starts_with('|'),
            is_side_story: word.ends_with('*'),
        };
        let numbers = count_through(&printed.split(' ').map(chapter).collect::<Vec<_>>());
        let words = numbers.iter().map(|number| number.map_or("-".to_owned(), |n| n.to_string()));
        assert_eq!(words.collect::<Vec<_>>().join(" "), expected, "{printed}");
    }

    #[test]
    fn gaps_are_kept_and_a_mistyped_number_fills_its_own() {
        check("51 52 54", "51 52 54");
        check("100 1001 102", "100 101 102");
        check("100 1 102", "100 101 102");
        check("1 2 2 4", "1 2 3 4");
        check("1 - 3 -", "1 2 3 4");
        check("- - -", "1 2 3");
    }

    #[test]
    fn a_repeated_or_stray_number_moves_no_other() {
        check("1 1 2", "1 - 2");
        check("1 2 2 2 3", "1 2 - - 3");
        check("301 302 302", "301 302 -");
        check("301 302 1", "301 302 -");
        check("1 2 1 3", "1 2 - 3");
        check("1 2 1* 2* 3", "1 2 - - 3");
        check("302 1* 304", "302 - 304");
        check("1* 303 304", "- 303 304");
        check("301 302 1 2 3 1 303", "301 302 - - - - 303");
        check("301 302 7 8 9 303", "301 302 - - - 303");
        check("301 302 |1 2 |303", "301 302 - - 303");
        check("301 302 999 303", "301 302 - 303");
        check("10 11 12 11 12 13", "10 11 12 - - 13");
        check("500 1 2 3", "- 1 2 3");
        check("- 1 - 2", "- 1 - 2");
    }

    #[test]
    fn a_chapter_out_of_order_keeps_its_number() {
        check("1 3 2 4", "1 3 2 4");
        check("1 2 5 3 4 6", "1 2 5 3 4 6");
        check("4 3 2 1", "4 3 2 1");
    }

    #[test]
    fn a_count_that_restarts_goes_on_after_the_last() {
        check("1 2 1 2 3", "1 2 3 4 5");
        check("|1 2 |1 3", "1 2 3 5");
        check("|1 |1 |1 2", "1 2 3 4");
        check("|9 10 |1", "9 10 11");
        check("|1 2 2 3 |1 1 2", "1 2 - 3 4 - 5");
        check("|38 39 40 |1 2 41 4", "38 39 40 41 42 43 44");
    }
}
