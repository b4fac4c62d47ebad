//! Books, outlines, drafts and the words of replies.

use serde_json::json;
use webnoveld::library::Caller;
use webnoveld::story::TenantId;

use crate::fixture::{Fixture, assert_mentions, column};

#[test]
fn init_again_amends_and_resets_nothing() {
    let fixture = Fixture::new();
    assert_eq!(fixture.files("设定集"), ["世界观.md", "主角卡.md", "力量体系.md", "金手指.md"]);
    fixture
        .ok("outline", json!({ "action": "write_setting", "name": "世界觀.md", "text": "九州" }));
    fixture.ok("init", json!({ "bookId": "b", "targetWords": "100万", "genre": "仙侠" }));
    let reply = fixture.ok("init", json!({ "bookId": "b", "targetWords": 2_000_000 }));
    assert_eq!(
        (&reply["previousScale"]["chapters"], &reply["scale"]["chapters"]),
        (&json!(286), &json!(571))
    );
    assert_eq!(
        (&reply["book"]["title"], &reply["book"]["genre"]),
        (&json!("夜航"), &json!("仙侠"))
    );
    assert_eq!(fixture.ok("query", json!({ "kind": "setting", "name": "世界观" }))["text"], "九州");
    assert!(
        fixture.markdown("status", json!({ "structure": "full" })).contains("| 力量层级 | 8 |")
    );
}

#[test]
fn replies_are_in_the_books_language_and_end_in_its_status_line() {
    let fixture = Fixture::empty();
    for (id, title, language, ending) in [
        ("hans", "夜航", None, "[hans] 0 章 · 0 字 · 下一章 1 · 未收伏笔 0"),
        ("hant", "夜航", Some("zh-TW"), "[hant] 0 章 · 0 字 · 下一章 1 · 未收伏筆 0"),
        ("ja", "夜の船", None, "[ja] 0 chapters · 0 characters · next: 1 · open debts: 0"),
        ("en", "Night Passage", None, "[en] 0 chapters · 0 words · next: 1 · open debts: 0"),
    ] {
        fixture.ok("init", json!({ "bookId": id, "title": title, "language": language }));
        for (tool, arguments) in
            [("status", json!({ "bookId": id })), ("query", json!({ "bookId": id, "kind": 7 }))]
        {
            let reply = fixture.markdown(tool, arguments);
            assert!(reply.ends_with(ending), "{reply}");
        }
    }
}

#[test]
fn the_book_is_named_chosen_or_the_only_one() {
    let mut fixture = Fixture::new();
    assert_eq!(fixture.ok("init", json!({ "title": "Night Passage!" }))["bookId"], "night-passage");
    assert_mentions(&fixture.refused("invalid_arguments", "status", json!({})), "night-passage");
    assert_mentions(
        &fixture.refused("book_not_found", "status", json!({ "bookId": "night-pasage" })),
        "night-passage",
    );
    fixture.ok("books", json!({ "action": "use", "bookId": "b" }));
    fixture.restart();
    assert_eq!(fixture.ok("status", json!({}))["title"], "夜航");
    assert_eq!(column(&fixture.ok("books", json!({}))["books"], "chosen"), json!([true, false]));

    fixture.caller = Caller::local(TenantId::parse("other").unwrap(), "test");
    fixture.refused("book_not_found", "status", json!({ "bookId": "b" }));
    assert_eq!(fixture.ok("books", json!({}))["books"], json!([]));
}

#[test]
fn every_document_is_a_file_and_reads_back() {
    let fixture = Fixture::new();
    for (action, scope, names, file) in [
        ("write_master", "master", json!({}), "大纲/总纲.md"),
        ("write_part", "part", json!({ "part": 1 }), "大纲/部纲/第1部.md"),
        ("archive_part", "part_summary", json!({ "part": 1 }), "大纲/部纲/第1部-总结.md"),
        ("write_volume", "volume", json!({ "volume": 2 }), "大纲/卷纲/第2卷.md"),
        ("write_chapter", "chapter", json!({ "chapter": 40 }), "大纲/章纲/第0040章.md"),
        ("write_setting", "setting", json!({ "name": "../地理" }), "设定集/地理.md"),
        ("write_text", "text", json!({ "chapter": 1 }), "草稿/第0001章.md"),
        ("write_note", "note", json!({ "date": "2026/3/9" }), "手记/2026-03-09.md"),
    ] {
        let (mut write, mut read) = (names.clone(), names);
        (read["action"], read["scope"]) = (json!("read"), json!(scope));
        fixture.refused("not_found", "outline", read.clone());
        (write["action"], write["text"]) = (json!(action), json!(action));
        assert_eq!(fixture.ok("outline", write)["revision"], 1);
        assert_eq!(fixture.ok("outline", read)["text"], action);
        assert_eq!(std::fs::read_to_string(fixture.path(file)).unwrap(), format!("{action}\n"));
        assert_mentions(&fixture.ok("outline", json!({ "action": "list" })), file);
    }
}

#[test]
fn a_long_chapter_arrives_in_parts_and_a_retry_adds_nothing() {
    let fixture = Fixture::new();
    let append = |text: &str, id: &str| {
        let arguments = json!({ "action": "write_text", "chapter": 1, "title": "潮", "append": true, "text": text, "requestId": id });
        fixture.ok("outline", arguments)["words"].take()
    };
    assert_eq!(
        [append("潮来了。", "a"), append("船都", "b"), append("船都", "b"), append("走了。", "c")],
        [4, 6, 6, 9]
    );
    fixture.ok("commit", json!({ "chapter": 1 }));
    assert_eq!(fixture.text(1)["text"], "潮来了。\n\n船都走了。");
    assert_eq!(
        (fixture.files("正文"), fixture.files("草稿").len()),
        (vec!["第0001章-潮.md".to_owned()], 0)
    );

    append("灯灭了。", "d");
    assert_eq!(fixture.ok("status", json!({}))["words"], 9);
    fixture.ok("outline", json!({ "action": "discard_draft", "chapter": 1 }));
    assert_eq!(fixture.text(1)["words"], 9);
}

#[test]
fn a_stale_revision_is_refused() {
    let fixture = Fixture::new();
    for action in ["write_chapter", "write_text"] {
        let write = |text: &str, base: u32| json!({ "action": action, "chapter": 1, "text": text, "baseRevision": base });
        fixture.ok("outline", write("甲", 0));
        fixture.ok("outline", write("乙", 1));
        assert_eq!(fixture.ok("outline", write("乙", 1))["revision"], 2);
        fixture.refused("conflict", "outline", write("丙", 1));
    }
}

#[test]
fn a_part_counts_down_and_is_archived_briefly() {
    let fixture = Fixture::new();
    let todo = || column(&fixture.ok("status", json!({}))["todo"], "kind");
    fixture.ok(
        "outline",
        json!({ "action": "write_part", "part": 1, "title": "出山", "chapterRange": [1, 2] }),
    );
    assert_eq!(todo(), json!(["settings", "master", "outline", "write"]));
    fixture.commit(1, json!({}));
    assert_eq!(todo(), json!(["countdown", "outline", "write", "settings", "master"]));
    fixture.commit(2, json!({}));
    assert_eq!(todo()[0], "archive");
    fixture.refused(
        "limit",
        "outline",
        json!({ "action": "archive_part", "part": 1, "summary": "雪\n".repeat(16) }),
    );
    fixture.ok(
        "outline",
        json!({ "action": "archive_part", "part": 1, "summary": "雪\n".repeat(15) }),
    );
    let part = fixture.ok("status", json!({}))["parts"][0].take();
    assert_eq!(
        (&part["written"], &part["archived"], &todo()[0]),
        (&json!(2), &json!(true), &json!("outline"))
    );
}

#[test]
fn the_journal_is_filed_under_the_local_date() {
    let fixture = Fixture::new();
    let note = |zone: &str| {
        let mut ctl = crate::process::webnovelctl(fixture.root.path());
        assert!(
            ctl.env("TZ", zone)
                .args(["call", "outline", r#"{"action": "write_note", "text": "雪"}"#])
                .output()
                .unwrap()
                .status
                .success()
        );
    };
    // These two are never on the same day.
    note("EAST-14");
    note("WEST+12");
    assert_eq!(fixture.files("手记").len(), 2);
}
