//! Reading across the whole book, or one page of a ledger.

use jiff::Timestamp;
use rusqlite::params;

use super::ledgers::select_facts;
use super::sql::json;
use super::{Projection, Result};
use crate::story::{ChapterId, DocumentKey, EntityId, PlacedFact, Position};
use crate::text::Language;

impl Projection {
    /// The place, number and length of each numbered chapter that is committed.
    pub fn lengths(&self, language: Language) -> Result<Vec<(Position, u32, u32)>> {
        self.rows(
            "SELECT position, number, iif(?, bare_length, length) FROM chapters WHERE revision > 0 AND number > 0 ORDER BY position",
            [language == Language::English],
            |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)),
        )
    }

    /// When the book grew or shrank since `since`, and by how much. What was imported or forked was written before.
    pub fn growth(&self, since: Timestamp, language: Language) -> Result<Vec<(Timestamp, i64)>> {
        let sql = "SELECT at, operation IN ('import', 'fork'), iif(?, bare_length, length) FROM entries ORDER BY seq DESC";
        let mut statement = self.db.prepare_cached(sql)?;
        let (mut rows, mut growth) =
            (statement.query([language == Language::English])?, Vec::new());
        let mut later: Option<(Timestamp, i64)> = None;
        while let Some(row) = rows.next()? {
            let (at, length) = (
                row.get_ref(0)?.as_str().ok().and_then(|at| at.parse().ok()),
                row.get::<_, i64>(2)?,
            );
            growth.extend(
                later.map(|(at, after)| (at, after - length)).filter(|(_, change)| *change != 0),
            );
            let Some(at) = at.filter(|at| *at >= since) else { break };
            later = (!row.get::<_, bool>(1)?).then_some((at, length));
        }
        Ok(growth)
    }

    /// Each time that somebody is in a chapter up to `at`, in story order.
    pub fn appearances(&self, at: Position) -> Result<Vec<(EntityId, Position)>> {
        self.rows(
            "SELECT subject, position FROM characters INDEXED BY characters_appearing WHERE slot = 'appears' AND position <= ? ORDER BY position",
            [at],
            |row| Ok((row.get(0)?, row.get(1)?)),
        )
    }

    /// The latest `limit` of the facts that a card shows at `at`.
    pub fn standing_facts(
        &self,
        character: EntityId,
        at: Position,
        limit: u32,
    ) -> Result<Vec<PlacedFact>> {
        self.placed(
            select_facts!(
                "SELECT fact FROM characters INDEXED BY characters_current WHERE subject = ?1 AND until > ?2 AND position <= ?2
                 AND slot != 'appears' AND NOT is_loss ORDER BY position DESC LIMIT ?3"
            ),
            params![character, at, limit],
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

    /// Those on file at `at`, the newest first.
    pub fn secrets(&self, at: Position) -> Result<Vec<EntityId>> {
        self.column(
            "SELECT secret FROM secrets WHERE position <= ?1 UNION SELECT secret FROM knowledge WHERE knows IS NOT NULL AND position <= ?1 ORDER BY 1 DESC",
            [at],
        )
    }

    pub fn event_count(&self, at: Position) -> Result<u32> {
        self.value("SELECT count(*) FROM timeline WHERE position <= ?", [at])
    }

    /// Up to `limit` events, after passing over the latest `skip`.
    pub fn events(&self, at: Position, skip: u32, limit: u32) -> Result<Vec<PlacedFact>> {
        self.placed(select_facts!("SELECT fact FROM timeline WHERE position <= ? ORDER BY position DESC, fact DESC LIMIT ? OFFSET ?"), params![at, limit, skip])
    }

    /// The documents that belong to no chapter.
    pub fn plans(&self) -> Result<Vec<DocumentKey>> {
        self.rows(
            "SELECT key FROM documents WHERE chapter IS NULL AND origin != 'template'",
            [],
            |row| json(row, 0),
        )
    }

    /// Each character's name, with itself and with each alias that they have had by `at`.
    pub fn character_names(&self, at: Position) -> Result<Vec<(String, String, EntityId)>> {
        self.rows(
            "SELECT name, name, id FROM entities WHERE kind = 'character' UNION ALL
             SELECT name, alias, id FROM aliases CROSS JOIN characters USING (fact)
             CROSS JOIN entities ON id = entity WHERE position <= ?",
            [at],
            |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)),
        )
    }

    /// The nearest chapters before and after `at`, up to `limit`, that have a text or a draft.
    pub fn readable_around(&self, at: Position, limit: Position) -> Result<[Option<ChapterId>; 2]> {
        let nearest = |side: &str| {
            let sql = format!(
                "SELECT id FROM chapters WHERE ifnull(number, 1) > 0 AND position <= ?2
                 AND (revision > 0 OR id IN (SELECT chapter FROM documents WHERE kind = 'draft'))
                 AND position {side} LIMIT 1"
            );
            self.optional(&sql, [at, limit], |row| row.get(0))
        };
        Ok([nearest("< ?1 ORDER BY position DESC")?, nearest("> ?1 ORDER BY position")?])
    }

    /// The number of the first entry after `record`, and the record that it went back to, if any.
    pub fn next_entry(&self, record: u64) -> Result<Option<(u64, Option<u64>)>> {
        self.optional(
            "SELECT seq, restores FROM entries WHERE seq > ? ORDER BY seq LIMIT 1",
            [i64::try_from(record).unwrap_or(i64::MAX)],
            |row| {
                let restores = row.get::<_, Option<i64>>(1)?;
                Ok((row.get::<_, i64>(0)?.cast_unsigned(), restores.map(i64::cast_unsigned)))
            },
        )
    }
}
