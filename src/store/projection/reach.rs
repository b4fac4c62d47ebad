//! Finding the chapters that a change to a fact can touch.

use rusqlite::params;

use super::rows::{NO_OWNER, card_slot};
use super::{Projection, Result};
use crate::story::{Claim, OpenFinding, Position};
use crate::text::name_key;

impl Projection {
    /// The next chapter after `at` that sets the same field of the same card, or the end.
    pub fn next_setting(&self, claim: &Claim, at: Position) -> Result<Position> {
        self.value(
            "SELECT ifnull(min(position), ?) FROM characters WHERE slot = ? AND subject = ? AND position > ?",
            params![Position::END, card_slot(claim), claim.character(), at],
        )
    }

    /// The chapters after `at`, up to `until`, whose facts are judged by `claim`.
    pub fn chapters_resting_on(
        &self,
        claim: &Claim,
        at: Position,
        until: Position,
    ) -> Result<Vec<Position>> {
        let (sql, subject, slot) = match claim {
            Claim::Quantity { owner, name, .. } => (
                "SELECT position FROM quantities WHERE subject = ?1 AND slot = ?2",
                owner.or(Some(NO_OWNER)),
                name_key(name),
            ),
            Claim::PowerSystem { .. } => ("SELECT position FROM characters WHERE slot = ?2", None, "realm".to_owned()),
            Claim::Event { .. } => (
                "SELECT min(position) AS position FROM timeline WHERE position > ?3 AND day IS NOT NULL AND NOT flashback",
                None,
                String::new(),
            ),
            _ if claim.debt().is_some() => ("SELECT position FROM foreshadowing WHERE debt = ?1", claim.debt(), String::new()),
            _ if claim.secret().is_some() => ("SELECT position FROM knowledge WHERE secret = ?1", claim.secret(), String::new()),
            // The viewpoint may be "I" all through a chapter.
            _ => (
                "SELECT position FROM characters WHERE subject = ?1 AND slot = ?2 UNION
                 SELECT position FROM chapters WHERE position BETWEEN ?3 AND ?4 AND head ->> 'pov' = ?1",
                claim.character(),
                card_slot(claim),
            ),
        };
        self.column(
            &format!("SELECT position FROM ({sql}) WHERE position > ?3 AND position <= ?4"),
            params![subject, slot, at, until],
        )
    }

    /// The chapters after `at`, up to `until`, whose text is `wanted`.
    pub fn chapters_saying(
        &self,
        at: Position,
        until: Position,
        wanted: impl Fn(Position, &[u8]) -> bool,
    ) -> Result<Vec<Position>> {
        let found = self.rows(
            "SELECT position, text FROM documents CROSS JOIN chapters ON id = chapter CROSS JOIN texts USING (digest)
             WHERE kind = 'text' AND NOT pending AND position > ? AND position <= ?",
            [at, until],
            |row| {
                let position = row.get(0)?;
                Ok(wanted(position, row.get_ref(1)?.as_bytes()?).then_some(position))
            },
        );
        Ok(found?.into_iter().flatten().collect())
    }

    pub fn is_written_after(&self, at: Position) -> Result<bool> {
        self.value(
            "SELECT EXISTS (SELECT 1 FROM chapters WHERE revision > 0 AND position > ?)",
            [at],
        )
    }

    /// In story order.
    pub fn open_findings(&self) -> Result<Vec<OpenFinding>> {
        self.bodies("SELECT body FROM concerns CROSS JOIN chapters ON id = chapter ORDER BY position, finding", [])
    }
}
