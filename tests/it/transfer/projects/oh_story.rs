//! oh-story, whose data is all Markdown.

use serde_json::{Value, json};

use super::{cast, debts, imported, pending, read};
use crate::fixture::{NOW, assert_mentions, column};

pub fn sample() -> Value {
    json!({
        ".active-book": "夜航",
        "夜航/正文/README.md": "这里放正文。",
        "夜航/正文/第001章_断缆（上）.md": "\u{feff}# 第001章 断缆（上）\n\n沈砚上了船，船行的人叫他沈阿水。",
        "夜航/正文/第002章_断缆（下）.md": "苏晚在岸上。",
        "夜航/正文/第003章_过河.md": "# 第003章 过河\n\n赵烈掌着舵。\n\n---\n\n天亮了。",
        "夜航/大纲/大纲.md": "少年渡河。",
        "夜航/大纲/卷纲_第一卷.md": "\u{feff}# 第一卷卷纲（第1-80章）\n到北岸去。",
        "夜航/大纲/第001章_断缆.md": "缆绳断了。",
        "夜航/大纲/第002章_过河.md": "师徒过河。",
        "夜航/大纲/第003章_北岸.md": "上岸。",
        "夜航/设定/题材定位.md": "- 题材类型：仙侠 / 悬疑",
        "夜航/设定/势力/船行.md": "管着九个渡口。",
        "夜航/设定/角色/沈砚.md": "# 沈砚 / 沈阿水\n## 基本信息\n- 性别：男\n- 身份：船家子",
        "夜航/设定/角色/苏晚（南岸）.md": "# 苏晚（南岸）\n- 身份：渔女",
        "夜航/设定/角色/苏晚（北岸）.md": "# 苏晚（北岸）\n- 身份：灯娘",
        "夜航/设定/关系.md": "| 角色 A | 角色 B | 关系类型 | 当前状态 |\n|-|-|-|-|\n| 阿水/沈砚 | 苏晚（南岸） | 邻居 | 日后反目 |\n| 沈砚 | 待定（仇人） | 敌对 | |",
        "夜航/追踪/角色状态.md": "## 主角\n| 角色 | 当前状态 | 变化章节 |\n|-|-|-|\n| 阿水·沈（河上） | 16岁·炼体三层（锻皮）·学徒 | 第2章（破境）/ 第3章 |\n\
            ## 配角\n| 角色 | 当前状态 | 变化章节 |\n|-|-|-|\n| 赵烈 | 炼体七层 | 第3章 |\n## 势力/组织\n| 名称 | 当前状态 |\n|-|-|\n| 河帮 | 三十人 |",
        "夜航/追踪/伏笔.md": "## 伏笔状态表\n| ID | 伏笔内容 | 埋设章节 | 预计回收章节 | 状态 | 重要度 |\n|-|-|-|-|-|-|\n| F001 | 谁割了缆绳 | 第1-2章 | 第2-9章 | 已回收 | 高 |\n\n\
            | F002 | 两个苏晚 | 第2、3章 | 第二卷 | 部分已回收 | 中 |\n| F003 | 铜铃 | 第3章 | 第20章 | 待埋 | 低 |\n\n| 章节 | 回收的伏笔ID |\n|-|-|\n| 3 | F001 |\n| 9 | F0010 |",
        "夜航/追踪/时间线.md": "| 章节 | 时间 | 事件 | 涉及角色 |\n|-|-|-|-|\n| 第1-2章 | 秋 | 缆绳断了 | 沈砚、全村 |\n- 另有一条暗线\n> 秋汛比往年早",
    })
}

#[test]
fn its_outlines_follow_their_titles_and_not_their_numbers() {
    let (fixture, report) = imported(&sample());
    assert_eq!(
        (&report["source"], &report["chapters"]),
        (&json!("oh_story"), &json!(3)),
        "{report}"
    );
    assert_eq!(fixture.ok("status", json!({}))["title"], "夜航");
    let outline = |chapter| read(&fixture, json!({ "scope": "chapter", "chapter": chapter }));
    assert_eq!([1, 3, 4].map(outline), ["缆绳断了。", "师徒过河。", "上岸。"]);
    assert_mentions(&report["notices"], "2 → 3");
    assert_mentions(&read(&fixture, json!({ "scope": "volume", "volume": 1 })), "到北岸去");
    for beside_a_table in ["另有一条暗线", "秋汛比往年早"] {
        assert_mentions(&crate::transfer::note(&fixture, "导入-未归类"), beside_a_table);
    }
    assert_eq!(pending(&fixture), json!([1, 2, 3]));
}

#[test]
fn one_person_has_several_names_and_one_name_two_people() {
    let fixture = imported(&sample()).0;
    assert_eq!(
        cast(&fixture, 3),
        ["沈砚[沈阿水,阿水][苏晚#南岸]", "苏晚#北岸[苏晚][]", "苏晚#南岸[苏晚][]", "赵烈[][]"]
    );
    let lead = fixture.card("沈砚", NOW);
    assert_eq!(
        json!([lead["protagonist"], lead["gender"], lead["realm"]]),
        json!([true, "male", "炼体三层"])
    );
    assert_eq!(
        column(&fixture.ok("query", json!({ "kind": "term" }))["items"], "name"),
        json!(["船行", "河帮"])
    );
    assert_eq!(
        debts(&fixture),
        [r#"["两个苏晚",2,null,null]"#, r#"["谁割了缆绳",1,9,3]"#, r#"["铜铃",0,20,null]"#]
    );
    assert_eq!(
        column(&fixture.ok("query", json!({ "kind": "timeline" }))["items"], "chapter"),
        json!([2])
    );
}
