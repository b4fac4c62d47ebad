//! The whole library as one archive, and back.

use std::fs;
use std::path::Path;

use serde::Serialize;

use super::{Caller, Code, Library, Result};
use crate::accounts::{Accounts, Limits};
use crate::chain::{Chain, Step};
use crate::msg;
use crate::story::TenantId;
use crate::workspace::{
    Archive, LIBRARY_OVERRIDES, Located, Shelf, library_overrides, tenant_folders, unpack,
};

#[derive(Default, Serialize)]
pub struct BackedUp {
    pub books: usize,
    /// Links, which are never followed.
    pub skipped: Vec<String>,
}

/// Books are named as `tenant/bookId`.
#[derive(Default, Serialize)]
pub struct Restored {
    pub restored: Vec<String>,
    /// Already in the library, and left as they are.
    pub skipped: Vec<String>,
    /// Restored as they were backed up, with a chain that does not verify.
    pub damaged: Vec<String>,
    pub tokens: usize,
}

impl Library {
    /// Every tenant, whether it has an account, a folder or both.
    pub fn tenant_ids(&self) -> Result<Vec<TenantId>> {
        let mut tenants = tenant_folders(&self.root)?;
        tenants.extend(self.accounts.tenants()?.into_iter().map(|tenant| tenant.name));
        tenants.sort();
        tenants.dedup();
        Ok(tenants)
    }

    /// Each book is read under its lock, so it is whole, and only its own authors wait.
    pub fn back_up(&self, path: &Path) -> Result<BackedUp> {
        let (mut archive, mut report) = (Archive::create(path)?, BackedUp::default());
        let scratch = tempfile::tempdir_in(self.private_folder())?;
        self.accounts.copy_to(scratch.path())?;
        archive.add_file(
            &scratch.path().join(Accounts::FILE),
            &Path::new(Self::PRIVATE).join(Accounts::FILE),
        )?;
        for (name, text) in library_overrides(&self.root) {
            match text {
                Some(_) => archive.add_file(&self.root.join(&name), Path::new(&name))?,
                None => report.skipped.push(name),
            }
        }
        for tenant in self.tenant_ids()? {
            let caller = Caller::local(tenant.clone(), "backup");
            for id in self.book_ids(&caller)? {
                let name = Path::new(tenant.as_str()).join(id.as_str());
                let Located::Book(folder) = self.shelf(&caller).locate(&id)? else {
                    report.skipped.push(name.display().to_string());
                    continue;
                };
                let _lock = super::lock(&folder)?;
                report.skipped.extend(archive.add_book(&folder, &name)?);
                report.books += 1;
            }
        }
        archive.finish()?;
        Ok(report)
    }

    /// Verifies the whole archive first, then adds what the library does not have.
    pub fn restore(&self, path: &Path) -> Result<Restored> {
        let staging =
            tempfile::Builder::new().prefix("restore-").tempdir_in(self.private_folder())?;
        unpack(path, staging.path()).map_err(|error| {
            Code::Damaged.because(msg!("backup-unusable", cause = error.to_string()))
        })?;
        let mut report = Restored {
            tokens: self.accounts.add_missing_from(&staging.path().join(Self::PRIVATE))?,
            ..Restored::default()
        };
        for (name, _) in library_overrides(staging.path()) {
            if fs::symlink_metadata(self.root.join(&name)).is_err() {
                fs::create_dir_all(self.root.join(LIBRARY_OVERRIDES))?;
                fs::rename(staging.path().join(&name), self.root.join(&name))?;
            }
        }
        for tenant in tenant_folders(staging.path())? {
            self.accounts.add_tenant(&tenant, Limits::default())?;
            let shelf = Shelf::new(staging.path(), &tenant);
            for id in shelf.books(usize::MAX)? {
                let (name, target) =
                    (format!("{tenant}/{id}"), self.root.join(tenant.as_str()).join(id.as_str()));
                let Located::Book(folder) = shelf.locate(&id)? else { continue };
                if fs::symlink_metadata(&target).is_ok() {
                    report.skipped.push(name);
                    continue;
                }
                let is_damaged = matches!(Chain::at(folder.chain()).end()?, Step::Damaged(_));
                report.damaged.extend(is_damaged.then(|| name.clone()));
                folder.move_to(&target)?;
                report.restored.push(name);
            }
        }
        Ok(report)
    }
}
