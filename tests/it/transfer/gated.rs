//! An import is no way around a book's gate.

use serde_json::{Value, json};
use webnoveld::library::Role;
use webnoveld::manuscript::Format;

use super::{contents, export, import_file, note, paste};
use crate::fixture::{Fixture, assert_mentions, column};

const BATCH: &str = "第1章 渡\n船开了。\n番外 酒\n他醉了。\n第2章 雨\n下雨了。";

fn as_writer(workflow: &str) -> Fixture {
    let mut fixture = Fixture::new();
    fixture.ok("init", json!({ "workflow": workflow, "options": { "separate_reviewer": true } }));
    fixture.caller = fixture.token(Role::Writer);
    fixture
}

#[test]
fn a_writer_s_chapters_wait_as_drafts() {
    for workflow in ["gated", "strict"] {
        let fixture = as_writer(workflow);
        let report = paste(&fixture, BATCH);
        assert_eq!((&report["added"], &report["held"]), (&json!(0), &json!(3)));
        assert_mentions(&report["notices"], "只存为草稿");
        assert_eq!(fixture.ok("status", json!({}))["chapters"], 0);
        assert!(fixture.exported("b").is_err());
        assert_eq!(
            (&fixture.text(2)["draft"], &fixture.text(2)["text"]),
            (&json!(true), &json!("下雨了。"))
        );
        for chapter in [json!(1), json!("番外")] {
            fixture.refused("workflow", "commit", json!({ "chapter": chapter }));
        }
        let chain = fixture.chain();
        paste(&fixture, BATCH);
        assert_eq!(fixture.chain(), chain);
        fixture.assert_sound();
    }
}

#[test]
fn a_held_chapter_goes_to_a_reviewer_and_replaces_no_draft() {
    let mut fixture = as_writer("gated");
    paste(&fixture, BATCH);
    let step = fixture.ok("next", json!({}));
    assert_eq!((&step["id"], &step["waiting"]), (&json!("review:1"), &json!(true)));
    paste(&fixture, "第2章 雪\n下雪了。");
    assert_eq!(fixture.text(2)["text"], "下雨了。");
    assert_mentions(&note(&fixture, "导入-未归类"), "下雪了。");
    fixture.caller = fixture.token(Role::Owner);
    fixture.ok("commit", json!({ "chapter": 1, "force": true }));
    assert_eq!(contents(&fixture, "b"), json!([[1, "渡", "船开了。"]]));
}

#[test]
fn the_facts_of_a_held_chapter_are_noted_and_not_recorded() {
    let source = Fixture::new();
    let deltas = json!({ "characters": [{ "name": "阿禾", "location": "闸口" }] });
    source.write(1, "阿禾到了闸口。", json!({ "summary": "到闸口", "deltas": deltas }));
    let fixture = as_writer("gated");
    let people = || fixture.ok("query", json!({ "kind": "characters" }));
    let before = people();
    assert_eq!(import_file(&fixture, "b", "b.json", export(&source, "b", Format::Json))["held"], 1);
    assert_eq!(people(), before);
    let note: Value = note(&fixture, "导入-未归类");
    for kept in ["阿禾", "到闸口"] {
        assert_mentions(&note, kept);
    }
}

#[test]
fn the_owner_s_import_commits_and_so_does_a_writer_s_in_a_light_book() {
    let mut gated = as_writer("strict");
    paste(&gated, BATCH);
    gated.caller = gated.token(Role::Owner);
    for fixture in [gated, as_writer("light")] {
        assert_eq!(paste(&fixture, BATCH)["added"], 3);
        assert_eq!(column(&contents(&fixture, "b"), 0), json!([1, "番外", 2]));
        assert_ne!(fixture.text(1)["draft"], true);
        fixture.assert_sound();
    }
}
