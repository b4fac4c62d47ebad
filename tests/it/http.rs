//! The server as a program: tokens, origins, limits, settings and logs.

use std::os::unix::fs::PermissionsExt;

use reqwest::RequestBuilder;
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::fixture::Fixture;
use crate::process::{Server, TOKEN, webnoveld};

pub fn client() -> reqwest::Client {
    reqwest::Client::builder().no_proxy().build().unwrap()
}

pub fn ping(server: &Server, path: &str) -> RequestBuilder {
    client().post(server.url(path)).json(&json!({ "jsonrpc": "2.0", "id": 1, "method": "ping" }))
}

pub async fn status(request: RequestBuilder) -> u16 {
    request.send().await.unwrap().status().as_u16()
}

pub async fn call(server: &Server, token: &str, tool: &str, arguments: Value) -> (String, bool) {
    try_call(&server.url(&format!("/mcp/{token}")), tool, arguments).await.unwrap()
}

/// The reply's text, and whether it is a refusal.
pub async fn try_call(url: &str, tool: &str, arguments: Value) -> reqwest::Result<(String, bool)> {
    let params = json!({ "name": format!("webnovel_{tool}"), "arguments": arguments });
    let message = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
    let response = client().post(url).json(&message).send().await?;
    let result = response.json::<Value>().await?["result"].take();
    Ok((result["content"][0]["text"].as_str().unwrap().to_owned(), result["isError"] == true))
}

pub async fn tools(server: &Server, token: &str) -> Vec<Value> {
    let message = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/list" });
    let response = client().post(server.url("/mcp")).bearer_auth(token).json(&message).send();
    let mut reply: Value = response.await.unwrap().json().await.unwrap();
    serde_json::from_value(reply["result"]["tools"].take()).unwrap()
}

#[tokio::test]
async fn only_health_is_open() {
    let root = tempdir().unwrap();
    let server = Server::start(&mut webnoveld(root.path()));
    assert_eq!(status(ping(&server, "/mcp").bearer_auth(TOKEN)).await, 200);
    assert_eq!(status(ping(&server, &format!("/mcp/{TOKEN}"))).await, 200);
    assert_eq!(status(ping(&server, "/mcp")).await, 401);
    assert_eq!(status(ping(&server, "/mcp").bearer_auth("wn_00000000_wrong")).await, 401);
    assert_eq!(status(ping(&server, "/mcp/wrong")).await, 401);

    let get = |path| client().get(server.url(path));
    assert_eq!(status(get("/mcp").bearer_auth(TOKEN)).await, 405);
    assert_eq!(status(get("/.well-known/oauth-protected-resource")).await, 404);
    let health: Value = get("/health").send().await.unwrap().json().await.unwrap();
    assert_eq!(
        health.as_object().unwrap().keys().collect::<Vec<_>>(),
        ["status", "version", "uptimeSec"]
    );
}

#[tokio::test]
async fn a_lan_host_works_and_a_foreign_origin_does_not() {
    let root = tempdir().unwrap();
    let server = Server::start(
        webnoveld(root.path()).env("WEBNOVEL_ALLOWED_ORIGINS", "https://desk.example"),
    );
    for (host, origin, expected) in [
        ("192.168.1.20:8400", None, 200),
        ("novels.example", None, 200),
        ("nas.local:8400", Some("http://nas.local:8400"), 200),
        ("192.168.1.20:8400", Some("https://desk.example"), 200),
        ("192.168.1.20:8400", Some("https://foreign.example"), 403),
        ("192.168.1.20:8400", Some("null"), 403),
        ("rebound.example:8400", Some("http://rebound.example:8400"), 403),
    ] {
        let request = ping(&server, "/mcp").bearer_auth(TOKEN).header("Host", host);
        let request =
            origin.into_iter().fold(request, |request, origin| request.header("Origin", origin));
        assert_eq!(status(request).await, expected, "{host} {origin:?}");
    }
}

#[tokio::test]
async fn a_page_of_an_allowed_origin_passes_its_preflight_and_can_read_replies() {
    let (root, page) = (tempdir().unwrap(), "https://desk.example");
    let server = Server::start(webnoveld(root.path()).env("WEBNOVEL_ALLOWED_ORIGINS", page));
    let preflight = |path, origin| {
        let request = client().request(reqwest::Method::OPTIONS, server.url(path));
        request.header("Origin", origin).header("Access-Control-Request-Method", "POST")
    };
    for path in ["/mcp", "/mcp/any", "/api/books/b/import", "/api/books/b/export"] {
        let response = preflight(path, page).send().await.unwrap();
        assert_eq!(response.status(), 204, "{path}");
        assert_eq!(response.headers()["access-control-allow-origin"], page);
        let allowed = response.headers()["access-control-allow-headers"].to_str().unwrap();
        for name in
            "Authorization Content-Type MCP-Protocol-Version Mcp-Method Mcp-Name X-Reply-Bytes"
                .split(' ')
        {
            assert!(allowed.contains(name), "{name}");
        }
        let foreign = preflight(path, "https://foreign.example").send().await.unwrap();
        assert_eq!(foreign.status(), 403);
        assert!(!foreign.headers().contains_key("access-control-allow-origin"));
    }
    for (token, expected) in [(TOKEN, 200), ("wrong", 401)] {
        let request = ping(&server, "/mcp").bearer_auth(token).header("Origin", page);
        let response = request.send().await.unwrap();
        assert_eq!(response.status(), expected);
        assert_eq!(response.headers()["access-control-allow-origin"], page);
        let exposed = response.headers()["access-control-expose-headers"].to_str().unwrap();
        assert!(exposed.contains("WWW-Authenticate"));
    }
}

#[tokio::test]
async fn a_link_ends_when_the_configured_token_is_replaced_or_unset() {
    let fixture = Fixture::new();
    fixture.commit(1, json!({}));
    let start = |token| Server::start(webnoveld(fixture.root.path()).env("WEBNOVEL_TOKEN", token));
    let (reply, _) = call(&start(TOKEN), TOKEN, "transfer", json!({ "action": "export" })).await;
    let (_, secret) = reply.split_once("/download/").unwrap();
    let path = format!("/download/{}", &secret[..32]);
    for (token, expected) in [(TOKEN, 200), ("another-owner-token-0123", 404), ("", 404)] {
        let server = start(token);
        assert_eq!(status(client().get(server.url(&path))).await, expected, "{token}");
    }
}

#[tokio::test]
async fn a_link_that_has_ended_gives_a_browser_a_page_and_a_program_json() {
    let root = tempdir().unwrap();
    let server = Server::start(&mut webnoveld(root.path()));
    let link = || client().get(server.url("/download/ended")).header("Accept-Language", "zh-CN");
    let page = link().header("Accept", "text/html,*/*;q=0.8").send().await.unwrap();
    assert_eq!(page.status(), 404);
    assert!(page.headers().contains_key("content-security-policy"));
    let page = page.text().await.unwrap();
    assert!(page.starts_with("<!DOCTYPE") && page.contains("这个链接不存在或已失效"), "{page}");
    let reply: serde_json::Value = link().send().await.unwrap().json().await.unwrap();
    assert_eq!(reply["error"]["code"], "not_found");
}

#[tokio::test]
async fn review_is_open_to_the_world_only_for_a_tenant_whose_phrases_may_be_sent() {
    let (root, search) = (tempdir().unwrap(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let url = format!("http://{}/mcp", search.local_addr().unwrap());
    let server = Server::start(webnoveld(root.path()).env("WEBNOVEL_SEARCH_URL", url));
    for (is_on, expected) in [(true, vec!["webnovel_review"]), (false, vec![])] {
        call(&server, TOKEN, "books", json!({ "action": "privacy", "plagiarism": is_on })).await;
        let tools = tools(&server, TOKEN).await;
        let open = tools.iter().filter(|tool| tool["annotations"]["openWorldHint"] != false);
        assert_eq!(open.map(|tool| tool["name"].as_str().unwrap()).collect::<Vec<_>>(), expected);
    }
}

#[tokio::test]
async fn broken_and_oversized_requests_are_refused() {
    let root = tempdir().unwrap();
    let server = Server::start(&mut webnoveld(root.path()));
    for (body, expected, words) in [
        ("{\"jsonrpc\": ".to_owned(), 400, "Parse error"),
        ("[".repeat(100_000), 400, "nesting"),
        (format!("[{}0]", "0,".repeat(300_000)), 400, "values"),
        (" ".repeat((32 << 20) + 1), 413, "33554432 bytes"),
    ] {
        let response = ping(&server, "/mcp").bearer_auth(TOKEN).body(body).send().await.unwrap();
        assert_eq!(response.status(), expected);
        assert!(response.text().await.unwrap().contains(words), "{words}");
    }
    let (text, failed) = call(&server, TOKEN, "nothing", json!({})).await;
    assert!(failed && text.starts_with("Failed") && text.contains("webnovel_commit"), "{text}");
}

#[tokio::test]
async fn the_first_start_makes_two_tokens_and_no_log_has_them_or_prose() {
    let root = tempdir().unwrap();
    let start = || {
        Server::start(
            webnoveld(root.path()).env_remove("WEBNOVEL_TOKEN").env("WEBNOVEL_LOG", "trace"),
        )
    };
    let (server, file) = (start(), root.path().join(".server/first-tokens.txt"));
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    let shown = std::fs::read_to_string(&file).unwrap();
    let tokens: Vec<&str> =
        shown.split_whitespace().filter(|word| word.starts_with("wn_")).collect();
    let (writer, owner) = (tokens[0], tokens[1]);
    assert!(shown.contains(&server.url(&format!("/mcp/{writer}"))));

    assert!(!call(&server, writer, "init", json!({ "bookId": "b" })).await.1);
    let forced = json!({ "chapter": 3, "text": "The tide was out.", "force": true });
    assert!(
        call(&server, writer, "commit", forced.clone()).await.0.contains("needs the role owner")
    );
    assert!(!call(&server, owner, "commit", forced).await.1);
    assert_eq!(status(ping(&server, "/mcp").bearer_auth(format!("{writer}0"))).await, 401);
    let log = server.stop();
    assert!(log.contains("tool=\"commit\"") && log.contains("stopping"), "{log}");

    std::fs::remove_file(&file).unwrap();
    let server = start();
    assert_eq!(status(ping(&server, "/mcp").bearer_auth(format!("{writer}0"))).await, 401);
    assert!(!call(&server, writer, "status", json!({})).await.1 && !file.exists());
    let accounts = std::fs::read(root.path().join(".server/accounts.sqlite")).unwrap();
    let kept = format!("{log}{}{}", server.stop(), String::from_utf8_lossy(&accounts));
    assert!([writer, owner, "tide"].iter().all(|secret| !kept.contains(secret)));
}

#[tokio::test]
async fn flags_beat_variables_which_beat_the_file() {
    let root = tempdir().unwrap();
    let file = "\u{feff}status_footer = \"off\"\r\nTOKEN = \"from-the-file-0123456789\"\r\n";
    std::fs::write(root.path().join("webnovel.toml"), file).unwrap();
    let server =
        Server::start(webnoveld(root.path()).env("WEBNOVEL_PORT", "none").args(["--port", "0"]));
    let (text, _) = call(&server, TOKEN, "init", json!({ "bookId": "b" })).await;
    assert!(text.starts_with("Created") && !text.contains("[b]"), "{text}");
}

#[test]
fn a_bad_setting_stops_the_start_and_is_named() {
    let root = tempdir().unwrap();
    let complaint = |name, value| {
        let output = webnoveld(root.path()).env(name, value).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stderr).unwrap()
    };
    for (name, value) in
        [("WEBNOVEL_PORT", "99999"), ("WEBNOVEL_MAX_BODY", "lots"), ("WEBNOVEL_STRUCTURE", "x")]
    {
        assert!(complaint(name, value).contains(name));
    }
    std::fs::write(root.path().join("typo.toml"), "prot = 8400").unwrap();
    assert!(complaint("WEBNOVEL_CONFIG", "typo.toml").contains("no setting prot"));
    std::fs::write(root.path().join("broken.toml"), "\ntoken = \"half-a-secret").unwrap();
    let broken = complaint("WEBNOVEL_CONFIG", "broken.toml");
    assert!(broken.contains("line 2") && !broken.contains("half-a-secret"), "{broken}");
}
