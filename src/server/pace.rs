//! Giving up on a client that sends or reads too slowly.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use axum::BoxError;
use hyper::body::{Body, Bytes, Frame, SizeHint};
use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::time::{Instant, Sleep, sleep};

/// The longest that a client may stall. Waiting uses it up, and each byte moved earns some back.
pub const TIMEOUT: Duration = Duration::from_secs(30);
pub const MIN_BYTES_PER_SECOND: u32 = 4096;

/// When a connection began to wait for its client, or `None` while the server is working.
#[derive(Clone)]
pub struct Waiting(Arc<Mutex<WaitingState>>);

struct WaitingState {
    since: Option<Instant>,
    was_answered: bool,
}

impl Waiting {
    pub fn from_now() -> Self {
        let state = WaitingState { since: Some(Instant::now()), was_answered: false };
        Self(Arc::new(Mutex::new(state)))
    }

    pub fn since(&self) -> Option<Instant> {
        self.0.lock().since
    }

    pub fn set(&self, is_waiting: bool) {
        self.0.lock().since = is_waiting.then(Instant::now);
    }

    pub fn was_answered(&self) -> bool {
        self.0.lock().was_answered
    }

    pub fn after_answer(&self) {
        *self.0.lock() = WaitingState { since: Some(Instant::now()), was_answered: true };
    }
}

/// Wraps a request body or a socket, and fails once the client is too slow.
pub struct Paced<T> {
    inner: T,
    waiting: Waiting,
    credit: Duration,
    stall: Option<Pin<Box<Sleep>>>,
}

impl<T> Paced<T> {
    pub fn new(inner: T, waiting: Waiting) -> Self {
        Self { inner, waiting, credit: TIMEOUT, stall: None }
    }

    fn on_progress(&mut self, bytes: usize) {
        if let Some(stall) = self.stall.take() {
            self.credit = stall.deadline().saturating_duration_since(Instant::now());
        }
        let earned = Duration::from_secs(bytes as u64) / MIN_BYTES_PER_SECOND;
        self.credit = (self.credit + earned).min(TIMEOUT);
    }

    /// Ready once the credit is used up.
    fn poll_stall(&mut self, context: &mut Context<'_>) -> Poll<io::Error> {
        let stall = self.stall.get_or_insert_with(|| {
            self.waiting.set(true);
            Box::pin(sleep(self.credit))
        });
        stall.as_mut().poll(context).map(|()| io::ErrorKind::TimedOut.into())
    }

    fn on_write(
        &mut self,
        context: &mut Context<'_>,
        outcome: Poll<io::Result<usize>>,
    ) -> Poll<io::Result<usize>> {
        match outcome {
            Poll::Pending => self.poll_stall(context).map(Err),
            Poll::Ready(written) => Poll::Ready(written.inspect(|bytes| self.on_progress(*bytes))),
        }
    }
}

impl<B: Body<Data = Bytes, Error: Into<BoxError>> + Unpin> Body for Paced<B> {
    type Data = Bytes;
    type Error = BoxError;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, BoxError>>> {
        let Poll::Ready(frame) = Pin::new(&mut self.inner).poll_frame(context) else {
            return self.poll_stall(context).map(|error| Some(Err(error.into())));
        };
        let data = frame.as_ref().and_then(|frame| frame.as_ref().ok()?.data_ref());
        self.on_progress(data.map_or(0, Bytes::len));
        self.waiting.set(false);
        Poll::Ready(frame.map(|frame| frame.map_err(Into::into)))
    }

    fn is_end_stream(&self) -> bool {
        self.inner.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.inner.size_hint()
    }
}

/// Reads are not paced here, since a socket is also read only to learn whether it has closed.
impl<S: AsyncRead + Unpin> AsyncRead for Paced<S> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.inner).poll_read(context, buffer)
    }
}

impl<S: AsyncWrite + Unpin> AsyncWrite for Paced<S> {
    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        parts: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        let outcome = Pin::new(&mut self.inner).poll_write_vectored(context, parts);
        self.on_write(context, outcome)
    }

    fn is_write_vectored(&self) -> bool {
        self.inner.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.inner).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.inner).poll_shutdown(context)
    }
}
