//! The `token` verb.

use clap::Subcommand;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime, civil};
use serde_json::json;

use crate::ctl::{Context, Failure, Outcome, Result};
use crate::library::{Code, Library, parse_book_id};
use crate::store::accounts::{Grant, Role};
use crate::story::TenantId;
use crate::text::one_line;

#[derive(Subcommand)]
pub enum TokenVerb {
    /// Create a token for --tenant; it is shown only once
    Create {
        /// What the token may do
        #[arg(long, default_value = "writer", value_parser = role())]
        role: Role,
        /// Limit the token to this book
        #[arg(long)]
        book: Option<String>,
        /// A note on who or what the token is for
        #[arg(long, default_value = "")]
        label: String,
        /// When it expires: a duration such as 30d or 12h, or a date
        #[arg(long, value_name = "WHEN", value_parser = expiry)]
        expires: Option<Timestamp>,
    },
    /// List the tokens of --tenant, or of all tenants
    List,
    /// Revoke a token; its next request is refused
    Revoke { id: String },
}

impl TokenVerb {
    pub fn run(self, context: &Context) -> Result<Outcome> {
        let (library, caller) = context.open_as_owner()?;
        match self {
            Self::Create { role, book, label, expires } => {
                let book = book.as_deref().map(parse_book_id).transpose()?;
                let (tenant, label) = (caller.tenant().clone(), one_line(&label));
                let grant = Grant { tenant, role, label, book, expires_at: expires };
                let issued = library.accounts().create_token(&grant)?;
                let text = format!(
                    "{}\nThis {role} token for the tenant {} is shown only once. Its id is {}.",
                    issued.token, grant.tenant, issued.id
                );
                Ok(Outcome::new(text, issued))
            }
            Self::List => list(&library, context.flags.tenant.as_ref()),
            Self::Revoke { id } => revoke(&library, &id),
        }
    }
}

fn list(library: &Library, tenant: Option<&TenantId>) -> Result<Outcome> {
    let mut tokens = library.accounts().tokens()?;
    tokens.retain(|token| tenant.is_none_or(|tenant| *tenant == token.grant.tenant));
    let lines = tokens.iter().map(|token| {
        let Grant { tenant, role, label, book, expires_at } = &token.grant;
        let book = book.as_ref().map(|book| format!("  only {book}")).unwrap_or_default();
        let until = expires_at.map(|at| format!("  until {at:.0}")).unwrap_or_default();
        format!("{}  {tenant}  {role}{book}{until}  {label}\n", token.id)
    });
    let text = if tokens.is_empty() { "There are no tokens.".to_owned() } else { lines.collect() };
    Ok(Outcome::new(text, json!({ "tokens": tokens })))
}

fn revoke(library: &Library, id: &str) -> Result<Outcome> {
    // A whole token may be pasted, and is not repeated back.
    let id = id.strip_prefix("wn_").and_then(|rest| rest.split('_').next()).unwrap_or(id);
    if !library.accounts().revoke(id)? {
        let hint = "webnovelctl token list shows the ids.";
        return Err(Failure::new(Code::NotFound, "no token has that id", hint));
    }
    Ok(Outcome::new(format!("Revoked {id}."), json!({ "revoked": id })))
}

fn role() -> impl TypedValueParser<Value = Role> {
    PossibleValuesParser::new(["owner", "writer", "reviewer", "reader"])
        .try_map(|role| role.parse::<Role>())
}

fn expiry(text: &str) -> std::result::Result<Timestamp, &'static str> {
    let after = |span: Span| ZonedDateTime::now().checked_add(span).ok();
    let local = |time: civil::DateTime| time.to_zoned_datetime(TimeZone::system()).ok();
    let zoned = text.parse().ok().and_then(after).or_else(|| text.parse().ok().and_then(local));
    let at = text.parse().ok().or(zoned.map(|zoned| zoned.timestamp()));
    at.filter(|at| *at > Timestamp::now())
        .ok_or("expected a duration such as 30d, or a future date such as 2030-01-31")
}
