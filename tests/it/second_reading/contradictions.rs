use serde_json::{Value, json};
use webnoveld::library::Role;

use super::{OWED, STILL_OWED, around, contradictions_in, debt_slip, listed, serial};
use crate::fixture::{Fixture, assert_mentions, column};

/// Chapter 4 is committed with its contradiction of chapter 2. Also returns that finding.
fn contradicted() -> (Fixture, Value) {
    let fixture = serial(3);
    let reply =
        fixture.write(4, &around(4, STILL_OWED), json!({ "contradictions": [debt_slip()] }));
    let [finding] = &contradictions_in(&reply)[..] else { panic!("{reply}") };
    (fixture, finding.clone())
}

/// Whether the review, the list and the to-do item all have it, or all lack it.
#[track_caller]
fn is_open(fixture: &Fixture, chapter: u32) -> bool {
    let found = contradictions_in(&fixture.ok("review", json!({ "chapter": chapter }))).len();
    assert_eq!(listed(fixture).as_array().unwrap().len(), found);
    assert_eq!(fixture.todo("contradictions").len(), found);
    found > 0
}

#[test]
fn it_warns_with_both_passages_and_outlasts_the_cache() {
    let (mut fixture, finding) = contradicted();
    assert_eq!(finding["severity"], "warning");
    assert_eq!(
        (&finding["quote"], &finding["message"]),
        (&json!(STILL_OWED), &json!("这笔债已经还了"))
    );
    assert_eq!(finding["because"], json!({ "chapter": 2, "quote": OWED }));
    fixture.restart();
    std::fs::remove_dir_all(fixture.path(".webnovel/cache")).unwrap();
    assert!(is_open(&fixture, 4));
    assert_eq!(listed(&fixture)[0]["id"], finding["id"]);
    fixture.revise(json!({ "action": "insert", "chapter": 1 }));
    let moved = &listed(&fixture)[0];
    assert_eq!((&moved["chapter"], &moved["because"]["chapter"]), (&json!(5), &json!(3)));
    fixture.assert_sound();
}

#[test]
fn it_goes_when_either_passage_changes_and_only_then() {
    for (chapter, find, is_fixed) in
        [(4, "还欠着", true), (2, "还清了", true), (4, "两年。", false), (2, "还清了。", false)]
    {
        let (fixture, _) = contradicted();
        let replace = if is_fixed { "提起".to_owned() } else { format!("{find}天亮了。") };
        fixture.ok(
            "commit",
            json!({ "chapter": chapter, "edits": [{ "find": find, "replace": replace }] }),
        );
        assert_eq!(is_open(&fixture, 4), !is_fixed, "{find}");
        fixture.revise(json!({ "action": "undo" }));
        assert!(is_open(&fixture, 4));
    }
}

#[test]
fn a_hand_edit_or_a_deletion_ends_it_and_a_fork_keeps_it() {
    let (fixture, _) = contradicted();
    fixture.ok("books", json!({ "action": "fork", "to": "c" }));
    assert_eq!(fixture.ok("query", json!({ "bookId": "c", "kind": "contradiction" }))["total"], 1);
    fixture.ok("books", json!({ "action": "use", "bookId": "b" }));
    assert_eq!(fixture.ok("query", json!({ "kind": "contradiction", "asOf": 3 }))["total"], 0);

    fixture.revise(json!({ "action": "delete", "chapter": 2 }));
    assert!(!is_open(&fixture, 3));
    fixture.revise(json!({ "action": "undo" }));
    assert!(is_open(&fixture, 4));
    let file = fixture.path("正文").join(&fixture.files("正文")[1]);
    std::fs::write(&file, std::fs::read_to_string(&file).unwrap().replace("还清了", "又缓了缓"))
        .unwrap();
    assert!(!is_open(&fixture, 4));
    fixture.assert_sound();
}

#[test]
fn a_waiver_holds_when_it_is_reported_again_in_other_words() {
    let (fixture, finding) = contradicted();
    fixture.ok(
        "commit",
        json!({ "chapter": 4, "waive": [{ "id": finding["id"], "reason": "另一笔" }] }),
    );
    let again = json!({ "quote": "还欠着周掌柜", "because": { "chapter": 2, "quote": "三十兩銀子還清了" } });
    fixture.ok("review", json!({ "chapter": 4, "contradictions": [again] }));
    assert!(!is_open(&fixture, 4));
    fixture.ok("commit", json!({ "chapter": 4, "unwaive": [finding["id"]] }));
    assert_eq!(column(&listed(&fixture), "id"), json!([finding["id"]]));
    assert_eq!(
        listed(&fixture)[0]["note"],
        finding["message"],
        "a repeat without a note keeps the first"
    );
}

#[test]
fn each_one_that_cannot_be_verified_is_refused_by_name() {
    let (fixture, _) = contradicted();
    fixture.write(5, &around(5, "天亮了，船还没开。"), json!({}));
    let chain = fixture.chain();
    let slip = |quote: &str, chapter: u32, earlier: &str| json!({ "quote": quote, "because": { "chapter": chapter, "quote": earlier } });
    let claimed = [
        debt_slip(),
        slip("他从没见过周掌柜。", 2, OWED),
        slip(STILL_OWED, 3, OWED),
        slip(STILL_OWED, 2, &OWED.replace("三十", "五十")),
        slip(STILL_OWED, 5, "天亮了，船还没开。"),
        slip(STILL_OWED, 4, "还欠着周掌柜"),
        slip(STILL_OWED, 0, OWED),
        slip(STILL_OWED, 90, OWED),
    ];
    for tool in ["review", "commit"] {
        let reply = fixture.refused(
            "invalid_arguments",
            tool,
            json!({ "chapter": 4, "contradictions": claimed }),
        );
        let message = reply["error"]["message"].as_str().unwrap();
        let named: Vec<_> = (0..claimed.len())
            .filter(|at| message.contains(&format!("contradictions[{at}]")))
            .collect();
        assert_eq!(named, [1, 2, 3, 4, 5, 6, 7], "{message}");
        assert!(
            message.contains("他从没见过周掌柜") && message.contains("最接近的原文"),
            "{message}"
        );
    }
    assert_eq!(fixture.chain(), chain);
}

#[test]
fn a_commit_that_is_refused_for_a_quote_keeps_its_text() {
    let fixture = serial(3);
    let text = around(4, "天亮了，船还没开。");
    let call = json!({ "chapter": 4, "text": text, "contradictions": [debt_slip()] });
    fixture.refused("invalid_arguments", "commit", call);
    fixture.ok("commit", json!({ "chapter": 4, "useDraft": true }));
    assert_eq!(fixture.text(4)["text"], text);
}

#[test]
fn one_from_a_review_comes_with_the_commit_and_a_reader_stores_none() {
    let mut fixture = serial(3);
    let review = json!({ "text": around(4, STILL_OWED), "contradictions": [debt_slip()] });
    let (owner, chain) = (fixture.caller.clone(), fixture.chain());
    fixture.caller = fixture.token(Role::Reader);
    assert_eq!(contradictions_in(&fixture.ok("review", review.clone())).len(), 1);
    assert_eq!(fixture.chain(), chain);

    fixture.caller = owner;
    fixture.ok("review", review.clone());
    let chain = fixture.chain();
    fixture.ok("review", review);
    assert_eq!(fixture.chain(), chain, "a retry adds nothing");
    assert_eq!(listed(&fixture), json!([]), "a draft is not in the book");
    assert_eq!(contradictions_in(&fixture.ok("commit", json!({ "chapter": 4 }))).len(), 1);
    assert!(is_open(&fixture, 4));
}

#[test]
fn one_that_the_same_call_fixes_is_not_stored() {
    let fixture = serial(3);
    fixture.ok(
        "outline",
        json!({ "action": "write_text", "chapter": 4, "text": around(4, STILL_OWED) }),
    );
    let edits = json!([{ "find": "还欠着", "replace": "曾欠着" }]);
    let reply = fixture
        .ok("commit", json!({ "chapter": 4, "edits": edits, "contradictions": [debt_slip()] }));
    assert_mentions(&reply["notices"], "已经被这次修改改掉");
    assert!(!is_open(&fixture, 4));
}

#[test]
fn one_that_is_only_possible_is_a_note_and_no_task() {
    let (fixture, mut slip) = (serial(3), debt_slip());
    slip["certainty"] = "possible".into();
    let reply = fixture.write(4, &around(4, STILL_OWED), json!({ "contradictions": [slip] }));
    assert_eq!(contradictions_in(&reply)[0]["severity"], "info");
    assert_eq!(column(&listed(&fixture), "certainty"), json!(["possible"]));
    assert!(fixture.todo("contradictions").is_empty());
}

#[test]
fn it_takes_the_place_of_a_rule_that_found_the_same() {
    let fixture = Fixture::new();
    fixture.write(1, "沈砚今年十九岁。", json!({}));
    let mut review = json!({ "text": "沈砚今年十六岁。" });
    let rules = |review: &Value| {
        column(&fixture.ok("review", review.clone())["findings"], "rule").to_string()
    };
    assert!(rules(&review).contains("age"));
    review["contradictions"] =
        json!([{ "quote": "十六岁", "because": { "chapter": 1, "quote": "十九岁" } }]);
    assert!(rules(&review).contains("contradiction") && !rules(&review).contains("age"));
}

#[test]
fn an_edit_beside_the_slip_does_not_fix_it_and_a_trial_text_is_not_kept() {
    let (fixture, _) = contradicted();
    let trial = json!({ "chapter": 4, "text": format!("{STILL_OWED}试写。"), "contradictions": [{ "quote": "试写", "because": { "chapter": 2, "quote": OWED } }] });
    fixture.ok("review", trial);
    assert_eq!(fixture.text(4)["draft"], false);
    let mut slip = debt_slip();
    slip["quote"] = STILL_OWED.replace('他', "她").into();
    let edits = json!([{ "find": "他还欠着", "replace": "她还欠着" }]);
    fixture.ok("commit", json!({ "chapter": 4, "edits": edits, "contradictions": [slip] }));
    assert!(is_open(&fixture, 4));
}

#[test]
fn it_follows_a_rename_and_a_move() {
    let (fixture, finding) = contradicted();
    fixture.revise(json!({ "action": "rename", "name": "沈砚", "to": "陆舟" }));
    assert!(is_open(&fixture, 4));
    let renamed = &listed(&fixture)[0];
    assert_eq!(
        (&renamed["id"], &renamed["because"]["quote"]),
        (&finding["id"], &json!(OWED.replace("沈砚", "陆舟")))
    );
    fixture.revise(json!({ "action": "move", "chapter": 2, "to": "4" }));
    let moved = &listed(&fixture)[0];
    assert_eq!((&moved["chapter"], &moved["because"]["quote"]), (&json!(4), &json!(STILL_OWED)));
}

#[test]
fn no_part_of_a_hidden_secret_comes_back_in_a_quote_or_a_refusal() {
    let fixture = serial(1);
    let secret = json!({ "fact": "赵福下毒", "tells": ["赵福 下毒"], "hidden": true });
    let text = "那年冬天在老城主的酒里下毒的人，正是管家赵福。灯还亮着。";
    fixture.write(2, text, json!({ "deltas": { "secrets": [secret] } }));
    fixture.write(3, &around(3, STILL_OWED), json!({}));
    let citing = |quote| json!({ "chapter": 3, "contradictions": [{ "quote": STILL_OWED, "because": { "chapter": 2, "quote": quote } }] });
    let wrong = "那年冬天在老城主的酒里放了药的人";
    for reply in [
        fixture.refused("invalid_arguments", "review", citing(wrong)),
        fixture.refused(
            "invalid_arguments",
            "commit",
            json!({ "chapter": 2, "edits": [{ "find": wrong, "replace": "" }] }),
        ),
        fixture.ok("review", citing("那年冬天……的人")),
        listed(&fixture),
    ] {
        assert!(!reply.to_string().contains("下毒"), "{reply}");
    }
}

#[test]
fn a_book_may_let_it_block_or_turn_it_off() {
    let fixture = serial(3);
    fixture.ok("init", json!({ "options": { "contradiction": "error" } }));
    let commit =
        json!({ "chapter": 4, "text": around(4, STILL_OWED), "contradictions": [debt_slip()] });
    fixture.refused("gate", "commit", commit.clone());
    fixture.ok("init", json!({ "options": { "contradiction": "off" } }));
    fixture.ok("commit", commit);
    assert!(!is_open(&fixture, 4));
}
