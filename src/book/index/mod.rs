//! Keeping a book's search index up to date with its projection.

mod background;
mod embedding;
mod outage;

pub use background::BackgroundIndexer;
pub use embedding::{Embedding, is_embedded, vectors_file};

use std::cell::RefMut;
use std::time::{Duration, Instant};

use super::Stage;
use crate::book::{CallContext, Reader, Result};
use crate::store::projection::Projection;
use crate::store::search::{self, Analyzer, Batch, Index, Snapshot, Store};
use crate::store::workspace::BookFolder;
use crate::story::{Position, SourceKey};

/// About ten chapters. Less than this stays in memory, and is not worth a commit's syncs.
const MIN_BYTES_TO_STORE: usize = 100_000;
/// With more than this not stored, a search stores it before it goes on.
const MAX_BYTES_IN_MEMORY: usize = 1_000_000;
const BATCH_BYTES: usize = 3_000_000;
const BULK_BYTES: usize = 8_000_000;
/// After a failure to store, as on a full disk. Meanwhile everything is searched in memory.
const RETRY_PAUSE: Duration = Duration::from_secs(60);

pub fn store(folder: &BookFolder) -> Store {
    Store::at(folder.cache().join("search"))
}

pub struct SearchIndex {
    pub index: Index,
    /// The last record whose changes are in the index.
    seen: u64,
    /// Cards are the only sources whose text depends on the chapter that a search looks from.
    cards_at: Position,
    failed_at: Option<Instant>,
}

impl SearchIndex {
    /// Opens the index if need be, and applies what has changed. It reads only the short texts.
    ///
    /// It is taken by value, so that a failure or a panic leaves no half-updated index behind.
    pub fn current(open: Option<Self>, db: &Projection, folder: &BookFolder) -> Result<Self> {
        let exact_script = db.meta()?.is_some_and(|meta| meta.options.exact_script);
        let analyzer = Analyzer { exact_script };
        let open = open.filter(|open| open.index.analyzer() == analyzer);
        let mut search_index = open.unwrap_or_else(|| Self {
            index: Index::open(&store(folder), analyzer),
            seen: 0,
            cards_at: Position::END,
            failed_at: None,
        });
        let applied = db.applied()?.map_or(0, |(seq, _)| seq);
        search_index.reload(db, db.sources_changed_since(search_index.seen)?)?;
        search_index.seen = applied;
        Ok(search_index)
    }

    pub fn set_cards_at(&mut self, db: &Projection, at: Position) -> Result<()> {
        let before = std::mem::replace(&mut self.cards_at, at);
        if before == at {
            return Ok(());
        }
        self.reload(db, db.cards_changed_between(before.min(at), before.max(at))?)
    }

    pub fn text(&self, db: &Projection, key: &SourceKey) -> Result<String> {
        Ok(db.source_text(key, self.cards_at)?.unwrap_or_default())
    }

    pub fn seen(&self) -> u64 {
        self.seen
    }

    pub fn is_worth_storing(&self) -> bool {
        self.should_store(MIN_BYTES_TO_STORE)
    }

    fn should_store(&self, bytes: usize) -> bool {
        self.index.unstored_bytes() >= bytes
            && self.failed_at.is_none_or(|at| at.elapsed() > RETRY_PAUSE)
    }

    /// Takes the outcome of writing a [`Self::batch`].
    pub fn stored(&mut self, outcome: search::Result<Snapshot>) {
        match outcome {
            Ok(snapshot) => self.index.adopt(snapshot),
            Err(error) => {
                tracing::warn!(%error, "cannot store the search index");
                self.failed_at = Some(Instant::now());
            }
        }
    }

    pub fn batch(&self, db: &Projection) -> Result<Batch> {
        self.index.batch(BATCH_BYTES, |key| self.text(db, key))
    }

    /// Makes every text findable. A very long book is stored in bulk, whatever `is_bulk` says.
    pub fn complete(
        &mut self,
        db: &Projection,
        folder: &BookFolder,
        is_bulk: bool,
        context: &CallContext,
    ) -> Result<()> {
        let total = self.index.unstored_bytes();
        let is_bulk = is_bulk || total > BULK_BYTES * 2;
        let size = if is_bulk { BULK_BYTES } else { BATCH_BYTES };
        // Bounded, since the store may be removed under it.
        for done in 0..=total / size {
            if self.should_store(MAX_BYTES_IN_MEMORY) {
                context.report_progress(Stage::Indexing, done * size, total);
                let mut batch = self.index.batch(size, |key| self.text(db, key))?;
                batch.is_bulk = is_bulk;
                self.stored(store(folder).write(&batch));
            }
        }
        self.read_remaining(db)
    }

    pub fn read_remaining(&mut self, db: &Projection) -> Result<()> {
        for key in self.index.unread() {
            self.index.read(&key, &self.text(db, &key)?);
        }
        Ok(())
    }

    fn reload(&mut self, db: &Projection, keys: Vec<SourceKey>) -> Result<()> {
        for key in keys {
            match db.source(&key, self.cards_at)? {
                Some(source) => self.index.put(source),
                None => self.index.forget(&key),
            }
        }
        Ok(())
    }
}

impl Reader<'_> {
    pub fn index_in_bulk(&self) -> Result<()> {
        let mut search_index = SearchIndex::current(self.index.take(), self.db, self.folder)?;
        search_index.complete(self.db, self.folder, true, &self.context.borrow())?;
        self.index.replace(Some(search_index));
        Ok(())
    }

    /// The index with every acknowledged write in it. `cards_at` is for a call that searches cards.
    pub fn search_index(&self, cards_at: Option<Position>) -> Result<RefMut<'_, SearchIndex>> {
        let mut search_index = SearchIndex::current(self.index.take(), self.db, self.folder)?;
        self.context.borrow_mut().has_searched = true;
        if let Some(at) = cards_at {
            search_index.set_cards_at(self.db, at)?;
        }
        search_index.complete(self.db, self.folder, false, &self.context.borrow())?;
        Ok(RefMut::map(self.index.borrow_mut(), |slot| slot.insert(search_index)))
    }
}
