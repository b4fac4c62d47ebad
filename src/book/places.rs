//! From a chapter's name to its place in story order.

use super::{Code, Error, Reader, Result};
use crate::msg;
use crate::store::projection::{Chapter, Projection};
use crate::story::{
    Change, ChapterId, ChapterName, ChapterRange, DocumentKey, LAST_CHAPTER, MAX_LABEL_LEN,
    Position, Slot,
};
use crate::text::name_key;

/// A chapter, or the place that it would take.
pub struct Place {
    pub chapter: Chapter,
    pub is_new: bool,
}

impl Place {
    /// The change that must come first in any entry about this chapter.
    pub fn opening(&self) -> Vec<Change> {
        self.is_new.then(|| Change::Slot(self.chapter.slot.clone())).into_iter().collect()
    }
}

/// A new chapter with no number goes after chapter `follows`, or else at either end of the book.
pub fn place_after(db: &Projection, name: &ChapterName, follows: Option<u32>) -> Result<Place> {
    if let Some(chapter) = db.chapter(name)? {
        return Ok(Place { chapter, is_new: false });
    }
    let follows = match name.number().or(follows) {
        Some(number) => number,
        None if name.opens_the_book() => 0,
        None => db.last_number(Position::END)?,
    };
    let upper = db.position_above(follows)?;
    let lower = db.position_before(upper.unwrap_or(Position::END))?;
    let position = Position::between(lower, upper, name)
        .ok_or_else(|| Code::Limit.with_message(msg!("no-room", chapter = name)))?;
    let slot = Slot { id: db.next_ids()?.chapter, name: name.clone(), position };
    Ok(Place { chapter: Chapter::unwritten(slot), is_new: true })
}

pub fn canon_has_no_text() -> Error {
    Code::InvalidArguments.with_message(msg!("canon-has-no-text"))
}

/// For a chapter that a read as of `limit` may not see.
pub fn not_reached(chapter: &ChapterName, limit: &ChapterName) -> Error {
    Code::NotFound.with_message(msg!("chapter-after", chapter = chapter, limit = limit))
}

/// The numbers up to `last` that any of `ranges` has, in order and each once.
pub fn numbers_within(ranges: &[ChapterRange], last: u32) -> impl Iterator<Item = u32> {
    (1..=last).filter(|&number| ranges.iter().any(|range| range.contains(number)))
}

impl Reader<'_> {
    pub fn place(&self, name: &ChapterName) -> Result<Place> {
        let is_within_limits = match name {
            ChapterName::Number(number) => *number <= LAST_CHAPTER,
            ChapterName::Label(label) => label.chars().count() <= MAX_LABEL_LEN,
        };
        if !(name.is_customary() && is_within_limits) && self.db.chapter(name)?.is_none() {
            return Err(
                Code::InvalidArguments.with_message(msg!("bad-chapter-label", label = name))
            );
        }
        place_after(self.db, name, None)
    }

    /// As [`Self::place`], for a chapter that can have a text or an outline: any but chapter 0.
    pub fn story_place(&self, name: &ChapterName) -> Result<Place> {
        let place = self.place(name)?;
        if place.chapter.slot.is_canon() { Err(canon_has_no_text()) } else { Ok(place) }
    }

    pub fn committed(&self, name: &ChapterName) -> Result<Chapter> {
        match self.db.chapter(name)? {
            Some(chapter) if chapter.revision > 0 || chapter.slot.is_canon() => Ok(chapter),
            _ => Err(self.not_committed(name)?),
        }
    }

    pub fn not_committed(&self, name: &ChapterName) -> Result<Error> {
        let last = self.db.last_number(Position::END)?;
        Ok(Code::NotFound.with_message(msg!("chapter-not-committed", chapter = name, last = last)))
    }

    /// For a range that has no committed chapter.
    pub fn nothing_in_range(&self) -> Result<Error> {
        let last = self.db.last_number(Position::END)?;
        Ok(Code::NotFound.with_message(msg!("range-empty", last = last)))
    }

    pub fn next_chapter(&self) -> Result<ChapterName> {
        Ok(ChapterName::Number(self.db.last_number(Position::END)? + 1))
    }

    /// A revision that neither the chapter nor a draft of it ever had.
    pub fn unused_revision(&self, id: ChapterId) -> Result<u32> {
        let text = self.db.last_revision(&DocumentKey::Text(id))?;
        let draft = self.db.last_revision(&DocumentKey::Draft(id))?;
        Ok(text.max(draft) + 1)
    }

    /// Whether `ranges` have the chapter. An extra goes with the numbered chapter before it, and a
    /// prologue with the first.
    pub fn is_within(&self, slot: &Slot, ranges: &[ChapterRange]) -> Result<bool> {
        let number = self.number_of(slot)?.max(1);
        Ok(!slot.is_canon() && ranges.iter().any(|range| range.contains(number)))
    }

    /// The number that due dates are measured against: for an extra, that of the chapter before.
    pub fn number_of(&self, slot: &Slot) -> Result<u32> {
        Ok(slot.name.number().map_or_else(|| self.db.last_number(slot.position), Ok)?)
    }

    /// The end of chapter `name`, or of the book, as the point that this call reads from.
    pub fn as_of(&self, name: Option<&ChapterName>) -> Result<Position> {
        let Some(name) = name else { return Ok(Position::END) };
        let at = match (self.db.chapter(name)?, name.number()) {
            (Some(chapter), _) => chapter.slot.position,
            (None, Some(number)) => {
                self.db.position_above(number)?.map_or(Position::END, Position::before)
            }
            (None, None) => return Err(self.not_committed(name)?),
        };
        self.look_from(self.db.last_number(at)?);
        Ok(at)
    }

    /// The stored spelling of a setting's name, or `name` if there is no such setting.
    pub fn setting_on_file(&self, name: String) -> Result<String> {
        let key = name_key(&name);
        Ok(self
            .db
            .setting_names()?
            .into_iter()
            .find(|known| name_key(known) == key)
            .unwrap_or(name))
    }
}
