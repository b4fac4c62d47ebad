//! An import is no way around a book's gate.

use serde_json::{Value, json};
use webnoveld::library::Role;
use webnoveld::manuscript::Format;

use super::{contents, export, import_file, note, paste};
use crate::desk::{Desk, assert_mentions, column};

const BATCH: &str = "第1章 渡\n船开了。\n番外 酒\n他醉了。\n第2章 雨\n下雨了。";

fn as_writer(workflow: &str) -> Desk {
    let mut desk = Desk::new();
    desk.ok("init", json!({ "workflow": workflow, "options": { "separate_reviewer": true } }));
    desk.caller = desk.token(Role::Writer);
    desk
}

#[test]
fn a_writer_s_chapters_wait_as_drafts() {
    for workflow in ["gated", "strict"] {
        let desk = as_writer(workflow);
        let report = paste(&desk, BATCH);
        assert_eq!((&report["added"], &report["held"]), (&json!(0), &json!(3)));
        assert_mentions(&report["notices"], "只存为草稿");
        assert_eq!(desk.ok("status", json!({}))["chapters"], 0);
        assert!(desk.exported("b").is_err());
        assert_eq!(
            (&desk.text(2)["draft"], &desk.text(2)["text"]),
            (&json!(true), &json!("下雨了。"))
        );
        for chapter in [json!(1), json!("番外")] {
            desk.refused("workflow", "commit", json!({ "chapter": chapter }));
        }
        let chain = desk.chain();
        paste(&desk, BATCH);
        assert_eq!(desk.chain(), chain);
        desk.assert_sound();
    }
}

#[test]
fn a_held_chapter_goes_to_a_reviewer_and_replaces_no_draft() {
    let mut desk = as_writer("gated");
    paste(&desk, BATCH);
    let step = desk.ok("next", json!({}));
    assert_eq!((&step["id"], &step["waiting"]), (&json!("review:1"), &json!(true)));
    paste(&desk, "第2章 雪\n下雪了。");
    assert_eq!(desk.text(2)["text"], "下雨了。");
    assert_mentions(&note(&desk, "导入-未归类"), "下雪了。");
    desk.caller = desk.token(Role::Owner);
    desk.ok("commit", json!({ "chapter": 1, "force": true }));
    assert_eq!(contents(&desk, "b"), json!([[1, "渡", "船开了。"]]));
}

#[test]
fn the_facts_of_a_held_chapter_are_noted_and_not_recorded() {
    let source = Desk::new();
    let deltas = json!({ "characters": [{ "name": "阿禾", "location": "闸口" }] });
    source.write(1, "阿禾到了闸口。", json!({ "summary": "到闸口", "deltas": deltas }));
    let desk = as_writer("gated");
    let people = || desk.ok("query", json!({ "kind": "characters" }));
    let before = people();
    assert_eq!(import_file(&desk, "b", "b.json", export(&source, "b", Format::Json))["held"], 1);
    assert_eq!(people(), before);
    let note: Value = note(&desk, "导入-未归类");
    for kept in ["阿禾", "到闸口"] {
        assert_mentions(&note, kept);
    }
}

#[test]
fn the_owner_s_import_commits_and_so_does_a_writer_s_in_a_light_book() {
    let mut gated = as_writer("strict");
    paste(&gated, BATCH);
    gated.caller = gated.token(Role::Owner);
    for desk in [gated, as_writer("light")] {
        assert_eq!(paste(&desk, BATCH)["added"], 3);
        assert_eq!(column(&contents(&desk, "b"), 0), json!([1, "番外", 2]));
        assert_ne!(desk.text(1)["draft"], true);
        desk.assert_sound();
    }
}
