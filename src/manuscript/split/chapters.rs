//! Which lines of one style head chapters, and which only list, repeat or mention them.

use std::collections::{BTreeMap, BTreeSet};

use super::candidates::{Candidate, Layout, Scan};
use super::contents;
use super::lookalikes::chapter_size;
use super::quoted::without_quoted;
use crate::manuscript::heading::{Form, Heading, Style};

/// How far bare numbers may skip and still be one series.
pub const MAX_GAP: u32 = 5;
/// How many other lines each line is compared with, so that the work stays linear.
const LOOKAHEAD: usize = 50;
/// 第三章中计 starts like a sentence, but a title this short is not one.
const MAX_SHORT_TITLE_LEN: usize = 6;

/// The candidates of one style, sorted by what they turned out to be.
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
    pub fn of(scan: &'p Scan<'_>, style: Style, all: &[&'p Candidate]) -> Self {
        let mut selection = Self::default();
        let (all, rows) = contents::set_rows_apart(scan, all);
        let count = |form| all.iter().filter(|line| line.heading.form == form).count();
        let is_glued = count(Form::Glued) > count(Form::Clear).max(1);
        let is_sure = |line: &&Candidate| {
            line.heading.is_clear() || (is_glued && line.heading.form == Form::Glued)
        };
        let (mut sure, mut unsure): (Vec<_>, Vec<_>) = all.iter().copied().partition(is_sure);
        if sure.is_empty() {
            let is_next_best = |line: &mut &Candidate| {
                line.heading.form == Form::Long
                    || (style == Style::Chapter && line.heading.form == Form::Glued)
            };
            sure = unsure.extract_if(.., is_next_best).collect();
        }
        if sure.is_empty() && style == Style::Chapter {
            // 二十九章渡口 is doubtful alone, but not in a run of them.
            sure =
                Some(counting_up(scan, &unsure)).filter(|run| run.len() >= 3).unwrap_or_default();
            unsure
                .retain(|line| sure.binary_search_by_key(&line.at, |heading| heading.at).is_err());
        }
        let sure = without_quoted(scan, sure);
        // This comes first, since a list that is mistaken for contents loses all but its last item.
        let items = list_items(scan, &sure);
        let (sure, listed) = contents::set_apart(scan, sure);
        let sure = selection.without_misnumbered(scan, sure);
        selection.listed = [listed, rows].concat();
        selection.listed.sort_by_key(|entry| entry.at);
        let series = match style {
            Style::Bare(_, _, None) => {
                // A numbered list in the prose is not a table of contents.
                let unlisted: Vec<_> =
                    sure.into_iter().filter(|line| !items.contains(&line.at)).collect();
                let series = counting_up(scan, &unlisted);
                let first = series.first().map_or(0, |first| first.at);
                selection.listed.retain(|entry| entry.at < first);
                series
            }
            _ => with_gaps_filled(without_mentions(scan, &sure), unsure.iter().copied(), is_glued),
        };
        selection.classify(scan, series, &unsure);
        selection
    }

    /// A heading directly under one with the same title is a repeat, whatever its number.
    fn without_misnumbered(
        &mut self,
        scan: &Scan<'_>,
        all: Vec<&'p Candidate>,
    ) -> Vec<&'p Candidate> {
        let bodies = scan.bodies(&all);
        let mut kept = Vec::new();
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
    fn classify(&mut self, scan: &Scan<'_>, series: Vec<&'p Candidate>, unsure: &[&'p Candidate]) {
        let bodies = scan.bodies(&series);
        let mut distinct = Vec::<&Candidate>::new();
        for (index, line) in series.iter().enumerate() {
            let is_repeat = distinct.last().is_some_and(|last| {
                let is_titled = line.number().is_some()
                    && !line.heading.title.is_empty()
                    && !last.heading.title.is_empty();
                let names_new_volume =
                    line.heading.outer.is_some() && line.heading.outer != last.heading.outer;
                let mut between = scan.within(last.at + 1, line.at).iter().take(LOOKAHEAD);
                let opens_volume = line.number() == Some(1)
                    && (names_new_volume || between.any(|other| other.heading.is_division()));
                line.restates(last) && !opens_volume && (is_titled || bodies[index - 1] == 0)
            });
            if is_repeat { self.repeated.push(line) } else { distinct.push(line) }
        }
        for line in unsure {
            let current = distinct[..distinct.partition_point(|other| other.at < line.at)].last();
            if current.is_some_and(|last| !last.heading.title.is_empty() && line.restates(last)) {
                self.repeated.push(line);
            }
        }
        self.repeated.sort_by_key(|line| line.at);
        let mut cuts = [&distinct[..], &self.repeated, &self.listed].concat();
        cuts.sort_by_key(|line| line.at);
        let mut sizes: BTreeMap<usize, usize> = distinct.iter().map(|line| (line.at, 0)).collect();
        for (line, body) in cuts.iter().zip(scan.bodies(&cuts)) {
            if self.listed.binary_search_by_key(&line.at, |entry| entry.at).is_err()
                && let Some((_, size)) = sizes.range_mut(..=line.at).next_back()
            {
                *size += body;
            }
        }
        (self.chapters, self.empty) = distinct.into_iter().partition(|line| sizes[&line.at] > 0);
    }
}

/// Drops a line that interrupts the count, if it is laid out unlike the other headings or the real
/// chapter with its number comes later.
fn without_mentions<'p>(scan: &Scan<'_>, sure: &[&'p Candidate]) -> Vec<&'p Candidate> {
    let is_whole = whole_chapters(scan, sure);
    let mut layouts = BTreeMap::<Layout, usize>::new();
    // A heading that is repeated within its chapter counts once.
    for run in sure.chunk_by(|first, next| next.restates(first)) {
        *layouts.entry(run[0].layout).or_default() += 1;
    }
    let usual = layouts
        .into_iter()
        .max_by_key(|(layout, count)| (*count, layout.level.is_some()))
        .map(|(layout, _)| layout);
    let mut kept: Vec<&Candidate> = Vec::new();
    for (index, line) in sure.iter().enumerate() {
        let mut later = sure[index + 1..].iter().take(LOOKAHEAD);
        let is_mention = Some(line.layout) != usual
            && kept.last().is_some_and(|last| {
                let next = later.find(|next| Some(next.layout) == usual);
                let is_behind = line.number() < last.number() && line.number() > Some(1);
                !line.restates(last) && next.map_or(is_behind, |next| next.follows(last))
            });
        let ahead =
            || sure[index + 1..].iter().take(LOOKAHEAD).take_while(|next| next.number() != Some(1));
        let is_early = kept
            .last()
            .zip(ahead().next())
            .is_some_and(|(last, next)| next.follows(last) && line.number() > next.number())
            && ahead().any(|next| next.number() == line.number())
            && !is_whole[index];
        kept.extend((!is_mention && !is_early).then_some(line));
    }
    kept
}

/// For each heading, whether it has a chapter's worth of text both above and below.
fn whole_chapters(scan: &Scan<'_>, headings: &[&Candidate]) -> Vec<bool> {
    let bodies = scan.bodies(headings);
    let size = chapter_size(&bodies);
    (0..bodies.len()).map(|at| at > 0 && bodies[at - 1].min(bodies[at]) >= size).collect()
}

/// Accepts a doubtful line as a heading if its number would otherwise be missing.
fn with_gaps_filled<'p>(
    sure: Vec<&'p Candidate>,
    unsure: impl Iterator<Item = &'p Candidate>,
    is_glued: bool,
) -> Vec<&'p Candidate> {
    let mut series = Vec::<&Candidate>::new();
    let mut sure = sure.into_iter().peekable();
    for line in unsure {
        series.extend(std::iter::from_fn(|| sure.next_if(|next| next.at < line.at)));
        let (last, next) = (series.last(), sure.peek());
        let is_plausible = line.heading.form != Form::Doubtful || is_glued;
        let is_missing = match (last, next.filter(|next| next.number() > Some(1))) {
            (Some(last), Some(next)) if next.number() > last.number() => {
                last.number() < line.number()
                    && line.number() < next.number()
                    && (is_plausible || line.follows(last))
            }
            (last, Some(next)) => {
                next.follows(line) && last.is_none_or(|last| last.number() != line.number())
            }
            (Some(last), None) => {
                let is_plain_title = line.heading.label.ends_with('章')
                    && line.heading.title.chars().count() <= MAX_SHORT_TITLE_LEN
                    && line.heading.title.chars().all(char::is_alphanumeric);
                (is_plausible || is_plain_title)
                    && (line.follows(last)
                        || (line.heading.form == Form::Long && line.number() > last.number()))
            }
            (None, None) => false,
        };
        series.extend(is_missing.then_some(line));
    }
    series.extend(sure);
    series
}

/// The lines of numbered lists, whose items have no text between them.
fn list_items(scan: &Scan<'_>, all: &[&Candidate]) -> BTreeSet<usize> {
    (all.iter().zip(all.iter().skip(1)))
        .filter(|(line, next)| next.follows(line) && scan.are_adjacent(line, next))
        .flat_map(|(line, next)| [line.at, next.at])
        .collect()
}

/// Bare numbers are headings only as far as they count up.
fn counting_up<'p>(scan: &Scan<'_>, all: &[&'p Candidate]) -> Vec<&'p Candidate> {
    let is_whole = whole_chapters(scan, all);
    let mut series = Vec::<&Candidate>::new();
    for (index, line) in all.iter().enumerate() {
        let later = || all[index + 1..].iter().take(LOOKAHEAD);
        let is_continued = later().take(3).any(|next| next.follows(line));
        let follows_stray =
            matches!(series[..], [.., before, last] if is_stray(last, before, Some(line)));
        // A whole chapter with a repeated or stray number, after which the count goes on.
        let is_stray_chapter = |last: &Candidate| {
            is_whole[index]
                && line.layout == last.layout
                && is_stray(line, last, later().next().copied())
        };
        let is_taken = match series.last() {
            None => is_continued,
            Some(last) if line.follows(last) || follows_stray || is_stray_chapter(last) => true,
            Some(last) => {
                // A list in the prose counts up too, but the chapters go on after it.
                let steps = all[index..].windows(2).take(LOOKAHEAD);
                let resumes = steps
                    .take_while(|step| step[1].number() != Some(1))
                    .any(|step| step[1].follows(last) && !step[1].follows(step[0]));
                let reach = last.number().map(|number| number + MAX_GAP);
                let skips = line.number() > last.number() && line.number() <= reach;
                let is_last = later().next().is_none();
                !resumes
                    && ((skips && (is_continued || is_last))
                        || (line.number() == Some(1) && is_continued))
            }
        };
        series.extend(is_taken.then_some(line));
    }
    series
}

/// Whether `line` falls behind a count that `next` resumes. An untitled 1 may be a scene's number.
fn is_stray(line: &Candidate, last: &Candidate, next: Option<&Candidate>) -> bool {
    let is_titled = !line.heading.title.is_empty();
    let is_behind = if is_titled {
        line.number() <= last.number()
    } else {
        line.number() == last.number() && line.number() > Some(1)
    };
    is_behind && next.is_some_and(|next| next.follows(last))
}
