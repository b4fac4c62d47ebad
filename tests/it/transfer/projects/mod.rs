//! Other tools' projects, as messy as real ones.

mod ainovel;
mod inkos;
mod novelforge;
mod oh_story;
mod webnovel_mcp;
mod webnovel_writer;

use serde_json::{Value, json};

use super::{contents, import_file, note, zipped};
use crate::fixture::{Fixture, assert_mentions, column};

pub fn samples() -> Vec<Value> {
    vec![
        webnovel_mcp::sample(),
        webnovel_writer::sample(),
        novelforge::sample(),
        inkos::sample(),
        oh_story::sample(),
        ainovel::sample(),
    ]
}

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
fn imported(files: &Value) -> (Fixture, Value) {
    let fixture = Fixture::empty();
    let report = import_file(&fixture, "b", "project.zip", packed(files));
    assert!(report.get("error").is_none(), "{report}");
    fixture.assert_sound();
    let chain = fixture.chain();
    import_file(&fixture, "b", "project.zip", packed(files));
    assert_eq!(fixture.chain(), chain);
    fixture.assert_sound();
    (fixture, report)
}

fn debts(fixture: &Fixture) -> Vec<String> {
    let items = fixture.ok("query", json!({ "kind": "foreshadowing" }))["items"].take();
    let line = |debt: &Value| {
        json!([debt["name"], debt["plantedChapter"], debt["plannedPayoff"], debt["paidChapter"]])
            .to_string()
    };
    let mut lines: Vec<_> = items.as_array().unwrap().iter().map(line).collect();
    lines.sort();
    lines
}

fn read(fixture: &Fixture, mut arguments: Value) -> Value {
    arguments["action"] = "read".into();
    fixture.ok("outline", arguments)["text"].take()
}

/// `files`, with three chapters in `folder` where it has none of its own.
fn with_chapters(folder: &str, mut files: Value) -> Fixture {
    for number in 1..=3 {
        let path = format!("{folder}/第{number}章.md");
        files.as_object_mut().unwrap().entry(path).or_insert("天亮了。".into());
    }
    imported(&files).0
}

fn statuses<const N: usize>(fixture: &Fixture, people: [(&str, u32); N]) -> [Value; N] {
    people.map(|(name, chapter)| fixture.card(name, chapter)["status"].take())
}

fn pending(fixture: &Fixture) -> Value {
    column(&fixture.ok("transfer", json!({ "action": "pending" }))["chapters"], "chapter")
}

#[test]
fn what_may_be_prose_stays_prose_and_a_stray_file_is_no_chapter() {
    let (fixture, report) = imported(&json!({
        ".webnovel/project.json": { "title": "盐路" },
        "正文/第1章.md": "他打开面板。\n\n## 人物信息\n\n姓名：沈砚\n\n门外下着雨。",
        "正文/第2章.md": "他看了一眼。\n\n---\n\n**沈砚**：你来了？\n\n**苏晚**：我来了。",
        "正文/第3章.md": "# 7 天之约\n\n他走了。\n\n---\n- 字数：4\n- 地点：渡口",
        "正文/2024计划.md": "写完第一卷。",
    }));
    let chapters = contents(&fixture, "b");
    assert_eq!(report["chapters"], 3);
    assert_mentions(&chapters[0], "门外下着雨");
    assert_mentions(&chapters[1], "我来了");
    assert_eq!(chapters[2], json!([3, "7 天之约", "他走了。"]));
    assert_mentions(&note(&fixture, "导入-未归类"), "写完第一卷");
}

#[test]
fn the_first_line_of_a_chapter_stays_though_it_has_the_chapters_number() {
    let text = "第三节 课下了\n他走出教室。";
    let fixture =
        with_chapters("正文", json!({ ".webnovel/project.json": {}, "正文/第3章.md": text }));
    assert_eq!(contents(&fixture, "b")[2], json!([3, null, text]));
}

/// Each person on file as of `chapter`, with their aliases and those whom they are related to.
fn cast(fixture: &Fixture, chapter: u32) -> Vec<String> {
    let items =
        fixture.ok("query", json!({ "kind": "characters", "asOf": chapter }))["items"].take();
    let line = |person: &Value| {
        let card = fixture.card(person["name"].as_str().unwrap(), chapter);
        format!("{}{}{}", card["name"], card["aliases"], column(&card["relationships"], "name"))
            .replace('"', "")
    };
    let mut lines: Vec<_> = items.as_array().unwrap().iter().map(line).collect();
    lines.sort();
    lines
}

#[test]
fn people_and_aliases_with_no_chapter_enter_where_the_prose_first_has_them() {
    let people = json!([
        { "name": "Mara Voss", "role": "protagonist", "aliases": ["the Heron"], "relationships": [{ "name": "Old Tobin", "dynamic": "uncle" }] },
        { "name": "Old Tobin", "role": "pilot" },
        { "name": "Ann", "role": "clerk" },
    ]);
    let cards = people
        .as_array()
        .unwrap()
        .iter()
        .map(|card| (card["name"].as_str().unwrap().to_owned(), card.clone()));
    let state = json!({ "characters": Value::from_iter(cards) });
    for (folder, mut files) in [
        ("chapters", json!({ "agent-state.json": {}, "novel.json": { "coreCast": people } })),
        ("正文", json!({ ".webnovel/project.json": {}, ".webnovel/state.json": state })),
    ] {
        let texts = [
            "Old nets hung there. Mara read the Annals, which were old.",
            "Tobin came.",
            "They called her the Heron.",
            "It rained.",
        ];
        for (index, text) in texts.into_iter().enumerate() {
            files[format!("{folder}/00{}.md", index + 1)] = text.into();
        }
        let fixture = imported(&files).0;
        let names = |chapter| {
            cast(&fixture, chapter)
                .iter()
                .map(|line| line.split('[').next().unwrap().to_owned())
                .collect::<Vec<_>>()
        };
        assert_eq!(cast(&fixture, 1), ["Mara Voss[][]"], "{folder}");
        assert_eq!(names(2), ["Mara Voss", "Old Tobin"], "{folder}");
        assert_eq!(
            [2, 3].map(|chapter| fixture.card("Mara Voss", chapter)["aliases"].take()),
            [json!([]), json!(["the Heron"])]
        );
        assert_eq!(
            cast(&fixture, 4),
            ["Ann[][]", "Mara Voss[the Heron][Old Tobin]", "Old Tobin[][]"],
            "{folder}"
        );
    }
}

#[test]
fn an_alias_is_known_from_the_commit_that_first_has_it() {
    let seen =
        |mentions: Value| json!({ "entities_appeared": [{ "id": "sy", "mentions": mentions }] });
    let fixture = with_chapters(
        "正文",
        json!({
            ".story-system/commits/chapter_001.commit.json": seen(json!(["沈砚"])),
            ".story-system/commits/chapter_003.commit.json": seen(json!(["沈砚", "沈掌门"])),
        }),
    );
    assert_eq!([cast(&fixture, 2), cast(&fixture, 3)], [["沈砚[][]"], ["沈砚[沈掌门][]"]]);
}

#[test]
fn a_thing_among_the_people_becomes_a_term_and_a_person_with_such_a_name_does_not() {
    let names = ["沈砚", "青霜剑", "聚气丹", "落云宗", "高山"];
    let rows = names.map(|name| json!({ "id": name }));
    let people =
        Value::from_iter(names.map(|name| (name.to_owned(), json!({ "description": "旧相识" }))));
    let text = "高山说：“走。”高山点了点头。高山笑了。沈砚拔出青霜剑，擦了擦青霜剑，又收起青霜剑。";
    for files in [
        json!({ ".story-system/commits/chapter_001.commit.json": { "entities_appeared": rows }, "正文/第1章.md": text }),
        json!({ ".webnovel/project.json": {}, ".webnovel/state.json": { "characters": people }, "正文/第1章.md": text }),
    ] {
        let (fixture, report) = imported(&files);
        assert_eq!(cast(&fixture, 1), ["沈砚[][]", "高山[][]"]);
        let terms = fixture.ok("query", json!({ "kind": "term" }))["items"].take();
        assert_eq!(column(&terms, "name"), json!(["聚气丹", "落云宗", "青霜剑"]));
        assert_mentions(&report["notices"], "改记为名词");
    }
}

#[test]
fn a_project_with_several_books_asks_which_unless_it_says() {
    let mut files = json!({});
    for book in ["夜航", "北岸"] {
        for (file, text) in
            [("正文/第1章.md", book), ("追踪/伏笔.md", "无"), ("设定/核心设定.md", "河。")]
        {
            files[format!("{book}/{file}")] = text.into();
        }
    }
    let refused = import_file(&Fixture::empty(), "b", "project.zip", packed(&files));
    assert_mentions(&refused["error"], "北岸");
    files[".active-book"] = "\u{feff}夜航\r\n".into();
    assert_eq!(contents(&imported(&files).0, "b"), json!([[1, null, "夜航"]]));
}
