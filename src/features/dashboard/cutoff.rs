//! How much of the book a page may show.

use crate::book::{Reader, Result};
use crate::features::documents::Target;
use crate::features::search::{self, Hits, Meaning, Search};
use crate::story::{ChapterName, Position, Tier};

/// The chapter that a page reads as of, and the book's last.
#[derive(Clone, Copy)]
pub struct Cutoff {
    pub as_of: u32,
    pub last: u32,
    /// The end of the book, unless something is written after the chapter.
    pub at: Position,
}

impl Cutoff {
    pub fn is_past(self) -> bool {
        self.at != Position::END
    }

    /// The chapter that a read must stop at, if any.
    pub fn limit(self) -> Option<ChapterName> {
        self.is_past().then_some(ChapterName::Number(self.as_of))
    }
}

/// From here on, the call redacts the secrets that were hidden in chapter `as_of`.
pub fn cutoff(book: &Reader, as_of: Option<u32>) -> Result<Cutoff> {
    let at = book.as_of(as_of.map(ChapterName::Number).as_ref())?;
    let at = if book.db.is_written_after(at)? { at } else { Position::END };
    let last = book.db.last_number(Position::END)?;
    Ok(Cutoff { as_of: as_of.map_or(last, |number| number.min(last)), last, at })
}

/// Without the hits that lead beyond `cutoff`.
pub fn search_within(
    book: &Reader,
    search: &Search,
    meaning: &Meaning,
    cutoff: Cutoff,
) -> Result<Hits> {
    let mut found = search::search(book, search, meaning)?;
    for hit in std::mem::take(&mut found.hits) {
        let document = hit.document.as_ref();
        if document.map_or(Ok(true), |target| is_before_cutoff(book, target, cutoff))? {
            found.hits.push(hit);
        }
    }
    Ok(found)
}

/// Whether the document is sure to say nothing of later chapters. Settings and notes have no place
/// in the story, so they are never sure to.
pub fn is_before_cutoff(book: &Reader, target: &Target, cutoff: Cutoff) -> Result<bool> {
    let (tier, number) = match target {
        _ if !cutoff.is_past() => return Ok(true),
        Target::Text(name) | Target::Committed(name) | Target::Outline(name) => {
            let chapter = book.db.chapter(name)?;
            return Ok(chapter.is_some_and(|chapter| chapter.slot.position <= cutoff.at));
        }
        Target::Part(number) | Target::PartSummary(number) => (Tier::Part, *number),
        Target::Volume(number) | Target::VolumeSummary(number) => (Tier::Volume, *number),
        Target::Master | Target::Setting(_) | Target::Note(_) | Target::Memo(_) => {
            return Ok(false);
        }
    };
    let mut divisions = book.db.divisions(tier)?.into_iter();
    Ok(divisions.any(|division| division.number == number && division.is_over_by(cutoff.as_of)))
}
