//! Where an imported book starts counting again, so that an export has the published numbers.

use crate::book::{Reader, Result};
use crate::manuscript::printed_number;
use crate::store::projection::Chapter;
use crate::story::Tier;

const MAX_INSERTED: usize = 3;

/// The first chapter of each volume or part that counts from 1 again.
pub fn restarts(book: &Reader) -> Result<Vec<u32>> {
    if !book.db.has_printed_labels()? {
        return Ok(Vec::new());
    }
    let mut chapters = book.db.chapters()?;
    chapters.retain(|chapter| chapter.revision > 0 && chapter.slot.name.number() > Some(0));
    let before =
        |number| chapters.partition_point(|chapter| chapter.slot.name.number() < Some(number));
    let printed = |chapter: &Chapter| chapter.head.printed.as_deref().and_then(printed_number);
    let mut restarts = Vec::new();
    for tier in [Tier::Part, Tier::Volume] {
        let mut ranges: Vec<_> =
            book.db.divisions(tier)?.iter().filter_map(|division| division.range).collect();
        ranges.sort_by_key(|range| range.first);
        let mut does_restart = false;
        for range in ranges.into_iter().filter(|range| before(range.first) > 0) {
            let inside = chapters.get(before(range.first)..before(range.last.saturating_add(1)));
            // A chapter that was inserted at its start has no printed number.
            let opening = inside.into_iter().flatten().take(MAX_INSERTED + 1).find_map(printed);
            // A volume that was written since counts as the one before it does.
            does_restart = opening.map_or(does_restart, |number| number == 1);
            restarts.extend(does_restart.then_some(range.first));
        }
    }
    Ok(restarts)
}
