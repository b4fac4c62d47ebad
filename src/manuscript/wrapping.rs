//! Joining lines that were broken at a margin.

use super::heading::{Form, Style};
use super::lines::{Line, Mark};
use super::typography::{is_rule, is_running_text};
use crate::text::is_cjk;

/// In columns, of which a CJK character takes two.
const MARGINS: std::ops::RangeInclusive<usize> = 36..=200;
const STOPS: &str = ".!?。．！？…”\"’'」』）)】";
const PAUSES: &str = ",;:，、；：—";

struct Wrapping {
    margin: usize,
    /// The blank lines between two lines of one paragraph.
    spacing: usize,
    /// Paragraphs are marked by an indent or a wider gap, and not only by a short last line.
    marks_paragraphs: bool,
}

fn width(text: &str) -> usize {
    text.chars().map(|c| if c >= '\u{2e80}' { 2 } else { 1 }).sum()
}

/// Each pair of consecutive non-blank lines, with the number of blank lines between them.
fn pairs<'l, 'a>(
    lines: &'l [Line<'a>],
) -> impl Iterator<Item = (&'l Line<'a>, usize, &'l Line<'a>)> {
    let written = || lines.iter().enumerate().filter(|(_, line)| !line.is_blank());
    written().zip(written().skip(1)).map(|((at, line), (to, next))| (line, to - at - 1, next))
}

impl Wrapping {
    /// `None` if the text is not wrapped. Verse has even lines too, but they end in punctuation.
    fn of(lines: &[Line<'_>]) -> Option<Self> {
        let mut widths: Vec<usize> = pairs(lines).map(|(line, ..)| width(&line.text)).collect();
        let count = widths.len();
        widths.sort_unstable();
        let margin = widths.get(count * 9 / 10).copied().filter(|width| MARGINS.contains(width))?;
        let is_full =
            |line: &Line<'_>| (margin * 4 / 5..=margin * 6 / 5).contains(&width(&line.text));
        let full = pairs(lines).filter(|(line, ..)| is_full(line));
        let broken: Vec<usize> = full
            .filter(|(line, ..)| !line.text.ends_with(|c| STOPS.contains(c) || PAUSES.contains(c)))
            .filter(|(line, _, next)| {
                next.indent().len() <= line.indent().len() && !next.indent().contains('　')
            })
            .filter(|(line, ..)| line.heading().is_none())
            .map(|(_, gap, _)| gap)
            .collect();
        let spacing =
            usize::from(broken.iter().filter(|gap| **gap == 1).count() * 2 > broken.len());
        let broken = broken.iter().filter(|gap| **gap == spacing).count();
        let marked = pairs(lines).filter(|(line, gap, next)| {
            *gap > spacing || next.indent().len() > line.indent().len()
        });
        let short = widths.partition_point(|width| *width < margin * 4 / 5);
        let marks_paragraphs = marked.count() * 2 >= short;
        (broken >= 2 && broken * 6 >= count).then_some(Self { margin, spacing, marks_paragraphs })
    }

    fn fills_line(&self, line: &Line<'_>) -> bool {
        width(&line.text) >= self.margin * 4 / 5
    }

    /// Whether the line looks like part of a paragraph, whatever word it starts with.
    fn is_prose(&self, line: &Line<'_>, may_be_chapter: bool) -> bool {
        let is_full = self.fills_line(line);
        let is_chapter = || {
            line.heading().is_some_and(|heading| {
                heading.number.is_some() && heading.is_clear() && !heading.is_division()
            })
        };
        let ends_sentence = line.text.ends_with(['。', '！', '？', '”', '」', '…']);
        // A chapter's title may be a couplet that fills the line, or a short sentence.
        if may_be_chapter && is_chapter() {
            return is_full && line.text.trim_end_matches('。').contains('。');
        }
        ends_sentence || (is_full && (is_running_text(&line.text) || !may_be_chapter))
    }

    /// The next line of the paragraph that runs from `first` to `at`, if it has one.
    fn next_line(&self, lines: &[Line<'_>], first: usize, at: usize) -> Option<usize> {
        let to = at + self.spacing + 1;
        let [last, gap @ .., next] = lines.get(at..=to)? else { return None };
        let is_adjacent = !last.is_blank() && gap.iter().all(Line::is_blank) && !next.is_blank();
        (is_adjacent && self.continues(&lines[first], last, next)).then_some(to)
    }

    /// `first` starts the paragraph, and `last` is its latest line.
    fn continues(&self, first: &Line<'_>, last: &Line<'_>, next: &Line<'_>) -> bool {
        let is_latin = !last.text.contains(is_cjk);
        let word = next.text.split_whitespace().next().filter(|_| is_latin).map_or(0, width);
        let is_full =
            (self.margin * 4 / 5..=self.margin * 3 / 2).contains(&(width(&last.text) + word));
        let is_stopped = last.text.ends_with(|c| STOPS.contains(c));
        let is_heading = |line: &Line<'_>| {
            line.heading().is_some_and(|heading| {
                heading.form <= Form::Glued && !matches!(heading.style, Style::Bare(_, true, _))
            })
        };
        let is_marked = |line: &Line<'_>| matches!(line.mark, Mark::Level(_) | Mark::Opens(_));
        let is_indented = next.indent().len() > last.indent().len()
            || (!next.indent().is_empty() && !is_latin && next.indent() == first.indent());
        // A heading ends with its line, unless it is a long Latin title that is set apart.
        let ends_heading = is_heading(first)
            && !self.is_prose(first, true)
            && (!is_latin || !self.marks_paragraphs || is_heading(next));
        let is_only_label = next.heading().is_some_and(|heading| {
            heading.style == Style::Chapter && heading.label == next.text.trim()
        });
        // If paragraphs are set apart, so are headings in Latin script.
        let is_inside_paragraph = is_latin
            && self.marks_paragraphs
            && !is_heading(first)
            && next.heading().is_some_and(|heading| {
                self.fills_line(next)
                    || heading.title.contains(char::is_lowercase) && is_running_text(&heading.title)
            });
        let starts_heading = is_heading(next)
            && !is_inside_paragraph
            && (is_stopped || !is_latin || is_only_label)
            && !self.is_prose(next, is_stopped);
        is_full
            && (self.marks_paragraphs || !is_stopped)
            && !(is_indented || ends_heading || starts_heading)
            && ![last, next].into_iter().any(|line| is_marked(line) || is_rule(&line.text))
    }
}

/// Marks every wrapped line as prose, so that it cannot be a heading. The text is not changed.
pub fn mark_continued(lines: &mut [Line<'_>]) {
    let Some(wrapping) = Wrapping::of(lines) else { return };
    let (mut first, mut at) = (0, 0);
    while at < lines.len() {
        match wrapping.next_line(lines, first, at) {
            Some(next) => (lines[next].mark, at) = (Mark::Prose, next),
            None => (first, at) = (at + 1, at + 1),
        }
    }
}

/// Returns how many lines were joined to the one before.
pub fn unwrap(lines: &mut Vec<Line<'_>>) -> usize {
    let Some(wrapping) = Wrapping::of(lines) else { return 0 };
    let (mut joined, mut count, mut at) = (Vec::new(), 0, 0);
    while let Some(first) = lines.get(at) {
        let start = at;
        let mut paragraph = first.clone();
        while let Some(to) = wrapping.next_line(lines, start, at) {
            let (last, next) = (&lines[at], &lines[to]);
            let rest = next.text.trim_start();
            let is_wide = |c: char| c >= '\u{2e80}';
            let is_hyphened = last.text.ends_with(['-', '—'])
                && !last.text.ends_with(" -")
                && !last.text.ends_with(" —");
            let runs_on = is_hyphened
                || rest.starts_with('—')
                || last.text.contains(is_wide)
                    && !(last.text.ends_with(|c: char| c.is_ascii_alphanumeric())
                        && rest.starts_with(|c: char| c.is_ascii_alphabetic()));
            paragraph.text.to_mut().extend([if runs_on { "" } else { " " }, rest]);
            at = to;
            count += 1;
        }
        joined.push(paragraph);
        at += 1;
    }
    *lines = joined;
    count
}
