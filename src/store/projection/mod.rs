//! The chain replayed into SQLite. It is a cache: while the chain is sound, deleting it loses nothing.

mod apply;
mod backup;
mod chapters;
mod contradictions;
mod documents;
mod dry_run;
mod files;
mod history;
mod ledgers;
mod name_cache;
mod names;
mod pending;
mod priors;
mod roster;
mod sources;
mod sql;
mod statements;
mod transactions;
mod workflow;

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, params};
use sha2::{Digest as _, Sha256};

pub use chapters::{Chapter, Totals};
pub use documents::{Document, DocumentInfo};
pub use files::{FileState, Filed};
pub use history::{Logged, Revision};
pub use names::NextIds;
pub use priors::Prior;
pub use statements::{Selection, Stored};
pub use transactions::Transaction;

use crate::platform::open_checksummed;
use crate::statements::{self as reader, Reading};
use crate::story::ChapterId;
use crate::text::Digest;

/// Applied in order to an empty database. A cache made from other SQL is rebuilt, not migrated.
const SCHEMA: [&str; 4] = [
    include_str!("../../../migrations/projection/0001_book.sql"),
    include_str!("../../../migrations/projection/0002_ledgers.sql"),
    include_str!("../../../migrations/projection/0003_statements.sql"),
    include_str!("../../../migrations/projection/0004_contradictions.sql"),
];

/// Raise this when replay would fill the same tables differently, such as after a change to how
/// names are folded or words are counted.
const REPLAY_VERSION: u32 = 2;

/// For each connection.
const CACHE_KIB: i32 = 1 << 10;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the cache was made by another version")]
    OtherSchema,
    #[error("a reader tried to write")]
    ReadOnly,
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
}

impl Error {
    /// Whether the machine failed, so that rebuilding the cache would not help.
    pub fn is_environmental(&self) -> bool {
        use rusqlite::ErrorCode::{
            CannotOpen, DatabaseBusy, DiskFull, OutOfMemory, PermissionDenied, SystemIoFailure,
        };
        let Self::Sqlite(error) = self else { return false };
        matches!(
            error.sqlite_error_code(),
            Some(
                CannotOpen
                    | DatabaseBusy
                    | DiskFull
                    | OutOfMemory
                    | PermissionDenied
                    | SystemIoFailure
            )
        )
    }
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

pub struct Projection {
    db: Connection,
    name_cache: RefCell<name_cache::NameCache>,
    last_reading: RefCell<Option<(Digest, Arc<Reading>)>>,
    /// During a replay, the chapters whose text has changed.
    unread: RefCell<Option<BTreeSet<ChapterId>>>,
    is_read_only: Cell<bool>,
    is_batching: Cell<bool>,
    has_large_cache: Cell<bool>,
}

impl Projection {
    pub fn open(path: &Path) -> Result<Self> {
        Self::prepare(open_checksummed(path)?)
    }

    pub fn in_memory() -> Result<Self> {
        Self::prepare(Connection::open_in_memory()?)
    }

    /// Reads the last committed state, even while another connection writes. Its schema may be any
    /// version's, so a query may fail.
    pub fn open_read_only(path: &Path) -> Result<Self> {
        let db = open_checksummed(path)?;
        db.pragma_update(None, "query_only", true)?;
        Ok(Self::new(db))
    }

    /// Opens a database that another connection may be writing to, and never makes one.
    pub fn open_existing(path: &Path) -> Result<Self> {
        let db = open_checksummed(path)?;
        if stored_version(&db)? == schema_version() {
            Self::prepare(db)
        } else {
            Err(Error::OtherSchema)
        }
    }

    fn new(db: Connection) -> Self {
        Self {
            db,
            name_cache: RefCell::default(),
            last_reading: RefCell::default(),
            unread: RefCell::default(),
            is_read_only: Cell::default(),
            is_batching: Cell::default(),
            has_large_cache: Cell::default(),
        }
    }

    fn prepare(db: Connection) -> Result<Self> {
        db.busy_timeout(Duration::from_secs(5))?;
        // More than a chapter's round of calls uses, or each would be evicted before its next turn.
        db.set_prepared_statement_cache_capacity(320);
        // Otherwise SQLite plans a statement afresh whenever its parameters change.
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
        // Commits need no sync of their own: after a power cut the chain fills in what is missing.
        db.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA temp_store = MEMORY;
             PRAGMA journal_size_limit = 4194304;",
        )?;
        db.pragma_update(None, "cache_size", -CACHE_KIB)?;
        let projection = Self::new(db);
        let version = schema_version();
        match stored_version(&projection.db)? {
            0 => {
                let transaction = projection.begin()?;
                SCHEMA.iter().try_for_each(|sql| projection.db.execute_batch(sql))?;
                projection.db.pragma_update(None, "user_version", version)?;
                transaction.commit()?;
            }
            found if found == version => {}
            _ => return Err(Error::OtherSchema),
        }
        Ok(projection)
    }

    /// Frees the cached pages, and keeps the compiled statements, which cost far more to make again.
    pub fn release_memory(&self) {
        self.last_reading.take();
        let _ = self.db.release_memory();
    }

    /// The sequence number and hash of the last record applied.
    pub fn applied(&self) -> Result<Option<(u64, Digest)>> {
        self.optional("SELECT seq, hash FROM entries ORDER BY seq DESC LIMIT 1", [], |row| {
            Ok((row.get::<_, i64>(0)?.cast_unsigned(), row.get(1)?))
        })
    }

    /// The hash of the last entry that did more than save a draft or a plan.
    pub fn story_hash(&self) -> Result<Option<Digest>> {
        self.optional_value(
            "SELECT hash FROM entries WHERE operation NOT IN ('draft', 'write') ORDER BY seq DESC LIMIT 1",
            [],
        )
    }

    pub fn has_entry(&self, hash: &Digest) -> Result<bool> {
        self.value("SELECT EXISTS (SELECT 1 FROM entries WHERE hash = ?)", [hash])
    }

    /// Whether an entry ends in this record.
    pub fn has_record(&self, seq: u64, hash: &Digest) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM entries WHERE seq = ? AND hash = ?)";
        self.value(sql, params![seq.cast_signed(), hash])
    }

    pub fn has_request(&self, request: &Digest) -> Result<bool> {
        self.value("SELECT EXISTS (SELECT 1 FROM entries WHERE request = ?)", [request])
    }

    pub fn stamp(&self) -> Result<Option<Digest>> {
        self.optional("SELECT stamp FROM local", [], |row| row.get(0))
    }

    pub fn set_stamp(&self, stamp: &Digest) -> Result<()> {
        self.run("INSERT OR REPLACE INTO local VALUES (1, ?)", [stamp])
    }

    /// Whether SQLite finds its own pages and indexes sound.
    pub fn is_sound(&self) -> Result<bool> {
        Ok(self.value::<String>("PRAGMA integrity_check(1)", [])? == "ok")
    }

    /// The replayed tables whose rows are not those of `other`.
    pub fn tables_differing_from(&self, other: &Self) -> Result<Vec<String>> {
        let tables: Vec<String> = other.column(
            "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('local', 'files', 'watched', 'names_version')",
            [],
        )?;
        let mut differing = Vec::new();
        for table in tables {
            if self.fingerprint(&table)? != other.fingerprint(&table)? {
                differing.push(table);
            }
        }
        Ok(differing)
    }

    fn fingerprint(&self, table: &str) -> Result<Vec<u8>> {
        let mut statement = self.db.prepare(&format!("SELECT * FROM {table} ORDER BY 1, 2"))?;
        let columns = statement.column_count();
        let (mut rows, mut hasher) = (statement.query([])?, Sha256::new());
        while let Some(row) = rows.next()? {
            for column in 0..columns {
                match row.get_ref(column)? {
                    ValueRef::Text(bytes) => hasher.update(bytes),
                    other => hasher.update(format!("{other:?}")),
                }
                hasher.update([0]);
            }
        }
        Ok(hasher.finalize().to_vec())
    }
}

fn stored_version(db: &Connection) -> Result<i32> {
    Ok(db.pragma_query_value(None, "user_version", |row| row.get(0))?)
}

fn schema_version() -> i32 {
    static VERSION: LazyLock<i32> = LazyLock::new(|| {
        let hash = Sha256::digest(format!(
            "{REPLAY_VERSION}{}{}",
            SCHEMA.concat(),
            reader::version().as_str()
        ));
        i32::from_be_bytes([0x40, hash[0], hash[1], hash[2]])
    });
    *VERSION
}
