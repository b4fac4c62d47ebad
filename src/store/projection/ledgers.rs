//! Selecting the facts that matter as of a position. `story::Canon` folds them.

use std::cmp::Reverse;

use rusqlite::{Params, params};

use super::rows::NO_OWNER;
use super::sql::{chapter_name, json};
use super::{Projection, Result};
use crate::story::{ChapterId, EntityId, Fact, FactId, MemoryId, PlacedFact, Position, WorldList};
use crate::text::name_key;

/// The facts, with their chapters, whose ids a query selects as `fact`.
macro_rules! select_facts {
    ($ids:literal) => {
        concat!(
            "SELECT facts.body, chapters.number, chapters.label, chapters.position FROM (",
            $ids,
            ") AS chosen CROSS JOIN facts ON facts.id = chosen.fact
             CROSS JOIN chapters ON chapters.id = facts.chapter"
        )
    };
}
pub(super) use select_facts;

/// Ids that were never used in this book.
#[derive(Clone, Copy, Debug)]
pub struct NextIds {
    pub chapter: ChapterId,
    pub entity: EntityId,
    pub fact: FactId,
    pub memory: MemoryId,
}

impl Projection {
    pub(super) fn placed(&self, sql: &str, params: impl Params) -> Result<Vec<PlacedFact>> {
        self.rows(sql, params, |row| {
            Ok(PlacedFact {
                fact: json(row, 0)?,
                chapter: chapter_name(row, 1)?,
                position: row.get(3)?,
            })
        })
    }

    pub fn next_ids(&self) -> Result<NextIds> {
        let mut statement = self.db.prepare_cached(
            "SELECT last_chapter + 1, last_entity + 1, last_fact + 1, last_memory + 1 FROM book",
        )?;
        Ok(statement.query_row([], |row| {
            Ok(NextIds {
                chapter: row.get(0)?,
                entity: row.get(1)?,
                fact: row.get(2)?,
                memory: row.get(3)?,
            })
        })?)
    }

    pub fn facts_of(&self, chapter: ChapterId) -> Result<Vec<Fact>> {
        self.bodies("SELECT body FROM facts WHERE chapter = ? ORDER BY id", [chapter])
    }

    /// Every fact of the book with its chapter, in story order.
    pub fn all_facts(&self) -> Result<Vec<(ChapterId, Fact)>> {
        self.rows(
            "SELECT chapter, body FROM chapters CROSS JOIN facts ON chapter = chapters.id ORDER BY position, facts.id",
            [],
            |row| Ok((row.get(0)?, json(row, 1)?)),
        )
    }

    /// The facts that may name a chapter from number `first` on: debts' and secrets'.
    pub fn dated_facts(&self, first: u32) -> Result<Vec<(ChapterId, Fact)>> {
        self.rows(
            "SELECT chapter, body FROM facts WHERE id IN (SELECT fact FROM foreshadowing WHERE due >= ? UNION SELECT fact FROM secrets)",
            [first],
            |row| Ok((row.get(0)?, json(row, 1)?)),
        )
    }

    pub fn chapter_of(&self, fact: FactId) -> Result<Option<ChapterId>> {
        self.optional("SELECT chapter FROM facts WHERE id = ?", [fact], |row| row.get(0))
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
        let mut plantings: Vec<(EntityId, Option<u32>, Position)> = self.rows(
            "SELECT debt, due, position FROM foreshadowing INDEXED BY foreshadowing_open
             WHERE event = 'planted' AND until > ?1 AND position <= ?1",
            [at],
            |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)),
        )?;
        // The last planting to give a date holds. SQLite would take several times as long to sort.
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

    /// Those that would be hidden in `chapter` if they were on file, with their wording and tells.
    pub fn retracted_hidden_secrets(
        &self,
        chapter: u32,
    ) -> Result<Vec<(EntityId, String, Vec<String>)>> {
        self.rows(
            "SELECT secret, name, tells FROM once_hidden WHERE (reveal_at IS NULL OR reveal_at > ?)
             AND NOT EXISTS (SELECT 1 FROM secrets WHERE secret = once_hidden.secret)",
            [chapter],
            |row| Ok((row.get(0)?, row.get(1)?, super::sql::json(row, 2)?)),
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

    pub fn timeline_facts(&self, at: Position) -> Result<Vec<PlacedFact>> {
        self.placed(select_facts!("SELECT fact FROM timeline WHERE position <= ?"), [at])
    }

    /// The latest story day that a chapter up to `at` gave outside a flashback.
    pub fn story_day(&self, at: Position) -> Result<Option<i64>> {
        self.optional(
            "SELECT day FROM timeline WHERE position <= ? AND day IS NOT NULL AND NOT flashback
             ORDER BY position DESC, fact DESC LIMIT 1",
            [at],
            |row| row.get(0),
        )
    }

    pub fn term_facts(&self, term: Option<EntityId>, at: Position) -> Result<Vec<PlacedFact>> {
        let (first, last) = id_range(term);
        self.placed(
            select_facts!("SELECT fact FROM terms WHERE term BETWEEN ? AND ? AND position <= ?"),
            params![first, last, at],
        )
    }

    pub fn world_facts(&self, at: Position) -> Result<Vec<PlacedFact>> {
        self.placed(select_facts!("SELECT fact FROM world WHERE position <= ?"), [at])
    }

    pub fn power_system_facts(&self, at: Position) -> Result<Vec<PlacedFact>> {
        self.placed(
            select_facts!("SELECT fact FROM world WHERE list = 'power_system' AND position <= ?"),
            [at],
        )
    }

    pub fn world_has(&self, list: WorldList, entry: &str, at: Position) -> Result<bool> {
        self.value(
            "SELECT EXISTS (SELECT 1 FROM world WHERE list = ? AND entry = ? AND position <= ?)",
            params![list.as_str(), name_key(entry), at],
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

    /// The first `limit` rules of the world.
    pub fn world_rules(&self, at: Position, limit: u32) -> Result<Vec<String>> {
        self.column(
            "SELECT name FROM world WHERE list = 'rules' AND position <= ?
             GROUP BY entry ORDER BY min(position), fact LIMIT ?",
            params![at, limit],
        )
    }
}

fn id_range(only: Option<EntityId>) -> (EntityId, EntityId) {
    only.map_or((NO_OWNER, EntityId(u32::MAX)), |id| (id, id))
}
