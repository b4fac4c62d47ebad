//! Keeps large bodies on disk while they are received or sent.

use std::io::{self, Seek, Write};
use std::path::Path;
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use http_body_util::{BodyExt, Limited};
use tokio::fs::File;
use tokio::io::{AsyncReadExt, AsyncSeekExt, AsyncWriteExt};
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;
use tokio_util::io::ReaderStream;

use super::Error;

/// Bodies larger than this go to a temporary file. A usual chapter with its facts is far smaller.
const MAX_BYTES_IN_MEMORY: usize = 128 << 10;

pub enum Received {
    Small(Vec<u8>),
    Large(File, usize),
}

impl Received {
    pub fn length(&self) -> usize {
        match self {
            Self::Small(bytes) => bytes.len(),
            Self::Large(_, length) => *length,
        }
    }

    pub async fn into_bytes(self) -> io::Result<Bytes> {
        match self {
            Self::Small(bytes) => Ok(bytes.into()),
            Self::Large(mut file, length) => {
                let mut bytes = Vec::with_capacity(length);
                file.rewind().await?;
                file.read_to_end(&mut bytes).await?;
                Ok(bytes.into())
            }
        }
    }
}

/// Reads a body of up to `limit` bytes. A large one needs a permit from `uploads`.
pub async fn receive(
    headers: &HeaderMap,
    mut body: Body,
    limit: usize,
    scratch: &Path,
    uploads: &Semaphore,
) -> Result<Received, Error> {
    let announced = headers.get(header::CONTENT_LENGTH);
    let announced = announced.and_then(|length| length.to_str().ok()?.parse::<usize>().ok());
    let mut pending = Vec::new();
    let mut length = 0;
    let mut spool = None;
    loop {
        if announced.unwrap_or(0).max(length) > limit {
            tokio::spawn(discard(body, limit.saturating_mul(4)));
            return Err(Error::TooLarge);
        }
        let frame = body.frame().await.transpose().map_err(|_| Error::Unfinished)?;
        let data = frame.map(|frame| frame.into_data().unwrap_or_default());
        pending.extend_from_slice(data.as_deref().unwrap_or_default());
        length += data.as_ref().map_or(0, Bytes::len);
        if pending.len() > MAX_BYTES_IN_MEMORY || (data.is_none() && spool.is_some()) {
            let (file, _permit) = match &mut spool {
                Some(open) => open,
                None => {
                    let permit = uploads.acquire().await;
                    spool.insert((temporary_file(scratch, Bytes::new()).await?, permit))
                }
            };
            file.write_all(&pending).await?;
            file.flush().await?;
            pending.clear();
        }
        if data.is_none() {
            return Ok(
                spool.map_or(Received::Small(pending), |(file, _)| Received::Large(file, length))
            );
        }
    }
}

/// Many clients read no reply until they have sent everything, and would see only a broken pipe.
async fn discard(body: Body, limit: usize) {
    let mut body = Limited::new(body, limit);
    let drained = async { while let Some(Ok(_)) = body.frame().await {} };
    let _ = tokio::time::timeout(Duration::from_secs(10), drained).await;
}

/// Moves a large response's body to a temporary file.
pub async fn offload(response: Response, scratch: &Path) -> Response {
    if response.body().size_hint().exact().is_none_or(|size| size <= MAX_BYTES_IN_MEMORY as u64) {
        return response;
    }
    let (mut parts, body) = response.into_parts();
    let Ok(bytes) = body.collect().await.map(|collected| collected.to_bytes()) else {
        return StatusCode::INTERNAL_SERVER_ERROR.into_response();
    };
    parts.headers.insert(header::CONTENT_LENGTH, bytes.len().into());
    // A full disk must not keep an author from taking the book out.
    let body = match temporary_file(scratch, bytes.clone()).await {
        Ok(file) => Body::from_stream(ReaderStream::with_capacity(file, 64 << 10)),
        Err(_) => Body::from(bytes),
    };
    Response::from_parts(parts, body)
}

/// A temporary file that holds `bytes`, positioned at its start.
async fn temporary_file(scratch: &Path, bytes: Bytes) -> io::Result<File> {
    let scratch = scratch.to_owned();
    let write = move || {
        let mut file = tempfile::tempfile_in(scratch)?;
        file.write_all(&bytes)?;
        file.rewind().map(|()| File::from_std(file))
    };
    spawn_blocking(write).await?
}
