//! Search by meaning, against a stand-in endpoint on loopback.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::fixture::{assert_mentions, column};
use crate::http::call;
use crate::process::{Server, TOKEN, ctl, token, webnoveld};

/// Each is one dimension, so that words which share no character can mean the same.
const TOPICS: [[&str; 2]; 3] = [["小舟", "船只"], ["宝剑", "兵刃"], ["烈酒", "佳酿"]];

#[derive(Clone, Copy, Default, PartialEq)]
enum Mood {
    #[default]
    Working,
    Failing,
    Garbled,
    Hanging,
    /// Of every two requests, it turns one away.
    Crowded,
}

#[derive(Default)]
struct Endpoint {
    mood: Mood,
    asked: Vec<String>,
    requests: usize,
    embedded: Vec<String>,
}

async fn embed(
    State(endpoint): State<Arc<Mutex<Endpoint>>>,
    headers: HeaderMap,
    Json(request): Json<Value>,
) -> Result<Json<Value>, StatusCode> {
    assert!(headers["authorization"] == "Bearer key" && request["model"] == "topics");
    let texts: Vec<String> = serde_json::from_value(request["input"].clone()).unwrap();
    endpoint.lock().asked.extend(texts.clone());
    endpoint.lock().requests += 1;
    let Endpoint { mood, requests, .. } = *endpoint.lock();
    match mood {
        Mood::Crowded if requests % 2 == 1 => return Err(StatusCode::TOO_MANY_REQUESTS),
        Mood::Working if texts.concat().contains("超长") => {
            return Err(StatusCode::INTERNAL_SERVER_ERROR);
        }
        Mood::Failing => return Err(StatusCode::INTERNAL_SERVER_ERROR),
        Mood::Garbled => return Ok(Json(json!({ "data": [] }))),
        Mood::Hanging => std::future::pending().await,
        Mood::Working if texts.concat().contains("违禁") => return Err(StatusCode::BAD_REQUEST),
        Mood::Working | Mood::Crowded => {}
    }
    endpoint.lock().embedded.extend(texts.clone());
    let data = texts.iter().enumerate().rev().map(|(index, text)| {
        let embedding = TOPICS.map(|words| u8::from(words.iter().any(|word| text.contains(word))));
        json!({ "index": index, "embedding": embedding })
    });
    Ok(Json(json!({ "data": data.collect::<Value>() })))
}

struct Scene {
    server: Server,
    endpoint: Arc<Mutex<Endpoint>>,
    root: TempDir,
}

impl Scene {
    async fn with(chapters: &[&str]) -> Self {
        let (endpoint, root) = (Arc::<Mutex<Endpoint>>::default(), TempDir::new().unwrap());
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/v1", listener.local_addr().unwrap());
        let routes = axum::Router::new().route("/v1/embeddings", axum::routing::post(embed));
        tokio::spawn(axum::serve(listener, routes.with_state(endpoint.clone())).into_future());
        let settings = [("URL", url.as_str()), ("MODEL", "topics"), ("TOKEN", "key")];
        let settings = settings.map(|(name, value)| (format!("WEBNOVEL_EMBED_{name}"), value));
        let server = Server::start(webnoveld(root.path()).envs(settings));
        let scene = Self { server, endpoint, root };
        scene.ok("init", json!({ "bookId": "b", "title": "夜航" })).await;
        for (number, text) in (1..).zip(chapters) {
            scene.ok("commit", json!({ "chapter": number, "text": text })).await;
        }
        scene
    }

    async fn ok(&self, tool: &str, arguments: Value) -> Value {
        self.ok_as(TOKEN, tool, arguments).await
    }

    /// Waits, without a call to the server, until the endpoint has embedded these words.
    async fn embedded(&self, words: &str) {
        for _ in 0..3000 {
            if self.endpoint.lock().embedded.iter().any(|text| text.contains(words)) {
                return;
            }
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        panic!("{words} was never embedded");
    }

    fn was_sent(&self, words: &str) -> bool {
        self.endpoint.lock().asked.iter().any(|text| text.contains(words))
    }

    async fn ok_as(&self, token: &str, tool: &str, mut arguments: Value) -> Value {
        arguments["json"] = true.into();
        let (text, failed) = call(&self.server, token, tool, arguments).await;
        assert!(!failed, "{text}");
        serde_json::from_str(&text).unwrap()
    }

    async fn search(&self, query: &str) -> Value {
        self.ok("query", json!({ "kind": "search", "query": query })).await
    }

    /// Searches until the work in the background shows.
    async fn until(&self, query: &str, is_done: impl Fn(&Value) -> bool) -> Value {
        for _ in 0..3000 {
            let reply = self.search(query).await;
            if is_done(&reply) {
                return reply;
            }
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        panic!("{}", self.search(query).await);
    }

    async fn settled(&self, query: &str) -> Value {
        let reply = self.until(query, |reply| reply["notices"] == json!([])).await;
        column(&reply["hits"], "chapter")
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn other_words_for_a_thing_find_it_in_searches_and_briefs() {
    let scene =
        Scene::with(&["河上漂来一叶小舟。", "他拔出宝剑。", "船只都靠了岸。", "雪停了。"]).await;
    assert_eq!(scene.settled("船只").await, json!([3, 1]));
    assert_eq!(scene.settled("“船只”").await, json!([3]));
    let earlier = scene.ok("query", json!({ "kind": "search", "query": "小舟", "asOf": 2 })).await;
    assert_eq!(column(&earlier["hits"], "chapter"), json!([1]));

    scene
        .ok("outline", json!({ "action": "write_chapter", "chapter": 5, "text": "重铸兵刃" }))
        .await;
    scene.settled("雪").await;
    assert_mentions(&scene.ok("context", json!({})).await["text"], "他拔出宝剑。");

    scene.ok("doctor", json!({ "action": "rebuild" })).await;
    assert_eq!(scene.settled("船只").await, json!([3, 1]));
    let asked = &scene.endpoint.lock().asked;
    assert_eq!(asked.iter().filter(|text| text.contains("河上")).count(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn evidence_has_what_is_near_in_meaning_and_does_without_it_in_an_outage() {
    let scene = Scene::with(&["宝剑折断。", "雪停。", "风起。"]).await;
    scene.settled("雪").await;
    let review = json!({ "text": "兵刃完好。", "evidence": true });
    assert_eq!(
        column(&scene.ok("review", review.clone()).await["evidence"], "chapter"),
        json!([1, 3])
    );
    scene.endpoint.lock().mood = Mood::Failing;
    let reply = scene.ok("review", review).await;
    assert_eq!(column(&reply["evidence"], "chapter"), json!([3]));
    assert_mentions(&reply["notices"], "WEBNOVEL_EMBED_URL");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_failing_endpoint_leaves_words_and_a_notice_and_is_caught_up_with() {
    let scene = Scene::with(&["他喝了一碗烈酒。"]).await;
    for (number, mood) in (2..).zip([Mood::Failing, Mood::Garbled]) {
        scene.endpoint.lock().mood = mood;
        scene
            .ok("commit", json!({ "chapter": number, "text": format!("第{number}坛佳酿。") }))
            .await;
        let reply = scene.search("烈酒").await;
        assert_eq!(column(&reply["hits"], "chapter"), json!([1]));
        assert_mentions(&reply["notices"], "WEBNOVEL_EMBED_URL");
    }
    scene.ok("outline", json!({ "action": "write_chapter", "chapter": 4, "text": "醉倒" })).await;
    while scene.endpoint.lock().asked.iter().filter(|text| *text == "醉倒").count() < 2 {
        scene.ok("context", json!({})).await;
    }
    assert_mentions(&scene.ok("context", json!({})).await["notices"], "WEBNOVEL_EMBED_URL");
    scene.endpoint.lock().mood = Mood::Working;
    assert_eq!(scene.settled("烈酒").await, json!([1, 2, 3]));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_text_that_is_empty_or_refused_holds_up_no_other() {
    let scene = Scene::with(&["违禁的话。", "他拔出宝剑。", "又一句违禁的话。"]).await;
    for name in 0..9 {
        scene
            .ok("outline", json!({ "action": "write_setting", "name": name, "text": "\u{feff}" }))
            .await;
    }
    scene.ok("commit", json!({ "chapter": 4, "text": "宝剑入鞘。" })).await;
    let reply =
        scene.until("兵刃", |reply| column(&reply["hits"], "chapter") == json!([2, 4])).await;
    assert!(!reply["notices"].to_string().contains("WEBNOVEL_EMBED_URL"));
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_but_the_search_waits_for_an_endpoint_that_never_answers() {
    let scene = Scene::with(&["他拔出宝剑。"]).await;
    scene.endpoint.lock().mood = Mood::Hanging;
    let others = async {
        while !scene.endpoint.lock().asked.contains(&"宝剑".to_owned()) {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
        scene.ok("commit", json!({ "chapter": 2, "text": "宝剑断了。" })).await;
    };
    // The search was asked first, and still sees the commit that overtook it.
    let (reply, ()) = tokio::join!(scene.search("宝剑"), others);
    assert_eq!(reply["hits"].as_array().unwrap().len(), 2);
    assert_mentions(&reply["notices"], "WEBNOVEL_EMBED_URL");
}

/// A chapter with a passage for each of `openings`.
fn passages(openings: &[&str]) -> String {
    openings.iter().map(|opening| format!("{opening}{}。", "雪".repeat(205))).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn only_the_bad_passage_of_a_chapter_is_skipped_and_its_cause_is_shown() {
    for (bad, cause) in [("违禁", "HTTP 400"), ("超长", "HTTP 500")] {
        let scene = Scene::with(&["他喝了一碗烈酒。", &passages(&["小舟", bad, "宝剑"])]).await;
        for (query, chapter) in [("船只", 2), ("兵刃", 2), ("佳酿", 1)] {
            scene.until(query, |reply| column(&reply["hits"], "chapter") == json!([chapter])).await;
        }
        let is_reported = |reply: &Value| reply["notices"].as_array().unwrap().len() == 1;
        let notices = scene.until("雪", is_reported).await["notices"].take();
        assert_mentions(&notices, "1 段文字");
        assert_mentions(&notices, cause);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_rate_limit_is_waited_out_with_no_new_call_and_nothing_is_embedded_twice() {
    let scene = Scene::with(&[]).await;
    scene.endpoint.lock().mood = Mood::Crowded;
    let openings = [&["小舟"][..], &["风"; 10], &["宝剑"]].concat();
    scene.ok("commit", json!({ "chapter": 1, "text": passages(&openings) })).await;
    scene.embedded("宝剑").await;
    assert_eq!(
        scene.endpoint.lock().embedded.iter().filter(|text| text.contains("小舟")).count(),
        1
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_tenant_s_text_is_sent_only_while_it_has_embeddings_on() {
    let scene = Scene::with(&[]).await;
    let root = scene.root.path();
    assert_eq!(ctl(root, &["tenant", "add", "lin"]).0["embeddings"], false);
    let [writer, owner] =
        ["writer", "owner"].map(|role| token(root, &["--tenant", "lin", "--role", role]));
    let privacy = |is_on: Option<bool>| json!({ "action": "privacy", "embeddings": is_on });
    scene.ok_as(&writer, "init", json!({ "bookId": "b", "title": "枯井" })).await;
    // The default tenant's chapter is queued after lin's, so it shows when lin's turn is over.
    let write_and_search = async |chapter: u32, words: &str| {
        scene
            .ok_as(&writer, "commit", json!({ "chapter": chapter, "text": format!("{words}。") }))
            .await;
        let search = json!({ "kind": "search", "query": format!("{words} 何在") });
        let reply = scene.ok_as(&writer, "query", search).await;
        assert_eq!(reply["hits"][0]["chapter"], chapter);
        scene
            .ok("commit", json!({ "chapter": chapter, "text": format!("第{chapter}场雪。") }))
            .await;
        scene.embedded(&format!("第{chapter}场雪")).await;
    };

    write_and_search(1, "井底有剑").await;
    assert!(!scene.was_sent("井底"));
    assert_eq!(scene.ok_as(&writer, "books", privacy(None)).await["embeddings"]["on"], false);
    assert!(call(&scene.server, &writer, "books", json!({})).await.0.contains("按意思搜索已关闭"));
    assert!(call(&scene.server, &writer, "books", privacy(Some(true))).await.1);

    assert_eq!(scene.ok_as(&owner, "books", privacy(Some(true))).await["embeddings"]["on"], true);
    write_and_search(2, "墙外有人").await;
    scene.embedded("井底有剑").await;
    assert!(scene.was_sent("墙外有人 何在"));

    scene.ok_as(&writer, "books", privacy(Some(false))).await;
    write_and_search(3, "梁上有书").await;
    assert!(!scene.was_sent("梁上"));

    ctl(root, &["tenant", "add", "default", "--embeddings", "off"]);
    scene.search("不该外传").await;
    assert!(!scene.was_sent("不该外传"));
}
