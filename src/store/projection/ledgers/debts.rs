//! The `foreshadowing` table: one row each time a debt is planted, hinted at or closed.

use std::cmp::Reverse;

use rusqlite::params;
use strum::VariantArray;

use super::{FOREVER, Ledger, Span, id_range};
use crate::store::projection::sql::Json;
use crate::store::projection::{Projection, Result};
use crate::story::{ChapterId, Fact};
use crate::story::{
    Claim, DebtKind, DebtTerms, EntityId, FactId, Layer, Outcome, PlacedFact, Position,
};

pub struct Debts;

impl Ledger for Debts {
    fn tables(&self) -> &'static [&'static str] {
        &["foreshadowing"]
    }

    fn insert(&self, db: &Projection, id: FactId, claim: &Claim, at: Position) -> Result<()> {
        let DebtTerms { kind, layer, planned_payoff: due, reader_aware: aware, .. } = match claim {
            Claim::Planted { terms, .. } => terms,
            _ => &DebtTerms::default(),
        };
        let is_suspense = *kind == Some(DebtKind::Suspense);
        let is_paid = matches!(claim, Claim::Closed { outcome: Outcome::Paid, .. });
        let layer = layer.map(Layer::as_str);
        db.run(
            "INSERT INTO foreshadowing VALUES (?, ?, 0, ?, ?, ?, ?, ?, ?, ?, 0)",
            params![
                id,
                at,
                claim.debt(),
                claim.kind_name(),
                due,
                is_suspense,
                layer,
                aware,
                is_paid
            ],
        )
    }

    fn refresh(&self, db: &Projection, claim: &Claim, _: Position) -> Result<()> {
        db.run(
            "UPDATE foreshadowing SET until = ifnull(
                 (SELECT min(position) FROM foreshadowing WHERE debt = ?1 AND event = 'closed'), ?2),
             opens = fact IS (SELECT fact FROM foreshadowing INDEXED BY foreshadowing_by_debt
                 WHERE debt = ?1 AND event = 'planted' ORDER BY position, fact LIMIT 1)
             WHERE debt = ?1",
            params![claim.debt(), FOREVER],
        )
    }

    fn dependents(&self, db: &Projection, claim: &Claim, span: Span) -> Result<Vec<Position>> {
        db.column(
            "SELECT position FROM foreshadowing WHERE debt = ? AND position > ? AND position <= ?",
            params![claim.debt(), span.after, span.until],
        )
    }
}

impl Projection {
    /// Stores `fact` if it is a planting that is on file with another due date, and returns whether it
    /// was. Renumbering changes the date of nearly every debt, and nothing else need be filed again.
    pub(in crate::store::projection) fn move_due_date(
        &self,
        chapter: ChapterId,
        fact: &Fact,
    ) -> Result<bool> {
        let Claim::Planted { terms: DebtTerms { planned_payoff: Some(due), .. }, .. } = fact.claim
        else {
            return Ok(false);
        };
        let stored = "SELECT body FROM facts WHERE id = ? AND chapter = ?";
        let Some(mut old) = self.bodies::<Fact>(stored, params![fact.id, chapter])?.pop() else {
            return Ok(false);
        };
        if let Some(old_due) = old.claim.due_mut() {
            *old_due = due;
        }
        if old != *fact {
            return Ok(false);
        }
        self.run(
            "UPDATE facts SET due = ?, body = ? WHERE id = ?",
            params![due, Json(fact), fact.id],
        )?;
        self.run("UPDATE foreshadowing SET due = ? WHERE fact = ?", params![due, fact.id])?;
        Ok(true)
    }

    /// The history of one debt, or of all.
    pub fn debt_facts(&self, debt: Option<EntityId>, at: Position) -> Result<Vec<PlacedFact>> {
        let (first, last) = id_range(debt);
        self.placed(
            select_facts!(
                "SELECT fact FROM foreshadowing WHERE debt BETWEEN ? AND ? AND position <= ?"
            ),
            params![first, last, at],
        )
    }

    /// Each open debt with the chapter it is due in: the earliest first, then those with no date.
    pub fn open_debts(&self, at: Position) -> Result<Vec<(EntityId, Option<u32>)>> {
        let mut plantings: Vec<(EntityId, Option<u32>, Position)> = self.tuples(
            "SELECT debt, due, position FROM foreshadowing INDEXED BY foreshadowing_open
             WHERE event = 'planted' AND until > ?1 AND position <= ?1",
            [at],
        )?;
        // The latest planting that gives a date wins. Sorting in SQL is several times slower.
        plantings.sort_by_key(|&(debt, due, position)| (debt, due.is_none(), Reverse(position)));
        plantings.dedup_by_key(|(debt, ..)| *debt);
        plantings.sort_by_key(|(_, due, _)| (due.is_none(), *due));
        Ok(plantings.into_iter().map(|(debt, due, _)| (debt, due)).collect())
    }

    pub fn open_debt_count(&self, at: Position) -> Result<u32> {
        self.value(
            "SELECT count(*) FROM foreshadowing INDEXED BY foreshadowing_opened
             WHERE opens AND until > ?1 AND position <= ?1",
            [at],
        )
    }

    /// The latest first.
    pub fn closed_debts(&self, at: Position) -> Result<Vec<EntityId>> {
        self.column(
            "SELECT debt FROM foreshadowing INDEXED BY foreshadowing_open WHERE event = 'planted' AND until <= ?1 AND position <= ?1
             GROUP BY debt ORDER BY max(until) DESC",
            [at],
        )
    }

    /// The open suspense, the longest untouched first, with whether the reader has noticed each.
    /// `None` if there never was any.
    pub fn open_questions(&self, at: Position) -> Result<Option<Vec<(EntityId, bool)>>> {
        let any = "SELECT EXISTS (SELECT 1 FROM foreshadowing WHERE is_suspense AND position <= ?)";
        if !self.value::<bool>(any, [at])? {
            return Ok(None);
        }
        let open = self.tuples(
            "SELECT debt, ifnull((SELECT aware FROM foreshadowing WHERE debt = open.debt AND position <= ?1
                                  AND aware IS NOT NULL ORDER BY position DESC LIMIT 1), 1)
             FROM (SELECT DISTINCT debt FROM foreshadowing INDEXED BY foreshadowing_questions
                   WHERE is_suspense AND until > ?1 AND position <= ?1) AS open
             ORDER BY (SELECT max(position) FROM foreshadowing WHERE debt = open.debt AND position <= ?1), debt",
            [at]);
        open.map(Some)
    }

    pub fn layers_opened(&self, at: Position) -> Result<Vec<Layer>> {
        let mut opened = Vec::new();
        for &layer in Layer::VARIANTS {
            let sql =
                "SELECT EXISTS (SELECT 1 FROM foreshadowing WHERE layer = ? AND position <= ?)";
            opened.extend(self.value::<bool>(sql, params![layer.as_str(), at])?.then_some(layer));
        }
        Ok(opened)
    }

    /// Where a debt was last paid, or else where the first was planted.
    pub fn last_payoff(&self, at: Position) -> Result<Option<Position>> {
        self.value(
            "SELECT ifnull((SELECT max(position) FROM foreshadowing WHERE is_paid AND position <= ?1),
                           (SELECT min(position) FROM foreshadowing WHERE event = 'planted' AND position <= ?1))",
            [at],
        )
    }
}
