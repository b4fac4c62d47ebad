//! Splitting an export that states its headings. Nothing is guessed, joined or left out.

use std::collections::HashSet;

use crate::manuscript::heading::{Heading, Style};
use crate::manuscript::lines::{Line, Mark, text_of, weight, weight_of, without_hashes};
use crate::manuscript::stated::Stated;
use crate::manuscript::{Kind, Manuscript, Matter, Piece};
use crate::story::{ChapterName, ChapterRange, Division, LAST_CHAPTER, Tier};
use crate::text::words;

/// Returns false, and leaves `book` alone, if `lines` are no such export or were edited out of its shape.
pub fn split(lines: &[Line<'_>], book: &mut Manuscript) -> bool {
    let is_stated =
        |line: &Line<'_>| line.mark != Mark::Prose && Stated::read(&line.text).is_some();
    if !lines.iter().any(is_stated) {
        return false;
    }
    let (front, body) = lines.split_at(title_end(lines));
    let Some(Outline { pieces, mut divisions, headings, .. }) = Outline::of(body, book.kind) else {
        return false;
    };
    divisions.retain(|own| own.range.is_some());
    divisions.sort_by_key(|own| own.tier == Tier::Part);
    (book.pieces, book.divisions) = (pieces, divisions);
    book.account.headings += headings;
    if let Some(line) = front.last() {
        let title = wording(line, book.kind);
        if book.title.get_or_insert_with(|| title.to_owned()) == title {
            book.account.headings += weight_of(front);
        } else {
            book.keep(Matter::Front, &line.text);
        }
    }
    true
}

/// The line after the book's title, or 0 if the text starts with a heading.
fn title_end(lines: &[Line<'_>]) -> usize {
    let Some(at) = lines.iter().position(|line| !line.is_blank()) else { return 0 };
    let (first, next) = (&lines[at], lines[at + 1..].iter().find(|line| !line.is_blank()));
    let is_above_all = first.mark == Mark::Level(1)
        && Stated::read(&first.text).is_none()
        && next.is_some_and(|next| matches!(next.mark, Mark::Level(2..)));
    if is_above_all || first.heading().is_none() { at + 1 } else { 0 }
}

fn wording<'l>(line: &'l Line<'_>, kind: Kind) -> &'l str {
    if kind == Kind::Markdown { without_hashes(&line.text) } else { &line.text }
}

#[derive(Default)]
struct Outline {
    pieces: Vec<Piece>,
    divisions: Vec<Division>,
    /// Of `divisions`, those that the next chapter goes in.
    open: Vec<usize>,
    last_number: u32,
    labels: HashSet<Vec<String>>,
    /// The weight of the headings.
    headings: usize,
}

impl Outline {
    fn of(lines: &[Line<'_>], kind: Kind) -> Option<Self> {
        let starts: Vec<_> = (0..lines.len()).filter(|at| lines[*at].heading().is_some()).collect();
        if !lines[..*starts.first()?].iter().all(Line::is_blank) {
            return None;
        }
        let mut outline = Self::default();
        for (index, at) in starts.iter().copied().enumerate() {
            let line = wording(&lines[at], kind);
            let stated = Stated::read(line).or_else(|| {
                Some(Stated { heading: Heading::standard(line)?, leaves: Vec::new() })
            })?;
            let end = starts.get(index + 1).copied().unwrap_or(lines.len());
            outline.add(stated, text_of(&lines[at + 1..end]))?;
            outline.headings += weight(&lines[at].text);
        }
        Some(outline).filter(|own| !own.pieces.is_empty())
    }

    /// `None` if no export has such a section.
    fn add(&mut self, Stated { heading, leaves }: Stated, text: String) -> Option<()> {
        let title = Some(heading.title).filter(|title| !title.is_empty());
        let piece = match (heading.style, heading.number) {
            (Style::Part | Style::Volume, Some(number)) if text.is_empty() => {
                let tier = if heading.style == Style::Part { Tier::Part } else { Tier::Volume };
                self.leave(&[tier]);
                self.open.push(self.divisions.len());
                self.divisions.push(Division { title, ..Division::blank(tier, number) });
                return Some(());
            }
            _ if text.is_empty() => return None,
            (Style::Chapter, Some(number))
                if (self.last_number + 1..=LAST_CHAPTER).contains(&number) =>
            {
                self.leave(&leaves);
                self.extend_to(number);
                let piece = Piece::new(ChapterName::Number(number), title, text);
                Piece { printed: Some(heading.label), ..piece }
            }
            (Style::Extra, _) if self.labels.insert(words(&heading.label)) => {
                Piece::new(ChapterName::Label(heading.label), title, text)
            }
            _ => return None,
        };
        self.pieces.push(piece);
        Some(())
    }

    fn leave(&mut self, tiers: &[Tier]) {
        self.open.retain(|index| !tiers.contains(&self.divisions[*index].tier));
    }

    fn extend_to(&mut self, last: u32) {
        self.last_number = last;
        for index in &self.open {
            self.divisions[*index].range.get_or_insert(ChapterRange { first: last, last }).last =
                last;
        }
    }
}
