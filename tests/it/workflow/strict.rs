//! Approvals, the analysis of an outline, and receipts.

use std::fs;

use serde_json::{Value, json};

use super::client::{SPEC, verdict};
use super::{book, book_at, current};
use crate::desk::{Desk, assert_mentions, column, patch};

fn approve(document: &str) -> Value {
    json!({ "action": "approve", "document": document })
}

#[test]
fn a_template_cannot_be_approved_nor_anything_out_of_order() {
    let desk = book("strict");
    let hint =
        |document| desk.refused("workflow", "next", approve(document))["error"]["hint"].take();
    assert_mentions(&hint("rules"), "write_setting name=创作准则");
    let template = fs::read_to_string(desk.path("设定集/创作准则.md")).unwrap();
    desk.setting("创作准则", &template.replace('\n', "\n\n"));
    assert_mentions(&hint("rules"), "write_setting");
    desk.refused("workflow", "next", json!({ "action": "advance" }));
    desk.setting("创作准则", "不写系统流。");
    assert_mentions(&hint("canon"), "action=approve document=rules");
    desk.ok("next", approve("rules"));

    desk.setting(
        "故事规格",
        "## 核心\n查案。\n## 结局\n## 待定问题\n- 凶手是谁？\n## 自查清单\n- [ ] 结局已定",
    );
    let refusal = desk.refused("workflow", "next", approve("spec"));
    for problem in ["“结局”", "凶手是谁", "结局已定"] {
        assert_mentions(&refusal["error"]["message"], problem);
        assert_mentions(&desk.ok("next", json!({}))["instruction"], problem);
    }
    desk.setting("故事规格", SPEC);
    desk.ok("next", approve("spec"));
    desk.ok("init", json!({ "targetChapters": 9 }));
    assert_mentions(&hint("canon"), "世界观");
    Desk::new().refused("workflow", "next", json!({ "action": "approve" }));
}

#[test]
fn a_change_upstream_voids_every_approval_below_it() {
    let (mut desk, mut client) = book_at("strict", "write:1");
    let all =
        ["approve:rules", "approve:spec", "approve:canon", "approve:outline", "approve:chapter"];
    type Change = fn(&Desk);
    let changes: [(usize, Change); 7] = [
        (4, |desk| desk.plan(1, "改走陆路。")),
        (3, |desk| {
            _ = desk.ok(
                "outline",
                json!({ "action": "write_volume", "volume": 1, "board": { "start": "雪" } }),
            )
        }),
        (3, |desk| fs::write(desk.path("大纲/总纲.md"), "作者亲手改的总纲").unwrap()),
        (2, |desk| desk.setting("地理", "江在北边。")),
        (2, |desk| {
            _ = desk.ok(
                "outline",
                json!({ "action": "write_card", "name": "沈砚", "card": { "fear": "水" } }),
            )
        }),
        (1, |desk| desk.setting("故事规格", &SPEC.replace("师父", "师兄"))),
        (0, |desk| desk.setting("创作准则", "不写重生。")),
    ];
    for (first, change) in changes {
        change(&desk);
        let refusal =
            desk.refused("workflow", "commit", json!({ "chapter": 1, "text": "潮来了。" }));
        assert_mentions(&refusal["error"]["hint"], &all[first].replace(':', " document="));
        desk.ok("outline", json!({ "action": "discard_draft", "chapter": 1 }));
        client.taken.clear();
        client.go_to(&mut desk, "write:1");
        assert_eq!(client.taken, all[first..]);
    }
    desk.ok("books", json!({ "action": "fork", "to": "copy" }));
    assert_eq!(desk.ok("next", json!({ "bookId": "copy" }))["id"], "write:1");
}

#[test]
fn an_approval_is_of_what_was_shown() {
    let (desk, _) = book_at("strict", "approve:rules");
    let shown = desk.ok("next", json!({}))["call"]["arguments"].take();
    desk.setting("创作准则", "什么都可以写。");
    desk.refused("conflict", "next", shown);
    let shown = desk.ok("next", json!({}))["call"]["arguments"].take();
    desk.ok("next", shown.clone());
    let chain = desk.chain();
    desk.ok("next", shown);
    assert_eq!(desk.chain(), chain);
}

#[test]
fn a_commit_needs_a_current_receipt() {
    let (mut desk, mut client) = book_at("strict", "write:2");
    let (text, old) = ("潮来了。", desk.ok("context", json!({}))["receipt"].take());
    desk.ok("review", json!({ "text": text, "verdict": verdict(text, &[]) }));
    assert_mentions(
        &desk.refused("workflow", "commit", json!({ "chapter": 2 }))["error"]["hint"],
        "webnovel_context",
    );
    desk.ok(
        "commit",
        json!({ "chapter": 1, "deltas": patch("沈砚", json!({ "location": "江北" })) }),
    );
    desk.refused("workflow", "commit", json!({ "chapter": 2, "receipt": old }));
    assert_eq!(current(&desk), "review:2");
    client.go_to(&mut desk, "write:3");
}

#[test]
fn an_outline_is_analysed_against_the_canon_without_a_write() {
    let desk = Desk::new();
    desk.commit(1, json!({
        "characters": [{ "name": "赵烈", "patch": { "status": "dead" } }, { "name": "苏晚晴", "patch": { "condition": "右手被废" } }],
        "secrets": [{ "fact": "城主是内奸", "revealAt": 30, "hidden": true }],
        "foreshadowing": { "planted": [{ "name": "断桨", "plannedPayoff": 2 }, { "name": "旧灯" }], "paid": ["旧灯"] },
    }));
    let analysed = |outline: &str| {
        desk.plan(2, outline);
        let chain = desk.chain();
        let reply = desk.ok("review", json!({ "chapter": 2, "plan": true }));
        assert_eq!(desk.chain(), chain);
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
    let (desk, _) = book_at("strict", "write:2");
    desk.ok(
        "commit",
        json!({ "chapter": 1, "deltas": patch("赵烈", json!({ "status": "dead" })) }),
    );
    desk.plan(2, "- 出场人物: 赵烈");
    assert_eq!(desk.ok("next", json!({}))["call"]["fill"], json!(["text"]));
    assert_eq!(
        desk.refused("gate", "next", json!({ "action": "approve" }))["findings"][0]["rule"],
        "outline-cast"
    );
    assert_eq!(
        desk.ok("next", json!({ "action": "approve", "text": "他是假死" }))["id"],
        "write:2"
    );
}
