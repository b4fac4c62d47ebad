use serde_json::{Value, json};
use webnoveld::library::Role;

use super::steps::complete;
use super::{OWED, STILL_OWED, around, debt_slip, filler, listed, serial};
use crate::fixture::{Fixture, assert_mentions, column};
use crate::workflow::client::segment;

const FIVE: &str = "老船夫在黑石渡撑了五年船。";

fn eight(number: u32) -> String {
    format!("{}，老船夫在黑石渡撑了八年船。", ["说起来", "算下来", "到如今"][number as usize % 3])
}

fn years_slip(number: u32, earlier: u32, certainty: &str) -> Value {
    json!({ "quote": eight(number), "because": { "chapter": earlier, "quote": FIVE }, "certainty": certainty })
}

fn add(fixture: &Fixture, number: u32, sentence: &str) {
    fixture.write(number, &around(number, sentence), json!({ "force": true }));
}

#[test]
fn it_goes_in_batches_survives_a_restart_and_ends_in_one_report() {
    let mut fixture = serial(3);
    for (number, sentence) in [(4, FIVE), (5, STILL_OWED), (6, &eight(6)), (7, &eight(7))] {
        add(&fixture, number, sentence);
    }
    fixture.write(8, &filler(8, 80), json!({ "force": true }));
    fixture.ok("init", json!({ "options": { "audit_words": 800 } }));
    fixture.caller = fixture.token(Role::Reviewer);
    let mut step = fixture.ok("next", json!({ "action": "redo", "step": "audit" }));
    let mut taken = Vec::new();
    while step["step"] == "audit" {
        let text = segment(&step, "subject");
        let mut found = Vec::new();
        if text.contains(STILL_OWED) {
            assert!(segment(&step, "evidence").contains(OWED));
            found.push(debt_slip());
        }
        let slips = [(6, "sure"), (7, "likely")]
            .into_iter()
            .filter(|(number, _)| text.contains(&eight(*number)));
        found.extend(slips.map(|(number, certainty)| years_slip(number, 4, certainty)));
        taken.push(step["id"].clone());
        fixture.restart();
        assert_eq!(fixture.ok("next", json!({}))["id"], step["id"]);
        let added = if found.is_empty() { json!({}) } else { json!({ "contradictions": found }) };
        let next = complete(&fixture, &step, added.clone());
        let chain = fixture.chain();
        complete(&fixture, &step, added);
        assert_eq!(fixture.chain(), chain, "a retry skips no batch");
        step = next;
    }
    assert_eq!(taken, ["audit:1-2", "audit:3-4", "audit:5-7", "audit:8-8"]);
    assert_mentions(&step["done"], "range=1-8");
    let report = listed(&fixture);
    assert_eq!(column(&report, "chapter"), json!([6, 7, 5]));
    assert_eq!(column(&column(&report, "cheaper"), "side"), json!(["earlier", "earlier", "later"]));
    let [file] = &fixture.files("手记")[..] else { panic!() };
    let filed = std::fs::read_to_string(fixture.path("手记").join(file)).unwrap();
    assert!(
        [OWED, STILL_OWED, FIVE, "改前一处（第4章）"].iter().all(|words| filed.contains(words)),
        "{filed}"
    );
    assert_eq!(fixture.ok("query", json!({ "kind": "contradiction", "range": "5" }))["total"], 1);
}

#[test]
fn the_cheaper_side_is_the_unlocked_one_or_the_one_that_fewer_chapters_repeat() {
    let fixture = serial(2);
    for (number, sentence) in [(3, FIVE), (4, &eight(4)), (5, &eight(5))] {
        add(&fixture, number, sentence);
    }
    fixture.ok("review", json!({ "chapter": 4, "contradictions": [years_slip(4, 3, "sure")] }));
    let side = || listed(&fixture)[0]["cheaper"]["side"].take();
    assert_eq!(side(), "earlier", "chapter 5 says eight too");
    fixture.revise(json!({ "action": "lock", "range": "3" }));
    assert_eq!(side(), "later");
}

#[test]
fn a_remark_alone_also_completes_a_batch_and_is_filed() {
    let fixture = serial(3);
    fixture.ok("init", json!({ "options": { "audit_batch": 2 } }));
    fixture.ok("next", json!({ "action": "redo", "step": "audit" }));
    assert_eq!(
        fixture.ok("next", json!({ "action": "advance", "text": "前两章无误" }))["id"],
        "audit:3-3"
    );
    assert_eq!(
        fixture.ok("outline", json!({ "action": "read", "scope": "note" }))["text"],
        "前两章无误"
    );
}

#[test]
fn renumbering_skips_no_chapter_and_an_empty_one_is_no_batch() {
    let fixture = serial(4);
    fixture.ok("init", json!({ "options": { "audit_batch": 1 } }));
    complete(
        &fixture,
        &fixture.ok("next", json!({ "action": "redo", "step": "audit" })),
        json!({}),
    );
    fixture.revise(json!({ "action": "delete", "chapter": 1 }));
    let step = fixture.ok("next", json!({}));
    assert!(step["id"] == "audit:1-1" && segment(&step, "subject").contains(OWED), "{step}");
    fixture.revise(json!({ "action": "insert", "chapter": 2 }));
    assert_eq!(complete(&fixture, &step, json!({}))["id"], "audit:2-3");
}

#[test]
fn a_batch_that_the_client_cannot_show_names_each_chapter_to_read() {
    let step =
        serial(3).markdown("next", json!({ "action": "redo", "step": "audit", "maxChars": 1900 }));
    assert!(step.contains("放不下正文"), "{step}");
    assert!(
        (1..=3).all(|number| step.contains(&format!("committed=true chapter={number}"))),
        "{step}"
    );
}

#[test]
fn an_invented_quote_leaves_the_batch_to_do_and_the_audit_can_be_given_up() {
    let fixture = serial(3);
    let found = json!({ "action": "advance", "contradictions": [debt_slip()] });
    assert_mentions(
        &fixture.refused("invalid_arguments", "next", found.clone())["error"],
        "webnovel_review",
    );
    let step = fixture.ok("next", json!({ "action": "redo", "step": "audit" }));
    assert_mentions(
        &fixture.refused("invalid_arguments", "next", found)["error"],
        "contradictions[0].quote",
    );
    assert_eq!(fixture.ok("next", json!({}))["id"], step["id"]);
    let given_up = fixture.ok("next", json!({ "action": "advance" }));
    assert_eq!(given_up["sideTrip"], false);
    assert_mentions(&given_up["notices"], "step=audit chapters=1-3");
}
