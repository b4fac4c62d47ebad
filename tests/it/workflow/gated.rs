//! Verdicts, their rounds, and the author's last word.

use serde_json::{Value, json};
use webnoveld::library::Role;

use super::client::{segment, verdict};
use super::current;
use crate::fixture::{Fixture, assert_mentions};

fn gated() -> Fixture {
    let fixture = Fixture::new();
    fixture.ok("init", json!({ "workflow": "gated" }));
    fixture
}

fn judge(fixture: &Fixture, text: &str, failing: &[&str]) -> Value {
    fixture.json("review", json!({ "chapter": 1, "text": text, "verdict": verdict(text, failing) }))
}

#[test]
fn a_commit_needs_a_verdict_on_that_exact_text() {
    let fixture = gated();
    let commit = |text| json!({ "chapter": 1, "text": text });
    assert_mentions(
        &fixture.refused("workflow", "commit", commit("潮来了。"))["error"]["hint"],
        "webnovel_review",
    );
    assert_eq!(
        (fixture.text(1)["draft"].clone(), current(&fixture)),
        (json!(true), json!("review:1"))
    );
    assert_eq!(judge(&fixture, "潮来了。", &[])["passed"], true);
    fixture.refused("workflow", "commit", commit("潮来了！"));
    fixture.ok("commit", commit("潮来了。 \r\n"));
    // Facts alone are not what a verdict judges.
    fixture.ok("commit", json!({ "chapter": 1, "summary": "涨潮" }));
    fixture.refused("workflow", "commit", commit("潮来了。船走了。"));
    fixture.ok(
        "review",
        json!({ "chapter": 1, "useDraft": true, "verdict": verdict("潮来了。船走了。", &[]) }),
    );
    fixture.ok("commit", json!({ "chapter": 1, "useDraft": true }));
    assert_eq!(fixture.text(1)["text"], "潮来了。船走了。");
}

#[test]
fn a_verdict_covers_every_dimension_and_quotes_the_text() {
    let fixture = gated();
    let mut rulings = verdict("潮来了", &["beats"]);
    rulings.as_array_mut().unwrap().pop();
    (rulings[0]["quote"], rulings[1]["quote"], rulings[2]["quote"]) =
        (Value::Null, Value::Null, json!("退潮"));
    let chain = fixture.chain();
    let error = fixture.refused(
        "invalid_arguments",
        "review",
        json!({ "text": "潮来了。", "verdict": rulings }),
    );
    for wrong in ["repetition", "verdict.plot", "verdict.character"] {
        assert_mentions(&error["error"]["message"], wrong);
    }
    assert!(!error.to_string().contains("verdict.beats"));
    assert_eq!(fixture.chain(), chain);
}

#[test]
fn each_ruling_needs_a_passage_of_its_own() {
    let chinese = |number| format!("第{number}条船靠了岸，船夫收起竹篙。");
    let english = |number| format!("Boat {number} came in and was tied up. ");
    let japanese = |number| format!("{number}番目の舟が岸に着いた。");
    let texts: [(&dyn Fn(u32) -> String, _); 3] =
        [(&chinese, "船夫"), (&english, "and was"), (&japanese, "の")];
    for (sentence, short) in texts {
        let (fixture, text) = (gated(), (1..=12).map(sentence).collect::<String>());
        let review =
            |verdict: Value| fixture.json("review", json!({ "text": text, "verdict": verdict }));
        let quoting = |quote: &str| {
            let mut rulings = verdict(&text, &[]);
            rulings[8]["quote"] = quote.into();
            review(rulings)["error"]["message"].take()
        };
        for quote in [short, &text.trim_end().chars().last().unwrap().to_string()] {
            assert_mentions(&quoting(quote), &format!("verdict.hook 引的“{quote}”太短"));
        }
        let overlapping = quoting(&(sentence(2) + &sentence(3)));
        assert_mentions(&overlapping, "verdict.hook 和 verdict.character");
        assert!(!overlapping.to_string().contains("verdict.beats"));
        assert_mentions(&review(verdict(&sentence(1), &[]))["error"]["message"], "同一处");
        fixture.refused("workflow", "commit", json!({ "chapter": 1, "text": text }));
        assert_eq!(review(verdict(&text, &[]))["passed"], true);
    }
}

#[test]
fn a_short_chapter_is_judged_from_the_sentences_that_it_has() {
    let (fixture, text) = (gated(), "潮水涨上来了。渡船没有回来。灯也灭了。灯也灭了。");
    let review =
        |quoted| fixture.json("review", json!({ "text": text, "verdict": verdict(quoted, &[]) }));
    assert_mentions(&review("潮水涨上来了。")["error"]["message"], "2 个不同的句子");
    assert_eq!(review("潮水涨上来了。渡船没有回来。")["passed"], true);
}

#[test]
fn after_three_rounds_only_the_author_decides() {
    let mut fixture = gated();
    let owner = fixture.caller.clone();
    fixture.caller = fixture.token(Role::Writer);
    for (round, text) in (1..).zip(["潮来了。", "潮又来了。", "潮还是来了。"]) {
        for _retry in 0..2 {
            assert_eq!(judge(&fixture, text, &["hook"])["verdict"]["failures"], round);
        }
        fixture.refused("workflow", "commit", json!({ "chapter": 1 }));
    }
    let step = fixture.ok("next", json!({}));
    assert_eq!((&step["id"], &step["waiting"]), (&json!("decide:1"), &json!(true)));
    assert!(
        segment(&step, "step").contains("webnovelctl call")
            && segment(&step, "verdict").contains("hook")
    );
    assert_eq!(judge(&fixture, "潮终于来了。", &[])["error"]["code"], "workflow");
    fixture.refused("forbidden", "next", json!({ "action": "advance" }));
    fixture.refused("forbidden", "next", json!({ "action": "redo", "step": "revise" }));
    fixture.refused("forbidden", "init", json!({ "options": { "review_rounds": 9 } }));

    fixture.caller = owner;
    let more =
        fixture.ok("next", json!({ "action": "redo", "step": "revise", "text": "加一声钟" }));
    assert_eq!(more["id"], "revise:1");
    fixture.refused("workflow", "next", json!({ "action": "advance", "chapter": 1 }));
    fixture.revise(json!({ "action": "undo" }));
    assert_eq!(
        fixture.ok("next", json!({ "action": "advance", "text": "就这样" }))["id"],
        "commit:1"
    );
    assert_mentions(&fixture.ok("history", json!({ "limit": 1 }))["items"], "就这样");
    fixture.refused("workflow", "commit", json!({ "chapter": 1, "text": "潮退了。" }));
    fixture.ok("commit", json!({ "chapter": 1, "text": "潮还是来了。" }));
}

#[test]
fn a_separate_reviewer_judges_the_draft_that_it_read() {
    let mut fixture = gated();
    fixture.ok("init", json!({ "options": { "separate_reviewer": true } }));
    let (writer, reviewer) = (fixture.token(Role::Writer), fixture.token(Role::Reviewer));
    let draft = |text| json!({ "action": "write_text", "chapter": 1, "text": text });
    fixture.caller = writer.clone();
    fixture.ok("outline", draft("潮来了。"));
    assert_eq!(fixture.ok("next", json!({}))["waiting"], true);
    assert_eq!(judge(&fixture, "潮来了。", &[])["error"]["code"], "forbidden");

    fixture.caller = reviewer.clone();
    let mut arguments = fixture.ok("next", json!({}))["call"]["arguments"].take();
    arguments["verdict"] = verdict("潮来了", &[]);
    fixture.caller = writer.clone();
    fixture.ok("outline", draft("潮来了。船翻了。"));
    fixture.caller = reviewer;
    fixture.refused("conflict", "review", arguments);
    assert_eq!(judge(&fixture, "潮来了。船翻了。", &["plot"])["passed"], false);
    fixture.caller = writer;
    fixture.refused("forbidden", "revise", json!({ "action": "undo" }));
}

#[test]
fn force_passes_the_workflow_and_says_so() {
    let fixture = gated();
    let forced = fixture.ok("commit", json!({ "chapter": 1, "text": "潮来了。", "force": true }));
    assert_mentions(&forced["notices"], "还没有审过");
    assert!(fixture.chain().contains("forced_commit"));
}
