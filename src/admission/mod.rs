//! Whose request runs when, so that no tenant can take the threads or the memory of the others.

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

/// Of one tenant: the requests that run at once, and those that may be running or waiting.
const RUNNING: usize = 8;
const QUEUED: usize = 128;
/// Of one tenant: the large bodies that are received at once, which bounds their room on disk.
const ARRIVING: usize = 4;
/// For all tenants. Fewer than the threads, so that tokens and health are always checked at once.
pub const ALL_RUNNING: usize = 24;
/// For all tenants. Heavy work takes one share, or two if its body is very large.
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
    #[error("this tenant has {QUEUED} requests under way; send more when those are answered")]
    Crowded,
    #[error("the server cannot keep a large request on its disk: {0}")]
    Storage(#[from] std::io::Error),
}

impl Error {
    pub fn status(&self) -> StatusCode {
        match self {
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::Unfinished => StatusCode::BAD_REQUEST,
            Self::Crowded => StatusCode::TOO_MANY_REQUESTS,
            Self::Storage(_) => StatusCode::INSUFFICIENT_STORAGE,
        }
    }
}

pub struct Admission {
    /// A lane lasts as long as a request is in it.
    lanes: Mutex<HashMap<TenantId, Weak<Lane>>>,
    running: Arc<Semaphore>,
    heavy: Arc<Semaphore>,
    max_body: usize,
    /// Where large bodies wait, in files that have no name.
    scratch: PathBuf,
}

struct Lane {
    queued: Arc<Semaphore>,
    arriving: Semaphore,
    running: Arc<Semaphore>,
    heavy: Arc<Semaphore>,
}

/// The right to run. It must be held until the work ends, whether or not its client still waits.
pub struct Turn {
    _lane: Arc<Lane>,
    _permits: Vec<OwnedSemaphorePermit>,
}

impl Admission {
    pub fn new(max_body: usize, scratch: PathBuf) -> Self {
        let [running, heavy] = [ALL_RUNNING, HEAVY_SHARES].map(Semaphore::new).map(Arc::new);
        Self { lanes: Mutex::default(), running, heavy, max_body, scratch }
    }

    pub fn max_body(&self) -> usize {
        self.max_body
    }

    /// Receives the body and then waits for a turn, so that a slow client holds none.
    pub async fn admit(
        &self,
        tenant: &TenantId,
        weight: Weight,
        headers: &HeaderMap,
        body: Body,
    ) -> Result<(Bytes, Turn), Error> {
        let lane = self.lane(tenant);
        let queued = Arc::clone(&lane.queued).try_acquire_owned().map_err(|_| Error::Crowded)?;
        let body =
            spool::receive(headers, body, self.max_body, &self.scratch, &lane.arriving).await?;
        let is_heavy = u32::from(weight == Weight::Heavy || body.length() > HEAVY_BODY);
        let shares = is_heavy + u32::from(body.length() > VERY_HEAVY_BODY);
        // The tenant's own come first, so that nothing shared is held while it waits for itself.
        let needed = [
            (&lane.heavy, is_heavy),
            (&lane.running, 1),
            (&self.heavy, shares),
            (&self.running, 1),
        ];
        let mut permits = vec![queued];
        for (semaphore, count) in needed.into_iter().filter(|(_, count)| *count > 0) {
            // None of them is ever closed.
            permits.extend(Arc::clone(semaphore).acquire_many_owned(count).await);
        }
        Ok((body.into_bytes().await?, Turn { _lane: lane, _permits: permits }))
    }

    /// Ends a turn. A large reply is sent from the disk, so that a slow client holds no memory.
    pub async fn release(&self, turn: Turn, response: Response) -> Response {
        let response = spool::offload(response, &self.scratch).await;
        drop(turn);
        response
    }

    fn lane(&self, tenant: &TenantId) -> Arc<Lane> {
        let (key, mut lanes) = (tenant.clone(), self.lanes.lock());
        lanes.get(&key).and_then(Weak::upgrade).unwrap_or_else(|| {
            let lane = Arc::new(Lane {
                queued: Arc::new(Semaphore::new(QUEUED)),
                arriving: Semaphore::new(ARRIVING),
                running: Arc::new(Semaphore::new(RUNNING)),
                heavy: Arc::new(Semaphore::new(1)),
            });
            lanes.retain(|_, lane| lane.strong_count() > 0);
            lanes.insert(key, Arc::downgrade(&lane));
            lane
        })
    }
}

#[cfg(test)]
mod tests;
