//! Signed-in browsers. A cookie is sent to every port of its host, so it holds a session secret and
//! never the token.

use jiff::Timestamp;
use rusqlite::params;

use super::tokens::CONFIGURED_ID;
use super::{Accounts, Caller, Result, new_secret};
use crate::story::TenantId;
use crate::text::Digest;

pub const SESSION_DAYS: i64 = 90;
pub const CODE_MINUTES: i64 = 5;
/// Per token. Beyond this, the oldest sessions end.
const MAX_SESSIONS: u32 = 100;

impl Accounts {
    /// Returns the cookie's value.
    pub fn start_session(&self, caller: &Caller) -> Result<String> {
        self.add_session(caller, false, SESSION_DAYS * 86_400)
    }

    /// A code by which one more browser may sign in as `caller`.
    pub fn make_code(&self, caller: &Caller) -> Result<String> {
        self.add_session(caller, true, CODE_MINUTES * 60)
    }

    pub fn session(&self, secret: &str) -> Result<Option<Caller>> {
        let sql = "SELECT token FROM sessions WHERE hash = ? AND ends > ? AND NOT is_code";
        self.session_caller(sql, secret)
    }

    /// A secret for one sign-in form, which tells a repeat of that form from another browser.
    pub fn new_claim() -> Result<String> {
        new_secret()
    }

    /// The first `claim` takes the code, and only that claim can use it again before it ends.
    pub fn redeem_code(&self, code: &str, claim: Option<&str>) -> Result<Option<Caller>> {
        let claim = claim.map_or_else(Self::new_claim, |claim| Ok(claim.to_owned()))?;
        let claimed = format!("{code} {claim}");
        self.db.lock().execute(
            "UPDATE sessions SET hash = ? WHERE hash = ? AND is_code",
            [Digest::of(&claimed).as_str(), Digest::of(code).as_str()],
        )?;
        self.session_caller(
            "SELECT token FROM sessions WHERE hash = ? AND ends > ? AND is_code",
            &claimed,
        )
    }

    pub fn end_session(&self, secret: &str) -> Result<()> {
        self.db
            .lock()
            .execute("DELETE FROM sessions WHERE hash = ?", [Digest::of(secret).as_str()])?;
        Ok(())
    }

    fn add_session(&self, caller: &Caller, is_code: bool, seconds: i64) -> Result<String> {
        let token = self.credential_of(caller);
        let secret = new_secret()?;
        let now = Timestamp::now().as_second();
        let db = self.db.lock();
        db.execute(
            "DELETE FROM sessions WHERE ends <= ?1 OR rowid IN
             (SELECT rowid FROM sessions WHERE token = ?2 AND is_code = ?4
              ORDER BY rowid DESC LIMIT -1 OFFSET ?3)",
            params![now, token, MAX_SESSIONS, is_code],
        )?;
        db.execute(
            "INSERT INTO sessions VALUES (?, ?, ?, ?)",
            params![Digest::of(&secret).as_str(), token, is_code, now + seconds],
        )?;
        Ok(secret)
    }

    fn session_caller(&self, sql: &str, secret: &str) -> Result<Option<Caller>> {
        let hash = Digest::of(secret);
        let values = (hash.as_str(), Timestamp::now().as_second());
        match self.find(sql, values, |row| row.get::<_, String>(0))? {
            None => Ok(None),
            token if token == self.configured_credential() => {
                Ok(Some(Caller::local(TenantId::default(), CONFIGURED_ID)))
            }
            Some(id) => self.caller_by_token_id(&id),
        }
    }
}
