//! From the headings above the chapters to parts and volumes with their ranges.

use std::collections::BTreeMap;

use crate::manuscript::Piece;
use crate::manuscript::heading::{Heading, Style};
use crate::story::{ChapterRange, Division, Tier};

/// Each heading comes with the index of the first piece under it.
///
/// The level with the most headings becomes volumes, and the next becomes parts. Also returns the
/// headings that become neither: a third level, or one with no numbered chapter under it.
pub fn of(headings: Vec<(usize, Heading)>, pieces: &[Piece]) -> (Vec<Division>, Vec<Heading>) {
    let mut levels: BTreeMap<Style, Vec<(usize, Heading)>> = BTreeMap::new();
    for (first, heading) in headings {
        levels.entry(heading.style).or_default().push((first, heading));
    }
    let mut levels: Vec<_> = levels.into_values().collect();
    levels.sort_by_key(Vec::len);
    // One heading with no number, above every chapter, is the book's title.
    let is_title = |level: &mut Vec<(usize, Heading)>| {
        let [(first, only)] = &level[..] else { return false };
        only.label.is_empty() && pieces[..*first].iter().all(|piece| piece.name.number().is_none())
    };
    let mut unplaced: Vec<_> = levels.extract_if(.., is_title).flatten().collect();
    let mut divisions = Vec::new();
    for tier in [Tier::Volume, Tier::Part] {
        let level = levels.pop().unwrap_or_default();
        let mut last = 0;
        for (index, (first, heading)) in level.iter().enumerate() {
            let end = level.get(index + 1).map_or(pieces.len(), |(next, _)| *next);
            let mut numbers = pieces[*first..end].iter().filter_map(|piece| piece.name.number());
            let Some(first) = numbers.next() else {
                unplaced.push((*first, heading.clone()));
                continue;
            };
            let range = Some(ChapterRange { first, last: numbers.next_back().unwrap_or(first) });
            last = heading
                .number
                .filter(|number| (last + 1..10_000).contains(number))
                .unwrap_or(last + 1);
            let title =
                if heading.number.is_some() { heading.title.clone() } else { heading.full_text() };
            let title = Some(title).filter(|title| !title.is_empty());
            divisions.push(Division { title, range, ..Division::blank(tier, last) });
        }
    }
    (divisions, levels.into_iter().flatten().chain(unplaced).map(|(_, heading)| heading).collect())
}
