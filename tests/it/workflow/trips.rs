//! Going back to a step, and side trips.

use serde_json::json;

use super::client::segment;
use super::{book_at, current};
use crate::desk::assert_mentions;

#[test]
fn side_trips_nest_and_return_to_where_the_author_was() {
    for workflow in ["light", "gated", "strict"] {
        let (mut desk, mut client) = book_at(workflow, "write:4");
        desk.ok("init", json!({ "options": { "audit_batch": 2 } }));
        desk.ok("next", json!({ "action": "redo", "step": "audit" }));
        desk.ok("next", json!({ "action": "redo", "step": "review", "chapter": 1 }));
        let revise =
            json!({ "action": "redo", "step": "revise", "chapter": 2, "text": "船夫太和气" });
        let step = desk.ok("next", revise.clone());
        assert_mentions(&step["instruction"], "船夫太和气");
        assert!(segment(&step, "subject").contains(desk.text(2)["text"].as_str().unwrap()));
        let chain = desk.chain();
        desk.ok("next", revise);
        assert_eq!(desk.chain(), chain);

        desk.restart();
        client.taken.clear();
        client.go_to(&mut desk, "write:4");
        let revision = if workflow == "light" { "revise:2" } else { "revise:2 review:2 commit:2" };
        assert_eq!(client.taken.join(" "), format!("{revision} review:1 audit:1-2 audit:3-3"));
        assert_mentions(
            &desk.ok("outline", json!({ "action": "read", "scope": "note" }))["text"],
            "竹篙",
        );
    }
}

#[test]
fn redo_returns_to_any_planning_step_once() {
    let (mut desk, mut client) = book_at("light", "write:7");
    for (step, id) in [
        ("premise", "premise"),
        ("world", "settings:世界观"),
        ("roadmap", "roadmap"),
        ("volume", "volume:2"),
        ("outlines", "outlines:7"),
        ("close_volume", "close_volume:1"),
        ("report", "report:1-6"),
    ] {
        let reply = desk.ok("next", json!({ "action": "redo", "step": step }));
        assert_eq!((&reply["id"], &reply["sideTrip"]), (&json!(id), &json!(true)));
        client.take_step(&mut desk);
        assert_eq!(current(&desk), "write:7");
    }
    desk.revise(json!({ "action": "undo" }));
    assert_eq!(current(&desk), "report:1-6");
    assert_eq!(desk.ok("next", json!({ "action": "advance" }))["id"], "write:7");
    desk.refused("invalid_arguments", "next", json!({ "action": "redo", "step": "publish" }));
    desk.refused("gap", "next", json!({ "action": "redo", "step": "write", "chapter": 30 }));
}

#[test]
fn a_side_trip_follows_its_chapter_and_ends_with_it() {
    let (desk, _) = book_at("light", "write:4");
    desk.ok("next", json!({ "action": "redo", "step": "revise", "chapter": 3 }));
    desk.revise(json!({ "action": "move", "chapter": 3, "to": "1" }));
    assert_eq!(current(&desk), "revise:1");
    desk.revise(json!({ "action": "lock", "range": "1" }));
    assert_eq!(current(&desk), "write:4");
    desk.revise(json!({ "action": "unlock", "range": "1" }));
    desk.revise(json!({ "action": "delete", "chapter": 1 }));
    assert_eq!(desk.ok("next", json!({}))["sideTrip"], false);
    desk.assert_sound();
}
