//! Accepting connections, keeping their number bounded, and closing those that only wait.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::time::Duration;

use axum::Router;
use axum::http::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpSocket};
use tokio::task::{AbortHandle, Id, JoinSet};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::SHUTDOWN_TIMEOUT;
use super::pace::{Paced, Waiting};

/// Beyond this, a connection that is waiting for its client is closed.
const MAX_CONNECTIONS: usize = 512;
/// With the usual 128, the kernel drops part of a burst of new connections.
const BACKLOG: u32 = 1024;
/// The wait for the next request's headers. Clients and proxies close an idle connection sooner.
const IDLE_TIMEOUT: Duration = Duration::from_secs(130);
const MAX_HEAD_BYTES: usize = 64 << 10;
const RETRY_DELAY: Duration = Duration::from_millis(20);

#[derive(Default)]
struct Connections {
    tasks: JoinSet<()>,
    open: HashMap<Id, (AbortHandle, Waiting)>,
}

pub fn listen(address: SocketAddr) -> std::io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // So that a restart need not wait for the last run's connections to expire.
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// Returns after `stop`, once the calls in progress have finished or run out of time.
pub async fn serve(listener: TcpListener, router: Router, stop: impl Future<Output = ()>) {
    let mut connections = Connections::default();
    let stopping = CancellationToken::new();
    let accepting = async {
        loop {
            let accepted = listener.accept().await;
            connections.make_room().await;
            let Ok((stream, _)) = accepted else {
                // The likely cause is the open-file limit, so wait for a connection to close.
                sleep(RETRY_DELAY).await;
                continue;
            };
            let _ = stream.set_nodelay(true);
            let waiting = Waiting::from_now();
            let serving = serve_one(stream, router.clone(), waiting.clone(), stopping.clone());
            let task = connections.tasks.spawn(serving);
            connections.open.insert(task.id(), (task, waiting));
        }
    };
    tokio::select! {
        () = accepting => {}
        () = stop => tracing::info!("stopping"),
    }
    drop(listener);
    stopping.cancel();
    let finished = async { while connections.tasks.join_next().await.is_some() {} };
    if timeout(SHUTDOWN_TIMEOUT, finished).await.is_err() {
        tracing::warn!("closed connections that were still open");
    }
}

impl Connections {
    async fn make_room(&mut self) {
        loop {
            while let Some(ended) = self.tasks.try_join_next_with_id() {
                self.open.remove(&ended.map_or_else(|error| error.id(), |(id, ())| id));
            }
            if self.open.len() < MAX_CONNECTIONS {
                return;
            }
            // Close one from the larger group, so that a burst of stalled new connections cannot
            // push out a client that has been working.
            let waiting = self.open.iter().filter_map(|(id, (_, waiting))| {
                Some((waiting.was_answered(), waiting.since()?, *id))
            });
            let (answered, new): (Vec<_>, Vec<_>) = waiting.partition(|(answered, ..)| *answered);
            let larger = if answered.len() > new.len() { answered } else { new };
            let longest = larger.into_iter().min_by_key(|(_, since, _)| *since);
            match longest.and_then(|(.., id)| self.open.remove(&id)) {
                Some((task, _)) => task.abort(),
                None => sleep(RETRY_DELAY).await,
            }
        }
    }
}

async fn serve_one(
    stream: impl AsyncRead + AsyncWrite + Unpin,
    router: Router,
    waiting: Waiting,
    stopping: CancellationToken,
) {
    let stream = Paced::new(stream, waiting.clone());
    let router = TowerToHyperService::new(router);
    let service = service_fn(move |request: Request<Incoming>| {
        let waiting = waiting.clone();
        waiting.set(false);
        let response = router.call(request.map(|body| Paced::new(body, waiting.clone())));
        async move { response.await.inspect(|_| waiting.after_answer()) }
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(IDLE_TIMEOUT)
        .max_buf_size(MAX_HEAD_BYTES)
        .serve_connection(TokioIo::new(stream), service);
    let mut connection = std::pin::pin!(connection);
    // An error only means that the client left or did not speak HTTP.
    tokio::select! {
        _ = connection.as_mut() => {}
        () = stopping.cancelled() => {
            connection.as_mut().graceful_shutdown();
            let _ = connection.await;
        }
    }
}

/// The clock of these tests is simulated.
#[cfg(test)]
mod tests {
    use axum::body::Bytes;
    use axum::routing::{get, post};
    use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream, duplex};
    use tokio::time::Instant;

    use super::super::pace::{MIN_BYTES_PER_SECOND, TIMEOUT};
    use super::*;

    const RATE: usize = MIN_BYTES_PER_SECOND as usize;
    const UPLOAD: &str =
        "POST /up HTTP/1.1\r\nconnection: close\r\ncontent-length: 1048576\r\n\r\n";

    /// Sends `opening`, then does `step` every second. Returns the seconds until the server closed.
    async fn seconds_until_closed(
        opening: &str,
        mut step: impl AsyncFnMut(&mut DuplexStream),
    ) -> u64 {
        let router = Router::new()
            .route("/up", post(async |_: Bytes| "received"))
            .route("/down", get(async || vec![0_u8; 1 << 20]))
            .route("/long", get(async || sleep(IDLE_TIMEOUT * 2).await));
        let ((mut client, server), started) = (duplex(RATE), Instant::now());
        let client = async {
            client.write_all(opening.as_bytes()).await.unwrap();
            loop {
                sleep(Duration::from_secs(1)).await;
                step(&mut client).await;
            }
        };
        tokio::select! {
            () = client => {}
            () = serve_one(server, router, Waiting::from_now(), CancellationToken::new()) => {}
        }
        started.elapsed().as_secs()
    }

    #[tokio::test(start_paused = true)]
    async fn a_client_that_stalls_or_dribbles_is_let_go() {
        let (timeout, idle) = (TIMEOUT.as_secs(), IDLE_TIMEOUT.as_secs());
        let dribble = async |client: &mut DuplexStream| _ = client.write_all(b"x").await;
        assert_eq!(seconds_until_closed("", async |_| {}).await, idle);
        assert_eq!(seconds_until_closed("GET /", dribble).await, idle);
        assert_eq!(seconds_until_closed(UPLOAD, async |_| {}).await, timeout);
        assert_eq!(seconds_until_closed(UPLOAD, dribble).await, timeout);
        assert_eq!(seconds_until_closed("GET /down HTTP/1.1\r\n\r\n", async |_| {}).await, timeout);
    }

    #[tokio::test(start_paused = true)]
    async fn a_crowd_of_one_kind_of_connection_closes_only_its_own() {
        for is_crowd_answered in [false, true] {
            let (mut connections, mut ids) = (Connections::default(), Vec::new());
            for index in 0..MAX_CONNECTIONS + 100 {
                connections.make_room().await;
                let (task, waiting) =
                    (connections.tasks.spawn(std::future::pending()), Waiting::from_now());
                if (index > 0) == is_crowd_answered {
                    waiting.after_answer();
                }
                ids.push(task.id());
                connections.open.insert(task.id(), (task, waiting));
                sleep(RETRY_DELAY).await;
            }
            let is_open = [0, 1, 100, 101].map(|index| connections.open.contains_key(&ids[index]));
            assert_eq!(is_open, [true, false, false, true]);
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_slow_line_and_a_long_call_are_waited_for() {
        let send = async |client: &mut DuplexStream| _ = client.write_all(&[b'x'; RATE]).await;
        let read = async |client: &mut DuplexStream| _ = client.read(&mut [0; RATE]).await;
        let asking = |path| format!("GET {path} HTTP/1.1\r\nconnection: close\r\n\r\n");
        assert_eq!(seconds_until_closed(UPLOAD, send).await, 256);
        assert_eq!(seconds_until_closed(&asking("/down"), read).await, 256);
        assert_eq!(
            seconds_until_closed(&asking("/long"), async |_| {}).await,
            IDLE_TIMEOUT.as_secs() * 2
        );
    }
}
