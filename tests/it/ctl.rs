use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::desk::{Desk, column};
use crate::process::{Server, TOKEN, webnovelctl, webnoveld};

fn ctl(root: &Path, words: &[&str], input: &[u8]) -> (Value, i32) {
    let mut command = webnovelctl(root);
    command
        .args(words)
        .arg("--json")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    (serde_json::from_slice(&output.stdout).unwrap_or_default(), output.status.code().unwrap())
}

#[test]
fn the_verbs_and_their_exit_statuses() {
    let desk = Desk::new();
    let root = desk.root.path();
    let saved_on_windows = "\u{feff}{\"chapter\": 1,\r\n\"text\": \"潮来了。\"}"
        .encode_utf16()
        .flat_map(u16::to_le_bytes);
    let (reply, status) =
        ctl(root, &["call", "webnovel_commit", "-"], &saved_on_windows.collect::<Vec<_>>());
    assert_eq!((&reply["words"], status), (&json!(4), 0));
    assert_eq!(column(&ctl(root, &["books"], b"").0["books"], "chapters"), json!([1]));
    assert_eq!(ctl(root, &["books", "--tenant", "other"], b"").0["books"], json!([]));
    assert_eq!(ctl(root, &["doctor", "b"], b"").1, 0);

    let (reply, status) = ctl(root, &["call", "status", "{broken"], b"");
    assert_eq!((&reply["error"]["code"], status), (&json!("invalid_arguments"), 1));
    assert_eq!(ctl(root, &["call", "commit", r#"{"chapter": 9}"#], b"").1, 1);
    assert_eq!(ctl(root, &["call"], b"").1, 2);

    std::fs::write(desk.path(".webnovel/chain/000001.jsonl"), desk.chain().replace("潮", "汐"))
        .unwrap();
    let (report, status) = ctl(root, &["doctor"], b"");
    assert_eq!(
        (&report["ok"], column(&report["problems"], "bookId"), status),
        (&json!(false), json!(["b"]), 1)
    );
}

#[tokio::test]
async fn a_server_and_ctl_write_one_book_at_once_and_lose_nothing() {
    let desk = Desk::new();
    let server = Server::start(&mut webnoveld(desk.root.path()));
    let joining =
        |name: String| json!({ "chapter": 0, "deltas": { "characters": [{ "name": name }] } });
    let shells = (0..12).map(|index| {
        let arguments = joining(format!("shell{index}")).to_string();
        webnovelctl(desk.root.path())
            .args(["call", "commit", &arguments])
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    });
    let shells: Vec<_> = shells.collect();
    for index in 0..12 {
        assert!(
            !crate::http::call(&server, TOKEN, "commit", joining(format!("web{index}"))).await.1
        );
    }
    assert!(shells.into_iter().all(|mut shell| shell.wait().unwrap().success()));
    assert_eq!(desk.ok("query", json!({ "kind": "character" }))["total"], 26);
    assert_eq!(desk.ok("doctor", json!({}))["ok"], true);
}
