//! The imported chapters that have no facts yet, and what is unknown because of them.

use rusqlite::params;

use super::chapters::{chapter, select_chapters};
use super::{Chapter, Projection, Result};
use crate::story::{EntityId, Milestone, Position};

impl Projection {
    /// The first `limit` of them after one position and up to another.
    pub fn pending(&self, after: Position, until: Position, limit: u32) -> Result<Vec<Chapter>> {
        self.rows(
            select_chapters!(
                "INDEXED BY chapters_pending WHERE pending AND position > ? AND position <= ? ORDER BY position LIMIT ?"
            ),
            params![after, until, limit],
            chapter,
        )
    }

    pub fn pending_count(&self, at: Position) -> Result<u32> {
        self.value("SELECT count(*) FROM chapters INDEXED BY chapters_pending WHERE pending AND position <= ?", [at])
    }

    /// The numbers of the last `limit` numbered ones up to `at`, the latest first.
    pub fn last_pending(&self, at: Position, limit: u32) -> Result<Vec<u32>> {
        self.column(
            "SELECT number FROM chapters INDEXED BY chapters_pending
             WHERE pending AND position <= ? AND number IS NOT NULL ORDER BY position DESC LIMIT ?",
            params![at, limit],
        )
    }

    /// The number of the last chapter up to `at` that paid a debt, or that may have with no record of it.
    pub fn last_possible_payoff(&self, at: Position) -> Result<Option<u32>> {
        let Some(last) = self.last_payoff(at)? else { return Ok(None) };
        // Catching up in batches records few of the debts of the chapters before the take-over.
        let taken_over = self.reached(Milestone::Threads)?.min(self.last_number(at)?);
        let pending = self.last_pending(at, 1)?.pop().unwrap_or(0);
        Ok(Some(self.last_number(last)?.max(pending).max(taken_over)))
    }

    /// [`Self::open_debts`] without those that may be paid.
    pub fn surely_open_debts(&self, at: Position) -> Result<Vec<(EntityId, Option<u32>)>> {
        self.without_maybe_paid(self.open_debts(at)?, at)
    }

    /// Leaves out a debt that fell due, and was last heard of, before a chapter that has no records.
    pub fn without_maybe_paid(
        &self,
        debts: Vec<(EntityId, Option<u32>)>,
        at: Position,
    ) -> Result<Vec<(EntityId, Option<u32>)>> {
        let Some(pending) = self.last_pending(at, 1)?.pop() else { return Ok(debts) };
        let sql = "SELECT max(position) FROM foreshadowing WHERE debt = ? AND position <= ?";
        let mut kept = Vec::new();
        for (debt, due) in debts {
            let is_overdue = due.is_some_and(|due| due <= pending);
            if !is_overdue || self.last_number(self.value(sql, params![debt, at])?)? >= pending {
                kept.push((debt, due));
            }
        }
        Ok(kept)
    }

    /// For each chapter that has any, how many deaths, new ranks, new things and first meetings it states.
    pub fn turning_points(&self) -> Result<Vec<(Position, u32)>> {
        self.tuples(
            "SELECT position, sum(iif(topic = 'life', 3, 1)) FROM statements
             WHERE topic IN ('life', 'arm', 'rank', 'item', 'first') AND body ->> 'is_sure'
                 AND body ->> 'verb' = iif(topic IN ('life', 'arm'), 'falls', iif(topic = 'first', body ->> 'verb', 'becomes'))
             GROUP BY position",
            [],
        )
    }
}
