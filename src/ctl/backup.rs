//! The `backup` and `restore` verbs.

use std::path::{Path, PathBuf};
use std::{fs, io};

use jiff::Timestamp;
use serde_json::json;

use super::{Context, Failure, Outcome, Result};
use crate::library::{Code, Library};

const PREFIX: &str = "webnovel-";
const SUFFIX: &str = ".tar.gz";

#[derive(clap::Args)]
pub struct Backup {
    /// A new file, or a folder to put a dated one in
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// In a folder, delete all but this many of the newest
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u32).range(1..))]
    keep: Option<u32>,
}

impl Backup {
    pub fn run(self, context: &Context) -> Result<Outcome> {
        refuse_one_tenant(context)?;
        // An empty backup of a mistyped root would push a good one out of `--keep`.
        if !context.settings.root.join(Library::PRIVATE).is_dir() {
            let message = format!("there is no library in {}", context.settings.root.display());
            return Err(Failure::new(Code::NotFound, message, "Check --root or WEBNOVEL_ROOT."));
        }
        if self.out.as_os_str().as_encoded_bytes().ends_with(b"/") {
            fs::create_dir_all(&self.out)?;
        }
        let dated = format!("{PREFIX}{}{SUFFIX}", Timestamp::now().strftime("%Y%m%dT%H%M%S%.3fZ"));
        let path = if self.out.is_dir() { self.out.join(dated) } else { self.out.clone() };
        if fs::symlink_metadata(&path).is_ok() {
            return Err(Failure::new(
                Code::Conflict,
                format!("{} exists", path.display()),
                "Name a new file, or a folder.",
            ));
        }
        let report = context.library()?.back_up(&path)?;
        if let Some(keep) = self.keep.filter(|_| self.out.is_dir()) {
            prune(&self.out, &path, keep as usize)?;
        }
        let links: String =
            report.skipped.iter().map(|link| format!("\nLeft out the link {link}.")).collect();
        let json = json!({ "path": path.to_string_lossy(), "books": report.books, "skipped": report.skipped });
        Ok(Outcome::done(
            format!("Backed up {} to {}.{links}", counted(report.books, "book"), path.display()),
            json,
        ))
    }
}

/// Whoever names a tenant does not expect the others' books to be in the archive.
fn refuse_one_tenant(context: &Context) -> Result<()> {
    let (message, hint) = (
        "a backup is of the whole library, and takes no --tenant",
        "Leave it out, or copy that tenant's folder.",
    );
    let refusal = Failure::new(Code::InvalidArguments, message, hint);
    context.flags.tenant.as_ref().map_or(Ok(()), |_| Err(refusal))
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Touches only files with a dated name, and never the one just made.
fn prune(folder: &Path, newest: &Path, keep: usize) -> io::Result<()> {
    let is_dated = |name: &str| {
        let date = name.strip_prefix(PREFIX).and_then(|rest| rest.strip_suffix(SUFFIX));
        date.is_some_and(|date| date.parse::<Timestamp>().is_ok())
    };
    let mut older =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    older.retain(|path| {
        path != newest && path.file_name().and_then(|name| name.to_str()).is_some_and(is_dated)
    });
    older.sort();
    older.iter().rev().skip(keep - 1).try_for_each(fs::remove_file)
}

pub fn restore(context: &Context, path: &Path) -> Result<Outcome> {
    refuse_one_tenant(context)?;
    let report = context.library()?.restore(path)?;
    let (books, tokens) = (counted(report.restored.len(), "book"), counted(report.tokens, "token"));
    let mut lines = vec![format!("Restored {books} and {tokens}.")];
    lines.extend(
        report
            .skipped
            .iter()
            .map(|book| format!("Left {book} as it is. To replace it, clean it first.")),
    );
    lines.extend(
        report
            .damaged
            .iter()
            .map(|book| format!("{book} was damaged when it was backed up; run doctor on it.")),
    );
    let succeeded =
        report.damaged.is_empty() && (report.skipped.is_empty() || !report.restored.is_empty());
    Ok(Outcome::done(lines.join("\n"), report).succeeding_if(succeeded))
}
