//! A library on disk as the front ends see it: the engine, and what concerns no single book.

mod backup;
mod removal;
mod sharing;

use std::path::{Path, PathBuf};

pub use crate::book::{
    BookStatus, CallContext, Code, Error, ProgressCallback, Reader, Result, Stage, Writer,
    parse_book_id,
};
pub use crate::rules::{Finding, Quote};
pub use crate::store::accounts::{Caller, LoggedCall, Outside, Role};

use crate::book::Engine;
use crate::features::impact;
use crate::settings::EmbedServer;
use crate::store::accounts::{self, Accounts, CallLog, Limits};
use crate::story::TenantId;

pub struct Library {
    pub engine: Engine,
    calls: CallLog,
}

impl Library {
    pub const PRIVATE: &str = Engine::PRIVATE;

    pub fn open(
        root: &Path,
        configured_token: Option<&str>,
    ) -> std::result::Result<Self, accounts::Error> {
        let engine = Engine::open(root, configured_token, impact::settled_by_hand_edit)?;
        Ok(Self { calls: CallLog::in_folder(&engine.root.join(Self::PRIVATE)), engine })
    }

    /// With no server, nothing leaves the machine.
    pub fn embedding(mut self, server: Option<EmbedServer>) -> Self {
        self.engine.set_embeddings_endpoint(server);
        self
    }

    pub fn root(&self) -> &Path {
        &self.engine.root
    }

    pub fn accounts(&self) -> &Accounts {
        &self.engine.accounts
    }

    pub fn calls(&self) -> &CallLog {
        &self.calls
    }

    pub fn foreign_books(&self) -> Vec<PathBuf> {
        crate::store::workspace::foreign_books(&self.engine.root)
    }

    /// Fails if a file cannot be made in the library, as when its disk is full, gone or read-only.
    pub fn probe(&self) -> std::io::Result<()> {
        [self.engine.root.clone(), self.private_folder()].iter().try_for_each(|folder| {
            std::io::Write::write_all(
                &mut tempfile::Builder::new().prefix(".health-").tempfile_in(folder)?,
                b"ok",
            )
        })
    }

    /// The owner of a tenant, for a program on this machine. A mistyped name must not make one.
    pub fn local_caller(
        &self,
        tenant: TenantId,
        program: &str,
    ) -> std::result::Result<Caller, accounts::Error> {
        if self.engine.accounts.tenant(&tenant)?.is_none() {
            // A folder that was copied in is a tenant too.
            if !self.engine.root.join(tenant.as_str()).is_dir() {
                return Err(accounts::Error::NoTenant(tenant));
            }
            self.engine.accounts.add_tenant(&tenant, Limits::default())?;
        }
        Ok(Caller::local(tenant, program))
    }

    pub fn private_folder(&self) -> PathBuf {
        self.engine.root.join(Self::PRIVATE)
    }
}
