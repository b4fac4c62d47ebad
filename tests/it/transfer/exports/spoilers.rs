//! An export gives away neither later plot nor hidden secrets, unless it is the author's whole copy.

use serde_json::{Value, json};

use super::source_of;
use crate::fixture::{Fixture, assert_mentions, column};
use crate::http::{call, client};
use crate::process::{Server, TOKEN, token, webnoveld};
use crate::transfer::paste;

const LATER: [&str; 4] = ["火烧水寨", "沉船", "铜铃是信物", "归途"];

fn planned_book() -> Fixture {
    let fixture = Fixture::empty();
    paste(
        &fixture,
        "第一卷 城主是内奸\n第一章\n甲。\n第二章\n乙。\n番外\n醉。\n第三章\n丙。\n第二卷 归途\n第四章\n丁。",
    );
    for (volume, climax) in [(1, "沉船"), (2, "火烧水寨")] {
        fixture.ok(
            "outline",
            json!({ "action": "write_volume", "volume": volume, "board": { "climax": climax } }),
        );
    }
    let deltas = json!({
        "characters": [{ "name": "城主", "patch": { "role": "内奸", "location": "水寨" } }],
        "secrets": [{ "fact": "城主是内奸", "hidden": true, "revealAt": 9, "knownBy": ["城主"] }],
        "foreshadowing": { "planted": [{ "name": "铜铃", "realExplanation": "铜铃是信物" }] },
    });
    fixture.ok(
        "commit",
        json!({ "chapter": 1, "deltas": deltas, "summary": "渡河。原来城主是内奸。" }),
    );
    fixture
}

async fn download(server: &Server, token: &str, query: &str) -> String {
    let request = client().get(server.url(&format!("/api/books/b/export?{query}")));
    let response = request.bearer_auth(token).send().await.unwrap();
    source_of(&response.error_for_status().unwrap().bytes().await.unwrap())
}

/// The tool's reply, and the file that its link gives.
async fn by_link(server: &Server, token: &str, mut arguments: Value) -> (Value, String) {
    (arguments["action"], arguments["json"]) = ("export".into(), true.into());
    let reply: Value =
        serde_json::from_str(&call(server, token, "transfer", arguments).await.0).unwrap();
    let file = client().get(reply["url"].as_str().unwrap()).send().await.unwrap();
    (reply, file.text().await.unwrap())
}

#[tokio::test]
async fn only_the_authors_whole_json_has_hidden_secrets_unasked() {
    let fixture = planned_book();
    let reader = token(fixture.root.path(), &["--role", "reader"]);
    let server = Server::start(&mut webnoveld(fixture.root.path()));
    let whole = download(&server, TOKEN, "format=json").await;
    assert!(LATER.iter().chain(&["城主是内奸"]).all(|text| whole.contains(text)), "{whole}");
    assert_eq!(by_link(&server, TOKEN, json!({ "format": "json" })).await.1, whole);
    let for_reader = download(&server, &reader, "format=json").await;
    assert!(!for_reader.contains("内奸") && for_reader.contains("渡河。"), "{for_reader}");
    assert_eq!(by_link(&server, &reader, json!({ "format": "json" })).await.1, for_reader);
    for format in ["txt", "md", "epub", "docx"] {
        let file = download(&server, TOKEN, &format!("format={format}")).await;
        assert!(
            !file.contains("内奸") && file.contains("第1卷") && file.contains("第2卷 归途"),
            "{format}"
        );
    }
    assert_mentions(&by_link(&server, TOKEN, json!({})).await.0["notices"], "spoilers");
    assert!(
        by_link(&server, TOKEN, json!({ "spoilers": true })).await.1.contains("第1卷 城主是内奸")
    );
    assert!(download(&server, TOKEN, "spoilers=true").await.contains("第1卷 城主是内奸"));
}

#[tokio::test]
async fn part_of_a_book_has_nothing_of_what_follows() {
    let fixture = planned_book();
    let server = Server::start(&mut webnoveld(fixture.root.path()));
    let (reply, as_of) = by_link(&server, TOKEN, json!({ "format": "json", "asOf": 2 })).await;
    assert_eq!(reply["chapters"], 2);
    assert!(!reply["notices"].to_string().contains("asOf"), "{reply}");
    let range = download(&server, TOKEN, "format=json&range=1-2").await;
    for (file, chapters) in [(&as_of, json!([1, 2])), (&range, json!([1, 2, "番外"]))] {
        assert!(LATER.iter().chain(&["内奸"]).all(|text| !file.contains(text)), "{file}");
        assert_eq!(
            column(&serde_json::from_str::<Value>(file).unwrap()["chapters"], "chapter"),
            chapters
        );
    }
    assert!(download(&server, TOKEN, "format=json&range=1-3").await.contains("沉船"));
    let copy = Fixture::empty();
    crate::transfer::import_file(&copy, "b", "a.json", range);
    assert_eq!(copy.card("城主", 2)["location"], "水寨");
}
