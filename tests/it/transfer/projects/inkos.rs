//! InkOS, which keeps summaries and only the latest state.

use serde_json::{Value, json};

use super::{cast, debts, imported, pending, read};
use crate::fixture::{NOW, assert_mentions};
use crate::transfer::note;

fn state(chapter: u32, place: &str, condition: &str) -> Value {
    let fact = |predicate, object| json!({ "subject": "protagonist", "predicate": predicate, "object": object });
    json!({ "chapter": chapter, "facts": [fact("当前位置", place), fact("主角状态", condition)] })
}

pub fn sample() -> Value {
    let files = json!({
        "book.json": { "title": "夜航", "genre": "xianxia", "language": "zh", "chapterWords": 2500, "totalChapters": 0 },
        "chapters/0001_断缆.md": "# 第1章 断缆\n\n沈砚上了船。",
        "chapters/0002_过河.md": "# 第2章 过河\n\n赵烈掌着舵。",
        "chapters/0003_北岸.md": "# 第3章 北岸\n\n天亮了。",
        "chapters/index.json": [{ "number": 1, "title": "断缆" }],
        "story/outline/story_frame.md": "---\ntitle: 夜航\ntarget_chapters: 200\n---\n\n少年渡河。",
        "story/outline/volume_map.md": "# 卷纲\n## 第一卷：渡口（第1-40章）\n### 起\n断缆。\n## 第二卷：北岸（第41-90章）\n上岸。\n## 结局\n回家。",
        "story/story_bible.md": "河有九道湾。",
        "story/author_intent.md": "# 作者意图\n\n（写下你的打算。）",
        "story/roles/major/沈砚.md": "# 沈砚\n- **定位**：主角\n- **身份**：船家子\n- **修为**：炼气一层",
        "story/roles/主要角色/沈砚.md": "# 沈砚\n怕水。",
        "story/roles/minor/钱五.md": "# 作废\n不再用这个人。",
        "story/character_matrix.md": "## 沈砚\n- **关系**: 赵烈(师徒/Ch2) | 河里的东西(未知)\n\n## 赵烈\n- **定位**: 导师\n- **当前**: 守船\n\n## 老河口\n- **定位**: 关键线索 / 地点\n- **性格**: 无",
        "story/state/current_state.json": state(3, "北岸", "炼气四层，很累。"),
        "story/state/hooks.json": { "hooks": [
            { "hookId": "rope", "startChapter": 1, "status": "resolved", "lastAdvancedChapter": 3, "expectedPayoff": "查出谁割了缆绳" },
            { "hookId": "[new] bell", "startChapter": 2, "status": "open", "expectedPayoff": "第20章", "notes": "铜铃自己响了" },
        ] },
        "story/state/chapter_summaries.json": { "rows": [
            { "chapter": 1, "title": "沈砚、船客", "characters": "缆绳断了", "events": "沈砚落水" },
            { "chapter": 2, "title": "过河", "characters": "沈砚、赵烈", "events": "师徒过河", "chapterType": "过渡" },
        ] },
        "story/snapshots/2/state/current_state.json": state(2, "河心", "炼气三层"),
    });
    let inside = files.as_object().unwrap().iter();
    let mut project =
        Value::from_iter(inside.map(|(name, file)| (format!("books/夜航/{name}"), file.clone())));
    project["inkos.json"] = json!({});
    project
}

#[test]
fn its_outlines_people_state_hooks_and_summaries_come_in() {
    let (fixture, report) = imported(&sample());
    assert_eq!((&report["source"], &report["chapters"]), (&json!("inkos"), &json!(3)), "{report}");
    assert_eq!(
        read(&fixture, json!({ "scope": "master" })),
        "少年渡河。\n\n# 卷纲\n## 结局\n回家。"
    );
    assert_eq!(
        report["divisions"][1],
        json!({ "tier": "volume", "number": 2, "title": "北岸", "range": { "first": 41, "last": 90 } })
    );
    assert_mentions(&read(&fixture, json!({ "scope": "setting", "name": "沈砚" })), "怕水");
    assert_eq!(read(&fixture, json!({ "scope": "setting", "name": "世界观" })), "河有九道湾。");
    assert_eq!(
        [cast(&fixture, 1), cast(&fixture, 3)],
        [vec!["沈砚[][]"], vec!["沈砚[][赵烈]", "赵烈[][]"]]
    );
    let lead = fixture.card("沈砚", NOW);
    assert_eq!(
        json!([lead["protagonist"], lead["role"], lead["realm"], lead["location"]]),
        json!([true, "船家子", "炼气四层", "北岸"])
    );
    assert_eq!(fixture.card("沈砚", 2)["realm"], "");
    assert_eq!(
        debts(&fixture),
        [r#"["查出谁割了缆绳",1,null,3]"#, r#"["铜铃自己响了",2,null,null]"#]
    );
    let summary = |chapter| {
        fixture.ok("query", json!({ "kind": "chapter", "chapter": chapter }))["summary"].take()
    };
    assert_eq!([summary(1), summary(2)], ["缆绳断了\n沈砚落水", "师徒过河"]);
    assert_eq!(fixture.ok("query", json!({ "kind": "term" }))["items"][0]["name"], "老河口");
    assert_eq!(pending(&fixture), json!([3]));
}

#[test]
fn what_is_recorded_of_a_chapter_with_no_file_has_not_happened() {
    let mut files = sample();
    files.as_object_mut().unwrap().remove("books/夜航/chapters/0003_北岸.md");
    files["books/夜航/story/state/hooks.json"] = json!({ "hooks": [] });
    files["books/夜航/story/pending_hooks.md"] =
        "| hook_id | 起始章节 | 状态 | 预期回收 |\n|-|-|-|-|\n| a | 3 | blocked | 找到北岸的灯 |"
            .into();
    let (fixture, report) = imported(&files);
    assert_eq!(fixture.card("沈砚", NOW)["location"], "");
    assert_eq!(debts(&fixture), [r#"["找到北岸的灯",0,null,null]"#]);
    assert_mentions(&report["notices"], "正文却只到第2章");
    assert_mentions(&note(&fixture, "导入-未归类"), "炼气四层");
    assert_eq!(fixture.ok("next", json!({}))["step"], "confirm_cast");
}

#[test]
fn hooks_with_the_same_payoff_stay_apart_and_nothing_is_dropped() {
    let mut files = sample();
    let hook = |id, payoff, notes| json!({ "hookId": id, "startChapter": 1, "expectedPayoff": payoff, "notes": notes, "type": "旧物" });
    files["books/夜航/story/state/hooks.json"] = json!({ "hooks": [hook("a", "待定", "铜铃"), hook("b", "查明真相", "缆绳"), hook("c", "查明真相", "刻痕")] });
    let fixture = imported(&files).0;
    assert_eq!(
        debts(&fixture),
        ["刻痕", "查明真相", "铜铃"].map(|name| format!(r#"["{name}",1,null,null]"#))
    );
    let kept = note(&fixture, "导入-未归类").to_string();
    assert!(["旧物", "河里的东西", "过渡"].iter().all(|text| kept.contains(text)), "{kept}");
}

#[test]
fn an_older_list_of_hooks_gives_those_that_it_opens() {
    let mut files = sample();
    files["books/夜航/story/state/hooks.json"] = json!({ "hooks": [] });
    files["books/夜航/story/pending_hooks.md"] =
        "**open:**\n- [new] 船底的刻痕 || 像个字\n\n**resolve:**\n- 没有要收的".into();
    assert_eq!(debts(&imported(&files).0), [r#"["船底的刻痕",3,null,null]"#]);
}
