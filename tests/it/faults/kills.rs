//! The real server, killed at a random moment while several clients write.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::task::JoinSet;

use super::{dice, is_thorough};
use crate::http::{call, client, try_call};
use crate::process::{Server, TOKEN, webnoveld};

const BOOKS: [&str; 2] = ["east", "west"];
const WRITERS_PER_BOOK: usize = 3;
/// Then the library is checked whole, and another is begun.
const KILLS_PER_LIBRARY: usize = 20;

fn text(chapter: u32) -> String {
    (0..120).map(|wave| format!("第{chapter}夜，潮水第{wave}次涨上来。")).collect()
}

fn event(chapter: u32) -> String {
    format!("第{chapter}夜涨潮")
}

/// Commits chapters until the server is gone, and reports each that is acknowledged.
async fn write(
    url: String,
    book: &'static str,
    next: Arc<AtomicU32>,
    acknowledged: UnboundedSender<(&'static str, u32)>,
) {
    loop {
        let chapter = next.fetch_add(1, Ordering::Relaxed);
        let deltas = json!({ "timeline": [{ "day": chapter, "event": event(chapter) }] });
        let arguments = json!({ "bookId": book, "chapter": chapter, "text": text(chapter), "deltas": deltas, "force": true });
        let Ok((reply, is_error)) = try_call(&url, "commit", arguments).await else { return };
        assert!(!is_error, "{reply}");
        acknowledged.send((book, chapter)).unwrap();
    }
}

async fn assert_kept(server: &Server, book: &str, acknowledged: &BTreeSet<(&str, u32)>) {
    let export = client().get(server.url(&format!("/api/books/{book}/export?format=json")));
    let export: Value = export.bearer_auth(TOKEN).send().await.unwrap().json().await.unwrap();
    let mut kept = BTreeSet::new();
    for chapter in export["chapters"].as_array().unwrap() {
        let number = chapter["chapter"].as_u64().unwrap() as u32;
        assert_eq!(chapter["text"], text(number));
        assert!(chapter["facts"].to_string().contains(&event(number)), "half of {number}");
        kept.insert(number);
    }
    let lost = acknowledged.iter().find(|(other, number)| *other == book && !kept.contains(number));
    assert_eq!(lost, None);
    let (report, _) = call(server, TOKEN, "doctor", json!({ "bookId": book, "json": true })).await;
    let report: Value = serde_json::from_str(&report).unwrap();
    let problems = report["problems"].as_array().unwrap();
    assert!(
        report["ok"] == true && problems.iter().all(|problem| problem["code"] == "file-kept"),
        "{report}"
    );
}

#[tokio::test]
async fn no_acknowledged_commit_is_lost_and_none_is_half() {
    let (libraries, kills) = if is_thorough() { (50, KILLS_PER_LIBRARY) } else { (1, 5) };
    let (mut dice, mut commits) = (dice(), 0);
    for _ in 0..libraries {
        let root = tempfile::tempdir().unwrap();
        let mut server = Server::start(&mut webnoveld(root.path()));
        for book in BOOKS {
            call(&server, TOKEN, "init", json!({ "bookId": book, "title": "夜航" })).await;
        }
        let (mut acknowledged, next) =
            (BTreeSet::new(), BOOKS.map(|_| Arc::new(AtomicU32::new(1))));
        for kill in 0..kills {
            let ((sender, mut receiver), mut writers) = (unbounded_channel(), JoinSet::new());
            for (book, next) in BOOKS.iter().zip(&next).cycle().take(BOOKS.len() * WRITERS_PER_BOOK)
            {
                let url = server.url(&format!("/mcp/{TOKEN}"));
                writers.spawn(write(url, book, Arc::clone(next), sender.clone()));
            }
            drop(sender);
            // One kill in four comes early, during the recovery from the last.
            if kill % 4 != 3 {
                acknowledged.insert(receiver.recv().await.unwrap());
            }
            tokio::time::sleep(Duration::from_micros(dice.u64(..80_000))).await;
            drop(server);
            writers.join_all().await;
            acknowledged.extend(std::iter::from_fn(|| receiver.try_recv().ok()));
            server = Server::start(&mut webnoveld(root.path()));
        }
        for book in BOOKS {
            assert_kept(&server, book, &acknowledged).await;
        }
        commits += acknowledged.len();
    }
    println!("{} kills, {commits} acknowledged commits", libraries * kills);
}
