//! Which of the book's chapters each piece of a source is, or is to become.

use std::collections::{HashMap, HashSet};

use super::ImportOutcome;
use crate::book::{Code, Result};
use crate::features::documents::is_mostly_replaced;
use crate::manuscript::{self, Piece};
use crate::msg;
use crate::store::projection::{Chapter, Projection};
use crate::story::{ChapterName, Division, DocumentKey, LAST_CHAPTER, Position, Tier};
use crate::text::Digest;

/// In bytes. Chapters that are shorter may have one text by chance, as placeholders do.
const TELLING_LENGTH: usize = 600;
/// How many chapters are compared, to tell a revised copy from a new batch.
const COMPARED: usize = 5;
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
        (pieces, divisions): (&[Piece], &[Division]),
        first: Option<u32>,
        fixed: bool,
    ) -> Result<Self> {
        let mut by_text = HashMap::<_, Vec<_>>::new();
        for (digest, id) in db.chapter_texts()? {
            let chapter = db.find_chapter(id)?.filter(|own| own.revision > 0);
            by_text.entry(digest).or_default().extend(chapter);
        }
        let texts: HashSet<_> = pieces.iter().map(|own| Digest::of(&own.text)).collect();
        let known = texts.iter().filter(|own| by_text.contains_key(own)).count();
        let (is_repeat, is_fixed) =
            (known > 1 && known * 2 >= texts.len(), fixed || first.is_some());
        let mut numbering =
            Self { db, by_text, is_repeat, offset: 0, is_fixed, placed: HashMap::new(), last: 0 };
        let numbered = || pieces.iter().filter_map(|piece| Some((piece.name.number()?, piece)));
        let Some((own, opening)) = numbered().next() else { return Ok(numbering) };
        let known = numbered().find_map(|(own, piece)| {
            Some(
                i64::from(numbering.twin(piece, &piece.name)?.slot.name.number()?) - i64::from(own),
            )
        });
        let next = db.last_number(Position::END)? + 1;
        // A batch of 1, 303 and 304 has a stray at its start, and no count of its own.
        let has_stray_start =
            numbered().nth(1).is_some_and(|(second, _)| second == next && next > own + MAX_GAP);
        let start = match (first, known) {
            (Some(first), _) => i64::from(first),
            _ if fixed || has_stray_start => i64::from(own),
            (_, Some(offset)) => (i64::from(own) + offset).max(1),
            _ => i64::from(match numbering.start_by_volume(own, opening, divisions)? {
                Some(start) => start,
                None if numbering.goes_on(own, opening)?
                    && numbering.is_new(numbered().map(|(_, piece)| piece))? =>
                {
                    next
                }
                None => own,
            }),
        };
        numbering.offset = start - i64::from(own);
        Ok(numbering)
    }

    pub fn offset(&self) -> i64 {
        self.offset
    }

    /// Where a source starts that is a new volume, or a copy of one that the book has.
    fn start_by_volume(
        &self,
        number: u32,
        opening: &Piece,
        divisions: &[Division],
    ) -> Result<Option<u32>> {
        let holds_opening = |own: &&Division| {
            own.range.is_some_and(|range| (range.first..=range.last).contains(&number))
        };
        // Under parts, a volume's number does not say which it is.
        let volume = divisions
            .iter()
            .find(holds_opening)
            .filter(|_| divisions.iter().all(|own| own.tier == Tier::Volume));
        let Some(volume) = volume else { return Ok(None) };
        let volumes = self.db.divisions(Tier::Volume)?;
        let Some(same) = volumes.iter().find(|own| own.number == volume.number) else {
            let is_further = number == 1 && volume.number > 1;
            return Ok(is_further.then_some(self.db.last_number(Position::END)? + 1));
        };
        let Some(range) = same.range.filter(|_| same.title == volume.title) else {
            return Ok(None);
        };
        let chapters = self.db.chapters()?;
        let written = chapters
            .iter()
            .filter(|own| own.revision > 0 && printed_number(own) == opening.printed_number);
        Ok(written
            .filter_map(|own| own.slot.name.number())
            .find(|own| (range.first..=range.last).contains(own)))
    }

    /// Whether the source starts a count of its own, or takes up the one that the last batch had.
    fn goes_on(&self, number: u32, opening: &Piece) -> Result<bool> {
        let last = self.db.chapter(&ChapterName::Number(self.db.last_number(Position::END)?))?;
        let following = last.as_ref().and_then(printed_number).map(|last| last + 1);
        Ok(number == 1 || following == opening.printed_number)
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

    /// The chapter that has or had this piece's text, wherever it has moved to. Of several, the nearest to `usual`.
    fn twin(&self, piece: &Piece, usual: &ChapterName) -> Option<&Chapter> {
        let is_telling = |twin: &&Chapter| {
            piece.text.len() >= TELLING_LENGTH
                || (piece.title == twin.head.title
                    && (self.is_repeat || printed_number(twin) == piece.printed_number))
        };
        let is_free = |twin: &&Chapter| {
            self.placed.get(&twin.slot.name).is_none_or(|fate| *fate == ImportOutcome::Differs)
        };
        let distance = |twin: &&Chapter| {
            twin.slot.name.number().unwrap_or(0).abs_diff(usual.number().unwrap_or(0))
        };
        self.by_text
            .get(&Digest::of(&piece.text))?
            .iter()
            .filter(is_telling)
            .filter(is_free)
            .min_by_key(distance)
    }

    /// Must be given the pieces in order.
    pub fn place(&mut self, piece: &Piece) -> Result<(ChapterName, ImportOutcome)> {
        let usual = match piece.name.number() {
            Some(own) => {
                let number =
                    u32::try_from(i64::from(own) + self.offset).unwrap_or(0).max(self.last + 1);
                if number > LAST_CHAPTER {
                    return Err(
                        Code::Limit.with_message(msg!("too-many-chapters", limit = LAST_CHAPTER))
                    );
                }
                ChapterName::Number(number)
            }
            None => self.label_for(piece)?,
        };
        let (name, fate) = match self.committed(&usual)? {
            // Twins are sought only after this, since thousands of placeholders may share one text.
            Some(there) if self.had(&there, piece)? => (there.slot.name, ImportOutcome::Unchanged),
            there => {
                let may_move = !self.is_fixed || usual.number().is_none();
                match (self.twin(piece, &usual).filter(|_| may_move), there) {
                    (Some(moved), _) => (moved.slot.name.clone(), ImportOutcome::Unchanged),
                    (None, Some(there)) => (there.slot.name, ImportOutcome::Differs),
                    (None, None) => (usual, ImportOutcome::Added),
                }
            }
        };
        if let Some((number, own)) =
            name.number().zip(piece.name.number()).filter(|(number, _)| *number >= self.last)
        {
            (self.last, self.offset) = (number, i64::from(number) - i64::from(own));
        }
        self.placed.insert(name.clone(), fate);
        Ok((name, fate))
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
        Err(Code::Limit.with_message(msg!("too-many-chapters", limit = LAST_CHAPTER)))
    }
}
