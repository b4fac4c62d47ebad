//! Cutting lines into chapters, so that every character ends up in a place that the report names.

mod candidates;
mod chapters;
mod contents;
mod cuts;
mod numbering;
mod styles;
mod volumes;

use std::collections::BTreeMap;

use regex::Regex;

pub use candidates::pattern;
pub use cuts::starts_back_matter;

use super::heading::{Heading, Style};
use super::lines::{Line, Mark, weight, weight_of};
use super::typography::{is_rule, is_title_like, unadorned};
use super::{Fault, Manuscript, Matter, Piece, Result};
use crate::msg;
use crate::story::{ChapterName, LAST_CHAPTER};
use crate::text::{Language, Message, name_key, normalize, one_line, shorten};
use candidates::Page;
use cuts::{Cut, Cuts};

/// With room for a count, within what a call may name.
const LONGEST_LABEL: usize = 26;
/// A chapter shorter than this keeps its first line, however much that looks like a title.
pub const LEAST_UNDER_TITLE: usize = 200;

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
        Headings::Detected => Some(find(&Page::new(lines, None), book.language, false))
            .filter(|cuts| !cuts.is_empty())
            .unwrap_or_else(|| find(&Page::in_capitals(lines), book.language, false)),
        Headings::Matching(pattern) => find(&Page::new(lines, Some(pattern)), book.language, true),
    };
    let start = match headings {
        Headings::None => Cut::Chapter(Heading::new(Style::Chapter, None, "", "")),
        _ => Cut::Contents,
    };
    let mut sections = sections(lines, start, cuts, book);
    take_titles(&mut sections, book);
    take_rules(&mut sections, book);
    fill(sections, book)?;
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
    let chosen = if is_given {
        let all: Vec<_> =
            page.candidates.iter().filter(|own| own.heading.style == Style::Chapter).collect();
        Some((Style::Chapter, chapters::Selection::of(page, Style::Chapter, &all)))
            .filter(|_| !all.is_empty())
    } else {
        styles::dominant(page, if language == Language::English { 3 } else { 1 })
    };
    let cuts = cuts::cuts(page, chosen.as_ref());
    // A text may be nothing but extras, but one 后记 does not make front matter of a whole novel.
    let is_headless = chosen.is_none()
        && cuts.keys().next().is_some_and(|at| is_given || page.before(*at) > LEAST_UNDER_TITLE);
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
        let is_long =
            rest.iter().map(|line| weight(&line.text)).sum::<usize>() >= LEAST_UNDER_TITLE;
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

/// A chapter that was pasted twice, heading and all, is taken once.
fn text_of(lines: &[&Line<'_>], may_be_doubled: bool, book: &mut Manuscript) -> String {
    let text = normalize(&lines.iter().map(|line| &*line.text).collect::<Vec<_>>().join("\n"));
    let written: Vec<&str> = text.lines().filter(|line| !line.is_empty()).collect();
    let (first, second) = written.split_at(written.len() / 2);
    if !may_be_doubled || first != second || first.is_empty() {
        return text;
    }
    let ends = text.lines().enumerate().filter(|(_, line)| !line.is_empty()).map(|(at, _)| at + 1);
    let end = ends.take(first.len()).last().unwrap_or(0);
    let once = text.lines().take(end).collect::<Vec<_>>().join("\n");
    book.account.repeated += weight(&once);
    once
}

fn fill(sections: Vec<Section<'_, '_>>, book: &mut Manuscript) -> Result<()> {
    let (mut printed, mut above, mut empty) =
        (Vec::new(), Vec::<(usize, Heading)>::new(), Vec::new());
    let mut labels = BTreeMap::new();
    for Section { cut, lines, has_repeat } in sections {
        let text = text_of(&lines, has_repeat, book);
        let (name, heading) = match cut {
            Cut::Chapter(heading) if heading.number != Some(0) && !text.is_empty() => {
                printed.push(heading.number);
                (ChapterName::Number(0), heading)
            }
            Cut::Chapter(heading) | Cut::Extra(heading) if !text.is_empty() => {
                (label(&heading, book.language, &mut labels), heading)
            }
            Cut::Chapter(heading) | Cut::Extra(heading) | Cut::Empty(heading) => {
                empty.push(heading.whole());
                book.keep(Matter::Between, &text);
                continue;
            }
            Cut::Volume(heading) => {
                book.keep_under(Matter::Between, &heading.whole(), &text);
                above.push((book.pieces.len(), heading));
                continue;
            }
            Cut::Contents | Cut::Repeat | Cut::BackMatter => {
                let is_front = book.pieces.is_empty();
                let is_back = matches!(cut, Cut::BackMatter);
                book.keep(
                    if is_front {
                        Matter::Front
                    } else if is_back {
                        Matter::Back
                    } else {
                        Matter::Between
                    },
                    &text,
                );
                continue;
            }
        };
        if let Some(outer) = heading.outer.as_deref() {
            let last = above.iter().rfind(|(_, last)| last.style == outer.style);
            let is_same = |last: &Heading| {
                last.number == outer.number
                    && (outer.number.is_some() || last.whole() == outer.whole())
            };
            above.extend(
                last.is_none_or(|(_, last)| !is_same(last))
                    .then(|| (book.pieces.len(), outer.clone())),
            );
        }
        let is_label =
            heading.label.is_empty() && name == ChapterName::Label(heading.title.clone());
        let title = Some(heading.title).filter(|title| !title.is_empty() && !is_label);
        let is_printed = name.number().is_some() && !heading.label.is_empty();
        let label =
            [heading.outer.map(|outer| outer.label).unwrap_or_default(), heading.label].join(" ");
        book.pieces.push(Piece {
            printed: is_printed.then(|| label.trim().to_owned()),
            printed_number: heading.number,
            ..Piece::new(name, title, text)
        });
    }
    if printed.len() > LAST_CHAPTER as usize {
        return Err(Fault::limit(msg!("too-many-chapters", limit = LAST_CHAPTER)));
    }
    let numbered = book.pieces.iter_mut().filter(|piece| piece.name.number().is_some());
    numbered
        .zip(numbering::count_through(&printed))
        .for_each(|(piece, number)| piece.name = ChapterName::Number(number));
    let (divisions, unplaced) = volumes::divisions(above, &book.pieces);
    book.divisions.extend(divisions);
    unplaced.iter().for_each(|heading| book.note(Matter::Between, &heading.whole()));
    book.notices.extend(empty_notice(empty));
    Ok(())
}

fn empty_notice(headings: Vec<String>) -> Option<Message> {
    let named: Vec<_> = headings.iter().take(10).map(|own| shorten(own, 40)).collect();
    (!named.is_empty()).then(|| msg!("headings-empty", count = headings.len(), headings = named))
}

/// A second 番外 is 番外2.
fn label(heading: &Heading, language: Language, taken: &mut BTreeMap<String, u32>) -> ChapterName {
    let own = match (heading.number, language) {
        (Some(0), Language::English) => "Prologue".to_owned(),
        (Some(0), _) => "序章".to_owned(),
        _ if heading.label.is_empty() => {
            one_line(&String::from_iter(heading.title.chars().take(LONGEST_LABEL)))
        }
        _ => heading.label.clone(),
    };
    loop {
        let count = taken.entry(name_key(&own)).or_default();
        *count += 1;
        let name = ChapterName::Label(own.clone()).nth(*count);
        if *count == 1 || taken.insert(name_key(&name.to_string()), 1).is_none() {
            return name;
        }
    }
}
