//! From the sections of a text to its chapters, extras and notes.

use super::cuts::Cut;
use super::{Section, divisions, numbering};
use crate::manuscript::extras::ExtraNames;
use crate::manuscript::heading::Heading;
use crate::manuscript::lines::{Line, text_of, weight};
use crate::manuscript::{Fault, Manuscript, Matter, Piece, Result};
use crate::msg;
use crate::story::{ChapterName, LAST_CHAPTER};
use crate::text::{Language, Message, one_line, shorten};

/// With room for a count, within what a call may name.
const LONGEST_LABEL: usize = 26;

/// A chapter that was pasted twice, heading and all, is taken once.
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
    book.account.repeated += weight(&once);
    once
}

pub(super) fn fill(sections: Vec<Section<'_, '_>>, book: &mut Manuscript) -> Result<()> {
    let (mut printed, mut above, mut empty) =
        (Vec::new(), Vec::<(usize, Heading)>::new(), Vec::new());
    let mut labels = ExtraNames::default();
    for Section { cut, lines, has_repeat } in sections {
        let text = text_once(&lines, has_repeat, book);
        let (name, heading) = match cut {
            Cut::Chapter(heading) if heading.number != Some(0) && !text.is_empty() => {
                printed.push(heading.number);
                (ChapterName::Number(0), heading)
            }
            Cut::Chapter(heading) | Cut::Extra(heading) if !text.is_empty() => {
                (labels.take(&label(&heading, book.language)), heading)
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
                let matter = match cut {
                    _ if book.pieces.is_empty() => Matter::Front,
                    Cut::BackMatter => Matter::Back,
                    _ => Matter::Between,
                };
                book.keep(matter, &text);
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
    let (divisions, unplaced) = divisions::of(above, &book.pieces);
    book.divisions.extend(divisions);
    unplaced.iter().for_each(|heading| book.note(Matter::Between, &heading.whole()));
    book.notices.extend(empty_notice(empty));
    Ok(())
}

fn empty_notice(headings: Vec<String>) -> Option<Message> {
    let named: Vec<_> = headings.iter().take(10).map(|own| shorten(own, 40)).collect();
    (!named.is_empty()).then(|| msg!("headings-empty", count = headings.len(), headings = named))
}

fn label(heading: &Heading, language: Language) -> String {
    match (heading.number, language) {
        (Some(0), Language::English) => "Prologue".to_owned(),
        (Some(0), _) => "序章".to_owned(),
        _ if heading.label.is_empty() => {
            one_line(&String::from_iter(heading.title.chars().take(LONGEST_LABEL)))
        }
        _ => heading.label.clone(),
    }
}
