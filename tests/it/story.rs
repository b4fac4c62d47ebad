//! Ten chapters through the real binary, with rmcp's client.

use std::path::Path;
use std::process::Stdio;

use rmcp::model::CallToolRequestParams;
use rmcp::service::RunningService;
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::{RoleClient, ServiceExt};
use serde_json::{Value, json};

use crate::fixture::QUERY_KINDS;
use crate::process::{Server, TOKEN, webnoveld};

#[derive(Clone, Copy)]
enum Transport {
    Http,
    Stdio,
}

enum Process {
    Http(Server),
    Stdio(tokio::process::Child),
}

struct Client {
    service: RunningService<RoleClient, ()>,
    process: Process,
}

impl Client {
    async fn connect(transport: Transport, root: &Path) -> Self {
        match transport {
            Transport::Http => {
                let server = Server::start(&mut webnoveld(root));
                let config = StreamableHttpClientTransportConfig::with_uri(server.url("/mcp"))
                    .auth_header(TOKEN);
                let transport =
                    StreamableHttpClientTransport::with_client(crate::http::client(), config);
                Self { service: ().serve(transport).await.unwrap(), process: Process::Http(server) }
            }
            Transport::Stdio => {
                let mut command = tokio::process::Command::from(webnoveld(root));
                command
                    .arg("--stdio")
                    .stdin(Stdio::piped())
                    .stdout(Stdio::piped())
                    .stderr(Stdio::null());
                let mut child = command.kill_on_drop(true).spawn().unwrap();
                let pipes = (child.stdout.take().unwrap(), child.stdin.take().unwrap());
                Self { service: ().serve(pipes).await.unwrap(), process: Process::Stdio(child) }
            }
        }
    }

    /// With no chance to tidy up.
    async fn kill(self) {
        match self.process {
            Process::Http(server) => drop(server),
            Process::Stdio(mut child) => child.kill().await.unwrap(),
        }
    }

    async fn call(&self, tool: &str, arguments: &Value) -> (String, bool) {
        let request = CallToolRequestParams::new(format!("webnovel_{tool}"));
        let result = self
            .service
            .call_tool(request.with_arguments(arguments.as_object().unwrap().clone()))
            .await
            .unwrap();
        assert!(result.structured_content.is_none());
        (result.content[0].as_text().unwrap().text.clone(), result.is_error == Some(true))
    }

    async fn json(&self, tool: &str, arguments: &Value) -> Value {
        let (text, failed) = self.call(tool, &with(arguments, &json!({ "json": true }))).await;
        let reply: Value = serde_json::from_str(&text).unwrap();
        assert_eq!(failed, reply.get("error").is_some(), "{text}");
        reply
    }

    async fn ok(&self, tool: &str, arguments: &Value) -> Value {
        let reply = self.json(tool, arguments).await;
        assert!(reply.get("error").is_none(), "{reply}");
        reply
    }

    /// Every kind of read, as of every chapter, in Markdown.
    async fn everything(&self) -> Vec<String> {
        let mut replies = Vec::new();
        for chapter in 0..=10 {
            let queries =
                QUERY_KINDS.map(|kind| ("query", json!({ "kind": kind, "asOf": chapter })));
            let others = [
                ("status", json!({ "asOf": chapter })),
                ("pacing", json!({ "asOf": chapter })),
                ("context", json!({ "chapter": chapter + 1 })),
                ("query", json!({ "kind": "chapter", "chapter": chapter })),
            ];
            for (tool, arguments) in queries.into_iter().chain(others) {
                let (text, failed) = self.call(tool, &arguments).await;
                assert!(!failed, "{text}");
                replies.push(text);
            }
        }
        replies
    }
}

fn with(base: &Value, changes: &Value) -> Value {
    let mut fields = base.as_object().unwrap().clone();
    fields.extend(changes.as_object().unwrap().clone());
    fields.into()
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// The rules that found something, besides notes and reminders of what is due.
fn faults(reply: &Value) -> Vec<&Value> {
    let faults = list(&reply["findings"]).filter(|finding| finding["severity"] != "info");
    let mut rules: Vec<_> =
        faults.map(|finding| &finding["rule"]).filter(|rule| *rule != "debt-due").collect();
    rules.dedup();
    rules
}

async fn write(client: &Client, story: &Value) {
    client.ok("init", &story["init"]).await;
    for plan in list(&story["plans"]) {
        client.ok("outline", plan).await;
    }
    client.ok("commit", &json!({ "chapter": 0, "deltas": story["canon"] })).await;
    let (mut last_paragraph, mut slips) = ("", 0);
    for (chapter, number) in list(&story["chapters"]).zip(1..) {
        client.ok("outline", &json!({ "action": "write_chapter", "chapter": number, "text": chapter["outline"] })).await;
        let brief = client.ok("context", &json!({})).await;
        for part in [chapter["outline"].as_str().unwrap().trim(), last_paragraph] {
            assert!(brief["text"].as_str().unwrap().contains(part), "{part} is not in {brief}");
        }
        for slip in list(&chapter["slips"]) {
            let error = client.json("commit", &with(&chapter["commit"], &slip["commit"])).await;
            assert_eq!(error["error"]["code"], "gate", "{error}");
            assert_eq!(faults(&error), [&slip["rule"]], "{error}");
            slips += 1;
        }
        let committed = client
            .ok("commit", &with(&chapter["commit"], &json!({ "receipt": brief["receipt"] })))
            .await;
        assert_eq!(
            (&committed["revision"], faults(&committed)),
            (&json!(1), vec![]),
            "{committed}"
        );
        last_paragraph = chapter["commit"]["text"].as_str().unwrap().lines().last().unwrap();
    }
    assert_eq!(slips, 7);
}

async fn run(transport: Transport, story: &str, prose_folder: &str) {
    let story: Value = serde_json::from_str(story).unwrap();
    let root = tempfile::tempdir().unwrap();
    let client = Client::connect(transport, root.path()).await;
    assert_eq!(client.service.peer_info().unwrap().server_info.as_ref().unwrap().name, "webnoveld");
    assert_eq!(client.service.list_all_tools().await.unwrap().len(), 16);
    write(&client, &story).await;
    for answer in list(&story["answers"]) {
        let reply = client.ok("query", &answer["query"]).await;
        assert_eq!(
            reply.pointer(answer["pointer"].as_str().unwrap()),
            Some(&answer["equals"]),
            "{}",
            answer["why"]
        );
    }
    let before = client.everything().await;
    let hidden = list(&story["canon"]["secrets"]).find(|secret| secret["hidden"] == true).unwrap();
    assert!(!before.concat().contains(hidden["fact"].as_str().unwrap()));
    client.kill().await;

    let book = root.path().join("default").join(story["init"]["bookId"].as_str().unwrap());
    assert_eq!(book.join(prose_folder).read_dir().unwrap().count(), 10);
    std::fs::remove_dir_all(book.join(".webnovel/cache")).unwrap();
    let client = Client::connect(transport, root.path()).await;
    assert_eq!(client.everything().await, before);
    let report = client.ok("doctor", &json!({})).await;
    assert_eq!((&report["ok"], &report["problems"]), (&json!(true), &json!([])));
}

const CHINESE: &str = include_str!("../stories/zh.json");
const ENGLISH: &str = include_str!("../stories/en.json");

#[tokio::test]
async fn chinese_over_http() {
    run(Transport::Http, CHINESE, "正文").await;
}

#[tokio::test]
async fn chinese_over_stdio() {
    run(Transport::Stdio, CHINESE, "正文").await;
}

#[tokio::test]
async fn english_over_http() {
    run(Transport::Http, ENGLISH, "chapters").await;
}

#[tokio::test]
async fn english_over_stdio() {
    run(Transport::Stdio, ENGLISH, "chapters").await;
}
