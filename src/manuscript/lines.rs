//! The lines of a manuscript, whatever it was saved as.

use std::borrow::Cow;

use super::heading::Heading;
use super::typography::ends_like_prose;
use super::{Fault, MAX_LINES, Result};
use crate::msg;
use crate::text::normalize;

/// What a line's markup says about it.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Mark {
    #[default]
    None,
    /// A heading of this level, by its markup.
    Level(u8),
    /// Never a heading.
    Prose,
    /// The row of `=` or `-` that makes a heading of the line above.
    Underline,
    /// A file's name or a block of metadata says what starts here.
    Opens(Box<Heading>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line<'a> {
    /// With no white space at its end.
    pub text: Cow<'a, str>,
    pub mark: Mark,
}

impl Line<'_> {
    pub fn new(text: &str, mark: Mark) -> Line<'static> {
        Line { text: text.trim_end().to_owned().into(), mark }
    }

    pub fn is_blank(&self) -> bool {
        self.text.is_empty() && !matches!(self.mark, Mark::Opens(_))
    }

    pub fn indent(&self) -> &str {
        &self.text[..self.text.len() - self.text.trim_start().len()]
    }

    /// The level of its markup, if that makes it a heading.
    pub fn level(&self) -> Option<u8> {
        match self.mark {
            Mark::Level(level) => Some(level),
            Mark::Opens(_) => hashes(&self.text),
            _ => None,
        }
    }

    pub fn into_owned(self) -> Line<'static> {
        Line { text: self.text.into_owned().into(), mark: self.mark }
    }

    pub fn heading(&self) -> Option<Heading> {
        match &self.mark {
            _ if self.is_blank() => None,
            Mark::None => Heading::read(&self.text, None),
            Mark::Level(level) => Heading::read(&self.text, Some(*level)),
            Mark::Prose | Mark::Underline => None,
            Mark::Opens(heading) => Some(*heading.clone()),
        }
    }
}

/// The characters that the report counts: all but white space.
pub fn char_count(text: &str) -> usize {
    text.chars().filter(|c| !c.is_whitespace()).count()
}

pub fn total_chars(lines: &[Line<'_>]) -> usize {
    lines.iter().map(|line| char_count(&line.text)).sum()
}

pub fn text_of<'l, 'a: 'l>(lines: impl IntoIterator<Item = &'l Line<'a>>) -> String {
    normalize(&lines.into_iter().map(|line| &*line.text).collect::<Vec<_>>().join("\n"))
}

pub fn check_count(lines: usize) -> Result<()> {
    if lines > MAX_LINES {
        return Err(Fault::limit(msg!("too-many-lines", limit = MAX_LINES)));
    }
    Ok(())
}

/// The level of a Markdown heading.
pub fn hashes(line: &str) -> Option<u8> {
    let title = line.trim_start_matches('#');
    let level = u8::try_from(line.len() - title.len()).ok()?;
    ((1..=6).contains(&level) && title.starts_with(char::is_whitespace)).then_some(level)
}

/// Authors head their chapters with `#` in any kind of text file.
pub fn of_text(text: &str) -> Result<Vec<Line<'_>>> {
    check_count(text.bytes().filter(|byte| *byte == b'\n').count())?;
    let lines = text
        .lines()
        .map(str::trim_end)
        .map(|line| Line { text: line.into(), mark: hashes(line).map_or(Mark::None, Mark::Level) });
    Ok(lines.collect())
}

/// Removes the indent, if nearly every paragraph has one. In Markdown it would make the text code.
pub fn dedent(lines: &mut [Line<'_>]) {
    let is_indent = |c| matches!(c, ' ' | '\t' | '\u{a0}');
    let written =
        || lines.iter().filter(|line| !line.is_blank() && line.heading().is_none()).take(2000);
    if written().filter(|line| line.text.starts_with(is_indent)).count() * 5 < written().count() * 4
    {
        return;
    }
    for line in lines {
        line.text = match std::mem::take(&mut line.text) {
            Cow::Borrowed(text) => text.trim_start_matches(is_indent).into(),
            Cow::Owned(text) => text.trim_start_matches(is_indent).to_owned().into(),
        };
    }
}

/// The paragraphs of a document with markup, set apart by blank lines as in Markdown.
#[derive(Default)]
pub struct Paragraphs {
    pub lines: Vec<Line<'static>>,
    empty: usize,
}

impl Paragraphs {
    /// A `tight` one follows the last with no blank line. Empty ones widen the gap.
    pub fn push(&mut self, text: &str, mark: &Mark, tight: bool) -> Result<()> {
        if text.trim().is_empty() {
            self.empty += 1;
            return Ok(());
        }
        let gap = std::mem::take(&mut self.empty).max(usize::from(!tight));
        check_count(self.lines.len() + gap + text.matches('\n').count())?;
        self.lines.extend(std::iter::repeat_n(Line::default(), gap));
        match mark {
            Mark::Level(_) => {
                // A title may be broken over lines, but sentences after a break are the chapter's first.
                let lines: Vec<_> = text.lines().collect();
                let title = lines.iter().skip(1).take_while(|line| !ends_like_prose(line)).count();
                let (heading, prose) = lines.split_at(lines.len().min(title + 1));
                self.lines.push(Line::new(&heading.join(" "), mark.clone()));
                self.lines.extend(prose.iter().map(|line| Line::new(line, Mark::None)));
            }
            _ => self.lines.extend(text.lines().map(|line| Line::new(line, mark.clone()))),
        }
        Ok(())
    }
}
