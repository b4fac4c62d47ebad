//! Other tools' projects, as messy as real ones.

use serde_json::{Value, json};

use super::{contents, import_file, note, zipped};
use crate::desk::{Desk, assert_mentions, column};
use crate::process::{Server, webnoveld};

/// A string is a file's text, and anything else its JSON.
pub fn packed(files: &Value) -> Vec<u8> {
    let text = |content: &Value| content.as_str().map_or(content.to_string(), str::to_owned);
    zipped(
        &files
            .as_object()
            .unwrap()
            .iter()
            .map(|(name, content)| (name.as_str(), text(content)))
            .collect::<Vec<_>>(),
    )
}

/// Also shows that a repeat changes nothing.
fn imported(files: &Value) -> (Desk, Value) {
    let desk = Desk::empty();
    let report = import_file(&desk, "b", "project.zip", packed(files));
    assert!(report.get("error").is_none(), "{report}");
    let chain = desk.chain();
    import_file(&desk, "b", "project.zip", packed(files));
    assert_eq!(desk.chain(), chain);
    desk.assert_sound();
    (desk, report)
}

fn debts(desk: &Desk) -> Vec<String> {
    let items = desk.ok("query", json!({ "kind": "foreshadowing" }))["items"].take();
    let line = |own: &Value| {
        json!([own["name"], own["plantedChapter"], own["plannedPayoff"], own["paidChapter"]])
            .to_string()
    };
    let mut lines: Vec<_> = items.as_array().unwrap().iter().map(line).collect();
    lines.sort();
    lines
}

fn read(desk: &Desk, mut arguments: Value) -> Value {
    arguments["action"] = "read".into();
    desk.ok("outline", arguments)["text"].take()
}

pub fn webnovel_mcp() -> Value {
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
    let (desk, report) = imported(&webnovel_mcp());
    assert_eq!(
        (&report["title"], &report["chapters"], &report["pending"]),
        (&json!("盐路"), &json!(3), &json!(0))
    );
    assert_eq!(
        contents(&desk, "b"),
        json!([
            [1, "上路", "江离挑起担子。"],
            [2, null, "何叔倒下了。"],
            [4, "乙", "重写的第四章。"]
        ])
    );
    assert_eq!(
        [desk.card("江离", 1)["realm"].take(), desk.card("江离", 4)["realm"].take()],
        ["炼气", "筑基"]
    );
    assert_eq!(
        [("何叔", 1), ("何叔", 2), ("白芷", 4)]
            .map(|(name, at)| desk.card(name, at)["status"].take()),
        ["active", "dead", "active"]
    );
    assert_eq!(debts(&desk), [r#"["旧债",1,null,2]"#, r#"["盐引",1,4,null]"#]);
    assert_eq!(
        column(&desk.ok("query", json!({ "kind": "term" }))["items"], "name"),
        json!(["盐关"])
    );
    assert_mentions(&read(&desk, json!({ "scope": "setting", "name": "世界观" })), "盐比银贵");
    assert_eq!(read(&desk, json!({ "scope": "chapter", "chapter": 5 })), "过关。");
    assert_mentions(&desk.ok("memory", json!({ "action": "recall" })), "一章至多两个");
    for kept in ["没埋过的", "大风", "正文丢了", "写到一半", "原来的第四章", "要命", "谁"]
    {
        assert_mentions(&note(&desk, "导入-未归类"), kept);
    }
}

pub fn webnovel_writer() -> Value {
    let commit =
        |status, facts| json!({ "meta": { "status": status }, "extraction_result": facts });
    let event = |kind, subject, payload| json!({ "event_type": kind, "subject": subject, "payload": payload });
    json!({
        "book/.webnovel/state.json": {
            "project_info": { "title": "Salt Road" },
            "progress": { "current_chapter": 1 },
            "plot_threads": { "foreshadowing": [{ "content": "The toll", "status": "resolved", "planted_chapter": "第1章", "resolved_chapter": 3 }] },
        },
        "book/.env": "KEY=secret-key",
        "book/.story-system/commits/chapter_001.commit.json": commit("accepted", json!({
            "summary_text": "They set out.",
            "entity_deltas": [{ "entity_id": "mara", "canonical_name": "mara", "tier": "主角" }, { "id": "key", "type": "物品", "name": "Brass Key" }],
            "entities_appeared": [{ "id": "mara", "mentions": ["Mara Voss", "Mara", "she", "the girl"] }],
            "state_deltas": [{ "entity_id": "odo", "field": "status", "new": "limping badly" }, { "entity_id": "mara", "field_path": "location.current", "new_value": "Tarn" }],
            "accepted_events": [
                event("open_loop_created", "letter", json!({ "content": "Who wrote the letter", "expected_payoff": "2" })),
                event("artifact_obtained", "key", json!({ "owner": "mara" })),
            ],
        })),
        "book/.story-system/commits/chapter_002.commit.json": commit("accepted", json!({
            "entity_deltas": [{ "entity_id": "odo", "payload": { "name": "Odo" } }],
            "accepted_events": [
                event("character_state_changed", "odo", json!({ "field": "status", "to": "Deceased" })),
                event("open_loop_closed", "letter", json!({ "content": "It was Odo's hand" })),
                event("open_loop_closed", "mara", json!({ "content": "Never opened" })),
            ],
        })),
        "book/.story-system/commits/chapter_004.commit.json": commit("rejected", json!({ "state_deltas": [{ "entity_id": "mara", "field": "status", "new": "dead" }] })),
        "book/.webnovel/summaries/ch0003.md": "---\nchapter: 3\n---\n## 剧情摘要\nShe goes on.\n## 伏笔\nNone.",
        "book/正文/第0000章.md": "Fog on the road.",
        "book/正文/第1卷/第001章-Out.md": "---\nwords: 4\n---\n# Chapter 1: Out\nMara Voss set out.",
        "book/正文/第0002章.md": "Odo fell on the road.\n\n---\n## Metadata\n- words: 5",
        "book/正文/第0003章.md": "<!-- draft two -->\nShe went on alone.",
        "book/正文/ideas.md": "A second road.",
        "book/大纲/第1卷-详细大纲.md": "The road north.\n### 第1章：Out\n- 目标：leave\n### 第二章: Fall\n- 目标：lose Odo",
    })
}

#[test]
fn a_webnovel_writer_book_trusts_its_commits() {
    let (desk, report) = imported(&webnovel_writer());
    assert_eq!(
        (&report["language"], &report["extras"], &report["pending"]),
        (&json!("en"), &json!(["序章"]), &json!(1))
    );
    assert_eq!(
        column(&contents(&desk, "b"), 2),
        json!([
            "Fog on the road.",
            "Mara Voss set out.",
            "Odo fell on the road.",
            "She went on alone."
        ])
    );
    let mara = desk.card("Mara", 3);
    assert_eq!(
        json!([
            mara["name"],
            mara["aliases"],
            mara["protagonist"],
            mara["status"],
            mara["location"],
            mara["items"]
        ]),
        json!(["Mara Voss", ["Mara"], true, "active", "Tarn", ["Brass Key"]])
    );
    assert_eq!(
        [desk.card("Odo", 1)["status"].take(), desk.card("Odo", 2)["status"].take()],
        ["active", "dead"]
    );
    assert_eq!(debts(&desk), [r#"["The toll",1,null,3]"#, r#"["Who wrote the letter",1,2,2]"#]);
    assert_mentions(
        &desk.ok("query", json!({ "kind": "chapter", "chapter": 3 })),
        "\"She goes on.\"",
    );
    assert_mentions(&read(&desk, json!({ "scope": "chapter", "chapter": 2 })), "lose Odo");
    for kept in ["Never opened", "A second road"] {
        assert_mentions(&note(&desk, "import-unmapped"), kept);
    }
    assert!(!desk.chain().contains("secret-key"));
}

#[test]
fn its_index_stands_in_where_it_has_no_commits() {
    let folder = tempfile::tempdir().unwrap();
    let db = rusqlite::Connection::open(folder.path().join("index.db")).unwrap();
    db.execute_batch(
        "PRAGMA journal_mode = WAL;
         CREATE TABLE entities (id, type, canonical_name, first_appearance, last_appearance, current_json);
         INSERT INTO entities VALUES ('jl', '角色', '江离', 1, 1, '{}');
         INSERT INTO entities VALUES ('hs', '角色', '何叔', 0, 9, json_object('realm', '金丹'));
         CREATE TABLE state_changes (entity_id, field, new_value, chapter);
         INSERT INTO state_changes VALUES ('jl', 'realm', '筑基', 2);
         CREATE VIEW aliases AS WITH RECURSIVE n(alias) AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT count(*) FROM n;",
    )
    .unwrap();
    drop(db);
    let (desk, index) = (Desk::empty(), std::fs::read(folder.path().join("index.db")).unwrap());
    let files = [
        (".webnovel/index.db", index),
        (".webnovel/state.json", "[]".into()),
        ("正文/第1章.md", "甲。".into()),
        ("正文/第2章.md", "乙。".into()),
    ];
    import_file(&desk, "b", "a.zip", zipped(&files));
    assert_eq!(
        [desk.card("江离", 1)["realm"].take(), desk.card("江离", 2)["realm"].take()],
        ["", "筑基"]
    );
    assert_eq!(desk.card("何叔", 2)["realm"], "金丹");
}

pub fn novelforge() -> Value {
    json!({
        "agent-state.json": { "plannedTotalChapters": 1_000_000 },
        "novel.json": { "title": "盐路", "style": "冷", "coreCast": [{ "name": "江离", "role": "主角" }, { "name": "何叔" }] },
        "style-guide.json": { "prohibitedPatterns": ["排比"] },
        "architecture/chapters.json": [{ "chapterNumber": 2, "title": "过关", "volumeId": "v", "summary": "何叔断后" }],
        "architecture/volumes.json": [{ "id": "v", "title": "出关", "summary": "北上。", "order": 1 }],
        "architecture/volume-pacing.json": [{ "volumeId": "v", "climax": "夺关" }],
        "chapters/001.md": "# 上路\n\n江离挑起担子。",
        "chapters/002.md": "何叔倒下了。",
        "chapters/1000.md": "# 到了\n\n海。",
        "memory/chapter-001.json": {
            "summary": "上路。",
            "characterUpdates": [{ "name": "江离", "abilities": ["认路", "刀"] }],
            "facts": [{ "subject": "江离", "predicate": "持有", "object": "盐引" }, { "subject": "盐", "predicate": "贵过", "object": "银" }],
            "threadActions": [{ "kind": "plant", "threadId": "t", "description": "谁告的密" }],
        },
        "memory/chapter-002.json": {
            "stateChanges": [{ "entity": "何叔", "before": "活着", "after": "死亡" }],
            "characterUpdates": [{ "name": "江离", "abilities": ["刀"] }],
            "threadActions": [{ "kind": "pay", "threadId": "t", "description": "是掌柜" }],
        },
        "threads.json": { "threads": [{ "description": "谁告的密", "status": "planted", "plannedPayoffAt": 2 }, { "description": "海在哪里", "plantedAt": 7 }] },
        "characters.json": "",
    })
}

#[test]
fn a_novelforge_book_is_replayed_from_its_cards() {
    let (desk, report) = imported(&novelforge());
    assert_mentions(&report["notices"], "characters.json");
    assert_eq!(column(&contents(&desk, "b"), 1), json!(["上路", "过关", "到了"]));
    let lead = desk.card("江离", 2);
    assert_eq!(
        json!([lead["protagonist"], lead["abilities"], lead["items"]]),
        json!([true, ["刀"], ["盐引"]])
    );
    assert_eq!(
        [desk.card("何叔", 1)["status"].take(), desk.card("何叔", 2)["status"].take()],
        ["active", "dead"]
    );
    assert_eq!(debts(&desk), [r#"["海在哪里",2,null,null]"#, r#"["谁告的密",1,2,2]"#]);
    assert_mentions(
        &desk.ok("outline", json!({ "action": "read", "scope": "volume", "volume": 1 })),
        "夺关",
    );
    assert_mentions(&read(&desk, json!({ "scope": "setting", "name": "文风" })), "排比");
    assert_mentions(&note(&desk, "导入-未归类"), "贵过");
}

#[test]
fn an_old_book_in_the_library_is_pointed_out_with_a_command_that_works() {
    let root = tempfile::tempdir().unwrap();
    zip::ZipArchive::new(std::io::Cursor::new(packed(&webnovel_mcp())))
        .unwrap()
        .extract(root.path().join("salt road"))
        .unwrap();
    let files = || {
        walkdir::WalkDir::new(root.path().join("salt road"))
            .into_iter()
            .flatten()
            .map(|own| own.metadata().unwrap().modified().unwrap())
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

/// `files`, with three chapters in `folder` where it has none of its own.
fn with_chapters(folder: &str, mut files: Value) -> Desk {
    for number in 1..=3 {
        let path = format!("{folder}/第{number}章.md");
        files.as_object_mut().unwrap().entry(path).or_insert("天亮了。".into());
    }
    imported(&files).0
}

fn statuses<const N: usize>(desk: &Desk, people: [(&str, u32); N]) -> [Value; N] {
    people.map(|(name, chapter)| desk.card(name, chapter)["status"].take())
}

#[test]
fn what_may_be_prose_stays_prose_and_a_stray_file_is_no_chapter() {
    let (desk, report) = imported(&json!({
        ".webnovel/project.json": { "title": "盐路" },
        "正文/第1章.md": "他打开面板。\n\n## 人物信息\n\n姓名：沈砚\n\n门外下着雨。",
        "正文/第2章.md": "他看了一眼。\n\n---\n\n**沈砚**：你来了？\n\n**苏晚**：我来了。",
        "正文/第3章.md": "# 7 天之约\n\n他走了。\n\n---\n- 字数：4\n- 地点：渡口",
        "正文/2024计划.md": "写完第一卷。",
    }));
    let chapters = contents(&desk, "b");
    assert_eq!(report["chapters"], 3);
    assert_mentions(&chapters[0], "门外下着雨");
    assert_mentions(&chapters[1], "我来了");
    assert_eq!(chapters[2], json!([3, "7 天之约", "他走了。"]));
    assert_mentions(&note(&desk, "导入-未归类"), "写完第一卷");
}

#[test]
fn a_death_is_one_persons_and_can_be_undone() {
    let change = |id, field, new| json!({ "entity_id": id, "field": field, "new": new });
    let desk = with_chapters(
        "正文",
        json!({
            ".story-system/commits/chapter_001.commit.json": { "extraction_result": {
                "entity_deltas": [{ "id": "x1", "name": "小二" }, { "id": "x2", "name": "小二" }],
                "state_deltas": [
                    change("x1", "status", "死亡"),
                    change("江离", "notes", "师父：已故"),
                    change("何叔", "life_status", "死亡"),
                    change("白芷", "生死", "死亡"),
                ],
            } },
            ".story-system/commits/chapter_002.commit.json": { "extraction_result": {
                "state_deltas": [change("白芷", "notes", "假死，已归来")],
            } },
        }),
    );
    assert_eq!(statuses(&desk, [("小二#x1", 1), ("何叔", 2), ("白芷", 1)]), ["dead"; 3]);
    assert_eq!(statuses(&desk, [("小二", 1), ("江离", 1), ("白芷", 2)]), ["active"; 3]);
}

#[test]
fn novelforge_keeps_its_first_lead_and_joins_threads_by_their_listed_ids() {
    let desk = with_chapters(
        "chapters",
        json!({
            "agent-state.json": {},
            "novel.json": { "coreCast": [{ "name": "江离", "role": "主角" }, { "name": "白芷", "role": "女主" }] },
            "memory/chapter-001.json": {
                "entities": [{ "name": "何叔", "type": "配角", "state": "已死亡" }],
                "facts": [{ "subject": "江离", "predicate": "拥有", "object": "一个妹妹" }],
                "threadActions": [{ "kind": "plant", "description": "谁告的密" }, { "kind": "plant", "threadId": "b", "description": "铜铃" }],
            },
            "memory/chapter-002.json": { "threadActions": [{ "kind": "pay", "threadId": "t_ab12cd", "description": "是掌柜" }] },
            "threads.json": { "threads": [{ "id": "t_ab12cd", "description": "谁告的密" }, { "id": "b", "description": "铃铛的来历" }] },
        }),
    );
    assert_eq!(desk.card("江离", 3)["protagonist"], true);
    assert_eq!(statuses(&desk, [("何叔", 1)]), ["dead"]);
    assert_eq!(debts(&desk), [r#"["谁告的密",1,null,2]"#, r#"["铜铃",1,null,null]"#]);
    for kept in ["一个妹妹", "铃铛的来历"] {
        assert_mentions(&note(&desk, "导入-未归类"), kept);
    }
}

#[test]
fn webnovel_mcps_live_files_give_ids_and_show_what_was_deleted() {
    let desk = with_chapters(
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
    assert!(debts(&desk).contains(&r#"["盐引",1,null,2]"#.to_owned()));
    let (before, after) = (desk.card("何叔", 1), desk.card("何叔", 2));
    assert_eq!(json!([before["items"], before["location"]]), json!([["扁担"], "渡口"]));
    assert!(after["items"] != before["items"] && after["location"] != before["location"]);
    for kept in ["白芷", "旧债"] {
        assert_mentions(&note(&desk, "导入-未归类"), kept);
    }
}

#[test]
fn a_baseline_stands_in_for_broken_live_files() {
    let realm = |realm| json!({ "deltas": { "characters": [{ "name": "江离", "patch": { "realm": realm } }] } });
    let desk = with_chapters(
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
    assert_eq!([1, 2, 3].map(|at| desk.card("江离", at)["realm"].take()), ["炼气", "筑基", "金丹"]);
    assert_eq!(debts(&desk), [r#"["盐引",2,null,null]"#]);
}

#[test]
fn what_webnovel_writers_commits_do_not_vouch_for_goes_to_the_note() {
    let desk = with_chapters(
        "正文",
        json!({
            ".webnovel/state.json": {
                "entity_state": { "江离": { "realm": "金丹" } },
                "protagonist_state": { "name": "江离", "golden_finger": { "name": "盐灵" } },
            },
            ".story-system/commits/chapter_001.commit.json": { "extraction_result": { "summary_text": "上路。" } },
            ".story-system/commits/chapter_002.commit.json": {
                "meta": { "status": "rejected" },
                "extraction_result": { "state_deltas": [{ "entity_id": "江离", "field": "status", "new": "dead" }] },
            },
            ".webnovel/summaries/ch0002.md": "## 剧情摘要\n被拒的摘要",
        }),
    );
    assert_eq!(statuses(&desk, [("江离", 3)]), ["active"]);
    for kept in ["金丹", "盐灵", "被拒的摘要"] {
        assert_mentions(&note(&desk, "导入-未归类"), kept);
    }
}
