//! Telling a contents list from the headings that it lists.

use std::collections::HashMap;

use super::candidates::{Candidate, Page};
use crate::manuscript::heading::{Form, Heading};
use crate::text::name_key;

/// The most that a contents list says of one chapter.
const MAX_BLURB_LEN: usize = 800;
/// Of the chapters with one number, in a book whose count restarts.
const COMPARED: usize = 50;
/// How far into a title a second column is sought.
const MAX_WORDS: usize = 20;

/// A heading's number, or else its title.
type Identity = Result<u32, String>;

fn identity(own: &Candidate) -> Identity {
    own.number().ok_or_else(|| name_key(&own.heading.title))
}

struct Series<'s, 'p> {
    all: &'s [&'p Candidate],
    bodies: Vec<usize>,
    is_slight: Vec<bool>,
    /// The headings with a chapter's worth of text under them.
    written: HashMap<Identity, Vec<&'p Candidate>>,
}

impl Series<'_, '_> {
    fn namesakes(&self, own: &Candidate) -> &[&Candidate] {
        self.written.get(&identity(own)).map_or(&[], Vec::as_slice)
    }

    /// Whatever follows a list is under its last entry, which therefore looks like a chapter.
    fn ends_list(&self, start: usize, at: usize) -> bool {
        let (Some(own), [.., last]) = (self.all.get(at), &self.all[start..at]) else {
            return false;
        };
        let counts_down = matches!(&self.all[start..at], [.., before, _] if before.follows(last) && last.follows(own));
        let is_last = own.number().is_none() && last.number().is_some();
        let next = self.all.get(at + 1);
        let turns_back = next.is_none_or(|next| next.number() < own.number().or(last.number()));
        let is_listed = self.namesakes(own).len() > 1 || (next.is_some() && at - start > 1);
        (own.follows(last) || counts_down || is_last) && turns_back && is_listed
    }

    /// How many headings from `start` on are entries, given that those up to `end` have little text.
    fn entries(&self, start: usize, end: usize) -> usize {
        let (run, are_empty) =
            (&self.all[start..end], self.bodies[start..end].iter().all(|body| *body == 0));
        // A line or two may stand under the last entry.
        let are_empty = are_empty
            || (run.len() > 2
                && self.bodies[start..end - 1].iter().all(|body| *body == 0)
                && !self.namesakes(run[run.len() - 1]).is_empty());
        let length = run.len() + usize::from(self.ends_list(start, end));
        // Short chapters of one volume have the numbers of another's, but not their titles.
        let is_list = match are_empty {
            true => length >= 2 && run.iter().any(|own| !self.namesakes(own).is_empty()),
            false => {
                let is_restated = |own: &&&Candidate| {
                    self.namesakes(own).iter().take(COMPARED).any(|other| other.restates(own))
                };
                length >= 3 && run.iter().filter(is_restated).count() * 2 > run.len()
            }
        };
        // A short first chapter may follow the list at once.
        let first =
            run.iter().rposition(|own| own.number() == Some(1) && self.namesakes(own).is_empty());
        if is_list { first.filter(|at| *at > 0).unwrap_or(length) } else { 0 }
    }
}

/// Returns the headings, and the entries.
pub fn set_apart<'p>(
    page: &Page<'_, '_>,
    all: Vec<&'p Candidate>,
) -> (Vec<&'p Candidate>, Vec<&'p Candidate>) {
    let bodies = page.bodies(&all);
    let squares: u64 = bodies.iter().map(|own| (*own as u64).pow(2)).sum();
    let typical = squares / bodies.iter().sum::<usize>().max(1) as u64;
    let is_slight: Vec<_> = bodies
        .iter()
        .map(|own| *own == 0 || (*own < MAX_BLURB_LEN && *own as u64 * 8 < typical))
        .collect();
    let mut written: HashMap<_, Vec<_>> = HashMap::new();
    for (own, _) in all.iter().zip(&is_slight).filter(|(_, is_slight)| !**is_slight) {
        written.entry(identity(own)).or_default().push(*own);
    }
    let series = Series { all: &all, bodies, is_slight, written };
    let (mut kept, mut listed, mut start) = (Vec::new(), Vec::new(), 0);
    while start < all.len() {
        let run = series.is_slight[start..].iter().take_while(|own| **own).count();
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
    page: &Page<'_, '_>,
    all: &[&'p Candidate],
) -> (Vec<&'p Candidate>, Vec<&'p Candidate>) {
    let mut by_number = HashMap::<_, Vec<_>>::new();
    all.iter().for_each(|line| by_number.entry(line.number()).or_default().push(*line));
    let elsewhere = |heading: &Heading, at: usize| {
        let namesakes = heading.number.and_then(|_| by_number.get(&heading.number));
        namesakes.into_iter().flatten().take(COMPARED).filter(move |other| other.at != at)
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
    let touches_next = |index: usize| matches!(all.get(index..index + 2), Some([line, next]) if page.between(line.at, Some(next.at)) == 0);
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

/// The later headings of the same style that a heading's title holds.
fn further_columns(heading: &Heading) -> Vec<Heading> {
    let title = &heading.title;
    let starts = title.match_indices([' ', '第', '|']).map(|(at, _)| at).take(MAX_WORDS).chain([0]);
    let columns = starts.filter_map(|at| Heading::read(title[at..].trim_start_matches('|'), None));
    columns
        .filter(|column| {
            column.style == heading.style
                && column.number > heading.number
                && column.form <= Form::Glued
        })
        .collect()
}
