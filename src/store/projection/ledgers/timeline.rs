//! The `timeline` table: one row for each event.

use rusqlite::params;

use super::{Ledger, Span};
use crate::store::projection::{Projection, Result};
use crate::story::{Claim, FactId, PlacedFact, Position};

pub struct Timeline;

impl Ledger for Timeline {
    fn tables(&self) -> &'static [&'static str] {
        &["timeline"]
    }

    fn insert(&self, db: &Projection, id: FactId, claim: &Claim, at: Position) -> Result<()> {
        let Claim::Event { day, flashback, .. } = claim else { return Ok(()) };
        db.run("INSERT INTO timeline VALUES (?, ?, ?, ?)", params![id, at, day, flashback])
    }

    /// A story day is compared only with the one before it.
    fn dependents(&self, db: &Projection, _: &Claim, span: Span) -> Result<Vec<Position>> {
        db.column(
            "SELECT position FROM timeline WHERE position > ? AND position <= ?
             AND day IS NOT NULL AND NOT flashback ORDER BY position LIMIT 1",
            [span.after, span.until],
        )
    }
}

impl Projection {
    pub fn timeline_facts(&self, at: Position) -> Result<Vec<PlacedFact>> {
        self.placed(select_facts!("SELECT fact FROM timeline WHERE position <= ?"), [at])
    }

    /// The latest story day that a chapter up to `at` gave outside a flashback.
    pub fn story_day(&self, at: Position) -> Result<Option<i64>> {
        self.optional_value(
            "SELECT day FROM timeline WHERE position <= ? AND day IS NOT NULL AND NOT flashback
             ORDER BY position DESC, fact DESC LIMIT 1",
            [at],
        )
    }

    pub fn event_count(&self, at: Position) -> Result<u32> {
        self.value("SELECT count(*) FROM timeline WHERE position <= ?", [at])
    }

    /// Up to `limit` events, after skipping the latest `skip`.
    pub fn events(&self, at: Position, skip: u32, limit: u32) -> Result<Vec<PlacedFact>> {
        let sql = select_facts!(
            "SELECT fact FROM timeline WHERE position <= ? ORDER BY position DESC, fact DESC LIMIT ? OFFSET ?"
        );
        self.placed(sql, params![at, limit, skip])
    }
}
