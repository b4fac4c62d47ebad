//! Each tool's replies on the sample books, in Markdown and in JSON.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde_json::{Value, json};

use super::{assert_snapshot, sample_library, without_clock};
use crate::fixture::{Fixture, QUERY_KINDS};

/// The words in which the calls to the two books differ.
struct Sample {
    language: &'static str,
    lead: &'static str,
    friend: &'static str,
    old_name: &'static str,
    new_name: &'static str,
    thing: &'static str,
    /// The friend dies in the first text, and speaks in the second.
    death: &'static str,
    slip: &'static str,
    manuscript: &'static str,
}

const CHINESE: Sample = Sample {
    language: "zh",
    lead: "陶穗",
    friend: "柳三娘",
    old_name: "宋檐",
    new_name: "宋椽",
    thing: "乌木戥",
    death: "陶穗赶到面摊时，灶火已经凉了。柳三娘死在灶边，手里还攥着一把葱。",
    slip: "陶穗推开门。柳三娘笑着说：“回来了？面还热着。”",
    manuscript: "第十章 过闸\n\n船过了闸。\n\n第十一章 府城\n\n城门还没有开。\n",
};

const ENGLISH: Sample = Sample {
    language: "en",
    lead: "Ida Pell",
    friend: "Hanne Dray",
    old_name: "Emmet Rook",
    new_name: "Emmet Crane",
    thing: "Long Tom",
    death: "The stove was cold when Ida Pell came in. Hanne Dray had died in her chair.",
    slip: "Ida Pell opened the door. \"Supper is waiting,\" Hanne Dray said.",
    manuscript: "Chapter 10: The Lock\n\nThe boat went through.\n\nChapter 11: Town\n\nThe gate was shut.\n",
};

fn reads(sample: &Sample) -> Vec<(&'static str, Value)> {
    let Sample { lead, thing, .. } = sample;
    let mut calls = vec![
        ("books", json!({ "action": "list" })),
        ("books", json!({ "action": "privacy" })),
        ("status", json!({})),
        ("status", json!({ "asOf": 3, "structure": "full" })),
        ("status", json!({ "bookId": "bb" })),
        ("next", json!({})),
        ("next", json!({ "mode": "characters", "name": lead })),
        ("context", json!({})),
        ("outline", json!({ "action": "list" })),
        ("outline", json!({ "action": "read", "scope": "volume", "volume": 1 })),
        ("outline", json!({ "action": "read", "scope": "chapter", "chapter": 2 })),
        ("review", json!({ "chapters": "all" })),
        ("review", json!({ "chapter": 9, "plan": true })),
        ("query", json!({ "kind": "character", "name": lead, "asOf": 4 })),
        ("query", json!({ "kind": "chapter", "chapter": 2 })),
        ("query", json!({ "kind": "search", "query": thing, "limit": 3 })),
        ("pacing", json!({})),
        ("craft", json!({ "action": "sections" })),
        ("craft", json!({ "action": "check" })),
        ("history", json!({ "action": "log", "limit": 5 })),
        ("history", json!({ "action": "revisions", "chapter": 5 })),
        ("history", json!({ "action": "diff", "chapter": 5 })),
        ("history", json!({ "action": "digest", "chapter": 5 })),
        ("doctor", json!({})),
    ];
    calls.extend(QUERY_KINDS.map(|kind| ("query", json!({ "kind": kind }))));
    calls
}

fn writes(sample: &Sample) -> Vec<(&'static str, Value)> {
    let Sample { lead, friend, old_name, new_name, death, slip, manuscript, .. } = sample;
    let dies = json!({ "characters": [{ "name": friend, "patch": { "status": "dead" } }] });
    vec![
        ("init", json!({ "chapterWords": 900 })),
        ("memory", json!({ "action": "learn", "title": lead, "content": death })),
        ("memory", json!({ "action": "recall", "query": lead })),
        ("memory", json!({ "action": "stats" })),
        ("pacing", json!({ "action": "set_strand", "chapter": 2, "strand": "fire" })),
        ("outline", json!({ "action": "write_chapter", "chapter": 12, "text": death })),
        ("review", json!({ "chapter": 3, "deltas": dies })),
        ("commit", json!({ "chapter": "9", "text": death, "summary": death, "deltas": dies })),
        ("review", json!({ "chapter": 10, "text": slip })),
        ("commit", json!({ "chapter": 10, "text": slip })),
        ("commit", json!({ "chapter": 10, "hook": { "strength": "vast" }, "baseRevision": "x" })),
        ("next", json!({})),
        ("outline", json!({ "action": "discard_draft", "chapter": 10 })),
        ("revise", json!({ "action": "insert", "chapter": 3 })),
        ("revise", json!({ "action": "delete", "chapter": 2 })),
        ("revise", json!({ "action": "rename", "name": old_name, "to": new_name })),
        ("revise", json!({ "action": "undo" })),
        ("transfer", json!({ "action": "import", "text": manuscript })),
        ("transfer", json!({ "action": "pending" })),
        ("next", json!({ "action": "redo", "step": "audit", "chapters": "1-3" })),
        ("doctor", json!({ "action": "rebuild" })),
        ("books", json!({ "action": "fork", "to": "c", "asOf": 4 })),
    ]
}

fn assert_replies(sample: &Sample) {
    // A write can be made only once, so each form of reply has a library of its own.
    let [markdown, json] = [(); 2].map(|()| Fixture::at(sample_library(sample.language)));
    let mut transcripts = BTreeMap::<_, String>::new();
    for (tool, arguments) in reads(sample).into_iter().chain(writes(sample)) {
        writeln!(
            transcripts.entry(tool).or_default(),
            "=== {arguments}\n\n{}\n\n{:#}\n",
            markdown.markdown(tool, arguments.clone()),
            json.json(tool, arguments.clone())
        )
        .unwrap();
    }
    assert_eq!(transcripts.len(), 16);
    for (tool, transcript) in transcripts {
        assert_snapshot(&format!("{}-{tool}", sample.language), &without_clock(&transcript));
    }
}

#[test]
fn in_chinese() {
    assert_replies(&CHINESE);
}

#[test]
fn in_english() {
    assert_replies(&ENGLISH);
}
