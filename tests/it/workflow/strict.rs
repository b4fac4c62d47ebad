//! Approvals, the analysis of an outline, and receipts.

use std::fs;

use serde_json::{Value, json};

use super::client::{SPEC, verdict};
use super::{book, book_at, current};
use crate::fixture::{Fixture, assert_mentions, column, patch};

fn approve(document: &str) -> Value {
    json!({ "action": "approve", "document": document })
}

#[test]
fn a_template_cannot_be_approved_nor_anything_out_of_order() {
    let fixture = book("strict");
    let hint =
        |document| fixture.refused("workflow", "next", approve(document))["error"]["hint"].take();
    assert_mentions(&hint("rules"), "write_setting name=创作准则");
    let template = fs::read_to_string(fixture.path("设定集/创作准则.md")).unwrap();
    fixture.setting("创作准则", &template.replace('\n', "\n\n"));
    assert_mentions(&hint("rules"), "write_setting");
    fixture.refused("workflow", "next", json!({ "action": "advance" }));
    fixture.setting("创作准则", "不写系统流。");
    assert_mentions(&hint("canon"), "action=approve document=rules");
    fixture.ok("next", approve("rules"));

    fixture.setting(
        "故事规格",
        "## 核心\n查案。\n## 结局\n## 待定问题\n- 凶手是谁？\n## 自查清单\n- [ ] 结局已定",
    );
    let error = fixture.refused("workflow", "next", approve("spec"));
    for problem in ["“结局”", "凶手是谁", "结局已定"] {
        assert_mentions(&error["error"]["message"], problem);
        assert_mentions(&fixture.ok("next", json!({}))["instruction"], problem);
    }
    fixture.setting("故事规格", SPEC);
    fixture.ok("next", approve("spec"));
    fixture.ok("init", json!({ "targetChapters": 9 }));
    assert_mentions(&hint("canon"), "世界观");
    Fixture::new().refused("workflow", "next", json!({ "action": "approve" }));
}

#[test]
fn a_change_upstream_voids_every_approval_below_it() {
    let (mut fixture, mut client) = book_at("strict", "write:1");
    let all =
        ["approve:rules", "approve:spec", "approve:canon", "approve:outline", "approve:chapter"];
    type Change = fn(&Fixture);
    let changes: [(usize, Change); 7] = [
        (4, |fixture| fixture.plan(1, "改走陆路。")),
        (3, |fixture| {
            _ = fixture.ok(
                "outline",
                json!({ "action": "write_volume", "volume": 1, "board": { "start": "雪" } }),
            )
        }),
        (3, |fixture| fs::write(fixture.path("大纲/总纲.md"), "作者亲手改的总纲").unwrap()),
        (2, |fixture| fixture.setting("地理", "江在北边。")),
        (2, |fixture| {
            _ = fixture.ok(
                "outline",
                json!({ "action": "write_card", "name": "沈砚", "card": { "fear": "水" } }),
            )
        }),
        (1, |fixture| fixture.setting("故事规格", &SPEC.replace("师父", "师兄"))),
        (0, |fixture| fixture.setting("创作准则", "不写重生。")),
    ];
    for (first, change) in changes {
        change(&fixture);
        let error =
            fixture.refused("workflow", "commit", json!({ "chapter": 1, "text": "潮来了。" }));
        assert_mentions(&error["error"]["hint"], &all[first].replace(':', " document="));
        fixture.ok("outline", json!({ "action": "discard_draft", "chapter": 1 }));
        client.taken.clear();
        client.go_to(&mut fixture, "write:1");
        assert_eq!(client.taken, all[first..]);
    }
    fixture.ok("books", json!({ "action": "fork", "to": "copy" }));
    assert_eq!(fixture.ok("next", json!({ "bookId": "copy" }))["id"], "write:1");
}

#[test]
fn an_approval_is_of_what_was_shown() {
    let (fixture, _) = book_at("strict", "approve:rules");
    let shown = fixture.ok("next", json!({}))["call"]["arguments"].take();
    fixture.setting("创作准则", "什么都可以写。");
    fixture.refused("conflict", "next", shown);
    let shown = fixture.ok("next", json!({}))["call"]["arguments"].take();
    fixture.ok("next", shown.clone());
    let chain = fixture.chain();
    fixture.ok("next", shown);
    assert_eq!(fixture.chain(), chain);
}

#[test]
fn a_commit_needs_a_current_receipt() {
    let (mut fixture, mut client) = book_at("strict", "write:2");
    let (text, old) = ("潮来了。", fixture.ok("context", json!({}))["receipt"].take());
    fixture.ok("review", json!({ "text": text, "verdict": verdict(text, &[]) }));
    assert_mentions(
        &fixture.refused("workflow", "commit", json!({ "chapter": 2 }))["error"]["hint"],
        "webnovel_context",
    );
    fixture.ok(
        "commit",
        json!({ "chapter": 1, "deltas": patch("沈砚", json!({ "location": "江北" })) }),
    );
    fixture.refused("workflow", "commit", json!({ "chapter": 2, "receipt": old }));
    assert_eq!(current(&fixture), "review:2");
    client.go_to(&mut fixture, "write:3");
}

#[test]
fn an_outline_is_analysed_against_the_canon_without_a_write() {
    let fixture = Fixture::new();
    fixture.commit(1, json!({
        "characters": [{ "name": "赵烈", "patch": { "status": "dead" } }, { "name": "苏晚晴", "patch": { "condition": "右手被废" } }],
        "secrets": [{ "fact": "城主是内奸", "revealAt": 30, "hidden": true }],
        "foreshadowing": { "planted": [{ "name": "断桨", "plannedPayoff": 2 }, { "name": "旧灯" }], "paid": ["旧灯"] },
    }));
    let analysed = |outline: &str| {
        fixture.plan(2, outline);
        let chain = fixture.chain();
        let reply = fixture.ok("review", json!({ "chapter": 2, "plan": true }));
        assert_eq!(fixture.chain(), chain);
        assert!(!reply.to_string().contains("内奸"));
        (reply["passed"].clone(), column(&reply["findings"], "rule"))
    };
    assert_eq!(
        analysed(
            "- 出场人物: 赵烈、苏晚睛\n- 核心事件: 苏晚晴用右手握剑。众人得知城主是内奸。\n- 伏笔: 回收旧灯"
        ),
        (
            json!(false),
            json!([
                "outline-cast",
                "outline-cast",
                "injury",
                "outline-reveal",
                "outline-debt",
                "outline-debt",
                "outline-clauses"
            ])
        )
    );
    assert_eq!(
        analysed(
            "- 出场人物: 沈砚、赵烈（回忆）、船夫\n- 核心事件: 沈砚认出断桨。\n- 禁止透露: 城主是内奸\n- 钩子: 有人敲门"
        ),
        (json!(true), json!([]))
    );
}

#[test]
fn an_outline_against_the_canon_is_approved_only_with_a_reason() {
    let (fixture, _) = book_at("strict", "write:2");
    fixture.ok(
        "commit",
        json!({ "chapter": 1, "deltas": patch("赵烈", json!({ "status": "dead" })) }),
    );
    fixture.plan(2, "- 出场人物: 赵烈");
    assert_eq!(fixture.ok("next", json!({}))["call"]["fill"], json!(["text"]));
    assert_eq!(
        fixture.refused("gate", "next", json!({ "action": "approve" }))["findings"][0]["rule"],
        "outline-cast"
    );
    assert_eq!(
        fixture.ok("next", json!({ "action": "approve", "text": "他是假死" }))["id"],
        "write:2"
    );
}
