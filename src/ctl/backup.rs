//! The `backup` and `restore` verbs.

use std::path::{Path, PathBuf};
use std::{fs, io};

use jiff::Timestamp;
use serde_json::json;

use super::{Context, Failure, Outcome, Result};
use crate::library::{Code, Library};
use crate::mcp::in_english;

const PREFIX: &str = "webnovel-";
const SUFFIX: &str = ".tar.gz";
const NOT_SERVED: &str =
    "which is not a book. A book has a .webnovel folder, and a name of letters, digits, - and _.";
const REPAIR: &str =
    "It was backed up as it is, with its cache. Repair it with: webnovelctl doctor BOOK --repair";

#[derive(clap::Args)]
pub struct Backup {
    /// A new file, or a folder to put a dated one in
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// With a folder, delete all but this many of the newest archives; one with the last good copy
    /// of a book is always kept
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
            let message = format!("{} exists", path.display());
            return Err(Failure::new(Code::Conflict, message, "Name a new file, or a folder."));
        }
        let library = context.library()?;
        let report = library.back_up(&path)?;
        let mut lines =
            vec![format!("Backed up {} to {}.", counted(report.books, "book"), path.display())];
        lines.extend(
            report.others.iter().map(|name| format!("Also backed up {name}, {NOT_SERVED}")),
        );
        lines.extend(report.skipped.iter().map(|name| {
            format!("Left out {name}, which is a link, an archive, or a file outside the tenants' folders.")
        }));
        let mut damaged = Vec::new();
        for (name, error) in &report.damaged {
            let (problem, _) = in_english(error);
            lines.push(format!("DAMAGED: {name}: {problem} {REPAIR}"));
            damaged.push(json!({ "name": name, "problem": problem }));
        }
        for omission in &report.unread {
            lines.push(format!("NOT BACKED UP: {}: {}.", omission.name, omission.cause));
        }
        let spared = match self.keep.filter(|_| self.out.is_dir()) {
            Some(keep) if report.unread.is_empty() => {
                let older = older_archives(&self.out, &path)?;
                library.prune_backups(&path, &older, keep as usize - 1).map_err(|error| {
                    let Failure { message, hint, .. } = error.into();
                    let done = lines.join(" ");
                    Failure::new(Code::Storage, format!("{done} --keep failed: {message}"), hint)
                })?
            }
            Some(_) => {
                lines.push("No older archive was deleted, since this one is incomplete.".into());
                Vec::new()
            }
            None => Vec::new(),
        };
        lines.extend(spared.iter().map(|archive| {
            let (path, books) = (&archive.path, archive.books.join(", "));
            format!(
                "Kept {path}: it has the last good copy of {books}. In the new backup that is \
                 missing, damaged or has less history. Delete the archive once you no longer need it."
            )
        }));
        let is_whole = damaged.is_empty() && report.unread.is_empty();
        let json = json!({
            "path": path.to_string_lossy(),
            "books": report.books,
            "others": report.others,
            "skipped": report.skipped,
            "damaged": damaged,
            "unread": report.unread,
            "spared": spared,
        });
        Ok(Outcome::new(lines.join("\n"), json).succeeding_if(is_whole))
    }
}

/// Someone who passes `--tenant` would not expect other tenants' books in the archive.
fn refuse_one_tenant(context: &Context) -> Result<()> {
    if context.flags.tenant.is_none() {
        return Ok(());
    }
    let message = "a backup covers the whole library, so --tenant does not apply";
    Err(Failure::usage(message, "Leave it out, or copy that tenant's folder."))
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The files with a dated name, the newest first, without the one just made.
fn older_archives(folder: &Path, newest: &Path) -> io::Result<Vec<PathBuf>> {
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
    older.reverse();
    Ok(older)
}

pub fn restore(context: &Context, path: &Path) -> Result<Outcome> {
    refuse_one_tenant(context)?;
    let report = context.library()?.restore(path)?;
    let (books, tokens) = (counted(report.restored.len(), "book"), counted(report.tokens, "token"));
    let mut lines = vec![format!("Restored {books} and {tokens}.")];
    lines.extend(report.others.iter().map(|name| format!("Also restored {name}, {NOT_SERVED}")));
    lines.extend(report.skipped.iter().map(|book| {
        format!("Left {book} as it is. To replace it, clean it or move it away first.")
    }));
    for book in &report.damaged {
        lines.push(format!("{book} was damaged when it was backed up; run doctor on it."));
    }
    let has_added = !(report.restored.is_empty() && report.others.is_empty());
    let succeeded = report.damaged.is_empty() && (report.skipped.is_empty() || has_added);
    Ok(Outcome::new(lines.join("\n"), report).succeeding_if(succeeded))
}
