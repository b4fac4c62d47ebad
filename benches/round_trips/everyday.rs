//! The calls that write a chapter, in a book of a given length.

use std::fs::{self, File};
use std::io::Write;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::server::{Client, Server, new_root};
use crate::times::{print_rounds, print_row};
use crate::{Result, revising, searching, serial};

pub const SAMPLES: usize = 100;

/// Writes a book of `chapters`, then times the calls that write the next hundred, in their real order.
pub async fn measure(chapters: usize) -> Result<()> {
    let root = new_root()?;
    let server = Server::start(root.path())?;
    serial::begin(&server, "serial").await?;
    serial::write_settings(&server).await?;
    let (mut floor, mut rounds) = (File::create(root.path().join("floor"))?, Vec::new());
    for number in 1..=chapters + SAMPLES {
        let (text, chapter) = (serial::outline(number), serial::chapter(number));
        let outline = json!({ "action": "write_chapter", "chapter": number, "text": text });
        server.call("outline", outline).await?;
        if number <= chapters {
            server.call("commit", chapter).await?;
            continue;
        }
        let (review, bytes) = (json!({ "text": chapter["text"] }), chapter.to_string());
        let second = json!({ "text": chapter["text"], "evidence": true });
        let [named, common] = serial::queries(number).map(|query| searching::search(&query));
        rounds.push([
            ("ping (floor)", server.ping().await?),
            ("append and sync (floor)", append_and_sync(&mut floor, bytes.as_bytes())?),
            ("context", server.call("context", json!({})).await?),
            ("review of a text", server.call("review", review).await?),
            ("review with evidence", server.call("review", second).await?),
            ("commit", server.call("commit", chapter).await?),
            ("search, name and word", server.call("query", named).await?),
            ("search, common clause", server.call("query", common).await?),
            ("status", server.call("status", json!({})).await?),
        ]);
    }
    print_rounds(&format!("{chapters} chapters"), &rounds);
    let peak = server.peak_memory();
    searching::measure(&server, chapters).await?;
    measure_steps(&server).await?;
    measure_statements(&server).await?;
    revising::measure(&server).await?;
    fs::remove_dir_all(root.path().join("default/serial/.webnovel/cache"))?;
    println!("full replay: {:.2?}", server.call("status", json!({})).await?);
    let first = server.call("query", searching::search("渡口")).await?;
    println!("first search after it: {first:.2?}\npeak memory while writing: {peak}");
    searching::measure_baseline(root.path(), chapters)
}

fn append_and_sync(file: &mut File, bytes: &[u8]) -> Result<Duration> {
    let started = Instant::now();
    file.write_all(bytes)?;
    file.sync_data()?;
    Ok(started.elapsed())
}

/// The first two add up the whole book.
async fn measure_statements(client: &Client) -> Result<()> {
    for kind in ["cast", "history", "deadline"] {
        let name = (kind == "history").then(|| serial::name(0));
        let mut times = Vec::new();
        for _ in 0..9 {
            times.push(client.call("query", json!({ "kind": kind, "name": name })).await?);
        }
        print_row(&format!("query, {kind}"), times);
    }
    Ok(())
}

/// The kinds of step for which `next` gathers the most.
async fn measure_steps(client: &Client) -> Result<()> {
    for step in ["write", "outlines"] {
        client.call("next", json!({ "action": "redo", "step": step })).await?;
        let mut times = Vec::new();
        for _ in 0..21 {
            times.push(client.call("next", json!({})).await?);
        }
        print_row(&format!("next, {step}"), times);
        client.call("next", json!({ "action": "advance" })).await?;
    }
    Ok(())
}
