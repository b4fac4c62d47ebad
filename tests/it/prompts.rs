//! MCP prompts and resources, and the files that ctl writes from the same source.

use std::fs;

use serde_json::{Value, json};

use crate::fixture::{Fixture, assert_mentions, column};
use crate::http::client;
use crate::process::{Server, TOKEN, ctl, token, webnoveld};

pub async fn rpc(server: &Server, token: &str, method: &str, params: Value) -> Value {
    let message = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
    let request = client().post(server.url("/mcp")).bearer_auth(token).json(&message);
    request.send().await.unwrap().json().await.unwrap()
}

#[tokio::test]
async fn prompts_and_skills_come_from_one_source() {
    let fixture = Fixture::new();
    let (root, server) = (fixture.root.path(), Server::start(&mut webnoveld(fixture.root.path())));
    let names =
        column(&rpc(&server, TOKEN, "prompts/list", json!({})).await["result"]["prompts"], "name");
    assert_eq!(
        names,
        json!(
            ["init", "plan", "write", "review", "query", "learn"]
                .map(|name| format!("webnovel-{name}"))
        )
    );

    let out = root.join(".skills");
    let skills = ["skills", "--language", "zh", "--out", out.to_str().unwrap()];
    assert_eq!(ctl(root, &skills).0["files"].as_array().unwrap().len(), 5);
    let writer = fs::read_to_string(out.join("webnovel-writer/SKILL.md")).unwrap();
    assert!(writer.starts_with("---\nname: webnovel-writer\ndescription: \"筹划"));
    for name in names.as_array().unwrap() {
        let prompt = rpc(
            &server,
            TOKEN,
            "prompts/get",
            json!({ "name": name, "arguments": { "request": "写渡船的故事" } }),
        )
        .await;
        let text = prompt["result"]["messages"][0]["content"]["text"].as_str().unwrap();
        assert!(
            text.ends_with("写渡船的故事") && writer.contains(text.lines().next().unwrap()),
            "{text}"
        );
    }
    assert_eq!(
        rpc(&server, TOKEN, "prompts/get", json!({ "name": "webnovel-sing" })).await["error"]["code"],
        -32602
    );

    assert_eq!(ctl(root, &skills).1, 0);
    fs::write(out.join("paste.txt"), "mine").unwrap();
    assert_eq!(
        (ctl(root, &skills).1, fs::read_to_string(out.join("paste.txt")).unwrap()),
        (1, "mine".to_owned())
    );
    assert_eq!(ctl(root, &[&skills[..], &["--force"]].concat()).1, 0);
}

#[tokio::test]
async fn resources_are_paged_veiled_and_kept_to_their_tenant() {
    let fixture = Fixture::with_canon(
        json!({ "secrets": [{ "fact": "城主是内奸", "hidden": true, "revealAt": 50 }] }),
    );
    fixture.commit(1, json!({}));
    fixture.ok("commit", json!({ "chapter": "番外 1/2", "text": "旧事。" }));
    fixture.setting("100% 城主", "住在江北。城主是内奸。");
    (1..=210).for_each(|chapter| fixture.plan(chapter, "过江"));
    let (root, server) = (fixture.root.path(), Server::start(&mut webnoveld(fixture.root.path())));
    let mut first = rpc(&server, TOKEN, "resources/list", json!({})).await["result"].take();
    let mut second = rpc(
        &server,
        TOKEN,
        "resources/list",
        json!({ "cursor": first["nextCursor"] }),
    )
    .await["result"]
        .take();
    assert_eq!(second["nextCursor"], Value::Null);
    let listed = [&mut first, &mut second]
        .map(|page| std::mem::take(page["resources"].as_array_mut().unwrap()))
        .concat();
    assert_eq!(listed.len(), 2 + 5 + 210);

    let mut texts = String::new();
    for resource in &listed[..12] {
        let read = rpc(&server, TOKEN, "resources/read", json!({ "uri": resource["uri"] })).await;
        texts += read["result"]["contents"][0]["text"].as_str().unwrap();
    }
    assert!(
        ["潮水第1次", "旧事", "住在江北", "过江"].iter().all(|phrase| texts.contains(phrase))
            && !texts.contains("内奸")
    );

    ctl(root, &["tenant", "add", "other"]);
    let stranger = token(root, &["--tenant", "other"]);
    assert_eq!(
        rpc(&server, &stranger, "resources/list", json!({})).await["result"]["resources"],
        json!([])
    );
    let prompt = json!({ "name": "webnovel-write", "arguments": { "bookId": "b" } });
    assert_mentions(&rpc(&server, &stranger, "prompts/get", prompt).await["error"], "no book");
    for (token, uri) in [
        (stranger.as_str(), "webnovel://books/b/chapters/1"),
        (TOKEN, "webnovel://books/..%2Fdefault%2Fb/chapters/1"),
        (TOKEN, "webnovel://books/b/settings/..%2F..%2F.server%2Faccounts"),
        (TOKEN, "webnovel://books/b/chapters/4294967295"),
        (TOKEN, "file:///b"),
    ] {
        assert!(
            rpc(&server, token, "resources/read", json!({ "uri": uri })).await["error"]["message"]
                .is_string(),
            "{uri}"
        );
    }
}
