//! The model-labelled passages of `tests/cases`, as floors that a change may not sink below.
//!
//! Run with `--nocapture` to see each miss and the figures.

use serde_json::{Value, json};

use crate::architecture::project;
use crate::fixture::Fixture;

const CONTINUITY: [&str; 6] =
    ["absent-character", "injury", "item-holder", "knowledge-leak", "rank", "trait"];

#[derive(Debug, Default)]
struct Score {
    slips: usize,
    caught: usize,
    clean: usize,
    false_alarms: usize,
    false_blocks: usize,
}

fn only(case: &Value, keys: &[&str], mut arguments: Value) -> Value {
    for key in keys.iter().filter(|key| case.get(key).is_some()) {
        arguments[key] = case[key].clone();
    }
    arguments["bookId"] = case["id"].clone();
    arguments
}

pub fn read_cases(files: &[&str]) -> Vec<Value> {
    let read = |file: &&str| {
        std::fs::read_to_string(project(&format!("tests/cases/{file}.jsonl"))).unwrap()
    };
    let lines: String = files.iter().map(read).collect();
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Makes the case's book, and reviews its passage.
pub fn review_case(fixture: &Fixture, case: &Value) -> Value {
    fixture.ok("init", only(case, &[], json!({ "language": case["lang"] })));
    fixture.ok("commit", only(case, &[], json!({ "chapter": 0, "deltas": case["canon"] })));
    if let Some(previous) = case.get("previous") {
        let chapter = json!({ "chapter": 1, "text": previous, "force": true });
        fixture.ok("commit", only(case, &["ending"], chapter));
    }
    fixture.ok("review", only(case, &["text", "pov", "deltas"], json!({})))
}

fn score(files: &[&str]) -> Score {
    let (fixture, mut score) = (Fixture::empty(), Score::default());
    for case in read_cases(files) {
        let review = review_case(&fixture, &case);
        let (rule, is_slip) = (case["rule"].as_str().unwrap(), case["expect"] == "flag");
        // A clean passage must be quiet under all six continuity rules, whose notes do not count.
        let is_continuity = rule == "all" || CONTINUITY.contains(&rule);
        let rules = if is_continuity && !is_slip { &CONTINUITY[..] } else { &[rule] };
        let findings = review["findings"].as_array().unwrap().iter();
        let alarms: Vec<_> = findings
            .filter(|finding| rules.contains(&finding["rule"].as_str().unwrap()))
            .filter(|finding| !is_continuity || finding["severity"] != "info")
            .collect();
        // A remark to the user is taken off the text, and its notice quotes it.
        let is_removed = rule == "planning-words" && review["notices"].to_string().contains('“');
        let is_flagged = !alarms.is_empty() || (is_slip && is_removed);
        if is_flagged != is_slip {
            println!("{}: expected {}: {}", case["id"], case["expect"], case["why"]);
        }
        if is_slip {
            score.slips += 1;
            score.caught += usize::from(is_flagged);
        } else {
            score.clean += 1;
            score.false_alarms += usize::from(is_flagged);
            score.false_blocks +=
                usize::from(alarms.iter().any(|alarm| alarm["severity"] == "error"));
        }
    }
    println!("{files:?}: {score:?}");
    score
}

#[track_caller]
fn assert_reaches(score: &Score, caught_percent: usize, false_percent: usize) {
    assert!(score.clean > 0 && score.caught * 100 >= score.slips * caught_percent, "{score:?}");
    assert!(score.false_alarms * 100 <= score.clean * false_percent, "{score:?}");
    assert_eq!(score.false_blocks, 0);
}

#[test]
fn slips_with_hard_near_misses() {
    assert_reaches(&score(&["continuity-1", "continuity-2", "continuity-3"]), 88, 5);
}

#[test]
fn slips_with_usual_near_misses() {
    assert_reaches(
        &score(&["continuity-4", "continuity-5", "continuity-6", "continuity-7", "continuity-8"]),
        88,
        3,
    );
}

#[test]
fn joins_and_what_was_not_declared() {
    assert_reaches(&score(&["chapters-1"]), 80, 3);
}

#[test]
fn whole_chapters_that_keep_to_their_canon() {
    assert_reaches(&score(&["clean-chapters"]), 0, 10);
}
