//! Machine flavour: the finding as a reply gives it, the trend, and the options.

use serde_json::{Value, json};

use crate::fixture::{Fixture, assert_mentions, column};

/// Three habits: two denials, three similes, and three silences, of which two are the same sentence.
const FLAVOURED: &str = "那不是风，而是脚步。来的不是船夫，而是城主，他就是内奸。\n\n\
    雾散开了，像一匹旧布。灯晃了晃，像要灭。水退下去，像没来过。\n\n\
    他沉默了。\n\n她等到天亮，也没说话。\n\n船又绕了一圈，回到原处。他沉默了。";

fn tells(reply: &Value) -> Vec<Value> {
    let findings = reply["findings"].as_array().unwrap().iter();
    findings.filter(|finding| finding["rule"] == "machine-tells").cloned().collect()
}

#[test]
fn one_finding_gives_sentences_that_occur_once_and_its_waiver_outlasts_an_edit() {
    let fixture = Fixture::new();
    let [finding] = &tells(&fixture.write(1, FLAVOURED, json!({})))[..] else { panic!() };
    let habits = &finding["habits"];
    assert_eq!(column(habits, "habit"), json!(["similes", "not_but", "silences"]));
    assert_eq!(column(habits, "count"), json!([3, 2, 3]));
    assert_eq!(
        habits[2]["sentences"],
        json!(["她等到天亮，也没说话。", "船又绕了一圈，回到原处。他沉默了。"])
    );
    assert_eq!(finding.get("deltas"), None);
    let markdown = fixture.markdown("review", json!({ "chapter": 1 }));
    assert!(
        markdown.contains("\n    - 雾散开了，像一匹旧布。\n    - 灯晃了晃，像要灭。\n"),
        "{markdown}"
    );

    let waive = json!([{ "id": finding["id"], "reason": "本书就是这个调子" }]);
    fixture.ok("commit", json!({ "chapter": 1, "waive": waive }));
    let edited = format!("{FLAVOURED}雨停了。天亮了。\n\n船来了。人走了。");
    assert_eq!(tells(&fixture.ok("review", json!({ "chapter": 1, "text": edited }))).len(), 0);
    assert_eq!(tells(&fixture.ok("review", json!({ "chapter": 2, "text": edited }))).len(), 1);
}

#[test]
fn a_sentence_that_gives_a_hidden_secret_away_is_left_out() {
    let fixture = Fixture::new();
    fixture.write(1, FLAVOURED, json!({}));
    let secret =
        json!({ "fact": "城主是内奸", "tells": ["城主 内奸"], "hidden": true, "revealAt": 50 });
    fixture.ok("commit", json!({ "chapter": 0, "deltas": { "secrets": [secret] } }));
    let finding = tells(&fixture.ok("review", json!({ "chapter": 1 }))).remove(0);
    assert_eq!(finding["habits"][1]["sentences"], json!(["那不是风，而是脚步。"]));
}

#[test]
fn a_review_of_several_chapters_says_whose_sentences_it_shows() {
    let fixture = Fixture::new();
    for chapter in 1..=2 {
        fixture.write(chapter, FLAVOURED, json!({}));
    }
    let markdown = fixture.markdown("review", json!({ "range": "1-2" }));
    assert_eq!(markdown.matches("machine-tells-").count(), 1, "{markdown}");
    assert!(markdown.contains("原句出自第2章"), "{markdown}");
}

#[test]
fn the_trend_follows_the_chapters_and_their_rewrites() {
    let fixture = Fixture::new();
    let trend = |mut more: Value| {
        more["kind"] = json!("habits");
        fixture.ok("query", more)
    };
    assert_eq!(trend(json!({}))["groups"], json!([]));
    fixture.write(1, "船靠了岸，众人上了码头。", json!({}));
    fixture.write(2, "雾散开了，像一匹旧布。", json!({}));
    fixture.write(3, FLAVOURED, json!({}));
    let whole = trend(json!({}));
    assert_eq!(column(&whole["groups"], "flagged"), json!([0, 0, 1]));
    assert_eq!(
        whole["habits"][2],
        json!({ "habit": "similes", "limit": 1.0, "judged": 3, "pastLimit": 1, "early": 0.0, "late": 3.0, "figures": [0.0, 1.0, 3.0] })
    );
    // The chapters are too short for the three lacks.
    assert_eq!(whole["habits"].as_array().unwrap().len(), 7);
    assert_eq!(trend(json!({ "asOf": 2 }))["habits"][2]["figures"], json!([0.0, 1.0]));
    assert_eq!(trend(json!({ "range": "2-3" }))["habits"][2]["figures"], json!([1.0, 3.0]));
    let markdown = fixture.markdown("query", json!({ "kind": "habits" }));
    assert!(markdown.contains("\n|3|1/1|2|0|3|0|3|0|0|\n"), "{markdown}");

    fixture.write(2, "雾散开了，露出对岸的塔。", json!({ "baseRevision": 1 }));
    assert_eq!(trend(json!({}))["habits"][2]["figures"], json!([0.0, 0.0, 3.0]));
}

#[test]
fn the_trend_of_a_long_book_is_a_sample_and_says_so() {
    let fixture = Fixture::new();
    for chapter in 1..=220 {
        fixture.write(chapter, &format!("第{chapter}条船靠了岸，像一片叶子。"), json!({}));
    }
    let trend = fixture.ok("query", json!({ "kind": "habits" }));
    assert_eq!((&trend["chapters"], &trend["read"]), (&json!(220), &json!(200)));
    assert_eq!(trend["groups"][19], json!({ "first": 210, "last": 220, "read": 10, "flagged": 0 }));
    assert!(fixture.markdown("query", json!({ "kind": "habits" })).contains("从 220 章里均匀抽"));
}

#[test]
fn a_retired_option_is_named_and_the_others_are_set() {
    let fixture = Fixture::new();
    let options = json!({ "tell_senses": 3, "even-sentences": "off", "tell_dashes": 8 });
    let reply = fixture.ok("init", json!({ "options": options }));
    assert_eq!(reply["book"]["options"]["figures"], json!({ "tell_dashes": 8 }));
    for name in ["options.tell_senses", "options.even-sentences"] {
        assert_mentions(&reply["notices"], name);
    }
}
