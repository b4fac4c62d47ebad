//! Rolling a chapter back, and undoing.

use serde_json::json;

use super::serial;
use crate::fixture::{Fixture, NOW, patch};

#[test]
fn a_rollback_brings_back_text_and_facts_as_a_new_revision() {
    let fixture = serial();
    fixture.write(2, "沈砚到了别的地方。", json!({ "title": "别", "baseRevision": 1, "deltas": patch("沈砚", json!({ "location": "别处", "goal": "回家" })) }));
    fixture.revise(json!({ "action": "insert", "chapter": 1 }));
    fixture.revise(json!({ "action": "rollback", "chapter": 3, "revision": 1 }));
    let (text, card) = (fixture.text(3), fixture.card("沈砚", 3));
    assert_eq!(
        json!([text["text"], text["revision"], text["file"], card["location"], card["goal"]]),
        json!(["沈砚到了乙地。", 3, "正文/第0003章-乙.md", "乙", null])
    );
    fixture.refused(
        "not_found",
        "revise",
        json!({ "action": "rollback", "chapter": 3, "revision": 9 }),
    );
}

#[test]
fn a_rollback_leaves_a_merge_in_force() {
    let fixture = Fixture::new();
    fixture.commit(1, patch("黑衣客", json!({ "location": "渡口" })));
    fixture.revise(json!({ "action": "merge", "name": "黑衣客", "to": "赵烈" }));
    fixture.commit(1, patch("赵烈", json!({ "goal": "过河" })));
    fixture.revise(json!({ "action": "rollback", "chapter": 1, "revision": 1 }));
    let card = fixture.card("黑衣客", NOW);
    assert_eq!(
        json!([card["name"], card["location"], card["goal"]]),
        json!(["赵烈", "渡口", null])
    );
    fixture.assert_sound();
}

#[test]
fn undo_goes_back_step_by_step_or_to_a_record_and_only_appends() {
    let fixture = serial();
    let (mut states, chain) = (Vec::new(), fixture.chain());
    for step in [
        json!({ "action": "delete", "chapter": 1 }),
        json!({ "action": "insert", "chapter": 2 }),
        json!({ "action": "rename", "name": "沈砚", "to": "陆青" }),
        json!({ "action": "move", "chapter": 1, "to": "3" }),
    ] {
        states.push(fixture.state());
        fixture.revise(step);
    }
    let (last, record) =
        (fixture.state(), fixture.ok("history", json!({}))["items"][0]["record"].take());
    for state in states.iter().rev() {
        fixture.revise(json!({ "action": "undo" }));
        assert_eq!(fixture.state(), *state);
    }
    fixture.revise(json!({ "action": "undo", "to": record }));
    assert_eq!(fixture.state(), last);
    assert!(fixture.chain().starts_with(&chain));
    fixture.revise(json!({ "action": "undo", "to": "1" }));
    fixture.refused("not_found", "revise", json!({ "action": "undo" }));
    assert_eq!(fixture.files("正文").len(), 0);
    fixture.assert_sound();
}
