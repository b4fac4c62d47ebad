//! Cutting lines into chapters, so that every character ends up in a place that the report names.

mod candidates;
mod chapters;
mod contents;
mod cuts;
mod divisions;
mod echoes;
mod glued;
mod naming;
mod numbering;
mod pairs;
mod pieces;
mod quoted;
mod setting;
mod styles;
mod titles;
mod volumes;

use regex::Regex;

pub use candidates::pattern;

use super::heading::{Heading, Style};
use super::lines::{Line, Mark, weight, weight_of};
use super::typography::{is_rule, is_title_like, unadorned};
use super::{Fault, Manuscript, Result};
use crate::msg;
use crate::story::ChapterName;
use crate::text::{Language, one_line};
use candidates::Page;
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

struct Section<'l, 'a> {
    cut: Cut,
    lines: Vec<&'l Line<'a>>,
    has_repeat: bool,
}

/// Adds the pieces of `lines` to `book`, and all that lies between them.
pub fn split(lines: &[Line<'_>], headings: &Headings, book: &mut Manuscript) -> Result<()> {
    let cuts = match headings {
        Headings::None => Cuts::new(),
        Headings::Detected => {
            let mut page = Page::new(lines, None);
            setting::pass_over_prose(&mut page, book.kind);
            Some(find(&page, book.language, false))
                .filter(|cuts| !cuts.is_empty())
                .unwrap_or_else(|| find(&Page::in_capitals(lines), book.language, false))
        }
        Headings::Matching(pattern) => find(&Page::new(lines, Some(pattern)), book.language, true),
    };
    let start = match headings {
        Headings::None => Cut::Chapter(Heading::new(Style::Chapter, None, "", "")),
        _ => Cut::Contents,
    };
    let mut sections = sections(lines, start, cuts, book);
    echoes::take(&mut sections, book);
    take_titles(&mut sections, book);
    take_rules(&mut sections, book);
    pieces::fill(sections, book)?;
    match headings {
        _ if !book.pieces.is_empty() => Ok(()),
        _ if weight_of(lines) == 0 => Err(Fault::invalid(msg!("manuscript-empty"))),
        Headings::Matching(pattern) => {
            Err(Fault::invalid(msg!("pattern-unmatched", given = pattern.as_str())))
        }
        _ => Err(Fault::invalid(msg!("no-headings"))),
    }
}

fn find(page: &Page<'_, '_>, language: Language, is_given: bool) -> Cuts {
    let scale = if language == Language::English { 3 } else { 1 };
    let chosen = if is_given {
        let all: Vec<_> =
            page.candidates.iter().filter(|own| own.heading.style == Style::Chapter).collect();
        Some((Style::Chapter, chapters::Selection::of(page, Style::Chapter, &all)))
            .filter(|_| !all.is_empty())
    } else {
        styles::dominant(page, scale)
    };
    let cuts = cuts::cuts(page, chosen.as_ref());
    // A text may be nothing but extras. But a whole novel is neither the front matter of its 后记
    // nor the text of its 楔子.
    let is_overlong_prologue = |(at, cut): (&usize, &Cut)| {
        let next = cuts.range(at + 1..).next().map(|(next, _)| *next);
        matches!(cut, Cut::Extra(heading) if ChapterName::Label(heading.label.clone()).opens_the_book())
            && page.between(*at, next) > styles::MAX_USUAL_CHAPTER * scale
    };
    let is_headless = chosen.is_none()
        && (cuts.keys().next().is_some_and(|at| is_given || page.before(*at) > MIN_UNDER_TITLE)
            || cuts.iter().any(is_overlong_prologue));
    if is_headless { Cuts::new() } else { cuts }
}

fn sections<'l, 'a>(
    lines: &'l [Line<'a>],
    start: Cut,
    mut cuts: Cuts,
    book: &mut Manuscript,
) -> Vec<Section<'l, 'a>> {
    let (mut sections, mut open) =
        (Vec::new(), Section { cut: start, lines: Vec::new(), has_repeat: false });
    for (at, line) in lines.iter().enumerate() {
        match cuts.remove(&at) {
            None if line.mark == Mark::Underline && open.lines.is_empty() => {
                book.account.headings += weight(&line.text);
            }
            None => open.lines.push(line),
            Some(Cut::Repeat) => {
                book.account.repeated += weight(&line.text);
                open.has_repeat = true;
                // The blank line after it would double the one before.
                open.lines.pop_if(|last| last.is_blank());
            }
            Some(Cut::Contents) if matches!(open.cut, Cut::Contents) => open.lines.push(line),
            Some(cut) => {
                let is_text = matches!(cut, Cut::Contents | Cut::BackMatter);
                book.account.headings += if is_text { 0 } else { weight(&line.text) };
                let lines = is_text.then_some(line).into_iter().collect();
                sections
                    .push(std::mem::replace(&mut open, Section { cut, lines, has_repeat: false }));
            }
        }
    }
    sections.push(open);
    sections
}

impl Section<'_, '_> {
    fn first(&self) -> Option<usize> {
        self.lines.iter().position(|line| !line.is_blank())
    }

    fn last(&self) -> Option<usize> {
        self.lines.iter().rposition(|line| !line.is_blank())
    }

    fn is_untitled(&self) -> bool {
        matches!(&self.cut, Cut::Chapter(own) if own.title.is_empty() && !own.label.is_empty())
    }

    /// Its first line, if that could be its title.
    fn title(&self) -> Option<usize> {
        let at = self.first().filter(|_| self.is_untitled())?;
        let (line, rest) = (self.lines[at], &self.lines[at + 1..]);
        let is_long = rest.iter().map(|line| weight(&line.text)).sum::<usize>() >= MIN_UNDER_TITLE;
        let is_number = line.heading().is_some_and(|own| own.number.is_some());
        (is_long && !is_number && line.mark != Mark::Prose && is_title_like(&line.text))
            .then_some(at)
    }
}

/// Takes titles from the line below, in a book that puts them there.
fn take_titles(sections: &mut [Section<'_, '_>], book: &mut Manuscript) {
    let untitled = sections.iter().filter(|own| own.is_untitled()).count();
    let mut titles: Vec<_> =
        sections.iter().filter_map(|own| Some(&own.lines[own.title()?].text)).collect();
    let is_usual = titles.len() >= 3 && titles.len() * 5 >= untitled * 4;
    titles.dedup();
    if !is_usual || titles.len() == 1 {
        return;
    }
    for section in sections {
        if let (Some(at), Cut::Chapter(heading)) = (section.title(), &mut section.cut) {
            let line = section.lines.remove(at);
            book.account.headings += weight(&line.text);
            heading.title = one_line(&unadorned(&line.text));
        }
    }
}

/// Takes off the lines of dashes that a book draws above or below all its headings.
fn take_rules<'l, 'a>(sections: &mut [Section<'l, 'a>], book: &mut Manuscript) {
    let is_piece = |own: &Section<'_, '_>| matches!(own.cut, Cut::Chapter(_) | Cut::Extra(_));
    let pieces = sections.iter().filter(|own| is_piece(own)).count();
    for edge in [Section::first, Section::last] {
        let rule = |own: &Section<'l, 'a>| {
            edge(own)
                .filter(|at| is_rule(&own.lines[*at].text) && own.lines[*at].mark != Mark::Prose)
        };
        if sections.iter().filter(|own| is_piece(own) && rule(own).is_some()).count() * 2 >= pieces
        {
            for section in sections.iter_mut() {
                let line = rule(section).map(|at| section.lines.remove(at));
                book.account.headings += line.map_or(0, |line| weight(&line.text));
            }
        }
    }
}
