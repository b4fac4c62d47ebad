//! Rolling a chapter back, and undoing.

use serde_json::json;

use super::serial;
use crate::desk::{Desk, NOW, patch};

#[test]
fn a_rollback_brings_back_text_and_facts_as_a_new_revision() {
    let desk = serial();
    desk.write(2, "沈砚到了别的地方。", json!({ "title": "别", "baseRevision": 1, "deltas": patch("沈砚", json!({ "location": "别处", "goal": "回家" })) }));
    desk.revise(json!({ "action": "insert", "chapter": 1 }));
    desk.revise(json!({ "action": "rollback", "chapter": 3, "revision": 1 }));
    let (text, card) = (desk.text(3), desk.card("沈砚", 3));
    assert_eq!(
        json!([text["text"], text["revision"], text["file"], card["location"], card["goal"]]),
        json!(["沈砚到了乙地。", 3, "正文/第0003章-乙.md", "乙", null])
    );
    desk.refused(
        "not_found",
        "revise",
        json!({ "action": "rollback", "chapter": 3, "revision": 9 }),
    );
}

#[test]
fn a_rollback_leaves_a_merge_in_force() {
    let desk = Desk::new();
    desk.commit(1, patch("黑衣客", json!({ "location": "渡口" })));
    desk.revise(json!({ "action": "merge", "name": "黑衣客", "to": "赵烈" }));
    desk.commit(1, patch("赵烈", json!({ "goal": "过河" })));
    desk.revise(json!({ "action": "rollback", "chapter": 1, "revision": 1 }));
    let card = desk.card("黑衣客", NOW);
    assert_eq!(
        json!([card["name"], card["location"], card["goal"]]),
        json!(["赵烈", "渡口", null])
    );
    desk.assert_sound();
}

#[test]
fn undo_goes_back_step_by_step_or_to_a_record_and_only_appends() {
    let desk = serial();
    let (mut states, chain) = (Vec::new(), desk.chain());
    for step in [
        json!({ "action": "delete", "chapter": 1 }),
        json!({ "action": "insert", "chapter": 2 }),
        json!({ "action": "rename", "name": "沈砚", "to": "陆青" }),
        json!({ "action": "move", "chapter": 1, "to": "3" }),
    ] {
        states.push(desk.state());
        desk.revise(step);
    }
    let (last, record) = (desk.state(), desk.ok("history", json!({}))["items"][0]["record"].take());
    for state in states.iter().rev() {
        desk.revise(json!({ "action": "undo" }));
        assert_eq!(desk.state(), *state);
    }
    desk.revise(json!({ "action": "undo", "to": record }));
    assert_eq!(desk.state(), last);
    assert!(desk.chain().starts_with(&chain));
    desk.revise(json!({ "action": "undo", "to": "1" }));
    desk.refused("not_found", "revise", json!({ "action": "undo" }));
    assert_eq!(desk.files("正文").len(), 0);
    desk.assert_sound();
}
