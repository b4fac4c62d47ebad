//! From starting the process to the first answer about a book, with a thousand books on disk.

use std::time::Instant;

use serde_json::json;

use crate::Result;
use crate::server::{Server, new_root};

pub async fn measure() -> Result<()> {
    let root = new_root()?;
    let server = Server::start(root.path())?;
    for book in 0..1000 {
        server.call("init", json!({ "bookId": format!("book-{book}"), "title": "渡河" })).await?;
    }
    drop(server);
    let (mut times, mut idle) = (Vec::new(), 0);
    for book in 0..11 {
        let started = Instant::now();
        let server = Server::start(root.path())?;
        server.call("status", json!({ "bookId": format!("book-{book}") })).await?;
        times.push(started.elapsed());
        idle = server.status("VmRSS:") >> 10;
    }
    times.sort();
    println!(
        "\n1000 books\nstart to first answer: {:.1?}\nidle memory after it: {idle} MB",
        times[5]
    );
    Ok(())
}
