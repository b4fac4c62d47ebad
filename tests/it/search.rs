use std::fs;

use serde_json::{Value, json};

use crate::fixture::{Fixture, assert_mentions, column, patch};
use crate::http::call;
use crate::process::{Server, TOKEN, ctl, webnoveld};

fn book(language: &str, chapters: &[&str]) -> Fixture {
    let fixture = Fixture::empty();
    fixture.ok("init", json!({ "bookId": "b", "language": language }));
    (1..).zip(chapters).for_each(|(number, text)| _ = fixture.write(number, text, json!({})));
    fixture
}

#[test]
fn short_names_and_kana_are_found() {
    let fixture = book("zh-Hans", &["王林推开了门。", "林中走出一个姓王的人。", "九在擦刀。"]);
    assert_eq!(fixture.found("王林"), json!([1]));
    assert_eq!(fixture.found("九"), json!([3]));
    assert_eq!(fixture.found("赵烈"), json!([]));

    let fixture = book("ja", &["リンはガラスを割った。", "カラスがねむっている。"]);
    assert_eq!([fixture.found("ｶﾞﾗｽ"), fixture.found("リン")], [json!([1, 2]), json!([1])]);
    assert_eq!([fixture.found("ねむ"), fixture.found("割る")], [json!([2]), json!([1])]);

    let fixture = book("zh-Hans", &["船上扎满了草，借来十万支箭。", "草长莺飞。"]);
    assert_eq!([fixture.found("草船借箭"), fixture.found("草船")], [json!([1]), json!([])]);
}

#[test]
fn ranks_and_factions_are_found_under_the_chapter_that_declared_them() {
    let world = json!({ "powerSystem": ["铜鳞", "银鳞"], "factions": ["守潮人"] });
    let fixture = Fixture::with_canon(json!({ "world": world }));
    for name in ["银鳞", "守潮人"] {
        assert_eq!(column(&fixture.hits(name, json!({})), "chapter"), json!([0]), "{name}");
    }
}

#[test]
fn english_words_are_found_in_any_form() {
    let fixture =
        book("en", &["Mara's knives were stolen at the café.", "The tide rose in the bay."]);
    for query in ["MARA", "knife", "stealing", "cafe", "the knife"] {
        assert_eq!(fixture.found(query), json!([1]), "{query}");
    }
    assert_eq!(fixture.found("rising"), json!([2]));
    assert_eq!(fixture.found("the").as_array().unwrap().len(), 2);
}

#[test]
fn a_quoted_phrase_must_occur() {
    let fixture =
        book("en", &["A white whale rose.", "The whale was white. White, the whale said."]);
    assert_eq!(fixture.found("\"white whale\""), json!([1]));
    assert_eq!(fixture.found("white whale").as_array().unwrap().len(), 2);

    let fixture = book("zh-Hans", &["青铜的钥匙，铜钥不见了，钥匙孔还在。", "他摸出青铜钥匙。"]);
    assert_eq!(
        [fixture.found("“青铜钥匙”"), fixture.found("“不见了钥匙孔”")],
        [json!([2]), json!([1])]
    );
}

#[test]
fn aliases_lead_to_each_other_from_where_they_are_gained() {
    let fixture = book("zh-Hans", &["他捡到一块玉珮。", "阿砚笑了。", "沈砚没有笑。"]);
    assert_eq!(fixture.found("玉佩"), json!([]));
    let mut deltas = patch("沈砚", json!({ "aliases": ["阿砚"] }));
    deltas["terms"] = json!([{ "name": "玉佩", "aliases": ["玉珮"] }]);
    fixture.ok("commit", json!({ "chapter": 3, "deltas": deltas }));
    assert_eq!(fixture.found("玉佩"), json!([1]));
    assert_eq!([fixture.found("沈砚"), fixture.found("阿砚")], [json!([3, 2]), json!([2, 3])]);
    assert_eq!(fixture.hits("沈砚", json!({ "asOf": 2 })), json!([]));
}

#[test]
fn a_book_chooses_its_folding_and_its_stop_words() {
    let fixture = book("zh-Hant", &["皇后的頭髮白了。", "後來他說道：好。"]);
    assert_eq!([fixture.found("头发"), fixture.found("后来")], [json!([1]), json!([2])]);
    fixture.ok("init", json!({ "options": { "exact_script": true, "stop_words": ["說道"] } }));
    assert_eq!([fixture.found("头发"), fixture.found("後")], [json!([]), json!([2])]);
    assert_eq!([fixture.found("皇后 說道"), fixture.found("說道")], [json!([1]), json!([2])]);
}

#[test]
fn every_source_is_searched_and_can_be_chosen() {
    let fixture = Fixture::with_canon(patch("沈砚", json!({ "items": ["铜铃"] })));
    fixture.write(1, "铜铃响了。", json!({ "summary": "铜铃初响" }));
    fixture.plan(2, "铜铃失窃");
    fixture.setting("器物", "铜铃能镇水。");
    fixture.ok("memory", json!({ "action": "learn", "content": "少写铜铃" }));
    fixture.ok("outline", json!({ "action": "write_text", "chapter": 2, "text": "草稿里的铜铃" }));
    assert_eq!(fixture.hits("铜铃", json!({})).as_array().unwrap().len(), 6);
    for (source, chapter, text) in [
        ("prose", json!(1), "铜铃响了。"),
        ("summary", json!(1), "铜铃初响"),
        ("outline", json!(2), "铜铃失窃"),
        ("setting", Value::Null, "铜铃能镇水。"),
        ("card", Value::Null, "沈砚 · 铜铃"),
        ("memory", Value::Null, "少写铜铃"),
    ] {
        let hits = fixture.hits("铜铃", json!({ "source": source }));
        assert_eq!(
            [column(&hits, "source"), column(&hits, "chapter")],
            [json!([source]), json!([chapter])]
        );
        assert_mentions(&hits[0]["text"], text);
    }
    let records =
        json!({ "timeline": [{ "event": "缆绳断了" }], "world": { "factions": ["血煞门"] } });
    fixture.ok("commit", json!({ "chapter": 1, "deltas": records }));
    assert_eq!(
        column(&fixture.hits("缆绳 血煞门", json!({})), "text"),
        json!(["血煞门 · 缆绳断了"])
    );
    // A template says nothing about the book.
    assert_eq!(fixture.hits("势力", json!({})), json!([]));
}

#[test]
fn a_search_is_narrowed_by_range_chapter_and_viewpoint() {
    let fixture = Fixture::new();
    for (number, who) in (1..).zip(["沈砚", "赵烈", "沈砚", "赵烈"]) {
        fixture.write(number, &format!("{who}推开窗，看见枯井。"), json!({}));
    }
    fixture.ok("outline", json!({ "action": "write_master", "text": "枯井里藏着结局" }));
    fixture.ok(
        "outline",
        json!({ "action": "write_volume", "volume": 1, "chapterRange": "1-3", "text": "枯井" }),
    );
    let chapters = |more| column(&fixture.hits("枯井", more), "chapter");
    assert_eq!(chapters(json!({ "range": "2-3" })), json!([2, 3]));
    assert_eq!(chapters(json!({ "pov": "赵烈" })), json!([2, 4]));
    assert_eq!(chapters(json!({ "asOf": 2 })), json!([1, 2]));
    assert_eq!(chapters(json!({ "asOf": 3, "source": "outline" })), json!([null]));
    assert_eq!(chapters(json!({ "source": "outline" })), json!([null, null]));
    assert_eq!(
        fixture.ok("query", json!({ "kind": "search", "query": "枯井", "limit": 1 }))["more"],
        true
    );
    for bad in [json!({}), json!({ "query": "？！" }), json!({ "query": "井", "range": "9-2" })]
    {
        let mut arguments = bad;
        arguments["kind"] = "search".into();
        fixture.refused("invalid_arguments", "query", arguments);
    }
    fixture.refused(
        "not_found",
        "query",
        json!({ "kind": "search", "query": "井", "pov": "温九" }),
    );
}

#[test]
fn a_card_is_searched_as_it_stood() {
    let fixture =
        Fixture::with_canon(patch("沈砚", json!({ "realm": "炼气", "items": ["青霜剑"] })));
    fixture.commit(1, patch("沈砚", json!({ "realm": "金丹" })));
    let cards =
        |query, as_of: Value| column(&fixture.hits(query, json!({ "asOf": as_of })), "text");
    assert_eq!(cards("青霜", Value::Null), json!(["沈砚 · 青霜剑 · 金丹"]));
    fixture.commit(2, patch("温九", json!({ "items": ["青霜剑"] })));
    assert_eq!(cards("青霜", Value::Null), json!(["温九 · 青霜剑"]));
    assert_eq!(cards("青霜", json!(1)), json!(["沈砚 · 青霜剑 · 金丹"]));
    assert_eq!([cards("金丹", json!(0)), cards("炼气", Value::Null)], [json!([]), json!([])]);
}

#[test]
fn a_hit_is_the_passage_around_the_match() {
    let filler = "潮水涨了又落，船还没有来。".repeat(200);
    let fixture =
        book("zh-Hans", &[&format!("{filler}他把铜铃埋在槐树下。{filler}"), &"潮".repeat(3000)]);
    for query in ["铜铃 槐树", "潮潮"] {
        let hits = fixture.hits(query, json!({}));
        let text = hits[0]["text"].as_str().unwrap();
        assert!(text.contains(&query[..6]) && text.chars().count() < 200, "{text}");
    }
}

#[test]
fn a_hidden_secret_is_neither_shown_nor_confirmed() {
    let secret =
        json!({ "fact": "城主是内奸", "tells": ["城主 内奸"], "hidden": true, "revealAt": 9 });
    let fixture = Fixture::with_canon(json!({ "secrets": [secret] }));
    fixture.setting("人物", "城主好酒。城主其实是北境的内奸。");
    assert_eq!(
        [fixture.hits("内奸", json!({})), fixture.hits("“北境的”", json!({}))],
        [json!([]), json!([])]
    );
    assert_eq!(column(&fixture.hits("城主", json!({})), "text"), json!(["城主好酒。▇▇▇"]));
    assert_eq!(fixture.hits("内奸", json!({ "spoilers": true })).as_array().unwrap().len(), 2);
}

#[test]
fn a_search_follows_every_change() {
    let fixture = book("zh-Hans", &["山门外有一棵槐树。", "渡口泊着旧船。", "井里有一只铜铃。"]);
    assert_eq!(fixture.found("铜铃"), json!([3]));
    fixture.revise(json!({ "action": "move", "chapter": 3, "to": "1" }));
    assert_eq!(column(&fixture.hits("铜铃", json!({ "asOf": 1 })), "chapter"), json!([1]));
    fixture.revise(json!({ "action": "delete", "chapter": 1 }));
    assert_eq!([fixture.found("铜铃"), fixture.found("旧船")], [json!([]), json!([2])]);
    fixture.revise(json!({ "action": "undo" }));
    fixture.revise(json!({ "action": "replace_all", "find": "旧船", "replace": "竹筏" }));
    assert_eq!(
        ["铜铃", "旧船", "竹筏"].map(|word| fixture.found(word)),
        [json!([1]), json!([]), json!([3])]
    );
    let from_elsewhere = r#"{"chapter": 4, "text": "乌鸦叫了。"}"#;
    assert_eq!(ctl(fixture.root.path(), &["call", "commit", from_elsewhere]).1, 0);
    assert_eq!(fixture.found("乌鸦"), json!([4]));
}

#[test]
fn a_hand_edit_in_an_old_chapter_is_noticed() {
    let fixture = book("zh-Hans", &["井里有一只铜铃。", "井里有一只木桶。"]);
    (3..20).for_each(|number| _ = fixture.commit(number, json!({})));
    assert_eq!(fixture.found("铜铃"), json!([1]));
    fs::write(fixture.path("正文/第0001章.md"), "井里只有落叶。").unwrap();
    assert_eq!(fixture.found("铜铃"), json!([]));
    fs::write(fixture.path("正文/第0002章.md"), "井里有一只黑猫，蹲着。").unwrap();
    assert_eq!(fixture.found("黑猫"), json!([2]));
}

#[test]
fn a_long_book_is_stored_and_its_index_can_be_damaged_or_lost() {
    let mut fixture = book("en", &["The bell rang."]);
    for number in 1..=6 {
        fixture.setting(
            &format!("atlas {number}"),
            &format!("{}Harbour{number}.", "…… ".repeat(25_000)),
        );
    }
    let index = fixture.path(".webnovel/cache/search");
    let before = fixture.hits("harbour3 bell", json!({}));
    assert_eq!(before.as_array().unwrap().len(), 2);
    for damage in
        [|path| fs::write(path, "x").unwrap(), |path| fs::remove_file(path).unwrap()] as [fn(_); 2]
    {
        fixture.restart();
        let mut files = index.read_dir().unwrap().map(|file| file.unwrap().path());
        damage(files.find(|path| path.extension().is_some_and(|ending| ending == "idx")).unwrap());
        assert_eq!(fixture.hits("harbour3 bell", json!({})), before);
    }
}

#[tokio::test]
async fn the_server_stores_in_the_background_and_misses_nothing_meanwhile() {
    let root = tempfile::tempdir().unwrap();
    let server = Server::start(&mut webnoveld(root.path()));
    call(&server, TOKEN, "init", json!({ "bookId": "b", "language": "en" })).await;
    let meta = root.path().join("default/b/.webnovel/cache/search/meta.json");
    let is_stored = || fs::read_to_string(&meta).is_ok_and(|meta| meta.contains("segment_id"));
    for number in 1..2000 {
        let was_stored = is_stored();
        let text = format!("{}Harbour{number}.", "…… ".repeat(if number < 6 { 5000 } else { 1 }));
        call(
            &server,
            TOKEN,
            "outline",
            json!({ "action": "write_chapter", "chapter": number, "text": text }),
        )
        .await;
        let query =
            json!({ "kind": "search", "query": format!("harbour1 harbour{number}"), "json": true });
        let reply: Value =
            serde_json::from_str(&call(&server, TOKEN, "query", query).await.0).unwrap();
        assert_eq!(reply["hits"].as_array().unwrap().len(), number.min(2));
        if was_stored {
            return;
        }
    }
    panic!("nothing was stored");
}
