//! Tokens and what they allow, kept in `.server/` beside the tenants' folders.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use argon2::{Algorithm, Argon2, Params, Version};
use parking_lot::Mutex;
use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};
use subtle::ConstantTimeEq;

use crate::story::{BookId, TenantId, vocabulary};
use crate::text::Digest;

/// Applied in order; `user_version` counts those done. Released entries never change.
const MIGRATIONS: [&str; 1] = [include_str!("../../migrations/accounts/0001_tokens.sql")];

/// Tokens are 192 random bits, so the hash needs no great cost, and a phone has little memory.
const HASH_MEMORY_KIB: u32 = 4096;

vocabulary!(
    /// Each role may do all that those before it may.
    Role { Reader, Reviewer, Writer, Owner }
);

/// Who is calling. Only a token or local access yields one, and every use case needs one.
#[derive(Clone, Debug, PartialEq)]
pub struct Caller {
    tenant: TenantId,
    role: Role,
    token: String,
}

impl Caller {
    /// Whoever runs a program on the library's own machine owns the tenant they name.
    pub fn local(tenant: TenantId, program: &str) -> Self {
        Self { tenant, role: Role::Owner, token: program.to_owned() }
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
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the accounts were written by a newer webnoveld; upgrade this one")]
    Newer,
    #[error("cannot make a token: {0}")]
    Token(String),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
}

type Result<T> = std::result::Result<T, Error>;

pub struct FirstTokens {
    pub writer: String,
    pub owner: String,
}

pub struct Accounts {
    db: Mutex<Connection>,
    /// The digest of `WEBNOVEL_TOKEN`.
    configured: Option<Digest>,
    /// For each stored hash, the digest of the token that matched it, so that argon2 runs once.
    verified: Mutex<HashMap<String, Digest>>,
    /// Held while argon2 runs, so that wrong tokens cannot multiply its memory.
    hashing: Mutex<()>,
}

impl Accounts {
    pub fn open(folder: &Path, configured_token: Option<&str>) -> Result<Self> {
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder)?;
        let mut db = Connection::open(folder.join("accounts.sqlite"))?;
        db.busy_timeout(Duration::from_secs(10))?;
        migrate(&mut db)?;
        Ok(Self {
            db: Mutex::new(db),
            configured: configured_token.map(Digest::of),
            verified: Mutex::default(),
            hashing: Mutex::default(),
        })
    }

    /// With no token anywhere, makes the first two. They count only once `show` has succeeded.
    pub fn make_first_tokens(
        &self,
        show: impl FnOnce(&FirstTokens) -> io::Result<()>,
    ) -> Result<bool> {
        let mut db = self.db.lock();
        let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let stored: bool =
            transaction.query_row("SELECT EXISTS (SELECT 1 FROM tokens)", [], |row| row.get(0))?;
        if stored || self.configured.is_some() {
            return Ok(false);
        }
        let tenant = TenantId::default();
        show(&FirstTokens {
            writer: issue(&transaction, &tenant, Role::Writer, "connector")?,
            owner: issue(&transaction, &tenant, Role::Owner, "author")?,
        })?;
        transaction.commit()?;
        Ok(true)
    }

    /// May run argon2, so it must not be called on an async thread.
    pub fn authenticate(&self, token: &str) -> Result<Option<Caller>> {
        let digest = Digest::of(token);
        let matches = |known: &Digest| {
            bool::from(known.as_str().as_bytes().ct_eq(digest.as_str().as_bytes()))
        };
        if self.configured.as_ref().is_some_and(matches) {
            return Ok(Some(Caller::local(TenantId::default(), "configured")));
        }
        let Some((id, _)) = token.strip_prefix("wn_").and_then(|rest| rest.split_once('_')) else {
            return Ok(None);
        };
        let row: Option<(String, String, String)> = self
            .db
            .lock()
            .prepare_cached("SELECT tenant, role, hash FROM tokens WHERE id = ?")?
            .query_row([id], |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)))
            .optional()?;
        let Some((tenant, role, hash)) = row else { return Ok(None) };
        let known = self.verified.lock().get(&hash).map(matches);
        let genuine = known.unwrap_or_else(|| {
            let _one_at_a_time = self.hashing.lock();
            PasswordHash::new(&hash).is_ok_and(|hash| {
                Argon2::default().verify_password(token.as_bytes(), &hash).is_ok()
            })
        });
        if !genuine {
            return Ok(None);
        }
        self.verified.lock().insert(hash, digest);
        let caller = TenantId::parse(&tenant).zip(role.parse().ok());
        Ok(caller.map(|(tenant, role)| Caller { tenant, role, token: id.to_owned() }))
    }

    pub fn chosen_book(&self, caller: &Caller) -> Result<Option<BookId>> {
        let book: Option<String> = self
            .db
            .lock()
            .prepare_cached("SELECT book FROM chosen_books WHERE tenant = ? AND token = ?")?
            .query_row([caller.tenant.as_str(), &caller.token], |row| row.get(0))
            .optional()?;
        Ok(book.as_deref().and_then(BookId::parse))
    }

    pub fn choose_book(&self, caller: &Caller, book: &BookId) -> Result<()> {
        self.db.lock().execute(
            "INSERT OR REPLACE INTO chosen_books VALUES (?, ?, ?)",
            [caller.tenant.as_str(), &caller.token, book.as_str()],
        )?;
        Ok(())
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

/// A token reads `wn_<id>_<secret>`: the id finds its hash without trying every one.
fn issue(db: &Connection, tenant: &TenantId, role: Role, label: &str) -> Result<String> {
    let failed = |error: &dyn std::fmt::Display| Error::Token(error.to_string());
    let mut random = [0; 28];
    getrandom::fill(&mut random).map_err(|error| failed(&error))?;
    let id = hex::encode(&random[..4]);
    let token = format!("wn_{id}_{}", hex::encode(&random[4..]));
    let cost = Params::new(HASH_MEMORY_KIB, 3, 1, None).map_err(|error| failed(&error))?;
    let hash =
        Argon2::new(Algorithm::Argon2id, Version::V0x13, cost).hash_password(token.as_bytes());
    let hash = hash.map_err(|error| failed(&error))?.to_string();
    db.execute(
        "INSERT INTO tokens VALUES (?, ?, ?, ?, ?, ?)",
        params![
            id,
            tenant.as_str(),
            role.as_str(),
            label,
            hash,
            jiff::Timestamp::now().to_string()
        ],
    )?;
    Ok(token)
}
