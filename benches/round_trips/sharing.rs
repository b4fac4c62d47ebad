//! What a call waits while a long one works on the same book.

use std::time::{Duration, Instant};

use serde_json::json;

use crate::server::{Client, Server, new_root};
use crate::times::print_rounds;
use crate::{Result, importing, serial};

const CHAPTERS: usize = 1000;

/// Reads the book and writes a note in it, with a short pause after each round, until `long` is done.
async fn beside(
    client: &Client,
    title: &str,
    long: impl Future<Output = Result<()>> + Send + 'static,
) -> Result<()> {
    let (long, started, mut rounds) = (tokio::spawn(long), Instant::now(), Vec::new());
    while !long.is_finished() {
        let note = json!({ "action": "write_note", "text": format!("第{}条", rounds.len()) });
        rounds.push([
            ("status", client.call("status", json!({})).await?),
            ("context", client.call("context", json!({})).await?),
            ("a write", client.call("outline", note).await?),
        ]);
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    long.await??;
    print_rounds(&format!("{title}, {:.1?}", started.elapsed()), &rounds);
    Ok(())
}

pub async fn measure() -> Result<()> {
    let root = new_root()?;
    let server = Server::start(root.path())?;
    importing::upload(&server, serial::manuscript(CHAPTERS * 3000)).await?;
    let other = || server.client(&server.token);

    let pause = async {
        tokio::time::sleep(Duration::from_secs(1)).await;
        Ok(())
    };
    beside(&server, "alone", pause).await?;
    let client = other()?;
    let review = async move { client.call("review", json!({ "chapters": "all" })).await.map(drop) };
    beside(&server, "beside a review", review).await?;
    let download = other()?.get("/api/books/serial/export?format=docx");
    let export =
        async move { Ok(download.send().await?.error_for_status()?.bytes().await.map(drop)?) };
    beside(&server, "beside an export", export).await?;
    let client = other()?;
    let rebuild =
        async move { client.call("doctor", json!({ "action": "rebuild" })).await.map(drop) };
    beside(&server, "beside a rebuild", rebuild).await
}
