//! The books that are open, with their locks and their idle connections.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use lru::LruCache;
use parking_lot::{Condvar, Mutex};

use super::cache::{Cache, FileId};
use super::index::SearchIndex;
use super::{Error, Result};
use crate::platform::Lock;
use crate::store::workspace::BookFolder;

const MAX_OPEN_BOOKS: NonZeroUsize = NonZeroUsize::new(96).unwrap();
/// Only the books used last keep cached pages between calls.
const MAX_WARM_BOOKS: usize = 16;
/// Per book. More calls than this at once each open a connection, and close it again.
const MAX_IDLE_CACHES: usize = 2;
/// In records.
const MAX_INDEX_LAG: u64 = 20;
const INDEXER_TIMEOUT: Duration = Duration::from_millis(100);
pub const LOCK_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct OpenBook {
    /// Queues this process's writers. The file lock keeps out those of other processes.
    pub write_lock: Mutex<()>,
    /// A writer holds it while it catches the cache up and adopts hand edits. Readers wait for that.
    pub refresh_lock: Mutex<()>,
    /// Held for one step of a long read.
    pub step_lock: Mutex<()>,
    /// The cache file that the last refresh left current, unless the book was damaged.
    pub current_file: Mutex<Option<FileId>>,
    pool: Mutex<Pool>,
    /// Notified when a connection comes back to the pool.
    returned: Condvar,
}

#[derive(Default)]
struct Pool {
    /// A call takes the last, so that calls in a row share one warm connection.
    idle: Vec<Cache>,
    lent_to_indexers: usize,
}

/// One call's connection to the cache. It goes back to its book when dropped.
pub struct Lease<'a> {
    book: &'a OpenBook,
    /// `None` until one is opened.
    pub cache: Option<Cache>,
    is_indexer: bool,
}

impl OpenBook {
    pub fn lease(&self) -> Lease<'_> {
        let mut pool = self.pool.lock();
        // An indexer is usually done sooner than another connection would be open and warm.
        let is_lent = |pool: &mut Pool| pool.idle.is_empty() && pool.lent_to_indexers > 0;
        self.returned.wait_while_for(&mut pool, is_lent, INDEXER_TIMEOUT);
        Lease { book: self, cache: pool.idle.pop(), is_indexer: false }
    }

    /// An indexer opens no connection, and waits up to `timeout` for an idle one.
    pub fn lease_to_indexer(&self, timeout: Duration) -> Lease<'_> {
        let mut pool = self.pool.lock();
        self.returned.wait_while_for(&mut pool, |pool| pool.idle.is_empty(), timeout);
        pool.lent_to_indexers += 1;
        Lease { book: self, cache: pool.idle.pop(), is_indexer: true }
    }

    pub fn close_idle(&self) {
        self.pool.lock().idle.clear();
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        let mut pool = self.book.pool.lock();
        pool.lent_to_indexers -= usize::from(self.is_indexer);
        pool.idle.extend(self.cache.take());
        // A connection that knows of stale files must do the next refresh. Otherwise the one with the
        // newest search index is preferred, since an index takes long to open.
        let indexed_to = |cache: &Cache| cache.index.borrow().as_ref().map(SearchIndex::seen);
        pool.idle.sort_by_key(|cache| (!cache.stale_files.documents.is_empty(), indexed_to(cache)));
        let _closing = (pool.idle.len() > MAX_IDLE_CACHES).then(|| pool.idle.remove(0));
        // An index that lags does not know what has been stored since, and would store it again.
        let newest = pool.idle.iter().filter_map(indexed_to).max().unwrap_or(0);
        for cache in &pool.idle {
            cache.index.borrow_mut().take_if(|index| index.seen() + MAX_INDEX_LAG < newest);
        }
        drop(pool);
        self.book.returned.notify_all();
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
        for pool in cold.iter().filter_map(|book| book.pool.try_lock()) {
            pool.idle.iter().for_each(|cache| cache.db.release_memory());
        }
    }
}

/// Keeps every writer out of a book without opening it, as for copying or moving its folder.
pub fn lock_folder(folder: &BookFolder) -> Result<Lock> {
    Lock::take(&folder.lock(), LOCK_TIMEOUT)?.ok_or_else(Error::busy)
}
