//! Creating, checking and revoking tokens. A token has the form `wn_<id>_<secret>`, and its id is
//! public.

use std::io;

use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use argon2::{Algorithm, Argon2, Params, Version};
use jiff::Timestamp;
use rusqlite::{Connection, Row, TransactionBehavior, params};
use serde::Serialize;
use subtle::ConstantTimeEq;

use super::{Accounts, Caller, Error, Result, Role, parsed, parsed_if_set};
use crate::story::{BookId, TenantId};
use crate::text::Digest;

/// Secrets are 192 random bits, so the hash needs no great cost, and a phone has little memory.
const HASH_MEMORY_KIB: u32 = 4096;

/// The token id that stands for `WEBNOVEL_TOKEN` in records and logs.
pub(super) const CONFIGURED_ID: &str = "configured";

const LIVE_TOKEN: &str = "SELECT * FROM tokens WHERE id = ? AND NOT revoked";

/// What a token allows.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Grant {
    pub tenant: TenantId,
    pub role: Role,
    pub label: String,
    pub book: Option<BookId>,
    pub expires_at: Option<Timestamp>,
}

impl Grant {
    pub fn new(tenant: TenantId, role: Role, label: &str) -> Self {
        Self { tenant, role, label: label.to_owned(), book: None, expires_at: None }
    }

    fn has_expired(&self) -> bool {
        self.expires_at.is_some_and(|at| at <= Timestamp::now())
    }

    fn caller(self, token: String) -> Caller {
        Caller { tenant: self.tenant, role: self.role, token, book: self.book, is_revocable: true }
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TokenInfo {
    pub id: String,
    #[serde(flatten)]
    pub grant: Grant,
    pub created_at: Timestamp,
}

#[derive(Serialize)]
pub struct Issued {
    pub id: String,
    pub token: String,
}

pub struct FirstTokens {
    pub writer: String,
    pub owner: String,
}

fn info(row: &Row<'_>) -> rusqlite::Result<TokenInfo> {
    let grant = Grant {
        tenant: parsed(row, 1, TenantId::parse)?,
        role: parsed(row, 2, |text| text.parse().ok())?,
        label: row.get(3)?,
        book: parsed_if_set(row, 4, BookId::parse)?,
        expires_at: parsed_if_set(row, 8, |text| text.parse().ok())?,
    };
    Ok(TokenInfo { id: row.get(0)?, grant, created_at: parsed(row, 7, |text| text.parse().ok())? })
}

fn constant_time_eq(a: &str, b: &str) -> bool {
    a.as_bytes().ct_eq(b.as_bytes()).into()
}

impl Accounts {
    pub fn create_token(&self, grant: &Grant) -> Result<Issued> {
        self.tenant(&grant.tenant)?.ok_or_else(|| Error::NoTenant(grant.tenant.clone()))?;
        issue(&self.db.lock(), grant)
    }

    /// Those that are not revoked, of every tenant.
    pub fn tokens(&self) -> Result<Vec<TokenInfo>> {
        let db = self.db.lock();
        let mut statement =
            db.prepare("SELECT * FROM tokens WHERE NOT revoked ORDER BY tenant, rowid")?;
        Ok(statement.query_map([], info)?.collect::<rusqlite::Result<_>>()?)
    }

    /// False if there never was such a token.
    pub fn revoke(&self, id: &str) -> Result<bool> {
        Ok(self.db.lock().execute("UPDATE tokens SET revoked = 1 WHERE id = ?", [id])? > 0)
    }

    /// If no token was ever made or set, makes two. They count only once `show` has succeeded.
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
        let first =
            |role, label| issue(&transaction, &Grant::new(TenantId::default(), role, label));
        show(&FirstTokens {
            writer: first(Role::Writer, "connector")?.token,
            owner: first(Role::Owner, "author")?.token,
        })?;
        transaction.commit()?;
        Ok(true)
    }

    /// Reads the token's row every time, so that revoking takes effect at once. Blocks.
    pub fn authenticate(&self, token: &str) -> Result<Option<Caller>> {
        let digest = Digest::of(token);
        let matches = |known: &Digest| constant_time_eq(known.as_str(), digest.as_str());
        if self.configured.as_ref().is_some_and(matches) {
            return Ok(Some(Caller::local(TenantId::default(), CONFIGURED_ID)));
        }
        let Some((id, _)) = token.strip_prefix("wn_").and_then(|rest| rest.split_once('_')) else {
            return Ok(None);
        };
        let row = self.find(LIVE_TOKEN, [id], |row| {
            Ok((info(row)?, row.get::<_, String>(5)?, row.get::<_, String>(6)?))
        })?;
        let Some((TokenInfo { id, grant, .. }, hash, short_digest)) = row else { return Ok(None) };
        if !constant_time_eq(&short_digest, digest.short()) || grant.has_expired() {
            return Ok(None);
        }
        let known = self.verified.lock().get(&hash).map(matches);
        let genuine = known.unwrap_or_else(|| {
            let _one_at_a_time = self.hashing.lock();
            PasswordHash::new(&hash).is_ok_and(|hash| {
                Argon2::default().verify_password(token.as_bytes(), &hash).is_ok()
            })
        });
        if genuine && known.is_none() {
            self.verified.lock().insert(hash, digest);
        }
        Ok(genuine.then(|| grant.caller(id)))
    }

    /// False if the caller's token was revoked, or expired, while its request arrived or waited.
    pub fn still_admits(&self, caller: &Caller) -> Result<bool> {
        Ok(!caller.is_revocable || self.caller_by_token_id(&caller.token)?.is_some())
    }

    /// The value that a session or a link stores, so that it ends when the caller's token does.
    pub(super) fn credential_of(&self, caller: &Caller) -> String {
        self.configured_credential()
            .filter(|_| caller.token == CONFIGURED_ID)
            .unwrap_or_else(|| caller.token.clone())
    }

    /// It includes part of the hash of `WEBNOVEL_TOKEN`, so that it changes when the token does.
    pub(super) fn configured_credential(&self) -> Option<String> {
        self.configured.as_ref().map(|digest| format!("{CONFIGURED_ID}:{}", digest.short()))
    }

    /// `None` once the token is revoked or has expired.
    pub(super) fn caller_by_token_id(&self, id: &str) -> Result<Option<Caller>> {
        let found = self.find(LIVE_TOKEN, [id], info)?.filter(|token| !token.grant.has_expired());
        Ok(found.map(|token| token.grant.caller(token.id)))
    }
}

fn issue(db: &Connection, grant: &Grant) -> Result<Issued> {
    let failed = |error: &dyn std::fmt::Display| Error::Token(error.to_string());
    let mut random = [0; 28];
    getrandom::fill(&mut random).map_err(|error| failed(&error))?;
    let id = hex::encode(&random[..4]);
    let token = format!("wn_{id}_{}", hex::encode(&random[4..]));
    let cost = Params::new(HASH_MEMORY_KIB, 3, 1, None).map_err(|error| failed(&error))?;
    let hash =
        Argon2::new(Algorithm::Argon2id, Version::V0x13, cost).hash_password(token.as_bytes());
    db.execute(
        "INSERT INTO tokens VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0)",
        params![
            id,
            grant.tenant.as_str(),
            grant.role.as_str(),
            grant.label,
            grant.book.as_ref().map(BookId::as_str),
            hash.map_err(|error| failed(&error))?.to_string(),
            Digest::of(&token).short(),
            Timestamp::now().to_string(),
            grant.expires_at.map(|at| at.to_string()),
        ],
    )?;
    Ok(Issued { id, token })
}
