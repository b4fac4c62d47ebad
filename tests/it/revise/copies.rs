//! Forks, and copies of a folder.

use std::fs;

use serde_json::json;

use super::serial;
use crate::desk::{Desk, patch};

#[test]
fn a_fork_has_the_story_so_far_and_nothing_later() {
    let desk = serial();
    desk.commit(7, patch("温九", json!({})));
    let chain = desk.chain();
    assert_eq!(
        desk.ok("books", json!({ "action": "fork", "bookId": "b", "to": "f", "asOf": 2 }))["bookId"],
        "f"
    );
    assert_eq!(desk.files("../f/正文"), ["第0001章-甲.md", "第0002章-乙.md"]);
    let forked = fs::read_to_string(desk.path("../f/.webnovel/chain/000001.jsonl")).unwrap();
    assert!(!forked.contains('丙') && !forked.contains("温九"));
    desk.write(
        3,
        "另一条路。",
        json!({ "bookId": "f", "deltas": { "foreshadowing": { "paid": ["玉佩"] } } }),
    );
    assert_eq!(
        (desk.ok("doctor", json!({ "bookId": "f" }))["problems"].take(), desk.chain()),
        (json!([]), chain)
    );
    desk.refused("conflict", "books", json!({ "action": "fork", "bookId": "b", "to": "f" }));
    desk.refused(
        "not_found",
        "books",
        json!({ "action": "fork", "bookId": "b", "to": "g", "asOf": 5 }),
    );
}

#[test]
fn a_fork_keeps_a_later_secret_hidden_in_its_plans() {
    let desk = Desk::new();
    desk.ok("outline", json!({ "action": "write_master", "text": "沈砚是皇子。" }));
    desk.commit(1, json!({}));
    desk.commit(2, json!({ "secrets": [{ "fact": "沈砚是皇子", "hidden": true }] }));
    desk.ok("books", json!({ "action": "fork", "to": "f", "asOf": 1 }));
    assert_eq!(
        desk.ok("outline", json!({ "bookId": "f", "action": "read", "scope": "master" }))["text"],
        "▇▇▇。"
    );
}

#[test]
fn a_copy_of_the_folder_is_revised_alone_and_a_finished_book_still_can_be() {
    let desk = serial();
    desk.ok("init", json!({ "targetChapters": 6 }));
    desk.ok("outline", json!({ "action": "write_part", "part": 1, "chapterRange": "1-6" }));
    desk.ok("outline", json!({ "action": "archive_part", "part": 1, "summary": "完" }));
    assert!(
        std::process::Command::new("cp")
            .arg("-R")
            .args([desk.path(""), desk.path("../c")])
            .status()
            .unwrap()
            .success()
    );
    let before = (desk.chain(), desk.files("正文"));
    desk.revise(json!({ "bookId": "c", "action": "delete", "chapter": 1 }));
    assert_eq!(((desk.chain(), desk.files("正文")), desk.files("../c/正文").len()), (before, 3));
}
