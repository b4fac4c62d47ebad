//! What a lock keeps as it is.

use serde_json::json;

use super::serial;
use crate::desk::assert_mentions;

#[test]
fn a_locked_chapter_refuses_every_change_until_it_is_unlocked() {
    let desk = serial();
    desk.revise(json!({ "action": "lock", "range": "1-2" }));
    let before = desk.state();
    for arguments in [
        json!({ "action": "insert", "chapter": 2 }),
        json!({ "action": "delete", "chapter": 2 }),
        json!({ "action": "move", "chapter": 3, "to": "2" }),
        json!({ "action": "rename", "name": "沈砚", "to": "陆青" }),
        json!({ "action": "replace_all", "find": "地", "replace": "城" }),
        json!({ "action": "rollback", "chapter": 1, "revision": 1 }),
        json!({ "action": "undo" }),
    ] {
        desk.refused("locked", "revise", arguments);
    }
    desk.refused("locked", "commit", json!({ "chapter": 2, "summary": "改", "force": true }));
    desk.refused(
        "locked",
        "pacing",
        json!({ "action": "set_strand", "chapter": 2, "strand": "fire" }),
    );
    desk.refused(
        "locked",
        "outline",
        json!({ "action": "write_text", "chapter": 2, "text": "改" }),
    );
    assert_eq!(desk.state(), before);

    // What follows the published chapters is free, and their due dates follow it.
    desk.revise(json!({ "action": "insert", "chapter": 3 }));
    assert_eq!(desk.dates()[2], 4);
    desk.revise(json!({ "action": "undo" }));
    assert_mentions(
        &desk.refused("locked", "commit", json!({ "chapter": 2, "text": "沈砚到了乙城。" }))["notices"],
        "useDraft",
    );
    desk.revise(json!({ "action": "unlock", "range": "2" }));
    desk.ok("commit", json!({ "chapter": 2, "useDraft": true }));
}

#[test]
fn a_locked_extra_keeps_its_place() {
    let desk = serial();
    desk.ok("commit", json!({ "chapter": "番外", "text": "闲话。" }));
    desk.revise(json!({ "action": "move", "chapter": "番外", "to": "1" }));
    desk.revise(json!({ "action": "lock", "chapter": "番外" }));
    desk.refused("locked", "revise", json!({ "action": "undo" }));
    desk.refused("locked", "revise", json!({ "action": "move", "chapter": "番外", "to": "2" }));
}
