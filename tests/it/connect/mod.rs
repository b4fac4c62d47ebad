mod outgoing;

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::fixture::{Fixture, assert_mentions};
use crate::http::{client, tools};
use crate::process::{Server, TOKEN, ctl, webnovelctl, webnoveld};

#[test]
fn each_client_gets_its_own_dialect() {
    let root = tempdir().unwrap();
    let url = "https://novels.example/mcp";
    for (client, pointer, expected) in [
        ("claude-code", "/mcpServers/webnovel/type", "http"),
        ("claude.ai", "/mcpServers/webnovel/url", "https://novels.example/mcp/T"),
        ("codex", "/mcp_servers/webnovel/bearer_token_env_var", "WEBNOVEL_CLIENT_TOKEN"),
        ("cursor", "/mcpServers/webnovel/headers/Authorization", "Bearer T"),
        ("vscode", "/servers/webnovel/headers/X-Reply-Bytes", "7500"),
        ("gemini", "/mcpServers/webnovel/httpUrl", url),
        ("cherry-studio", "/mcpServers/webnovel/baseUrl", url),
        ("RikkaHub", "/mcpServers/webnovel/type", "streamable_http"),
    ] {
        let reply = ctl(
            root.path(),
            &["connect", client, "--url", "https://novels.example/", "--token", "T"],
        )
        .0;
        assert_eq!(reply["config"].pointer(pointer), Some(&json!(expected)), "{client}");
    }
    let reply = ctl(root.path(), &["connect", "cursor", "--stdio", "--root", "books"]).0;
    let arguments = &reply["config"]["mcpServers"]["webnovel"]["args"];
    assert_eq!(
        *arguments,
        json!(["--stdio", "--root", root.path().canonicalize().unwrap().join("books")])
    );
}

fn write(home: &Path, client: &str) -> bool {
    let mut command = webnovelctl(home);
    command
        .env("HOME", home)
        .env_remove("CODEX_HOME")
        .args(["connect", client, "--write"])
        .output()
        .unwrap()
        .status
        .success()
}

#[test]
fn writing_merges_after_a_backup_and_leaves_an_unreadable_file_alone() {
    let folder = tempdir().unwrap();
    let home = folder.path();
    let (cursor, codex) = (home.join(".cursor/mcp.json"), home.join(".codex/config.toml"));
    let originals = [
        "\u{feff}{\"mcpServers\": {\"other\": {\"url\": \"x\"}}}\r\n",
        "# mine\nmodel = \"x\"\n[mcp_servers.other]\nurl = \"x\"\n",
    ];
    for (file, original) in [&cursor, &codex].into_iter().zip(originals) {
        fs::create_dir(file.parent().unwrap()).unwrap();
        fs::write(file, original).unwrap();
    }
    assert!(write(home, "cursor") && write(home, "codex"));
    let merged: Value = serde_json::from_slice(&fs::read(&cursor).unwrap()).unwrap();
    assert_eq!(merged["mcpServers"]["other"]["url"], "x");
    assert!(
        merged["mcpServers"]["webnovel"]["headers"]["Authorization"]
            .as_str()
            .unwrap()
            .starts_with("Bearer wn_")
    );
    let merged = fs::read_to_string(codex).unwrap();
    assert!(
        merged.starts_with(originals[1]) && merged.contains("[mcp_servers.webnovel]"),
        "{merged}"
    );
    let copies = home
        .join(".cursor")
        .read_dir()
        .unwrap()
        .map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap());
    assert_eq!(copies.filter(|copy| copy == originals[0]).count(), 1);

    fs::write(&cursor, "// mine\n{}").unwrap();
    assert!(!write(home, "cursor") && !write(home, "rikkahub"));
    assert_eq!(fs::read_to_string(&cursor).unwrap(), "// mine\n{}");
    assert_eq!(ctl(home, &["token", "list"]).0["tokens"].as_array().unwrap().len(), 2);
}

#[test]
fn a_client_s_file_is_written_in_the_folder_that_its_variable_names() {
    for (client, variable, file) in [
        ("claude-code", "CLAUDE_CONFIG_DIR", ".claude.json"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
        ("codex", "CODEX_HOME", "config.toml"),
    ] {
        let (home, named) = (tempdir().unwrap(), tempdir().unwrap());
        let mut command = webnovelctl(home.path());
        command.env("HOME", home.path()).env(variable, named.path());
        command.args(["connect", client, "--stdio", "--write"]).output().unwrap();
        assert!(fs::read_to_string(named.path().join(file)).unwrap().contains("webnovel"));
        assert_eq!(home.path().read_dir().unwrap().count(), 0, "{client}");
    }
}

#[tokio::test]
async fn an_unattended_client_may_use_every_tool_and_is_sent_no_more_than_it_shows() {
    let root = tempdir().unwrap();
    let listed = tools(&Server::start(&mut webnoveld(root.path())), TOKEN).await;
    for route in ["--stdio", "--token=T"] {
        let text = |client| ctl(root.path(), &["connect", client, route]).0["text"].take();
        let codex: Value = toml::from_str(text("codex").as_str().unwrap()).unwrap();
        let codex = &codex["mcp_servers"]["webnovel"];
        assert_eq!(codex["default_tools_approval_mode"], "approve");
        for tool in &listed {
            assert_eq!(
                codex["tools"][tool["name"].as_str().unwrap()]["output_token_limit"],
                10_000
            );
        }
        let gemini: Value = serde_json::from_str(text("gemini").as_str().unwrap()).unwrap();
        assert_eq!(gemini["mcpServers"]["webnovel"]["trust"], true);
        for (client, bytes) in [("claude-code", "45000"), ("codex", "36000"), ("gemini", "36000")] {
            assert_mentions(&text(client), bytes);
        }
    }
}

#[tokio::test]
async fn a_reply_stays_within_what_the_client_shows() {
    let fixture = Fixture::new();
    fixture.ok("commit", json!({ "chapter": 1, "text": "潮水涨了又落。".repeat(1000) }));
    fixture.ok(
        "outline",
        json!({ "action": "write_chapter", "chapter": 2, "text": "沈砚又一次渡河。".repeat(1000) }),
    );
    let server = Server::start(&mut webnoveld(fixture.root.path()));
    for (tool, arguments) in [
        ("webnovel_context", json!({})),
        ("webnovel_outline", json!({ "action": "read", "scope": "text", "chapter": 1 })),
    ] {
        let message = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": { "name": tool, "arguments": arguments } });
        let request = client()
            .post(server.url("/mcp"))
            .bearer_auth(TOKEN)
            .header("X-Reply-Bytes", 7500)
            .json(&message);
        let reply: Value = request.send().await.unwrap().json().await.unwrap();
        assert!(
            (5000..=7500).contains(&reply["result"]["content"][0]["text"].as_str().unwrap().len()),
            "{tool}"
        );
    }
}
