//! Going back to a step, and side trips.

use serde_json::json;

use super::client::segment;
use super::{book_at, current};
use crate::fixture::assert_mentions;

#[test]
fn side_trips_nest_and_return_to_where_the_author_was() {
    for workflow in ["light", "gated", "strict"] {
        let (mut fixture, mut client) = book_at(workflow, "write:4");
        fixture.ok("init", json!({ "options": { "audit_batch": 2 } }));
        fixture.ok("next", json!({ "action": "redo", "step": "audit" }));
        fixture.ok("next", json!({ "action": "redo", "step": "review", "chapter": 1 }));
        let revise =
            json!({ "action": "redo", "step": "revise", "chapter": 2, "text": "船夫太和气" });
        let step = fixture.ok("next", revise.clone());
        assert_mentions(&step["instruction"], "船夫太和气");
        assert!(segment(&step, "subject").contains(fixture.text(2)["text"].as_str().unwrap()));
        let chain = fixture.chain();
        fixture.ok("next", revise);
        assert_eq!(fixture.chain(), chain);

        fixture.restart();
        client.taken.clear();
        client.go_to(&mut fixture, "write:4");
        let revision = if workflow == "light" { "revise:2" } else { "revise:2 review:2 commit:2" };
        assert_eq!(client.taken.join(" "), format!("{revision} review:1 audit:1-2 audit:3-3"));
    }
}

#[test]
fn redo_returns_to_any_planning_step_once() {
    let (mut fixture, mut client) = book_at("light", "write:7");
    for (step, id) in [
        ("premise", "premise"),
        ("world", "settings:世界观"),
        ("roadmap", "roadmap"),
        ("volume", "volume:2"),
        ("outlines", "outlines:7"),
        ("close_volume", "close_volume:1"),
        ("report", "report:1-6"),
    ] {
        let reply = fixture.ok("next", json!({ "action": "redo", "step": step }));
        assert_eq!((&reply["id"], &reply["sideTrip"]), (&json!(id), &json!(true)));
        client.take_step(&mut fixture);
        assert_eq!(current(&fixture), "write:7");
    }
    fixture.revise(json!({ "action": "undo" }));
    assert_eq!(current(&fixture), "report:1-6");
    assert_eq!(fixture.ok("next", json!({ "action": "advance" }))["id"], "write:7");
    fixture.refused("invalid_arguments", "next", json!({ "action": "redo", "step": "publish" }));
    fixture.refused("gap", "next", json!({ "action": "redo", "step": "write", "chapter": 30 }));
}

#[test]
fn a_side_trip_follows_its_chapter_and_ends_with_it() {
    let (fixture, _) = book_at("light", "write:4");
    fixture.ok("next", json!({ "action": "redo", "step": "revise", "chapter": 3 }));
    fixture.revise(json!({ "action": "move", "chapter": 3, "to": "1" }));
    assert_eq!(current(&fixture), "revise:1");
    fixture.revise(json!({ "action": "lock", "range": "1" }));
    assert_eq!(current(&fixture), "write:4");
    fixture.revise(json!({ "action": "unlock", "range": "1" }));
    fixture.revise(json!({ "action": "delete", "chapter": 1 }));
    assert_eq!(fixture.ok("next", json!({}))["sideTrip"], false);
    fixture.assert_sound();
}
