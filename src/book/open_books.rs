//! The books that are open, with their locks and their idle connections.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use lru::LruCache;
use parking_lot::Mutex;

use super::cache::{Cache, FileId};
use super::{Error, Result};
use crate::platform::Lock;
use crate::store::workspace::BookFolder;

const MAX_OPEN_BOOKS: NonZeroUsize = NonZeroUsize::new(96).unwrap();
/// Only the books used last keep cached pages between calls.
const MAX_WARM_BOOKS: usize = 16;
/// Per book. More calls than this at once each open a connection, and close it again.
const MAX_IDLE_CACHES: usize = 2;
const INDEXER_TIMEOUT: Duration = Duration::from_millis(100);
pub const LOCK_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct OpenBook {
    /// Queues this process's writers. The file lock keeps out those of other processes.
    pub write_lock: Mutex<()>,
    /// A writer holds it while it catches the cache up and adopts hand edits. Readers wait for that.
    pub refresh_lock: Mutex<()>,
    /// The cache file that the last refresh left current, unless the book was damaged.
    pub current_file: Mutex<Option<FileId>>,
    /// A call takes the last, so that calls in a row share one warm connection.
    pub idle: Mutex<Vec<Cache>>,
    /// The background indexer holds it while it borrows a connection.
    pub indexing: Mutex<()>,
}

/// One call's connection to the cache. It goes back to its book when dropped.
pub struct Lease<'a> {
    book: &'a OpenBook,
    /// `None` until one is opened.
    pub cache: Option<Cache>,
}

impl OpenBook {
    pub fn lease(&self) -> Lease<'_> {
        // The indexer is usually done sooner than another connection would be open and warm.
        let _not_indexing = self.indexing.try_lock_for(INDEXER_TIMEOUT);
        self.lease_at_once()
    }

    pub fn lease_at_once(&self) -> Lease<'_> {
        Lease { book: self, cache: self.idle.lock().pop() }
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        let mut idle = self.book.idle.lock();
        idle.extend(self.cache.take());
        // A connection that knows of stale files must do the next refresh. Otherwise one with a search
        // index is preferred, since that takes long to open.
        idle.sort_by_key(|cache| {
            (!cache.stale_files.documents.is_empty(), cache.index.borrow().is_some())
        });
        let _closing = (idle.len() > MAX_IDLE_CACHES).then(|| idle.remove(0));
        drop(idle);
    }
}

pub struct OpenBooks(Mutex<LruCache<BookFolder, Arc<OpenBook>>>);

impl Default for OpenBooks {
    fn default() -> Self {
        Self(Mutex::new(LruCache::new(MAX_OPEN_BOOKS)))
    }
}

impl OpenBooks {
    pub fn count(&self) -> usize {
        self.0.lock().len()
    }

    pub fn close(&self, folder: &BookFolder) {
        let _closing = self.0.lock().pop(folder);
    }

    pub fn get(&self, folder: &BookFolder) -> Arc<OpenBook> {
        let mut open = self.0.lock();
        if let Some(book) = open.get(folder) {
            return Arc::clone(book);
        }
        let book = Arc::default();
        let _closing = open.push(folder.clone(), Arc::clone(&book));
        // Closing a book syncs its cache, for which no other book should wait.
        drop(open);
        book
    }

    /// Frees the memory of the books that were not used lately.
    pub fn release_memory(&self) {
        let cold: Vec<_> =
            self.0.lock().iter().skip(MAX_WARM_BOOKS).map(|(_, book)| Arc::clone(book)).collect();
        for idle in cold.iter().filter_map(|book| book.idle.try_lock()) {
            idle.iter().for_each(|cache| cache.db.release_memory());
        }
    }
}

/// Keeps every writer out of a book without opening it, as for copying or moving its folder.
pub fn lock_folder(folder: &BookFolder) -> Result<Lock> {
    Lock::take(&folder.lock(), LOCK_TIMEOUT)?.ok_or_else(Error::busy)
}
