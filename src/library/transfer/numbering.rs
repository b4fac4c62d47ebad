//! Which of the book's chapters each piece of a source is, or is to become.

use std::collections::{HashMap, HashSet};

use super::Fate;
use crate::library::conflicts::is_mostly_replaced;
use crate::library::{Code, Result};
use crate::manuscript::Piece;
use crate::msg;
use crate::projection::{Chapter, Projection};
use crate::story::{ChapterName, DocumentKey, LAST_CHAPTER, Position};
use crate::text::{Digest, numerals};

/// In bytes. Chapters that are shorter may have one text by chance, as placeholders do.
const TELLING_LENGTH: usize = 600;
/// How many chapters are compared, to tell a revised copy from a new batch.
const COMPARED: usize = 5;

pub struct Numbering<'d> {
    db: &'d Projection,
    by_text: HashMap<Digest, Chapter>,
    /// What is added to a piece's number. It follows the pieces that the book has already.
    offset: i64,
    is_fixed: bool,
    taken: HashSet<ChapterName>,
    last: u32,
}

impl<'d> Numbering<'d> {
    /// Numbers that are `fixed` stay, or start at `first`.
    pub fn new(
        db: &'d Projection,
        pieces: &[Piece],
        first: Option<u32>,
        fixed: bool,
    ) -> Result<Self> {
        let mut by_text = HashMap::new();
        for (digest, id) in db.chapter_texts()? {
            by_text.extend(
                db.find_chapter(id)?.filter(|own| own.revision > 0).map(|own| (digest, own)),
            );
        }
        let is_fixed = fixed || first.is_some();
        let mut numbering =
            Self { db, by_text, offset: 0, is_fixed, taken: HashSet::new(), last: 0 };
        let numbered = || pieces.iter().filter_map(|piece| Some((piece.name.number()?, piece)));
        let Some((own, opening)) = numbered().next() else { return Ok(numbering) };
        let known = numbered().find_map(|(own, piece)| {
            Some(i64::from(numbering.twin(piece)?.slot.name.number()?) - i64::from(own))
        });
        let next = i64::from(db.last_number(Position::END)?) + 1;
        numbering.offset = match (first, known) {
            (Some(first), _) => i64::from(first) - i64::from(own),
            _ if fixed => 0,
            (_, Some(offset)) => offset.max(1 - i64::from(own)),
            _ if numbering.goes_on(own, opening)?
                && numbering.is_new(numbered().map(|(_, piece)| piece))? =>
            {
                next - i64::from(own)
            }
            _ => 0,
        };
        Ok(numbering)
    }

    pub fn offset(&self) -> i64 {
        self.offset
    }

    /// Whether the source starts a count of its own, or takes up the one that the last batch had.
    fn goes_on(&self, number: u32, opening: &Piece) -> Result<bool> {
        let last = self.db.chapter(&ChapterName::Number(self.db.last_number(Position::END)?))?;
        let printed = last.and_then(|last| last.head.printed).and_then(|label| {
            label.char_indices().find_map(|(at, _)| numerals::counted(&label[at..]))
        });
        Ok(number == 1 || printed.map(|last| last + 1.0) == opening.printed_number.map(f64::from))
    }

    /// Whether some of `pieces` have numbers that are taken, and none resembles the chapter there.
    fn is_new<'p>(&self, pieces: impl Iterator<Item = &'p Piece>) -> Result<bool> {
        let mut compared = 0;
        for piece in pieces {
            let Some(chapter) = self.committed(&piece.name)?.filter(|_| compared < COMPARED) else {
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
            || self.had(chapter, piece)?
            || !is_mostly_replaced(&text, &piece.text))
    }

    fn committed(&self, name: &ChapterName) -> Result<Option<Chapter>> {
        Ok(self.db.chapter(name)?.filter(|chapter| chapter.revision > 0))
    }

    fn had(&self, chapter: &Chapter, piece: &Piece) -> Result<bool> {
        Ok(self.db.had_text(&DocumentKey::Text(chapter.slot.id), &Digest::of(&piece.text))?)
    }

    /// The chapter that has or had this piece's text, wherever it has moved to.
    fn twin(&self, piece: &Piece) -> Option<&Chapter> {
        let twin = self.by_text.get(&Digest::of(&piece.text))?;
        let is_telling = piece.text.len() >= TELLING_LENGTH || piece.title == twin.head.title;
        (is_telling && !self.taken.contains(&twin.slot.name)).then_some(twin)
    }

    /// Must be given the pieces in order.
    pub fn place(&mut self, piece: &Piece) -> Result<(ChapterName, Fate)> {
        let usual = match piece.name.number() {
            Some(own) => {
                let number =
                    u32::try_from(i64::from(own) + self.offset).unwrap_or(0).max(self.last + 1);
                if number > LAST_CHAPTER {
                    return Err(
                        Code::Limit.because(msg!("too-many-chapters", limit = LAST_CHAPTER))
                    );
                }
                ChapterName::Number(number)
            }
            None => self.label_for(piece)?,
        };
        let there = self.committed(&usual)?;
        let twin = self.twin(piece).filter(|_| !self.is_fixed || usual.number().is_none());
        let (name, fate) = match (there, twin.map(|twin| twin.slot.name.clone())) {
            (Some(there), _) if self.had(&there, piece)? => (there.slot.name, Fate::Unchanged),
            (_, Some(moved)) => (moved, Fate::Unchanged),
            (Some(there), None) => (there.slot.name, Fate::Differs),
            (None, None) => (usual, Fate::Added),
        };
        if let Some((number, own)) =
            name.number().zip(piece.name.number()).filter(|(number, _)| *number > self.last)
        {
            (self.last, self.offset) = (number, i64::from(number) - i64::from(own));
        }
        self.taken.insert(name.clone());
        Ok((name, fate))
    }

    /// A book has one prologue, but a new batch's 番外 is not the last batch's.
    fn label_for(&self, piece: &Piece) -> Result<ChapterName> {
        for count in 1..=LAST_CHAPTER {
            let name = piece.name.nth(count);
            if self.taken.contains(&name) {
                continue;
            }
            let Some(there) = self.committed(&name)? else { return Ok(name) };
            if piece.name.opens_the_book() || self.resembles(&there, piece)? {
                return Ok(name);
            }
        }
        Err(Code::Limit.because(msg!("too-many-chapters", limit = LAST_CHAPTER)))
    }
}
