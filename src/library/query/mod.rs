//! Reading the ledgers as of any chapter.

mod chapters;
mod ledgers;
mod people;

use super::declare::identify;
use super::{Book, Code, Redactor, Result};
use crate::msg;
use crate::story::{ChapterName, EntityId, EntityKind, Position};
use crate::text::near_matches;

/// A book as it stood at the end of one chapter.
pub struct Snapshot<'b, 'a> {
    pub(super) book: &'b Book<'a>,
    pub(super) at: Position,
    /// The number of that chapter.
    pub(super) number: u32,
    pub(super) redactor: Redactor,
}

impl<'a> Book<'a> {
    pub fn reading(&mut self, as_of: Option<&ChapterName>) -> Result<Snapshot<'_, 'a>> {
        let at = self.as_of(as_of)?;
        self.reading_at(at)
    }

    pub(super) fn reading_at(&self, at: Position) -> Result<Snapshot<'_, 'a>> {
        Ok(Snapshot {
            book: self,
            at,
            number: self.db.last_number(at)?,
            redactor: self.redactor()?,
        })
    }
}

impl Snapshot<'_, '_> {
    /// Without the names of those who enter the story later.
    pub(super) fn on_file(
        &self,
        names: Vec<(String, EntityId)>,
    ) -> Result<Vec<(String, EntityId)>> {
        if !self.book.db.is_written_after(self.at)? {
            return Ok(names);
        }
        let mut known = Vec::new();
        for (name, id) in names {
            known.extend(self.book.db.is_on_file(id, self.at)?.then_some((name, id)));
        }
        Ok(known)
    }

    pub(super) fn identify(&self, kind: EntityKind, name: &str) -> Result<EntityId> {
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
