//! Arguments as models really send them.

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::fixture::{Fixture, NOW, assert_mentions, column, patch};

#[test]
fn a_clean_call_gets_no_notice() {
    let fixture = Fixture::new();
    fixture.commit(1, json!({ "foreshadowing": { "planted": [{ "name": "玉佩" }] } }));
    let deltas = json!({
        "protagonist": { "condition": "", "power": { "realm": "筑基" }, "goldenFinger": { "name": "剑心" } },
        "foreshadowing": { "paid": ["玉佩"] },
    });
    let reply = fixture.ok("commit", json!({ "chapter": 2, "text": "雪。", "strand": "quest+fire", "title": null, "deltas": deltas }));
    assert_eq!(reply["notices"], json!([]));
    assert_eq!(fixture.card("沈砚", NOW)["goldenFinger"], json!({ "name": "剑心" }));
}

#[test]
fn values_of_another_type_are_converted_and_named() {
    let fixture = Fixture::new();
    for (chapter, number) in
        [(json!("1"), 1), (json!(2.0), 2), (json!("第三章"), 3), (json!("４"), 4)]
    {
        let reply = fixture.ok("commit", json!({ "chapter": chapter, "text": "雪。" }));
        assert_eq!(reply["chapter"], number);
        assert_mentions(&reply["notices"][0], "chapter");
    }
    let deltas = patch("沈砚", json!({ "traits": { "age": 19 } })).to_string();
    fixture
        .ok("commit", json!({ "chapter": 9, "text": "雪。", "force": "true", "deltas": deltas }));
    assert_eq!(fixture.card("沈砚", NOW)["traits"]["age"], "19");
}

#[test]
fn one_for_many_and_names_as_keys() {
    let fixture = Fixture::new();
    let reply = fixture.commit(
        1,
        json!({
            "timeline": { "event": "出山" },
            "characters": { "沈砚": { "aliases": "阿砚", "relationships": { "赵烈": "师徒" } }, "赵烈": { "items": [{ "name": "青霜剑" }] } },
            "foreshadowing": { "planted": ["玉佩"] },
        }),
    );
    assert_mentions(&reply["notices"], "deltas.timeline");
    assert_eq!(
        fixture.card("阿砚", NOW)["relationships"],
        json!([{ "name": "赵烈", "dynamic": "师徒", "level": null }])
    );
    assert_eq!(fixture.card("赵烈", NOW)["items"], json!(["青霜剑"]));
    assert_eq!(
        column(&fixture.ok("query", json!({ "kind": "timeline" }))["items"], "event"),
        json!(["出山"])
    );
}

#[test]
fn misplaced_keys_are_moved_and_named() {
    let realms = [
        json!({ "deltas": { "characters": [{ "name": "沈砚", "realm": "金丹" }] } }),
        json!({ "deltas": { "protagonist": { "power.realm": "金丹" } } }),
        json!({ "deltas": patch("沈砚", json!({ "power.realm": "金丹" })) }),
        json!({ "deltas": { "facts": patch("沈砚", json!({ "realm": "金丹" })) } }),
        json!({ "deltas": { "deltas": patch("沈砚", json!({ "realm": "金丹" })) } }),
        json!({ "extracted": { "deltas": patch("沈砚", json!({ "境界": "金丹" })) } }),
        json!({ "deltas": { "charcters": [{ "Name": "沈砚", "changes": { "rank": "金丹" } }] } }),
        patch("沈砚", json!({ "realm": "金丹", "evidence": "雪" })),
    ];
    for mut arguments in realms {
        let fixture = Fixture::new();
        (arguments["chapter"], arguments["text"]) = (json!(1), json!("雪。"));
        assert_ne!(fixture.ok("commit", arguments.clone())["notices"], json!([]), "{arguments}");
        assert_eq!(fixture.card("沈砚", NOW)["realm"], "金丹", "{arguments}");
    }

    let fixture = Fixture::new();
    let reply = fixture.commit(
        1,
        json!({ "summary": "出山", "strand": "主线", "protagonist": { "title": "少主" } }),
    );
    assert_mentions(&reply["notices"], "deltas.summary");
    let chapter = fixture.ok("query", json!({ "kind": "chapter", "chapter": 1 }));
    assert_eq!(
        [&chapter["summary"], &chapter["strands"], &chapter["title"]],
        [&json!("出山"), &json!(["quest"]), &NOW]
    );
    assert_eq!(fixture.card("沈砚", NOW)["title"], "少主");
    let people = json!([{ "title": "掌门", "name": "赵烈" }, { "character": "温九", "patch": { "title": "郎中" } }]);
    fixture.commit(2, json!({ "characters": people }));
    assert_eq!(
        [fixture.card("赵烈", NOW)["title"].take(), fixture.card("温九", NOW)["title"].take()],
        ["掌门", "郎中"]
    );
}

#[test]
fn other_words_for_keys_and_values() {
    for word in ["死亡", "Deceased", "ＤＥＡＤ", "戰死"] {
        let fixture =
            Fixture::with_canon(patch("赵烈", json!({ "status": word, "stats": { "力": 9 } })));
        let card = fixture.card("赵烈", NOW);
        assert_eq!((&card["status"], &card["stats"]), (&json!("dead"), &json!({ "力": 9 })));
    }
    let fixture = Fixture::with_canon(
        json!({ "foreshadowing": { "planted": [{ "name": "玉佩", "dueChapter": "第60章", "layer": "跨部" }] } }),
    );
    let debt = fixture.ok("query", json!({ "kind": "伏笔" }))["items"][0].take();
    assert_eq!((&debt["plannedPayoff"], &debt["layer"]), (&json!(60), &json!("cross_part")));
}

#[test]
fn blanks_from_a_template_erase_nothing() {
    let fixture = Fixture::with_canon(patch(
        "沈砚",
        json!({ "realm": "筑基", "goal": "复仇", "aliases": ["阿砚"] }),
    ));
    let reply = fixture
        .commit(1, patch("沈砚", json!({ "realm": "", "goal": "", "aliases": [], "voice": {} })));
    assert_mentions(&reply["notices"], "patch.realm");
    let card = fixture.card("沈砚", NOW);
    assert_eq!(
        [&card["realm"], &card["goal"], &card["aliases"]],
        [&json!("筑基"), &json!("复仇"), &json!(["阿砚"])]
    );
}

#[test]
fn names_resolve_and_pronouns_do_not() {
    let fixture = Fixture::new();
    for (name, place) in [("沈砚（主角）", "渡口"), ("沈硯", "山门")] {
        fixture.commit(1, patch(name, json!({ "location": place })));
        assert_eq!(fixture.card("沈砚", NOW)["location"], place);
    }
    assert_eq!(fixture.ok("query", json!({ "kind": "character" }))["total"], 2);
    let error = fixture.refused(
        "invalid_arguments",
        "commit",
        json!({ "chapter": 1, "deltas": patch("他", json!({})) }),
    );
    assert_mentions(&error["error"], "deltas.characters[0].name");
}

#[test]
fn everything_wrong_is_refused_at_once_with_its_path() {
    let fixture = Fixture::new();
    let before = fixture.chain();
    let deltas = json!({ "characters": [{ "name": "沈砚" }, { "patch": { "status": "asleep" } }], "weather": "雪" });
    let error = fixture.refused(
        "invalid_arguments",
        "commit",
        json!({ "chapter": -1, "text": "雪。", "force": "maybe", "deltas": deltas }),
    );
    for path in [
        "chapter",
        "force",
        "deltas.characters[1].name",
        "deltas.characters[1].patch.status",
        "deltas.weather",
    ] {
        assert_mentions(&error["error"]["message"], path);
    }
    let twice =
        json!({ "chapter": 1, "text": "雪。", "summary": "甲", "deltas": { "summary": "乙" } });
    assert_mentions(&fixture.refused("invalid_arguments", "commit", twice)["error"], "两次");
    assert_eq!(fixture.chain(), before);
}

#[test]
fn a_missing_choice_or_a_malformed_range_is_never_widened() {
    let fixture = Fixture::new();
    assert_mentions(
        &fixture.refused("invalid_arguments", "outline", json!({ "action": "read" })),
        "part_summary",
    );
    assert_mentions(
        &fixture.refused("invalid_arguments", "review", json!({ "chapters": "1-" })),
        "1-14,247",
    );
    fixture.refused(
        "invalid_arguments",
        "outline",
        json!({ "action": "write_volume", "volume": 1, "chapterRange": "9-2" }),
    );
    fixture.refused("invalid_arguments", "commit", json!({ "chapter": "第三张", "text": "雪。" }));
}

#[test]
fn an_argument_that_the_action_has_no_use_for_is_named() {
    let reply = Fixture::new().ok(
        "outline",
        json!({ "action": "write_master", "text": "总纲", "hook": "雪", "asOf": 3 }),
    );
    assert_mentions(&reply["notices"], "hook");
    assert_mentions(&reply["notices"], "asOf");
}

#[test]
fn limits_are_refused_and_change_nothing() {
    let fixture = Fixture::new();
    let before = fixture.chain();
    fixture.refused("limit", "commit", json!({ "chapter": 1, "text": "雪".repeat(200_001) }));
    let deep = (0..20).fold(json!(1), |inner, _| json!({ "a": inner }));
    for deltas in [patch("沈砚", deep.clone()), patch("沈砚", deep).to_string().into()] {
        assert_mentions(
            &fixture.refused(
                "invalid_arguments",
                "commit",
                json!({ "chapter": 0, "deltas": deltas }),
            ),
            "16",
        );
    }
    let events =
        |count| (0..count).map(|day| json!({ "event": format!("事{day}") })).collect::<Value>();
    assert_mentions(
        &fixture.refused(
            "invalid_arguments",
            "commit",
            json!({ "chapter": 0, "deltas": { "timeline": events(5001) } }),
        ),
        "5000",
    );
    let deltas = json!({ "timeline": events(5000), "terms": [{ "name": "渡口" }] });
    fixture.refused("limit", "commit", json!({ "chapter": 1, "text": "雪。", "deltas": deltas }));
    assert_eq!(fixture.chain(), before);
    assert_eq!(
        fixture.ok("commit", json!({ "chapter": 1, "text": "雪".repeat(200_000) }))["words"],
        200_000
    );
}

fn any_value() -> impl Strategy<Value = Value> {
    let key = "deltas|characters|name|patch|status|items|power|power\\.realm|facts|timeline|paid|chapter|text|kind|\
        action|scope|asOf|hook|waive|evidence|knowledge|who|fact|maxChars|cursor|options|retract|\\PC{0,3}";
    let word = "沈砚|dead|read|list|chapter|character|write_text|learn|第一章|楔子|1-2|\\{\"a\":1\\}|\\[|\\PC{0,4}";
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        (-2..4_i64).prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        word.prop_map(Value::from),
    ];
    let object = move |inner| prop::collection::vec((key, inner), 0..5).prop_map(Value::from_iter);
    let nested = leaf.prop_recursive(4, 30, 4, move |inner| {
        prop_oneof![prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from), object(inner)]
    });
    object(nested.boxed())
}

#[test]
fn no_arguments_make_a_tool_fail_from_within() {
    let fixture = Fixture::new();
    let tools = prop::sample::select(
        &[
            "commit", "commit", "review", "query", "outline", "context", "status", "memory",
            "pacing",
        ][..],
    );
    proptest!(crate::model::fuzzing(600), |(tool in tools, mut arguments in any_value(), chapter in 0..2)| {
        if tool == "commit" {
            arguments["chapter"] = json!(chapter);
        }
        let reply = fixture.json(tool, arguments);
        let code = reply["error"]["code"].as_str().unwrap_or_default();
        prop_assert!(!["internal", "cache", "storage"].contains(&code), "{reply}");
        prop_assert!(!reply.to_string().contains("无法读取"), "{reply}");
    });
    assert_eq!(fixture.ok("doctor", json!({}))["ok"], true);
}

#[test]
fn a_key_is_not_moved_to_where_it_would_mean_something_else() {
    let fixture = Fixture::new();
    for deltas in [
        json!({ "foreshadowing": [{ "name": "谁割了缆绳" }] }),
        json!({ "items": ["账本"] }),
        json!({ "status": "dead" }),
    ] {
        fixture.refused(
            "invalid_arguments",
            "commit",
            json!({ "chapter": 1, "text": "雪。", "deltas": deltas }),
        );
    }
}

#[test]
fn other_ways_to_say_what_the_gate_depends_on() {
    let fixture = Fixture::with_canon(json!({
        "world": { "powerSystem": "炼气→筑基 -> 金丹", "factions": [{ "name": "青云宗", "description": "剑修" }] },
        "characters": [{ "name": "赵烈", "items": "青霜剑、火把", "condition": "断臂" }],
    }));
    let world = fixture.ok("query", json!({ "kind": "world" }))["world"].take();
    assert_eq!(
        (&world["powerSystem"], &world["factions"]),
        (&json!(["炼气", "筑基", "金丹"]), &json!(["青云宗: 剑修"]))
    );
    fixture.commit(
        1,
        patch(
            "赵烈",
            json!({ "alive": false, "condition": "无", "newItems": ["玉佩"], "lost": ["火把"] }),
        ),
    );
    let card = fixture.card("赵烈", NOW);
    assert_eq!(
        [&card["status"], &card["condition"], &card["items"]],
        [&json!("dead"), &json!(""), &json!(["青霜剑", "玉佩"])]
    );
}
