//! The `world` table: factions, locations and rules. The power system needs no table.

use rusqlite::params;

use super::{Ledger, Span};
use crate::store::projection::{Projection, Result};
use crate::story::{Claim, FactId, PlacedFact, Position, WorldList};
use crate::text::name_key;

pub struct WorldLists;

impl Ledger for WorldLists {
    fn tables(&self) -> &'static [&'static str] {
        &["world"]
    }

    fn insert(&self, db: &Projection, id: FactId, claim: &Claim, at: Position) -> Result<()> {
        let Claim::World { list, entry } = claim else { return Ok(()) };
        db.run(
            "INSERT INTO world VALUES (?, ?, ?, ?, ?)",
            params![id, at, list.as_str(), name_key(entry), entry],
        )
    }
}

pub struct PowerSystem;

impl Ledger for PowerSystem {
    fn dependents(&self, db: &Projection, _: &Claim, span: Span) -> Result<Vec<Position>> {
        db.column(
            "SELECT position FROM characters WHERE slot = 'realm' AND position > ? AND position <= ?",
            [span.after, span.until],
        )
    }
}

impl Projection {
    pub fn world_facts(&self, at: Position) -> Result<Vec<PlacedFact>> {
        let mut facts = self.power_system_facts(at)?;
        facts.extend(
            self.placed(select_facts!("SELECT fact FROM world WHERE position <= ?"), [at])?,
        );
        Ok(facts)
    }

    pub fn power_system_facts(&self, at: Position) -> Result<Vec<PlacedFact>> {
        self.facts_of_kind("power_system", at)
    }

    pub fn world_has(&self, list: WorldList, entry: &str, at: Position) -> Result<bool> {
        self.value(
            "SELECT EXISTS (SELECT 1 FROM world WHERE list = ? AND entry = ? AND position <= ?)",
            params![list.as_str(), name_key(entry), at],
        )
    }

    /// The first `limit` rules of the world.
    pub fn world_rules(&self, at: Position, limit: u32) -> Result<Vec<String>> {
        self.column(
            "SELECT name FROM world WHERE list = 'rules' AND position <= ?
             GROUP BY entry ORDER BY min(position), fact LIMIT ?",
            params![at, limit],
        )
    }
}
