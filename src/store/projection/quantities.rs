//! Reading balances, without loading the facts of a thousand chapters.

use rusqlite::params;

use super::ledgers::select_facts;
use super::{Projection, Result};
use crate::story::{Canon, EntityId, PlacedFact, Position, Quantity};

impl Projection {
    /// One owner's balances. Only the first and last chapter that count for each are folded: those
    /// between can hold nothing but changes, and may be many.
    pub fn balances(&self, owner: EntityId, at: Position) -> Result<Vec<Quantity>> {
        let slots: Vec<String> = self.column(
            "WITH RECURSIVE own (slot) AS (SELECT min(slot) FROM quantities WHERE subject = ?1 UNION ALL
                 SELECT (SELECT min(slot) FROM quantities WHERE subject = ?1 AND slot > own.slot) FROM own WHERE slot IS NOT NULL)
             SELECT slot FROM own WHERE slot IS NOT NULL",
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

    /// What makes up the balances of one owner, or of all.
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
