//! Books store the ids of waived findings, so a changed id voids an author's waiver.
//!
//! An id hashes the key of the finding's message, whom it is about, and what the rule identifies it by.

use std::fmt::Write;

use serde_json::{Value, json};
use webnoveld::rules::rules;

use super::{assert_snapshot, sample_library};
use crate::cases::{read_cases, review_case};
use crate::fixture::{Fixture, column};

fn ids(review: &Value) -> Value {
    column(&review["findings"], "id")
}

#[test]
fn the_keys_of_rules_messages() {
    let mut listed = String::new();
    for rule in rules() {
        let lines = rule.english.lines().filter(|line| line.starts_with(char::is_alphabetic));
        let keys: Vec<_> = lines.filter_map(|line| Some(line.split_once(" =")?.0)).collect();
        assert_ne!(keys, [""; 0], "{}", rule.name);
        writeln!(listed, "{}: {}", rule.name, keys.join(" ")).unwrap();
    }
    assert_snapshot("finding-keys", &listed);
}

#[test]
fn of_slips_in_passages() {
    let (fixture, mut listed) = (Fixture::empty(), String::new());
    let cases = read_cases(&["continuity-4", "chapters-1"]);
    for case in cases.iter().filter(|case| case["expect"] == "flag") {
        writeln!(listed, "{} {}", case["id"], ids(&review_case(&fixture, case))).unwrap();
    }
    assert_snapshot("finding-ids-passages", &listed);
}

#[test]
fn of_the_sample_book_and_of_an_outline() {
    let fixture = Fixture::at(sample_library("zh"));
    let mut listed = String::new();
    for chapter in 1..=8 {
        writeln!(listed, "{chapter} {}", ids(&fixture.ok("review", json!({ "chapter": chapter }))))
            .unwrap();
    }
    fixture.commit(9, crate::fixture::patch("柳三娘", json!({ "status": "dead" })));
    fixture.plan(10, "- 出场人物: 陶穗、柳三娘、宋檐儿\n柳三娘推门进来，笑着说话。");
    let analysis = fixture.ok("review", json!({ "chapter": 10, "plan": true }));
    writeln!(listed, "outline {}", ids(&analysis)).unwrap();
    assert_snapshot("finding-ids-sample", &listed);
}
