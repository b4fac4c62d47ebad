//! The `terms` table: one row each time a term is declared.

use rusqlite::params;

use super::{Ledger, id_range};
use crate::store::projection::{Projection, Result};
use crate::story::{Claim, EntityId, EntityKind, FactId, PlacedFact, Position, TermKind};

pub struct Terms;

impl Ledger for Terms {
    fn tables(&self) -> &'static [&'static str] {
        &["terms", "aliases"]
    }

    fn insert(&self, db: &Projection, id: FactId, claim: &Claim, at: Position) -> Result<()> {
        let Claim::Term { term, aliases, category, .. } = claim else { return Ok(()) };
        for alias in aliases {
            db.add_alias(id, EntityKind::Term, *term, alias)?;
        }
        let is_place = *category == Some(TermKind::Place);
        db.run("INSERT INTO terms VALUES (?, ?, ?, ?)", params![id, at, term, is_place])
    }
}

impl Projection {
    pub fn term_facts(&self, term: Option<EntityId>, at: Position) -> Result<Vec<PlacedFact>> {
        let (first, last) = id_range(term);
        self.placed(
            select_facts!("SELECT fact FROM terms WHERE term BETWEEN ? AND ? AND position <= ?"),
            params![first, last, at],
        )
    }
}
