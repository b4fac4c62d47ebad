//! What a lock keeps as it is.

use serde_json::json;

use super::serial;
use crate::fixture::assert_mentions;

#[test]
fn a_locked_chapter_refuses_every_change_until_it_is_unlocked() {
    let fixture = serial();
    fixture.revise(json!({ "action": "lock", "range": "1-2" }));
    let before = fixture.state();
    for arguments in [
        json!({ "action": "insert", "chapter": 2 }),
        json!({ "action": "delete", "chapter": 2 }),
        json!({ "action": "move", "chapter": 3, "to": "2" }),
        json!({ "action": "rename", "name": "沈砚", "to": "陆青" }),
        json!({ "action": "replace_all", "find": "地", "replace": "城" }),
        json!({ "action": "rollback", "chapter": 1, "revision": 1 }),
        json!({ "action": "undo" }),
    ] {
        fixture.refused("locked", "revise", arguments);
    }
    fixture.refused("locked", "commit", json!({ "chapter": 2, "summary": "改", "force": true }));
    fixture.refused(
        "locked",
        "pacing",
        json!({ "action": "set_strand", "chapter": 2, "strand": "fire" }),
    );
    fixture.refused(
        "locked",
        "outline",
        json!({ "action": "write_text", "chapter": 2, "text": "改" }),
    );
    assert_eq!(fixture.state(), before);

    // What follows the published chapters is free, and their due dates follow it.
    fixture.revise(json!({ "action": "insert", "chapter": 3 }));
    assert_eq!(fixture.dates()[2], 4);
    fixture.revise(json!({ "action": "undo" }));
    assert_mentions(
        &fixture.refused("locked", "commit", json!({ "chapter": 2, "text": "沈砚到了乙城。" }))["notices"],
        "useDraft",
    );
    fixture.revise(json!({ "action": "unlock", "range": "2" }));
    fixture.ok("commit", json!({ "chapter": 2, "useDraft": true }));
}

#[test]
fn a_locked_extra_keeps_its_place() {
    let fixture = serial();
    fixture.ok("commit", json!({ "chapter": "番外", "text": "闲话。" }));
    fixture.revise(json!({ "action": "move", "chapter": "番外", "to": "1" }));
    fixture.revise(json!({ "action": "lock", "chapter": "番外" }));
    fixture.refused("locked", "revise", json!({ "action": "undo" }));
    fixture.refused("locked", "revise", json!({ "action": "move", "chapter": "番外", "to": "2" }));
}
