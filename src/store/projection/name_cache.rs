//! Every character's names, kept in memory: nearly every call looks through them all.

use std::ops::Range;

use super::{Projection, Result};
use crate::story::{EntityId, Position};

#[derive(Default)]
pub struct NameCache {
    version: Option<i64>,
    /// Each with the range of positions in which it is in use.
    names: Vec<(Box<str>, EntityId, Range<i64>)>,
}

impl Projection {
    /// The `wanted` names that people go by at `at`: an alias counts only while it is held.
    pub fn names_in_use(
        &self,
        at: Position,
        wanted: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<(String, EntityId)>> {
        let version = Some(self.value("SELECT version FROM names_version", [])?);
        let mut cache = self.name_cache.take();
        if cache.version != version {
            let names = self.rows(
                "SELECT name, id, NULL, NULL FROM entities WHERE kind = 'character' UNION ALL
                 SELECT entry, subject, position, until FROM characters INDEXED BY characters_named
                 WHERE list = 'aliases'",
                [],
                |row| {
                    let (from, until): (Option<i64>, Option<i64>) = (row.get(2)?, row.get(3)?);
                    let held = from.unwrap_or(i64::MIN)..until.unwrap_or(i64::MAX);
                    Ok((row.get(0)?, row.get(1)?, held))
                },
            )?;
            cache = NameCache { version, names };
        }
        let in_use =
            cache.names.iter().filter(|(name, _, held)| held.contains(&at.0) && wanted(name));
        let in_use = in_use.map(|(name, id, _)| (name.as_ref().to_owned(), *id)).collect();
        self.name_cache.replace(cache);
        Ok(in_use)
    }

    pub(super) fn outdate_name_cache(&self) -> Result<()> {
        self.run("UPDATE names_version SET version = random()", [])
    }
}
