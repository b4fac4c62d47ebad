//! ainovel-cli, which keeps each chapter's summary and changes of state.

use serde_json::{Value, json};

use super::{cast, debts, imported, pending, read};
use crate::fixture::{assert_mentions, column};
use crate::transfer::note;

pub fn sample() -> Value {
    let change = |chapter, entity, field, value| json!({ "chapter": chapter, "entity": entity, "field": field, "new_value": value });
    json!({
        "meta/progress.json": { "novel_name": "夜航", "total_chapters": 2, "layered": true, "strand_history": ["quest", "fire"], "hook_history": ["crisis", "mystery"] },
        "premise.md": "# 夜航\n少年渡河。",
        "meta/compass.json": { "ending_direction": "回到南岸。" },
        "chapters/01.md": "# 第1章 断缆\n\n沈砚上了船。\\\"站稳。\\\"河伯说。",
        "chapters/02.md": "# 第2章 过河\n\n苏晚在岸上。",
        "chapters/03.md": "# 第3章 北岸\n\n天亮了。",
        "drafts/01.draft.md": "旧稿。",
        "drafts/04.draft.md": "没写完的一章。",
        "drafts/01.plan.json": { "chapter": 1, "goal": "让他上船" },
        "outline.md": "# 大纲\n## 第 1 章：上船\n**核心事件**：缆绳断了",
        "layered_outline.md": "## 第 1 卷：渡口\n**主题**：离家\n### 第 1 弧：过河\n#### 第 1 章：上船\n旧的。\n#### 第 2 章：过河\n师徒过河。\n## 第 2 卷：北岸\n### 第 1 弧：待定\n找灯。",
        "characters.md": "# 角色档案\n## 沈砚（主角）\n船家子。\n**特征**：怕水\n## 河伯（残魂）（导师）\n住在铃里。\n## 宝珠（丫鬟）\n**特征**：嘴快",
        "relationship_state.md": "# 人物关系\n- **沈砚 ↔ 河伯（残魂）**：拜了师（第 2 章）",
        "world_rules.md": "## 河\n- **规则**：入夜不渡",
        "meta/state_changes.json": [
            change(1, "沈砚", "目标打算", "一年内到炼气九层"),
            change(1, "沈砚", "修炼进度", "炼气一层→炼气二层"),
            change(1, "引魂灯", "状态变化", "灭了"),
            change(3, "河伯（残魂）", "状态", "已死亡"),
        ],
        "meta/snapshots/v01a01.json": [{ "volume": 1, "arc": 1, "name": "沈砚", "status": "在河心", "power": "炼气三层，会撑船" }],
        "meta/style_rules.json": { "prose": ["少写风景"], "dialogue": [{ "name": "沈砚", "rules": ["话少"] }] },
        "summaries/01.json": { "chapter": 1, "summary": "缆绳断了。", "characters": ["沈砚", "河伯（残魂）"] },
        "summaries/02.json": { "chapter": 2, "summary": "过河。", "characters": ["苏晚"] },
        "summaries/arc-v01a01.json": { "volume": 1, "arc": 1, "summary": "整段过河。" },
        "timeline.md": "# 时间线\n- **第 1 章 [三更]**：缆绳断了（沈砚、河伯（残魂））",
        "foreshadow_ledger.md": "# 伏笔账本\n- **[rope]** 谁割了缆绳 — 埋设于第 1 章，状态：已回收（第 3 章）\n- **[rope]** 绳头有牙印 — 埋设于第 2 章，状态：advanced",
    })
}

#[test]
fn its_plans_come_in_and_its_prose_loses_the_escapes() {
    let (fixture, report) = imported(&sample());
    assert_eq!(
        (&report["source"], &report["chapters"]),
        (&json!("ainovel"), &json!(3)),
        "{report}"
    );
    assert_eq!(fixture.text(1)["text"], "沈砚上了船。\"站稳。\"河伯说。");
    assert_mentions(&read(&fixture, json!({ "scope": "master" })), "回到南岸");
    let outline = |chapter| read(&fixture, json!({ "scope": "chapter", "chapter": chapter }));
    assert_eq!(outline(1), "## 第 1 章：上船\n**核心事件**：缆绳断了\n- 目标：让他上船");
    assert_mentions(&outline(2), "师徒过河");
    assert_mentions(&read(&fixture, json!({ "scope": "volume", "volume": 1 })), "离家");
    assert_mentions(&fixture.ok("query", json!({ "kind": "memory" }))["items"], "少写风景");
    let kept = note(&fixture, "导入-未归类").to_string();
    assert!(
        kept.contains("没写完") && kept.contains("整段过河") && !kept.contains("旧稿"),
        "{kept}"
    );
    assert_eq!(pending(&fixture), json!([3]));
}

#[test]
fn its_history_is_replayed_chapter_by_chapter() {
    let fixture = imported(&sample()).0;
    assert_eq!(cast(&fixture, 2), ["沈砚[][河伯]", "河伯[][]", "苏晚[][]"]);
    assert_eq!(
        [1, 2].map(|chapter| fixture.card("沈砚", chapter)["realm"].take()),
        ["炼气二层", "炼气三层"]
    );
    assert_eq!(
        [2, 3].map(|chapter| fixture.card("河伯", chapter)["status"].take()),
        ["active", "dead"]
    );
    assert_eq!(debts(&fixture), [r#"["绳头有牙印",2,null,null]"#, r#"["谁割了缆绳",1,null,3]"#]);
    let listed =
        |kind, field| column(&fixture.ok("query", json!({ "kind": kind }))["items"], field);
    assert_eq!(fixture.card("宝珠", 3)["role"], "丫鬟");
    assert_eq!(listed("term", "name"), json!(["引魂灯"]));
    assert_eq!(listed("timeline", "event"), json!(["缆绳断了"]));
    assert_eq!(listed("chapter", "strands"), json!([["quest"], ["fire"], []]));
}
