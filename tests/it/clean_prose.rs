//! What models really send as a chapter, and the text that it must not cost.

use std::fs;

use serde_json::{Value, json};
use webnoveld::library::CallContext;
use webnoveld::manuscript::Format;
use webnoveld::story::{BookId, ChapterRange};

use crate::fixture::{Fixture, assert_mentions, column};
use webnoveld::features::transfer::export;

const PROSE: &str = "雨停了，阿禾推开门。\n\n河上没有船。";
const WRAPPED: &str = "<think>先写雨。</think>\n```markdown\n# 第1章 渡口\n\n雨停了，阿禾推开门。\\n\\n河上没有船。\n\n（本章完）\n```";

fn long_text(sentences: u32) -> String {
    let sentence = |count| format!("第{count}条船靠了岸，船上没有人。");
    (1..=sentences).map(sentence).collect::<Vec<_>>().join("\n")
}

fn share(text: &str, percent: usize) -> String {
    text.chars().take(text.chars().count() * percent / 100).collect()
}

fn rules(reply: &Value) -> Value {
    column(&reply["findings"], "rule")
}

#[test]
fn a_chapter_is_stored_as_clean_prose_by_whichever_way_it_comes() {
    let ways: [fn(&Fixture) -> Value; 4] = [
        |fixture| fixture.write(1, WRAPPED, json!({ "title": "第1章 渡口" })),
        |fixture| {
            let write = json!({ "action": "write_text", "chapter": 1, "text": WRAPPED });
            let reply = fixture.ok("outline", write);
            fixture.ok("commit", json!({ "chapter": 1 }));
            reply
        },
        |fixture| {
            let pieces = ["```\n# 第1章 渡口\n雨停了，阿禾推开门。", "河上没有船。\n```"].map(|text| {
                let write = json!({ "action": "write_text", "chapter": 1, "text": text, "append": true });
                fixture.ok("outline", write)
            });
            fixture.ok("commit", json!({ "chapter": 1 }));
            pieces[0].clone()
        },
        |fixture| {
            fs::create_dir(fixture.path("草稿")).unwrap();
            fs::write(fixture.path("草稿/第0001章.md"), WRAPPED).unwrap();
            fixture.ok("commit", json!({ "chapter": 1 }))
        },
    ];
    for way in ways {
        let fixture = Fixture::new();
        assert_mentions(&way(&fixture)["notices"], "标题行");
        assert_eq!(
            fs::read_to_string(fixture.path("正文/第0001章-渡口.md")).unwrap().trim(),
            PROSE
        );
        assert_eq!(fixture.write(1, WRAPPED, json!({}))["changed"], false);
    }
}

#[test]
fn a_review_counts_what_a_commit_would_store() {
    let fixture = Fixture::new();
    let reviewed = fixture.ok("review", json!({ "chapter": 1, "text": WRAPPED }));
    assert_eq!(reviewed["words"], fixture.write(1, PROSE, json!({}))["words"]);
}

#[test]
fn reasoning_with_no_end_is_refused_and_a_broken_sentence_quoted() {
    let fixture = Fixture::new();
    let open = json!({ "chapter": 1, "text": format!("<think>\n先写雨。\n\n{PROSE}") });
    assert_mentions(&rules(&fixture.refused("gate", "commit", open)), "reasoning-left");
    let reply = fixture.write(1, &format!("{PROSE}阿禾刚要把信递给"), json!({}));
    assert_eq!(reply["findings"][0]["rule"], "cut-short");
    assert_eq!(reply["findings"][0]["quote"], "阿禾刚要把信递给");
}

#[test]
fn a_chapter_that_comes_back_cut_short_does_not_replace_the_whole_one() {
    let (fixture, whole) = (Fixture::new(), long_text(1200));
    fixture.write(1, &whole, json!({}));
    let mut cuts: Vec<_> = [98, 90, 60, 52, 45, 30].map(|percent| share(&whole, percent)).into();
    cuts.extend([long_text(1080), long_text(480)]);
    cuts.push(format!("{}\n（以下内容不变，略）", long_text(700)));
    cuts.push(whole.replace(&long_text(500), "（前文不变）"));
    cuts.push(whole.replace(&long_text(50), "[...]"));
    for (cut, base) in cuts.iter().flat_map(|cut| [(cut, None), (cut, Some(1))]) {
        let reply =
            fixture.json("commit", json!({ "chapter": 1, "text": cut, "baseRevision": base }));
        assert!(["gate", "conflict"].contains(&reply["error"]["code"].as_str().unwrap()));
    }
    assert_eq!(fs::read_to_string(fixture.path("正文/第0001章.md")).unwrap().trim(), whole);

    let mut on_purpose = json!({ "chapter": 1, "text": long_text(480), "baseRevision": 1 });
    let finding = fixture.refused("gate", "commit", on_purpose.clone())["findings"][0]["id"].take();
    on_purpose["waive"] = json!([{ "id": finding, "reason": "拆成两章" }]);
    assert_mentions(&fixture.ok("commit", on_purpose)["notices"], "减到了");
}

#[test]
fn a_commit_does_not_discard_a_draft_that_the_author_edited() {
    for is_rewrite in [false, true] {
        let (fixture, edited) = (Fixture::new(), format!("{PROSE}作者添的一句。"));
        if is_rewrite {
            fixture.write(1, "雨停了，阿禾推开门。", json!({}));
        }
        fixture.ok("outline", json!({ "action": "write_text", "chapter": 1, "text": PROSE }));
        fs::write(fixture.path("草稿/第0001章.md"), &edited).unwrap();
        let mut commit = json!({ "chapter": 1, "text": format!("{PROSE}模型添的一句。") });
        let error = fixture.refused("conflict", "commit", commit.clone());
        assert_mentions(&error["notices"], "set-aside/refused-");
        assert_eq!(fs::read_to_string(fixture.path("草稿/第0001章.md")).unwrap(), edited);
        commit["baseRevision"] = fixture.text(1)["revision"].take();
        fixture.ok("commit", commit);
        assert_eq!(fixture.files("草稿").len(), 0);
    }
}

#[test]
fn a_plan_is_not_replaced_by_a_scrap_of_itself_unasked() {
    let (fixture, whole) = (Fixture::new(), long_text(300));
    let write = |text: &str, base: Option<u32>| json!({ "action": "write_master", "text": text, "baseRevision": base });
    fixture.ok("outline", write(&whole, None));
    fixture.refused("conflict", "outline", write("第二卷写北上。", None));
    fixture.refused("invalid_arguments", "outline", write("第二卷写北上。\n（其余不变）", Some(1)));
    fixture.refused("conflict", "outline", write(&long_text(150), None));
    assert_mentions(&fixture.ok("outline", write(&long_text(150), Some(1)))["notices"], "减到了");
    assert_mentions(&fixture.ok("outline", write("第二卷写北上。", Some(2)))["notices"], "减到了");
}

#[test]
fn a_heading_that_the_author_typed_stays_in_the_file_and_is_exported_once() {
    let (fixture, typed) = (Fixture::new(), format!("# 第一章 渡口\n\n{PROSE}"));
    fixture.write(1, PROSE, json!({}));
    fs::write(fixture.path("正文/第0001章.md"), &typed).unwrap();
    let (id, all, mut report) =
        (BookId::parse("b").unwrap(), [ChapterRange::ALL], CallContext::default());
    let export =
        export(&fixture.library().engine, &fixture.caller, &id, Format::Txt, &all, &mut report)
            .unwrap();
    let text = String::from_utf8(export.bytes).unwrap();
    assert!(text.contains("第1章 渡口") && text.matches("渡口").count() == 1, "{text}");
    assert_eq!(fixture.text(1)["text"], typed);
}
