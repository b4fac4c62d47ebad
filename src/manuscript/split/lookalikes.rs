//! Drops prose that reads like a heading, in a book that sets all its real headings apart.
//!
//! Markup sets a heading apart, and so do two blank lines above it, which a TXT export has.

use std::collections::HashMap;

use super::candidates::{Candidate, Scan};
use crate::manuscript::Kind;
use crate::manuscript::heading::{Form, Style};
use crate::manuscript::lines::Line;

const MIN_CHAPTER_SIZE: usize = 100;
/// How many headings with the same number are compared, in a book whose count restarts.
const MAX_COMPARED: usize = 50;

/// The fewest characters that count as a whole chapter, among chapters of these sizes.
pub fn chapter_size(bodies: &[usize]) -> usize {
    let mut sizes = bodies.to_vec();
    sizes.sort_unstable();
    (sizes.get(sizes.len() / 2).unwrap_or(&0) * 2 / 3).max(MIN_CHAPTER_SIZE)
}

pub fn drop_prose(scan: &mut Scan<'_>, kind: Kind) {
    let prose = if kind == Kind::Folder { None } else { prose_lines(scan, kind) };
    if let Some(prose) = prose {
        scan.candidates.retain(|candidate| prose.binary_search(&candidate.at).is_err());
    }
}

/// `None` if some real heading seems to be laid out like prose.
fn prose_lines(scan: &Scan<'_>, kind: Kind) -> Option<Vec<usize>> {
    let is_chapter = |candidate: &&Candidate| candidate.heading.style == Style::Chapter;
    let chapters = || scan.candidates.iter().filter(is_chapter);
    let has_gap_at = |at: usize| scan.lines[at.saturating_sub(2)..at].iter().all(Line::is_blank);
    let has_gap = |candidate: &&Candidate| has_gap_at(candidate.at);
    let marked = chapters().filter(|chapter| chapter.layout.level.is_some()).count();
    let spaced = chapters().filter(has_gap).count();
    let has_markup = marked >= spaced;
    if marked.max(spaced) < 2 {
        return None;
    }
    let is_set_apart = |candidate: &&Candidate| {
        let under_volume = || {
            scan.text_line_above(candidate.at).is_none_or(|at| {
                has_gap_at(at) && scan.lines[at].heading().is_some_and(|above| above.is_division())
            })
        };
        if has_markup {
            candidate.layout.level.is_some()
        } else {
            has_gap(candidate) || under_volume()
        }
    };
    let is_piece = |line: &&Candidate| matches!(line.heading.style, Style::Chapter | Style::Extra);
    let (apart, inline): (Vec<_>, Vec<_>) =
        scan.candidates.iter().filter(is_piece).partition(is_set_apart);
    let counted: Vec<_> = apart.iter().copied().filter(is_chapter).collect();
    let [first, .., last] = counted[..] else { return None };
    let size = chapter_size(&scan.bodies(&counted));
    let mut by_number = HashMap::<_, Vec<_>>::new();
    for heading in &apart {
        by_number.entry(heading.number()).or_default().push(*heading);
    }
    let is_document = matches!(kind, Kind::Docx | Kind::Epub | Kind::Html);
    let mut prose = Vec::new();
    let mut previous = None::<&Candidate>;
    for line in inline.into_iter().filter(|line| line.at > first.at) {
        let (above, below) = around(&apart, line)?;
        let touches = |other: &Candidate| {
            scan.between(other.at.min(line.at), Some(other.at.max(line.at))) == 0
        };
        // Later steps remove repeated headings and the entries of a table of contents.
        let namesakes = by_number.get(&line.number()).into_iter().flatten();
        let is_printed_again = namesakes.take(MAX_COMPARED).any(|heading| {
            let neighbours =
                [scan.within(0, line.at).last(), scan.within(line.at + 1, usize::MAX).first()];
            line.heading.echoes(&heading.heading)
                && ((heading.at == above.at && !line.heading.title.is_empty())
                    || neighbours.into_iter().flatten().any(touches))
        });
        // A Word file's afterword is often only in bold.
        let is_appended = is_document && line.at > last.at && !is_chapter(&line);
        if is_printed_again || is_appended {
            continue;
        }
        let is_sized = scan.between(above.at, Some(line.at)) >= size
            && scan.between(line.at, below.map(|next| next.at)) >= size;
        let counts_on = previous.replace(line).is_some_and(|before| {
            before.at > above.at
                && line.follows(before)
                && scan.between(before.at, Some(line.at)) >= MIN_CHAPTER_SIZE
        });
        if is_missing(line, &counted)
            || (line.heading.form < Form::Doubtful && (is_sized || counts_on))
        {
            return None;
        }
        prose.push(line.at);
    }
    // If the book sets its volumes apart too, a volume named in the middle of a chapter is prose.
    let divisions = scan.candidates.iter().filter(|candidate| candidate.heading.is_division());
    let (volumes, mentions): (Vec<_>, Vec<_>) = divisions.partition(is_set_apart);
    let is_amid_text = |line: &&Candidate| {
        around(&counted, line).and_then(|(_, below)| below).is_some_and(|below| {
            below.number() > Some(1) && scan.between(line.at, Some(below.at)) > 0
        })
    };
    if volumes.iter().any(|volume| scan.before(volume.at) > 0) {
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
