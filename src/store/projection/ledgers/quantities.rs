//! The `quantities` table: one row for each change or stated balance.

use rusqlite::params;

use super::{FOREVER, Ledger, Span};
use crate::store::projection::{Projection, Result};
use crate::story::{Canon, Claim, EntityId, FactId, PlacedFact, Position, Quantity};
use crate::text::name_key;

const NO_OWNER: EntityId = EntityId(0);

pub struct Quantities;

impl Ledger for Quantities {
    fn tables(&self) -> &'static [&'static str] {
        &["quantities"]
    }

    fn insert(&self, db: &Projection, id: FactId, claim: &Claim, at: Position) -> Result<()> {
        let Claim::Quantity { owner, name, change, balance } = claim else { return Ok(()) };
        db.run(
            "INSERT INTO quantities VALUES (?, ?, 0, ?, ?, ?, ifnull(?, 0))",
            params![id, at, owner.unwrap_or(NO_OWNER), name_key(name), balance.is_some(), change],
        )
    }

    fn refresh(&self, db: &Projection, claim: &Claim, at: Position) -> Result<()> {
        let Claim::Quantity { owner, name, balance, .. } = claim else { return Ok(()) };
        // Only a balance ends earlier rows: those back to the balance before it.
        db.run(
            "UPDATE quantities AS this SET until = ifnull(
                 (SELECT min(position) FROM quantities INDEXED BY quantities_balances
                  WHERE subject = ?1 AND slot = ?2 AND is_balance AND position > this.position), ?4)
             WHERE subject = ?1 AND slot = ?2 AND position <= ?3 AND position >= iif(?5, ifnull(
                 (SELECT max(position) FROM quantities INDEXED BY quantities_balances
                  WHERE subject = ?1 AND slot = ?2 AND is_balance AND position < ?3), 0), ?3)",
            params![owner.unwrap_or(NO_OWNER), name_key(name), at, FOREVER, balance.is_some()],
        )
    }

    fn dependents(&self, db: &Projection, claim: &Claim, span: Span) -> Result<Vec<Position>> {
        let Claim::Quantity { owner, name, .. } = claim else { return Ok(Vec::new()) };
        db.column(
            "SELECT position FROM quantities WHERE subject = ? AND slot = ? AND position > ? AND position <= ?",
            params![owner.unwrap_or(NO_OWNER), name_key(name), span.after, span.until],
        )
    }
}

impl Projection {
    /// One owner's balances. Only two chapters are folded for each: the last with a stated balance,
    /// and the last of all. The changes between them may be many, so SQL adds those up.
    pub fn balances(&self, owner: EntityId, at: Position) -> Result<Vec<Quantity>> {
        let slots: Vec<String> = self.column(
            "WITH RECURSIVE slots (slot) AS (SELECT min(slot) FROM quantities WHERE subject = ?1 UNION ALL
                 SELECT (SELECT min(slot) FROM quantities WHERE subject = ?1 AND slot > slots.slot) FROM slots WHERE slot IS NOT NULL)
             SELECT slot FROM slots WHERE slot IS NOT NULL",
            [owner],
        )?;
        let mut balances = Vec::new();
        for slot in slots {
            let ends: Option<(Option<Position>, Option<Position>)> = self.optional(
                "SELECT ifnull((SELECT max(position) FROM quantities INDEXED BY quantities_balances
                                WHERE subject = ?1 AND slot = ?2 AND is_balance AND position <= ?3),
                               (SELECT min(position) FROM quantities WHERE subject = ?1 AND slot = ?2)),
                        (SELECT max(position) FROM quantities WHERE subject = ?1 AND slot = ?2 AND position <= ?3)",
                params![owner, slot, at],
                |row| Ok((row.get(0)?, row.get(1)?)),
            )?;
            let Some((Some(first), Some(last))) = ends else { continue };
            let facts = self.placed(
                select_facts!("SELECT fact FROM quantities WHERE subject = ? AND slot = ? AND position IN (?, ?)"),
                params![owner, slot, first, last],
            )?;
            let between = Some(self.value(
                "SELECT total(change) FROM quantities WHERE subject = ? AND slot = ? AND position > ? AND position < ?",
                params![owner, slot, first, last],
            )?);
            balances.extend(Canon::fold(facts).quantities.into_values().map(|quantity| Quantity {
                balance: Quantity::add(quantity.balance, between),
                ..quantity
            }));
        }
        Ok(balances)
    }

    /// Every change and stated balance up to `at`.
    pub fn quantity_history(&self, at: Position) -> Result<Vec<PlacedFact>> {
        self.placed(select_facts!("SELECT fact FROM quantities WHERE position <= ?"), [at])
    }

    /// As [`Self::quantity_history`], for one owner, or for what is nobody's.
    pub fn quantity_history_of(
        &self,
        owner: Option<EntityId>,
        at: Position,
    ) -> Result<Vec<PlacedFact>> {
        self.placed(
            select_facts!("SELECT fact FROM quantities WHERE subject = ? AND position <= ?"),
            params![owner.unwrap_or(NO_OWNER), at],
        )
    }

    /// The facts that make up the balances of one owner, or of all.
    pub fn quantity_facts(&self, owner: Option<EntityId>, at: Position) -> Result<Vec<PlacedFact>> {
        match owner {
            Some(owner) => self.placed(
                select_facts!("SELECT fact FROM quantities WHERE subject = ?1 AND until > ?2 AND position <= ?2"),
                params![owner, at],
            ),
            None => self.placed(select_facts!("SELECT fact FROM quantities WHERE until > ?1 AND position <= ?1"), [at]),
        }
    }
}
