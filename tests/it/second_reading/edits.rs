use serde_json::{Value, json};

use crate::fixture::{Fixture, assert_mentions, patch};

const TEXT: &str = "沈砚等了八年。\n\n船来了。船走了。";

fn edit(find: &str, replace: &str) -> Value {
    json!([{ "find": find, "replace": replace }])
}

fn draft(mut more: Value) -> Value {
    (more["action"], more["chapter"]) = ("write_text".into(), 1.into());
    more
}

#[test]
fn a_draft_is_edited_and_committed_without_being_sent_again() {
    let fixture = Fixture::new();
    fixture.refused("not_found", "outline", draft(json!({ "edits": edit("八", "五") })));
    fixture.ok("outline", draft(json!({ "text": TEXT })));
    let lengthen =
        draft(json!({ "edits": edit("船来了。", "船来了。 雨停了。"), "requestId": "1" }));
    fixture.ok("outline", lengthen.clone());
    fixture.ok("outline", lengthen);
    let edits =
        json!([{ "find": "八年", "replace": "五年" }, { "find": "船走了。", "replace": "" }]);
    fixture.ok("commit", json!({ "chapter": 1, "edits": edits }));
    let text = fixture.text(1);
    assert_eq!(
        (&text["text"], &text["draft"]),
        (&json!("沈砚等了五年。\n\n船来了。 雨停了。"), &json!(false))
    );
}

#[test]
fn edits_that_do_not_fit_change_nothing() {
    let fixture = Fixture::new();
    fixture.write(1, TEXT, json!({}));
    let chain = fixture.chain();
    let edits = json!([{ "find": "八年", "replace": "五年" }, { "find": "船", "replace": "舟" }]);
    for (tool, call) in [
        ("commit", json!({ "chapter": 1, "edits": edits })),
        ("outline", draft(json!({ "edits": edits }))),
    ] {
        assert_mentions(
            &fixture.refused("invalid_arguments", tool, call.clone())["error"],
            "edits[1].find",
        );
        let mut both = call;
        both["text"] = TEXT.into();
        fixture.refused("invalid_arguments", tool, both);
    }
    fixture.refused(
        "invalid_arguments",
        "commit",
        json!({ "chapter": 1, "edits": [{ "find": "八年" }] }),
    );
    fixture.refused(
        "conflict",
        "commit",
        json!({ "chapter": 1, "edits": edit("八", "五"), "baseRevision": 7 }),
    );
    assert_eq!(fixture.chain(), chain);
    fixture.revise(json!({ "action": "lock", "range": "1" }));
    fixture.refused("locked", "commit", json!({ "chapter": 1, "edits": edit("八", "五") }));
}

#[test]
fn a_retry_changes_nothing() {
    for edits in [edit("船来了。", "船来了。雨停了。"), edit("八年", "五年"), edit("船走了。", "")]
    {
        for (tool, call) in [
            ("commit", json!({ "chapter": 1, "edits": edits })),
            ("outline", draft(json!({ "edits": edits }))),
        ] {
            let fixture = Fixture::new();
            fixture.write(1, TEXT, json!({}));
            fixture.ok(tool, call.clone());
            let chain = fixture.chain();
            fixture.ok(tool, call);
            assert_eq!(fixture.chain(), chain, "{tool} {edits}");
        }
    }
}

#[test]
fn the_committed_text_is_edited_beside_a_draft_that_stays() {
    let fixture = Fixture::new();
    fixture.write(1, TEXT, json!({}));
    fixture.ok("outline", draft(json!({ "text": "重写到一半。" })));
    fixture.ok("commit", json!({ "chapter": 1, "edits": edit("八年", "五年"), "useDraft": false }));
    assert_eq!(fixture.text(1)["text"], "重写到一半。");
    let read = json!({ "action": "read", "scope": "text", "chapter": 1, "committed": true });
    assert_eq!(fixture.ok("outline", read)["text"], TEXT.replace("八年", "五年"));
}

#[test]
fn the_authors_own_edit_is_kept() {
    let fixture = Fixture::new();
    fixture.write(1, TEXT, json!({}));
    let file = fixture.path("正文").join(&fixture.files("正文")[0]);
    std::fs::write(&file, std::fs::read_to_string(&file).unwrap().replace("船走了", "船沉了"))
        .unwrap();
    fixture.ok("commit", json!({ "chapter": 1, "edits": edit("八年", "五年") }));
    assert_eq!(fixture.text(1)["text"], "沈砚等了五年。\n\n船来了。船沉了。");
}

#[test]
fn a_refused_commit_can_be_sent_again_as_it_was() {
    let fixture = Fixture::new();
    fixture.commit(1, patch("赵烈", json!({ "status": "dead" })));
    fixture
        .ok("outline", json!({ "action": "write_text", "chapter": 2, "text": "沈砚说：“走吧。”" }));
    let mut commit = json!({ "chapter": 2, "edits": edit("沈砚", "赵烈") });
    let refusal = fixture.refused("gate", "commit", commit.clone());
    assert_mentions(&refusal["notices"], "这些修改没有保存");
    commit["waive"] = json!([{ "id": refusal["findings"][0]["id"], "reason": "回忆" }]);
    fixture.ok("commit", commit);
    assert_eq!(fixture.text(2)["text"], "赵烈说：“走吧。”");
}

#[test]
fn beside_a_refused_rewrite_the_writer_says_which_text_to_edit() {
    for (use_draft, edited) in [
        (true, "沈砚等了五年。\n\n船来了。船走了。\n\n赵烈说：“走吧。”"),
        (false, "沈砚等了五年。\n\n船来了。船走了。"),
    ] {
        let fixture = Fixture::new();
        fixture.commit(1, patch("赵烈", json!({ "status": "dead" })));
        fixture.write(2, TEXT, json!({}));
        fixture.refused(
            "gate",
            "commit",
            json!({ "chapter": 2, "text": format!("{TEXT}\n\n赵烈说：“走吧。”") }),
        );
        let mut commit = json!({ "chapter": 2, "edits": edit("八年", "五年"), "force": true });
        assert_mentions(
            &fixture.refused("invalid_arguments", "commit", commit.clone())["error"],
            "useDraft",
        );
        commit["useDraft"] = use_draft.into();
        fixture.ok("commit", commit);
        let read = json!({ "action": "read", "scope": "text", "chapter": 2, "committed": true });
        assert_eq!(fixture.ok("outline", read)["text"], edited);
    }
}
