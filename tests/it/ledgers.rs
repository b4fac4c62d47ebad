//! What the ledgers answer, and how corrections to the past reach the present.

use serde_json::{Value, json};

use crate::fixture::{Fixture, NOW, assert_mentions, column, patch};

#[test]
fn a_correction_is_not_undone_by_a_later_copy_of_a_list() {
    let fixture = Fixture::new();
    fixture.commit(
        1,
        patch("沈砚", json!({ "items": ["玉佩"], "abilities": ["御剑"], "knows": ["井里有人"] })),
    );
    fixture.commit(
        2,
        patch(
            "沈砚",
            json!({ "items": ["玉佩", "青霜剑"], "abilities": ["御剑"], "knows": ["井里有人"] }),
        ),
    );
    fixture.ok("commit", json!({ "chapter": 1, "replaceFacts": true, "deltas": patch("沈砚", json!({ "items": ["铜镜"] })) }));
    let card = fixture.card("沈砚", NOW);
    assert_eq!(
        [&card["items"], &card["abilities"], &card["knows"]],
        [&json!(["铜镜", "青霜剑"]), &json!([]), &json!([])]
    );
}

#[test]
fn a_named_item_has_one_holder_and_a_common_one_many() {
    let fixture = Fixture::new();
    fixture.commit(1, patch("赵烈", json!({ "items": ["青霜剑", "火把"] })));
    assert_mentions(
        &fixture.commit(2, patch("沈砚", json!({ "items": ["青霜劍", "火把"] })))["notices"],
        "从赵烈转到沈砚",
    );
    fixture.commit(3, patch("沈砚", json!({ "items": [] })));
    assert_eq!(fixture.card("赵烈", 1)["items"], json!(["青霜剑", "火把"]));
    assert_eq!(fixture.card("赵烈", NOW)["items"], json!(["火把"]));

    let both = json!([{ "name": "沈砚", "patch": { "items": ["内门令"] } }, { "name": "赵烈", "patch": { "items": ["内门令"] } }]);
    fixture.commit(4, json!({ "characters": both }));
    assert_eq!(
        [fixture.card("沈砚", NOW)["items"].take(), fixture.card("赵烈", NOW)["items"].take()],
        [json!(["内门令"]), json!(["内门令"])]
    );
}

#[test]
fn a_paid_debt_stays_paid_and_a_later_planting_only_amends() {
    let fixture = Fixture::new();
    let plant = |due: u32| json!({ "foreshadowing": { "planted": [{ "name": "玉佩", "plannedPayoff": due }] } });
    let debt = |as_of: u32| {
        fixture.ok("query", json!({ "kind": "foreshadowing", "asOf": as_of }))["items"][0].take()
    };
    let urgent =
        |as_of: u32| fixture.ok("status", json!({ "asOf": as_of }))["todo"][0]["kind"].take();
    fixture.commit(1, plant(2));
    fixture.commit(2, json!({}));
    fixture.commit(3, plant(50));
    fixture.commit(4, json!({ "foreshadowing": { "paid": ["玉佩"] } }));
    fixture.commit(
        1,
        json!({ "foreshadowing": { "planted": [{ "name": "玉佩", "importance": "high" }] } }),
    );
    assert_eq!([urgent(1), urgent(2), urgent(3)], ["due-soon", "overdue", "outline"]);
    assert_eq!(
        [&debt(3)["plantedChapter"], &debt(3)["plannedPayoff"], &debt(3)["status"]],
        [&json!(1), &json!(50), &json!("planted")]
    );
    assert_eq!((&debt(4)["status"], &debt(4)["importance"]), (&json!("paid"), &json!("high")));
    assert_eq!(
        fixture.ok("query", json!({ "kind": "foreshadowing", "status": "open" }))["items"],
        json!([])
    );
    // It cannot be paid before it is planted.
    fixture.refused(
        "gate",
        "commit",
        json!({ "chapter": 0, "deltas": { "foreshadowing": { "paid": ["玉佩"] } } }),
    );
}

#[test]
fn an_identity_outlives_the_chapter_that_introduced_it() {
    let fixture = Fixture::new();
    fixture.commit(1, patch("温九", json!({ "role": "郎中" })));
    fixture.commit(2, patch("温九", json!({ "location": "药铺" })));
    fixture.ok("commit", json!({ "chapter": 1, "replaceFacts": true }));
    assert_eq!(
        (&fixture.card("温九", NOW)["role"], &fixture.card("温九", NOW)["location"]),
        (&json!(""), &json!("药铺"))
    );
    fixture.refused(
        "not_found",
        "query",
        json!({ "kind": "character", "name": "温九", "asOf": 1 }),
    );
    assert_mentions(
        &fixture.refused("not_found", "query", json!({ "kind": "character", "name": "温玖" })),
        "温九",
    );
}

#[test]
fn an_alias_that_was_given_up_no_longer_names_the_dead() {
    let fixture =
        Fixture::with_canon(patch("赵烈", json!({ "aliases": ["城主"], "status": "dead" })));
    let speech = json!({ "chapter": 2, "text": "城主说：“开门。”" });
    assert_eq!(fixture.ok("review", speech.clone())["passed"], false);
    fixture.commit(1, patch("赵烈", json!({ "lose": ["城主"] })));
    assert_eq!(fixture.ok("review", speech)["passed"], true);
}

#[test]
fn a_hidden_secret_is_in_no_reply_until_it_is_revealed() {
    let fixture = Fixture::with_canon(json!({
        "characters": [{ "name": "赵烈", "patch": { "secret": "城主是内奸" } }],
        "secrets": [{ "fact": "城主是内奸", "tells": ["城主 通敌"], "knownBy": ["赵烈"], "hidden": true, "revealAt": 2 }],
    }));
    fixture.ok("outline", json!({ "action": "write_chapter", "chapter": 1, "text": "赵烈进城。他不能说出城主早已通敌。" }));
    let outline = json!({ "action": "read", "scope": "chapter", "chapter": 1 });
    let used = json!({ "knowledge": [{ "who": "沈砚", "fact": "城主是内奸", "mode": "use" }] });
    let calls = [
        ("query", json!({ "kind": "knowledge" })),
        ("query", json!({ "kind": "character", "name": "赵烈" })),
        ("query", json!({ "kind": "chapter", "chapter": 0 })),
        ("context", json!({ "chapter": 1 })),
        ("outline", outline.clone()),
        ("review", json!({ "chapter": 1, "text": "雪。", "deltas": used })),
    ];
    let tells = |text: String| text.contains("内奸") || text.contains("通敌");
    for (tool, mut arguments) in calls {
        assert!(
            !tells(
                fixture.markdown(tool, arguments.clone())
                    + &fixture.ok(tool, arguments.clone()).to_string()
            ),
            "{arguments}"
        );
        arguments["spoilers"] = true.into();
        assert!(tells(fixture.markdown(tool, arguments)), "{tool}");
    }
    let covered = fixture.ok("outline", outline)["text"].take();
    fixture.refused(
        "invalid_arguments",
        "outline",
        json!({ "action": "write_chapter", "chapter": 1, "text": covered }),
    );

    fixture.commit(1, json!({}));
    fixture.commit(2, json!({}));
    assert_eq!(
        (&fixture.card("赵烈", NOW)["knows"], &fixture.card("赵烈", 1)["knows"]),
        (&json!(["城主是内奸"]), &json!([]))
    );
}

#[test]
fn knowledge_keeps_its_source() {
    let fixture = Fixture::with_canon(
        json!({ "characters": [{ "name": "沈砚", "patch": { "notKnows": ["井里有人"] } }] }),
    );
    let learn = json!({ "who": "沈砚", "fact": "井里有人。", "toldBy": "温九" });
    fixture.commit(1, json!({ "characters": [{ "name": "温九", "patch": { "knows": ["井里有人"] } }], "knowledge": [learn] }));
    let secret =
        fixture.ok("query", json!({ "kind": "knowledge", "fact": "井" }))["items"][0].take();
    assert_eq!(
        (column(&secret["knownBy"], "toldBy"), &secret["unknownTo"]),
        (json!(["温九", null]), &json!([]))
    );
    assert_eq!(fixture.card("沈砚", 0)["notKnows"], json!(["井里有人"]));
}

#[test]
fn pacing_is_silent_about_a_strand_that_the_book_never_used() {
    let fixture = Fixture::new();
    for chapter in 1..=11 {
        fixture.ok("commit", json!({ "chapter": chapter, "text": "雪。", "strand": "quest" }));
    }
    assert_eq!(fixture.ok("pacing", json!({}))["redLines"], json!(["已连续 11 章只有主线"]));
    fixture.ok("pacing", json!({ "action": "set_strand", "chapter": 1, "strand": "感情线" }));
    let report = fixture.ok("pacing", json!({}));
    assert_eq!(report["redLines"], json!(["已连续 10 章只有主线", "感情线已有 10 章没有出现"]));
    assert_eq!(column(&report["strands"], "share"), json!([91, 9, 0]));
    assert_eq!(fixture.ok("pacing", json!({ "asOf": 6 }))["redLines"], json!([]));
}

#[test]
fn lessons_and_the_style_baseline() {
    let fixture = Fixture::new();
    let learn = |title: &str, content: &str| {
        fixture.ok("memory", json!({ "action": "learn", "title": title, "content": content }))["id"]
            .take()
    };
    assert_eq!(
        [
            learn("对话", "少用感叹号"),
            learn("打斗", "先写地形，再写招式"),
            learn("对话", "不用感叹号")
        ],
        [1, 2, 1]
    );
    assert_eq!(
        column(
            &fixture.ok("memory", json!({ "action": "recall", "query": "怎么写地形" }))["items"],
            "id"
        ),
        json!([2])
    );
    assert!(fixture.markdown("context", json!({})).contains("不用感叹号"));
    fixture.ok("memory", json!({ "action": "forget", "id": 2 }));
    assert_eq!(learn("景物", "一段为限"), 3);

    fixture.refused("not_found", "memory", json!({ "action": "baseline" }));
    fixture.ok("commit", json!({ "chapter": 1, "text": "潮来。船都走了。" }));
    fixture.ok("memory", json!({ "action": "baseline" }));
    let stats = fixture.ok("memory", json!({ "action": "stats" }));
    assert_eq!((&stats["total"], &stats["baseline"]["sentenceLength"]), (&json!(2), &json!(3.0)));
}

#[test]
fn a_long_list_is_paged_without_loss() {
    let debts: Value = (0..128).map(|index| json!({ "name": format!("悬案{index}") })).collect();
    let fixture = Fixture::with_canon(json!({ "foreshadowing": { "planted": debts } }));
    let (mut names, mut cursor) = (Vec::new(), json!(0));
    while !cursor.is_null() {
        let arguments = json!({ "kind": "foreshadowing", "maxChars": 600, "cursor": cursor });
        assert!(fixture.markdown("query", arguments.clone()).chars().count() <= 600);
        let mut page = fixture.ok("query", arguments);
        names.extend(column(&page["items"], "name").as_array().unwrap().clone());
        cursor = page["cursor"].take();
    }
    assert_eq!(Value::from(names), column(&debts, "name"));
}

#[test]
fn several_changes_in_one_chapter_end_where_the_story_does() {
    let fixture = Fixture::new();
    let entry = |name: &str, patch: Value, evidence: Option<&str>| json!({ "name": name, "patch": patch, "evidence": evidence });
    let deltas = json!({
        "characters": [
            entry("温九", json!({ "status": "active", "items": ["药箱"] }), None),
            entry("温九", json!({ "status": "dead", "items": [] }), Some("黄昏")),
            entry("沈砚", json!({ "items": ["铜镜"] }), Some("黄昏")),
            entry("沈砚", json!({ "items": ["玉佩"] }), Some("清晨")),
        ],
        "quantities": [{ "name": "灵石", "balance": 100 }, { "name": "灵石", "change": -30, "evidence": "清晨" }],
        "timeline": [{ "time": "清晨", "event": "赶路" }, { "time": "黄昏", "event": "赶路" }],
    });
    let commit = json!({ "chapter": 1, "text": "清晨出发，黄昏遇伏。", "deltas": deltas });
    fixture.ok("commit", commit.clone());
    assert_eq!(fixture.ok("commit", commit)["changed"], false);
    let (doctor, lead) = (fixture.card("温九", NOW), fixture.card("沈砚", NOW));
    assert_eq!(
        [&doctor["status"], &doctor["items"], &lead["items"]],
        [&json!("dead"), &json!([]), &json!(["铜镜"])]
    );
    assert_eq!(lead["quantities"][0]["balance"], 70);
    assert_eq!(fixture.ok("query", json!({ "kind": "timeline" }))["total"], 2);
}

#[test]
fn a_new_name_much_like_an_old_one_is_pointed_out() {
    let fixture =
        Fixture::with_canon(patch("Mara Quill", json!({ "knows": ["何伯是苏棠的生父"] })));
    let notices =
        fixture.commit(1, patch("Mara", json!({ "knows": ["何伯是苏棠生父"] })))["notices"].take();
    assert_mentions(&notices, "Mara Quill");
    assert_mentions(&notices, "何伯是苏棠的生父");
}

#[test]
fn a_hidden_secret_without_tells_is_covered_in_other_words() {
    let fixture =
        Fixture::with_canon(json!({ "secrets": [{ "fact": "城主是内奸", "hidden": true }] }));
    fixture.ok("outline", json!({ "action": "write_master", "text": "城主设宴。内奸正是城主。" }));
    assert_eq!(
        fixture.ok("outline", json!({ "action": "read", "scope": "master" }))["text"],
        "城主设宴。▇▇▇"
    );
}

#[test]
fn someone_who_learns_a_secret_ends_the_chapter_knowing_it() {
    let fixture = Fixture::new();
    let mut deltas = patch("沈砚", json!({ "notKnows": ["井里有人"] }));
    deltas["knowledge"] =
        json!([{ "who": "沈砚", "fact": "井里有人", "witnessedBy": "亲眼", "evidence": "潮水" }]);
    fixture.commit(1, deltas);
    for list in ["notKnows", "knows", "notKnows"] {
        fixture.commit(2, patch("赵烈", json!({ list: ["井里有人"] })));
    }
    assert_eq!(
        [fixture.card("沈砚", NOW)["knows"].take(), fixture.card("赵烈", NOW)["knows"].take()],
        [json!(["井里有人"]), json!([])]
    );
}

#[test]
fn amending_a_chapter_keeps_its_other_items_and_the_order_of_its_events() {
    let fixture = Fixture::new();
    fixture.commit(
        1,
        json!({ "timeline": [{ "day": 1, "event": "出山" }, { "day": 2, "event": "渡河" }] }),
    );
    fixture.commit(1, json!({ "timeline": [{ "event": "出山", "location": "山门" }] }));
    assert_eq!(
        column(&fixture.ok("query", json!({ "kind": "timeline" }))["items"], "day"),
        json!([1, 2])
    );
    for change in [
        json!({ "items": ["玉佩", "铜镜"] }),
        json!({ "gain": ["青霜剑"] }),
        json!({ "lose": ["铜镜"] }),
    ] {
        fixture.commit(1, patch("沈砚", change));
    }
    assert_eq!(fixture.card("沈砚", NOW)["items"], json!(["玉佩", "青霜剑"]));
}

#[test]
fn an_entry_can_end_and_an_alias_pass_to_someone_else() {
    let fixture =
        Fixture::with_canon(patch("赵烈", json!({ "aliases": ["掌门"], "abilities": ["御剑"] })));
    let people = json!([
        { "name": "赵烈", "patch": { "lose": ["掌门", "御剑"] }, "evidence": "潮水" },
        { "name": "赵烈", "patch": { "abilities": ["御剑"] }, "evidence": "涨上来" },
        { "name": "沈砚", "patch": { "aliases": ["掌门"] } },
    ]);
    fixture.commit(1, json!({ "characters": people }));
    assert_eq!(
        [fixture.card("掌门", 0)["name"].take(), fixture.card("掌门", 1)["name"].take()],
        ["赵烈", "沈砚"]
    );
    assert_eq!(fixture.card("赵烈", NOW)["abilities"], json!(["御剑"]));
}

#[test]
fn a_long_running_balance_follows_changes_to_the_past() {
    let fixture = Fixture::new();
    let gain = |chapter, change| {
        fixture.commit(chapter, json!({ "quantities": [{ "name": "灵石", "change": change }] }))
    };
    let balance = |as_of: u32| fixture.card("沈砚", as_of)["quantities"][0]["balance"].as_f64();
    for chapter in 1..=9 {
        gain(chapter, 1);
        assert_eq!(balance(chapter), Some(chapter.into()));
    }
    gain(3, 101);
    assert_eq!([9, 6, 9].map(balance), [109.0, 106.0, 109.0].map(Some));
    fixture.revise(json!({ "action": "delete", "chapter": 3 }));
    assert_eq!(balance(8), Some(8.0));
}
