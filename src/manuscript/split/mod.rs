//! Cuts lines into chapters. Every character ends up in a place that the report names.
//!
//! `candidates` finds the lines that could be headings, `styles` picks the style of the chapters,
//! `cuts` adds volumes and extras, and `pieces` turns the text between the cuts into the book.

mod candidates;
mod chapters;
mod contents;
mod cuts;
mod divisions;
mod glued;
mod lookalikes;
mod naming;
mod numbering;
mod pairs;
mod pieces;
mod quoted;
mod repeats;
mod styles;
mod titles;
mod volumes;

use regex::Regex;

pub use candidates::pattern;

use super::heading::{Heading, Style};
use super::lines::{Line, Mark, char_count, total_chars};
use super::typography::{is_rule, is_title_like, strip_ornaments};
use super::{Fault, Manuscript, Result};
use crate::msg;
use crate::story::ChapterName;
use crate::text::{Language, one_line};
use candidates::Scan;
use cuts::{Cut, Cuts};

/// A chapter shorter than this keeps its first line, however much that looks like a title.
const MIN_UNDER_TITLE: usize = 200;

/// How the author says that chapters are headed.
#[derive(Clone, Debug, Default)]
pub enum Headings {
    #[default]
    Detected,
    Matching(Regex),
    /// The text is one chapter.
    None,
}

/// A cut and the lines up to the next.
struct Section<'l> {
    cut: Cut,
    lines: Vec<&'l Line<'l>>,
    has_repeat: bool,
}

/// Adds the pieces of `lines` to `book`, and all that lies between them.
pub fn split(lines: &[Line<'_>], headings: &Headings, book: &mut Manuscript) -> Result<()> {
    let cuts = match headings {
        Headings::None => Cuts::new(),
        Headings::Detected => {
            let mut scan = Scan::new(lines, None);
            lookalikes::drop_prose(&mut scan, book.kind);
            let cuts = find_cuts(&scan, book.language, false);
            if cuts.is_empty() {
                find_cuts(&Scan::in_capitals(lines), book.language, false)
            } else {
                cuts
            }
        }
        Headings::Matching(pattern) => {
            find_cuts(&Scan::new(lines, Some(pattern)), book.language, true)
        }
    };
    let start = match headings {
        Headings::None => Cut::Chapter(Heading::new(Style::Chapter, None, "", "")),
        _ => Cut::Contents,
    };
    let mut sections = sections(lines, start, cuts, book);
    repeats::take(&mut sections, book);
    take_titles(&mut sections, book);
    take_rules(&mut sections, book);
    pieces::fill(sections, book)?;
    match headings {
        _ if !book.pieces.is_empty() => Ok(()),
        _ if total_chars(lines) == 0 => Err(Fault::invalid(msg!("manuscript-empty"))),
        Headings::Matching(pattern) => {
            Err(Fault::invalid(msg!("pattern-unmatched", given = pattern.as_str())))
        }
        _ => Err(Fault::invalid(msg!("no-headings"))),
    }
}

fn find_cuts(scan: &Scan<'_>, language: Language, has_pattern: bool) -> Cuts {
    let scale = language.scale();
    let chosen = if has_pattern {
        let all: Vec<_> =
            scan.candidates.iter().filter(|line| line.heading.style == Style::Chapter).collect();
        Some((Style::Chapter, chapters::Selection::of(scan, Style::Chapter, &all)))
            .filter(|_| !all.is_empty())
    } else {
        styles::dominant(scan, scale)
    };
    let cuts = cuts::cuts(scan, chosen.as_ref());
    // A text may be only extras. But a novel whose chapters were not found must not become the
    // front matter of its 后记, or the text of its 楔子.
    let is_overlong_prologue = |(at, cut): (&usize, &Cut)| {
        let Cut::Extra(heading) = cut else { return false };
        ChapterName::Label(heading.label.clone()).opens_the_book()
            && scan.between(*at, cuts::next_cut(&cuts, *at)) > styles::MAX_USUAL_CHAPTER * scale
    };
    let is_headless = chosen.is_none()
        && (cuts.keys().next().is_some_and(|at| has_pattern || scan.before(*at) > MIN_UNDER_TITLE)
            || cuts.iter().any(is_overlong_prologue));
    if is_headless { Cuts::new() } else { cuts }
}

fn sections<'l>(
    lines: &'l [Line<'l>],
    start: Cut,
    mut cuts: Cuts,
    book: &mut Manuscript,
) -> Vec<Section<'l>> {
    let mut sections = Vec::new();
    let mut open = Section { cut: start, lines: Vec::new(), has_repeat: false };
    for (at, line) in lines.iter().enumerate() {
        match cuts.remove(&at) {
            None if line.mark == Mark::Underline && open.lines.is_empty() => {
                book.account.headings += char_count(&line.text);
            }
            None => open.lines.push(line),
            Some(Cut::Repeat) => {
                book.account.repeated += char_count(&line.text);
                open.has_repeat = true;
                // The blank line after it would double the one before.
                open.lines.pop_if(|last| last.is_blank());
            }
            Some(Cut::Contents) if matches!(open.cut, Cut::Contents) => open.lines.push(line),
            Some(cut) => {
                let is_text = matches!(cut, Cut::Contents | Cut::BackMatter);
                book.account.headings += if is_text { 0 } else { char_count(&line.text) };
                let lines = is_text.then_some(line).into_iter().collect();
                sections
                    .push(std::mem::replace(&mut open, Section { cut, lines, has_repeat: false }));
            }
        }
    }
    sections.push(open);
    sections
}

impl Section<'_> {
    fn first(&self) -> Option<usize> {
        self.lines.iter().position(|line| !line.is_blank())
    }

    fn last(&self) -> Option<usize> {
        self.lines.iter().rposition(|line| !line.is_blank())
    }

    fn is_untitled(&self) -> bool {
        matches!(&self.cut, Cut::Chapter(heading) if heading.title.is_empty() && !heading.label.is_empty())
    }

    /// Its first line, if that could be its title.
    fn title(&self) -> Option<usize> {
        let at = self.first().filter(|_| self.is_untitled())?;
        let (line, rest) = (self.lines[at], &self.lines[at + 1..]);
        let is_long =
            rest.iter().map(|line| char_count(&line.text)).sum::<usize>() >= MIN_UNDER_TITLE;
        let is_number = line.heading().is_some_and(|heading| heading.number.is_some());
        (is_long && !is_number && line.mark != Mark::Prose && is_title_like(&line.text))
            .then_some(at)
    }
}

/// Takes titles from the line below, in a book that puts them there.
fn take_titles(sections: &mut [Section<'_>], book: &mut Manuscript) {
    let untitled = sections.iter().filter(|section| section.is_untitled()).count();
    let mut titles: Vec<_> =
        sections.iter().filter_map(|section| Some(&section.lines[section.title()?].text)).collect();
    let is_usual = titles.len() >= 3 && titles.len() * 5 >= untitled * 4;
    titles.dedup();
    if !is_usual || titles.len() == 1 {
        return;
    }
    for section in sections {
        if let (Some(at), Cut::Chapter(heading)) = (section.title(), &mut section.cut) {
            let line = section.lines.remove(at);
            book.account.headings += char_count(&line.text);
            heading.title = one_line(&strip_ornaments(&line.text));
        }
    }
}

/// Removes the lines of dashes that a book draws above or below all its headings.
fn take_rules<'l>(sections: &mut [Section<'l>], book: &mut Manuscript) {
    let is_piece = |section: &&Section<'_>| matches!(section.cut, Cut::Chapter(_) | Cut::Extra(_));
    for edge in [Section::first, Section::last] {
        let rule = |section: &Section<'l>| {
            let at = edge(section)?;
            let line = section.lines[at];
            (is_rule(&line.text) && line.mark != Mark::Prose).then_some(at)
        };
        let pieces = || sections.iter().filter(is_piece);
        if pieces().filter_map(rule).count() * 2 >= pieces().count() {
            for section in sections.iter_mut() {
                let line = rule(section).map(|at| section.lines.remove(at));
                book.account.headings += line.map_or(0, |line| char_count(&line.text));
            }
        }
    }
}
