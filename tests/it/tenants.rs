//! Tokens, limits and the log of calls.

use serde_json::json;

use crate::fixture::{Fixture, assert_mentions, column};
use crate::http::{call, client, ping, status};
use crate::process::{Server, ctl, token, webnoveld};

#[tokio::test]
async fn a_token_ends_when_it_is_revoked_expires_or_loses_its_tenant() {
    let fixture = Fixture::new();
    let root = fixture.root.path();
    let server = Server::start(&mut webnoveld(root));
    assert_eq!(ctl(root, &["token", "create", "--tenant", "other"]).1, 1);
    ctl(root, &["tenant", "add", "other"]);
    assert_eq!(ctl(root, &["tenant", "add", "OTHER"]).1, 1);
    let tokens = [
        token(root, &["--label", "phone"]),
        token(root, &["--expires", "1h"]),
        token(root, &["--tenant", "other"]),
    ];
    for token in &tokens {
        assert!(!call(&server, token, "init", json!({ "bookId": "b" })).await.1);
    }
    let listed = ctl(root, &["token", "list"]).0["tokens"].take();
    assert_eq!(column(&listed, "label"), json!(["phone", "", ""]));
    assert!(!listed.to_string().contains("wn_"));

    assert_eq!(ctl(root, &["token", "revoke", listed[0]["id"].as_str().unwrap()]).1, 0);
    let accounts = rusqlite::Connection::open(root.join(".server/accounts.sqlite")).unwrap();
    accounts
        .execute(
            "UPDATE tokens SET expires_at = '2001-01-01T00:00:00Z' WHERE expires_at IS NOT NULL",
            [],
        )
        .unwrap();
    assert_eq!(ctl(root, &["tenant", "remove", "other"]).1, 1);
    let trash = ctl(root, &["tenant", "remove", "other", "--force"]).0["trash"].take();
    assert!(std::path::Path::new(trash.as_str().unwrap()).join("b/.webnovel/chain").is_dir());
    for token in &tokens {
        assert_eq!(status(ping(&server, "/mcp").bearer_auth(token)).await, 401);
    }
}

#[test]
fn a_request_that_outlives_its_token_does_nothing() {
    let mut fixture = Fixture::empty();
    fixture.caller = fixture.token(webnoveld::library::Role::Writer);
    fixture.library().accounts().revoke(fixture.caller.token()).unwrap();
    fixture.refused("forbidden", "init", json!({ "bookId": "b" }));
    assert!(!fixture.path("").exists());
}

#[test]
fn limits_are_refused_clearly_and_can_be_lifted() {
    let fixture = Fixture::new();
    let set = |limit, value| {
        assert_eq!(ctl(fixture.root.path(), &["tenant", "add", "default", limit, value]).1, 0)
    };
    set("--max-disk", "40KiB");
    let long = json!({ "chapter": 1, "text": "雪".repeat(10_000) });
    assert_mentions(&fixture.refused("limit", "commit", long.clone()), "--max-disk");
    fixture.commit(1, json!({}));
    set("--max-books", "1");
    assert_mentions(
        &fixture.refused("limit", "init", json!({ "bookId": "second" })),
        "--max-books",
    );
    set("--max-disk", "0");
    fixture.ok("outline", json!({ "action": "write_text", "chapter": 2, "text": long["text"] }));

    set("--max-rate", "1");
    fixture.ok("status", json!({}));
    fixture.refused("limit", "status", json!({}));
    let calls = ctl(fixture.root.path(), &["logs", "--calls", "-n", "2"]).0["calls"].take();
    assert_eq!(
        (column(&calls, "outcome"), column(&calls, "token")),
        (json!(["ok", "limit"]), json!(["test", "test"]))
    );
}

#[test]
fn clean_needs_force_for_prose_and_deletes_nothing() {
    let fixture = Fixture::new();
    let root = fixture.root.path();
    fixture.ok("outline", json!({ "action": "write_text", "chapter": 1, "text": "只是草稿。" }));
    fixture.ok("init", json!({ "bookId": "empty" }));
    let (report, status) = ctl(root, &["clean", "b", "empty", "../other"]);
    assert_eq!((column(&report["removed"], "bookId"), status), (json!(["empty"]), 1));
    let trash = ctl(root, &["clean", "--force", "b"]).0["removed"][0]["trash"].take();
    fixture.refused("book_not_found", "status", json!({ "bookId": "b" }));
    std::fs::rename(trash.as_str().unwrap(), fixture.path("")).unwrap();
    assert_eq!(fixture.text(1)["text"], "只是草稿。");
}

#[tokio::test]
async fn health_says_when_the_library_cannot_be_written() {
    let folder = tempfile::tempdir().unwrap();
    let (root, elsewhere) = (folder.path().join("books"), folder.path().join("unmounted"));
    std::fs::create_dir(&root).unwrap();
    let server = Server::start(&mut webnoveld(&root));
    std::fs::rename(&root, &elsewhere).unwrap();
    assert_eq!(status(client().get(server.url("/health"))).await, 503);
    std::fs::rename(&elsewhere, &root).unwrap();
    assert_eq!(status(client().get(server.url("/health"))).await, 200);
}
