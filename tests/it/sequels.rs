//! A sequel starts from another book's people, world and settings as of a chapter.

use std::fs;

use serde_json::{Value, json};
use webnoveld::library::Role;
use webnoveld::store::accounts::Grant;
use webnoveld::story::BookId;

use crate::fixture::{Fixture, assert_mentions, column, patch};

/// `s` follows `b` from chapter 2.
fn with_a_sequel() -> Fixture {
    let fixture = Fixture::with_canon(json!({
        "protagonist": { "name": "沈砚", "traits": { "eyes": "黑色" }, "items": ["火把"] },
        "characters": [{ "name": "赵烈", "patch": { "relationships": [{ "name": "沈砚", "dynamic": "徒弟" }] } }],
        "world": { "powerSystem": ["炼气", "筑基"], "rules": ["入夜不渡"] },
        "secrets": [{ "fact": "城主是内奸", "tells": ["城主 内奸"], "hidden": true, "revealAt": 3, "knownBy": ["赵烈"] }],
    }));
    fixture.setting("世界观", "河有九道湾。城主其实是内奸。");
    fixture.ok("outline", json!({ "action": "write_master", "text": "少年渡河。" }));
    let mut deltas = patch("沈砚", json!({ "realm": "炼气", "items": ["青霜剑"] }));
    deltas["terms"] = json!([{ "name": "渡口", "type": "place" }]);
    deltas["quantities"] = json!([{ "name": "灵石", "balance": 20 }]);
    deltas["foreshadowing"] = json!({ "planted": ["谁割了缆绳"] });
    fixture.write(1, "铜铃挂在渡口的柳树上。", json!({ "deltas": deltas }));
    let mut deltas = patch("赵烈", json!({ "status": "dead" }));
    deltas["quantities"] = json!([{ "name": "灵石", "change": -5 }]);
    fixture.commit(2, deltas);
    fixture.write(
        3,
        "温九摘走了铜铃。",
        json!({ "deltas": patch("温九", json!({ "realm": "筑基" })) }),
    );
    fixture.ok("books", json!({ "action": "sequel", "to": "s", "title": "北岸", "asOf": 2 }));
    fixture
}

fn query(fixture: &Fixture, book: &str, mut arguments: Value) -> Value {
    arguments["bookId"] = book.into();
    fixture.ok("query", arguments)
}

#[test]
fn it_has_the_people_the_world_and_the_settings_and_no_chapter_plan_or_later_fact() {
    let fixture = with_a_sequel();
    let ask = |arguments| query(&fixture, "s", arguments);
    let lead = ask(json!({ "kind": "character", "name": "沈砚" }))["character"].take();
    assert_eq!(
        json!([
            lead["protagonist"],
            lead["realm"],
            lead["items"],
            lead["traits"],
            lead["quantities"][0]["balance"]
        ]),
        json!([true, "炼气", ["青霜剑"], { "eyes": "黑色" }, 15])
    );
    assert_eq!(
        column(&ask(json!({ "kind": "character" }))["items"], "status"),
        json!(["dead", "active"])
    );
    assert_eq!(ask(json!({ "kind": "world" }))["world"]["rules"], json!(["入夜不渡"]));
    assert_eq!(
        ["term", "chapter", "foreshadowing"]
            .map(|kind| ask(json!({ "kind": kind }))["total"].take()),
        [1, 0, 0]
    );
    let chain = fs::read_to_string(fixture.path("../s/.webnovel/chain/000001.jsonl")).unwrap();
    assert!(!["温九", "铜铃", "少年渡河"].iter().any(|later| chain.contains(later)), "{chain}");

    let speaks = json!({ "bookId": "s", "chapter": 1, "text": "赵烈推开门，大声说：“走。”" });
    fixture.refused("gate", "commit", speaks);
    for chapter in 1..=3 {
        fixture.ok(
            "commit",
            json!({ "bookId": "s", "chapter": chapter, "text": format!("第{chapter}夜有雾。") }),
        );
    }
    let setting = ask(json!({ "kind": "setting", "name": "世界观" })).to_string();
    assert!(setting.contains("九道湾") && !setting.contains("内奸"), "{setting}");
    assert_mentions(&fixture.ok("context", json!({ "bookId": "s" }))["text"], "接在 b 第2章之后");
    assert_eq!(fixture.ok("doctor", json!({ "bookId": "s" }))["ok"], true);
    fixture.refused("conflict", "books", json!({ "action": "sequel", "bookId": "b", "to": "s" }));
}

#[test]
fn a_search_finds_the_earlier_books_prose_up_to_that_chapter() {
    let fixture = with_a_sequel();
    fixture.ok("commit", json!({ "bookId": "s", "chapter": 1, "text": "铜铃响了。" }));
    fixture.ok("books", json!({ "action": "sequel", "bookId": "s", "to": "t" }));
    fixture.revise(json!({ "bookId": "b", "action": "insert", "chapter": 1 }));
    let found = |book, mut more: Value| {
        (more["kind"], more["query"]) = ("search".into(), "铜铃".into());
        column(&query(&fixture, book, more)["hits"], "label")
    };
    assert_eq!(found("s", json!({})), json!(["第1章正文", "b 第2章正文"]));
    assert_eq!(found("t", json!({})), json!(["s 第1章正文", "b 第2章正文"]));
    assert_eq!(found("s", json!({ "limit": 1 })), json!(["第1章正文"]));
    assert_eq!(found("s", json!({ "range": "1" })), json!(["第1章正文"]));
}

#[test]
fn a_token_for_the_sequel_alone_cannot_search_the_earlier_book() {
    let mut fixture = with_a_sequel();
    let grant = Grant::new(Default::default(), Role::Owner, "");
    let grant = Grant { book: BookId::parse("s"), ..grant };
    let token = fixture.library().accounts().create_token(&grant).unwrap().token;
    fixture.caller = fixture.library().accounts().authenticate(&token).unwrap().unwrap();
    let reply = query(&fixture, "s", json!({ "kind": "search", "query": "铜铃" }));
    assert_eq!(reply["hits"], json!([]));
    assert_mentions(&reply["notices"], "没有搜它");
}

#[test]
fn the_living_main_people_of_a_book_with_no_cards_come_from_its_prose() {
    let fixture = Fixture::empty();
    let scene = "沈砚点了点头。沈砚说：“走吧。”陆鹤年说：“往北。”陆鹤年叹了口气。\n".repeat(3);
    let text = format!("第1章\n{scene}沈砚终于突破到了筑基初期。\n第2章\n{scene}陆鹤年死了。");
    fixture.ok("transfer", json!({ "action": "import", "bookId": "b", "text": text }));
    assert_eq!(
        fixture.ok("books", json!({ "action": "sequel", "to": "s" }))["fromProse"],
        json!(["沈砚"])
    );
    assert_eq!(
        query(&fixture, "s", json!({ "kind": "character", "name": "沈砚" }))["character"]["realm"],
        "筑基初期"
    );
}

#[test]
fn deleting_the_chapter_that_it_starts_from_opens_no_later_one() {
    let fixture = with_a_sequel();
    for _ in 0..2 {
        fixture.revise(json!({ "bookId": "b", "action": "delete", "chapter": 1 }));
    }
    assert_eq!(
        query(&fixture, "s", json!({ "kind": "search", "query": "铜铃" }))["hits"],
        json!([])
    );
}

#[test]
fn a_later_secret_that_a_card_tells_stays_hidden_in_a_sequel_and_a_fork() {
    let fixture = Fixture::with_canon(patch("赵烈", json!({ "role": "魔教的内奸" })));
    fixture.commit(1, json!({}));
    fixture.commit(
        2,
        json!({ "secrets": [{ "fact": "赵烈是内奸", "tells": ["赵烈 内奸"], "hidden": true }] }),
    );
    for action in ["sequel", "fork"] {
        fixture.ok("books", json!({ "action": action, "bookId": "b", "to": action, "asOf": 1 }));
        assert_eq!(
            query(&fixture, action, json!({ "kind": "character", "name": "赵烈" }))["character"]["role"],
            "▇▇▇"
        );
    }
}
