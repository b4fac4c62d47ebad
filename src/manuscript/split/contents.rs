//! Tells the entries of a table of contents from the headings that they list.

use std::collections::HashMap;

use super::candidates::{Candidate, Scan};
use crate::manuscript::heading::{Form, Heading};
use crate::text::name_key;

/// The longest description of a chapter in a table of contents.
const MAX_BLURB_LEN: usize = 800;
/// How many headings with the same number are compared, in a book whose count restarts.
const MAX_COMPARED: usize = 50;
/// How many words of a title are searched for a second column.
const MAX_WORDS: usize = 20;

/// A heading's number, or else its title.
type Identity = Result<u32, String>;

fn identity(line: &Candidate) -> Identity {
    line.number().ok_or_else(|| name_key(&line.heading.title))
}

struct Series<'s, 'p> {
    all: &'s [&'p Candidate],
    bodies: Vec<usize>,
    is_short: Vec<bool>,
    /// The headings with a chapter's worth of text under them.
    real_chapters: HashMap<Identity, Vec<&'p Candidate>>,
}

impl Series<'_, '_> {
    fn matches(&self, line: &Candidate) -> &[&Candidate] {
        self.real_chapters.get(&identity(line)).map_or(&[], Vec::as_slice)
    }

    /// Whether `at` is a list's last entry. It looks like a chapter, since the text after the
    /// list is under it.
    fn ends_list(&self, start: usize, at: usize) -> bool {
        let (Some(line), [.., last]) = (self.all.get(at), &self.all[start..at]) else {
            return false;
        };
        let counts_down = matches!(&self.all[start..at], [.., before, _] if before.follows(last))
            && last.follows(line);
        let is_last = line.number().is_none() && last.number().is_some();
        let next = self.all.get(at + 1);
        let turns_back = next.is_none_or(|next| next.number() < line.number().or(last.number()));
        let is_listed = self.matches(line).len() > 1 || (next.is_some() && at - start > 1);
        (line.follows(last) || counts_down || is_last) && turns_back && is_listed
    }

    /// How many headings from `start` on are entries, given that those up to `end` have little text.
    fn entries(&self, start: usize, end: usize) -> usize {
        let run = &self.all[start..end];
        let is_empty_until = |end: usize| self.bodies[start..end].iter().all(|body| *body == 0);
        // A line or two may stand under the last entry.
        let are_empty = is_empty_until(end)
            || run.len() > 2
                && is_empty_until(end - 1)
                && !self.matches(run[run.len() - 1]).is_empty();
        let length = run.len() + usize::from(self.ends_list(start, end));
        // Short chapters of one volume have the numbers of another's, but not their titles.
        let is_list = match are_empty {
            true => length >= 2 && run.iter().any(|line| !self.matches(line).is_empty()),
            false => {
                let is_restated = |line: &&&Candidate| {
                    self.matches(line).iter().take(MAX_COMPARED).any(|other| other.restates(line))
                };
                length >= 3 && run.iter().filter(is_restated).count() * 2 > run.len()
            }
        };
        // A short first chapter may follow the list at once.
        let first =
            run.iter().rposition(|line| line.number() == Some(1) && self.matches(line).is_empty());
        if is_list { first.filter(|at| *at > 0).unwrap_or(length) } else { 0 }
    }
}

/// Returns the real headings, and the entries of tables of contents.
pub fn set_apart<'p>(
    scan: &Scan<'_>,
    all: Vec<&'p Candidate>,
) -> (Vec<&'p Candidate>, Vec<&'p Candidate>) {
    let bodies = scan.bodies(&all);
    let squares: u64 = bodies.iter().map(|body| (*body as u64).pow(2)).sum();
    let typical = squares / bodies.iter().sum::<usize>().max(1) as u64;
    let is_short: Vec<_> = bodies
        .iter()
        .map(|body| *body == 0 || (*body < MAX_BLURB_LEN && *body as u64 * 8 < typical))
        .collect();
    let mut real_chapters: HashMap<_, Vec<_>> = HashMap::new();
    for (line, _) in all.iter().zip(&is_short).filter(|(_, is_short)| !**is_short) {
        real_chapters.entry(identity(line)).or_default().push(*line);
    }
    let series = Series { all: &all, bodies, is_short, real_chapters };
    let (mut kept, mut listed, mut start) = (Vec::new(), Vec::new(), 0);
    while start < all.len() {
        let run = series.is_short[start..].iter().take_while(|is_short| **is_short).count();
        let may_start = kept.is_empty() || all[start].number().is_none_or(|first| first <= 1);
        let (taken, count) = match may_start.then(|| series.entries(start, start + run)) {
            Some(entries @ 1..) => (&mut listed, entries),
            _ => (&mut kept, run.max(1)),
        };
        taken.extend(&all[start..start + count]);
        start += count;
    }
    (kept, listed)
}

/// Returns the other lines, and the rows of a list that is set in columns.
pub fn set_rows_apart<'p>(
    scan: &Scan<'_>,
    all: &[&'p Candidate],
) -> (Vec<&'p Candidate>, Vec<&'p Candidate>) {
    let mut by_number = HashMap::<_, Vec<_>>::new();
    for line in all {
        by_number.entry(line.number()).or_default().push(*line);
    }
    let elsewhere = |heading: &Heading, at: usize| {
        let matches = heading.number.and_then(|_| by_number.get(&heading.number));
        matches.into_iter().flatten().take(MAX_COMPARED).filter(move |other| other.at != at)
    };
    let is_entry = |heading: &Heading, at: usize| {
        let title = name_key(&heading.title);
        elsewhere(heading, at).any(|other| title.starts_with(&name_key(&other.heading.title)))
    };
    let columns: Vec<Vec<Heading>> = all
        .iter()
        .map(|line| match elsewhere(&line.heading, line.at).next() {
            Some(_) => further_columns(&line.heading),
            None => Vec::new(),
        })
        .collect();
    let touches_next =
        |index: usize| all.get(index + 1).is_some_and(|next| scan.are_adjacent(all[index], next));
    let (mut others, mut rows) = (Vec::new(), Vec::<&Candidate>::new());
    for (index, line) in all.iter().copied().enumerate() {
        // The last row may have one entry only.
        let is_under_row = rows.last().is_some_and(|row| {
            row.at == all[index - 1].at && touches_next(index - 1) && row.number() < line.number()
        }) && elsewhere(&line.heading, line.at).next().is_some();
        let is_above_row =
            touches_next(index) && !columns[index].is_empty() && !columns[index + 1].is_empty();
        let names_chapters = columns[index].iter().any(|column| is_entry(column, line.at))
            && is_entry(&line.heading, line.at);
        if is_under_row || is_above_row || names_chapters {
            rows.push(line)
        } else {
            others.push(line)
        }
    }
    (others, rows)
}

/// The later headings of the same style that stand in a heading's title.
fn further_columns(heading: &Heading) -> Vec<Heading> {
    let title = &heading.title;
    let starts = title.match_indices([' ', '第', '|']).map(|(at, _)| at).take(MAX_WORDS).chain([0]);
    starts
        .filter_map(|at| Heading::read(title[at..].trim_start_matches('|'), None))
        .filter(|column| column.style == heading.style && column.number > heading.number)
        .filter(|column| column.form <= Form::Glued)
        .collect()
}
