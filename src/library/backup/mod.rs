//! Backing the whole library up into one archive.

mod restoring;
mod retention;

use std::path::Path;

use serde::Serialize;

use super::Library;
use crate::book::{CACHE_FILE, Cache, Code, Error, Result, damaged, lock_folder, newer};
use crate::store::accounts::Accounts;
use crate::store::chain::{Chain, Damage, Fault, Step};
use crate::store::workspace::{
    Archive, BookFolder, Holding, Holdings, Unread, library_overrides, tenant_folders,
};
use crate::story::TenantId;

/// SQLite's write-ahead log, which has the cache's latest entries.
const CACHE_LOG: &str = "projection.sqlite-wal";

/// Each name is a path within the library.
#[derive(Default)]
pub struct BackupReport {
    pub books: usize,
    /// Folders in the archive that the server does not serve as books.
    pub others: Vec<String>,
    /// Symbolic links, and files that are not part of a library.
    pub skipped: Vec<String>,
    /// Books in the archive whose chain does not verify.
    pub damaged: Vec<(String, Error)>,
    pub unread: Vec<Omission>,
}

/// What should be in the archive and is not.
#[derive(Serialize)]
pub struct Omission {
    pub name: String,
    pub cause: String,
}

impl From<Unread> for Omission {
    fn from(Unread { name, cause }: Unread) -> Self {
        Self { name: path_text(&name), cause }
    }
}

/// A book's chain, compared with its cache.
struct Verification {
    damage: Option<Error>,
    /// Whether the cache has an entry that the chain lacks.
    is_cache_ahead: bool,
}

impl Library {
    /// Every tenant, whether it has an account, a folder or both.
    pub fn tenant_ids(&self) -> Result<Vec<TenantId>> {
        let mut tenants = tenant_folders(&self.engine.root)?;
        tenants.extend(self.engine.accounts.tenants()?.into_iter().map(|tenant| tenant.name));
        tenants.sort();
        tenants.dedup();
        Ok(tenants)
    }

    /// Locks each book while it is verified and copied, so the copy is consistent and other books
    /// stay free.
    ///
    /// A book that is damaged or unreadable is reported, and the others are still backed up.
    pub fn back_up(&self, path: &Path) -> Result<BackupReport> {
        let Holdings { held, left_out, unread } = Holdings::of(&self.engine.root)?;
        let mut archive = Archive::create(path)?;
        let mut report = BackupReport::default();
        let scratch = tempfile::tempdir_in(self.private_folder())?;
        self.engine.accounts.copy_to(scratch.path())?;
        archive.add_file(
            &scratch.path().join(Accounts::FILE),
            &Path::new(Self::PRIVATE).join(Accounts::FILE),
        )?;
        for (name, text) in library_overrides(&self.engine.root) {
            match text {
                Some(_) => archive.add_file(&self.engine.root.join(&name), Path::new(&name))?,
                None => report.skipped.push(name),
            }
        }
        for holding in &held {
            add(&mut archive, holding, &mut report)?;
        }
        let omitted = archive.finish()?;
        report.skipped.extend(left_out.iter().chain(&omitted.left_out).map(|name| path_text(name)));
        report.unread.extend(unread.into_iter().chain(omitted.unread).map(Omission::from));
        Ok(report)
    }
}

fn add(archive: &mut Archive, holding: &Holding, report: &mut BackupReport) -> Result<()> {
    let name = path_text(&holding.name);
    let book = holding.book();
    let is_served = holding.served_as().is_some();
    let _lock = match book.as_ref().filter(|_| is_served).map(lock_folder).transpose() {
        Ok(lock) => lock,
        Err(error) => {
            let is_busy = error.code == Code::Busy;
            let cause = if is_busy { "it was busy for too long" } else { "it cannot be locked" };
            report.unread.push(Omission { name, cause: cause.to_owned() });
            return Ok(());
        }
    };
    if is_served {
        report.books += 1;
    } else if holding.is_visible_folder() {
        report.others.push(name.clone());
    }
    let Some(folder) = book else { return Ok(archive.add_holding(holding)?) };
    // Keeping the cache open stops a server from merging its log into the file during the copy.
    let cache = Cache::snapshot(&folder).ok().flatten();
    let verified = verify(&folder, cache.as_ref()).and_then(|verified| {
        // Two histories that git has merged are not damage. Separate them, as any call would.
        let was_merged = verified.damage.is_some()
            && is_served
            && Chain::at(folder.chain()).separate_histories()?;
        if was_merged { verify(&folder, cache.as_ref()) } else { Ok(verified) }
    });
    let verified = verified
        .unwrap_or_else(|error| Verification { damage: Some(error), is_cache_ahead: false });
    archive.add_holding(holding)?;
    // The cache may be the only sound copy of some entries, and a repair needs it.
    if verified.damage.is_some() || verified.is_cache_ahead {
        for file in [CACHE_FILE, CACHE_LOG] {
            archive.add_from(holding, &folder.cache().join(file))?;
        }
    }
    report.damaged.extend(verified.damage.map(|damage| (name, damage)));
    Ok(())
}

fn verify(folder: &BookFolder, cache: Option<&Cache>) -> Result<Verification> {
    let mut unseen_cache_head =
        cache.and_then(|cache| cache.db.applied().ok()?).map(|(_, hash)| hash);
    let chain = Chain::at(folder.chain());
    let mut reader = chain.read()?;
    let damage = loop {
        match reader.step()? {
            Step::Entry(_, head) => {
                unseen_cache_head =
                    unseen_cache_head.filter(|hash| head.hash.as_ref() != Some(hash))
            }
            Step::End | Step::Unterminated(_) => break None,
            // A crash leaves a torn entry too, but never one that the cache has.
            Step::Torn(_, damage) => break unseen_cache_head.is_some().then(|| damaged(&damage)),
            Step::Damaged(Damage { fault: Fault::NewerFormat(format), .. }) => {
                break Some(newer(format));
            }
            Step::Damaged(damage) => break Some(damaged(&damage)),
        }
    };
    Ok(Verification { damage, is_cache_ahead: unseen_cache_head.is_some() })
}

fn path_text(name: &Path) -> String {
    name.display().to_string()
}
