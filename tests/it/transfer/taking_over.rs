//! From an import to the next chapter, without its history.

use serde_json::{Value, json};

use super::{import_file, paste};
use crate::fixture::{Fixture, NOW, assert_mentions, column, patch};
use crate::workflow::client::segment;

/// About `length` characters, in which 陆鹤年 dies in chapter 40 and the lead rises near the end.
fn chapter(number: u32, length: usize) -> String {
    let mut text = String::from("沈砚点了点头，说：“开船。”苏晚问：“往哪里去？”苏晚笑了笑。\n");
    text += match number {
        ..40 => "陆鹤年说：“往北走。”陆鹤年叹了口气。\n",
        40 => "陆鹤年说：“别回头。”陆鹤年死了。\n",
        990 => "沈砚终于突破到了筑基初期。\n",
        _ => "",
    };
    for at in 0..length / 30 {
        text += &format!("第{number}夜的第{at}条船靠了岸，沈砚收起竹篙，把灯挂回船头。\n");
    }
    text
}

/// Counts its calls, and the characters of their Markdown replies.
#[derive(Default)]
struct Reader {
    calls: usize,
    characters: usize,
}

impl Reader {
    #[track_caller]
    fn call(&mut self, fixture: &Fixture, tool: &str, arguments: Value) -> String {
        let answer = fixture.answer(tool, arguments);
        assert!(answer.error.is_none(), "{}", answer.text);
        (self.calls, self.characters) =
            (self.calls + 1, self.characters + answer.text.chars().count());
        answer.text
    }

    /// Makes the `nth` call that `step` spells out, with `more` added.
    #[track_caller]
    fn follow(&mut self, fixture: &Fixture, step: &str, nth: usize, more: Value) -> String {
        let calls = step.match_indices("`webnovel_").map(|(at, _)| &step[at + 1..]);
        let mut calls = calls.filter_map(|call| call.lines().next()?.split_once(" {"));
        let (tool, rest) = calls.nth(nth).unwrap();
        let mut arguments: Value =
            serde_json::from_str(&format!("{{{}", rest.trim_end_matches('`'))).unwrap();
        arguments.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        self.call(fixture, tool, arguments)
    }
}

#[test]
fn a_thousand_chapters_are_taken_over_in_ten_calls_and_caught_up_on_in_150() {
    let (fixture, mut reader) = (Fixture::empty(), Reader::default());
    let length = |number| if number > 990 { 3000 } else { 30 };
    let book: String =
        (1..=1000).map(|at| format!("第{at}章 夜航\n{}", chapter(at, length(at)))).collect();
    assert_eq!(import_file(&fixture, "b", "夜航.txt", book)["chapters"], 1000);

    let step = reader.call(&fixture, "next", json!({}));
    assert!(
        ["沈砚", "苏晚", "陆鹤年"].iter().all(|name| step.contains(&format!("**{name}**"))),
        "{step}"
    );
    let cast = json!({ "protagonist": { "name": "沈砚" }, "characters": ["苏晚", "陆鹤年"] });
    let step = reader.follow(&fixture, &step, 0, json!({ "records": [{ "deltas": cast }] }));
    assert!(
        step.contains("筑基初期（第990章）") && step.contains("第40章：陆鹤年死了。"),
        "{step}"
    );
    let records = json!([
        { "deltas": patch("沈砚", json!({ "location": "北渡口" })) },
        { "chapter": 40, "deltas": patch("陆鹤年", json!({ "status": "dead" })) },
    ]);
    let step = reader.follow(&fixture, &step, 0, json!({ "records": records }));
    assert!(step.contains(chapter(1000, 3000).trim()), "{step}");
    let threads = json!({ "foreshadowing": { "planted": ["北边的灯"] } });
    let records = json!([{ "chapter": 1000, "summary": "船到北渡口。", "deltas": threads }]);
    let step = reader.follow(&fixture, &step, 0, json!({ "records": records }));
    let step = reader.follow(&fixture, &step, 2, json!({}));
    for expected in
        ["写第1001章", "筑基初期（第990章）", "北渡口（第1000章）", "北边的灯", "陆鹤年（死亡）"]
    {
        assert!(step.contains(expected), "{expected}: {step}");
    }
    reader.follow(&fixture, &step, 0, json!({ "text": chapter(1001, 3000) }));
    let step = reader.call(&fixture, "next", json!({}));
    let done = reader.follow(&fixture, &step, 0, json!({ "summary": "再往北。" }));
    assert!(done.contains("下一章 1002"), "{done}");
    assert!(
        reader.calls <= 10 && reader.characters <= 60_000,
        "{} {}",
        reader.calls,
        reader.characters
    );

    let (mut step, mut calls) =
        (fixture.ok("next", json!({ "action": "redo", "step": "catch_up" })), 1);
    while step["step"] == "catch_up" {
        let mut arguments = step["call"]["arguments"].clone();
        let chapters = step["chapters"].as_array().unwrap().iter();
        arguments["records"] =
            chapters.map(|at| json!({ "chapter": at, "summary": "行船。" })).collect();
        (step, calls) = (fixture.ok("next", arguments), calls + 1);
    }
    assert!(calls <= 150, "{calls}");
    assert_eq!(step["id"], "write:1002");
    assert_eq!(fixture.ok("transfer", json!({ "action": "pending" }))["pending"], 0);
}

fn imported(count: u32) -> Fixture {
    let fixture = Fixture::empty();
    paste(
        &fixture,
        &(1..=count).map(|at| format!("第{at}章\n{}", chapter(at, 30))).collect::<String>(),
    );
    fixture
}

#[test]
fn taking_over_can_be_skipped_resumed_and_left_by_writing_on() {
    let fixture = imported(3);
    let id = |arguments| fixture.ok("next", arguments)["id"].take();
    assert_eq!(id(json!({ "action": "advance" })), "volume:1");
    assert_eq!(id(json!({ "action": "redo", "step": "confirm_cast" })), "confirm_cast:3");
    let retried = json!({ "action": "advance", "step": "confirm_cast:3", "records": [] });
    assert_eq!([id(retried.clone()), id(retried)], ["present:3", "present:3"]);
    fixture.commit(4, json!({}));
    assert_eq!(id(json!({})), "volume:1");
    fixture.refused("workflow", "next", json!({ "action": "redo", "step": "threads" }));
    assert_mentions(&fixture.ok("status", json!({}))["todo"], "step=catch_up");
}

#[test]
fn one_call_declines_planning_and_one_brings_it_back() {
    let fixture = imported(3);
    let planning = |action| fixture.json("next", json!({ "action": action, "step": "planning" }));
    assert_mentions(&fixture.ok("next", json!({ "action": "advance" }))["instruction"], "planning");
    assert_eq!(planning("advance")["id"], "write:4");
    fixture.commit(4, json!({}));
    assert_eq!(fixture.ok("next", json!({}))["id"], "write:5");
    assert_eq!(
        column(&fixture.ok("status", json!({}))["todo"], "kind"),
        json!(["pending", "write"])
    );
    assert_eq!(planning("redo")["id"], "volume:1");
    fixture.ok("init", json!({ "workflow": "strict" }));
    assert_eq!(planning("advance")["error"]["code"], "workflow");
}

#[test]
fn a_book_that_becomes_strict_needs_the_plans_that_were_declined() {
    let fixture = imported(3);
    fixture.ok("next", json!({ "action": "advance", "step": "planning" }));
    fixture.commit(4, json!({}));
    let misses_outline = || {
        let review = fixture.ok("review", json!({ "chapter": 5, "text": "潮水涨了。" }));
        let replies = [review, fixture.ok("status", json!({}))];
        [("findings", "rule", "missing-outline"), ("todo", "kind", "outline")]
            .iter()
            .zip(replies)
            .map(|((list, field, wanted), reply)| {
                column(&reply[list], field).as_array().unwrap().contains(&json!(wanted))
            })
            .collect::<Vec<_>>()
    };
    assert_eq!(misses_outline(), [false, false]);
    fixture.ok("init", json!({ "workflow": "strict" }));
    assert_eq!(misses_outline(), [true, true]);
}

/// Chapter 1 has `deltas`, and the next 29 have no facts.
fn with_a_gap(deltas: Value) -> Fixture {
    let fixture = imported(30);
    fixture.ok("commit", json!({ "chapter": 1, "strand": "fire", "deltas": deltas }));
    fixture
}

#[test]
fn missing_records_become_no_finding_and_no_advice() {
    let fixture = with_a_gap(json!({
        "characters": [
            { "name": "沈砚", "patch": { "condition": "右手骨折", "role": "主角" } },
            { "name": "苏晚", "patch": { "role": "主要配角", "gain": ["青霜剑"] } },
        ],
        "foreshadowing": { "planted": [{ "name": "渡口的旧约", "type": "cheque", "plannedPayoff": 5 }] },
        "quantities": [{ "name": "灵石", "balance": 3 }],
    }));
    let brief = fixture.ok("context", json!({}));
    assert_eq!(segment(&brief, "plan"), "");
    assert!(!segment(&brief, "debts").contains("逾期"), "{brief}");
    assert_mentions(&brief["text"], "右手骨折（第1章）");
    assert_eq!(column(&fixture.ok("status", json!({}))["todo"], "kind")[1], "outline");
    let deltas = json!({ "quantities": [{ "name": "灵石", "change": -50 }] });
    let text = "沈砚右手握紧了竹篙。沈砚拔出青霜剑。";
    fixture.ok("next", json!({ "action": "advance", "step": "planning" }));
    let rules = column(
        &fixture.write(31, text, json!({ "strand": "quest", "deltas": deltas }))["findings"],
        "rule",
    );
    assert!(rules.as_array().unwrap().iter().all(|rule| rule == "length"), "{rules}");
}

#[test]
fn a_death_before_the_missing_records_still_warns() {
    let fixture = with_a_gap(patch("赵烈", json!({ "status": "dead" })));
    let committed = fixture.write(31, "赵烈说：“开船。”", json!({}));
    assert_eq!(
        [&committed["findings"][0]["rule"], &committed["findings"][0]["severity"]],
        ["absent-character", "warning"]
    );
    assert_eq!(fixture.card("赵烈", NOW)["status"], "dead");
}

#[test]
fn the_next_chapter_is_to_be_as_long_as_the_last_ones() {
    let fixture = Fixture::empty();
    let length = |at| if at > 5 { 1210 } else { 300 };
    paste(
        &fixture,
        &String::from_iter((1..=10).map(|at| format!("第{at}章\n{}。\n", "潮".repeat(length(at))))),
    );
    assert_mentions(&fixture.ok("context", json!({}))["text"], "目标约 1200 字");
}

#[test]
fn a_record_of_a_catch_up_must_name_its_chapter() {
    let fixture = imported(12);
    fixture.ok("next", json!({ "action": "redo", "step": "catch_up", "chapters": "1-3" }));
    fixture.refused(
        "invalid_arguments",
        "next",
        json!({ "action": "advance", "records": [{ "summary": "开船。" }] }),
    );
}
