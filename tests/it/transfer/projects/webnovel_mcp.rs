//! webnovel-mcp, whose live files authors edit by hand.

use serde_json::{Value, json};

use super::{debts, imported, packed, pending, read, with_chapters};
use crate::fixture::{assert_mentions, column};
use crate::process::{Server, webnoveld};
use crate::transfer::{contents, exported, note};

pub fn sample() -> Value {
    json!({
        ".webnovel/project.json": { "title": "盐路", "genre": "未分类", "targetChapters": 300 },
        ".webnovel/state.json": {
            "progress": { "currentChapter": 723, "volumes": [{ "volume": 1, "title": "出关", "chapterRange": "1到40" }] },
            "protagonist": { "name": "江离", "location": "", "power": { "realm": "筑基" } },
            "characters": {
                "何叔": { "role": "脚夫", "notes": "第2章战死", "firstChapter": 1, "lastChapter": 2 },
                "白芷": { "realm": "金丹", "notes": "父亲已死", "firstChapter": 2, "lastChapter": 4 },
            },
            "world": { "powerSystem": ["炼气", "筑基", "金丹"] },
        },
        ".webnovel/commits/ch0001.json": { "summary": "上路。", "strand": null, "hook": { "type": "悬念" }, "deltas": {
            "protagonist": { "power.realm": "炼气" },
            "characters": [{ "name": "何叔", "patch": { "role": "脚夫" } }, { "name": "他", "patch": { "role": "谁" } }],
            "foreshadowing": { "planted": [{ "name": "盐引", "type": "伏笔", "dueChapter": 4, "importance": "要命" }, { "name": "旧债", "id": "fs-002" }] },
        } },
        ".webnovel/commits/ch0002.json": { "deltas": { "foreshadowing": { "paid": ["fs-002", "没埋过的"] }, "weather": "大风" } },
        ".webnovel/commits/ch0003.json": { "summary": "正文丢了的一章。" },
        ".webnovel/commits/ch0004.json": "{ \"summary\": \"写到一半",
        ".webnovel/backfills.json": { "items": [{ "chapter": 2, "deltas": { "terms": [{ "name": "盐关", "type": "case" }] } }] },
        ".webnovel/memory.json": { "entries": [{ "title": "少用叹号", "content": "一章至多两个。" }] },
        "正文/第0001章-第1章 上路.md": "# 第1章 上路\n\n江离挑起担子。\n",
        "正文/第0002章-未命名.md": "何叔倒下了。\n",
        "正文/第0004章-乙.md": "重写的第四章。\n",
        "正文/第0004章-甲.md": "原来的第四章。\n",
        "设定集/世界观.md": "# 世界观\n盐比银贵。",
        "设定集/金手指.md": "# 金手指\n- 名称：",
        "大纲/章纲/第5章.md": "过关。",
    })
}

#[test]
fn a_webnovel_mcp_book_keeps_its_history_and_its_edited_present() {
    let (fixture, report) = imported(&sample());
    assert_eq!(
        (&report["title"], &report["chapters"], &report["pending"]),
        (&json!("盐路"), &json!(3), &json!(1))
    );
    assert_eq!(
        contents(&fixture, "b"),
        json!([
            [1, "上路", "江离挑起担子。"],
            [2, null, "何叔倒下了。"],
            [4, "乙", "重写的第四章。"]
        ])
    );
    assert_eq!(
        [fixture.card("江离", 1)["realm"].take(), fixture.card("江离", 4)["realm"].take()],
        ["炼气", "筑基"]
    );
    assert_eq!(
        [("何叔", 1), ("何叔", 2), ("白芷", 4)]
            .map(|(name, at)| fixture.card(name, at)["status"].take()),
        ["active", "dead", "active"]
    );
    assert_eq!(debts(&fixture), [r#"["旧债",1,null,2]"#, r#"["盐引",1,4,null]"#]);
    assert_eq!(
        column(&fixture.ok("query", json!({ "kind": "term" }))["items"], "name"),
        json!(["盐关"])
    );
    assert_mentions(&read(&fixture, json!({ "scope": "setting", "name": "世界观" })), "盐比银贵");
    assert_eq!(read(&fixture, json!({ "scope": "chapter", "chapter": 5 })), "过关。");
    assert_mentions(&fixture.ok("memory", json!({ "action": "recall" })), "一章至多两个");
    for kept in ["没埋过的", "大风", "正文丢了", "写到一半", "原来的第四章", "要命", "谁"]
    {
        assert_mentions(&note(&fixture, "导入-未归类"), kept);
    }
}

#[test]
fn an_old_book_in_the_library_is_pointed_out_with_a_command_that_works() {
    let root = tempfile::tempdir().unwrap();
    zip::ZipArchive::new(std::io::Cursor::new(packed(&sample())))
        .unwrap()
        .extract(root.path().join("salt road"))
        .unwrap();
    let files = || {
        walkdir::WalkDir::new(root.path().join("salt road"))
            .into_iter()
            .flatten()
            .map(|entry| entry.metadata().unwrap().modified().unwrap())
            .collect::<Vec<_>>()
    };
    let (before, output) = (files(), Server::start(&mut webnoveld(root.path())).stop());
    let words =
        shlex::split(output.lines().find(|line| line.contains("webnovelctl")).unwrap()).unwrap();
    let (report, _) = crate::process::ctl(
        root.path(),
        &words[1..].iter().map(String::as_str).collect::<Vec<_>>(),
    );
    assert_eq!((&report["bookId"], &report["chapters"]), (&json!("salt-road"), &json!(3)));
    assert_eq!(files(), before);
    assert!(!Server::start(&mut webnoveld(root.path())).stop().contains("webnovel-mcp"));
}

#[test]
fn webnovel_mcps_live_files_give_ids_and_show_what_was_deleted() {
    let fixture = with_chapters(
        "正文",
        json!({
            ".webnovel/project.json": { "title": "盐路" },
            ".webnovel/state.json": { "characters": { "何叔": { "items": [], "location": "", "lastChapter": 2 } } },
            ".webnovel/foreshadowing.json": { "items": [{ "id": "fs-001", "name": "盐引", "status": "paid" }] },
            ".webnovel/commits/ch0001.json": { "deltas": {
                "characters": [{ "name": "何叔", "patch": { "items": ["扁担"], "location": "渡口" } }, { "name": "白芷" }],
                "foreshadowing": { "planted": [{ "name": "盐引" }, { "name": "旧债" }] },
            } },
            ".webnovel/commits/ch0002.json": { "deltas": { "foreshadowing": { "paid": ["fs-001"] } } },
        }),
    );
    assert!(debts(&fixture).contains(&r#"["盐引",1,null,2]"#.to_owned()));
    let (before, after) = (fixture.card("何叔", 1), fixture.card("何叔", 2));
    assert_eq!(json!([before["items"], before["location"]]), json!([["扁担"], "渡口"]));
    assert!(after["items"] != before["items"] && after["location"] != before["location"]);
    for kept in ["白芷", "旧债"] {
        assert_mentions(&note(&fixture, "导入-未归类"), kept);
    }
}

#[test]
fn a_baseline_stands_in_for_broken_live_files() {
    let realm = |realm| json!({ "deltas": { "characters": [{ "name": "江离", "patch": { "realm": realm } }] } });
    let fixture = with_chapters(
        "正文",
        json!({
            ".webnovel/project.json": { "title": "盐路" },
            ".webnovel/state.json": "{",
            ".webnovel/commits/ch0001.json": realm("炼气"),
            ".webnovel/commits/ch0003.json": realm("金丹"),
            ".webnovel/commits/_baseline.json": {
                "kind": "state-baseline",
                "basedOnChapter": 2,
                "state": { "characters": { "江离": { "realm": "筑基" } } },
                "ledger": { "items": [{ "name": "盐引", "plantedChapter": 2, "status": "open" }] },
            },
        }),
    );
    assert_eq!(
        [1, 2, 3].map(|at| fixture.card("江离", at)["realm"].take()),
        ["炼气", "筑基", "金丹"]
    );
    assert_eq!(debts(&fixture), [r#"["盐引",2,null,null]"#]);
}

/// 何叔 is named in chapter 1, and 白芷 in chapter 2.
fn with_state(state: Value) -> Value {
    let meets = |name| json!({ "pov": name, "deltas": { "characters": [{ "name": name, "patch": { "role": "脚夫" } }] } });
    json!({
        ".webnovel/project.json": { "title": "盐路" },
        ".webnovel/state.json": state,
        ".webnovel/commits/ch0001.json": meets("何叔"),
        ".webnovel/commits/ch0002.json": meets("白芷"),
        "正文/第1章.md": "甲。",
        "正文/第2章.md": "乙。",
    })
}

#[test]
fn a_deleted_card_is_dropped_and_one_that_the_state_never_had_is_not() {
    let cast = |state| {
        let (fixture, report) = imported(&with_state(state));
        let people = exported(&fixture, "b")["ledgers"]["characters"].take();
        let mut names: Vec<String> = serde_json::from_value(column(&people, "name")).unwrap();
        names.sort();
        (names.join(" "), fixture, report)
    };
    let reaching = |chapter| json!({ "progress": { "currentChapter": chapter }, "characters": { "何叔": { "role": "脚夫" } } });
    let (names, fixture, report) = cast(reaching(2));
    assert_eq!(names, "何叔");
    assert_mentions(&report["notices"], "白芷");
    assert_mentions(&note(&fixture, "导入-未归类"), "白芷");
    for lost in [reaching(1), json!({ "characters": {} })] {
        assert_eq!(cast(lost).0, "何叔 白芷");
    }
}

#[test]
fn a_chapter_with_only_a_summary_is_pending_whatever_the_state_puts_in_it() {
    let fixture = with_chapters(
        "正文",
        json!({
            ".webnovel/project.json": { "title": "盐路" },
            ".webnovel/state.json": { "characters": { "何叔": { "realm": "金丹", "firstChapter": 3, "lastChapter": 3 } } },
            ".webnovel/commits/ch0001.json": { "deltas": { "foreshadowing": { "planted": [{ "name": "盐引" }] } } },
            ".webnovel/commits/ch0002.json": { "summary": "过关。" },
            ".webnovel/commits/ch0003.json": { "summary": "到了。" },
        }),
    );
    assert_eq!(pending(&fixture), json!([2, 3]));
    fixture.ok("commit", json!({ "chapter": 3, "deltas": { "terms": ["盐关"] } }));
    assert_eq!(
        (pending(&fixture), fixture.card("何叔", 3)["realm"].take()),
        (json!([2]), json!("金丹"))
    );
}
