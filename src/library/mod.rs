//! A library on disk: the engine, and the operations that are not about a single book.

mod backup;
mod removal;
mod sharing;

use std::io::Write;
use std::path::{Path, PathBuf};

pub use crate::book::{
    BookStatus, CallContext, Code, Engine, Error, ProgressCallback, Reader, Result, Stage, Writer,
    parse_book_id,
};
pub use crate::store::accounts::{Caller, ExternalService, LoggedCall, Role};

use crate::features::impact;
use crate::settings::EmbedServer;
use crate::store::accounts::{self, Accounts, CallLog, Limits};
use crate::story::{BookId, TenantId};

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
        let engine = Engine::open(root, configured_token, impact::follow_hand_edit)?;
        Ok(Self { calls: CallLog::in_folder(&engine.root.join(Self::PRIVATE)), engine })
    }

    /// Sets the endpoint for search by meaning. With `None`, no text is sent anywhere.
    pub fn with_embeddings(mut self, server: Option<EmbedServer>) -> Self {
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

    /// Reads one book for a list of many, without waiting long if it is busy.
    ///
    /// Each book has its own notices and secrets, so it gets its own context.
    pub fn read_for_listing<T>(
        &self,
        caller: &Caller,
        id: &BookId,
        use_case: impl Fn(&Reader) -> Result<T>,
    ) -> (Result<T>, CallContext) {
        let mut context = CallContext::default();
        (self.engine.book(caller, id, &mut context).for_listing().read(use_case), context)
    }

    /// The folders in the library that hold webnovel-mcp books.
    pub fn foreign_books(&self) -> Vec<PathBuf> {
        crate::store::workspace::foreign_books(&self.engine.root)
    }

    /// Fails if a file cannot be made in the library, as when its disk is full, gone or read-only.
    pub fn check_writable(&self) -> std::io::Result<()> {
        for folder in [self.root(), &self.private_folder()] {
            tempfile::Builder::new().prefix(".health-").tempfile_in(folder)?.write_all(b"ok")?;
        }
        Ok(())
    }

    /// The tenant's owner, for a program on this machine. An unknown tenant is an error, so that a
    /// typo creates none.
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
