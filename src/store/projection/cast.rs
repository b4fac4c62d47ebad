//! Reading identities and character cards.

use rusqlite::params;

use super::ledgers::select_facts;
use super::{Projection, Result};
use crate::story::{Canon, Card, Claim, EntityId, EntityKind, Position, Status};
use crate::text::name_key;

impl Projection {
    pub fn name(&self, id: EntityId) -> Result<String> {
        self.value("SELECT name FROM entities WHERE id = ?", [id])
    }

    /// The one called `name`, or else all who have it as an alias: at `at`, if any do.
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

    /// Names that a new `name` may be another wording of: any that hold it, are held in it or
    /// are of the same family, and the latest few. Secrets come with every chapter, so of those
    /// only the latest thousand are looked at.
    pub fn names_like(&self, kind: EntityKind, name: &str) -> Result<Vec<String>> {
        self.column(
            "SELECT name FROM (SELECT * FROM entities INDEXED BY entities_by_kind WHERE kind = ?1 ORDER BY id DESC LIMIT ?3)
             WHERE instr(key, ?2) OR instr(?2, key) OR (?1 = 'character' AND unicode(key) = unicode(?2)) UNION
             SELECT * FROM (SELECT name FROM entities INDEXED BY entities_by_kind WHERE kind = ?1 ORDER BY id DESC LIMIT 30)",
            params![kind.as_str(), name_key(name), if kind == EntityKind::Secret { 1000 } else { -1 }],
        )
    }

    pub fn characters_with_part(&self, key: &str) -> Result<Vec<(String, EntityId)>> {
        self.rows(
            "SELECT name, id FROM entities WHERE kind = 'character' AND instr(key, ?)",
            [key],
            |row| Ok((row.get(0)?, row.get(1)?)),
        )
    }

    /// Every name and alias of one kind.
    pub fn names(&self, kind: EntityKind) -> Result<Vec<(String, EntityId)>> {
        self.rows(
            "SELECT name, id FROM entities WHERE kind = ?1
             UNION ALL SELECT alias, entity FROM aliases WHERE kind = ?1",
            [kind.as_str()],
            |row| Ok((row.get(0)?, row.get(1)?)),
        )
    }

    pub fn entities(&self) -> Result<Vec<(EntityId, EntityKind, String)>> {
        self.rows("SELECT id, kind, name FROM entities", [], |row| {
            Ok((row.get(0)?, row.get(1)?, row.get(2)?))
        })
    }

    pub fn former_wordings(&self, secret: EntityId) -> Result<Vec<String>> {
        self.column("SELECT name FROM former_wordings WHERE secret = ?", [secret])
    }

    /// The name and every alias.
    pub fn names_of(&self, id: EntityId) -> Result<Vec<String>> {
        self.column("SELECT name FROM entities WHERE id = ?1 UNION SELECT alias FROM aliases WHERE entity = ?1", [id])
    }

    pub fn protagonist(&self, at: Position) -> Result<Option<EntityId>> {
        self.optional(
            "SELECT subject FROM characters WHERE slot = 'protagonist' AND position <= ?
             ORDER BY position DESC LIMIT 1",
            [at],
            |row| row.get(0),
        )
    }

    /// Up to `limit` of those on file at `at`, the most recently declared first.
    pub fn cast(&self, at: Position, limit: u32) -> Result<Vec<EntityId>> {
        self.column(
            "SELECT DISTINCT subject FROM characters INDEXED BY characters_appearing
             WHERE slot = 'appears' AND position <= ?1 AND until > ?1 ORDER BY position DESC LIMIT ?2",
            params![at, limit],
        )
    }

    /// Up to `limit` of those who died, vanished or left in the chapter that last set their status.
    pub fn absentees(&self, at: Position, limit: u32) -> Result<Vec<EntityId>> {
        self.column(
            "SELECT DISTINCT subject FROM characters INDEXED BY characters_absent
             WHERE absent AND position <= ?1 AND until > ?1 ORDER BY position DESC LIMIT ?2",
            params![at, limit],
        )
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

    pub fn status(&self, character: EntityId, at: Position) -> Result<Status> {
        let facts = self.placed(
            select_facts!(
                "SELECT fact FROM characters WHERE slot = 'status' AND subject = ?1 AND position <= ?2 AND until > ?2"
            ),
            params![character, at],
        )?;
        Ok(Canon::fold(facts).cards.remove(&character).unwrap_or_default().status)
    }

    /// The position of the first chapter that says anything of the character.
    pub fn introduction(&self, character: EntityId) -> Result<Option<Position>> {
        self.value("SELECT min(position) FROM characters WHERE subject = ?", [character])
    }

    /// `None` if nothing is known of the character by then.
    pub fn card(&self, character: EntityId, at: Position) -> Result<Option<Card>> {
        // The character's own rows, and the gains by which others took their items.
        let mut facts = self.placed(
            select_facts!(
                "WITH own AS (SELECT fact, slot, position FROM characters INDEXED BY characters_current
                     WHERE subject = ?1 AND until > ?2 AND position <= ?2)
                 SELECT fact FROM own UNION ALL
                 SELECT other.fact FROM own CROSS JOIN characters AS other INDEXED BY characters_taking
                 WHERE other.takes AND other.slot = own.slot AND other.subject != ?1
                     AND other.position BETWEEN own.position AND ?2"
            ),
            params![character, at],
        )?;
        // An absence may have been restated, and dates from where it began.
        if facts.iter().any(|placed| matches!(placed.fact.claim, Claim::Status { status, .. } if status != Status::Active)) {
            facts.extend(self.placed(
                select_facts!("SELECT fact FROM characters WHERE slot = 'status' AND subject = ? AND position <= ?"),
                params![character, at],
            )?);
        }
        Ok(Canon::fold(facts).cards.remove(&character))
    }

    /// Whoever last gained the unique item, whether or not they still have it.
    pub fn last_taker(&self, item: &str, at: Position) -> Result<Vec<EntityId>> {
        self.column(
            "SELECT subject FROM characters INDEXED BY characters_taking WHERE takes AND slot = ?1
             AND position = (SELECT max(position) FROM characters INDEXED BY characters_taking
                             WHERE takes AND slot = ?1 AND position <= ?2)",
            params![format!("items {}", name_key(item)), at],
        )
    }
}
