//! Tenants, tokens and the log of calls, kept in `.server/` beside the tenants' folders.

mod calls;
mod links;
mod sessions;
mod sharing;
mod tenants;
mod tokens;

use std::collections::HashMap;
use std::io;
use std::path::Path;
use std::time::Duration;

use parking_lot::Mutex;
use rusqlite::{Connection, OptionalExtension, Params, Row, TransactionBehavior};

pub use calls::{CallLog, LoggedCall};
pub use links::Link;
pub use sessions::{CODE_MINUTES, SESSION_DAYS};
pub use sharing::ExternalService;
pub use tenants::{Limits, Tenant};
pub use tokens::{FirstTokens, Grant, Issued, TokenInfo};

use crate::platform::permissions::create_private_folder;
use crate::story::{BookId, TenantId, vocabulary};
use crate::text::Digest;

/// Applied in order; `user_version` counts those done. Released entries never change.
const MIGRATIONS: [&str; 4] = [
    include_str!("../../../migrations/accounts/0001_tokens.sql"),
    include_str!("../../../migrations/accounts/0002_links.sql"),
    include_str!("../../../migrations/accounts/0003_sessions.sql"),
    include_str!("../../../migrations/accounts/0004_sharing.sql"),
];

vocabulary!(
    /// Each role may do all that those before it may.
    Role { Reader, Reviewer, Writer, Owner }
);

/// Who is calling. It can only come from a token or from local access, and every use case needs one.
#[derive(Clone, Debug, PartialEq)]
pub struct Caller {
    tenant: TenantId,
    role: Role,
    token: String,
    book: Option<BookId>,
    is_revocable: bool,
}

impl Caller {
    /// Whoever runs a program on the library's own machine owns the tenant they name.
    pub fn local(tenant: TenantId, program: &str) -> Self {
        Self {
            tenant,
            role: Role::Owner,
            token: program.to_owned(),
            book: None,
            is_revocable: false,
        }
    }

    pub fn tenant(&self) -> &TenantId {
        &self.tenant
    }

    pub fn role(&self) -> Role {
        self.role
    }

    /// The token's public id, which records and logs may name.
    pub fn token(&self) -> &str {
        &self.token
    }

    /// The one book that the token is for, if it is not for all.
    pub fn only_book(&self) -> Option<&BookId> {
        self.book.as_ref()
    }

    /// Whether the caller may see the whole server's metrics.
    pub fn is_operator(&self) -> bool {
        self.role == Role::Owner && self.tenant == TenantId::default() && self.book.is_none()
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the accounts were written by a newer webnoveld; upgrade this one")]
    Newer,
    #[error("there is no tenant {0}; make it with: webnovelctl tenant add {0}")]
    NoTenant(TenantId),
    #[error("the name differs only in case from another tenant's; choose another")]
    TenantClash,
    #[error("cannot make a token: {0}")]
    Token(String),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
}

type Result<T> = std::result::Result<T, Error>;

pub struct Accounts {
    db: Mutex<Connection>,
    /// The digest of `WEBNOVEL_TOKEN`.
    configured: Option<Digest>,
    /// For each stored hash, the digest of the token that matched it, so that argon2 runs once.
    verified: Mutex<HashMap<String, Digest>>,
    /// Held while argon2 runs, so that many first requests cannot multiply its memory.
    hashing: Mutex<()>,
}

impl Accounts {
    pub const FILE: &str = "accounts.sqlite";

    pub fn open(folder: &Path, configured_token: Option<&str>) -> Result<Self> {
        create_private_folder(folder)?;
        let mut db = Connection::open(folder.join(Self::FILE))?;
        db.busy_timeout(Duration::from_secs(10))?;
        migrate(&mut db)?;
        Ok(Self {
            db: Mutex::new(db),
            configured: configured_token.map(Digest::of),
            verified: Mutex::default(),
            hashing: Mutex::default(),
        })
    }

    /// Runs a query that gives at most one row.
    fn find<T>(
        &self,
        sql: &str,
        values: impl Params,
        read: impl FnOnce(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.db.lock().prepare_cached(sql)?.query_row(values, read).optional()?)
    }

    pub fn chosen_book(&self, caller: &Caller) -> Result<Option<BookId>> {
        let sql = "SELECT book FROM chosen_books WHERE tenant = ? AND token = ?";
        let book: Option<String> =
            self.find(sql, [caller.tenant.as_str(), &caller.token], |row| row.get(0))?;
        Ok(book.as_deref().and_then(BookId::parse))
    }

    pub fn choose_book(&self, caller: &Caller, book: &BookId) -> Result<()> {
        self.db.lock().execute(
            "INSERT OR REPLACE INTO chosen_books VALUES (?, ?, ?)",
            [caller.tenant.as_str(), &caller.token, book.as_str()],
        )?;
        Ok(())
    }

    /// Writes a consistent copy into `folder`.
    pub fn copy_to(&self, folder: &Path) -> Result<()> {
        self.db.lock().execute("VACUUM INTO ?", [folder.join(Self::FILE).to_string_lossy()])?;
        Ok(())
    }

    /// Adds the tenants and tokens of the accounts in `folder` that are not here, and counts the tokens.
    pub fn add_missing_from(&self, folder: &Path) -> Result<usize> {
        // Opening brings an older copy up to date, and refuses a newer one.
        drop(Self::open(folder, None)?);
        let db = self.db.lock();
        db.execute("ATTACH ? AS copy", [folder.join(Self::FILE).to_string_lossy()])?;
        // An old archive turns nothing on for a tenant that is already here.
        let sharing = "INSERT OR IGNORE INTO sharing SELECT * FROM copy.sharing
                       WHERE NOT is_on OR tenant NOT IN (SELECT name FROM main.tenants)";
        let added = db
            .execute(sharing, [])
            .and_then(|_| {
                db.execute("INSERT OR IGNORE INTO tenants SELECT * FROM copy.tenants", [])
            })
            .and_then(|_| db.execute("INSERT OR IGNORE INTO tokens SELECT * FROM copy.tokens", []));
        db.execute("DETACH copy", [])?;
        Ok(added?)
    }
}

fn migrate(db: &mut Connection) -> Result<()> {
    let done =
        |db: &Connection| db.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0));
    let latest = MIGRATIONS.len() as u32;
    if done(db)? == latest {
        return Ok(());
    }
    let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for sql in MIGRATIONS.get(done(&transaction)? as usize..).ok_or(Error::Newer)? {
        transaction.execute_batch(sql)?;
    }
    transaction.pragma_update(None, "user_version", latest)?;
    Ok(transaction.commit()?)
}

/// 128 random bits.
fn new_secret() -> Result<String> {
    let mut random = [0; 16];
    getrandom::fill(&mut random).map_err(|error| Error::Token(error.to_string()))?;
    Ok(hex::encode(random))
}

/// Parses a text column. A value that does not parse is an error, never a default.
fn parsed<T>(
    row: &Row<'_>,
    column: usize,
    parse: impl Fn(&str) -> Option<T>,
) -> rusqlite::Result<T> {
    parse(row.get_ref(column)?.as_str()?).ok_or(rusqlite::types::FromSqlError::InvalidType.into())
}

fn parsed_if_set<T>(
    row: &Row<'_>,
    column: usize,
    parse: impl Fn(&str) -> Option<T>,
) -> rusqlite::Result<Option<T>> {
    row.get::<_, Option<String>>(column)?.map(|_| parsed(row, column, parse)).transpose()
}
