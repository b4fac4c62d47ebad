//! Writing the library that stands for this build's format.

use std::fs;

use serde_json::{Value, json};
use webnoveld::library::Role;
use webnoveld::store::accounts::Grant;
use webnoveld::store::chain::FORMAT;

use super::folder_of;
use crate::fixture::{Fixture, copy, patch};

fn plan(fixture: &Fixture) {
    fixture.ok(
        "init",
        json!({ "bookId": "b", "title": "夜航", "genre": "仙侠", "targetWords": 300_000 }),
    );
    let lead = json!({ "name": "沈砚", "realm": "炼气", "items": ["青霜剑", "火把"], "traits": { "eyes": "黑色" } });
    let master = json!({ "aliases": ["老赵"], "relationships": [{ "name": "沈砚", "dynamic": "师徒", "level": 4 }] });
    let canon = json!({
        "protagonist": lead,
        "characters": [{ "name": "赵烈", "patch": master }],
        "world": { "powerSystem": ["炼气", "筑基"], "rules": ["入夜不渡"] },
        "terms": [{ "name": "青霜剑", "type": "item", "aliases": ["青霜"], "note": "师父的佩剑" }],
        "secrets": [{ "fact": "城主是内奸", "tells": ["城主 内奸"], "knownBy": ["赵烈"], "revealAt": 80 }],
    });
    fixture.ok("commit", json!({ "chapter": 0, "deltas": canon }));
    fixture.ok("outline", json!({ "action": "write_master", "text": "少年渡河，查一桩旧案。" }));
    let board =
        json!({ "promise": "查出谁割了缆绳", "turns": [{ "chapter": 3, "event": "师父失踪" }] });
    fixture.ok("outline", json!({ "action": "write_volume", "volume": 1, "title": "渡口", "chapterRange": "1-40", "board": board, "text": "第一卷。" }));
    fixture.plan(1, "- 出场人物: 沈砚\n- 核心事件: 缆绳断了");
    fixture.ok("next", json!({ "action": "advance" }));
    fixture.ok("memory", json!({ "action": "learn", "title": "对话", "content": "少用感叹号。" }));
}

fn write(fixture: &Fixture) {
    let deltas = json!({
        "characters": [{ "name": "沈砚", "evidence": "火把掉进了河里", "patch": { "lose": ["火把"], "location": "渡口" } }],
        "timeline": [{ "time": "三更", "day": 1, "location": "渡口", "event": "缆绳断了" }],
        "foreshadowing": { "planted": [{ "name": "谁割了缆绳", "type": "suspense", "plannedPayoff": 3 }] },
        "quantities": [{ "name": "灵石", "change": -2.5, "balance": 20 }],
    });
    let head = json!({ "title": "断缆", "summary": "缆绳断了。", "strand": "quest", "pov": "沈砚", "hook": { "type": "question" }, "deltas": deltas });
    fixture.write(1, "三更，缆绳断了。沈砚一晃，火把掉进了河里。\n\n“站稳。”赵烈说。", head);
    let deltas = json!({
        "foreshadowing": { "hinted": [{ "name": "谁割了缆绳" }] },
        "knowledge": [{ "who": "沈砚", "fact": "城主是内奸", "toldBy": "赵烈" }],
    });
    fixture.write(2, "赵烈说：“是城主的人。”", json!({ "deltas": deltas }));
    let paid = json!({ "foreshadowing": { "paid": ["谁割了缆绳"] } });
    fixture.write(3, "赵烈笑道：“割缆绳的是我。”", json!({ "deltas": paid }));
    fixture.plan(6, "赵烈掌舵。");
    // That contradicts chapter 3, and then chapter 4.
    fixture.ok("commit", json!({ "chapter": 2, "force": true, "deltas": patch("赵烈", json!({ "status": "dead" })) }));
    fixture.write(4, "赵烈推开门，大声说：“走。”", json!({ "force": true }));
    fixture.ok("commit", json!({ "chapter": "番外", "text": "那一年河上没有雾。" }));
    fixture.ok("outline", json!({ "action": "write_text", "chapter": 5, "text": "雾散了" }));
    fixture.ok("memory", json!({ "action": "baseline" }));
    fixture.ok(
        "commit",
        json!({ "chapter": "番外", "text": "那一年河上没有雾。沈砚笑了。他今年十二岁。" }),
    );
    let age = fixture.ok("query", json!({ "kind": "history", "name": "沈砚", "query": "年龄" }));
    fixture.revise(json!({ "action": "dismiss", "name": age["items"][0]["id"] }));
    fixture.revise(json!({ "action": "confirm", "name": "赵烈" }));
    let found = json!({ "quote": "沈砚笑了", "because": { "chapter": "番外", "quote": "河上没有雾" }, "note": "雾天才笑" });
    fixture.ok("review", json!({ "chapter": "番外", "contradictions": [found] }));
    fs::write(fixture.path("正文/第0004章.md"), "赵烈推开门，大声说：“走。”门外有雪。\n").unwrap();
    fixture.ok("doctor", json!({ "action": "reconcile" }));
}

/// Takes everything back and restores it, which removes one of each kind of thing.
fn undo_and_redo(fixture: &Fixture) {
    let last = fixture.chain().lines().count();
    fixture.revise(json!({ "action": "undo", "to": "1" }));
    fixture.revise(json!({ "action": "undo", "to": last.to_string() }));
    fixture.revise(json!({ "action": "lock", "chapter": 1 }));
    fixture.revise(json!({ "action": "replace_all", "find": "有雪", "replace": "有雨" }));
}

fn pinned_calls(fixture: &Fixture) -> Value {
    let calls = [
        ("outline", json!({ "action": "read", "scope": "master" }), "text"),
        ("outline", json!({ "action": "read", "scope": "chapter", "chapter": 1 }), "text"),
        ("outline", json!({ "action": "read", "scope": "text", "chapter": 5 }), "text"),
        ("query", json!({ "kind": "character", "name": "老赵", "asOf": 1 }), "character"),
        ("query", json!({ "kind": "chapter", "chapter": 1 }), "locked"),
        ("query", json!({ "kind": "chapter", "chapter": 4 }), "waivers"),
        ("query", json!({ "kind": "memory" }), "items"),
    ];
    let pin = |(tool, arguments, field): (&str, Value, &str)| {
        let reply = json!({ field: fixture.ok(tool, arguments.clone())[field] });
        assert!(!reply[field].is_null(), "{field}");
        json!({ "tool": tool, "arguments": arguments, "reply": reply })
    };
    calls.into_iter().map(pin).collect()
}

#[test]
fn the_book_for_a_new_format_can_be_written() {
    let mut fixture = Fixture::empty();
    let accounts = fixture.library().accounts();
    let token =
        accounts.create_token(&Grant::new(Default::default(), Role::Owner, "")).unwrap().token;
    fixture.caller = accounts.authenticate(&token).unwrap().unwrap();
    [plan, write, undo_and_redo].into_iter().for_each(|step| step(&fixture));
    let pinned = json!({ "token": token, "export": fixture.exported("b").unwrap(), "calls": pinned_calls(&fixture) });
    fixture.assert_sound();
    if std::env::var_os("STORE_FORMAT").is_none() {
        return;
    }
    let folder = folder_of(FORMAT);
    fs::create_dir(&folder).expect("a stored format is never replaced");
    fixture.restart();
    fs::remove_dir_all(fixture.path(".webnovel/cache")).unwrap();
    fs::remove_file(fixture.root.path().join(".server/calls.sqlite")).unwrap();
    copy(fixture.root.path(), &folder.join("library"));
    fs::write(folder.join("pinned.json"), format!("{pinned:#}\n")).unwrap();
}
