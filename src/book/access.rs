//! Handing a use case its [`Reader`] or [`Writer`].
//!
//! Writers take turns. A reader takes the write lock only if it is free, and only to refresh the book:
//! to catch the cache up and adopt hand edits. Then it reads a snapshot, and holds no lock.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use parking_lot::MutexGuard;

use super::cache::Cache;
use super::open_books::{LOCK_TIMEOUT, Lease, OpenBook};
use super::{CallContext, Code, Engine, Error, Reader, Result, Writer, index};
use crate::msg;
use crate::platform::Lock;
use crate::store::accounts::Caller;
use crate::store::workspace::BookFolder;
use crate::story::{BookId, DocumentKey};

/// How long a reader waits for the write lock before it reads the book as it last stood.
const READER_TIMEOUT: Duration = Duration::from_millis(5);
/// Long enough for an everyday refresh, and short enough for a list of many books.
const LISTING_TIMEOUT: Duration = Duration::from_millis(30);

/// Which files are checked for hand edits before a use case runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Scan {
    /// For a use case that reports edits and does not adopt them.
    Nothing,
    /// Those that have changed according to the file watcher or a folder's modification time.
    Changed,
    /// For a use case that depends on the whole book. Even a reader waits for the write lock to scan.
    Everything,
}

/// A request for one book. Its use case may run twice: again if the cache turns out to be damaged,
/// or a file to have an edit that the scan missed. It never does once it has written.
pub struct Access<'a> {
    engine: &'a Engine,
    caller: &'a Caller,
    id: &'a BookId,
    context: &'a mut CallContext,
    scan: Scan,
    is_listing: bool,
}

impl Engine {
    pub fn book<'a>(
        &'a self,
        caller: &'a Caller,
        id: &'a BookId,
        context: &'a mut CallContext,
    ) -> Access<'a> {
        Access { engine: self, caller, id, context, scan: Scan::Changed, is_listing: false }
    }
}

impl Access<'_> {
    pub fn scanning(self, scan: Scan) -> Self {
        Self { scan, ..self }
    }

    /// Does not wait for a busy book: it reads what the cache last had, or else refuses as busy.
    pub fn for_listing(self) -> Self {
        Self { is_listing: true, ..self }
    }

    /// Runs `use_case` on a snapshot of the book, which has every write acknowledged so far.
    pub fn read<T>(self, use_case: impl Fn(&Reader) -> Result<T>) -> Result<T> {
        returning(|keep| self.run(&|call| call.read(&|book| use_case(book).map(keep))))
    }

    /// Runs `use_case` as the book's only writer.
    pub fn write<T>(self, use_case: impl Fn(&mut Writer) -> Result<T>) -> Result<T> {
        returning(|keep| self.run(&|call| call.write(&|book| use_case(book).map(keep))))
    }

    /// As [`Self::write`], for a book that may be too damaged to open as a [`Reader`].
    pub fn with_cache<T>(self, work: impl Fn(&BookFolder, &Cache) -> Result<T>) -> Result<T> {
        returning(|keep| {
            self.run(&|call| {
                let _lock = call.lock()?;
                let mut lease = call.open.lease();
                call.with_current_cache(&mut lease, &|cache, _| work(call.folder, cache).map(keep))
            })
        })
    }

    /// Replays the chain into a new cache while other calls go on, then swaps it in.
    pub fn rebuild_cache(self) -> Result<()> {
        self.run(&|call| {
            let scratch = call.folder.scratch()?;
            let replacement = scratch.path("replacement.sqlite");
            Cache::build(call.folder, &replacement)?;
            let _lock = call.lock()?;
            let _refreshing = call.open.refresh_lock.lock();
            call.open.close_idle();
            Cache::replace(call.folder, &replacement)?;
            // A background write can make this fail. Whatever is left is checked when the index opens.
            let _ = index::store(call.folder).remove();
            Ok(())
        })
    }

    fn run(self, work: &dyn Fn(&Call<'_>) -> Result<()>) -> Result<()> {
        let Self { engine, caller, id, context, scan, is_listing } = self;
        let folder = &engine.folder(caller, id)?;
        let open = engine.open.get(folder);
        let shared = RefCell::new(std::mem::take(context));
        let outcome = work(&Call {
            engine,
            caller,
            id,
            folder,
            context: &shared,
            open: &open,
            scan,
            is_listing,
        });
        *context = shared.into_inner();
        engine.open.release_memory();
        if let Some(indexer) = &engine.indexer
            && (context.has_written || context.has_searched)
        {
            indexer.request(folder, &open);
        }
        outcome
    }
}

/// Returns what `work` last passed to its argument. The code below thus need not be generic, and is
/// compiled once and not for each of a hundred use cases.
fn returning<T>(work: impl FnOnce(&dyn Fn(T)) -> Result<()>) -> Result<T> {
    let result = Cell::new(None);
    work(&|value| result.set(Some(value)))?;
    result.into_inner().ok_or_else(|| Code::Internal.with_message(msg!("internal-error")))
}

/// An [`Access`] whose book has been found.
pub struct Call<'a> {
    pub engine: &'a Engine,
    pub caller: &'a Caller,
    pub id: &'a BookId,
    pub folder: &'a BookFolder,
    pub context: &'a RefCell<CallContext>,
    pub open: &'a OpenBook,
    scan: Scan,
    is_listing: bool,
}

type WriteLock<'a> = (Lock, MutexGuard<'a, ()>);

impl<'a> Call<'a> {
    fn read(&self, use_case: &dyn Fn(&Reader) -> Result<()>) -> Result<()> {
        match self.read_snapshot(use_case) {
            // Only a holder of the write lock may replace the cache.
            Err(error) if error.code == Code::Cache || error.is_from_cache_disk() => {
                self.write(&|book| use_case(book))
            }
            Err(error) if error.code == Code::Busy && self.is_listing => {
                self.read_stale(use_case).map_err(|_| error)
            }
            outcome => outcome,
        }
    }

    /// Reads the cache as it is, though it may lag the chain.
    fn read_stale(&self, use_case: &dyn Fn(&Reader) -> Result<()>) -> Result<()> {
        let cache = Cache::snapshot(self.folder)?.ok_or_else(Error::busy)?;
        self.read_cache(&cache, use_case)?.0
    }

    /// Returns the use case's outcome, and the documents whose files it found changed.
    fn read_cache(
        &self,
        cache: &Cache,
        use_case: &dyn Fn(&Reader) -> Result<()>,
    ) -> Result<(Result<()>, Vec<DocumentKey>)> {
        let _snapshot = cache.db.begin_read()?;
        let book = Reader::open(self, cache)?;
        Ok((book.finish(use_case(&book)), book.changed_files.take()))
    }

    fn read_snapshot(&self, use_case: &dyn Fn(&Reader) -> Result<()>) -> Result<()> {
        let read_from = |lease: Lease<'_>| {
            self.read_cache(lease.cache.as_ref().ok_or_else(Error::busy)?, use_case)
        };
        let (outcome, changed_files) = read_from(self.lease_for_reading()?)?;
        if !changed_files.is_empty()
            && let Some(lock) = self.try_lock(READER_TIMEOUT)?
            && let (lease, true) = self.refresh(lock, &changed_files)?
        {
            return read_from(lease)?.0;
        }
        outcome
    }

    fn lease_for_reading(&self) -> Result<Lease<'a>> {
        // A copy of the book must have every hand edit, and whoever has the lock may not have looked.
        if self.scan == Scan::Everything {
            return Ok(self.refresh(self.lock()?, &[])?.0);
        }
        let wait_for_refresh =
            || self.open.refresh_lock.try_lock_for(self.timeout()).ok_or_else(Error::busy);
        drop(wait_for_refresh()?);
        if let Some(lock) = self.try_lock(READER_TIMEOUT)? {
            return Ok(self.refresh(lock, &[])?.0);
        }
        // A write is under way, and refreshed the book when it began.
        let no_refresh = wait_for_refresh()?;
        let mut lease = self.open.lease();
        if Cache::open_committed(&mut lease.cache, self.folder, *self.open.current_file.lock()) {
            return Ok(lease);
        }
        drop((lease, no_refresh));
        Ok(self.refresh(self.lock()?, &[])?.0)
    }

    /// Also returns whether one of `documents` had an edit to adopt.
    fn refresh(
        &self,
        _lock: WriteLock<'_>,
        documents: &[DocumentKey],
    ) -> Result<(Lease<'a>, bool)> {
        let mut lease = self.open.lease();
        let has_adopted = returning(|keep| {
            self.with_current_cache(&mut lease, &|cache, _refreshing| {
                Writer::refresh(self, cache, self.scan, documents)
                    .map(|(_, has_adopted)| keep(has_adopted))
            })
        })?;
        Ok((lease, has_adopted))
    }

    fn write(&self, use_case: &dyn Fn(&mut Writer) -> Result<()>) -> Result<()> {
        let _lock = self.lock()?;
        self.with_current_cache(&mut self.open.lease(), &|cache, refreshing| {
            let (book, _) = Writer::refresh(self, cache, self.scan, &[])?;
            drop(refreshing);
            book.run(use_case)
        })
    }

    fn timeout(&self) -> Duration {
        if self.is_listing { LISTING_TIMEOUT } else { LOCK_TIMEOUT }
    }

    fn lock(&self) -> Result<WriteLock<'a>> {
        self.try_lock(self.timeout())?.ok_or_else(Error::busy)
    }

    fn try_lock(&self, timeout: Duration) -> Result<Option<WriteLock<'a>>> {
        let Some(in_process) = self.open.write_lock.try_lock_for(timeout) else { return Ok(None) };
        let Some(file) = Lock::take(&self.folder.lock(), timeout)? else { return Ok(None) };
        // The book may have gone to the trash during the wait.
        if !self.folder.lock().exists() {
            let message = msg!("book-not-found", book = self.id.as_str());
            return Err(Code::BookNotFound.with_message(message));
        }
        Ok(Some((file, in_process)))
    }

    /// Catches the cache up and runs `work`, which is given the refresh lock to release. If the cache
    /// fails first, `work` gets a rebuilt one, or one in memory. The write lock must be held.
    fn with_current_cache(
        &self,
        Lease { cache: slot, .. }: &mut Lease<'_>,
        work: &dyn Fn(&mut Cache, MutexGuard<'_, ()>) -> Result<()>,
    ) -> Result<()> {
        let run = |cache: &mut Cache, refreshing| {
            *self.open.current_file.lock() = cache.undamaged_file();
            work(cache, refreshing).map_err(|error| self.after_failure(error))
        };
        let attempt = |slot: &mut Option<Cache>, refreshing| {
            *self.open.current_file.lock() = None;
            let cache = Cache::current(slot, self.folder, &mut self.context.borrow_mut().notices)?;
            run(cache, refreshing)
        };
        let error = match attempt(slot, self.open.refresh_lock.lock()) {
            Err(error) if !self.context.borrow().has_written => error,
            outcome => return outcome,
        };
        if error.code == Code::Cache {
            let refreshing = self.open.refresh_lock.lock();
            self.open.close_idle();
            Cache::discard_if_safe(slot, self.folder)?;
            tracing::warn!(book = %self.id, "rebuilding the cache");
            self.context.borrow_mut().notices.push(error.message);
            attempt(slot, refreshing)
        } else if error.is_from_cache_disk() {
            let refreshing = self.open.refresh_lock.lock();
            *slot = None;
            let in_memory = Cache::in_memory(self.folder, &mut self.context.borrow_mut().notices);
            // With a damaged chain, the cache on disk knows more than a replay does.
            let Some(cache) = in_memory.ok().filter(|cache| cache.damage().is_none()) else {
                return Err(error);
            };
            self.context.borrow_mut().notices.push(error.message);
            run(slot.insert(cache), refreshing)
        } else {
            Err(error)
        }
    }

    fn after_failure(&self, error: Error) -> Error {
        if !matches!(error.code, Code::Cache | Code::Storage) {
            return error;
        }
        // The edits that the watcher handed over may not have been adopted.
        self.engine.file_watcher.reset();
        // The chain may have an entry that the cache lacks.
        *self.open.current_file.lock() = None;
        match self.context.borrow().has_written {
            true => Error { details: vec![msg!("recorded-all-the-same")], ..error },
            false => error,
        }
    }
}
