//! `next`, from an idea to the last chapter.

pub mod client;
mod gated;
mod planning;
mod strict;
mod suggestions;
mod trips;

use serde_json::{Value, json};
use webnoveld::library::Role;

use crate::fixture::{Fixture, assert_mentions};
use client::{Client, segment};

fn book(workflow: &str) -> Fixture {
    let fixture = Fixture::empty();
    fixture.ok("init", json!({ "bookId": "b", "title": "夜航", "workflow": workflow, "options": { "volume_chapters": 6 } }));
    fixture
}

/// A book that the client has taken as far as the step `id`.
fn book_at(workflow: &str, id: &str) -> (Fixture, Client) {
    let (mut fixture, mut client) = (book(workflow), Client::default());
    client.go_to(&mut fixture, id);
    (fixture, client)
}

fn current(fixture: &Fixture) -> Value {
    fixture.ok("next", json!({}))["id"].take()
}

fn finished(workflow: &str) -> String {
    let mut fixture = book(workflow);
    fixture.ok("init", json!({ "options": { "separate_reviewer": true } }));
    let tokens = [Role::Reviewer, Role::Writer, Role::Owner].map(|role| fixture.token(role)).into();
    let mut client = Client { dislikes: Some(3), tokens, ..Client::default() };
    client.finish(&mut fixture);
    let status = fixture.ok("status", json!({ "structure": "full" }));
    assert_eq!(status["chapters"], 12);
    let volumes = status["volumes"].as_array().unwrap().iter();
    assert!(
        volumes
            .map(|volume| (volume["written"].clone(), volume["archived"].clone()))
            .eq([6, 6].map(|count| (json!(count), json!(true))))
    );
    assert_eq!(current(&fixture), "done");
    fixture.assert_sound();
    client.taken.join(" ")
}

#[test]
fn a_light_book_is_finished_by_following_next() {
    assert_eq!(
        regex::Regex::new(r"write:(\d+) commit:\d+")
            .unwrap()
            .replace_all(&finished("light"), "chapter:$1"),
        "premise scale settings:世界观 settings:力量体系 settings:金手指 settings:主角卡 cast style roadmap \
         volume:1 outlines:1 outlines:2 outlines:3 outlines:4 outlines:5 chapter:1 chapter:2 chapter:3 chapter:4 \
         outlines:6 chapter:5 chapter:6 close_volume:1 \
         volume:2 outlines:7 outlines:8 outlines:9 outlines:10 outlines:11 chapter:7 chapter:8 chapter:9 chapter:10 \
         report:1-10 outlines:12 chapter:11 chapter:12 close_volume:2 final:1-12"
    );
}

#[test]
fn a_gated_book_is_finished_by_following_next() {
    let taken = finished("gated");
    assert!(taken.contains(
        "write:2 review:2 commit:2 write:3 review:3 revise:3 review:3 revise:3 review:3 decide:3 commit:3 write:4"
    ), "{taken}");
}

#[test]
fn a_strict_book_is_finished_by_following_next() {
    let taken = finished("strict");
    for run in [
        "ground_rules approve:rules premise approve:spec scale",
        "cast style approve:canon roadmap volume:1 approve:outline outlines:1",
        "outlines:5 approve:chapter write:1 review:1 commit:1 write:2",
        "volume:2 approve:outline outlines:7",
    ] {
        assert!(taken.contains(run), "{run} is not in {taken}");
    }
}

#[test]
fn a_long_book_has_parts_and_goes_on_past_its_end_when_told() {
    let (mut fixture, mut client) = book_at("light", "scale");
    fixture.ok(
        "init",
        json!({ "targetWords": 600_000, "targetChapters": 4, "options": { "volume_chapters": 2 } }),
    );
    client.finish(&mut fixture);
    let taken = client.taken.join(" ");
    assert!(taken.contains("commit:2 close_volume:1 close_part:1 part:2 volume:2"), "{taken}");
    fixture.ok("init", json!({ "targetChapters": 5 }));
    client.finish(&mut fixture);
    assert_eq!(client.taken.last().unwrap(), "final:5-5");
}

#[test]
fn a_book_under_way_is_not_sent_back_to_its_premise() {
    let fixture = Fixture::new();
    assert_eq!(current(&fixture), "premise");
    fixture.commit(1, json!({}));
    for step in ["volume:1", "outlines:2"] {
        let skip = json!({ "action": "advance", "step": step });
        assert_ne!(fixture.ok("next", skip.clone())["id"], step);
        let chain = fixture.chain();
        fixture.ok("next", skip);
        assert_eq!(fixture.chain(), chain, "a retry skips nothing more");
    }
    assert_eq!(current(&fixture), "write:2");
    fixture.refused("workflow", "next", json!({ "action": "advance" }));
    fixture.revise(json!({ "action": "insert", "chapter": 1 }));
    assert_eq!(current(&fixture), "write:1");
}

#[test]
fn a_refused_commit_comes_back_with_its_text_and_findings() {
    let fixture = Fixture::new();
    fixture.commit(1, crate::fixture::patch("赵烈", json!({ "status": "dead" })));
    fixture.refused("gate", "commit", json!({ "chapter": 2, "text": "赵烈说：“走吧。”" }));
    let step = fixture.ok("next", json!({}));
    assert_eq!(
        (&step["id"], &step["call"]["tool"]),
        (&json!("revise:2"), &json!("webnovel_commit"))
    );
    assert!(segment(&step, "subject").contains("赵烈说：“走吧。”"));
    assert!(segment(&step, "findings").contains("absent-character"));
}

#[test]
fn each_step_names_its_model_and_repeats_its_cacheable_part() {
    let (mut fixture, mut client) = book_at("gated", "write:1");
    for (kind, hint) in [("write", "premium"), ("review", "standard"), ("commit", "cheap")] {
        let lasting = |step: Value| -> Vec<Value> {
            assert_eq!(step["modelHint"], hint);
            assert_mentions(&step["instruction"], step["call"]["tool"].as_str().unwrap());
            let segments = step["segments"].as_array().unwrap().iter();
            segments.take_while(|segment| segment["cacheable"] == true).cloned().collect()
        };
        let chapter = fixture.ok("status", json!({}))["nextChapter"].as_u64().unwrap();
        let first = lasting(client.go_to(&mut fixture, &format!("{kind}:{chapter}")));
        assert!(first.len() >= 2);
        assert_eq!(first, lasting(client.go_to(&mut fixture, &format!("{kind}:{}", chapter + 1))));
    }
}

#[test]
fn a_commit_refused_for_its_deltas_needs_no_new_text() {
    let (fixture, _) = book_at("light", "write:2");
    let deltas = json!({ "foreshadowing": { "paid": ["从没埋过的信"] } });
    fixture.refused(
        "gate",
        "commit",
        json!({ "chapter": 2, "text": "天亮了。", "deltas": deltas }),
    );
    let step = fixture.ok("next", json!({}));
    assert_eq!(
        (&step["id"], &step["call"]["arguments"]["useDraft"]),
        (&json!("commit:2"), &json!(true))
    );
    assert_mentions(&step["instruction"], "unknown-debt");
}

#[test]
fn outlines_that_are_skipped_early_are_asked_for_when_they_are_needed() {
    let (fixture, _) = book_at("light", "outlines:6");
    assert_eq!(fixture.ok("next", json!({ "action": "advance" }))["id"], "write:5");
    fixture.write(5, "天亮了。", json!({}));
    assert_eq!(current(&fixture), "outlines:6");
}
