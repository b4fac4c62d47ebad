//! Recording the facts of imported chapters.

use serde_json::json;

use super::paste;
use crate::fixture::{Fixture, assert_mentions, column, patch};
use crate::workflow::client::segment;

fn imported() -> Fixture {
    let fixture = Fixture::empty();
    let chapters = [
        "沈砚说：“开船。”陆鹤年点了点头。",
        "陆鹤年倒在渡口。沈砚跪了下去。",
        "陆鹤年说：“往北走。”",
    ];
    paste(
        &fixture,
        &(1..)
            .zip(chapters)
            .map(|(number, text)| format!("第{number}章\n{text}\n"))
            .collect::<String>(),
    );
    fixture
}

#[test]
fn pending_gives_batches_with_likely_names_and_resumes() {
    let mut fixture = imported();
    fixture.ok("init", json!({ "options": { "catch_up_batch": 2 } }));
    let batch = fixture.ok("transfer", json!({ "action": "pending" }));
    assert_eq!(
        (&batch["pending"], column(&batch["chapters"], "chapter")),
        (&json!(3), json!([1, 2]))
    );
    assert_eq!(batch["names"], json!(["沈砚", "陆鹤年"]));
    fixture.ok("commit", json!({ "chapter": 2, "title": "渡口" }));
    fixture.ok("commit", json!({ "chapter": 1, "deltas": patch("沈砚", json!({})) }));
    fixture.restart();
    let batch = fixture.ok("transfer", json!({ "action": "pending" }));
    assert_eq!(
        (column(&batch["chapters"], "chapter"), &batch["names"]),
        (json!([2, 3]), &json!(["陆鹤年"]))
    );
}

#[test]
fn next_leads_through_them_and_published_text_never_blocks() {
    let fixture = imported();
    fixture.ok("init", json!({ "workflow": "gated" }));
    fixture.revise(json!({ "action": "lock", "range": "1-3" }));
    for (chapter, change) in [(1, json!({})), (2, json!({ "status": "dead" })), (3, json!({}))] {
        let step = fixture.ok("next", json!({}));
        assert_eq!(
            (&step["id"], &step["modelHint"]),
            (&json!(format!("catch_up:{chapter}")), &json!("cheap"))
        );
        assert!(segment(&step, "subject").contains("陆鹤年"));
        let mut arguments = step["call"]["arguments"].clone();
        (arguments["summary"], arguments["deltas"]) = ("渡江。".into(), patch("陆鹤年", change));
        let committed = fixture.ok("commit", arguments);
        assert_eq!(committed["impact"], json!([]));
        let is_warned =
            column(&committed["findings"], "rule").to_string().contains("absent-character");
        assert_eq!(is_warned, chapter == 3);
    }
    assert_eq!(fixture.ok("next", json!({}))["step"], "volume");
    fixture.refused("locked", "commit", json!({ "chapter": 1, "summary": "改。" }));
}

#[test]
fn writing_goes_on_meanwhile() {
    let fixture = imported();
    assert_ne!(fixture.ok("next", json!({ "action": "advance" }))["step"], "catch_up");
    assert_mentions(&fixture.ok("context", json!({}))["text"], "3 章还没有登记");
    fixture.commit(4, json!({}));
    assert_mentions(&fixture.ok("status", json!({}))["todo"], "action=pending");
    assert_eq!(
        fixture.ok("next", json!({ "action": "redo", "step": "catch_up" }))["id"],
        "catch_up:1"
    );
}
