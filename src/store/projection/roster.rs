//! Reading the names and secrets that a chapter's prose is searched for.
//!
//! These lists grow with the book, so a row is only copied out if `wanted` accepts its name.

use rusqlite::{Params, Row, params};

use super::sql::json;
use super::{Projection, Result};
use crate::story::{EntityId, Position};

type NameFilter<'a> = &'a dyn Fn(&str) -> bool;

/// One spelling of a term, a place or a faction.
pub struct Spelling {
    pub spelling: String,
    pub name: String,
    pub is_place: bool,
}

impl Projection {
    /// The rows whose first column is a wanted name.
    fn wanted_rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        wanted: NameFilter<'_>,
        read: impl Fn(String, &Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let mut statement = self.db.prepare_cached(sql)?;
        let mut rows = statement.query(params)?;
        let mut found = Vec::new();
        while let Some(row) = rows.next()? {
            let name = row.get_ref(0)?.as_str().map_err(rusqlite::Error::from)?;
            if wanted(name) {
                found.push(read(name.to_owned(), row)?);
            }
        }
        Ok(found)
    }

    fn names_with_ids(
        &self,
        sql: &str,
        params: impl Params,
        wanted: NameFilter<'_>,
    ) -> Result<Vec<(String, EntityId)>> {
        self.wanted_rows(sql, params, wanted, |name, row| Ok((name, row.get(1)?)))
    }

    /// The names and aliases of characters and terms at `at`.
    pub fn spellings_in_use(
        &self,
        at: Position,
        wanted: NameFilter<'_>,
    ) -> Result<Vec<(String, EntityId)>> {
        let mut names = self.names_in_use(at, wanted)?;
        names.extend(self.names_with_ids(
            "SELECT name, id FROM entities WHERE kind = 'term' UNION ALL
             SELECT alias, entity FROM aliases CROSS JOIN terms USING (fact) WHERE kind = 'term' AND position <= ?",
            [at],
            wanted,
        )?);
        Ok(names)
    }

    /// What one character or term is called at `at`.
    pub fn names_at(&self, id: EntityId, at: Position) -> Result<Vec<String>> {
        self.column(
            "SELECT name FROM entities WHERE id = ?1 UNION
             SELECT entry FROM characters INDEXED BY characters_current
             WHERE subject = ?1 AND until > ?2 AND position <= ?2 AND list = 'aliases' UNION
             SELECT alias FROM terms CROSS JOIN aliases USING (fact) WHERE term = ?1 AND position <= ?2",
            params![id, at],
        )
    }

    /// The unique items gained and not declared lost. Somebody else may have taken one since.
    pub fn items_in_hand(
        &self,
        at: Position,
        wanted: NameFilter<'_>,
    ) -> Result<Vec<(String, EntityId)>> {
        self.list_entries("items", at, wanted)
    }

    pub fn excluded_phrases(&self, at: Position, wanted: NameFilter<'_>) -> Result<Vec<String>> {
        let entries = self.list_entries("excludes", at, wanted)?;
        Ok(entries.into_iter().map(|(phrase, _)| phrase).collect())
    }

    fn list_entries(
        &self,
        list: &str,
        at: Position,
        wanted: NameFilter<'_>,
    ) -> Result<Vec<(String, EntityId)>> {
        self.names_with_ids(
            "SELECT entry, subject FROM characters INDEXED BY characters_named
             WHERE list = ?1 AND until > ?2 AND position <= ?2",
            params![list, at],
            wanted,
        )
    }

    pub fn spellings(&self, at: Position, wanted: NameFilter<'_>) -> Result<Vec<Spelling>> {
        self.wanted_rows(
            "SELECT name, name, is_place FROM terms CROSS JOIN entities ON id = term WHERE position <= ?1 UNION ALL
             SELECT alias, name, is_place FROM aliases CROSS JOIN terms USING (fact) CROSS JOIN entities ON id = term
             WHERE aliases.kind = 'term' AND position <= ?1 UNION ALL
             SELECT name, name, list = 'locations' FROM world WHERE list IN ('locations', 'factions') AND position <= ?1",
            [at],
            wanted,
            |spelling, row| Ok(Spelling { spelling, name: row.get(1)?, is_place: row.get(2)? }),
        )
    }

    /// Every secret that has tells, and those of the latest `limit` whose wording `wanted` accepts.
    pub fn secrets_to_watch(
        &self,
        at: Position,
        limit: u32,
        wanted: NameFilter<'_>,
    ) -> Result<Vec<(EntityId, String, Vec<String>)>> {
        let mut secrets = self.rows(
            "SELECT secret, name, tells FROM secrets CROSS JOIN entities ON id = secret
             WHERE tells != '[]' AND position <= ?",
            [at],
            |row| Ok((row.get(0)?, row.get(1)?, json(row, 2)?)),
        )?;
        let latest = "SELECT name, id FROM entities INDEXED BY entities_by_kind WHERE kind = 'secret' ORDER BY id DESC LIMIT ?";
        secrets.extend(self.wanted_rows(latest, [limit], wanted, |fact, row| {
            Ok((row.get(1)?, fact, Vec::new()))
        })?);
        Ok(secrets)
    }
}
