use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::json;

use crate::fixture::{Fixture, column};
use crate::process::{Server, TOKEN, ctl, ctl_reading, webnovelctl, webnoveld};

#[test]
fn the_verbs_and_their_exit_statuses() {
    let fixture = Fixture::new();
    let root = fixture.root.path();
    let saved_on_windows = "\u{feff}{\"chapter\": 1,\r\n\"text\": \"潮来了。\"}"
        .encode_utf16()
        .flat_map(u16::to_le_bytes);
    let (reply, status) =
        ctl_reading(root, &["call", "webnovel_commit", "-"], &saved_on_windows.collect::<Vec<_>>());
    assert_eq!((&reply["words"], status), (&json!(4), 0));
    assert_eq!(column(&ctl(root, &["books"]).0["books"], "chapters"), json!([1]));
    assert_eq!(ctl(root, &["books", "--tenant", "mistyped"]).1, 1);
    assert_eq!(ctl(root, &["doctor", "b"]).1, 0);

    let (reply, status) = ctl(root, &["call", "status", "{broken"]);
    assert_eq!((&reply["error"]["code"], status), (&json!("invalid_arguments"), 1));
    assert_eq!(ctl(root, &["call", "commit", r#"{"chapter": 9}"#]).1, 1);
    assert_eq!(ctl(root, &["call"]).1, 2);

    std::fs::write(
        fixture.path(".webnovel/chain/000001.jsonl"),
        fixture.chain().replace("潮", "汐"),
    )
    .unwrap();
    let (report, status) = ctl(root, &["doctor"]);
    assert_eq!(
        (&report["ok"], column(&report["problems"], "bookId"), status),
        (&json!(false), json!(["b"]), 1)
    );
}

#[tokio::test]
async fn a_server_stdio_and_ctl_write_one_book_at_once_and_lose_nothing() {
    let fixture = Fixture::new();
    let server = Server::start(&mut webnoveld(fixture.root.path()));
    let joining =
        |name: String| json!({ "chapter": 0, "deltas": { "characters": [{ "name": name }] } });
    let shells = (0..12).map(|index| {
        let arguments = joining(format!("shell{index}")).to_string();
        webnovelctl(fixture.root.path())
            .args(["call", "commit", &arguments])
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    });
    let shells: Vec<_> = shells.collect();
    let mut stdio = webnoveld(fixture.root.path());
    let mut stdio = stdio
        .arg("--stdio")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let (mut requests, mut replies) =
        (stdio.stdin.take().unwrap(), BufReader::new(stdio.stdout.take().unwrap()).lines());
    let client = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "test", "version": "1" } });
    writeln!(
        requests,
        "{}",
        json!({ "jsonrpc": "2.0", "id": "hello", "method": "initialize", "params": client })
    )
    .unwrap();
    for index in 0..12 {
        let params =
            json!({ "name": "webnovel_commit", "arguments": joining(format!("pipe{index}")) });
        writeln!(
            requests,
            "{}",
            json!({ "jsonrpc": "2.0", "id": index, "method": "tools/call", "params": params })
        )
        .unwrap();
        assert!(
            !crate::http::call(&server, TOKEN, "commit", joining(format!("web{index}"))).await.1
        );
    }
    assert!(
        replies
            .by_ref()
            .skip(1)
            .take(12)
            .all(|reply| reply.unwrap().contains(r#""isError":false"#))
    );
    drop(requests);
    assert!(stdio.wait().unwrap().success());
    assert!(shells.into_iter().all(|mut shell| shell.wait().unwrap().success()));
    assert_eq!(fixture.ok("query", json!({ "kind": "character" }))["total"], 38);
    assert_eq!(fixture.ok("doctor", json!({}))["ok"], true);
}
