//! `asOf`, `pov` and `range` are honoured or refused wherever they could keep something back.

use serde_json::{Value, json};

use crate::fixture::{Fixture, QUERY_KINDS, assert_mentions, column};

const LATER: &str = "枯井";

/// 赵烈 is only in chapter 1, and [`LATER`] only in chapter 2.
fn book() -> Fixture {
    let fixture = Fixture::new();
    for (chapter, who, place) in [(1, "赵烈", "渡口"), (2, "沈砚", LATER)] {
        let deltas = json!({
            "characters": [{ "name": who, "patch": { "location": place, "knows": [format!("{place}有人")] } }],
            "timeline": [{ "event": place }],
        });
        fixture.write(
            chapter,
            &format!("{who}到了{place}。"),
            json!({ "title": place, "deltas": deltas }),
        );
    }
    fixture
}

#[test]
fn no_call_as_of_a_chapter_shows_a_later_one() {
    let fixture = book();
    let mut calls: Vec<_> =
        crate::isolation::calls().into_iter().map(|(tool, given, _)| (tool, given)).collect();
    calls.retain(|(tool, given)| {
        !["init", "doctor", "books"].contains(tool) && given["action"] != "import"
    });
    calls.extend([
        ("context", json!({ "chapter": 3 })),
        ("history", json!({ "action": "revisions", "chapter": 2, "revision": 1 })),
        ("history", json!({ "action": "diff", "chapter": 2 })),
    ]);
    for (tool, mut arguments) in calls {
        arguments["asOf"] = 1.into();
        let reply = fixture.json(tool, arguments.clone());
        let tells_no_story = ["craft", "outline", "memory", "pacing"].contains(&tool);
        let is_ignored = !tells_no_story && reply["notices"].to_string().contains("asOf");
        assert!(!is_ignored && !reply.to_string().contains(LATER), "{tool} {arguments}: {reply}");
    }
    assert_mentions(
        &fixture.refused("invalid_arguments", "next", json!({ "asOf": 1 }))["error"],
        "asOf",
    );
    let earlier = json!({ "action": "revisions", "chapter": 1, "revision": 1, "asOf": 1 });
    assert_mentions(&fixture.ok("history", earlier)["text"], "渡口");
    fixture.ok("context", json!({ "chapter": 2, "asOf": 1 }));
}

#[test]
fn a_query_keeps_to_its_viewpoint_and_its_chapters() {
    let fixture = book();
    let query = |kind: &str, (name, value): &(&str, Value)| {
        fixture.json("query", json!({ "kind": kind, *name: value }))
    };
    let limits = [("pov", json!("赵烈")), ("range", json!("1")), ("chapter", json!(1))];
    for kind in QUERY_KINDS {
        for limit in &limits {
            let reply = query(kind, limit).to_string();
            assert!(
                !reply.contains(LATER) && !reply.contains("已忽略"),
                "{kind} {limit:?}: {reply}"
            );
        }
    }
    for limit in &limits {
        assert_eq!(column(&query("timeline", limit)["items"], "event"), json!(["渡口"]));
    }
    assert_eq!(column(&query("knowledge", &limits[0])["items"], "fact"), json!(["渡口有人"]));
    assert_eq!(column(&query("chapter", &limits[0])["items"], "title"), json!(["渡口"]));
    assert_eq!(query("character", &limits[0])["error"]["code"], "invalid_arguments");
}
