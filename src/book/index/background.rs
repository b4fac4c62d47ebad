//! Storing and embedding what was written, on threads of their own, so that no call waits for it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use super::embedding::Sender;
use super::{SearchIndex, store};
use crate::book::Error;
use crate::book::open_books::OpenBook;
use crate::book::{Code, Engine, Result};
use crate::store::projection::Projection;
use crate::store::workspace::BookFolder;
use crate::story::Position;

/// A book whose connections are all in use for longer goes to the back of the queue.
const LEASE_TIMEOUT: Duration = Duration::from_secs(1);

pub struct BackgroundIndexer(Vec<Worker>);

/// A book that may need work. It is dropped if the book is closed first.
pub struct Job {
    pub folder: BookFolder,
    book: Weak<OpenBook>,
}

/// What a worker does about a book after its turn.
pub enum Next {
    Done,
    After(Duration),
}

impl Next {
    pub fn again_if(has_more: bool) -> Self {
        if has_more { Self::After(Duration::ZERO) } else { Self::Done }
    }
}

impl Engine {
    /// Without it, as in a program that makes one call, a search does what storing it needs.
    pub fn start_background_indexer(&mut self) -> std::io::Result<()> {
        let mut workers = vec![Worker::start("indexing", store_batch)?];
        // A slow endpoint must not hold up the index.
        if let Some(embedding) = self.embedding.clone() {
            let sender = Sender::new(embedding, &self.root).map_err(std::io::Error::other)?;
            workers.push(Worker::start("embedding", move |job| sender.take_turn(job))?);
        }
        self.indexer = Some(BackgroundIndexer(workers));
        Ok(())
    }
}

impl BackgroundIndexer {
    pub fn request(&self, folder: &BookFolder, book: &Arc<OpenBook>) {
        for Worker(queue) in &self.0 {
            queue.push(Job { folder: folder.clone(), book: Arc::downgrade(book) }, Duration::ZERO);
        }
    }
}

impl Job {
    /// Runs `work` on an idle connection. `None` if the book was closed.
    ///
    /// The file lock is not needed: nothing here writes to the book, and a text that another
    /// process replaces meanwhile is only stored in vain.
    pub fn with_index<T>(
        &self,
        work: impl FnOnce(&mut SearchIndex, &Projection) -> Result<T>,
    ) -> Result<Option<T>> {
        let Some(book) = self.book.upgrade() else { return Ok(None) };
        // Besides this job, only the list of open books holds a book that no call is using.
        let is_in_use = Arc::strong_count(&book) > 2;
        let lease = book.lease_to_indexer(if is_in_use { LEASE_TIMEOUT } else { Duration::ZERO });
        let Some(cache) = &lease.cache else {
            return if is_in_use { Err(Error::busy()) } else { Ok(None) };
        };
        let _snapshot = cache.db.begin_read()?;
        let mut search_index = SearchIndex::current(cache.index.take(), &cache.db, &self.folder)?;
        let outcome = work(&mut search_index, &cache.db)?;
        cache.index.replace(Some(search_index));
        Ok(Some(outcome))
    }
}

fn store_batch(job: &Job) -> Result<Next> {
    let batch = job.with_index(|search_index, db| {
        if !search_index.is_worth_storing() {
            return search_index.read_remaining(db).map(|()| None);
        }
        search_index.set_cards_at(db, Position::END)?;
        search_index.batch(db).map(Some)
    })?;
    let Some(batch) = batch.flatten() else { return Ok(Next::Done) };
    let outcome = store(&job.folder).write(&batch);
    let more = job.with_index(|search_index, _| {
        search_index.stored(outcome);
        Ok(search_index.is_worth_storing())
    })?;
    Ok(Next::again_if(more == Some(true)))
}

/// A thread that gives each book a turn. It ends, unawaited, when this is dropped: every step of
/// its work is atomic, and may be lost.
struct Worker(Arc<Queue>);

struct Queue {
    /// Each with the time when it is due. `None` once the library is closed.
    jobs: Mutex<Option<Vec<(Instant, Job)>>>,
    changed: Condvar,
}

impl Worker {
    fn start(
        name: &'static str,
        work: impl Fn(&Job) -> Result<Next> + Send + 'static,
    ) -> std::io::Result<Self> {
        let queue = Queue { jobs: Mutex::new(Some(Vec::new())), changed: Condvar::new() };
        let worker = Self(Arc::new(queue));
        let queue = Arc::clone(&worker.0);
        std::thread::Builder::new().name(name.to_owned()).spawn(move || {
            while let Some(job) = queue.pop() {
                match catch_unwind(AssertUnwindSafe(|| work(&job))) {
                    Ok(Ok(Next::After(pause))) => queue.push(job, pause),
                    Ok(Err(error)) if error.code == Code::Busy => queue.push(job, Duration::ZERO),
                    Ok(Ok(Next::Done)) => {}
                    Ok(Err(error)) => tracing::warn!(why = ?error.message, "{name} failed"),
                    Err(_) => tracing::error!("{name} panicked"),
                }
            }
        })?;
        Ok(worker)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        *self.0.jobs.lock() = None;
        self.0.changed.notify_one();
    }
}

impl Queue {
    /// It holds each open book at most once, which bounds it.
    fn push(&self, job: Job, pause: Duration) {
        if let Some(jobs) = self.jobs.lock().as_mut() {
            let due = Instant::now() + pause;
            jobs.retain(|(_, queued)| queued.book.strong_count() > 0);
            match jobs.iter_mut().find(|(_, queued)| queued.book.ptr_eq(&job.book)) {
                Some((queued_for, _)) => *queued_for = due.min(*queued_for),
                None => jobs.push((due, job)),
            }
            jobs.sort_by_key(|(due, _)| *due);
        }
        self.changed.notify_one();
    }

    fn pop(&self) -> Option<Job> {
        let mut jobs = self.jobs.lock();
        loop {
            match jobs.as_ref()?.first().map(|(due, _)| *due) {
                Some(due) if due <= Instant::now() => return Some(jobs.as_mut()?.remove(0).1),
                Some(due) => drop(self.changed.wait_until(&mut jobs, due)),
                None => self.changed.wait(&mut jobs),
            }
        }
    }
}
