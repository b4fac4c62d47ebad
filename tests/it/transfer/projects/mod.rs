//! Other tools' projects, as messy as real ones.

mod novelforge;
mod webnovel_mcp;
mod webnovel_writer;

use serde_json::{Value, json};

use super::{contents, import_file, note, zipped};
use crate::desk::{Desk, assert_mentions, column};

pub fn samples() -> Vec<Value> {
    vec![webnovel_mcp::sample(), webnovel_writer::sample(), novelforge::sample()]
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
fn imported(files: &Value) -> (Desk, Value) {
    let desk = Desk::empty();
    let report = import_file(&desk, "b", "project.zip", packed(files));
    assert!(report.get("error").is_none(), "{report}");
    desk.assert_sound();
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

fn pending(desk: &Desk) -> Value {
    column(&desk.ok("transfer", json!({ "action": "pending" }))["chapters"], "chapter")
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
fn the_first_line_of_a_chapter_stays_though_it_has_the_chapters_number() {
    let text = "第三节 课下了\n他走出教室。";
    let desk =
        with_chapters("正文", json!({ ".webnovel/project.json": {}, "正文/第3章.md": text }));
    assert_eq!(contents(&desk, "b")[2], json!([3, null, text]));
}
