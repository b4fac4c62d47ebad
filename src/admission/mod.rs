//! Queues requests, so that one tenant cannot take all the threads or the memory.

mod spool;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Weak};

use axum::body::{Body, Bytes};
use axum::http::{HeaderMap, StatusCode};
use axum::response::Response;
use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::story::TenantId;

const MAX_RUNNING_PER_TENANT: usize = 8;
/// Counts both running and waiting requests.
const MAX_QUEUED_PER_TENANT: usize = 128;
/// Large bodies that are being received. This bounds the disk space that they take.
const MAX_UPLOADS_PER_TENANT: usize = 4;
/// For all tenants together. There are more threads, so that token and health checks never wait.
pub const MAX_RUNNING: usize = 24;
/// For all tenants together. Heavy work takes one share, or two if its body is very large.
const HEAVY_SHARES: usize = 3;
const HEAVY_BODY: usize = 1 << 20;
const VERY_HEAVY_BODY: usize = 8 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Weight {
    Light,
    /// It holds a whole book in memory.
    Heavy,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the request is too large")]
    TooLarge,
    #[error("the request ended before its body did, or came too slowly")]
    Unfinished,
    #[error(
        "this tenant has {MAX_QUEUED_PER_TENANT} requests under way; send more when those are answered"
    )]
    QueueFull,
    #[error("the server cannot keep a large request on its disk: {0}")]
    Storage(#[from] std::io::Error),
}

impl Error {
    pub fn status(&self) -> StatusCode {
        match self {
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::Unfinished => StatusCode::BAD_REQUEST,
            Self::QueueFull => StatusCode::TOO_MANY_REQUESTS,
            Self::Storage(_) => StatusCode::INSUFFICIENT_STORAGE,
        }
    }
}

pub struct Admission {
    /// A tenant's queue is dropped when its last request ends.
    queues: Mutex<HashMap<TenantId, Weak<TenantQueue>>>,
    running: Arc<Semaphore>,
    heavy: Arc<Semaphore>,
    max_body: usize,
    /// The folder for the temporary files that hold large bodies.
    scratch: PathBuf,
}

struct TenantQueue {
    queued: Arc<Semaphore>,
    uploads: Semaphore,
    running: Arc<Semaphore>,
    heavy: Arc<Semaphore>,
}

/// The right to run. It must be held until the work ends, whether or not its client still waits.
pub struct Turn {
    _queue: Arc<TenantQueue>,
    _permits: Vec<OwnedSemaphorePermit>,
}

impl Admission {
    pub fn new(max_body: usize, scratch: PathBuf) -> Self {
        let [running, heavy] = [MAX_RUNNING, HEAVY_SHARES].map(Semaphore::new).map(Arc::new);
        Self { queues: Mutex::default(), running, heavy, max_body, scratch }
    }

    pub fn max_body(&self) -> usize {
        self.max_body
    }

    /// Receives the body before it waits for a turn, so that a slow client does not hold one.
    pub async fn admit(
        &self,
        tenant: &TenantId,
        weight: Weight,
        headers: &HeaderMap,
        body: Body,
    ) -> Result<(Bytes, Turn), Error> {
        let queue = self.queue(tenant);
        let queued = Arc::clone(&queue.queued).try_acquire_owned().map_err(|_| Error::QueueFull)?;
        let body =
            spool::receive(headers, body, self.max_body, &self.scratch, &queue.uploads).await?;
        let is_heavy = u32::from(weight == Weight::Heavy || body.length() > HEAVY_BODY);
        let shares = is_heavy + u32::from(body.length() > VERY_HEAVY_BODY);
        // Take the tenant's permits first, so that no shared permit is held while waiting for them.
        let needed = [
            (&queue.heavy, is_heavy),
            (&queue.running, 1),
            (&self.heavy, shares),
            (&self.running, 1),
        ];
        let mut permits = vec![queued];
        for (semaphore, count) in needed.into_iter().filter(|(_, count)| *count > 0) {
            // None of them is ever closed.
            permits.extend(Arc::clone(semaphore).acquire_many_owned(count).await);
        }
        Ok((body.into_bytes().await?, Turn { _queue: queue, _permits: permits }))
    }

    /// Ends a turn. A large reply is sent from the disk, so that a slow client holds no memory.
    pub async fn release(&self, turn: Turn, response: Response) -> Response {
        let response = spool::offload(response, &self.scratch).await;
        drop(turn);
        response
    }

    fn queue(&self, tenant: &TenantId) -> Arc<TenantQueue> {
        let mut queues = self.queues.lock();
        queues.get(tenant).and_then(Weak::upgrade).unwrap_or_else(|| {
            let queue = Arc::new(TenantQueue {
                queued: Arc::new(Semaphore::new(MAX_QUEUED_PER_TENANT)),
                uploads: Semaphore::new(MAX_UPLOADS_PER_TENANT),
                running: Arc::new(Semaphore::new(MAX_RUNNING_PER_TENANT)),
                heavy: Arc::new(Semaphore::new(1)),
            });
            queues.retain(|_, queue| queue.strong_count() > 0);
            queues.insert(tenant.clone(), Arc::downgrade(&queue));
            queue
        })
    }
}

#[cfg(test)]
mod tests;
