//! The use cases. This is the only module that coordinates the stores.

mod backup;
mod book;
mod briefing;
mod browsing;
mod circumstances;
mod commit;
mod conflicts;
mod declare;
mod describe;
mod design;
mod divergence;
mod divisions;
mod doctor;
mod evidence;
mod files;
mod fork;
mod gate;
mod guide;
mod history;
mod impact;
mod init;
mod judging;
mod locks;
mod memory;
mod options;
mod outline;
mod pacing;
mod places;
mod query;
mod quota;
mod recovery;
mod refusal;
mod removal;
mod repair;
mod reviewing;
mod revise;
mod search;
mod sharing;
mod status;
mod transfer;
mod veil;
mod views;
mod visiting;
mod workflow;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use book::{Book, BookStatus, CallContext, Stage, Watcher};
pub use briefing::{Briefing, Due, Extract};
pub use browsing::*;
pub use commit::{Commit, Committed, WaiverRequest};
pub use design::Designed;
pub use doctor::{Diagnosis, Problem};
pub use gate::Proposal;
pub use guide::library_guide;
pub use history::{Comparison, FileDigest, LogView, Pick, RevisionView};
pub use init::{Initialised, Setup, id_from};
pub use memory::Lesson;
pub use outline::{Listed, Target, Write, Written};
pub use pacing::{PacingReport, StrandView};
pub use query::Snapshot;
pub use refusal::{Code, Error, Result};
pub use repair::Repair;
pub use reviewing::{Recurring, Review, Reviewed};
pub use revise::{Revise, Revised};
pub use search::{Hit, Hits, Meaning, Search};
pub use status::{Progress, StatusReport};
pub use transfer::{
    Export, Import, ImportOutcome, Imported, ImportedChapter, LINK_MINUTES, Pending,
};
pub use veil::Redactor;
pub use views::*;
pub use workflow::{Aim, Judged, Material, Phase, Settled, Step, Substance, Task, stage_label};

pub use crate::rules::{Finding, Quote};
pub use crate::store::accounts::{Caller, LoggedCall, Outside, Role};

use crate::msg;
use crate::store::accounts::{self, Accounts, CallLog, Limits};
use crate::store::workspace::{BookFolder, FileWatcher, Located, TenantDir};
use crate::story::{BookId, Change, Entry, Operation, TenantId};
use crate::text::{near_matches, shorten};
use visiting::{Handle, OpenBooks, OpenMode, busy, lock};

/// The most characters in one chapter, outline or setting.
pub const MAX_TEXT_LEN: usize = 200_000;
/// The most facts that one commit may declare.
pub const MAX_FACTS: usize = 5_000;

pub struct Library {
    root: PathBuf,
    accounts: Accounts,
    calls: CallLog,
    usage: quota::Usage,
    open: OpenBooks,
    file_watcher: FileWatcher,
    embedding: Option<Arc<search::Embedding>>,
    upkeep: Option<search::BackgroundIndexer>,
}

impl Library {
    /// The folder in the root for what belongs to no tenant.
    pub const PRIVATE: &str = ".server";

    pub fn open(
        root: &Path,
        configured_token: Option<&str>,
    ) -> std::result::Result<Self, accounts::Error> {
        std::fs::create_dir_all(root)?;
        let root = root.canonicalize()?;
        let accounts = Accounts::open(&root.join(Self::PRIVATE), configured_token)?;
        let (calls, usage) =
            (CallLog::in_folder(&root.join(Self::PRIVATE)), quota::Usage::default());
        let (open, file_watcher) = (OpenBooks::default(), FileWatcher::default());
        Ok(Self { root, accounts, calls, usage, open, file_watcher, embedding: None, upkeep: None })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn accounts(&self) -> &Accounts {
        &self.accounts
    }

    pub fn calls(&self) -> &CallLog {
        &self.calls
    }

    pub fn foreign_books(&self) -> Vec<PathBuf> {
        crate::store::workspace::foreign_books(&self.root)
    }

    pub fn open_books(&self) -> usize {
        self.open.count()
    }

    /// Fails if a file cannot be made in the library, as when its disk is full, gone or read-only.
    pub fn probe(&self) -> std::io::Result<()> {
        [self.root.clone(), self.private_folder()].iter().try_for_each(|folder| {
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
        if self.accounts.tenant(&tenant)?.is_none() {
            // A folder that was copied in is a tenant too.
            if !self.root.join(tenant.as_str()).is_dir() {
                return Err(accounts::Error::NoTenant(tenant));
            }
            self.accounts.add_tenant(&tenant, Limits::default())?;
        }
        Ok(Caller::local(tenant, program))
    }

    pub fn book_ids(&self, caller: &Caller) -> Result<Vec<BookId>> {
        self.reachable(caller, usize::MAX)
    }

    fn reachable(&self, caller: &Caller, limit: usize) -> Result<Vec<BookId>> {
        match caller.only_book() {
            Some(id) => Ok(self.locate(caller, id)?.map(|_| id.clone()).into_iter().collect()),
            None => Ok(self.shelf(caller).books(limit)?),
        }
    }

    pub fn private_folder(&self) -> PathBuf {
        self.root.join(Self::PRIVATE)
    }

    pub fn chosen_book(&self, caller: &Caller) -> Result<Option<BookId>> {
        Ok(self.accounts.chosen_book(caller)?)
    }

    pub fn choose_book(&self, caller: &Caller, id: &BookId) -> Result<()> {
        self.folder(caller, id)?;
        Ok(self.accounts.choose_book(caller, id)?)
    }

    /// The book that a call means: the one it names, else the one chosen, else the only one.
    pub fn resolve(&self, caller: &Caller, named: Option<&str>) -> Result<BookId> {
        if let Some(name) = named {
            return parse_book_id(name);
        }
        if let Some(chosen) = caller.only_book().cloned().or(self.chosen_book(caller)?) {
            return Ok(chosen);
        }
        let mut books = self.reachable(caller, 10)?;
        match books.len() {
            0 => Err(Code::BookNotFound.with_message(msg!("no-books"))),
            1 => Ok(books.remove(0)),
            _ => {
                let books: Vec<&str> = books.iter().map(BookId::as_str).collect();
                Err(Code::InvalidArguments.with_message(msg!("which-book", books = books)))
            }
        }
    }

    fn shelf(&self, caller: &Caller) -> TenantDir {
        TenantDir::new(&self.root, caller.tenant())
    }

    /// `None` if there is no such book, or the caller's token is for another.
    fn locate(&self, caller: &Caller, id: &BookId) -> Result<Option<BookFolder>> {
        if caller.only_book().is_some_and(|only| only != id) {
            return Ok(None);
        }
        match self.shelf(caller).locate(id)? {
            Located::Book(folder) => Ok(Some(folder)),
            Located::Missing => Ok(None),
            Located::Escapes => {
                Err(Code::Forbidden.with_message(msg!("book-escapes", book = id.as_str())))
            }
        }
    }

    fn folder(&self, caller: &Caller, id: &BookId) -> Result<BookFolder> {
        if let Some(folder) = self.locate(caller, id)? {
            return Ok(folder);
        }
        let books = self.reachable(caller, 1000)?;
        let error = Code::BookNotFound.with_message(msg!("book-not-found", book = id.as_str()));
        Err(error.suggesting(near_matches(id.as_str(), books.iter().map(BookId::as_str))))
    }
}

pub fn parse_book_id(name: &str) -> Result<BookId> {
    BookId::parse(name).ok_or_else(|| {
        Code::InvalidArguments.with_message(msg!("bad-book-id", book = shorten(name, 80)))
    })
}

/// What `caller` does now.
fn signed(caller: &Caller, operation: Operation, changes: Vec<Change>) -> Entry {
    Entry::new(jiff::Timestamp::now(), caller.token(), operation, changes)
}

fn require(caller: &Caller, needed: Role) -> Result<()> {
    if caller.role() >= needed {
        return Ok(());
    }
    Err(Code::Forbidden.with_message(msg!(
        "role-too-low",
        role = caller.role().as_str(),
        needed = needed.as_str()
    )))
}
