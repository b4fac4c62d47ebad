//! Uploads, downloads and links.

use serde_json::{Value, json};

use crate::fixture::assert_mentions;
use crate::http::{call, client, status};
use crate::process::{Server, TOKEN, ctl, token, webnoveld};

const TEXT: &str = "第一章 雨\n他把灯挂在船头，等一个人。\n第二章 雪\n没有人来。";

async fn upload(server: &Server, token: &str, query: &str) -> (u16, Value) {
    let body = encoding_rs::GBK.encode(TEXT).0.into_owned();
    let response = client()
        .post(server.url(&format!("/api/books/b/import{query}")))
        .bearer_auth(token)
        .body(body)
        .send()
        .await
        .unwrap();
    (response.status().as_u16(), response.json().await.unwrap())
}

#[tokio::test]
async fn upload_and_download_need_the_token_and_its_role() {
    let root = tempfile::tempdir().unwrap();
    ctl(root.path(), &["tenant", "add", "other"]);
    let tokens = [&["--role", "reader"][..], &["--tenant", "other"], &["--book", "c"]];
    let [reader, stranger, elsewhere] = tokens.map(|options| token(root.path(), options));
    let server = Server::start(&mut webnoveld(root.path()));
    for (token, query, error) in [
        ("wrong", "", 401),
        (&reader, "", 403),
        (&elsewhere, "?dryRun=true", 403),
        (TOKEN, "?dryrun=true", 400),
        (TOKEN, "?encoding=x", 400),
    ] {
        assert_eq!(upload(&server, token, query).await.0, error, "{query}");
    }
    let (_, report) = upload(&server, TOKEN, "?title=%E5%A4%9C%22%0D%0A%E8%88%AA").await;
    assert_eq!((&report["chapters"], &report["encoding"]), (&json!(2), &json!("gb18030")));

    let download = |token: &str, query: &str| {
        client().get(server.url(&format!("/api/books/b/export{query}"))).bearer_auth(token)
    };
    for (token, query, error) in [
        ("wrong", "", 401),
        (&stranger, "", 404),
        (&elsewhere, "", 404),
        (&reader, "?format=pdf", 400),
        (&reader, "?range=2-", 400),
    ] {
        assert_eq!(status(download(token, query)).await, error, "{query}");
    }
    let response = download(&reader, "?format=md&range=2").send().await.unwrap();
    assert!(
        response.headers()["content-disposition"]
            .to_str()
            .unwrap()
            .ends_with("''%E5%A4%9C%20%E8%88%AA.md")
    );
    assert!(response.text().await.unwrap().ends_with("\n\n## 第2章 雪\n\n没有人来。\n"));
}

#[tokio::test]
async fn only_the_rate_limit_answers_429() {
    let root = tempfile::tempdir().unwrap();
    ctl(root.path(), &["tenant", "add", "slow", "--max-rate", "1", "--max-disk", "1"]);
    let token = token(root.path(), &["--tenant", "slow"]);
    let server = Server::start(&mut webnoveld(root.path()));
    // The first upload is over the disk limit, and uses up the minute's one call.
    for expected in [422, 429] {
        let (status, reply) = upload(&server, &token, "").await;
        assert_eq!((status, &reply["error"]["code"]), (expected, &json!("limit")));
    }
    let download = client().get(server.url("/api/books/b/export")).bearer_auth(&token);
    assert_eq!(status(download).await, 429);
}

#[tokio::test]
async fn a_bad_parameter_is_named_with_what_it_may_be() {
    let root = tempfile::tempdir().unwrap();
    let server = Server::start(&mut webnoveld(root.path()));
    for (query, problem) in [
        ("?dryrun=true", "dryrun is not an argument here. The arguments are: name, dryRun"),
        ("?dryRun=maybe", "true, false"),
        ("?first=0", "first is “0”, but must be a whole number from 1"),
        ("?title=a&title=b", "title was given twice"),
    ] {
        let (status, reply) = upload(&server, TOKEN, query).await;
        assert_eq!(status, 400, "{query}");
        assert_mentions(&reply["error"]["message"], problem);
        assert_mentions(&reply["error"]["hint"], "percent-encoded");
    }
    assert_eq!(upload(&server, TOKEN, "?dryRun&first=7").await.1["split"][0]["chapter"], 7);
}

#[tokio::test]
async fn a_link_needs_no_token_and_ends_with_the_one_that_made_it() {
    let root = tempfile::tempdir().unwrap();
    let server = Server::start(&mut webnoveld(root.path()));
    upload(&server, TOKEN, "").await;
    let (made, _) = ctl(root.path(), &["token", "create", "--role", "reader"]);
    let arguments = json!({ "action": "export", "range": "1", "json": true });
    let reply: Value = serde_json::from_str(
        &call(&server, made["token"].as_str().unwrap(), "transfer", arguments).await.0,
    )
    .unwrap();
    let url = reply["url"].as_str().unwrap();
    assert!(
        client().get(url).send().await.unwrap().text().await.unwrap().ends_with("等一个人。\n")
    );
    assert_eq!(status(client().get(format!("{url}0"))).await, 404);
    ctl(root.path(), &["token", "revoke", made["id"].as_str().unwrap()]);
    assert_eq!(status(client().get(url)).await, 404);

    let local = || ctl(root.path(), &["call", "transfer", r#"{"action": "export"}"#]).0;
    assert_eq!(status(client().get(local()["url"].as_str().unwrap())).await, 200);
    assert!(!server.stop().contains(url.rsplit('/').next().unwrap()));
    assert!(local()["error"]["hint"].as_str().unwrap().contains("webnovelctl export"));
}
