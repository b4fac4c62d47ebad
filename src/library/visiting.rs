//! Giving one call at a time the use of a book, and keeping a bounded number of books open.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use lru::LruCache;
use parking_lot::Mutex;

use super::recovery::Cache;
use super::{Book, CallContext, Caller, Code, Error, Library, Result, search};
use crate::msg;
use crate::platform::Lock;
use crate::store::workspace::BookFolder;
use crate::story::BookId;

const OPEN_BOOKS: NonZeroUsize = NonZeroUsize::new(64).unwrap();
/// Only the books used last keep cached pages and compiled statements between calls.
const WARM_BOOKS: usize = 16;
const LOCK_TIMEOUT: Duration = Duration::from_secs(30);
/// Long enough for an everyday call to end, and short enough for a list of many books.
const GLANCE_TIMEOUT: Duration = Duration::from_millis(30);

#[derive(Clone, Copy, PartialEq)]
pub enum OpenMode {
    /// Files that the author added, renamed or removed are dealt with first.
    Usual,
    /// They are left for the use case to report.
    Inspection,
    Rebuild,
    /// As usual, but it does not wait for a book that is busy.
    Glance,
}

/// Its lock queues this process's calls on one book; the file lock keeps out the rest.
pub type Handle = Mutex<Option<Cache>>;

pub struct OpenBooks(Mutex<LruCache<BookFolder, Arc<Handle>>>);

impl Default for OpenBooks {
    fn default() -> Self {
        Self(Mutex::new(LruCache::new(OPEN_BOOKS)))
    }
}

impl OpenBooks {
    pub fn count(&self) -> usize {
        self.0.lock().len()
    }

    pub fn close(&self, folder: &BookFolder) {
        let _closing = self.0.lock().pop(folder);
    }

    fn handle(&self, folder: &BookFolder) -> Arc<Handle> {
        let mut open = self.0.lock();
        if let Some(handle) = open.get(folder) {
            return Arc::clone(handle);
        }
        let handle = Arc::default();
        let _closing = open.push(folder.clone(), Arc::clone(&handle));
        // Closing a book syncs its cache, for which no other book should wait.
        drop(open);
        handle
    }

    /// A book that is in use is left for the next time.
    fn cool_the_rest(&self) {
        let rest: Vec<_> =
            self.0.lock().iter().skip(WARM_BOOKS).map(|(_, handle)| Arc::clone(handle)).collect();
        for handle in rest {
            if let Some(Some(cache)) = handle.try_lock().as_deref() {
                cache.db.release_memory();
            }
        }
    }
}

impl Library {
    /// Runs a use case with sole use of a book whose cache is current.
    ///
    /// It runs a second time if the cache turns out to be damaged before anything was written.
    pub fn with_book<T>(
        &self,
        caller: &Caller,
        id: &BookId,
        report: &mut CallContext,
        use_case: impl Fn(&mut Book<'_>) -> Result<T>,
    ) -> Result<T> {
        self.visit(caller, id, report, OpenMode::Usual, use_case)
    }

    /// Runs a use case that only reads, without waiting: a busy book is read as it stood before the
    /// call that holds it.
    pub fn glance<T>(
        &self,
        caller: &Caller,
        id: &BookId,
        report: &mut CallContext,
        use_case: impl Fn(&mut Book<'_>) -> Result<T>,
    ) -> Result<T> {
        match self.visit(caller, id, report, OpenMode::Glance, &use_case) {
            Err(error) if error.code == Code::Busy => {
                let folder = self.folder(caller, id)?;
                let mut cache = Cache::snapshot(&folder)?.ok_or_else(busy)?;
                let book = Book::open(self, id, caller, &folder, &mut cache, report);
                book.and_then(|book| book.run_read_only(use_case)).map_err(|_| error)
            }
            outcome => outcome,
        }
    }

    pub(super) fn visit<T>(
        &self,
        caller: &Caller,
        id: &BookId,
        report: &mut CallContext,
        visit: OpenMode,
        use_case: impl Fn(&mut Book<'_>) -> Result<T>,
    ) -> Result<T> {
        self.hold(caller, id, report, visit, |folder, cache, report| {
            Book::open(self, id, caller, folder, cache, report)?.run(visit, &use_case)
        })
    }

    /// As [`Self::visit`], for work on a book of which nothing may be readable.
    pub(super) fn hold<T>(
        &self,
        caller: &Caller,
        id: &BookId,
        report: &mut CallContext,
        visit: OpenMode,
        work: impl Fn(&BookFolder, &mut Cache, &mut CallContext) -> Result<T>,
    ) -> Result<T> {
        let folder = self.folder(caller, id)?;
        let handle = self.open.handle(&folder);
        let timeout = if visit == OpenMode::Glance { GLANCE_TIMEOUT } else { LOCK_TIMEOUT };
        let mut cache = handle.try_lock_for(timeout).ok_or_else(busy)?;
        let _lock = Lock::take(&folder.lock(), timeout)?.ok_or_else(busy)?;
        // It may have gone to the trash during the wait.
        if !folder.lock().exists() {
            return Err(Code::BookNotFound.with_message(msg!("book-not-found", book = id.as_str())));
        }
        if visit == OpenMode::Rebuild {
            Cache::discard(&mut cache, &folder)?;
            // A write in the background may be in the way. What that leaves is checked on opening.
            let _ = search::store(&folder).remove();
        }
        let run = |cache: &mut Cache, report: &mut CallContext| {
            work(&folder, cache, report).map_err(|error| {
                if !is_storage_failure(&error) {
                    return error;
                }
                // The edits that the watcher handed over may not have been taken in.
                self.file_watcher.reset();
                match report.wrote {
                    true => Error { details: vec![msg!("recorded-all-the-same")], ..error },
                    false => error,
                }
            })
        };
        let attempt = |cache: &mut Option<Cache>, report: &mut CallContext| {
            run(Cache::current(cache, &folder, &mut report.notices)?, report)
        };
        let outcome = match attempt(&mut cache, report) {
            Err(error) if error.code == Code::Cache && !report.wrote => {
                Cache::discard_if_safe(&mut cache, &folder)?;
                tracing::warn!(book = %id, "rebuilding the cache");
                report.notices.push(error.message);
                attempt(&mut cache, report)
            }
            Err(error) if error.is_from_cache_disk() && !report.wrote => {
                *cache = None;
                let in_memory = Cache::in_memory(&folder, &mut report.notices);
                // With a damaged chain, the cache on disk knows more than a replay does.
                let in_memory = in_memory.ok().filter(|cache| cache.damage().is_none());
                let in_memory = cache.insert(in_memory.ok_or_else(|| error.clone())?);
                report.notices.push(error.message);
                run(in_memory, report)
            }
            outcome => outcome,
        };
        self.open.cool_the_rest();
        if let Some(upkeep) = self.upkeep.as_ref().filter(|_| report.wrote || report.searched) {
            upkeep.request(&folder, &handle);
        }
        outcome
    }
}

fn is_storage_failure(error: &Error) -> bool {
    matches!(error.code, Code::Cache | Code::Storage)
}

pub fn busy() -> Error {
    Code::Busy.with_message(msg!("book-busy"))
}

pub fn lock(folder: &BookFolder) -> Result<Lock> {
    Lock::take(&folder.lock(), LOCK_TIMEOUT)?.ok_or_else(busy)
}
