//! What an editor, git or a sync tool does to the Markdown files.

use std::fs;

use serde_json::json;

use crate::fixture::{Fixture, assert_mentions, column};

const FIRST: &str = "正文/第0001章.md";

fn long_text() -> String {
    (1..=40)
        .map(|count| format!("第{count}条船靠了岸，船上没有人。\n"))
        .collect::<String>()
        .trim()
        .to_owned()
}

fn problems(fixture: &Fixture) -> serde_json::Value {
    column(&fixture.ok("doctor", json!({}))["problems"], "code")
}

#[test]
fn a_revert_stands_however_the_cache_is_lost_before_it_is_seen() {
    for (later_commits, rebuilds) in [(0, false), (14, false), (0, true), (14, true)] {
        let mut fixture = Fixture::new();
        fixture.write(1, "雪下了一夜。", json!({}));
        fixture.write(1, "雪下了一夜。天亮了。", json!({}));
        (0..later_commits).for_each(|index| drop(fixture.commit(index + 2, json!({}))));
        fs::write(fixture.path(FIRST), "雪下了一夜。").unwrap();
        if rebuilds {
            let report = fixture.ok("doctor", json!({ "action": "rebuild" }));
            assert_eq!(report["problems"], json!([]));
        } else {
            fixture.restart();
            fs::remove_dir_all(fixture.path(".webnovel/cache")).unwrap();
        }
        assert_eq!(fixture.text(1)["text"], "雪下了一夜。");
        assert_eq!(fs::read_to_string(fixture.path(FIRST)).unwrap(), "雪下了一夜。");
    }
}

#[test]
fn an_edit_to_any_chapter_is_seen_by_the_next_search_or_brief() {
    for restarts in [false, true] {
        let mut fixture = Fixture::new();
        fixture.write(1, "沈砚把铜铃埋在桂树下。", json!({}));
        (2..=20).for_each(|chapter| drop(fixture.commit(chapter, json!({}))));
        fixture.write(21, "灯塔亮了。", json!({}));
        fixture.plan(22, "沈砚挖出铜铃。");
        assert_mentions(&fixture.ok("context", json!({})), "桂树");
        if restarts {
            fixture.restart();
        }
        // The same length, saved in place.
        fs::write(fixture.path(FIRST), "沈砚把铜铃埋在灯塔下。\n").unwrap();
        assert!(!fixture.ok("context", json!({})).to_string().contains("桂树"));
        fs::write(fixture.path("正文/第0002章.md"), "灯塔倒了。").unwrap();
        assert_eq!(fixture.found("灯塔").as_array().unwrap().len(), 3);
    }
}

#[test]
fn a_conflict_copy_becomes_no_document() {
    let fixture = Fixture::new();
    fixture.setting("渡口", &long_text());
    fixture.write(1, "雪下了一夜。", json!({ "title": "雪" }));
    let before = fixture.chain();
    let copies = [
        "设定集/渡口.sync-conflict-20260301-101500-K7Q2M4X.md",
        "设定集/渡口 (1).md",
        "设定集/渡口-书房.md",
        "正文/第0001章-雪 (conflicted copy 2026-03-01).md",
        "正文/第0001章-雪 - 副本.md",
    ];
    for copy in copies {
        fs::write(fixture.path(copy), format!("{}\n多了一句。", long_text())).unwrap();
    }
    fs::remove_file(fixture.path("正文/第0001章-雪.md")).unwrap();
    assert_mentions(&fixture.ok("status", json!({}))["notices"], copies[0]);
    assert_eq!((fixture.chain(), fixture.text(1)["text"].take()), (before, json!("雪下了一夜。")));
    assert_eq!(problems(&fixture), json!(vec!["file-conflict-copy"; copies.len()]));

    fs::write(fixture.path("设定集/渡口-北岸.md"), "北岸全是芦苇。").unwrap();
    fixture.ok("query", json!({ "kind": "setting", "name": "渡口-北岸" }));
}

#[test]
fn a_file_with_conflict_markers_is_adopted_only_once_they_are_resolved() {
    for (file, chapter) in [(FIRST, 1), ("正文/第0002章.md", 2)] {
        let fixture = Fixture::new();
        fixture.write(1, "雪下了一夜。", json!({}));
        let (before, merged) =
            (fixture.chain(), "<<<<<<< HEAD\n甲。\n=======\n乙。\n>>>>>>> main\n");
        fs::write(fixture.path(file), merged).unwrap();
        assert_mentions(&fixture.ok("status", json!({}))["notices"], "<<<<<<<");
        assert_eq!(fixture.chain(), before);
        assert_eq!(fs::read_to_string(fixture.path(file)).unwrap(), merged);
        fs::write(fixture.path(file), "乙。").unwrap();
        assert_eq!(fixture.text(chapter)["text"], "乙。");
    }
}

#[test]
fn a_damaged_file_is_not_adopted_and_a_short_one_in_a_legacy_encoding_is() {
    let (fixture, text) = (Fixture::new(), long_text());
    fixture.write(1, &text, json!({}));
    for bytes in [[b"\xff", text.as_bytes()].concat(), [text.as_bytes(), b"\xff"].concat()] {
        fs::write(fixture.path(FIRST), &bytes).unwrap();
        assert_eq!(fixture.text(1)["text"], text);
        assert_eq!(problems(&fixture), json!(["file-unreadable"]));
        assert_eq!(fs::read(fixture.path(FIRST)).unwrap(), bytes);
    }
    let list = "掌柜\n船夫\n账房先生\n守夜的老兵";
    fs::write(fixture.path(FIRST), encoding_rs::GB18030.encode(list).0).unwrap();
    assert_eq!(fixture.text(1)["text"], list);
}

#[test]
fn a_file_that_was_cut_off_is_not_adopted_and_one_that_was_cut_down_is_pointed_out() {
    let (fixture, text) = (Fixture::new(), long_text());
    fixture.write(1, &text, json!({}));
    let cut_off: String = text.chars().take(41).collect();
    fs::write(fixture.path(FIRST), &cut_off).unwrap();
    assert_eq!(fixture.text(1)["text"], text);
    assert_eq!(problems(&fixture), json!(["file-cut-off"]));

    fs::write(fixture.path(FIRST), format!("{cut_off}。")).unwrap();
    assert_mentions(&fixture.ok("status", json!({}))["notices"], "action=undo");
    fixture.revise(json!({ "action": "undo" }));
    assert_eq!(fixture.text(1)["text"], text);
}
