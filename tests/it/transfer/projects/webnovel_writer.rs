//! webnovel-writer, whose accepted commits are the history.

use serde_json::{Value, json};

use super::{debts, imported, pending, read, statuses, with_chapters};
use crate::fixture::{Fixture, assert_mentions, column};
use crate::transfer::{contents, import_file, note, zipped};

pub fn sample() -> Value {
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
    let (fixture, report) = imported(&sample());
    assert_eq!(
        (&report["language"], &report["extras"], &report["pending"]),
        (&json!("en"), &json!(["序章"]), &json!(2))
    );
    assert_eq!(pending(&fixture), json!(["序章", 3]));
    assert_eq!(
        column(&contents(&fixture, "b"), 2),
        json!([
            "Fog on the road.",
            "Mara Voss set out.",
            "Odo fell on the road.",
            "She went on alone."
        ])
    );
    let mara = fixture.card("Mara", 3);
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
        [fixture.card("Odo", 1)["status"].take(), fixture.card("Odo", 2)["status"].take()],
        ["active", "dead"]
    );
    assert_eq!(debts(&fixture), [r#"["The toll",1,null,3]"#, r#"["Who wrote the letter",1,2,2]"#]);
    assert_mentions(
        &fixture.ok("query", json!({ "kind": "chapter", "chapter": 3 })),
        "\"She goes on.\"",
    );
    assert_mentions(&read(&fixture, json!({ "scope": "chapter", "chapter": 2 })), "lose Odo");
    for kept in ["Never opened", "A second road"] {
        assert_mentions(&note(&fixture, "import-unmapped"), kept);
    }
    assert!(!fixture.chain().contains("secret-key"));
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
    let (fixture, index) =
        (Fixture::empty(), std::fs::read(folder.path().join("index.db")).unwrap());
    let files = [
        (".webnovel/index.db", index),
        (".webnovel/state.json", "[]".into()),
        ("正文/第1章.md", "甲。".into()),
        ("正文/第2章.md", "乙。".into()),
    ];
    import_file(&fixture, "b", "a.zip", zipped(&files));
    assert_eq!(
        [fixture.card("江离", 1)["realm"].take(), fixture.card("江离", 2)["realm"].take()],
        ["", "筑基"]
    );
    assert_eq!(fixture.card("何叔", 2)["realm"], "金丹");
}

#[test]
fn a_death_is_one_persons_and_can_be_undone() {
    let change = |id, field, new| json!({ "entity_id": id, "field": field, "new": new });
    let fixture = with_chapters(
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
    assert_eq!(statuses(&fixture, [("小二#x1", 1), ("何叔", 2), ("白芷", 1)]), ["dead"; 3]);
    assert_eq!(statuses(&fixture, [("小二", 1), ("江离", 1), ("白芷", 2)]), ["active"; 3]);
}

#[test]
fn what_webnovel_writers_commits_do_not_vouch_for_goes_to_the_note() {
    let fixture = with_chapters(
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
    assert_eq!(statuses(&fixture, [("江离", 3)]), ["active"]);
    for kept in ["金丹", "盐灵", "被拒的摘要"] {
        assert_mentions(&note(&fixture, "导入-未归类"), kept);
    }
}

#[test]
fn commits_from_before_version_6_2_have_their_facts_at_the_top() {
    let mut files = sample();
    for commit in files.as_object_mut().unwrap().values_mut().filter_map(Value::as_object_mut) {
        if let Some(Value::Object(facts)) = commit.remove("extraction_result") {
            commit.extend(facts);
        }
    }
    let ((old, report), (new, _)) = (imported(&files), imported(&sample()));
    assert_eq!(old.exported("b").unwrap(), new.exported("b").unwrap());
    assert!(!report["notices"].to_string().contains("commit file"), "{report}");
}

#[test]
fn a_commit_of_an_unknown_form_is_named_and_kept() {
    let mut files = sample();
    files["book/.story-system/commits/chapter_003.commit.json"] = json!({ "facts": ["Mara left"] });
    let (fixture, report) = imported(&files);
    assert_mentions(
        &report["notices"],
        "1 commit file is in an unknown format (.story-system/commits/chapter_003.commit.json)",
    );
    assert_mentions(&note(&fixture, "import-unmapped"), "Mara left");
}
