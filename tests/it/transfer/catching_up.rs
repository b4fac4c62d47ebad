//! Recording the facts of imported chapters.

use serde_json::{Value, json};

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

fn record(fixture: &Fixture, step: &Value, records: Value) -> Value {
    let mut arguments = step["call"]["arguments"].clone();
    arguments["records"] = records;
    fixture.json("next", arguments)
}

fn catch_up(fixture: &Fixture, mut more: Value) -> Value {
    (more["action"], more["step"]) = ("redo".into(), "catch_up".into());
    fixture.ok("next", more)
}

#[test]
fn a_batch_is_recorded_in_one_call_and_published_text_never_blocks() {
    let fixture = imported();
    fixture.ok("init", json!({ "workflow": "gated" }));
    fixture.revise(json!({ "action": "lock", "range": "1-3" }));
    let step = catch_up(&fixture, json!({}));
    assert_eq!(
        [&step["id"], &step["chapters"], &step["modelHint"]],
        [&json!("catch_up:1-3"), &json!([1, 2, 3]), &json!("cheap")]
    );
    assert!(segment(&step, "subject").contains("陆鹤年倒在渡口"));
    let death = patch("陆鹤年", json!({ "status": "dead" }));
    let records = json!([
        { "chapter": 3, "summary": "北上。" },
        { "chapter": 2, "summary": "师父倒下。", "deltas": death },
        { "chapter": 1, "summary": "开船。", "deltas": patch("陆鹤年", json!({})) },
    ]);
    assert_eq!(record(&fixture, &step, records)["step"], "volume");
    assert_eq!(fixture.card("陆鹤年", 3)["statusChapter"], 2);
    assert_mentions(&catch_up(&fixture, json!({}))["done"], "没有等待补登记");
    fixture.refused("locked", "commit", json!({ "chapter": 1, "summary": "改。" }));
    fixture.assert_sound();
}

#[test]
fn a_refused_record_costs_no_other_and_no_draft_is_taken() {
    let fixture = imported();
    fixture.ok("outline", json!({ "action": "write_text", "chapter": 1, "text": "另起一稿。" }));
    let step = catch_up(&fixture, json!({}));
    assert_eq!(record(&fixture, &step, json!([]))["error"]["code"], "invalid_arguments");
    let records = json!([
        { "chapter": 1, "summary": "开船。" },
        { "chapter": 2, "summary": "倒下。", "deltas": patch("他", json!({})) },
        { "chapter": 3, "summary": "北上。" },
    ]);
    assert_mentions(&record(&fixture, &step, records)["error"]["message"], "第2章没有登记上");
    assert_eq!(fixture.ok("next", json!({}))["id"], "catch_up:2");
    let read = json!({ "action": "read", "scope": "text", "committed": true, "chapter": 1 });
    assert_mentions(&fixture.ok("outline", read)["text"], "开船");
}

#[test]
fn the_latest_chapters_come_first_then_the_opening_then_the_eventful() {
    let fixture = Fixture::empty();
    let line = |number| match number {
        17 => "沈砚点了点头。沈砚说：“成了。”沈砚终于突破到了炼气三层。",
        _ => "船又靠了一次岸。",
    };
    let book: String = (1..=40).map(|at| format!("第{at}章\n第{at}天。{}\n", line(at))).collect();
    paste(&fixture, &book);
    let (mut step, mut order) = (catch_up(&fixture, json!({})), Vec::new());
    while step["step"] == "catch_up" {
        order.push(step["chapter"].clone());
        let chapters = step["chapters"].as_array().unwrap().iter();
        let records = chapters.map(|chapter| json!({ "chapter": chapter, "summary": "行船。" }));
        step = record(&fixture, &step, records.collect());
    }
    assert_eq!(order, [33, 1, 17, 9, 25]);
}

#[test]
fn a_range_is_recorded_on_demand_and_can_be_given_up() {
    let fixture = imported();
    assert_eq!(catch_up(&fixture, json!({ "chapters": "1-2" }))["id"], "catch_up:1-2");
    assert_eq!(fixture.ok("next", json!({ "action": "advance" }))["step"], "confirm_cast");
    assert_eq!(catch_up(&fixture, json!({ "chapter": 2 }))["id"], "catch_up:2");
}

#[test]
fn long_chapters_are_abridged_and_the_reply_says_how_to_get_them() {
    let fixture = Fixture::empty();
    let body = |number| -> String {
        (0..400).map(|at| format!("第{number}夜的第{at}条船靠了岸，船夫收起了竹篙。\n")).collect()
    };
    paste(&fixture, &(1..=8).map(|at| format!("第{at}章\n{}", body(at))).collect::<String>());
    let step = catch_up(&fixture, json!({}));
    let subject = segment(&step, "subject");
    assert!((20_000..31_000).contains(&subject.chars().count()), "{}", subject.chars().count());
    assert!((1..=8).all(|at| subject.contains(&format!("第{at}夜的第399条船"))));
    assert_mentions(&step["omitted"], "committed=true chapter=8");
}
