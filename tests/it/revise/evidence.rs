//! What committing a chapter again does to its facts.

use serde_json::{Value, json};

use crate::fixture::{Fixture, NOW, assert_mentions, column};

const MEETING: &str = "一个叫苏棠的女医者走进门来，人称小棠。";
const REWORDED: &str = "门帘一挑，进来的是位背药箱的姑娘。";

fn introduced() -> Fixture {
    let fixture = Fixture::new();
    let patch = json!({
        "gender": "female", "role": "医者", "aliases": ["小棠"], "realm": "炼气", "location": "医馆",
        "traits": { "eyes": "灰" }, "relationships": [{ "name": "赵烈", "dynamic": "父女" }],
    });
    let deltas = json!({
        "characters": [
            { "name": "苏棠", "patch": patch, "evidence": MEETING },
            { "name": "沈砚", "patch": { "realm": "筑基", "gain": ["药方"] }, "evidence": MEETING },
        ],
        "terms": [{ "name": "回春堂", "evidence": MEETING }],
        "secrets": [{ "fact": "苏棠是公主", "hidden": true, "revealAt": 9, "evidence": MEETING }],
    });
    fixture.write(
        1,
        &format!("雪下了一整夜，渡口的船都停了，镇上没有一个行人。{MEETING}"),
        json!({ "deltas": deltas }),
    );
    fixture.plan(3, "公主原来就是苏棠。");
    fixture
}

fn assert_still_known(fixture: &Fixture) {
    let card = fixture.card("小棠", NOW);
    assert_eq!([&card["gender"], &card["role"], &card["realm"]], ["female", "医者", "炼气"]);
    assert_eq!([&card["traits"]["eyes"], &card["relationships"][0]["dynamic"]], ["灰", "父女"]);
    assert_eq!(fixture.ok("query", json!({ "kind": "term" }))["items"][0]["name"], "回春堂");
    assert!(!fixture.markdown("context", json!({ "chapter": 3 })).contains("公主"));
}

#[test]
fn who_someone_is_outlasts_its_sentence_and_an_event_does_not() {
    let rewordings: [&dyn Fn(&Fixture) -> Value; 2] = [
        &|fixture| {
            let text = fixture.text(1)["text"].as_str().unwrap().replace(MEETING, REWORDED);
            fixture.write(1, &text, json!({ "baseRevision": 1 }))
        },
        &|fixture| {
            fixture.revise(json!({ "action": "replace_all", "find": MEETING, "replace": "" }))
        },
    ];
    for reword in rewordings {
        let fixture = introduced();
        assert!(!reword(&fixture).to_string().contains("公主"));
        assert_still_known(&fixture);
        let lead = fixture.card("沈砚", NOW);
        assert_eq!((&lead["realm"], &lead["items"]), (&json!(""), &json!([])));
        assert_eq!(fixture.card("苏棠", NOW)["location"], "");
        fixture.commit(
            2,
            json!({ "characters": [{ "name": "苏棠", "patch": { "status": "dead" } }] }),
        );
        fixture.refused("gate", "commit", json!({ "chapter": 3, "text": "小棠说：“我来了。”" }));
    }
}

#[test]
fn it_outlasts_an_edit_by_hand_too() {
    let fixture = introduced();
    std::fs::write(fixture.path("正文").join(&fixture.files("正文")[0]), REWORDED).unwrap();
    assert_mentions(&fixture.text(1)["notices"], "所以保留");
    assert_still_known(&fixture);
}

#[test]
fn a_deleted_chapter_leaves_its_secret_hidden() {
    let fixture = introduced();
    assert_mentions(
        &fixture.revise(json!({ "action": "delete", "chapter": 1 }))["effects"],
        "继续隐藏",
    );
    assert!(!fixture.markdown("context", json!({ "chapter": 2 })).contains("公主"));
    let secrets = fixture.ok("query", json!({ "kind": "knowledge", "spoilers": true }));
    assert_eq!(column(&secrets["items"], "revealAt"), json!([8]));
}

#[test]
fn so_does_a_rollback() {
    let fixture = introduced();
    fixture.ok("commit", json!({ "chapter": 1, "deltas": { "secrets": [{ "fact": "沈砚是皇子", "hidden": true }] } }));
    fixture.plan(2, "沈砚是皇子。");
    fixture.revise(json!({ "action": "rollback", "chapter": 1, "revision": 1 }));
    assert!(!fixture.markdown("context", json!({})).contains("皇子"));
}

const DAY: &str = "沈砚在坊市花了三百灵石。回到渡口，他又挣了五十灵石。夜里丢了二十。";

fn stones(change: i32, evidence: impl Into<Value>) -> Value {
    json!({ "name": "灵石", "change": change, "evidence": evidence.into() })
}

#[test]
fn one_of_several_sums_is_sent_again_without_the_others() {
    let fixture = Fixture::new();
    fixture.ok(
        "commit",
        json!({ "chapter": 0, "deltas": { "quantities": [{ "name": "灵石", "balance": 1000 }] } }),
    );
    let send = |sums: Value| {
        let reply = fixture.write(1, DAY, json!({ "deltas": { "quantities": sums } }));
        (
            fixture.card("沈砚", NOW)["quantities"][0]["balance"].as_i64().unwrap(),
            reply["changed"] == true,
        )
    };
    let both = json!([stones(-300, "花了三百灵石"), stones(50, "挣了五十灵石")]);
    assert_eq!(send(both.clone()), (750, true));
    for retry in [both.clone(), json!([both[0]]), json!([both[1]]), json!([stones(50, NOW)])] {
        assert_eq!(send(retry), (750, false));
    }
    assert_eq!(send(json!([stones(50, "回到渡口")])), (750, true));
    assert_eq!(send(json!([stones(-200, "在坊市花了三百")])), (850, true));
    assert_eq!(send(json!([stones(-20, "丢了二十")])), (830, true));
    assert_eq!(send(json!([stones(-20, "丢了二十")])), (830, false));
    let balance = |balance| {
        let deltas = json!({ "quantities": [{ "name": "灵石", "balance": balance }] });
        let mut findings = fixture.write(1, DAY, json!({ "deltas": deltas }))["findings"].take();
        findings.as_array_mut().unwrap().retain(|finding| finding["rule"] == "quantity");
        findings
    };
    assert_eq!(balance(830), json!([]));
    assert_mentions(&balance(900), "change: +70");
}

#[test]
fn so_is_one_of_several_places_or_the_gain_of_an_item_that_is_lost_again() {
    let fixture = Fixture::new();
    let entry = |patch, evidence| json!({ "name": "沈砚", "patch": patch, "evidence": evidence });
    let first = entry(json!({ "location": "坊市", "gain": ["青霜剑"] }), "在坊市");
    let second = entry(json!({ "location": "渡口", "lose": ["青霜剑"] }), "回到渡口");
    for entries in [json!([first, second]), json!([first]), json!([second])] {
        fixture.write(1, DAY, json!({ "deltas": { "characters": entries } }));
        let card = fixture.card("沈砚", NOW);
        assert_eq!((&card["location"], &card["items"]), (&json!("渡口"), &json!([])));
        assert_mentions(
            &fixture.ok("query", json!({ "kind": "chapter", "chapter": 1 }))["facts"],
            "：坊市",
        );
    }
    fixture.write(
        1,
        DAY,
        json!({ "deltas": crate::fixture::patch("沈砚", json!({ "location": "坊市" })) }),
    );
    assert_eq!(fixture.card("沈砚", NOW)["location"], "坊市");
}
