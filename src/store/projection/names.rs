//! The ids, names and aliases of characters, debts, secrets and terms.

use rusqlite::params;

use super::{Projection, Result};
use crate::story::{ChapterId, EntityId, EntityKind, FactId, MemoryId, Position};
use crate::text::name_key;

/// Ids that were never used in this book.
#[derive(Clone, Copy, Debug)]
pub struct NextIds {
    pub chapter: ChapterId,
    pub entity: EntityId,
    pub fact: FactId,
    pub memory: MemoryId,
}

impl Projection {
    pub fn next_ids(&self) -> Result<NextIds> {
        let sql =
            "SELECT last_chapter + 1, last_entity + 1, last_fact + 1, last_memory + 1 FROM book";
        let (chapter, entity, fact, memory) =
            self.db.prepare_cached(sql)?.query_row([], |row| row.try_into())?;
        Ok(NextIds { chapter, entity, fact, memory })
    }

    pub fn name(&self, id: EntityId) -> Result<String> {
        self.value("SELECT name FROM entities WHERE id = ?", [id])
    }

    /// Whoever is called `name`; failing that, those who have it as an alias at `at`; failing that,
    /// those who ever do.
    pub fn identify(&self, kind: EntityKind, name: &str, at: Position) -> Result<Vec<EntityId>> {
        let (kind, key) = (kind.as_str(), name_key(name));
        let named =
            self.column("SELECT id FROM entities WHERE kind = ? AND key = ?", params![kind, key])?;
        if !named.is_empty() {
            return Ok(named);
        }
        let holders = self.column(
            "SELECT DISTINCT entity FROM aliases CROSS JOIN characters USING (fact)
             WHERE kind = ?1 AND key = ?2 AND position <= ?3 AND until > ?3",
            params![kind, key, at],
        )?;
        if !holders.is_empty() {
            return Ok(holders);
        }
        self.column(
            "SELECT DISTINCT entity FROM aliases WHERE kind = ? AND key = ?",
            params![kind, key],
        )
    }

    /// The names that a new `name` may be a variant of: those that contain it, are contained in it
    /// or start with the same surname, and the latest few. Every chapter may add secrets, so only
    /// the latest thousand of those are compared.
    pub fn names_like(&self, kind: EntityKind, name: &str) -> Result<Vec<String>> {
        self.column(
            "SELECT name FROM (SELECT * FROM entities INDEXED BY entities_by_kind WHERE kind = ?1 ORDER BY id DESC LIMIT ?3)
             WHERE instr(key, ?2) OR instr(?2, key) OR (?1 = 'character' AND unicode(key) = unicode(?2)) UNION
             SELECT * FROM (SELECT name FROM entities INDEXED BY entities_by_kind WHERE kind = ?1 ORDER BY id DESC LIMIT 30)",
            params![kind.as_str(), name_key(name), if kind == EntityKind::Secret { 1000 } else { -1 }],
        )
    }

    pub fn characters_with_part(&self, key: &str) -> Result<Vec<(String, EntityId)>> {
        self.tuples(
            "SELECT name, id FROM entities WHERE kind = 'character' AND instr(key, ?)",
            [key],
        )
    }

    /// Every name and alias of one kind.
    pub fn names(&self, kind: EntityKind) -> Result<Vec<(String, EntityId)>> {
        self.tuples(
            "SELECT name, id FROM entities WHERE kind = ?1
             UNION ALL SELECT alias, entity FROM aliases WHERE kind = ?1",
            [kind.as_str()],
        )
    }

    pub fn entities(&self) -> Result<Vec<(EntityId, EntityKind, String)>> {
        self.tuples("SELECT id, kind, name FROM entities", [])
    }

    pub fn former_wordings(&self, secret: EntityId) -> Result<Vec<String>> {
        self.column("SELECT name FROM former_wordings WHERE secret = ?", [secret])
    }

    /// The name and every alias.
    pub fn names_of(&self, id: EntityId) -> Result<Vec<String>> {
        self.column("SELECT name FROM entities WHERE id = ?1 UNION SELECT alias FROM aliases WHERE entity = ?1", [id])
    }

    /// Whether a character or a term has entered the story by then.
    pub fn is_on_file(&self, id: EntityId, at: Position) -> Result<bool> {
        self.value(
            "SELECT EXISTS (SELECT 1 FROM characters WHERE subject = ?1 AND position <= ?2)
                 OR EXISTS (SELECT 1 FROM knowledge WHERE who = ?1 AND position <= ?2)
                 OR EXISTS (SELECT 1 FROM quantities WHERE subject = ?1 AND position <= ?2)
                 OR EXISTS (SELECT 1 FROM terms WHERE term = ?1 AND position <= ?2)",
            params![id, at],
        )
    }

    /// Each character's name, with itself and with each alias that they have had by `at`.
    pub fn character_names(&self, at: Position) -> Result<Vec<(String, String, EntityId)>> {
        self.tuples(
            "SELECT name, name, id FROM entities WHERE kind = 'character' UNION ALL
             SELECT name, alias, id FROM aliases CROSS JOIN characters USING (fact)
             CROSS JOIN entities ON id = entity WHERE position <= ?",
            [at],
        )
    }

    pub(super) fn add_alias(
        &self,
        fact: FactId,
        kind: EntityKind,
        entity: EntityId,
        alias: &str,
    ) -> Result<()> {
        self.run(
            "INSERT OR IGNORE INTO aliases VALUES (?, ?, ?, ?, ?)",
            params![fact, name_key(alias), kind.as_str(), entity, alias],
        )
    }
}
