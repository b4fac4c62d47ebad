use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::fixture::assert_mentions;
use crate::process::webnoveld;

#[test]
fn bad_lines_are_answered_and_the_session_goes_on() {
    let root = tempfile::tempdir().unwrap();
    let mut command = webnoveld(root.path());
    command.arg("--stdio").env("WEBNOVEL_MAX_BODY", "2KiB");
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let request = |id: u32, method: &str, params: &str| {
        format!(r#"{{"jsonrpc":"2.0","id":{id},"method":"{method}","params":{params}}}"#)
    };
    let client = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "test", "version": "1" } });
    let lines = [
        request(0, "initialize", &client.to_string()),
        json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }).to_string(),
        request(1, "tools/call", "{broken"),
        request(2, "tools/call", &format!("{}{}", "[".repeat(200), "]".repeat(200))),
        request(3, "tools/call", &format!("\"{}\"", "雪".repeat(100_000))),
        String::new(),
        request(4, "tools/call", r#"{"name":"webnovel_init","arguments":{"bookId":"b"}}"#),
    ];
    child.stdin.take().unwrap().write_all((lines.join("\r\n") + "\r\n").as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());

    let mut replies: Vec<Value> = serde_json::Deserializer::from_slice(&output.stdout)
        .into_iter()
        .map(Result::unwrap)
        .collect();
    replies.sort_by_key(|reply| reply["id"].as_u64());
    assert_eq!(replies.len(), 5);
    for (reply, words) in
        replies.iter().zip(["webnoveld", "Parse error", "nesting", "2048 bytes", "Created"])
    {
        assert_mentions(reply, words);
    }
}
