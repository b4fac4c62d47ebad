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

/// No folder's time changes, and the watcher is not told, when a file is written through another name.
#[test]
#[expect(clippy::disallowed_methods, reason = "the test needs an edit that the watcher misses")]
fn an_edit_that_the_watcher_missed_after_the_preview_is_kept() {
    const EDITED: &str = "沈砚到了乙地，作者又添了一句。";
    // Each request, whether the edit voids its ticket, and the edited chapter's number afterwards.
    for (mut request, is_refused, number) in [
        (json!({ "action": "replace_all", "find": "到了", "replace": "来到" }), true, 2),
        (json!({ "action": "rename", "name": "沈砚", "to": "沈墨" }), true, 2),
        (json!({ "action": "delete", "chapter": 2 }), true, 2),
        (json!({ "action": "delete", "chapter": 1 }), false, 1),
        (json!({ "action": "insert", "chapter": 2 }), false, 3),
        (json!({ "action": "move", "chapter": 2, "to": 3 }), false, 3),
    ] {
        let fixture = serial();
        let alias = fixture.root.path().join("alias");
        fs::hard_link(fixture.path("正文/第0002章-乙.md"), &alias).unwrap();
        request["ticket"] = fixture.ok("revise", request.clone())["ticket"].take();
        fs::write(alias, EDITED).unwrap();
        if is_refused {
            fixture.refused("conflict", "revise", request.clone());
        } else {
            assert_eq!(fixture.ok("revise", request.clone())["changed"], true, "{request}");
        }
        let file = fixture.path(&format!("正文/第{number:04}章-乙.md"));
        assert_eq!(fs::read_to_string(file).unwrap(), EDITED, "{request}");
        assert_eq!(fixture.text(number)["text"], EDITED, "{request}");
    }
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
