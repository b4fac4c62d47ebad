//! Renaming, merging and replacing words.

use serde_json::json;

use super::serial;
use crate::fixture::{Fixture, NOW, column, patch};

#[test]
fn a_rename_reaches_ledgers_prose_and_outlines_and_spares_longer_names() {
    let fixture = Fixture::with_canon(
        json!({ "characters": ["王林", "王林生"], "secrets": [{ "fact": "王林是太子", "tells": ["王林 太子"] }] }),
    );
    let death = json!({ "name": "王林", "patch": { "status": "dead" }, "evidence": "王林倒下了" });
    fixture.write(
        1,
        "王林生看着，王林倒下了。",
        json!({ "title": "王林之死", "deltas": { "characters": [death] } }),
    );
    fixture.ok(
        "outline",
        json!({ "action": "write_chapter", "chapter": 2, "text": "王林生安葬王林" }),
    );
    fixture.write(2, "王林说：“走。”", json!({ "force": true }));

    fixture.revise(json!({ "action": "rename", "name": "王林", "to": "陆青崖" }));
    assert_eq!(
        (fixture.text(1)["text"].take(), fixture.outline(2)),
        (json!("王林生看着，陆青崖倒下了。"), json!("王林生安葬陆青崖"))
    );
    assert_eq!(
        (
            fixture.card("陆青崖", NOW)["status"].take(),
            fixture.items("knowledge")[0]["fact"].take()
        ),
        (json!("dead"), json!("陆青崖是太子"))
    );
    assert_eq!(fixture.files("正文")[0], "第0001章-陆青崖之死.md");
    // The evidence is still found, and the waiver still holds.
    assert_eq!(fixture.ok("review", json!({ "chapters": "1-2" }))["passed"], true);
    fixture.refused(
        "conflict",
        "revise",
        json!({ "action": "rename", "name": "陆青崖", "to": "王林生" }),
    );
    fixture.refused(
        "not_found",
        "revise",
        json!({ "action": "rename", "name": "王林", "to": "王五" }),
    );
    fixture.assert_sound();
}

#[test]
fn a_rename_gives_no_hidden_secret_away() {
    let fixture = Fixture::with_canon(
        json!({ "characters": ["沈砚"], "secrets": [{ "fact": "沈砚是皇子", "hidden": true }] }),
    );
    let preview =
        fixture.markdown("revise", json!({ "action": "rename", "name": "沈砚", "to": "陆舟" }));
    assert!(preview.contains("沈砚 → 陆舟") && !preview.contains("皇子"), "{preview}");
    fixture.ok("outline", json!({ "action": "write_master", "text": "沈砚是皇子。" }));
    fixture.revise(json!({ "action": "rename", "name": "沈砚", "to": "陆舟" }));
    assert!(
        !fixture
            .markdown("history", json!({ "action": "diff", "scope": "master" }))
            .contains("皇子")
    );
}

#[test]
fn a_rename_to_a_name_that_the_prose_has_already_has_impact() {
    let fixture = Fixture::new();
    fixture.commit(1, patch("赵烈", json!({ "status": "dead" })));
    fixture.write(2, "温九说：“走。”", json!({}));
    let impact =
        fixture.revise(json!({ "action": "rename", "name": "赵烈", "to": "温九" }))["impact"]
            .take();
    assert_eq!(column(&impact, "rule"), json!(["absent-character"]));
}

#[test]
fn a_first_name_is_renamed_with_its_owner_and_a_shared_surname_is_not() {
    let fixture = Fixture::empty();
    fixture.ok("init", json!({ "bookId": "b", "title": "Tides" }));
    fixture.write(
        1,
        "Mara Voss left. Mara's brother Edric Voss stayed in Maratea.",
        json!({ "deltas": { "characters": ["Mara Voss", "Edric Voss"] } }),
    );
    fixture.revise(json!({ "action": "rename", "name": "mara voss", "to": "Lena Hart" }));
    assert_eq!(
        fixture.text(1)["text"],
        "Lena Hart left. Lena's brother Edric Voss stayed in Maratea."
    );
}

#[test]
fn a_merge_joins_two_cards_and_finds_what_that_contradicts() {
    let fixture = Fixture::new();
    fixture.commit(1, patch("赵烈", json!({ "status": "dead" })));
    fixture.write(2, "黑衣客说：“走。”", json!({ "pov": "黑衣客", "deltas": patch("黑衣客", json!({ "items": ["听潮铃"], "relationships": [{ "name": "赵烈" }] })) }));
    let impact =
        fixture.revise(json!({ "action": "merge", "name": "黑衣客", "to": "赵烈" }))["impact"]
            .take();
    let card = fixture.card("黑衣客", NOW);
    assert_eq!(
        json!([card["name"], card["aliases"], card["items"], card["relationships"]]),
        json!(["赵烈", ["黑衣客"], ["听潮铃"], []])
    );
    assert_eq!(
        (column(&impact, "rule"), fixture.items("chapter")[1]["pov"].take()),
        (json!(["absent-character"]), json!("赵烈"))
    );
    fixture.revise(json!({ "action": "undo" }));
    assert_eq!(
        (fixture.card("黑衣客", NOW)["name"].take(), fixture.todo("impact").len()),
        (json!("黑衣客"), 0)
    );
    fixture.assert_sound();
}

#[test]
fn a_bulk_replacement_keeps_to_its_range_and_never_empties_a_chapter() {
    let fixture = serial();
    fixture
        .revise(json!({ "action": "replace_all", "find": "到了", "replace": "", "range": "2-3" }));
    assert_eq!(
        [1, 2].map(|number| fixture.text(number)["text"].take()),
        ["沈砚到了甲地。", "沈砚乙地。"]
    );
    let replace = |find: &str, range: &str| json!({ "action": "replace_all", "find": find, "replace": " ", "range": range });
    fixture.refused("invalid_arguments", "revise", replace("沈砚乙地", "all"));
    fixture.refused("invalid_arguments", "revise", replace("地", "2-"));
    fixture.refused("invalid_arguments", "revise", replace("", "2"));
    fixture.revise(replace("。", "1"));
    fixture.assert_sound();
}

#[test]
fn a_rename_lists_the_forms_of_address_that_it_leaves() {
    let fixture =
        Fixture::with_canon(json!({ "characters": [{ "name": "孙德福" }, { "name": "孙二娘" }] }));
    fixture.write(1, "孙德福开了门。“孙伯早。”孙二娘说。", json!({}));
    fixture.write(2, "孙伯不在，老孙出门了。", json!({}));
    let rename = json!({ "action": "rename", "name": "孙德福", "to": "李安" });
    for reply in [fixture.ok("revise", rename.clone()), fixture.revise(rename)] {
        let effects =
            reply["effects"].as_array().unwrap().iter().filter_map(|effect| effect.as_str());
        let left: Vec<_> = effects.filter(|effect| effect.starts_with("未改")).collect();
        assert_eq!(left, ["未改：“孙伯” ×2，见第 1-2 章。", "未改：“老孙” ×1，见第 2 章。"]);
    }
}
