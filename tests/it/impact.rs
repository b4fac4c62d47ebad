//! What a change to an early chapter does to the later ones.

use serde_json::{Value, json};

use crate::fixture::{Fixture, NOW, assert_mentions, column, patch};

const SPEECH: &str = "趙烈說：“走吧。”";

fn dead() -> Value {
    patch("赵烈", json!({ "status": "dead" }))
}

/// 赵烈 speaks in chapters 2 and 4.
fn talkative() -> Fixture {
    let fixture = Fixture::new();
    for (number, text) in (1..).zip(["雪下了一夜。", SPEECH, "沈砚说：“好。”", "赵烈道：“到了。”"])
    {
        fixture.write(number, text, json!({}));
    }
    fixture
}

#[test]
fn a_change_lands_and_lists_what_it_contradicts_as_review_said_it_would() {
    let (fixture, change) = (talkative(), json!({ "chapter": 1, "deltas": dead() }));
    let (chain, foreseen) = (fixture.chain(), fixture.ok("review", change.clone()));
    assert_eq!(
        (&foreseen["passed"], fixture.chain(), fixture.todo("impact").len()),
        (&json!(true), chain, 0)
    );
    assert_eq!(fixture.card("赵烈", NOW)["status"], "active");

    let impact = fixture.ok("commit", change.clone())["impact"].take();
    assert_eq!((column(&impact, "chapter"), &impact[0]["quote"]), (json!([2, 4]), &json!(SPEECH)));
    assert_eq!(impact, foreseen["impact"]);
    assert_eq!(fixture.ok("commit", change)["impact"], json!([]));
}

#[test]
fn it_stays_on_the_list_until_it_is_fixed_or_waived() {
    let mut fixture = talkative();
    let impact = fixture.ok("commit", json!({ "chapter": 0, "deltas": dead() }))["impact"].take();
    fixture.restart();
    std::fs::remove_dir_all(fixture.path(".webnovel/cache")).unwrap();
    assert_eq!(fixture.todo("impact").len(), 2);
    fixture.write(2, "沈砚說：“走吧。”", json!({ "baseRevision": 1 }));
    assert_eq!(fixture.todo("impact").len(), 1);
    fixture.ok(
        "commit",
        json!({ "chapter": 4, "waive": [{ "id": impact[1]["id"], "reason": "鬼魂" }] }),
    );
    assert_eq!(fixture.todo("impact").len(), 0);
}

#[test]
fn a_rewrite_in_which_the_master_lives_clears_the_list_and_every_later_chapter() {
    let fixture = talkative();
    let mut death = dead();
    death["characters"][0]["evidence"] = "赵烈死了".into();
    fixture.write(1, "雪下了一夜。赵烈死了。", json!({ "deltas": death }));
    assert_eq!(fixture.todo("impact").len(), 2);
    fixture.write(1, "雪下了一夜。天终于亮了。", json!({}));
    assert_eq!(
        (fixture.todo("impact").len(), fixture.card("赵烈", 4)["status"].take()),
        (0, json!("active"))
    );
}

#[test]
fn a_waiver_for_a_range_settles_it_and_its_withdrawal_has_impact() {
    let fixture = talkative();
    let id =
        fixture.ok("commit", json!({ "chapter": 1, "deltas": dead() }))["impact"][0]["id"].take();
    fixture.ok(
        "commit",
        json!({ "chapter": 2, "waive": [{ "id": id, "reason": "鬼魂", "untilChapter": 9 }] }),
    );
    assert_eq!(fixture.todo("impact").len(), 0);
    assert_eq!(
        column(
            &fixture.ok("commit", json!({ "chapter": 2, "unwaive": [id] }))["impact"],
            "chapter"
        ),
        json!([4])
    );
}

#[test]
fn a_debt_may_lose_its_planting_or_its_payoff() {
    let fixture = Fixture::new();
    let planting =
        json!({ "foreshadowing": { "planted": [{ "name": "玉佩", "plannedPayoff": 3 }] } });
    fixture.commit(1, planting.clone());
    fixture.commit(2, json!({ "foreshadowing": { "paid": ["玉佩"] } }));
    let status =
        || fixture.ok("query", json!({ "kind": "foreshadowing" }))["items"][0]["status"].take();
    assert_eq!(
        (fixture.commit(1, planting.clone())["impact"].take(), status()),
        (json!([]), json!("paid"))
    );

    let [foreseen, impact] = ["review", "commit"].map(|tool| {
        fixture.ok(tool, json!({ "chapter": 1, "replaceFacts": true }))["impact"].take()
    });
    assert_eq!(foreseen, impact);
    assert_eq!(
        (column(&impact, "rule"), column(&impact, "chapter")),
        (json!(["unknown-debt"]), json!([2]))
    );
    fixture.commit(1, planting);
    assert_eq!(fixture.todo("impact").len(), 0);

    let reopen =
        || fixture.ok("commit", json!({ "chapter": 2, "replaceFacts": true }))["impact"].take();
    assert_eq!(
        (column(&reopen(), "rule"), fixture.todo("impact").len()),
        (json!(["debt-reopened"]), 1)
    );
    fixture.commit(2, json!({ "foreshadowing": { "paid": ["玉佩"] } }));
    assert_eq!(fixture.todo("impact").len(), 0);
    fixture.ok(
        "commit",
        json!({ "chapter": 1, "waive": [{ "id": reopen()[0]["id"], "reason": "留到下一部" }] }),
    );
    assert_eq!(fixture.todo("impact").len(), 0);
}

#[test]
fn knowledge_may_lose_its_source() {
    let fixture = Fixture::with_canon(
        json!({ "characters": ["沈砚"], "secrets": [{ "fact": "城主是内奸", "tells": ["城主 内奸"] }] }),
    );
    fixture.commit(
        1,
        json!({ "knowledge": [{ "who": "沈砚", "fact": "城主是内奸", "witnessedBy": "亲眼" }] }),
    );
    fixture.commit(
        2,
        json!({ "knowledge": [{ "who": "沈砚", "fact": "城主是内奸", "mode": "use" }] }),
    );
    fixture.write(3, "沈砚说：“城主是内奸。”", json!({}));
    let impact = fixture.revise(json!({ "action": "delete", "chapter": 1 }))["impact"].take();
    assert_eq!(column(&impact, "rule"), json!(["unlearned-knowledge", "knowledge-leak"]));
    assert_eq!(column(&impact, "chapter"), json!([1, 2]));
}

#[test]
fn every_kind_of_fact_reaches_the_chapters_that_rest_on_it() {
    let quantity = |figures: Value| json!({ "quantities": [figures] });
    for (rule, change, text, deltas) in [
        (
            "injury",
            patch("沈砚", json!({ "condition": "右手被废" })),
            "沈砚右手握紧了剑。",
            json!({}),
        ),
        (
            "injury",
            patch("沈砚", json!({ "condition": "右手被废" })),
            "我右手握紧了剑。",
            json!({}),
        ),
        (
            "item-holder",
            patch("赵烈", json!({ "items": ["青霜剑"] })),
            "沈砚拔出青霜剑。",
            json!({}),
        ),
        (
            "trait",
            patch("沈砚", json!({ "traits": { "eyes": "黑色" } })),
            "沈砚的眼睛是蓝色的。",
            json!({}),
        ),
        ("unexplained-return", dead(), "雪停了。", patch("赵烈", json!({ "status": "active" }))),
        (
            "day-order",
            json!({ "timeline": [{ "day": 9 }] }),
            "雪停了。",
            json!({ "timeline": [{ "day": 3 }] }),
        ),
        (
            "quantity",
            quantity(json!({ "name": "灵石", "balance": 5 })),
            "雪停了。",
            quantity(json!({ "name": "灵石", "change": -9 })),
        ),
    ] {
        let fixture = Fixture::new();
        fixture.commit(1, json!({}));
        fixture.write(2, text, json!({ "deltas": deltas, "pov": "沈砚" }));
        assert_eq!(column(&fixture.commit(1, change)["impact"], "rule"), json!([rule]), "{text}");
    }
}

#[test]
fn an_edit_by_hand_to_a_later_chapter_counts() {
    let fixture = talkative();
    std::fs::write(fixture.path("正文/第0003章.md"), "赵烈笑道：“好得很。”").unwrap();
    let reply = fixture.markdown("commit", json!({ "chapter": 1, "deltas": dead() }));
    assert_mentions(&reply.into(), "好得很");
    std::fs::write(fixture.path("正文/第0003章.md"), "沈砚笑了。").unwrap();
    assert_eq!(fixture.todo("impact").len(), 2);
}

#[test]
fn a_finding_goes_with_the_tell_that_caused_it() {
    let fixture = Fixture::new();
    fixture.write(1, "沈砚说：“城主是内奸。”", json!({}));
    for (tell, left) in [("城主 内奸", 1), ("灯笼 暗号", 0)] {
        fixture.ok("commit", json!({ "chapter": 0, "deltas": { "secrets": [{ "fact": "城主通敌", "tells": [tell] }] } }));
        assert_eq!(fixture.todo("impact").len(), left);
    }
}
