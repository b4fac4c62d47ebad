//! Reading the past.

use serde_json::json;
use webnoveld::text::Digest;

use crate::fixture::{Fixture, assert_mentions, column};

fn rewritten() -> Fixture {
    let fixture = Fixture::new();
    fixture.write(1, "雪下了一夜。石阶都白了。沈砚推开门。他没有回头。山下有灯。", json!({}));
    fixture.write(1, "雪下了一夜。石阶都白了。沈砚关上门。他没有回头。山下有灯。", json!({}));
    fixture.ok("commit", json!({ "chapter": 1, "summary": "下山" }));
    fixture
}

#[test]
fn the_log_says_who_did_what_and_when() {
    let fixture = rewritten();
    fixture.revise(json!({ "action": "insert", "chapter": 1 }));
    let log = fixture.ok("history", json!({ "limit": 2 }));
    assert_eq!(column(&log["items"], "text"), json!(["#6 插入（1）", "#5 提交（第2章）"]));
    assert_eq!(log["items"][0]["by"], "test");
    assert!(log["items"][0]["at"].as_str().unwrap().parse::<jiff::Timestamp>().is_ok());
    assert_eq!(
        column(&fixture.ok("history", json!({ "record": log["earlier"] }))["items"], "record"),
        json!([4, 3, 2, 1])
    );
    assert_eq!(
        column(&fixture.ok("history", json!({ "action": "calls", "limit": 3 }))["items"], "tool"),
        json!(["history", "history", "revise"])
    );
}

#[test]
fn every_revision_is_readable_and_compared_by_sentence() {
    let fixture = rewritten();
    assert_eq!(
        column(
            &fixture.ok("history", json!({ "action": "revisions", "chapter": 1 }))["items"],
            "revision"
        ),
        json!([3, 2, 1])
    );
    assert_mentions(
        &fixture.ok("history", json!({ "action": "revisions", "chapter": 1, "revision": 1 }))["text"],
        "推开",
    );
    assert_eq!(
        fixture.ok("history", json!({ "action": "diff", "chapter": 1 }))["text"],
        "  石阶都白了。\n- 沈砚推开门。\n+ 沈砚关上门。\n  他没有回头。\n"
    );
    assert_eq!(
        fixture.ok("history", json!({ "action": "diff", "chapter": 1, "from": 2, "to": 3 }))["text"],
        ""
    );
    fixture.refused("not_found", "history", json!({ "action": "diff", "chapter": 1, "from": 7 }));
    fixture.refused("not_found", "history", json!({ "action": "revisions", "chapter": 2 }));
}

#[test]
fn an_old_setting_keeps_a_hidden_secret() {
    let fixture =
        Fixture::with_canon(json!({ "secrets": [{ "fact": "城主是内奸", "hidden": true }] }));
    for text in ["城主是内奸。", "城主住在北门。"] {
        fixture.ok("outline", json!({ "action": "write_setting", "name": "城", "text": text }));
    }
    for mut arguments in [
        json!({ "action": "diff", "name": "城" }),
        json!({ "action": "revisions", "name": "城", "revision": 1 }),
    ] {
        assert!(!fixture.markdown("history", arguments.clone()).contains("内奸"));
        arguments["spoilers"] = true.into();
        assert_mentions(&fixture.ok("history", arguments)["text"], "内奸");
    }
}

#[test]
fn an_old_setting_is_about_whoever_its_name_or_heading_names() {
    let secret = json!({ "fact": "赵烈是内奸", "tells": ["赵烈 内奸"], "hidden": true });
    let fixture = Fixture::with_canon(json!({ "secrets": [secret] }));
    for (name, opening) in [("赵烈", ""), ("人物", "# 赵烈\n青石城主。年过五十。\n")]
    {
        fixture.setting(name, &format!("{opening}好酒。其实是内奸。"));
        fixture.setting(name, &format!("{opening}住在北门。"));
        for arguments in [
            json!({ "action": "diff", "name": name }),
            json!({ "action": "revisions", "name": name, "revision": 1 }),
        ] {
            let text = fixture.markdown("history", arguments.clone());
            assert!(text.contains("好酒") && !text.contains("内奸"), "{text}");
            assert_mentions(&fixture.ok("history", arguments)["notices"], "spoilers");
        }
    }
}

#[test]
fn a_digest_is_of_the_file_and_has_none_of_its_content() {
    let fixture = rewritten();
    let (digest, bytes) = (
        fixture.ok("history", json!({ "action": "digest", "chapter": 1 })),
        std::fs::read(fixture.path("正文/第0001章.md")).unwrap(),
    );
    assert_eq!(
        (&digest["sha256"], &digest["bytes"]),
        (&json!(Digest::of(&bytes)), &json!(bytes.len()))
    );
    assert!(!digest.to_string().contains('雪'));
}
