//! Forks, and copies of a folder.

use std::fs;

use serde_json::json;

use super::serial;
use crate::fixture::{Fixture, patch};

#[test]
fn a_fork_has_the_story_so_far_and_nothing_later() {
    let fixture = serial();
    fixture.commit(7, patch("温九", json!({})));
    let chain = fixture.chain();
    assert_eq!(
        fixture.ok("books", json!({ "action": "fork", "bookId": "b", "to": "f", "asOf": 2 }))["bookId"],
        "f"
    );
    assert_eq!(fixture.files("../f/正文"), ["第0001章-甲.md", "第0002章-乙.md"]);
    let forked = fs::read_to_string(fixture.path("../f/.webnovel/chain/000001.jsonl")).unwrap();
    assert!(!forked.contains('丙') && !forked.contains("温九"));
    fixture.write(
        3,
        "另一条路。",
        json!({ "bookId": "f", "deltas": { "foreshadowing": { "paid": ["玉佩"] } } }),
    );
    assert_eq!(
        (fixture.ok("doctor", json!({ "bookId": "f" }))["problems"].take(), fixture.chain()),
        (json!([]), chain)
    );
    fixture.refused("conflict", "books", json!({ "action": "fork", "bookId": "b", "to": "f" }));
    fixture.refused(
        "not_found",
        "books",
        json!({ "action": "fork", "bookId": "b", "to": "g", "asOf": 5 }),
    );
}

#[test]
fn a_fork_keeps_a_later_secret_hidden_in_its_plans() {
    let fixture = Fixture::new();
    fixture.ok("outline", json!({ "action": "write_master", "text": "沈砚是皇子。" }));
    fixture.commit(1, json!({}));
    fixture.commit(2, json!({ "secrets": [{ "fact": "沈砚是皇子", "hidden": true }] }));
    fixture.ok("books", json!({ "action": "fork", "to": "f", "asOf": 1 }));
    assert_eq!(
        fixture.ok("outline", json!({ "bookId": "f", "action": "read", "scope": "master" }))["text"],
        "▇▇▇。"
    );
}

#[test]
fn a_copy_of_the_folder_is_revised_alone_and_a_finished_book_still_can_be() {
    let fixture = serial();
    fixture.ok("init", json!({ "targetChapters": 6 }));
    fixture.ok("outline", json!({ "action": "write_part", "part": 1, "chapterRange": "1-6" }));
    fixture.ok("outline", json!({ "action": "archive_part", "part": 1, "summary": "完" }));
    assert!(
        std::process::Command::new("cp")
            .arg("-R")
            .args([fixture.path(""), fixture.path("../c")])
            .status()
            .unwrap()
            .success()
    );
    let before = (fixture.chain(), fixture.files("正文"));
    fixture.revise(json!({ "bookId": "c", "action": "delete", "chapter": 1 }));
    assert_eq!(
        ((fixture.chain(), fixture.files("正文")), fixture.files("../c/正文").len()),
        (before, 3)
    );
}
