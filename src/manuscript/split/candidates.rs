//! The lines that could be headings, and the text between them.

use regex::{Regex, RegexBuilder};

use super::cuts::starts_back_matter;
use super::{glued, pairs, repeats, titles};
use crate::manuscript::heading::{Form, Heading, Style};
use crate::manuscript::lines::{Line, Mark, char_count};
use crate::manuscript::typography::{is_in_capitals, is_rule, is_title_like, strip_ornaments};
use crate::manuscript::{Fault, Result};
use crate::msg;
use crate::text::{numerals, one_line, shorten};

const MAX_PATTERN_LEN: usize = 500;
/// The fewest characters under a line that is a heading by its layout alone.
pub const MIN_CHAPTER: usize = 1500;
/// How many candidates may stand between a chapter's heading and its 第3章 完.
const MAX_ABOVE_FOOTER: usize = 30;

pub struct Candidate {
    /// The index of its line.
    pub at: usize,
    pub heading: Heading,
    pub layout: Layout,
}

/// How a line is laid out. A book lays out all its headings alike.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Layout {
    pub level: Option<u8>,
    is_indented: bool,
    follows_blank: bool,
}

impl Candidate {
    pub fn new(lines: &[Line<'_>], at: usize, heading: Heading) -> Self {
        let layout = Layout {
            level: lines[at].level(),
            is_indented: !lines[at].indent().is_empty(),
            follows_blank: at == 0 || lines[at - 1].is_blank(),
        };
        Self { at, heading, layout }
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

/// The lines of a manuscript, with those that could be headings.
pub struct Scan<'l> {
    pub lines: &'l [Line<'l>],
    pub candidates: Vec<Candidate>,
    /// How many characters of prose stand before each line. The last entry is the total.
    prose_before: Vec<usize>,
}

impl<'l> Scan<'l> {
    /// With a `pattern`, only the lines that match it can head chapters.
    pub fn new(lines: &'l [Line<'l>], pattern: Option<&Regex>) -> Self {
        let mut candidates = Vec::<Candidate>::new();
        let (mut prose_before, mut sum) = (vec![0], 0);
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
                        && repeats::echo_of(&last.heading, line).is_some()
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
            let is_bare_rule = is_rule(&line.text) && line.mark != Mark::Prose;
            sum += if is_echo || is_bare_rule { 0 } else { char_count(&line.text) };
            prose_before.push(sum);
            candidates.extend(heading.map(|heading| Candidate::new(lines, at, heading)));
        }
        let mut scan = Self { lines, candidates, prose_before };
        if pattern.is_none() {
            glued::add(&mut scan);
            pairs::read(&mut scan);
            titles::drop_book_title(&mut scan);
            titles::read_numbers_as_titles(&mut scan);
        }
        scan
    }

    /// For a book whose chapters have nothing but a title in capitals, set well apart.
    pub fn in_capitals(lines: &'l [Line<'l>]) -> Self {
        let mut scan = Self::new(lines, None);
        let is_title = |at: &usize| match lines.get(at - 2..at + 2) {
            Some([above, gap, line, below]) => {
                [above, gap, below].iter().all(|other| other.is_blank())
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
            (scan.between(*at, titles.get(index + 1).copied()) >= MIN_CHAPTER).then_some(*at)
        };
        let layout = Layout { level: None, is_indented: false, follows_blank: true };
        let candidate = |at: usize| Candidate {
            at,
            layout,
            heading: Heading::new(Style::Marked(1), None, "", &lines[at].text),
        };
        let found: Vec<_> = titles.iter().enumerate().filter_map(has_text).map(candidate).collect();
        scan.candidates = if found.len() >= 3 { found } else { Vec::new() };
        scan
    }

    /// How many characters of prose stand before line `at`.
    pub fn before(&self, at: usize) -> usize {
        self.prose_before[at.min(self.lines.len())]
    }

    /// How many characters of prose stand between two lines. `None` is the end of the text.
    pub fn between(&self, from: usize, to: Option<usize>) -> usize {
        self.before(to.unwrap_or(usize::MAX)).saturating_sub(self.before(from + 1))
    }

    /// The length of the text under each of `headings`, without the headings of volumes and extras.
    pub fn bodies(&self, headings: &[&Candidate]) -> Vec<usize> {
        let body = |(index, line): (usize, &&Candidate)| {
            let next = headings.get(index + 1).map(|next| next.at);
            let inner = self.within(line.at + 1, next.unwrap_or(usize::MAX)).iter();
            let headed: usize = inner
                .filter(|other| other.heading.is_clear() && other.heading.is_between_chapters())
                .map(|other| char_count(&self.lines[other.at].text))
                .sum();
            self.between(line.at, next).saturating_sub(headed)
        };
        headings.iter().enumerate().map(body).collect()
    }

    /// The candidates on the lines from `from` up to `to`.
    pub fn within(&self, from: usize, to: usize) -> &[Candidate] {
        let index = |at| self.candidates.partition_point(|line| line.at < at);
        self.candidates.get(index(from)..index(to)).unwrap_or_default()
    }

    /// Whether there is no prose between two lines.
    pub fn are_adjacent(&self, above: &Candidate, below: &Candidate) -> bool {
        self.between(above.at, Some(below.at)) == 0
    }

    pub fn text_line_above(&self, at: usize) -> Option<usize> {
        self.lines[..at].iter().rposition(|line| !line.is_blank())
    }
}

pub fn pattern(source: &str) -> Result<Regex> {
    let refusal = |cause: &str| {
        let given = shorten(source, 80);
        Fault::invalid(msg!("bad-heading-pattern", given = given, cause = one_line(cause)))
    };
    if source.len() > MAX_PATTERN_LEN {
        return Err(Fault::limit(msg!("arg-too-long", path = "headings", limit = MAX_PATTERN_LEN)));
    }
    let built = RegexBuilder::new(source).size_limit(1 << 20).build();
    built.map_err(|error| refusal(error.to_string().lines().last().unwrap_or_default()))
}

/// Reads a line by the author's pattern. Without the groups `number` and `title`, it is read as usual.
fn matching(pattern: &Regex, line: &Line<'_>) -> Option<Heading> {
    let text = line.text.trim();
    let found = pattern.captures(text).filter(|_| !text.is_empty() && text.len() < 1000)?;
    let number = found.name("number").or(found.get(1)).and_then(|group| {
        let text = group.as_str();
        // A Roman numeral counts only after a word.
        let number = numerals::counted(text).or(numerals::counted(&format!("chapter {text}")));
        numerals::to_integer(number?)
    });
    let end = found.get(0)?.end();
    let heading = match (found.name("title"), Heading::read(text, None)) {
        (Some(title), _) => {
            Heading::new(Style::Chapter, number, &text[..title.start()], title.as_str())
        }
        (None, Some(usual)) if usual.style == Style::Extra => {
            return Some(Heading { form: Form::Clear, ..usual });
        }
        (None, Some(usual)) if number.is_none_or(|_| usual.number == number) => usual,
        _ if number.is_some() => Heading::new(Style::Chapter, number, &text[..end], &text[end..]),
        _ => Heading::new(Style::Chapter, None, "", &strip_ornaments(text)),
    };
    Some(Heading { style: Style::Chapter, form: Form::Clear, ..heading })
}
