//! The lines that could be headings, and the text between them.

use regex::{Regex, RegexBuilder};

use super::cuts::starts_back_matter;
use super::{echoes, glued, pairs, titles};
use crate::manuscript::heading::{Form, Heading, Style};
use crate::manuscript::lines::{Line, Mark, weight};
use crate::manuscript::typography::{is_in_capitals, is_rule, is_title_like, unadorned};
use crate::manuscript::{Fault, Result};
use crate::msg;
use crate::text::{numerals, one_line, shorten};

const MAX_PATTERN_LEN: usize = 500;
/// Under a line whose only claim to be a heading is how it is set.
pub const MIN_CHAPTER: usize = 1500;
/// How many candidates may stand between a chapter's heading and its 第3章 完.
const MAX_ABOVE_FOOTER: usize = 30;

pub struct Candidate {
    pub at: usize,
    pub heading: Heading,
    pub look: Look,
}

/// How a line is set, which a book does alike for all its headings.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Look {
    pub level: Option<u8>,
    is_indented: bool,
    follows_blank: bool,
}

impl Candidate {
    pub fn new(lines: &[Line<'_>], at: usize, heading: Heading) -> Self {
        let look = Look {
            level: lines[at].level(),
            is_indented: !lines[at].indent().is_empty(),
            follows_blank: at == 0 || lines[at - 1].is_blank(),
        };
        Self { at, heading, look }
    }

    pub fn number(&self) -> Option<u32> {
        self.heading.number
    }

    pub fn follows(&self, other: &Self) -> bool {
        self.heading.follows(&other.heading)
    }

    pub fn restates(&self, other: &Self) -> bool {
        self.heading.restates(&other.heading)
    }
}

pub struct Page<'l, 'a> {
    pub lines: &'l [Line<'a>],
    pub candidates: Vec<Candidate>,
    /// The weight of the prose before each line, and of all.
    prose_before: Vec<usize>,
}

impl<'l, 'a> Page<'l, 'a> {
    /// With a `pattern`, only its lines are chapters.
    pub fn new(lines: &'l [Line<'a>], pattern: Option<&Regex>) -> Self {
        let (mut candidates, mut prose_before, mut sum) = (Vec::<Candidate>::new(), vec![0], 0);
        for (at, line) in lines.iter().enumerate() {
            let heading = match pattern {
                Some(pattern) => {
                    matching(pattern, line).or(line.heading().filter(Heading::is_between_chapters))
                }
                None => line.heading(),
            };
            // A heading that is repeated on the next line is neither text nor another heading.
            let is_echo = heading.is_some()
                && !matches!(line.mark, Mark::Opens(_))
                && candidates.last().is_some_and(|last| {
                    prose_before[last.at + 1] == sum
                        && echoes::echo_of(&last.heading, line).is_some()
                });
            let is_footer = |heading: &Heading| {
                let mut recent = candidates.iter().rev().take(MAX_ABOVE_FOOTER);
                line.mark == Mark::None
                    && heading.number.is_some()
                    && heading.is_closing()
                    && recent.any(|above| {
                        (above.heading.style, above.number()) == (heading.style, heading.number)
                    })
            };
            let heading = heading.filter(|heading| !is_echo && !is_footer(heading));
            sum += if is_echo || (is_rule(&line.text) && line.mark != Mark::Prose) {
                0
            } else {
                weight(&line.text)
            };
            prose_before.push(sum);
            candidates.extend(heading.map(|heading| Candidate::new(lines, at, heading)));
        }
        let mut page = Self { lines, candidates, prose_before };
        if pattern.is_none() {
            glued::add(&mut page);
            pairs::read(&mut page);
            titles::pass_over_book_title(&mut page);
            titles::read_numbers_as_titles(&mut page);
        }
        page
    }

    /// For a book whose chapters have nothing but a title in capitals, set well apart.
    pub fn in_capitals(lines: &'l [Line<'a>]) -> Self {
        let mut page = Self::new(lines, None);
        let is_title = |at: &usize| match lines.get(at - 2..at + 2) {
            Some([above, gap, line, below]) => {
                [above, gap, below].iter().all(|own| own.is_blank())
                    && line.mark == Mark::None
                    && is_in_capitals(&line.text)
                    && is_title_like(&line.text)
            }
            _ => false,
        };
        let end =
            lines.iter().position(|line| starts_back_matter(&line.text)).unwrap_or(lines.len());
        let titles: Vec<usize> = (2..end).filter(is_title).collect();
        let has_text = |(index, at): (usize, &usize)| {
            (page.between(*at, titles.get(index + 1).copied()) >= MIN_CHAPTER).then_some(*at)
        };
        let look = Look { level: None, is_indented: false, follows_blank: true };
        let candidate = |at: usize| Candidate {
            at,
            look,
            heading: Heading::new(Style::Marked(1), None, "", &lines[at].text),
        };
        let found: Vec<_> = titles.iter().enumerate().filter_map(has_text).map(candidate).collect();
        page.candidates = if found.len() >= 3 { found } else { Vec::new() };
        page
    }

    /// The weight of the lines before `at`.
    pub fn before(&self, at: usize) -> usize {
        self.prose_before[at.min(self.lines.len())]
    }

    /// The weight of the lines after `from` and before `to`, or the end.
    pub fn between(&self, from: usize, to: Option<usize>) -> usize {
        self.before(to.unwrap_or(usize::MAX)).saturating_sub(self.before(from + 1))
    }

    /// The text under each of `headings`, up to the next. Headings of volumes and extras are none of it.
    pub fn bodies(&self, headings: &[&Candidate]) -> Vec<usize> {
        let body = |(index, own): (usize, &&Candidate)| {
            let next = headings.get(index + 1).map(|next| next.at);
            let above =
                self.within(own.at + 1, next.unwrap_or(usize::MAX)).iter().filter(|other| {
                    other.heading.form == Form::Clear && other.heading.is_between_chapters()
                });
            let headed: usize = above.map(|other| weight(&self.lines[other.at].text)).sum();
            self.between(own.at, next).saturating_sub(headed)
        };
        headings.iter().enumerate().map(body).collect()
    }

    /// The candidates on the lines from `from` up to `to`.
    pub fn within(&self, from: usize, to: usize) -> &[Candidate] {
        let index = |at| self.candidates.partition_point(|own| own.at < at);
        self.candidates.get(index(from)..index(to)).unwrap_or_default()
    }

    pub fn written_before(&self, at: usize) -> Option<usize> {
        self.lines[..at].iter().rposition(|line| !line.is_blank())
    }
}

pub fn pattern(source: &str) -> Result<Regex> {
    let refusal = |cause: &str| {
        Fault::invalid(msg!(
            "bad-heading-pattern",
            given = shorten(source, 80),
            cause = one_line(cause)
        ))
    };
    if source.len() > MAX_PATTERN_LEN {
        return Err(Fault::limit(msg!("arg-too-long", path = "headings", limit = MAX_PATTERN_LEN)));
    }
    let built = RegexBuilder::new(source).size_limit(1 << 20).build();
    built.map_err(|error| refusal(error.to_string().lines().last().unwrap_or_default()))
}

/// The groups `number` and `title` say which is which. Without them the line is read as usual.
fn matching(pattern: &Regex, line: &Line<'_>) -> Option<Heading> {
    let text = line.text.trim();
    let found = pattern.captures(text).filter(|_| !text.is_empty() && text.len() < 1000)?;
    let counted = |text: &str| {
        let number =
            numerals::counted(text).or_else(|| numerals::counted(&format!("chapter {text}")));
        number.filter(|own| own.fract() == 0.0 && (0.0..1e9).contains(own)).map(|own| own as u32)
    };
    let (number, title) = (found.name("number").or(found.get(1)), found.name("title"));
    let number = number.and_then(|own| counted(own.as_str()));
    let end = found.get(0)?.end();
    let heading = match (title, Heading::read(text, None)) {
        (Some(title), _) => {
            Heading::new(Style::Chapter, number, &text[..title.start()], title.as_str())
        }
        (None, Some(usual)) if usual.style == Style::Extra => {
            return Some(Heading { form: Form::Clear, ..usual });
        }
        (None, Some(usual)) if number.is_none_or(|_| usual.number == number) => usual,
        _ if number.is_some() => Heading::new(Style::Chapter, number, &text[..end], &text[end..]),
        _ => Heading::new(Style::Chapter, None, "", &unadorned(text)),
    };
    Some(Heading { style: Style::Chapter, form: Form::Clear, ..heading })
}
