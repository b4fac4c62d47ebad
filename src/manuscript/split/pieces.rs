//! From the sections of a text to its chapters, extras and notes.

use std::collections::HashSet;

use super::cuts::Cut;
use super::{Section, divisions, naming};
use crate::manuscript::heading::Heading;
use crate::manuscript::lines::{Line, char_count, text_of};
use crate::manuscript::{Manuscript, Matter, Result};
use crate::msg;
use crate::text::{Digest, Message, shorten};

/// A chapter or an extra that has no name yet.
pub struct UnnamedPiece {
    pub heading: Heading,
    pub text: String,
    pub is_chapter: bool,
    pub opens_volume: bool,
}

/// The text of `lines`. If a chapter was pasted twice in a row, this is its first half.
fn text_once(lines: &[&Line<'_>], may_be_doubled: bool, book: &mut Manuscript) -> String {
    let text = text_of(lines.iter().copied());
    let written: Vec<&str> = text.lines().filter(|line| !line.is_empty()).collect();
    let (first, second) = written.split_at(written.len() / 2);
    if !may_be_doubled || first != second || first.is_empty() {
        return text;
    }
    let ends = text.lines().enumerate().filter(|(_, line)| !line.is_empty()).map(|(at, _)| at + 1);
    let end = ends.take(first.len()).last().unwrap_or(0);
    let once = text.lines().take(end).collect::<Vec<_>>().join("\n");
    book.account.repeated += char_count(&once);
    once
}

pub(super) fn fill(sections: Vec<Section<'_>>, book: &mut Manuscript) -> Result<()> {
    let mut headed = Vec::new();
    // Each volume's heading, with the index of its first piece.
    let mut volumes = Vec::<(usize, Heading)>::new();
    let mut volumes_opened = 0;
    let mut empty = Vec::new();
    let mut seen = HashSet::new();
    for Section { cut, lines, has_repeat } in sections {
        let text = text_once(&lines, has_repeat, book);
        let (is_chapter, heading) = match cut {
            Cut::Chapter(heading) if !text.is_empty() => (heading.number != Some(0), heading),
            Cut::Extra(heading) if !text.is_empty() => (false, heading),
            Cut::Chapter(heading) | Cut::Extra(heading) | Cut::Empty(heading) => {
                empty.push(heading.full_text());
                // It may be the only place where a planned chapter's title is written.
                book.note(Matter::Between, &heading.full_text());
                book.keep(Matter::Between, &text);
                continue;
            }
            Cut::Volume(heading) => {
                book.keep_under(Matter::Between, &heading.full_text(), &text);
                volumes.push((headed.len(), heading));
                continue;
            }
            Cut::Contents | Cut::Repeat | Cut::BackMatter => {
                let matter = match cut {
                    _ if headed.is_empty() => Matter::Front,
                    Cut::BackMatter => Matter::Back,
                    _ => Matter::Between,
                };
                book.keep(matter, &text);
                continue;
            }
        };
        volumes.extend(new_volume(&heading, &volumes).map(|volume| (headed.len(), volume)));
        // The same chapter may also be pasted again further on.
        if heading.number.is_some()
            && !seen.insert((volumes.len(), heading.full_text(), Digest::of(&text)))
        {
            book.account.repeated += char_count(&text);
            continue;
        }
        let opens_volume =
            is_chapter && std::mem::replace(&mut volumes_opened, volumes.len()) < volumes.len();
        headed.push(UnnamedPiece { heading, text, is_chapter, opens_volume });
    }
    naming::add_pieces(headed, book)?;
    let (divisions, unplaced) = divisions::of(volumes, &book.pieces);
    book.divisions.extend(divisions);
    for heading in unplaced.iter().map(Heading::full_text).filter(|heading| !heading.is_empty()) {
        book.note(Matter::Between, &heading);
    }
    book.notices.extend(empty_notice(empty));
    Ok(())
}

/// The volume that a chapter's heading names, unless it is open already.
fn new_volume(heading: &Heading, volumes: &[(usize, Heading)]) -> Option<Heading> {
    let outer = heading.outer.as_deref()?;
    // The 2 of 2-5 may have a heading of its own, with any word.
    let is_paired = outer.label.is_empty() && outer.number.is_some();
    let last = volumes.iter().rfind(|(_, last)| is_paired || last.style == outer.style);
    let is_open = last.is_some_and(|(_, last)| {
        last.number == outer.number
            && (outer.number.is_some() || last.full_text() == outer.full_text())
    });
    (!is_open).then(|| outer.clone())
}

fn empty_notice(headings: Vec<String>) -> Option<Message> {
    let named: Vec<_> = headings.iter().take(10).map(|heading| shorten(heading, 40)).collect();
    (!named.is_empty()).then(|| msg!("headings-empty", count = headings.len(), headings = named))
}
