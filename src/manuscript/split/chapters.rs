//! Which lines of one style head chapters, and which only list, repeat or mention them.

use std::collections::{BTreeMap, BTreeSet};

use super::candidates::{Candidate, Look, Page};
use super::contents;
use super::quoted::without_quoted;
use super::setting::chapter_size;
use crate::manuscript::heading::{Form, Heading, Style};

/// How far bare numbers may skip and still be one series.
pub const MAX_GAP: u32 = 5;
/// How many lines are compared with one, so that no text makes the work quadratic.
const LOOKAHEAD: usize = 50;
/// 第三章中计 starts like a sentence, but is too short for one.
const PLAIN_TITLE: usize = 6;

#[derive(Default)]
pub struct Selection<'p> {
    pub chapters: Vec<&'p Candidate>,
    /// The entries of a contents list.
    pub listed: Vec<&'p Candidate>,
    /// Printed again within their own chapter.
    pub repeated: Vec<&'p Candidate>,
    /// With no text under them.
    pub empty: Vec<&'p Candidate>,
}

impl<'p> Selection<'p> {
    pub fn of(page: &'p Page<'_, '_>, style: Style, all: &[&'p Candidate]) -> Self {
        let mut selection = Self::default();
        let (all, rows) = contents::set_rows_apart(page, all);
        let glued = all.iter().filter(|own| own.heading.form == Form::Glued).count();
        let is_glued =
            glued > all.iter().filter(|own| own.heading.form == Form::Clear).count().max(1);
        let is_sure = |own: &&Candidate| {
            own.heading.form == Form::Clear || (is_glued && own.heading.form == Form::Glued)
        };
        let (mut sure, mut unsure): (Vec<_>, Vec<_>) = all.iter().copied().partition(is_sure);
        if sure.is_empty() {
            sure = unsure
                .extract_if(.., |own| {
                    own.heading.form == Form::Long
                        || (style == Style::Chapter && own.heading.form == Form::Glued)
                })
                .collect();
        }
        if sure.is_empty() && style == Style::Chapter {
            // 二十九章渡口 is doubtful alone, but not in a run of them.
            sure =
                Some(counting_up(page, &unsure)).filter(|run| run.len() >= 3).unwrap_or_default();
            unsure
                .retain(|line| sure.binary_search_by_key(&line.at, |heading| heading.at).is_err());
        }
        let sure = without_quoted(page, sure);
        // Found first, since a list that is taken for contents leaves its last item behind.
        let items = list_items(page, &sure);
        let (sure, listed) = contents::set_apart(page, sure);
        let sure = selection.without_misnumbered(page, sure);
        selection.listed = [listed, rows].concat();
        selection.listed.sort_by_key(|entry| entry.at);
        let series = match style {
            Style::Bare(_, _, None) => {
                // A numbered list in the prose is no contents list.
                let unlisted: Vec<_> =
                    sure.into_iter().filter(|line| !items.contains(&line.at)).collect();
                let (series, listed) = (counting_up(page, &unlisted), &mut selection.listed);
                listed.retain(|own| series.first().is_some_and(|first| own.at < first.at));
                series
            }
            _ => with_gaps_filled(without_mentions(page, &sure), unsure.iter().copied(), is_glued),
        };
        selection.take(page, series, &unsure);
        selection
    }

    /// A heading straight under one with its title is that heading again, whatever its number.
    fn without_misnumbered(
        &mut self,
        page: &Page<'_, '_>,
        all: Vec<&'p Candidate>,
    ) -> Vec<&'p Candidate> {
        let (bodies, mut kept) = (page.bodies(&all), Vec::new());
        for (index, line) in all.iter().copied().enumerate() {
            let is_repeat = index.checked_sub(1).is_some_and(|above| {
                let (first, second) = (&all[above].heading, &line.heading);
                bodies[above] == 0
                    && !first.title.is_empty()
                    && !second.title.is_empty()
                    && second.number < first.number
                    && second.number > Some(1)
                    && first.restates(&Heading { number: first.number, ..second.clone() })
            });
            if is_repeat { self.repeated.push(line) } else { kept.push(line) }
        }
        kept
    }

    /// Sorts `series` into chapters, repeats and empty headings.
    fn take(&mut self, page: &Page<'_, '_>, series: Vec<&'p Candidate>, unsure: &[&'p Candidate]) {
        let (bodies, mut distinct) = (page.bodies(&series), Vec::<&Candidate>::new());
        for (index, own) in series.iter().enumerate() {
            let is_repeat = distinct.last().is_some_and(|last| {
                let is_titled = own.number().is_some()
                    && !own.heading.title.is_empty()
                    && !last.heading.title.is_empty();
                let opens_volume = own.number() == Some(1)
                    && (own.heading.outer != last.heading.outer && own.heading.outer.is_some()
                        || page
                            .within(last.at + 1, own.at)
                            .iter()
                            .take(LOOKAHEAD)
                            .any(|other| other.heading.is_division()));
                own.restates(last) && !opens_volume && (is_titled || bodies[index - 1] == 0)
            });
            if is_repeat { self.repeated.push(own) } else { distinct.push(own) }
        }
        for own in unsure {
            let current = distinct[..distinct.partition_point(|other| other.at < own.at)].last();
            let is_titled =
                |last: &&&Candidate| !last.heading.title.is_empty() && own.restates(last);
            self.repeated.extend(current.filter(is_titled).map(|_| own));
        }
        self.repeated.sort_by_key(|own| own.at);
        let mut cuts = [&distinct[..], &self.repeated, &self.listed].concat();
        cuts.sort_by_key(|own| own.at);
        let mut sizes: BTreeMap<usize, usize> = distinct.iter().map(|own| (own.at, 0)).collect();
        for (own, body) in cuts.iter().zip(page.bodies(&cuts)) {
            if self.listed.binary_search_by_key(&own.at, |own| own.at).is_err() {
                sizes
                    .range_mut(..=own.at)
                    .next_back()
                    .into_iter()
                    .for_each(|(_, size)| *size += body);
            }
        }
        (self.chapters, self.empty) = distinct.into_iter().partition(|own| sizes[&own.at] > 0);
    }
}

/// Drops a line that breaks into the count, and is not set like the other headings or comes before its own chapter.
fn without_mentions<'p>(page: &Page<'_, '_>, sure: &[&'p Candidate]) -> Vec<&'p Candidate> {
    let (mut looks, is_whole) = (BTreeMap::<Look, usize>::new(), whole_chapters(page, sure));
    // A heading that is printed again within its chapter says nothing of how headings are set.
    for run in sure.chunk_by(|first, next| next.restates(first)) {
        *looks.entry(run[0].look).or_default() += 1;
    }
    let usual = looks
        .into_iter()
        .max_by_key(|(look, count)| (*count, look.level.is_some()))
        .map(|(look, _)| look);
    let mut kept: Vec<&Candidate> = Vec::new();
    for (index, own) in sure.iter().enumerate() {
        let mut later = sure[index + 1..].iter().take(LOOKAHEAD);
        let is_mention = Some(own.look) != usual
            && kept.last().is_some_and(|last| {
                let next = later.find(|next| Some(next.look) == usual);
                let is_behind = own.number() < last.number() && own.number() > Some(1);
                !own.restates(last) && next.map_or(is_behind, |next| next.follows(last))
            });
        let ahead =
            || sure[index + 1..].iter().take(LOOKAHEAD).take_while(|next| next.number() != Some(1));
        let is_early = kept
            .last()
            .zip(ahead().next())
            .is_some_and(|(last, next)| next.follows(last) && own.number() > next.number())
            && ahead().any(|next| next.number() == own.number())
            && !is_whole[index];
        kept.extend((!is_mention && !is_early).then_some(own));
    }
    kept
}

/// For each heading, whether it has a chapter's worth of text both above and below.
fn whole_chapters(page: &Page<'_, '_>, headings: &[&Candidate]) -> Vec<bool> {
    let bodies = page.bodies(headings);
    let size = chapter_size(&bodies);
    (0..bodies.len()).map(|at| at > 0 && bodies[at - 1].min(bodies[at]) >= size).collect()
}

/// A doubtful line is a heading where the count lacks just its number.
fn with_gaps_filled<'p>(
    sure: Vec<&'p Candidate>,
    unsure: impl Iterator<Item = &'p Candidate>,
    is_glued: bool,
) -> Vec<&'p Candidate> {
    let (mut series, mut sure) = (Vec::<&Candidate>::new(), sure.into_iter().peekable());
    for own in unsure {
        series.extend(std::iter::from_fn(|| sure.next_if(|next| next.at < own.at)));
        let (last, next) = (series.last(), sure.peek());
        let is_plausible = own.heading.form != Form::Doubtful || is_glued;
        let is_missing = match (last, next.filter(|next| next.number() > Some(1))) {
            (Some(last), Some(next)) if next.number() > last.number() => {
                last.number() < own.number()
                    && own.number() < next.number()
                    && (is_plausible || own.follows(last))
            }
            (last, Some(next)) => {
                next.follows(own) && last.is_none_or(|last| last.number() != own.number())
            }
            (Some(last), None) => {
                let is_plain_title = own.heading.label.ends_with('章')
                    && own.heading.title.chars().count() <= PLAIN_TITLE
                    && own.heading.title.chars().all(char::is_alphanumeric);
                (is_plausible || is_plain_title)
                    && (own.follows(last)
                        || (own.heading.form == Form::Long && own.number() > last.number()))
            }
            (None, None) => false,
        };
        series.extend(is_missing.then_some(own));
    }
    series.extend(sure);
    series
}

/// The lines of numbered lists, whose items have no text between them.
fn list_items(page: &Page<'_, '_>, all: &[&Candidate]) -> BTreeSet<usize> {
    (all.iter().zip(all.iter().skip(1)))
        .filter(|(line, next)| next.follows(line) && page.between(line.at, Some(next.at)) == 0)
        .flat_map(|(line, next)| [line.at, next.at])
        .collect()
}

/// Bare numbers are headings only as far as they count up.
fn counting_up<'p>(page: &Page<'_, '_>, all: &[&'p Candidate]) -> Vec<&'p Candidate> {
    let (mut series, is_whole) = (Vec::<&Candidate>::new(), whole_chapters(page, all));
    for (index, own) in all.iter().enumerate() {
        let later = || all[index + 1..].iter().take(LOOKAHEAD);
        let is_continued = later().take(3).any(|next| next.follows(own));
        let is_taken = match series.last() {
            None => is_continued,
            Some(last)
                if own.follows(last)
                    || series
                        .iter()
                        .rev()
                        .nth(1)
                        .is_some_and(|before| is_stray(last, before, Some(own))) =>
            {
                true
            }
            // A whole chapter with a repeated or stray number, after which the count goes on.
            Some(last)
                if is_whole[index]
                    && own.look == last.look
                    && is_stray(own, last, later().next().copied()) =>
            {
                true
            }
            Some(last) => {
                // A list in the prose counts up too, but the chapters go on after it.
                let steps = all[index..].windows(2).take(LOOKAHEAD);
                let resumes = steps
                    .take_while(|step| step[1].number() != Some(1))
                    .any(|step| step[1].follows(last) && !step[1].follows(step[0]));
                let reach = last.number().map(|number| number + MAX_GAP);
                let skips = own.number() > last.number() && own.number() <= reach;
                let is_last = later().next().is_none();
                !resumes
                    && ((skips && (is_continued || is_last))
                        || (own.number() == Some(1) && is_continued))
            }
        };
        series.extend(is_taken.then_some(own));
    }
    series
}

/// A lone 1 with no title may open a scene.
fn is_stray(line: &Candidate, last: &Candidate, next: Option<&Candidate>) -> bool {
    let is_titled = !line.heading.title.is_empty();
    let is_behind = if is_titled {
        line.number() <= last.number()
    } else {
        line.number() == last.number() && line.number() > Some(1)
    };
    is_behind && next.is_some_and(|next| next.follows(last))
}
