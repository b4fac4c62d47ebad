//! Uploading a long manuscript until it can be searched, and taking it out again.

use std::time::Instant;

use serde_json::Value;

use crate::{Result, Server, TOKEN, searching, serial};

const CHAPTER: usize = 3000;

pub async fn measure() -> Result<()> {
    println!("\nimport, characters   import  first search  peak memory   exports");
    for millions in [1, 5, 10] {
        let root = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
        let server = Server::start(root.path())?;
        let chapter =
            |number| format!("第{number}章 渡口\n\n{}\n\n", serial::prose(number, CHAPTER));
        let manuscript: String = (1..=millions * 1_000_000 / CHAPTER).map(chapter).collect();
        let (characters, book) =
            (manuscript.chars().count(), server.url.replace("/mcp", "/api/books/serial"));
        let started = Instant::now();
        let upload =
            server.client.post(format!("{book}/import")).bearer_auth(TOKEN).body(manuscript);
        upload.send().await?.error_for_status()?.json::<Value>().await?;
        let import = started.elapsed();
        let search = server.call("query", searching::search("渡口")).await?;
        print!("{characters:>18}{import:>9.1?}{search:>14.1?}{:>13}  ", server.memory("VmHWM:"));
        for format in ["txt", "epub", "docx"] {
            let (started, download) =
                (Instant::now(), server.client.get(format!("{book}/export?format={format}")));
            download.bearer_auth(TOKEN).send().await?.error_for_status()?.bytes().await?;
            print!(" {format} {:.1?}", started.elapsed());
        }
        println!();
    }
    Ok(())
}
