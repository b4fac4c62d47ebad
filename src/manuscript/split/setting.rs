//! Prose that reads like a heading, in a book that sets all its real headings apart.
//!
//! Markup sets a heading apart, and so do two blank lines above it, which a TXT export has.

use std::collections::HashMap;

use super::candidates::{Candidate, Page};
use crate::manuscript::Kind;
use crate::manuscript::heading::{Form, Style};
use crate::manuscript::lines::Line;

const MIN_CHAPTER: usize = 100;
/// Of the headings with one number, in a book whose count restarts.
const MAX_COMPARED: usize = 50;

/// The least text that makes a chapter of its own among chapters of these sizes.
pub fn chapter_size(bodies: &[usize]) -> usize {
    let mut sizes = bodies.to_vec();
    sizes.sort_unstable();
    (sizes.get(sizes.len() / 2).unwrap_or(&0) * 2 / 3).max(MIN_CHAPTER)
}

pub fn pass_over_prose(page: &mut Page<'_, '_>, kind: Kind) {
    let prose = if kind == Kind::Folder { None } else { prose_lines(page, kind) };
    if let Some(prose) = prose {
        page.candidates.retain(|candidate| prose.binary_search(&candidate.at).is_err());
    }
}

/// `None` if some real heading seems to be set as prose is.
fn prose_lines(page: &Page<'_, '_>, kind: Kind) -> Option<Vec<usize>> {
    let is_chapter = |candidate: &&Candidate| candidate.heading.style == Style::Chapter;
    let chapters = || page.candidates.iter().filter(is_chapter);
    let has_gap_at = |at: usize| page.lines[at.saturating_sub(2)..at].iter().all(Line::is_blank);
    let has_gap = |candidate: &&Candidate| has_gap_at(candidate.at);
    let marked = chapters().filter(|chapter| chapter.look.level.is_some()).count();
    let spaced = chapters().filter(has_gap).count();
    let has_markup = marked >= spaced;
    if marked.max(spaced) < 2 {
        return None;
    }
    let is_set = |candidate: &&Candidate| {
        let under_volume = || {
            page.written_before(candidate.at).is_none_or(|at| {
                has_gap_at(at) && page.lines[at].heading().is_some_and(|above| above.is_division())
            })
        };
        if has_markup {
            candidate.look.level.is_some()
        } else {
            has_gap(candidate) || under_volume()
        }
    };
    let (set, unset): (Vec<_>, Vec<_>) = page
        .candidates
        .iter()
        .filter(|candidate| matches!(candidate.heading.style, Style::Chapter | Style::Extra))
        .partition(is_set);
    let counted: Vec<_> = set.iter().copied().filter(is_chapter).collect();
    let [first, .., last] = counted[..] else { return None };
    let size = chapter_size(&page.bodies(&counted));
    let mut by_number = HashMap::<_, Vec<_>>::new();
    set.iter().for_each(|heading| by_number.entry(heading.number()).or_default().push(*heading));
    let is_document = matches!(kind, Kind::Docx | Kind::Epub | Kind::Html);
    let (mut prose, mut previous) = (Vec::new(), None::<&Candidate>);
    for line in unset.into_iter().filter(|line| line.at > first.at) {
        let (above, below) = around(&set, line)?;
        let touches = |other: &Candidate| {
            page.between(other.at.min(line.at), Some(other.at.max(line.at))) == 0
        };
        // A heading that is printed again, or is an entry of a contents list, is for others to take off.
        let namesakes = by_number.get(&line.number()).into_iter().flatten();
        let is_printed_again = namesakes.take(MAX_COMPARED).any(|heading| {
            let neighbours =
                [page.within(0, line.at).last(), page.within(line.at + 1, usize::MAX).first()];
            line.heading.echoes(&heading.heading)
                && ((heading.at == above.at && !line.heading.title.is_empty())
                    || neighbours.into_iter().flatten().any(touches))
        });
        // A Word file's afterword is often only in bold.
        let is_appended = is_document && line.at > last.at && !is_chapter(&line);
        if is_printed_again || is_appended {
            continue;
        }
        let is_sized = page.between(above.at, Some(line.at)) >= size
            && page.between(line.at, below.map(|next| next.at)) >= size;
        let counts_on = previous.replace(line).is_some_and(|before| {
            before.at > above.at
                && line.follows(before)
                && page.between(before.at, Some(line.at)) >= MIN_CHAPTER
        });
        if is_missing(line, &counted)
            || (line.heading.form < Form::Doubtful && (is_sized || counts_on))
        {
            return None;
        }
        prose.push(line.at);
    }
    // In a book that sets its volumes apart too, one that is named amid a chapter's text opens nothing.
    let divisions = page.candidates.iter().filter(|candidate| candidate.heading.is_division());
    let (volumes, mentions): (Vec<_>, Vec<_>) = divisions.partition(is_set);
    let is_amid_text = |line: &&Candidate| {
        around(&counted, line).and_then(|(_, below)| below).is_some_and(|below| {
            below.number() > Some(1) && page.between(line.at, Some(below.at)) > 0
        })
    };
    if volumes.iter().any(|volume| page.before(volume.at) > 0) {
        prose.extend(mentions.into_iter().filter(is_amid_text).map(|line| line.at));
        prose.sort_unstable();
    }
    Some(prose)
}

/// The headings before and after `line`.
fn around<'c>(
    headings: &[&'c Candidate],
    line: &Candidate,
) -> Option<(&'c Candidate, Option<&'c Candidate>)> {
    let index = headings.partition_point(|heading| heading.at < line.at);
    Some((headings.get(index.checked_sub(1)?)?, headings.get(index).copied()))
}

/// Whether the count of `chapters` lacks the line's number just where the line is.
fn is_missing(line: &Candidate, chapters: &[&Candidate]) -> bool {
    match around(chapters, line).filter(|_| line.heading.style == Style::Chapter) {
        Some((above, Some(below))) if above.number() < below.number() => {
            above.number() < line.number() && line.number() < below.number()
        }
        Some((above, below)) => {
            let ends_sentence = line.heading.title.ends_with(['。', '.']);
            (line.follows(above) || below.is_some_and(|below| below.follows(line)))
                && !ends_sentence
        }
        None => false,
    }
}
