//! Giving each chapter and extra its name in the book.

use std::collections::HashMap;

use super::numbering::{Printed, count_through};
use super::pieces::Headed;
use crate::manuscript::extras::ExtraNames;
use crate::manuscript::files::some_of;
use crate::manuscript::heading::Heading;
use crate::manuscript::published::stray_name;
use crate::manuscript::typography::unadorned;
use crate::manuscript::{Fault, Manuscript, Piece, Result};
use crate::msg;
use crate::story::{ChapterName, LAST_CHAPTER};
use crate::text::{Language, name_key, one_line};

/// With room for a count, within what a call may name.
const MAX_LABEL: usize = 26;
const ASIDE_WORDS: [&str; 6] = ["番外", "外传", "特别篇", "sidestory", "bonuschapter", "omake"];

pub fn add_pieces(headed: Vec<Headed>, book: &mut Manuscript) -> Result<()> {
    let chapters: Vec<_> = headed.iter().filter(|piece| piece.is_chapter).collect();
    if chapters.len() > LAST_CHAPTER as usize {
        return Err(Fault::limit(msg!("too-many-chapters", limit = LAST_CHAPTER)));
    }
    let mut numbers = count_through(&printed(&chapters)).into_iter();
    let (mut labels, mut counts, mut strays) = (ExtraNames::default(), HashMap::new(), Vec::new());
    for Headed { heading, text, is_chapter, .. } in headed {
        let number = if is_chapter { numbers.next().flatten() } else { None };
        let name = match (number, heading.number.filter(|_| is_chapter)) {
            (Some(number), _) => ChapterName::Number(number),
            (None, Some(printed)) => {
                let count = counts.entry(printed).and_modify(|count| *count += 1).or_insert(2);
                stray_name(printed, *count, book.language)
            }
            (None, None) => labels.take(&label(&heading, book.language)),
        };
        strays.extend((is_chapter && number.is_none()).then(|| name.to_string()));
        let is_label =
            heading.label.is_empty() && name == ChapterName::Label(heading.title.clone());
        let title = Some(heading.title).filter(|title| !title.is_empty() && !is_label);
        let is_printed = is_chapter && !heading.label.is_empty();
        let label =
            [heading.outer.map(|outer| outer.label).unwrap_or_default(), heading.label].join(" ");
        book.pieces.push(Piece {
            printed: is_printed.then(|| label.trim().to_owned()),
            printed_number: heading.number,
            ..Piece::new(name, title, text)
        });
    }
    if !strays.is_empty() {
        let names = some_of(&strays.iter().map(String::as_str).collect::<Vec<_>>());
        book.notices.push(msg!("import-strays", count = strays.len(), names = names));
    }
    put_in_order(book);
    Ok(())
}

fn printed(chapters: &[&Headed]) -> Vec<Printed> {
    // Digits in the names of files may count something else, as in draft2-a.txt and draft2-b.txt.
    let unlabelled: Vec<_> = chapters
        .iter()
        .filter(|chapter| chapter.heading.label.is_empty())
        .filter_map(|chapter| chapter.heading.number)
        .collect();
    let repeats = unlabelled.windows(2).filter(|pair| pair[0] == pair[1]).count();
    let unnumbered = chapters.iter().filter(|chapter| chapter.heading.number.is_none()).count();
    let names_count = repeats * 3 <= unlabelled.len() && unnumbered <= unlabelled.len();
    // A template or an automatic list may give every chapter the same number.
    let are_all_alike = chapters.len() > 2
        && chapters.windows(2).all(|pair| pair[0].heading.number == pair[1].heading.number);
    let of = |Headed { heading, opens_volume, .. }: &&Headed| {
        let title = name_key(&unadorned(&heading.title));
        let number =
            heading.number.filter(|_| !are_all_alike && (names_count || !heading.label.is_empty()));
        Printed {
            number,
            opens_volume: *opens_volume,
            is_aside: number.is_some() && ASIDE_WORDS.iter().any(|word| title.starts_with(word)),
        }
    };
    chapters.iter().map(of).collect()
}

/// An extra moves with the chapter before it.
fn put_in_order(book: &mut Manuscript) {
    let numbers: Vec<_> = book.pieces.iter().filter_map(|piece| piece.name.number()).collect();
    let Some(pair) = numbers.windows(2).find(|pair| pair[0] > pair[1]) else { return };
    let [early, late] = [pair[0], pair[1]].map(ChapterName::Number);
    book.notices.push(msg!("import-reordered", early = &early, late = &late));
    let mut last = 0;
    let mut placed = Vec::new();
    for piece in std::mem::take(&mut book.pieces) {
        last = piece.name.number().unwrap_or(last);
        placed.push((last, piece));
    }
    placed.sort_by_key(|(number, _)| *number);
    book.pieces = placed.into_iter().map(|(_, piece)| piece).collect();
}

fn label(heading: &Heading, language: Language) -> String {
    match (heading.number, language) {
        (Some(0), Language::English) => "Prologue".to_owned(),
        (Some(0), _) => "序章".to_owned(),
        _ if !heading.label.is_empty() => heading.label.clone(),
        (_, Language::English) if heading.title.is_empty() => "Extra".to_owned(),
        _ if heading.title.is_empty() => "番外".to_owned(),
        _ => one_line(&String::from_iter(heading.title.chars().take(MAX_LABEL))),
    }
}
