//! NovelForge, whose memory cards are the history.

use serde_json::{Value, json};

use super::{debts, imported, pending, read, statuses, with_chapters};
use crate::fixture::{assert_mentions, column};
use crate::transfer::{contents, note};

pub fn sample() -> Value {
    json!({
        "agent-state.json": { "plannedTotalChapters": 1_000_000 },
        "novel.json": { "title": "盐路", "style": "冷", "coreCast": [{ "name": "江离", "role": "主角" }, { "name": "何叔" }] },
        "style-guide.json": { "prohibitedPatterns": ["排比"] },
        "architecture/chapters.json": [{ "chapterNumber": 2, "title": "过关", "volumeId": "v", "summary": "何叔断后" }],
        "architecture/volumes.json": [{ "id": "v", "title": "出关", "summary": "北上。", "order": 1 }],
        "architecture/volume-pacing.json": [{ "volumeId": "v", "climax": "夺关" }],
        "chapters/001.md": "# 上路\n\n江离和何叔挑起担子。",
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
    let (fixture, report) = imported(&sample());
    assert_mentions(&report["notices"], "characters.json");
    assert_eq!(column(&contents(&fixture, "b"), 1), json!(["上路", "过关", "到了"]));
    let lead = fixture.card("江离", 2);
    assert_eq!(
        json!([lead["protagonist"], lead["abilities"], lead["items"]]),
        json!([true, ["刀"], ["盐引"]])
    );
    assert_eq!(
        [fixture.card("何叔", 1)["status"].take(), fixture.card("何叔", 2)["status"].take()],
        ["active", "dead"]
    );
    assert_eq!(debts(&fixture), [r#"["海在哪里",2,null,null]"#, r#"["谁告的密",1,2,2]"#]);
    assert_mentions(
        &fixture.ok("outline", json!({ "action": "read", "scope": "volume", "volume": 1 })),
        "夺关",
    );
    assert_mentions(&read(&fixture, json!({ "scope": "setting", "name": "文风" })), "排比");
    assert_mentions(&note(&fixture, "导入-未归类"), "贵过");
}

#[test]
fn novelforge_keeps_its_first_lead_and_joins_threads_by_their_listed_ids() {
    let fixture = with_chapters(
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
    assert_eq!(fixture.card("江离", 3)["protagonist"], true);
    assert_eq!(statuses(&fixture, [("何叔", 1)]), ["dead"]);
    assert_eq!(debts(&fixture), [r#"["谁告的密",1,null,2]"#, r#"["铜铃",1,null,null]"#]);
    for kept in ["一个妹妹", "铃铛的来历"] {
        assert_mentions(&note(&fixture, "导入-未归类"), kept);
    }
}

#[test]
fn a_list_replaces_the_one_before_even_if_it_is_empty() {
    let card = |mut update: Value| {
        update["name"] = "江离".into();
        json!({ "characterUpdates": [update] })
    };
    let bond = |name, dynamic| json!({ "name": name, "dynamic": dynamic });
    let fixture = with_chapters(
        "chapters",
        json!({
            "agent-state.json": {},
            "novel.json": { "coreCast": [{ "name": "江离" }, { "name": "何叔" }, { "name": "白芷" }] },
            "memory/chapter-001.json": card(json!({
                "abilities": ["刀"],
                "secrets": ["私盐"],
                "relationships": [bond("何叔", "同伴"), bond("白芷", "路人")],
            })),
            "memory/chapter-002.json": card(json!({ "relationships": [bond("白芷", "盟友")] })),
            "memory/chapter-003.json": card(json!({ "abilities": [], "secrets": [], "relationships": [] })),
        }),
    );
    let has = |chapter: u32| {
        let card = fixture.card("江离", chapter).to_string();
        let all = ["刀", "私盐", "同伴", "曾经：同伴", "路人", "盟友", "曾经：盟友"];
        Vec::from_iter(all.into_iter().filter(|word| card.contains(&format!("\"{word}\""))))
    };
    assert_eq!(has(1), ["刀", "私盐", "同伴", "路人"]);
    assert_eq!(has(2), ["刀", "私盐", "曾经：同伴", "盟友"]);
    assert_eq!(has(3), ["曾经：同伴", "曾经：盟友"]);
}

#[test]
fn a_card_with_only_a_summary_leaves_its_chapter_pending() {
    let fixture = with_chapters(
        "chapters",
        json!({
            "agent-state.json": {},
            "memory/chapter-001.json": { "keyEvents": ["上路"] },
            "memory/chapter-002.json": { "summary": "过关。", "keyEvents": [] },
            "memory/chapter-003.json": { "threadActions": [{ "kind": "plant", "description": "铜铃" }] },
            "threads.json": { "threads": [{ "description": "海在哪里", "plantedAt": 2 }] },
        }),
    );
    assert_eq!(pending(&fixture), json!([2]));
}
