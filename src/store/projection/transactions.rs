//! The three kinds of transaction: a write that may be undone, a reader's snapshot, and a batch.

use super::{CACHE_KIB, Projection, Result};

/// For an entry that changes most chapters. With the usual cache, pages would be read again and again.
const LARGE_CACHE_KIB: i32 = 16 << 10;

impl Projection {
    /// Everything applied until it is committed is undone if it is dropped. Transactions nest.
    pub fn begin(&self) -> Result<Transaction<'_>> {
        // A nested transaction copies each page that it changes, and SQLite then takes time in
        // proportion to those pages for every statement. So a batch makes way.
        let interrupts_batch = self.is_batching.get();
        if interrupts_batch {
            self.control("COMMIT")?;
            self.is_batching.set(false);
        }
        self.control("SAVEPOINT step")?;
        Ok(Transaction { db: self, is_open: true, interrupts_batch })
    }

    /// Until it is dropped, every query sees the same state and every write fails.
    pub fn begin_read(&self) -> Result<RollbackGuard<'_>> {
        self.control("BEGIN")?;
        self.is_read_only.set(true);
        Ok(RollbackGuard(self))
    }

    pub fn is_read_only(&self) -> bool {
        self.is_read_only.get()
    }

    /// Runs `work` without a file lock for each statement. It is not atomic.
    pub fn batch<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        let _rollback_on_failure = RollbackGuard(self);
        self.control("BEGIN")?;
        self.is_batching.set(true);
        let outcome = work();
        if self.is_batching.get() {
            self.control("COMMIT")?;
        }
        Ok(outcome)
    }

    /// Lasts until the outermost transaction ends.
    pub(super) fn enlarge_cache(&self) -> Result<()> {
        self.has_large_cache.set(true);
        Ok(self.db.pragma_update(None, "cache_size", -LARGE_CACHE_KIB)?)
    }

    fn control(&self, sql: &str) -> Result<()> {
        self.db.prepare_cached(sql)?.execute([])?;
        Ok(())
    }
}

pub struct Transaction<'a> {
    db: &'a Projection,
    is_open: bool,
    interrupts_batch: bool,
}

impl Transaction<'_> {
    pub fn commit(mut self) -> Result<()> {
        self.db.control("RELEASE step")?;
        self.is_open = false;
        Ok(())
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        let Projection { db, has_large_cache, is_batching, .. } = self.db;
        if self.is_open {
            // This fails only where SQLite has already rolled everything back.
            let _ = db.execute_batch("ROLLBACK TO step; RELEASE step");
        }
        if db.is_autocommit() && has_large_cache.take() {
            let _ = db.pragma_update(None, "cache_size", -CACHE_KIB);
        }
        if self.interrupts_batch {
            is_batching.set(self.db.control("BEGIN").is_ok());
        }
    }
}

/// Rolls back whatever transaction is open when it is dropped.
pub struct RollbackGuard<'a>(&'a Projection);

impl Drop for RollbackGuard<'_> {
    fn drop(&mut self) {
        self.0.is_read_only.set(false);
        self.0.is_batching.set(false);
        if !self.0.db.is_autocommit() {
            let _ = self.0.control("ROLLBACK");
        }
    }
}
