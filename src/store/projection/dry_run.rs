//! Showing the book as some changes would leave it, without keeping them.

use super::{Projection, Result, Transaction};
use crate::story::Change;

/// These hold the texts and the history. They are most of the file, and no change of facts touches them.
const LARGE_TABLES: [&str; 7] =
    ["texts", "landmarks", "documents", "revisions", "entries", "change_backups", "files"];

/// A dry run checks only declared facts, so it needs these tables and none of their rows.
const READINGS: [&str; 2] = ["statements", "names_used"];

impl Projection {
    /// The changes show until the transaction is dropped.
    ///
    /// A reader may not write even that long, so it changes a copy of the tables in memory. It can try
    /// out only changes to slots, names and facts.
    pub fn dry_run(&self, changes: &[Change]) -> Result<Transaction<'_>> {
        let transaction = self.begin()?;
        let was_read_only = self.is_read_only.get();
        if was_read_only && changes.iter().all(leaves_large_tables_alone) {
            self.shadow_tables()?;
            self.is_read_only.set(false);
        }
        let applied = changes.iter().try_for_each(|change| self.apply_change(change, i64::MAX));
        self.is_read_only.set(was_read_only);
        applied.map(|()| transaction)
    }

    /// SQLite looks for a name among the temporary tables first, so every query then finds the copies.
    fn shadow_tables(&self) -> Result<()> {
        let schema: Vec<(String, String, String)> = self.rows(
            "SELECT type, tbl_name, sql FROM main.sqlite_schema WHERE sql IS NOT NULL ORDER BY type != 'table'",
            [],
            |row| row.try_into(),
        )?;
        for (kind, table, sql) in schema {
            if LARGE_TABLES.contains(&table.as_str()) {
                continue;
            }
            // An index or a trigger goes where its table is.
            self.db.execute_batch(&sql.replacen("CREATE TABLE", "CREATE TEMP TABLE", 1))?;
            if kind == "table" && !READINGS.contains(&table.as_str()) {
                self.db.execute_batch(&format!(
                    "INSERT INTO temp.{table} SELECT * FROM main.{table}"
                ))?;
            }
        }
        Ok(())
    }
}

fn leaves_large_tables_alone(change: &Change) -> bool {
    matches!(
        change,
        Change::Slot(_) | Change::Entity { .. } | Change::Fact { .. } | Change::Retract { .. }
    )
}
