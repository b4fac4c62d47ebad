//! The latest tool calls of each tenant. It holds no prose, and nothing depends on it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;
use parking_lot::Mutex;
use rusqlite::{Connection, ErrorCode, params};
use serde::Serialize;

use super::{Result, parsed};
use crate::platform::remove_database;
use crate::story::{BookId, TenantId};

const MAX_CALLS_PER_TENANT: u32 = 10_000;

#[derive(Clone, Debug, Serialize)]
pub struct LoggedCall {
    pub at: Timestamp,
    pub token: String,
    pub tool: String,
    pub book: Option<String>,
    pub outcome: String,
    pub micros: u32,
}

pub struct CallLog {
    path: PathBuf,
    /// Opened on first use, and again after a failure.
    db: Mutex<Option<Connection>>,
    kept: u32,
}

impl CallLog {
    pub fn in_folder(folder: &Path) -> Self {
        Self { path: folder.join("calls.sqlite"), db: Mutex::default(), kept: MAX_CALLS_PER_TENANT }
    }

    pub fn add(&self, tenant: &TenantId, call: &LoggedCall) -> Result<()> {
        self.with_db(|db| {
            let transaction = db.transaction_with_behavior(rusqlite::TransactionBehavior::Immediate)?;
            let LoggedCall { at, token, tool, book, outcome, micros } = call;
            let number: i64 = transaction
                .prepare_cached(
                    "INSERT INTO calls SELECT ?1, ifnull(max(number), 0) + 1, ?2, ?3, ?4, ?5, ?6, ?7
                     FROM calls WHERE tenant = ?1 RETURNING number",
                )?
                .query_row(params![tenant.as_str(), at.to_string(), token, tool, book, outcome, micros], |row| row.get(0))?;
            transaction
                .prepare_cached("DELETE FROM calls WHERE tenant = ? AND number <= ?")?
                .execute(params![tenant.as_str(), number - i64::from(self.kept)])?;
            transaction.commit()
        })
    }

    /// The last `limit` calls, on one book or on any, the oldest first.
    pub fn latest(
        &self,
        tenant: &TenantId,
        book: Option<&BookId>,
        limit: u32,
    ) -> Result<Vec<LoggedCall>> {
        self.with_db(|db| {
            let mut statement = db.prepare(
                "SELECT * FROM (SELECT * FROM calls WHERE tenant = ?1 AND (?3 IS NULL OR book = ?3) ORDER BY number DESC LIMIT ?2) ORDER BY number",
            )?;
            let calls = statement.query_map(params![tenant.as_str(), limit, book.map(BookId::as_str)], |row| {
                Ok(LoggedCall {
                    at: parsed(row, 2, |text| text.parse().ok())?,
                    token: row.get(3)?,
                    tool: row.get(4)?,
                    book: row.get(5)?,
                    outcome: row.get(6)?,
                    micros: row.get(7)?,
                })
            });
            calls?.collect()
        })
    }

    fn with_db<T>(&self, work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>) -> Result<T> {
        let mut slot = self.db.lock();
        let outcome = slot.take().map_or_else(|| self.open(), Ok).and_then(|mut db| {
            let outcome = work(&mut db)?;
            *slot = Some(db);
            Ok(outcome)
        });
        // A damaged log starts afresh.
        if let Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) =
            outcome.as_ref().err().and_then(rusqlite::Error::sqlite_error_code)
        {
            remove_database(&self.path)?;
        }
        Ok(outcome?)
    }

    fn open(&self) -> rusqlite::Result<Connection> {
        let db = Connection::open(&self.path)?;
        db.busy_timeout(Duration::from_secs(1))?;
        db.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -256;",
        )?;
        db.execute_batch(include_str!("../../../migrations/calls/0001_calls.sql"))?;
        Ok(db)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ruined_log_starts_afresh() {
        let folder = tempfile::tempdir().unwrap();
        let log = CallLog::in_folder(folder.path());
        std::fs::write(&log.path, "not a database").unwrap();
        assert!(log.latest(&TenantId::default(), None, 1).is_err());
        assert!(log.latest(&TenantId::default(), None, 1).unwrap().is_empty());
    }

    #[test]
    fn each_tenant_keeps_its_own_latest_calls() {
        let folder = tempfile::tempdir().unwrap();
        let log = CallLog { kept: 3, ..CallLog::in_folder(folder.path()) };
        let (quiet, busy) = (TenantId::default(), TenantId::parse("busy").unwrap());
        for (tenant, micros) in [&quiet, &busy, &busy, &busy, &busy].into_iter().zip(0..) {
            let text = String::new;
            let call = LoggedCall {
                at: Timestamp::UNIX_EPOCH,
                token: text(),
                tool: text(),
                book: None,
                outcome: text(),
                micros,
            };
            log.add(tenant, &call).unwrap();
        }
        let kept = |tenant| {
            log.latest(tenant, None, 10).unwrap().iter().map(|call| call.micros).collect::<Vec<_>>()
        };
        assert_eq!((kept(&quiet), kept(&busy)), (vec![0], vec![2, 3, 4]));
    }
}
