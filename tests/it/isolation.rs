//! Every tool and route, with another tenant's token and with each weaker role.

use serde_json::{Value, json};

use crate::fixture::{Fixture, patch};
use crate::http::{call, client, status};
use crate::process::{Server, TOKEN, ctl, token, webnoveld};
use crate::workflow::client::verdict;

const ROLES: [&str; 4] = ["reader", "reviewer", "writer", "owner"];
const PRIVATE: &str = "枯井";

/// A call of every tool and action that succeeds on the book `b`, with the least role it needs.
pub fn calls() -> Vec<(&'static str, Value, &'static str)> {
    let outline = |action: &str, mut arguments: Value, role| {
        arguments["action"] = action.into();
        ("outline", arguments, role)
    };
    vec![
        ("init", json!({ "genre": "仙侠" }), "writer"),
        ("init", json!({ "options": { "rank-fall": "off" } }), "owner"),
        ("books", json!({ "action": "list" }), "reader"),
        ("books", json!({ "action": "use" }), "reader"),
        ("books", json!({ "action": "privacy" }), "reader"),
        ("status", json!({}), "reader"),
        outline("read", json!({ "scope": "text", "chapter": 1 }), "reader"),
        outline("list", json!({}), "reader"),
        outline("write_note", json!({ "text": "雪" }), "reviewer"),
        outline("write_master", json!({ "text": "雪" }), "writer"),
        outline("write_part", json!({ "part": 1, "text": "雪" }), "writer"),
        outline("archive_part", json!({ "part": 1, "summary": "雪" }), "writer"),
        outline("write_volume", json!({ "volume": 1, "text": "雪" }), "writer"),
        outline("archive_volume", json!({ "volume": 1, "summary": "雪" }), "writer"),
        outline("write_chapter", json!({ "chapter": 2, "text": "雪" }), "writer"),
        outline("write_setting", json!({ "name": "地理", "text": "雪" }), "writer"),
        outline("write_text", json!({ "chapter": 2, "text": "雪" }), "writer"),
        outline("discard_draft", json!({ "chapter": 2 }), "writer"),
        ("context", json!({}), "reader"),
        ("review", json!({ "chapter": 1 }), "reader"),
        ("review", json!({ "chapter": 2, "text": PRIVATE, "evidence": true }), "reader"),
        ("query", json!({ "kind": "contradiction" }), "reader"),
        ("commit", json!({ "chapter": 2, "text": "雪。" }), "writer"),
        ("commit", json!({ "chapter": 9, "text": "雪。", "force": true }), "owner"),
        ("query", json!({ "kind": "character" }), "reader"),
        ("query", json!({ "kind": "search", "query": PRIVATE }), "reader"),
        ("pacing", json!({ "action": "report" }), "reader"),
        ("pacing", json!({ "action": "set_strand", "chapter": 1, "strand": "fire" }), "writer"),
        ("memory", json!({ "action": "learn", "title": "雪", "content": "雪" }), "writer"),
        ("memory", json!({ "action": "recall" }), "reader"),
        ("memory", json!({ "action": "stats" }), "reader"),
        ("memory", json!({ "action": "baseline" }), "writer"),
        ("memory", json!({ "action": "forget", "id": 1 }), "writer"),
        outline("write_style", json!({ "style": { "tone": "冷" } }), "writer"),
        outline("write_card", json!({ "name": "沈砚", "card": { "fear": "水" } }), "writer"),
        ("review", json!({ "chapter": 1, "verdict": verdict(PRIVATE, &[]) }), "reviewer"),
        ("craft", json!({ "action": "sections" }), "reader"),
        ("craft", json!({ "action": "get", "id": "prose" }), "reader"),
        ("craft", json!({ "action": "brief", "stage": "record" }), "reader"),
        ("craft", json!({ "action": "map" }), "reader"),
        ("craft", json!({ "action": "check" }), "reader"),
        ("next", json!({ "action": "step" }), "reader"),
        ("next", json!({ "action": "redo", "step": "audit" }), "reviewer"),
        ("next", json!({ "action": "advance", "text": "雪" }), "reviewer"),
        ("next", json!({ "action": "redo", "step": "style" }), "writer"),
        ("next", json!({ "action": "advance" }), "writer"),
        ("history", json!({ "action": "log" }), "reader"),
        ("history", json!({ "action": "revisions", "chapter": 1 }), "reader"),
        ("history", json!({ "action": "diff", "chapter": 1 }), "reader"),
        ("history", json!({ "action": "calls" }), "reader"),
        ("history", json!({ "action": "digest", "chapter": 1 }), "reader"),
        ("revise", json!({ "action": "insert", "chapter": 2 }), "writer"),
        ("revise", json!({ "action": "move", "chapter": 2, "to": "3" }), "writer"),
        ("revise", json!({ "action": "delete", "chapter": 3 }), "writer"),
        ("revise", json!({ "action": "rename", "name": "沈砚", "to": "沈青" }), "writer"),
        ("revise", json!({ "action": "merge", "name": "赵烈", "to": "沈青" }), "writer"),
        ("revise", json!({ "action": "replace_all", "find": "雪", "replace": "雨" }), "writer"),
        ("revise", json!({ "action": "rollback", "chapter": 2, "revision": 1 }), "writer"),
        ("revise", json!({ "action": "undo" }), "writer"),
        ("revise", json!({ "action": "undo", "to": "4" }), "owner"),
        ("revise", json!({ "action": "lock", "range": "1" }), "owner"),
        ("revise", json!({ "action": "unlock", "range": "1" }), "owner"),
        ("revise", json!({ "action": "confirm", "name": "沈砚" }), "writer"),
        ("revise", json!({ "action": "dismiss", "name": "沈砚" }), "writer"),
        ("transfer", json!({ "action": "import", "text": "第20章\n雪。" }), "writer"),
        ("transfer", json!({ "action": "pending" }), "reader"),
        ("transfer", json!({ "action": "export" }), "reader"),
        ("books", json!({ "action": "fork", "to": "copy" }), "writer"),
        ("books", json!({ "action": "sequel", "to": "later" }), "writer"),
        ("init", json!({ "workflow": "strict" }), "owner"),
        outline("write_setting", json!({ "name": "创作准则", "text": "雪" }), "writer"),
        ("next", json!({ "action": "approve" }), "owner"),
        ("doctor", json!({ "action": "check" }), "reader"),
        ("doctor", json!({ "action": "rebuild" }), "writer"),
        ("doctor", json!({ "action": "reconcile" }), "writer"),
        ("doctor", json!({ "action": "repair" }), "writer"),
    ]
}

fn library() -> (Fixture, Server) {
    let fixture = Fixture::with_canon(patch("沈砚", json!({ "location": PRIVATE })));
    fixture.ok("commit", json!({ "chapter": 1, "title": PRIVATE, "text": PRIVATE, "deltas": patch("赵烈", json!({})) }));
    fixture.ok("commit", json!({ "chapter": "番外", "text": "沈砚笑了。" }));
    let server = Server::start(&mut webnoveld(fixture.root.path()));
    (fixture, server)
}

async fn on_book(server: &Server, token: &str, book: &str, tool: &str, arguments: &Value) -> Value {
    let mut arguments = arguments.clone();
    (arguments["bookId"], arguments["json"]) = (book.into(), true.into());
    let reply: Value =
        serde_json::from_str(&call(server, token, tool, arguments.clone()).await.0).unwrap();
    let Some(ticket) = reply.get("ticket") else { return reply };
    arguments["ticket"] = ticket.clone();
    serde_json::from_str(&call(server, token, tool, arguments).await.0).unwrap()
}

#[tokio::test]
async fn no_tool_or_action_escapes_these_tests() {
    let (_fixture, server) = library();
    let request = client()
        .post(server.url("/mcp"))
        .bearer_auth(TOKEN)
        .json(&json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/list" }));
    let listed: Value = request.send().await.unwrap().json().await.unwrap();
    for tool in listed["result"]["tools"].as_array().unwrap() {
        let name = tool["name"].as_str().unwrap().trim_start_matches("webnovel_");
        let tried: Vec<_> = calls().into_iter().filter(|(tool, ..)| *tool == name).collect();
        assert!(!tried.is_empty(), "{name}");
        for action in
            tool["inputSchema"]["properties"]["action"]["enum"].as_array().into_iter().flatten()
        {
            assert!(
                tried.iter().any(|(_, arguments, _)| arguments["action"] == *action),
                "{name} {action}"
            );
        }
        assert!(
            tool["annotations"]["readOnlyHint"] == false
                || tried.iter().all(|(.., role)| *role == "reader"),
            "{name}"
        );
    }
}

#[tokio::test]
async fn each_call_needs_its_role_and_is_recorded_under_its_token() {
    let (fixture, server) = library();
    let tokens = ROLES.map(|role| token(fixture.root.path(), &["--role", role]));
    for (tool, arguments, needed) in calls() {
        let (before, enough) =
            (fixture.chain(), ROLES.iter().position(|role| *role == needed).unwrap());
        for weaker in &tokens[..enough] {
            assert_eq!(
                on_book(&server, weaker, "b", tool, &arguments).await["error"]["code"],
                "forbidden",
                "{tool} {arguments}"
            );
        }
        assert_eq!(fixture.chain(), before);
        assert_eq!(
            on_book(&server, &tokens[enough], "b", tool, &arguments).await["error"],
            Value::Null,
            "{tool} {arguments}"
        );
        let added = fixture.chain().replace(&before, "");
        let signature = format!(r#""by":"{}""#, tokens[enough].split('_').nth(1).unwrap());
        assert!(
            if needed == "reader" || ["doctor", "books"].contains(&tool) {
                added.is_empty()
            } else {
                added.contains(&signature)
            },
            "{tool} {arguments}"
        );
    }
}

#[tokio::test]
async fn a_book_out_of_reach_looks_exactly_like_a_missing_one() {
    let (fixture, server) = library();
    let root = fixture.root.path();
    ctl(root, &["tenant", "add", "other"]);
    let strangers = [
        token(root, &["--tenant", "other", "--role", "owner"]),
        token(root, &["--role", "owner", "--book", "mine"]),
    ];
    let before = fixture.chain();
    for stranger in &strangers {
        // These make a book of the stranger's own, so they go last.
        let (inits, others): (Vec<_>, Vec<_>) =
            calls().into_iter().partition(|call| call.0 == "init" || call.1["action"] == "import");
        for (tool, arguments, _) in others.into_iter().chain(inits) {
            let there = on_book(&server, stranger, "b", tool, &arguments).await.to_string();
            let missing = on_book(&server, stranger, "q", tool, &arguments).await.to_string();
            assert_eq!(
                there.replace("=b", "=q").replace(" b", " q").replace("\"b\"", "\"q\""),
                missing.replace(" b", " q")
            );
            assert!(!there.contains(PRIVATE) && !there.contains("夜航"), "{there}");
        }
    }
    assert_eq!(fixture.chain(), before);
    assert_eq!(on_book(&server, &strangers[1], "mine", "init", &json!({})).await["created"], true);
}

#[tokio::test]
async fn metrics_are_for_the_owner_of_the_server_alone() {
    let (fixture, server) = library();
    let root = fixture.root.path();
    ctl(root, &["tenant", "add", "other"]);
    let metrics = || client().get(server.url("/metrics"));
    assert_eq!(status(metrics()).await, 401);
    for options in [
        &["--role", "writer"][..],
        &["--role", "reviewer"],
        &["--role", "reader"],
        &["--role", "owner", "--tenant", "other"],
        &["--role", "owner", "--book", "b"],
    ] {
        assert_eq!(status(metrics().bearer_auth(token(root, options))).await, 403, "{options:?}");
    }
    call(&server, TOKEN, "status", json!({})).await;
    let page = metrics().bearer_auth(TOKEN).send().await.unwrap().text().await.unwrap();
    for line in [
        r#"webnovel_tool_calls_total{tool="status",outcome="ok"} 1"#,
        r#"webnovel_tool_call_duration_seconds_bucket{tool="status",le="+Inf"} 1"#,
        "webnovel_unauthorized_total 1",
    ] {
        assert!(page.lines().any(|found| found == line), "{line} is not in {page}");
    }
}
