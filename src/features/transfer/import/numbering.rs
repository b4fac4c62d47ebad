//! Which of the book's chapters each piece of a source is, or is to become.

use std::collections::{HashMap, HashSet};

use super::ImportOutcome;
use crate::book::{Code, Error, Result};
use crate::features::documents::is_mostly_replaced;
use crate::manuscript::{self, Piece};
use crate::msg;
use crate::store::projection::{Chapter, Projection};
use crate::story::{ChapterName, Division, DocumentKey, LAST_CHAPTER, Position, Tier};
use crate::text::Digest;

/// In bytes. Chapters that are shorter may have one text by chance, as placeholders do.
const MIN_UNIQUE_LEN: usize = 600;
/// How many chapters are compared, to tell a revised copy from a new batch.
const MAX_COMPARED: usize = 5;
/// How many numbers a count of its own may skip.
const MAX_GAP: u32 = 5;

pub struct Numbering<'d> {
    db: &'d Projection,
    by_text: HashMap<Digest, Vec<Chapter>>,
    /// Half the source or more is in the book, so a short text that matches is no chance.
    is_repeat: bool,
    /// What is added to a piece's number. It follows the pieces that the book has already.
    offset: i64,
    is_fixed: bool,
    placed: HashMap<ChapterName, ImportOutcome>,
    last: u32,
}

fn printed_number(chapter: &Chapter) -> Option<u32> {
    chapter.head.printed.as_deref().map_or(chapter.slot.name.number(), manuscript::printed_number)
}

impl<'d> Numbering<'d> {
    /// Numbers that are `fixed` stay, or start at `first`.
    pub fn new(
        db: &'d Projection,
        pieces: &[Piece],
        divisions: &[Division],
        first: Option<u32>,
        fixed: bool,
    ) -> Result<Self> {
        let mut by_text = HashMap::<_, Vec<_>>::new();
        for (digest, id) in db.chapter_texts()? {
            let chapter = db.find_chapter(id)?.filter(|chapter| chapter.revision > 0);
            by_text.entry(digest).or_default().extend(chapter);
        }
        let texts: HashSet<_> = pieces.iter().map(|piece| Digest::of(&piece.text)).collect();
        let known = texts.iter().filter(|text| by_text.contains_key(text)).count();
        let is_repeat = known > 1 && known * 2 >= texts.len();
        let is_fixed = fixed || first.is_some();
        let mut numbering =
            Self { db, by_text, is_repeat, offset: 0, is_fixed, placed: HashMap::new(), last: 0 };
        let numbered = || pieces.iter().filter_map(|piece| Some((piece.name.number()?, piece)));
        let Some((number, opening)) = numbered().next() else { return Ok(numbering) };
        let known_offset = numbered().find_map(|(number, piece)| {
            let stored = numbering.same_text(piece, &piece.name)?.slot.name.number()?;
            Some(i64::from(stored) - i64::from(number))
        });
        let next = db.last_number(Position::END)? + 1;
        // A batch of 1, 303 and 304 has a stray at its start, and no count of its own.
        let has_stray_start =
            numbered().nth(1).is_some_and(|(second, _)| second == next && next > number + MAX_GAP);
        let start = if let Some(first) = first {
            first.into()
        } else if fixed || has_stray_start {
            number.into()
        } else if let Some(offset) = known_offset {
            (i64::from(number) + offset).max(1)
        } else if let Some(start) = numbering.start_by_volume(number, opening, divisions)? {
            start.into()
        } else if numbering.continues_count(number, opening)?
            && numbering.is_new(numbered().map(|(_, piece)| piece))?
        {
            next.into()
        } else {
            number.into()
        };
        numbering.offset = start - i64::from(number);
        Ok(numbering)
    }

    /// The book's number for the source's chapter `number`, at the present offset.
    pub fn shifted(&self, number: u32) -> Option<u32> {
        u32::try_from(i64::from(number) + self.offset).ok()
    }

    /// Where a source starts that is a new volume, or a copy of one that the book has.
    fn start_by_volume(
        &self,
        number: u32,
        opening: &Piece,
        divisions: &[Division],
    ) -> Result<Option<u32>> {
        // Under parts, a volume's number does not say which it is.
        let has_parts = divisions.iter().any(|division| division.tier == Tier::Part);
        let volume = divisions.iter().find(|volume| volume.covers(number));
        let Some(volume) = volume.filter(|_| !has_parts) else { return Ok(None) };
        let volumes = self.db.divisions(Tier::Volume)?;
        let Some(same) = volumes.iter().find(|old| old.number == volume.number) else {
            let is_further = number == 1 && volume.number > 1;
            return Ok(is_further.then_some(self.db.last_number(Position::END)? + 1));
        };
        let Some(range) = same.range.filter(|_| same.title == volume.title) else {
            return Ok(None);
        };
        let mut chapters = self.db.chapters()?;
        chapters.retain(|old| old.revision > 0 && printed_number(old) == opening.printed_number);
        let mut numbers = chapters.iter().filter_map(|chapter| chapter.slot.name.number());
        Ok(numbers.find(|number| range.contains(*number)))
    }

    /// Whether the source starts a count of its own, or takes up the one that the last batch had.
    fn continues_count(&self, number: u32, opening: &Piece) -> Result<bool> {
        let last = self.db.chapter(&ChapterName::Number(self.db.last_number(Position::END)?))?;
        let following = last.as_ref().and_then(printed_number).map(|last| last + 1);
        Ok(number == 1 || following == opening.printed_number)
    }

    /// Whether some of `pieces` have numbers that are taken, and none resembles the chapter there.
    fn is_new<'p>(&self, pieces: impl Iterator<Item = &'p Piece>) -> Result<bool> {
        let mut compared = 0;
        for piece in pieces {
            let Some(chapter) = self.committed(&piece.name)?.filter(|_| compared < MAX_COMPARED)
            else {
                continue;
            };
            if self.resembles(&chapter, piece)? {
                return Ok(false);
            }
            compared += 1;
        }
        Ok(compared > 0)
    }

    fn resembles(&self, chapter: &Chapter, piece: &Piece) -> Result<bool> {
        let text = self.db.text(&DocumentKey::Text(chapter.slot.id))?.unwrap_or_default();
        Ok((piece.title.is_some() && piece.title == chapter.head.title)
            || self.had_text(chapter, piece)?
            || !is_mostly_replaced(&text, &piece.text))
    }

    fn committed(&self, name: &ChapterName) -> Result<Option<Chapter>> {
        Ok(self.db.chapter(name)?.filter(|chapter| chapter.revision > 0))
    }

    fn had_text(&self, chapter: &Chapter, piece: &Piece) -> Result<bool> {
        Ok(self.db.had_text(&DocumentKey::Text(chapter.slot.id), &Digest::of(&piece.text))?)
    }

    /// The chapter that has or had this piece's text, wherever it has moved to. Of several, it is
    /// the nearest to `usual`.
    fn same_text(&self, piece: &Piece, usual: &ChapterName) -> Option<&Chapter> {
        let is_no_coincidence = |chapter: &&Chapter| {
            piece.text.len() >= MIN_UNIQUE_LEN
                || (piece.title == chapter.head.title
                    && (self.is_repeat || printed_number(chapter) == piece.printed_number))
        };
        let is_free = |chapter: &&Chapter| {
            matches!(self.placed.get(&chapter.slot.name), None | Some(ImportOutcome::Differs))
        };
        let distance = |chapter: &&Chapter| {
            chapter.slot.name.number().unwrap_or(0).abs_diff(usual.number().unwrap_or(0))
        };
        let chapters = self.by_text.get(&Digest::of(&piece.text))?;
        chapters.iter().filter(is_no_coincidence).filter(is_free).min_by_key(distance)
    }

    /// Must be given the pieces in order.
    pub fn place(&mut self, piece: &Piece) -> Result<(ChapterName, ImportOutcome)> {
        let usual = match piece.name.number() {
            Some(number) => match self.shifted(number).unwrap_or(0).max(self.last + 1) {
                number @ ..=LAST_CHAPTER => ChapterName::Number(number),
                _ => return Err(too_many_chapters()),
            },
            None => self.label_for(piece)?,
        };
        let (name, outcome) = match self.committed(&usual)? {
            // Checked before `same_text`, since thousands of placeholders may share one text.
            Some(there) if self.had_text(&there, piece)? => {
                (there.slot.name, ImportOutcome::Unchanged)
            }
            there => {
                let may_move = !self.is_fixed || usual.number().is_none();
                match (self.same_text(piece, &usual).filter(|_| may_move), there) {
                    (Some(moved), _) => (moved.slot.name.clone(), ImportOutcome::Unchanged),
                    (None, Some(there)) => (there.slot.name, ImportOutcome::Differs),
                    (None, None) => (usual, ImportOutcome::Added),
                }
            }
        };
        if let Some((number, in_source)) =
            name.number().zip(piece.name.number()).filter(|(number, _)| *number >= self.last)
        {
            (self.last, self.offset) = (number, i64::from(number) - i64::from(in_source));
        }
        self.placed.insert(name.clone(), outcome);
        Ok((name, outcome))
    }

    /// A book has one prologue, but a later volume's is not that one, nor a new batch's 番外 the last batch's.
    fn label_for(&self, piece: &Piece) -> Result<ChapterName> {
        for count in 1..=LAST_CHAPTER {
            let name = piece.name.nth(count);
            if self.placed.contains_key(&name) {
                continue;
            }
            let Some(there) = self.committed(&name)? else { return Ok(name) };
            let is_at_start = self.last == 0 && self.offset == 0;
            if (is_at_start && piece.name.opens_the_book()) || self.resembles(&there, piece)? {
                return Ok(name);
            }
        }
        Err(too_many_chapters())
    }
}

fn too_many_chapters() -> Error {
    Code::Limit.with_message(msg!("too-many-chapters", limit = LAST_CHAPTER))
}
