//! Short-lived download links. A link allows one export, and ends when the token that made it does.

use jiff::Timestamp;
use rusqlite::params;

use super::tokens::CONFIGURED_ID;
use super::{Accounts, Caller, Result, Role, new_secret, parsed};
use crate::story::{BookId, TenantId};
use crate::text::Digest;

pub struct Link {
    pub book: BookId,
    pub format: String,
    /// The chapters and options of the export, as JSON.
    pub selection: String,
}

impl Accounts {
    /// Returns its secret, of which only the hash is kept.
    pub fn make_link(&self, caller: &Caller, link: &Link, ends: Timestamp) -> Result<String> {
        let secret = new_secret()?;
        let db = self.db.lock();
        db.execute("DELETE FROM links WHERE ends <= ?", [Timestamp::now().as_second()])?;
        db.execute(
            "INSERT INTO links VALUES (?, ?, ?, ?, ?, ?, ?)",
            params![
                Digest::of(&secret).as_str(),
                caller.tenant.as_str(),
                self.credential_of(caller),
                link.book.as_str(),
                link.format,
                link.selection,
                ends.as_second()
            ],
        )?;
        Ok(secret)
    }

    pub fn follow_link(&self, secret: &str) -> Result<Option<(Caller, Link)>> {
        let now = Timestamp::now();
        let sql = "SELECT links.tenant, token, links.book, format, ranges, expires_at FROM links LEFT JOIN tokens ON id = token
                   WHERE links.hash = ? AND ends > ? AND revoked IS NOT 1";
        let found = self.find(sql, (Digest::of(secret).as_str(), now.as_second()), |row| {
            let book = parsed(row, 2, BookId::parse)?;
            let credential: String = row.get(1)?;
            let is_configured = credential.starts_with(CONFIGURED_ID);
            if is_configured && self.configured_credential().as_ref() != Some(&credential) {
                return Ok(None);
            }
            let caller = Caller {
                // The query has just checked that the token is not revoked.
                is_revocable: false,
                tenant: parsed(row, 0, TenantId::parse)?,
                role: Role::Reader,
                token: if is_configured { CONFIGURED_ID.to_owned() } else { credential },
                book: Some(book.clone()),
            };
            let expires = super::parsed_if_set(row, 5, |text| text.parse::<Timestamp>().ok())?;
            let link = Link { book, format: row.get(3)?, selection: row.get(4)? };
            Ok(expires.is_none_or(|at| at > now).then_some((caller, link)))
        });
        Ok(found?.flatten())
    }
}

#[cfg(test)]
mod tests {
    use jiff::SignedDuration;

    use super::*;

    #[test]
    fn a_link_ends() {
        let folder = tempfile::tempdir().unwrap();
        let accounts = Accounts::open(folder.path(), None).unwrap();
        let link = Link {
            book: BookId::parse("b").unwrap(),
            format: "txt".into(),
            selection: "1-2".into(),
        };
        for (minutes, is_good) in [(5, true), (-5, false)] {
            let ends = Timestamp::now() + SignedDuration::from_mins(minutes);
            let secret = accounts
                .make_link(&Caller::local(TenantId::default(), "test"), &link, ends)
                .unwrap();
            assert_eq!(accounts.follow_link(&secret).unwrap().is_some(), is_good);
        }
    }
}
