//! From the headings above the chapters to parts and volumes with their ranges.

use std::collections::BTreeMap;

use crate::manuscript::Piece;
use crate::manuscript::heading::{Heading, Style};
use crate::story::{ChapterRange, Division, Tier};

/// Each heading comes with the index of the first piece under it.
///
/// Of two levels the one with fewer headings is the parts. Those of a third level, and those
/// with no numbered chapter under them, are returned.
pub fn of(headings: Vec<(usize, Heading)>, pieces: &[Piece]) -> (Vec<Division>, Vec<Heading>) {
    let mut levels: BTreeMap<Style, Vec<(usize, Heading)>> = BTreeMap::new();
    headings.into_iter().for_each(|own| levels.entry(own.1.style).or_default().push(own));
    let mut levels: Vec<_> = levels.into_values().collect();
    levels.sort_by_key(|own| own.len());
    // One heading with no number, above every chapter, is the book's title.
    let is_title = |own: &mut Vec<(usize, Heading)>| matches!(&own[..], [(first, only)] if only.label.is_empty() && pieces[..*first].iter().all(|piece| piece.name.number().is_none()));
    let mut unplaced: Vec<_> = levels.extract_if(.., is_title).flatten().collect();
    let mut divisions = Vec::new();
    for tier in [Tier::Volume, Tier::Part] {
        let (level, mut last) = (levels.pop().unwrap_or_default(), 0);
        for (index, (first, heading)) in level.iter().enumerate() {
            let end = level.get(index + 1).map_or(pieces.len(), |(next, _)| *next);
            let mut numbers = pieces[*first..end].iter().filter_map(|piece| piece.name.number());
            let Some(first) = numbers.next() else {
                unplaced.push((*first, heading.clone()));
                continue;
            };
            let range = Some(ChapterRange { first, last: numbers.next_back().unwrap_or(first) });
            last =
                heading.number.filter(|own| (last + 1..10_000).contains(own)).unwrap_or(last + 1);
            let title =
                if heading.number.is_some() { heading.title.clone() } else { heading.whole() };
            let title = Some(title).filter(|title| !title.is_empty());
            divisions.push(Division { title, range, ..Division::blank(tier, last) });
        }
    }
    (divisions, levels.into_iter().flatten().chain(unplaced).map(|(_, heading)| heading).collect())
}
