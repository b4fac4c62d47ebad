//! Uploading a long manuscript until it can be searched, and taking it out again.

use std::time::{Duration, Instant};

use crate::server::{Client, Server, new_root};
use crate::{Result, searching, serial};

pub async fn upload(client: &Client, manuscript: String) -> Result<Duration> {
    let started = Instant::now();
    let response = client.post("/api/books/serial/import").body(manuscript).send().await?;
    response.error_for_status()?.bytes().await?;
    Ok(started.elapsed())
}

pub async fn measure() -> Result<()> {
    println!("\nimport, characters   import  first search  peak memory   exports");
    for millions in [1, 5, 10] {
        let root = new_root()?;
        let server = Server::start(root.path())?;
        let manuscript = serial::manuscript(millions * 1_000_000);
        let characters = manuscript.chars().count();
        let import = upload(&server, manuscript).await?;
        let search = server.call("query", searching::search("渡口")).await?;
        print!("{characters:>18}{import:>9.1?}{search:>14.1?}{:>13}  ", server.peak_memory());
        for format in ["txt", "epub", "docx"] {
            let started = Instant::now();
            let download = server.get(&format!("/api/books/serial/export?format={format}"));
            download.send().await?.error_for_status()?.bytes().await?;
            print!(" {format} {:.1?}", started.elapsed());
        }
        println!();
    }
    Ok(())
}
