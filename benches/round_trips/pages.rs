//! The dashboard's pages for a long book.

use std::time::Instant;

use serde_json::json;

use super::{Result, Server, TOKEN, serial};

const CHAPTERS: usize = 3000;
const SAMPLES: usize = 15;
const PAGES: [&str; 15] = [
    "",
    "/chapters",
    "/chapters/1500",
    "/chapters/3000",
    "/plans",
    "/characters",
    "/characters?asOf=1500",
    "/relationships",
    "/foreshadowing",
    "/pacing",
    "/timeline",
    "/knowledge",
    "/history",
    "/decisions",
    "/doctor",
];

pub async fn measure() -> Result<()> {
    let root = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let (server, canon) = (Server::start(root.path())?, serial::canon());
    let lead = canon["characters"][0]["name"].as_str().ok_or("no lead")?.to_owned();
    server.call("init", json!({ "title": "渡河", "targetWords": 10_000_000 })).await?;
    server.call("commit", json!({ "chapter": 0, "deltas": canon })).await?;
    for number in 1..=CHAPTERS {
        server.call("commit", serial::chapter(number)).await?;
    }
    let of_lead = [format!("/character?name={lead}"), format!("/search?q={lead}")];
    let pages = PAGES.into_iter().map(str::to_owned).chain(of_lead);
    println!("{CHAPTERS} chapters: median, slowest, size");
    for path in ["/".to_owned()].into_iter().chain(pages.map(|page| format!("/books/serial{page}")))
    {
        let (url, mut times, mut size) = (server.url.replace("/mcp", &path), Vec::new(), 0);
        for _ in 0..SAMPLES {
            let started = Instant::now();
            let response = server.client.get(&url).bearer_auth(TOKEN).send().await?;
            size = response.error_for_status()?.bytes().await?.len();
            times.push(started.elapsed().as_secs_f64() * 1000.0);
        }
        times.sort_by(f64::total_cmp);
        println!(
            "{:>7.1} ms{:>8.1} ms{:>5} KB  {path}",
            times[SAMPLES / 2],
            times[SAMPLES - 1],
            size / 1000
        );
    }
    Ok(())
}
