//! The `secrets` and `knowledge` tables.

use rusqlite::params;

use super::{Ledger, Span, id_range};
use crate::store::projection::sql::{Json, json};
use crate::store::projection::{Projection, Result};
use crate::story::{Claim, EntityId, FactId, PlacedFact, Position};

pub struct Secrets;

impl Ledger for Secrets {
    fn tables(&self) -> &'static [&'static str] {
        &["secrets", "knowledge"]
    }

    fn insert(&self, db: &Projection, id: FactId, claim: &Claim, at: Position) -> Result<()> {
        match claim {
            Claim::Secret { secret, hidden, tells, reveal_at } => {
                let is_hidden = *hidden == Some(true);
                if is_hidden {
                    db.run(
                        "INSERT OR REPLACE INTO once_hidden SELECT id, name, ?, ? FROM entities WHERE id = ?",
                        params![Json(tells), reveal_at, secret],
                    )?;
                }
                db.run(
                    "INSERT INTO secrets VALUES (?, ?, ?, ?, ?, ?)",
                    params![id, at, secret, is_hidden, Json(tells), reveal_at],
                )
            }
            Claim::Knowledge { who, secret, mode, .. } => db.run(
                "INSERT INTO knowledge VALUES (?, ?, ?, ?, ?)",
                params![id, at, who, secret, mode.leaves_knowing()],
            ),
            _ => Ok(()),
        }
    }

    fn dependents(&self, db: &Projection, claim: &Claim, span: Span) -> Result<Vec<Position>> {
        db.column(
            "SELECT position FROM knowledge WHERE secret = ? AND position > ? AND position <= ?",
            params![claim.secret(), span.after, span.until],
        )
    }
}

impl Projection {
    /// Those on file at `at`, the newest first.
    pub fn secrets(&self, at: Position) -> Result<Vec<EntityId>> {
        self.column(
            "SELECT secret FROM secrets WHERE position <= ?1 UNION SELECT secret FROM knowledge WHERE knows IS NOT NULL AND position <= ?1 ORDER BY 1 DESC",
            [at],
        )
    }

    /// What was declared about one secret, or about all, and who came to know it.
    pub fn secret_facts(&self, secret: Option<EntityId>, at: Position) -> Result<Vec<PlacedFact>> {
        let (first, last) = id_range(secret);
        self.placed(
            select_facts!(
                "SELECT fact FROM secrets WHERE secret BETWEEN ?1 AND ?2 AND position <= ?3 UNION ALL
                 SELECT fact FROM knowledge WHERE secret BETWEEN ?1 AND ?2 AND knows IS NOT NULL AND position <= ?3"
            ),
            params![first, last, at],
        )
    }

    /// Every declaration, wherever in the story, of the secrets that were ever hidden.
    pub fn hidden_secret_facts(&self) -> Result<Vec<PlacedFact>> {
        self.placed(
            select_facts!(
                "SELECT fact FROM secrets WHERE secret IN (SELECT secret FROM secrets WHERE hidden)"
            ),
            [],
        )
    }

    /// The retracted secrets that would still be hidden in `chapter`, with their wording and tells.
    pub fn retracted_hidden_secrets(
        &self,
        chapter: u32,
    ) -> Result<Vec<(EntityId, String, Vec<String>)>> {
        self.rows(
            "SELECT secret, name, tells FROM once_hidden WHERE (reveal_at IS NULL OR reveal_at > ?)
             AND NOT EXISTS (SELECT 1 FROM secrets WHERE secret = once_hidden.secret)",
            [chapter],
            |row| Ok((row.get(0)?, row.get(1)?, json(row, 2)?)),
        )
    }

    /// The history of the last `limit` secrets that `who` came to know, and of as many not known.
    pub fn knowledge_facts(
        &self,
        who: EntityId,
        at: Position,
        limit: u32,
    ) -> Result<Vec<PlacedFact>> {
        self.placed(
            select_facts!(
                "SELECT fact FROM knowledge INDEXED BY knowledge_by_secret
                 WHERE knows IS NOT NULL AND who = ?1 AND position <= ?2 AND secret IN (
                     SELECT * FROM (SELECT secret FROM knowledge WHERE who = ?1 AND knows = 1
                         AND position <= ?2 ORDER BY position DESC LIMIT ?3) UNION
                     SELECT * FROM (SELECT secret FROM knowledge WHERE who = ?1 AND knows = 0
                         AND position <= ?2 ORDER BY position DESC LIMIT ?3))"
            ),
            params![who, at, limit],
        )
    }

    /// The secrets that were at some time planned to be revealed in chapter `number` or
    /// later, the soonest first.
    pub fn secrets_due_from(&self, number: u32, at: Position) -> Result<Vec<EntityId>> {
        self.column(
            "SELECT DISTINCT secret FROM secrets INDEXED BY secrets_dated
             WHERE reveal_at >= ? AND position <= ? ORDER BY reveal_at, fact",
            params![number, at],
        )
    }
}
