//! Tenants and their limits.

use rusqlite::{ErrorCode, Row, params};
use serde::Serialize;

use super::{Accounts, Error, Result, parsed};
use crate::story::TenantId;

/// A tenant's limits. `None` means the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Limits {
    pub max_books: Option<u32>,
    /// In bytes.
    pub max_disk: Option<i64>,
    /// Tool calls a minute.
    pub max_rate: Option<u32>,
}

impl Limits {
    pub fn books(self) -> usize {
        self.max_books.map_or(10_000, |limit| limit as usize)
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Tenant {
    pub name: TenantId,
    #[serde(flatten)]
    pub limits: Limits,
}

fn tenant(row: &Row<'_>) -> rusqlite::Result<Tenant> {
    let limits = Limits { max_books: row.get(1)?, max_disk: row.get(2)?, max_rate: row.get(3)? };
    Ok(Tenant { name: parsed(row, 0, TenantId::parse)?, limits })
}

impl Accounts {
    pub fn tenants(&self) -> Result<Vec<Tenant>> {
        let db = self.db.lock();
        let mut statement = db.prepare("SELECT * FROM tenants ORDER BY name")?;
        Ok(statement.query_map([], tenant)?.collect::<rusqlite::Result<_>>()?)
    }

    pub fn tenant(&self, name: &TenantId) -> Result<Option<Tenant>> {
        self.find("SELECT * FROM tenants WHERE name = ?", [name.as_str()], tenant)
    }

    /// Makes the tenant if it is new. A limit that is `None` is kept, and one that is 0 is unset.
    pub fn add_tenant(&self, name: &TenantId, limits: Limits) -> Result<()> {
        let outcome = self.db.lock().execute(
            "INSERT INTO tenants VALUES (?1, nullif(?2, 0), nullif(?3, 0), nullif(?4, 0)) ON CONFLICT (name COLLATE BINARY) DO UPDATE SET
                 max_books = nullif(ifnull(?2, max_books), 0), max_disk = nullif(ifnull(?3, max_disk), 0),
                 max_rate = nullif(ifnull(?4, max_rate), 0)",
            params![name.as_str(), limits.max_books, limits.max_disk, limits.max_rate],
        );
        match outcome {
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::ConstraintViolation) => {
                Err(Error::TenantClash)
            }
            outcome => Ok(outcome.map(drop)?),
        }
    }

    /// Its tokens are revoked with it, and a later tenant of its name inherits nothing.
    pub fn remove_tenant(&self, name: &TenantId) -> Result<()> {
        let mut db = self.db.lock();
        let transaction = db.transaction()?;
        transaction.execute("UPDATE tokens SET revoked = 1 WHERE tenant = ?", [name.as_str()])?;
        for table in ["chosen_books", "links", "sharing"] {
            transaction
                .execute(&format!("DELETE FROM {table} WHERE tenant = ?"), [name.as_str()])?;
        }
        transaction.execute("DELETE FROM tenants WHERE name = ?", [name.as_str()])?;
        Ok(transaction.commit()?)
    }
}
