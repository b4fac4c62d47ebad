//! Interviews, cards, and the plans that have a structure.

use std::fs;

use serde_json::{Value, json};

use super::client::segment;
use super::current;
use crate::fixture::{Fixture, NOW, assert_mentions, patch};

fn design(fixture: &Fixture, name: &str, card: Value) -> Value {
    fixture.ok("outline", json!({ "action": "write_card", "name": name, "card": card }))
}

#[test]
fn each_mode_is_an_interview_that_records_nothing() {
    let fixture = Fixture::new();
    fixture.setting("故事规格", "渡船少年查案。");
    let (before, chain) = (current(&fixture), fixture.chain());
    for (mode, action) in [
        ("premise", "write_setting"),
        ("world", "write_setting"),
        ("characters", "write_card"),
        ("outline", "write_master"),
        ("style", "write_style"),
    ] {
        let step = fixture.ok("next", json!({ "mode": mode }));
        assert_eq!(step["call"]["arguments"]["action"], action);
        assert_mentions(&step["segments"], "渡船少年查案");
        for rule in ["one-question", "propose", "read-first", "honest"] {
            assert!(
                segment(&step, "guide").contains(&format!("[[author.{rule}]]")),
                "{mode} {rule}"
            );
        }
    }
    assert_eq!((current(&fixture), fixture.chain()), (before, chain));
}

#[test]
fn what_is_settled_comes_in_full_by_relevance_and_the_rest_as_titles() {
    let fixture = Fixture::with_canon(
        json!({ "secrets": [{ "fact": "城主是内奸", "hidden": true, "revealAt": 50 }] }),
    );
    for number in 10..50 {
        fixture.setting(
            &format!("地方{number}"),
            &format!("{}末尾{number}。", "山高水长。".repeat(100)),
        );
    }
    fixture.setting("青云宗", "宗门在地方47以北。城主是内奸。");
    let arguments = json!({ "mode": "world", "name": "青云宗" });
    let step = fixture.ok("next", arguments.clone());
    assert!(segment(&step, "subject").contains("地方47以北") && !step.to_string().contains("内奸"));
    let (settled, titles) = (segment(&step, "settled"), segment(&step, "titles"));
    assert!(settled.find("末尾47").unwrap() < settled.find("末尾10").unwrap());
    for number in 10..50 {
        assert_ne!(
            settled.contains(&format!("末尾{number}")),
            titles.contains(&format!("地方{number}"))
        );
    }
    assert!(fixture.markdown("next", arguments).chars().count() < 8600);
}

#[test]
fn a_design_never_touches_where_the_story_has_taken_somebody() {
    let fixture = Fixture::new();
    fixture.commit(1, patch("温九", json!({ "realm": "炼气", "desire": "发财", "traits": { "age": "十六" }, "goal": "过江" })));
    let later = json!({ "status": "dead", "realm": "金丹", "gain": ["玉佩"], "aliases": ["九爷"], "traits": { "age": "三十" }, "goal": "报仇" });
    fixture.commit(2, patch("温九", later));
    fixture.revise(json!({ "action": "lock", "range": "1-2" }));
    let (mut start, mut end) = (fixture.card("温九", 1), fixture.card("温九", NOW));

    // The whole card, read and sent back with one field changed.
    (start["desire"], end["desire"]) = (json!("回家"), json!("回家"));
    assert_mentions(&design(&fixture, "九爷", end.clone())["notices"], "status");
    assert_eq!((fixture.card("温九", 1), fixture.card("温九", NOW)), (start, end));
    fixture.refused(
        "not_found",
        "query",
        json!({ "kind": "character", "name": "温九", "asOf": 0 }),
    );

    assert_mentions(
        &design(&fixture, "温九", json!({ "goal": "买船" }))["notices"],
        "后文又有变化",
    );
    assert_eq!(
        [1, 2].map(|chapter| fixture.card("温九", chapter)["goal"].take()),
        ["买船", "报仇"]
    );
    design(&fixture, "苏晚", json!({ "fear": "火", "location": "江北" }));
    assert_eq!(fixture.card("苏晚", 0)["location"], "江北");
    fixture.assert_sound();
}

#[test]
fn a_chapter_is_told_its_place_on_the_board_and_nothing_later() {
    let fixture = Fixture::new();
    let board = json!({
        "start": "师父失踪", "promise": "找到师父", "turns": [{ "chapter": 2, "event": "沈砚丢了船" }],
        "midpoint": { "chapter": 3, "event": "旧信现身" }, "payoffs": ["船的下落"], "mysteries": ["谁写的信"],
    });
    fixture.ok(
        "outline",
        json!({ "action": "write_volume", "volume": 1, "chapterRange": "1-9", "board": board }),
    );
    fixture.ok("outline", json!({ "action": "write_volume", "volume": 1, "board": { "climax": { "chapter": 7, "event": "火烧渡口" } } }));
    let plan = |chapter: u32| {
        segment(&fixture.ok("context", json!({ "chapter": chapter })), "plan").to_owned()
    };
    let texts = ["师父失踪", "找到师父", "丢了船", "旧信现身", "火烧渡口", "船的下落", "谁写的信"];
    let told =
        |chapter| texts.into_iter().filter(|text| plan(chapter).contains(text)).collect::<Vec<_>>();
    assert_eq!(told(1), ["师父失踪", "找到师父"]);
    assert_eq!(told(3), ["找到师父", "旧信现身"]);
    assert_eq!(told(9), ["找到师父", "船的下落", "谁写的信"]);
    assert!(plan(5).contains("再过 2 章到高潮"));

    fixture.plan(3, "过江");
    fixture.revise(json!({ "action": "insert", "chapter": 3 }));
    fixture.revise(json!({ "action": "rename", "name": "沈砚", "to": "陆青" }));
    let stored = fixture.ok("outline", json!({ "action": "read", "scope": "volume", "volume": 1 }))
        ["division"]["board"]
        .take();
    assert_eq!(stored["turns"], json!([{ "event": "陆青丢了船", "chapter": 2 }]));
    assert_eq!([&stored["midpoint"]["chapter"], &stored["climax"]["chapter"]], [4, 8]);
}

#[test]
fn the_style_guide_keeps_its_fields_through_a_hand_edit() {
    let fixture = Fixture::new();
    let write = |style| {
        fixture.ok("outline", json!({ "action": "write_style", "style": style }))["style"].take()
    };
    write(json!({ "tone": "冷", "avoid": ["成语", "破折号"] }));
    let path = fixture.path("设定集/文风.md");
    fs::write(
        &path,
        fs::read_to_string(&path).unwrap().replace("冷", "又冷又硬").replace('\n', "\r\n"),
    )
    .unwrap();
    let style = write(json!({ "dialogue": "少用引语" }));
    assert_eq!(
        [&style["tone"], &style["dialogue"], &style["avoid"][1]],
        ["又冷又硬", "少用引语", "破折号"]
    );
    assert!(segment(&fixture.ok("context", json!({})), "style").contains("少用引语"));
}

#[test]
fn the_guides_own_example_reads_as_a_whole_contract() {
    for title in ["夜航", "Night Passage"] {
        let fixture = Fixture::empty();
        fixture.ok("init", json!({ "title": title }));
        let slice =
            fixture.ok("craft", json!({ "action": "get", "id": "outline.contract" }))["text"]
                .take();
        let example: Vec<_> =
            slice.as_str().unwrap().lines().filter(|line| line.starts_with("- ")).collect();
        let saved = fixture.ok(
            "outline",
            json!({ "action": "write_chapter", "chapter": 1, "text": example.join("\n") }),
        );
        let clauses = saved["contract"].as_object().unwrap();
        assert_eq!(clauses.len(), 13);
        assert!(
            clauses.values().all(|clause| !clause.is_null() && *clause != json!([])),
            "{clauses:?}"
        );
    }
}

#[test]
fn the_spec_does_not_tell_a_chapter_how_the_book_ends() {
    let fixture = Fixture::new();
    fixture.setting("故事规格", "## 沈砚\n沈砚最后葬身寒潭。");
    fixture.setting("创作准则", "不写梦境。");
    fixture.plan(1, "沈砚来到寒潭。");
    let brief = fixture.markdown("context", json!({}));
    assert!(brief.contains("不写梦境") && !brief.contains("葬身"), "{brief}");
}

#[test]
fn every_brief_has_the_rules_of_the_world() {
    let fixture = Fixture::new();
    fixture.setting("世界观", "## 规矩\n信须在鸡鸣前送到。\n## 日常\n一碗面三文钱。");
    fixture.plan(1, "沈砚上船。");
    let brief = fixture.markdown("context", json!({ "chapter": 1 }));
    assert!(brief.contains("鸡鸣前") && !brief.contains("三文钱"), "{brief}");
}

#[test]
fn an_unfinished_spec_says_why_when_it_is_saved() {
    let fixture = Fixture::empty();
    fixture.refused("invalid_arguments", "init", json!({ "logline": "A ferryman's last night." }));
    fixture.ok("init", json!({ "title": "Salt", "workflow": "strict" }));
    let spec =
        json!({ "action": "write_setting", "name": "story-spec", "text": "## Core\nA debt." });
    assert_mentions(&fixture.ok("outline", spec)["notices"], "Checklist");
}
