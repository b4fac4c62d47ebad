//! Reading the ledgers as of any chapter.

mod cast;
mod chapters;
mod habits;
mod ledgers;
pub mod lines;
mod pacing;
mod people;
mod statements;
mod texts;

pub use cast::CastView;
pub use chapters::{ChapterView, FactView, WaiverView, chapter, fact_view};
pub use habits::{ChapterGroup, HabitCache, HabitSeries, HabitTrend};
pub use ledgers::{DebtView, EventView, QuantityView, TermView};
pub use lines::Row;
pub use pacing::{Progress, StrandView};
pub use people::{CharacterView, SecretView};
pub use statements::{DeadlineView, StatementView};
pub use texts::ChapterText;

use crate::book::{Code, Reader, Result};
use crate::features::declare::identify;
use crate::i18n::Redactor;
use crate::msg;
use crate::story::{ChapterName, EntityId, EntityKind, Position};
use crate::text::near_matches;

/// A book as it stood at the end of one chapter.
pub struct Snapshot<'a> {
    pub book: &'a Reader<'a>,
    pub at: Position,
    /// The number of that chapter.
    pub number: u32,
    pub redactor: Redactor,
}

pub fn snapshot<'a>(book: &'a Reader, as_of: Option<&ChapterName>) -> Result<Snapshot<'a>> {
    snapshot_at(book, book.as_of(as_of)?)
}

pub fn snapshot_at<'a>(book: &'a Reader, at: Position) -> Result<Snapshot<'a>> {
    Ok(Snapshot { book, at, number: book.db.last_number(at)?, redactor: book.redactor()? })
}

impl Snapshot<'_> {
    /// `names`, without those who enter the story later.
    pub fn on_file(&self, names: Vec<(String, EntityId)>) -> Result<Vec<(String, EntityId)>> {
        if !self.book.db.is_written_after(self.at)? {
            return Ok(names);
        }
        let mut known = Vec::new();
        for (name, id) in names {
            known.extend(self.book.db.is_on_file(id, self.at)?.then_some((name, id)));
        }
        Ok(known)
    }

    pub fn identify(&self, kind: EntityKind, name: &str) -> Result<EntityId> {
        let db = self.book.db;
        match identify(db, kind, name, self.at)?[..] {
            [id] => Ok(id),
            [] => {
                let names = db.names(kind)?;
                let error =
                    Code::NotFound.with_message(msg!("name-not-found", kind = kind, name = name));
                Err(error
                    .suggesting(near_matches(name, names.iter().map(|(name, _)| name.as_str()))))
            }
            ref several => Err(self.book.ambiguous("name", name, several)?),
        }
    }
}
