//! The plagiarism check, against a search server on loopback that keeps sessions and streams.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use rmcp::model::{CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock};
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Value, json};
use tokio::runtime::Runtime;
use webnoveld::settings::SearchServer;

use crate::fixture::{Fixture, assert_mentions};

const TEXT: &str = "沈砚把半截蜡烛插进生锈的铁皮罐头。檐角那串风铃被冻成了一根冰棍。";

/// Gives the results for a query, or `None` to fail.
type Answers = fn(&str) -> Option<Value>;

#[derive(Clone)]
struct Search {
    answers: Answers,
    asked: Arc<Mutex<Vec<Value>>>,
}

impl ServerHandler for Search {
    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let headers = &context.extensions.get::<axum::http::request::Parts>().unwrap().headers;
        let arguments = Value::Object(call.arguments.unwrap());
        self.asked.lock().unwrap().push(json!([
            call.name,
            arguments,
            headers["authorization"].to_str().unwrap()
        ]));
        let result = match (self.answers)(arguments["query"].as_str().unwrap()) {
            Some(results) => CallToolResult::success(vec![ContentBlock::text(results.to_string())]),
            None => CallToolResult::error(vec![ContentBlock::text("quota used up")]),
        };
        Ok(result.into())
    }
}

fn fixture_searching(address: std::net::SocketAddr, timeout: Duration) -> Fixture {
    Fixture::new().searching(SearchServer {
        url: format!("http://{address}/mcp"),
        token: Some("key".to_owned()),
        timeout,
    })
}

fn check(fixture: &Fixture) -> Value {
    fixture.ok("review", json!({ "text": TEXT, "plagiarism": true }))
}

/// The review, and what the search server was asked.
fn check_against(answers: Answers) -> (Value, Vec<Value>) {
    let (runtime, search) = (Runtime::new().unwrap(), Search { answers, asked: Arc::default() });
    let asked = search.asked.clone();
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let fixture = fixture_searching(listener.local_addr().unwrap(), Duration::from_secs(30));
    let service = StreamableHttpService::new(
        move || Ok(search.clone()),
        Arc::new(LocalSessionManager::default()),
        StreamableHttpServerConfig::default(),
    );
    runtime.spawn(
        axum::serve(listener, axum::Router::new().route_service("/mcp", service)).into_future(),
    );
    fixture.ok("review", json!({ "text": TEXT }));
    assert!(asked.lock().unwrap().is_empty(), "nothing leaves without being asked to");
    (check(&fixture), asked.lock().unwrap().clone())
}

fn hits(review: &Value) -> Vec<&Value> {
    review["findings"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|finding| finding["rule"] == "plagiarism")
        .collect()
}

#[test]
fn a_phrase_on_a_page_is_found_and_an_echo_in_a_title_is_not() {
    let (review, asked) = check_against(|query| {
        let snippet = if query.contains("风铃") {
            "那年冬天，檐角那串风铃被冻成了一根冰棍。"
        } else {
            "没有结果"
        };
        Some(json!([{ "title": query, "url": "http://novels.test/1", "snippet": snippet }]))
    });
    assert_eq!(
        asked[0],
        json!(["web_search", { "query": "\"把半截蜡烛插进生锈的铁皮罐头\"", "max_results": 5 }, "Bearer key"])
    );
    assert_eq!(
        (&review["plagiarism"]["status"], &review["plagiarism"]["checked"]),
        (&json!("found"), &json!(2))
    );
    assert_eq!(hits(&review).len(), 1);
    assert_mentions(&hits(&review)[0]["message"], "http://novels.test/1");
    assert_eq!(check_against(|_| Some(json!([]))).0["plagiarism"]["status"], "clear");
}

#[test]
fn a_check_that_did_not_finish_is_never_a_pass() {
    let status = |review: Value| review["plagiarism"]["status"].clone();
    assert_eq!(status(check(&Fixture::new())), "unconfigured");
    assert_eq!(
        status(check_against(|query| query.contains("风铃").then(|| json!([]))).0),
        "partial"
    );
    assert_eq!(status(check_against(|_| None).0), "unreachable");

    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let fixture = fixture_searching(silent.local_addr().unwrap(), Duration::from_millis(50));
    assert_eq!(status(check(&fixture)), "unreachable");
    assert!(
        fixture
            .markdown("review", json!({ "text": TEXT, "plagiarism": true }))
            .contains("没有查重")
    );
    assert_eq!(
        status(fixture.ok("review", json!({ "text": "潮。", "plagiarism": true }))),
        "nothing_to_check"
    );
}

#[test]
fn a_tenant_that_turns_it_off_sends_nothing() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let fixture = fixture_searching(listener.local_addr().unwrap(), Duration::from_millis(50));
    fixture.ok("books", json!({ "action": "privacy", "plagiarism": false }));
    assert_eq!(check(&fixture)["plagiarism"]["status"], "off");
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err());
}
