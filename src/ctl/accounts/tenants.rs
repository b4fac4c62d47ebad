//! The `tenant` verb.

use clap::Subcommand;
use clap::builder::BoolishValueParser;
use serde_json::json;
use strum::VariantArray;

use crate::ctl::{Context, Failure, Outcome, Result};
use crate::library::{Caller, Code, ExternalService, Library};
use crate::settings::{parse_size, parse_tenant};
use crate::store::accounts::Limits;
use crate::story::TenantId;

#[derive(Subcommand)]
pub enum TenantVerb {
    /// Add a tenant, or change its settings; a limit of 0 removes that limit
    Add {
        #[arg(value_parser = parse_tenant)]
        name: TenantId,
        /// The most books that it may have [default: 10000]
        #[arg(long, value_name = "COUNT")]
        max_books: Option<u32>,
        /// The most disk space that its books may use, such as 500MiB
        #[arg(long, value_name = "SIZE", value_parser = disk)]
        max_disk: Option<i64>,
        /// The most tool calls that it may make in a minute
        #[arg(long, value_name = "COUNT")]
        max_rate: Option<u32>,
        /// Send its text and queries to the embeddings endpoint [default: on for the default
        /// tenant, off for others]
        #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new())]
        embeddings: Option<bool>,
        /// Send phrases to the search server when a review asks for it [default: on]
        #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new())]
        plagiarism: Option<bool>,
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
            Self::Add { name, max_books, max_disk, max_rate, embeddings, plagiarism } => {
                library.accounts().add_tenant(&name, Limits { max_books, max_disk, max_rate })?;
                library.set_sharing(&Caller::local(name.clone(), "ctl"), embeddings, plagiarism)?;
                added(&library, &name)
            }
            Self::List => list(&library),
            Self::Remove { name, force } => remove(&library, &name, force),
        }
    }
}

fn added(library: &Library, name: &TenantId) -> Result<Outcome> {
    let text = format!(
        "The tenant {name} is ready, with {}. Give it a token: webnovelctl token create --tenant {name}",
        sharing(library, name)
    );
    let mut json = json!(library.accounts().tenant(name)?);
    for service in ExternalService::VARIANTS {
        json[service.as_str()] = library.engine.shares(name, *service).into();
    }
    Ok(Outcome::new(text, json))
}

fn sharing(library: &Library, name: &TenantId) -> String {
    let state = |service: &ExternalService| {
        format!("{service} {}", if library.engine.shares(name, *service) { "on" } else { "off" })
    };
    ExternalService::VARIANTS.iter().map(state).collect::<Vec<_>>().join(", ")
}

fn list(library: &Library) -> Result<Outcome> {
    let (mut lines, mut tenants) = (Vec::new(), Vec::new());
    for name in library.tenant_ids()? {
        let books = library.engine.book_ids(&Caller::local(name.clone(), "ctl"))?.len();
        let limits =
            library.accounts().tenant(&name)?.map(|tenant| tenant.limits).unwrap_or_default();
        let disk = limits.max_disk.map(|bytes| format!(", at most {} KiB", bytes >> 10));
        let rate = limits.max_rate.map(|calls| format!(", {calls} calls a minute"));
        let quotas: String = disk.into_iter().chain(rate).collect();
        let sharing = sharing(library, &name);
        lines.push(format!("{name}: {books} of {} books{quotas}, {sharing}", limits.books()));
        tenants.push(json!({
            "name": name,
            "books": books,
            "maxBooks": limits.books(),
            "maxDisk": limits.max_disk,
            "maxRate": limits.max_rate,
            "embeddings": library.engine.shares(&name, ExternalService::Embeddings),
            "plagiarism": library.engine.shares(&name, ExternalService::Plagiarism),
        }));
    }
    Ok(Outcome::new(lines.join("\n"), json!({ "tenants": tenants })))
}

fn remove(library: &Library, name: &TenantId, force: bool) -> Result<Outcome> {
    if *name == TenantId::default() {
        let hint = "You can revoke its tokens, or remove its books with webnovelctl clean.";
        return Err(Failure::new(Code::Forbidden, "the default tenant cannot be removed", hint));
    }
    let caller = library.local_caller(name.clone(), "ctl")?;
    let count = library.engine.book_ids(&caller)?.len();
    if count > 0 && !force {
        let hint = "Add --force to move them to the trash.";
        return Err(Failure::new(Code::Conflict, format!("{name} has {count} books"), hint));
    }
    let trash = library.remove_tenant(&caller)?.map(|path| path.display().to_string());
    let mut text = format!("Removed {name} and revoked its tokens.");
    text.extend(trash.as_ref().map(|path| format!(" Its files are in {path}.")));
    Ok(Outcome::new(text, json!({ "removed": name, "trash": trash })))
}

fn disk(text: &str) -> std::result::Result<i64, &'static str> {
    parse_size(text)
        .and_then(|bytes| bytes.try_into().ok())
        .ok_or("expected a size, such as 500MiB or 2GiB")
}
