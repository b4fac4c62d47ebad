//! The `tenant` verb.

use clap::Subcommand;
use serde_json::json;

use crate::accounts::Limits;
use crate::ctl::{Context, Failure, Outcome, Result};
use crate::library::{Caller, Code, Library};
use crate::settings::{parse_size, parse_tenant};
use crate::story::TenantId;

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

impl TenantVerb {
    pub fn run(self, context: &Context) -> Result<Outcome> {
        let library = context.library()?;
        match self {
            Self::Add { name, max_books, max_disk, max_rate } => {
                add(&library, &name, Limits { max_books, max_disk, max_rate })
            }
            Self::List => list(&library),
            Self::Remove { name, force } => remove(&library, &name, force),
        }
    }
}

fn add(library: &Library, name: &TenantId, limits: Limits) -> Result<Outcome> {
    library.accounts().add_tenant(name, limits)?;
    let text = format!(
        "The tenant {name} is ready. Give it a token: webnovelctl token create --tenant {name}"
    );
    Ok(Outcome::done(text, library.accounts().tenant(name)?))
}

fn list(library: &Library) -> Result<Outcome> {
    let (mut lines, mut tenants) = (Vec::new(), Vec::new());
    for name in library.tenant_ids()? {
        let books = library.book_ids(&Caller::local(name.clone(), "ctl"))?.len();
        let limits =
            library.accounts().tenant(&name)?.map(|tenant| tenant.limits).unwrap_or_default();
        let disk = limits
            .max_disk
            .map(|bytes| format!(", at most {} KiB", bytes >> 10))
            .unwrap_or_default();
        let rate =
            limits.max_rate.map(|calls| format!(", {calls} calls a minute")).unwrap_or_default();
        lines.push(format!("{name}: {books} of {} books{disk}{rate}", limits.books()));
        tenants.push(json!({
            "name": name,
            "books": books,
            "maxBooks": limits.books(),
            "maxDisk": limits.max_disk,
            "maxRate": limits.max_rate,
        }));
    }
    Ok(Outcome::done(lines.join("\n"), json!({ "tenants": tenants })))
}

fn remove(library: &Library, name: &TenantId, force: bool) -> Result<Outcome> {
    if *name == TenantId::default() {
        let hint = "Revoke its tokens or clean its books.";
        return Err(Failure::new(Code::Forbidden, "the tenant default cannot be removed", hint));
    }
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

fn disk(text: &str) -> std::result::Result<i64, &'static str> {
    parse_size(text)
        .and_then(|bytes| bytes.try_into().ok())
        .ok_or("expected a size, such as 500MiB or 2GiB")
}
