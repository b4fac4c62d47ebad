//! The calls that replies suggest work as they are given, in a library of several books.

use std::collections::BTreeSet;

use regex::Regex;
use serde_json::{Value, json};

use crate::fixture::{Fixture, copy};

/// What only the model can supply, so that a suggested write is refused for want of it.
const CONTENT: [&str; 3] = ["text", "summary", "name"];

/// The book `b`, beside one in another language that calls mean by default.
fn library(language: &str) -> Fixture {
    let (fixture, other) = (Fixture::empty(), if language == "en" { "zh-Hans" } else { "en" });
    fixture.ok("init", json!({ "bookId": "a", "language": other }));
    fixture.ok("init", json!({ "bookId": "b", "language": language }));
    fixture.ok("books", json!({ "action": "use", "bookId": "a" }));
    fixture
}

fn on_book(fixture: &Fixture, tool: &str, mut arguments: Value) -> String {
    arguments["bookId"] = "b".into();
    fixture.markdown(tool, arguments)
}

/// Each as its tool and its arguments in JSON.
fn suggested(reply: &str) -> Vec<(String, String)> {
    let pair = r#" ([a-zA-Z]+)=("[^"]*"|[\w-]+(?:[.,][0-9a-z][\w-]*)*)"#;
    let call = Regex::new(&format!(r"webnovel_([a-z]+)(?: (\{{.*?\}})`|(?:{pair})*)")).unwrap();
    let pair = Regex::new(pair).unwrap();
    let calls = call.captures_iter(reply).map(|found| {
        let pairs = pair
            .captures_iter(&found[0])
            .map(|pair| (pair[1].to_owned(), pair[2].trim_matches('"').into()));
        let spelled = Value::Object(pairs.collect()).to_string();
        (found[1].to_owned(), found.get(2).map_or(spelled, |object| object.as_str().to_owned()))
    });
    calls.collect()
}

#[test]
fn every_step_that_may_be_skipped_is_skipped_by_the_call_that_it_gives() {
    for language in ["en", "zh-Hans", "zh-Hant", "ja"] {
        let (fixture, mut skipped) = (library(language), BTreeSet::new());
        loop {
            let calls = suggested(&on_book(&fixture, "next", json!({})));
            let Some((tool, skip)) = calls.iter().find(|(_, given)| given.contains("\"step\""))
            else {
                break;
            };
            assert!(skipped.insert(skip.clone()), "{skip} changed nothing");
            assert_eq!(fixture.ok(tool, serde_json::from_str(skip).unwrap())["bookId"], "b");
        }
        assert_eq!(fixture.ok("next", json!({ "bookId": "b" }))["id"], "write:1");
    }
}

#[test]
fn so_does_every_call_in_a_brief_a_to_do_list_or_a_refusal() {
    for (language, lead, extra, line) in [
        ("en", "Mara Voss", "Extra 1, the Ferry", "Mara Voss rowed across the river. "),
        ("zh-Hans", "沈砚", "番外 一", "沈砚撑船过了河。"),
    ] {
        let (fixture, long) = (library(language), line.repeat(60));
        let debts: Vec<_> = (0..30)
            .map(|debt| json!({ "name": format!("{debt}{line}"), "plannedPayoff": 2 }))
            .collect();
        let deltas = json!({
            "protagonist": { "name": lead, "knows": [line] },
            "foreshadowing": { "planted": debts },
        });
        let mut calls = BTreeSet::new();
        for (tool, arguments) in [
            ("status", json!({})),
            ("outline", json!({ "action": "write_style", "style": { "tone": long } })),
            ("outline", json!({ "action": "write_setting", "name": lead, "text": long })),
            ("commit", json!({ "chapter": 1, "text": long, "deltas": deltas })),
            ("commit", json!({ "chapter": extra, "text": long })),
            (
                "commit",
                json!({ "chapter": 2, "text": long, "deltas": { "foreshadowing": { "paid": ["x"] } } }),
            ),
            ("outline", json!({ "action": "write_text", "chapter": extra, "text": line })),
            ("outline", json!({ "action": "write_chapter", "chapter": 2, "text": long })),
            ("init", json!({ "workflow": "gated" })),
            ("commit", json!({ "chapter": extra, "useDraft": true, "baseRevision": 1 })),
            ("status", json!({})),
            ("context", json!({ "maxChars": 2500 })),
            ("context", json!({ "maxChars": 2500, "chapter": extra })),
            ("query", json!({ "kind": "setting", "name": "x" })),
            ("history", json!({ "action": "revisions", "chapter": 1, "record": 99 })),
        ] {
            calls.extend(suggested(&on_book(&fixture, tool, arguments)));
        }
        assert!(
            calls.len() > 15 && calls.iter().any(|(_, given)| given.contains(extra)),
            "{calls:?}"
        );
        for (tool, given) in calls {
            let arguments: Value = serde_json::from_str(&given).unwrap();
            assert_eq!(arguments["bookId"], "b", "{tool} {given}");
            // A tool's bare name is no call.
            if arguments.as_object().unwrap().len() == 1 {
                continue;
            }
            let root = tempfile::tempdir().unwrap();
            copy(&fixture.root.path().join("default"), root.path());
            let error = Fixture::at(root).json(&tool, arguments)["error"].take();
            let message = error["message"].as_str().unwrap_or_default();
            let wants_content =
                CONTENT.iter().any(|name| message.contains(name)) && given.contains("write_");
            // A commit is for the gate to judge.
            let is_judged = tool == "commit" && error["code"] != "invalid_arguments";
            assert!(error.is_null() || wants_content || is_judged, "{tool} {given}: {error}");
        }
    }
}
