use serde_json::{Value, json};
use webnoveld::library::Role;

use super::{OWED, STILL_OWED, around, debt_slip, filler, serial};
use crate::fixture::{Fixture, assert_mentions};
use crate::workflow::client::{segment, verdict};

/// Makes the call that completes `step`.
pub fn complete(fixture: &Fixture, step: &Value, added: Value) -> Value {
    let mut arguments = step["call"]["arguments"].clone();
    arguments.as_object_mut().unwrap().extend(added.as_object().unwrap().clone());
    fixture.ok(step["call"]["tool"].as_str().unwrap(), arguments)
}

fn write_step(fixture: &Fixture) -> Value {
    fixture.ok("next", json!({ "action": "redo", "step": "write" }))
}

#[test]
fn a_light_book_goes_from_brief_to_draft_to_second_reading_to_commit() {
    let (mut fixture, text) = (serial(5), around(6, STILL_OWED));
    complete(&fixture, &write_step(&fixture), json!({ "text": text }));
    let step = fixture.ok("next", json!({}));
    assert_eq!((&step["id"], &step["modelHint"]), (&json!("commit:6"), &json!("standard")));
    assert_eq!(step["call"]["optional"], json!(["edits", "contradictions"]));
    assert!(segment(&step, "evidence").contains(OWED) && segment(&step, "subject").contains(&text));

    let own = fixture.markdown("next", json!({}));
    assert!(own.contains(OWED) && !own.contains(&text) && own.contains("scope=text"), "{own}");
    fixture.caller = fixture.token(Role::Writer);
    assert!(fixture.markdown("next", json!({})).contains(&text), "another writer has not seen it");

    complete(
        &fixture,
        &step,
        json!({ "edits": [{ "find": STILL_OWED, "replace": "他不欠谁的了。" }] }),
    );
    assert_eq!(fixture.text(6)["text"], around(6, "他不欠谁的了。"));
    assert_eq!(fixture.ok("next", json!({}))["sideTrip"], false);
}

#[test]
fn a_reviewer_gets_the_same_evidence_and_the_writer_sees_what_it_found() {
    let (mut fixture, text) = (serial(20), around(21, STILL_OWED));
    fixture.ok("init", json!({ "workflow": "gated" }));
    complete(&fixture, &write_step(&fixture), json!({ "text": text }));
    let writer = fixture.caller.clone();
    fixture.caller = fixture.token(Role::Reviewer);
    let step = fixture.ok("next", json!({}));
    let evidence = segment(&step, "evidence").trim();
    assert!(
        evidence.contains(OWED)
            && fixture.markdown("review", json!({ "evidence": true })).contains(evidence)
    );
    assert_ne!(segment(&step, "previous"), "", "the brief still has room");
    complete(
        &fixture,
        &step,
        json!({ "verdict": verdict(&text, &["continuity"]), "contradictions": [debt_slip()] }),
    );

    fixture.caller = writer;
    let step = fixture.ok("next", json!({}));
    assert_eq!(step["id"], "revise:21");
    assert!(segment(&step, "findings").contains("这笔债已经还了"));
    let edits = json!([{ "find": STILL_OWED, "replace": "他不欠谁的了。" }]);
    complete(&fixture, &step, json!({ "edits": edits }));
    let step = fixture.ok("next", json!({}));
    assert_eq!(step["id"], "review:21");
    assert!(!segment(&step, "findings").contains("这笔债已经还了"));
}

#[test]
fn edits_do_not_get_past_a_verdict() {
    let (fixture, text) = (serial(2), around(3, STILL_OWED));
    fixture.ok("init", json!({ "workflow": "gated" }));
    fixture.ok("review", json!({ "text": text, "verdict": verdict(&text, &[]) }));
    let edited = json!({ "chapter": 3, "edits": [{ "find": "两年", "replace": "三年" }] });
    assert_mentions(&fixture.refused("workflow", "commit", edited)["notices"], "write_text");
    fixture.ok("commit", json!({ "chapter": 3 }));
}

#[test]
fn a_client_that_shows_little_still_gets_the_call_and_the_best_evidence() {
    let fixture = serial(20);
    complete(&fixture, &write_step(&fixture), json!({ "text": filler(21, 60) + STILL_OWED }));
    let step = fixture.markdown("next", json!({ "maxChars": 3000 }));
    assert!(step.chars().count() <= 3000);
    assert!(
        step.contains("webnovel_commit") && step.contains(OWED) && step.contains("evidence=true"),
        "{step}"
    );
}
