//! Many tenants writing many books at once. Any refusal or failure ends the run.

use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio::task::JoinSet;
use webnoveld::library::{Library, Role};
use webnoveld::store::accounts::{Grant, Limits};
use webnoveld::story::TenantId;

use crate::server::{Client, Server, new_root};
use crate::times::print_rounds;
use crate::{Result, searching, serial};

const TENANTS: usize = 50;
const BOOKS: usize = 1000;
const CLIENTS: usize = 64;
const CHAPTERS: usize = 4;

/// Adds tenants, and returns a writer's token for each.
pub fn tenants(root: &Path, count: usize) -> Result<Vec<String>> {
    let library = Library::open(root, None)?;
    let add = |number| {
        let tenant = TenantId::parse(&format!("tenant-{number}")).ok_or("not a tenant's name")?;
        library.accounts().add_tenant(&tenant, Limits::default())?;
        Ok(library.accounts().create_token(&Grant::new(tenant, Role::Writer, ""))?.token)
    };
    (0..count).map(add).collect()
}

pub type Round = [(&'static str, Duration); 4];

/// The calls that write one chapter.
pub async fn write(client: &Client, book: &str, number: usize) -> Result<Round> {
    let call = |tool, mut arguments: Value| {
        arguments["bookId"] = book.into();
        client.call(tool, arguments)
    };
    Ok([
        ("context", call("context", json!({})).await?),
        ("commit", call("commit", serial::chapter(number)).await?),
        ("search", call("query", searching::search(&serial::queries(number)[1])).await?),
        ("status", call("status", json!({})).await?),
    ])
}

/// Goes round its books, so that nearly every chapter opens a book that had been closed.
async fn write_all(mut client: Client, books: Vec<(String, String)>) -> Result<Vec<Round>> {
    let mut rounds = Vec::new();
    for number in 0..=CHAPTERS {
        for (token, book) in &books {
            client.token.clone_from(token);
            match number {
                0 => serial::begin(&client, book).await?,
                _ => rounds.push(write(&client, book, number).await?),
            }
        }
    }
    Ok(rounds)
}

pub async fn measure() -> Result<()> {
    let root = new_root()?;
    let tokens = tenants(root.path(), TENANTS)?;
    let (server, mut clients, started) =
        (Server::start(root.path())?, JoinSet::new(), Instant::now());
    for first in 0..CLIENTS {
        let book = |number: usize| (tokens[number % TENANTS].clone(), format!("book-{number}"));
        let books = (first..BOOKS).step_by(CLIENTS).map(book).collect();
        clients.spawn(write_all(server.client("")?, books));
    }
    let (mut rounds, mut threads, mut files) = (Vec::new(), 0, 0);
    while !clients.is_empty() {
        (threads, files) = (threads.max(server.status("Threads:")), files.max(server.open_files()));
        tokio::time::sleep(Duration::from_millis(100)).await;
        while let Some(finished) = clients.try_join_next() {
            rounds.extend(finished??);
        }
    }
    print_rounds(&format!("{TENANTS} tenants, {BOOKS} books, {CLIENTS} clients"), &rounds);
    let (calls, elapsed) = (rounds.len() * 4 + BOOKS * 2, started.elapsed());
    println!("{calls} calls in {elapsed:.0?}, with no error");
    println!("at most {}, {threads} threads and {files} open files", server.peak_memory());
    Ok(())
}
