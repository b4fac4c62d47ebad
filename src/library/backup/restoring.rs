//! Restoring from an archive whatever the library does not have.

use std::fs;
use std::path::Path;

use serde::Serialize;

use super::{path_text, verify};
use crate::book::{Cache, Code, Result};
use crate::library::Library;
use crate::msg;
use crate::store::accounts::Limits;
use crate::store::workspace::{Holdings, LIBRARY_OVERRIDES, library_overrides, unpack};

/// Each name is a path within the library, such as `tenant/bookId`.
#[derive(Default, Serialize)]
pub struct RestoreReport {
    pub restored: Vec<String>,
    /// Files and folders that were restored, and that the server does not serve as books.
    pub others: Vec<String>,
    /// Already in the library, and left as they are.
    pub skipped: Vec<String>,
    /// Restored as they were backed up, with a chain that does not verify.
    pub damaged: Vec<String>,
    pub tokens: usize,
}

impl Library {
    /// Verifies the whole archive first, then adds what the library does not have.
    pub fn restore(&self, path: &Path) -> Result<RestoreReport> {
        let staging =
            tempfile::Builder::new().prefix("restore-").tempdir_in(self.private_folder())?;
        unpack(path, staging.path(), |_| true).map_err(|error| {
            Code::Damaged.with_message(msg!("backup-unusable", cause = error.to_string()))
        })?;
        let mut report = RestoreReport {
            tokens: self.engine.accounts.add_missing_from(&staging.path().join(Self::PRIVATE))?,
            ..RestoreReport::default()
        };
        for (name, _) in library_overrides(staging.path()) {
            if fs::symlink_metadata(self.engine.root.join(&name)).is_err() {
                fs::create_dir_all(self.engine.root.join(LIBRARY_OVERRIDES))?;
                fs::rename(staging.path().join(&name), self.engine.root.join(&name))?;
            }
        }
        for holding in Holdings::of(staging.path())?.held {
            let name = path_text(&holding.name);
            let target = self.root().join(&holding.name);
            if fs::symlink_metadata(&target).is_ok() {
                report.skipped.push(name);
                continue;
            }
            if let Some(folder) = holding.book()
                && verify(&folder, Cache::snapshot(&folder)?.as_ref())?.damage.is_some()
            {
                report.damaged.push(name.clone());
            }
            match holding.served_as() {
                Some((tenant, _)) => {
                    self.engine.accounts.add_tenant(&tenant, Limits::default())?;
                    report.restored.push(name);
                }
                None => report.others.push(name),
            }
            holding.move_to(&target)?;
        }
        Ok(report)
    }
}
