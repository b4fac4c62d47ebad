//! Two requests for one state of the book.

use std::fs;

use serde_json::{Value, json};

use super::serial;
use crate::fixture::{NOW, column};

#[test]
fn a_ticket_applies_one_request_once_to_one_state() {
    let fixture = serial();
    let insert = |ticket: &Value, chapter: u32| json!({ "action": "insert", "chapter": chapter, "ticket": ticket });
    let (chain, ticket) = (fixture.chain(), fixture.ok("revise", insert(&NOW, 2))["ticket"].take());
    fixture.refused("conflict", "revise", insert(&ticket, 3));
    assert_eq!(fixture.chain(), chain);
    assert_eq!(
        [(); 2].map(|()| fixture.ok("revise", insert(&ticket, 2))["changed"].take()),
        [true, false]
    );
    assert_eq!(fixture.ok("status", json!({}))["nextChapter"], 8);

    let ticket = fixture.ok("revise", insert(&NOW, 2))["ticket"].take();
    fs::write(fixture.path("正文/第0003章-乙.md"), "作者改过了。").unwrap();
    fixture.refused("conflict", "revise", insert(&ticket, 2));
}

#[test]
fn two_clients_that_save_one_chapter_lose_neither_text() {
    let fixture = serial();
    fixture.write(2, "沈砚到了乙地，天黑了。", json!({ "baseRevision": 1 }));
    fixture.refused(
        "conflict",
        "commit",
        json!({ "chapter": 2, "text": "沈砚到了乙地，天亮了。", "baseRevision": 1 }),
    );
    fixture.ok("outline", json!({ "action": "discard_draft", "chapter": 2 }));
    let records = column(
        &fixture.ok("history", json!({ "action": "revisions", "chapter": 2 }))["items"],
        "record",
    );
    let read = |record| {
        fixture.ok("history", json!({ "action": "revisions", "chapter": 2, "record": record }))["text"]
            .take()
    };
    assert_eq!(
        records.as_array().unwrap().iter().map(read).collect::<Vec<_>>(),
        ["沈砚到了乙地，天亮了。", "沈砚到了乙地，天黑了。", "沈砚到了乙地。"]
    );
}
