//! Input past each stated limit, sent to a server whose memory is capped.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio::task::JoinSet;

use crate::server::{Client, Server, new_root, tool_call};
use crate::times::{print_heading, print_row};
use crate::{Result, load, serial};

const MEGABYTES: usize = 256;
const AT_ONCE: usize = 16;

async fn refusal(client: Client, body: axum::body::Bytes) -> Result<Duration> {
    let started = Instant::now();
    let request = client.post("/mcp").header("content-type", "application/json").body(body);
    let reply: Value = request.send().await?.json().await?;
    let is_refused = reply["error"].is_object() || reply["result"]["isError"] == true;
    if is_refused { Ok(started.elapsed()) } else { Err(format!("not refused: {reply}").into()) }
}

fn excesses() -> Vec<(&'static str, String)> {
    let long = |length| "潮".repeat(length);
    let call = |tool, arguments| tool_call(tool, arguments).to_string();
    let deltas =
        |deltas: Value| call("commit", json!({ "chapter": 1, "text": "雪。", "deltas": deltas }));
    let names = |count| (0..count).map(|number| format!("名{number}")).collect::<Vec<_>>();
    let nested = |depth| (0..depth).fold(json!(1), |inner, _| json!({ "a": inner }));
    let person =
        |patch: Value| deltas(json!({ "characters": [{ "name": "沈砚", "patch": patch }] }));
    vec![
        ("request of 40 MB", call("commit", json!({ "text": long(13_400_000) }))),
        ("chapter of 30 MB", call("commit", json!({ "chapter": 1, "text": long(10_000_000) }))),
        ("chapter", call("commit", json!({ "chapter": 1, "text": long(200_001) }))),
        ("JSON values", call("commit", json!({ "deltas": vec![0; 1_000_000] }))),
        ("JSON levels", "[".repeat(1_000_000)),
        ("argument values", person(json!({ "lists": vec![vec![0; 4000]; 30] }))),
        ("argument levels", person(nested(20))),
        ("entries in a list", person(json!({ "items": names(5001) }))),
        ("facts", person(json!({ "items": names(3000), "abilities": names(3000) }))),
        ("ranks", deltas(json!({ "world": { "powerSystem": names(501) } }))),
        ("title", call("commit", json!({ "chapter": 1, "text": "雪。", "title": long(201) }))),
        (
            "label",
            call("commit", json!({ "chapter": format!("番外{}", long(30)), "text": "雪。" })),
        ),
        ("other text", person(json!({ "location": long(4001) }))),
        (
            "lesson",
            call("memory", json!({ "action": "learn", "title": "潮", "content": long(20_001) })),
        ),
        ("query", call("query", json!({ "kind": "search", "query": long(1001) }))),
        ("chapter number", call("commit", json!({ "chapter": 100_001, "text": "雪。" }))),
    ]
}

pub async fn measure() -> Result<()> {
    let root = new_root()?;
    let tokens = load::tenants(root.path(), AT_ONCE)?;
    let server = Server::start_within(root.path(), MEGABYTES)?;
    let clients = tokens.iter().map(|token| server.client(token)).collect::<Result<Vec<_>>>()?;
    for client in &clients {
        serial::begin(client, "serial").await?;
    }
    print_heading(&format!("refusals, {AT_ONCE} at once"));
    for (limit, body) in excesses() {
        let body = axum::body::Bytes::from(body);
        let all: JoinSet<_> =
            clients.iter().map(|client| refusal(client.clone(), body.clone())).collect();
        let times = all.join_all().await.into_iter().collect::<Result<Vec<_>>>();
        print_row(limit, times.map_err(|error| format!("{limit}: {error}"))?);
    }
    server.ping().await?;
    println!("at most {}, under a cap of {MEGABYTES} MB", server.peak_memory());
    Ok(())
}
