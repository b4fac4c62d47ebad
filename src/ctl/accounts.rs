//! The `tenant` and `token` verbs.

use clap::Subcommand;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime, civil};
use serde_json::json;

use super::{Context, Failure, Outcome, Result};
use crate::accounts::{Grant, Limits, Role};
use crate::library::{Caller, Code, parse_book_id};
use crate::settings::{parse_size, parse_tenant};
use crate::story::TenantId;
use crate::text::one_line;

#[derive(Subcommand)]
pub enum TenantVerb {
    /// Add a tenant, or change its limits; 0 unsets one
    Add {
        #[arg(value_parser = parse_tenant)]
        name: TenantId,
        /// [default: 10000]
        #[arg(long, value_name = "COUNT")]
        max_books: Option<u32>,
        /// Such as 500MiB
        #[arg(long, value_name = "SIZE", value_parser = disk)]
        max_disk: Option<i64>,
        /// Tool calls a minute
        #[arg(long, value_name = "COUNT")]
        max_rate: Option<u32>,
    },
    /// List the tenants, with their books and limits
    List,
    /// Remove a tenant and revoke its tokens
    Remove {
        #[arg(value_parser = parse_tenant)]
        name: TenantId,
        /// Move its books to the trash too
        #[arg(long)]
        force: bool,
    },
}

#[derive(Subcommand)]
pub enum TokenVerb {
    /// Make a token for --tenant, and show it once
    Create {
        #[arg(long, default_value = "writer", value_parser = role())]
        role: Role,
        /// The only book that it can reach
        #[arg(long)]
        book: Option<String>,
        /// Who or what it is for
        #[arg(long, default_value = "")]
        label: String,
        /// A duration such as 30d or 12h, or a date
        #[arg(long, value_name = "WHEN", value_parser = expiry)]
        expires: Option<Timestamp>,
    },
    /// List the tokens of --tenant, or of all
    List,
    /// Revoke a token, from its next request on
    Revoke { id: String },
}

impl TenantVerb {
    pub fn run(self, context: &Context) -> Result<Outcome> {
        let library = context.library()?;
        match self {
            Self::Add { name, max_books, max_disk, max_rate } => {
                library.accounts().add_tenant(&name, Limits { max_books, max_disk, max_rate })?;
                let text = format!(
                    "The tenant {name} is ready. Give it a token: webnovelctl token create --tenant {name}"
                );
                Ok(Outcome::done(text, library.accounts().tenant(&name)?))
            }
            Self::List => {
                let (mut lines, mut tenants) = (Vec::new(), Vec::new());
                for name in library.tenant_ids()? {
                    let books = library.book_ids(&Caller::local(name.clone(), "ctl"))?.len();
                    let limits = library
                        .accounts()
                        .tenant(&name)?
                        .map(|tenant| tenant.limits)
                        .unwrap_or_default();
                    let disk = limits
                        .max_disk
                        .map(|bytes| format!(", at most {} KiB", bytes >> 10))
                        .unwrap_or_default();
                    let rate = limits
                        .max_rate
                        .map(|calls| format!(", {calls} calls a minute"))
                        .unwrap_or_default();
                    lines.push(format!("{name}: {books} of {} books{disk}{rate}", limits.books()));
                    tenants.push(json!({ "name": name, "books": books, "maxBooks": limits.books(), "maxDisk": limits.max_disk, "maxRate": limits.max_rate }));
                }
                Ok(Outcome::done(lines.join("\n"), json!({ "tenants": tenants })))
            }
            Self::Remove { name, .. } if name == TenantId::default() => Err(Failure::new(
                Code::Forbidden,
                "the tenant default cannot be removed",
                "Revoke its tokens or clean its books.",
            )),
            Self::Remove { name, force } => {
                let caller = library.local_caller(name.clone(), "ctl")?;
                let count = library.book_ids(&caller)?.len();
                if count > 0 && !force {
                    return Err(Failure::new(
                        Code::Conflict,
                        format!("{name} has {count} books"),
                        "Add --force to move them to the trash.",
                    ));
                }
                let trash = library.remove_tenant(&caller)?;
                let kept = trash
                    .as_ref()
                    .map(|path| format!(" Its files are in {}.", path.display()))
                    .unwrap_or_default();
                let json = json!({ "removed": name, "trash": trash.map(|path| path.display().to_string()) });
                Ok(Outcome::done(format!("Removed {name} and revoked its tokens.{kept}"), json))
            }
        }
    }
}

impl TokenVerb {
    pub fn run(self, context: &Context) -> Result<Outcome> {
        let (library, caller) = context.session()?;
        match self {
            Self::Create { role, book, label, expires } => {
                let book = book.as_deref().map(parse_book_id).transpose()?;
                let grant = Grant {
                    book,
                    expires_at: expires,
                    ..Grant::new(caller.tenant().clone(), role, &one_line(&label))
                };
                let issued = library.accounts().create_token(&grant)?;
                let text = format!(
                    "{}\nThis {role} token of {} is shown only once. Its id is {}.",
                    issued.token, grant.tenant, issued.id
                );
                Ok(Outcome::done(text, issued))
            }
            Self::List => {
                let mut tokens = library.accounts().tokens()?;
                tokens.retain(|token| {
                    context.flags.tenant.as_ref().is_none_or(|tenant| *tenant == token.grant.tenant)
                });
                let lines = tokens.iter().map(|token| {
                    let Grant { tenant, role, label, book, expires_at } = &token.grant;
                    let book =
                        book.as_ref().map(|book| format!("  only {book}")).unwrap_or_default();
                    let until = expires_at.map(|at| format!("  until {at:.0}")).unwrap_or_default();
                    format!("{}  {tenant}  {role}{book}{until}  {label}\n", token.id)
                });
                let text = if tokens.is_empty() {
                    "There are no tokens.".to_owned()
                } else {
                    lines.collect()
                };
                Ok(Outcome::done(text, json!({ "tokens": tokens })))
            }
            Self::Revoke { id } => {
                // A whole token may be pasted, and is not repeated back.
                let id =
                    id.strip_prefix("wn_").and_then(|rest| rest.split('_').next()).unwrap_or(&id);
                if !library.accounts().revoke(id)? {
                    return Err(Failure::new(
                        Code::NotFound,
                        "no token has that id",
                        "webnovelctl token list shows the ids.",
                    ));
                }
                Ok(Outcome::done(format!("Revoked {id}."), json!({ "revoked": id })))
            }
        }
    }
}

fn role() -> impl TypedValueParser<Value = Role> {
    PossibleValuesParser::new(["owner", "writer", "reviewer", "reader"])
        .try_map(|role| role.parse::<Role>())
}

fn disk(text: &str) -> std::result::Result<i64, &'static str> {
    parse_size(text)
        .and_then(|bytes| bytes.try_into().ok())
        .ok_or("expected a size, such as 500MiB or 2GiB")
}

fn expiry(text: &str) -> std::result::Result<Timestamp, &'static str> {
    let after = |span: Span| ZonedDateTime::now().checked_add(span).ok();
    let local = |time: civil::DateTime| time.to_zoned_datetime(TimeZone::system()).ok();
    let zoned = text.parse().ok().and_then(after).or_else(|| text.parse().ok().and_then(local));
    let at = text.parse().ok().or(zoned.map(|zoned| zoned.timestamp()));
    at.filter(|at| *at > Timestamp::now())
        .ok_or("expected a duration such as 30d, or a future date such as 2030-01-31")
}
