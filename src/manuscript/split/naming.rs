//! Giving each chapter and extra its name in the book.

use std::collections::HashMap;

use super::numbering::{Printed, count_through};
use super::pieces::UnnamedPiece;
use crate::manuscript::extras::ExtraNames;
use crate::manuscript::files::first_few;
use crate::manuscript::heading::Heading;
use crate::manuscript::published::stray_name;
use crate::manuscript::typography::strip_ornaments;
use crate::manuscript::{Fault, Manuscript, Piece, Result};
use crate::msg;
use crate::story::{ChapterName, LAST_CHAPTER};
use crate::text::{Language, name_key, one_line};

/// Leaves room for a suffix such as 2, within the longest name that a tool accepts.
const MAX_LABEL_LEN: usize = 26;
const SIDE_STORY_WORDS: [&str; 6] =
    ["番外", "外传", "特别篇", "sidestory", "bonuschapter", "omake"];

pub fn add_pieces(headed: Vec<UnnamedPiece>, book: &mut Manuscript) -> Result<()> {
    let chapters: Vec<_> = headed.iter().filter(|piece| piece.is_chapter).collect();
    if chapters.len() > LAST_CHAPTER as usize {
        return Err(Fault::limit(msg!("too-many-chapters", limit = LAST_CHAPTER)));
    }
    let mut numbers = count_through(&printed(&chapters)).into_iter();
    let mut labels = ExtraNames::default();
    let (mut stray_counts, mut strays) = (HashMap::new(), Vec::new());
    for UnnamedPiece { heading, text, is_chapter, .. } in headed {
        let number = if is_chapter { numbers.next().flatten() } else { None };
        let name = match (number, heading.number.filter(|_| is_chapter)) {
            (Some(number), _) => ChapterName::Number(number),
            (None, Some(printed)) => {
                let count =
                    stray_counts.entry(printed).and_modify(|count| *count += 1).or_insert(2);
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
        let names = first_few(&strays);
        book.notices.push(msg!("import-strays", count = strays.len(), names = names));
    }
    put_in_order(book);
    Ok(())
}

fn printed(chapters: &[&UnnamedPiece]) -> Vec<Printed> {
    // Digits in the names of files may count something else, as in draft2-a.txt and draft2-b.txt.
    let headings = chapters.iter().map(|chapter| &chapter.heading);
    let unlabelled = headings.filter(|heading| heading.label.is_empty());
    let unlabelled: Vec<_> = unlabelled.filter_map(|heading| heading.number).collect();
    let repeats = unlabelled.windows(2).filter(|pair| pair[0] == pair[1]).count();
    let unnumbered = chapters.iter().filter(|chapter| chapter.heading.number.is_none()).count();
    let trusts_file_names = repeats * 3 <= unlabelled.len() && unnumbered <= unlabelled.len();
    // A template or an automatic list may give every chapter the same number.
    let are_all_alike = chapters.len() > 2
        && chapters.windows(2).all(|pair| pair[0].heading.number == pair[1].heading.number);
    let to_printed = |UnnamedPiece { heading, opens_volume, .. }: &&UnnamedPiece| {
        let title = name_key(&strip_ornaments(&heading.title));
        let number = heading
            .number
            .filter(|_| !are_all_alike && (trusts_file_names || !heading.label.is_empty()));
        Printed {
            number,
            opens_volume: *opens_volume,
            is_side_story: number.is_some()
                && SIDE_STORY_WORDS.iter().any(|word| title.starts_with(word)),
        }
    };
    chapters.iter().map(to_printed).collect()
}

/// Sorts the chapters by number. An extra moves with the chapter before it.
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
        _ => one_line(&String::from_iter(heading.title.chars().take(MAX_LABEL_LEN))),
    }
}
