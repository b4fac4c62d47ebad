//! Reading what the book has been doing lately: its questions, payoffs, absentees and wording.

use rusqlite::params;
use strum::VariantArray;

use super::{Projection, Result};
use crate::prose::Fingerprints;
use crate::story::{ChapterId, EntityId, Layer, Position};

impl Projection {
    /// The open suspense, the longest untouched first, with whether the reader has noticed each.
    /// `None` if there never was any.
    pub fn open_questions(&self, at: Position) -> Result<Option<Vec<(EntityId, bool)>>> {
        if !self.value::<bool>(
            "SELECT EXISTS (SELECT 1 FROM foreshadowing WHERE is_suspense AND position <= ?)",
            [at],
        )? {
            return Ok(None);
        }
        let open = self.rows(
            "SELECT debt, ifnull((SELECT aware FROM foreshadowing WHERE debt = open.debt AND position <= ?1
                                  AND aware IS NOT NULL ORDER BY position DESC LIMIT 1), 1)
             FROM (SELECT DISTINCT debt FROM foreshadowing INDEXED BY foreshadowing_questions
                   WHERE is_suspense AND until > ?1 AND position <= ?1) AS open
             ORDER BY (SELECT max(position) FROM foreshadowing WHERE debt = open.debt AND position <= ?1), debt",
            [at],
            |row| Ok((row.get(0)?, row.get(1)?)),
        );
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

    /// Up to `limit` major characters who are not absent and last appeared in the story at or
    /// before `since`, the longest unseen first.
    pub fn unseen_majors(
        &self,
        at: Position,
        since: Position,
        limit: u32,
    ) -> Result<Vec<EntityId>> {
        self.column(
            "SELECT subject FROM (
                 SELECT subject, (SELECT max(position) FROM characters WHERE slot = 'appears'
                                  AND subject = role.subject AND position <= ?1) AS seen
                 FROM characters AS role INDEXED BY characters_major WHERE is_major AND until > ?1 AND position <= ?1) AS major
             WHERE seen BETWEEN 1 AND ?2 AND NOT EXISTS (
                 SELECT 1 FROM characters WHERE slot = 'status' AND subject = major.subject
                 AND position <= ?1 AND until > ?1 AND absent)
             ORDER BY seen, subject LIMIT ?3",
            params![at, since, limit],
        )
    }

    /// For each of a text's clauses that is a landmark of a chapter up to `at`, such a chapter.
    pub fn chapters_sharing(&self, prints: &Fingerprints, at: Position) -> Result<Vec<ChapterId>> {
        let mut statement = self.db.prepare_cached(
            "SELECT chapter FROM landmarks CROSS JOIN chapters ON id = chapter WHERE hash = ? AND position <= ? LIMIT 1",
        )?;
        let mut found = Vec::new();
        for hash in prints.pair_hashes() {
            let mut rows = statement.query(params![hash, at])?;
            found.extend(rows.next()?.map(|row| row.get::<_, ChapterId>(0)).transpose()?);
        }
        Ok(found)
    }

    pub fn has_outlines(&self) -> Result<bool> {
        self.value("SELECT EXISTS (SELECT 1 FROM documents WHERE kind = 'outline')", [])
    }
}
