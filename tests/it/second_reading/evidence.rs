use serde_json::{Value, json};

use super::{OWED, STILL_OWED, around, filler, serial};
use crate::fixture::{Fixture, assert_mentions, patch};

fn evidence(fixture: &Fixture, mut arguments: Value) -> Vec<Value> {
    arguments["evidence"] = true.into();
    fixture.ok("review", arguments)["evidence"].as_array().unwrap().clone()
}

fn passage_with<'e>(evidence: &'e [Value], words: &str) -> Option<&'e Value> {
    evidence.iter().find(|passage| passage["text"].as_str().unwrap().contains(words))
}

fn length(evidence: &[Value]) -> usize {
    evidence.iter().map(|passage| passage["text"].as_str().unwrap().chars().count()).sum()
}

#[test]
fn a_small_budget_has_the_far_passage_and_the_last_ending_word_for_word() {
    let (fixture, text) = (serial(30), around(31, STILL_OWED));
    let chain = fixture.chain();
    for budget in [300, 1000, 8000] {
        let found = evidence(&fixture, json!({ "text": text, "evidenceChars": budget }));
        assert!((budget * 9 / 10..=budget).contains(&length(&found)), "{}", length(&found));
        let debt = passage_with(&found, OWED).unwrap();
        assert_eq!(debt["chapter"], 2);
        assert_mentions(&debt["about"], STILL_OWED);
        for passage in &found {
            let chapter = fixture.text(passage["chapter"].as_u64().unwrap() as u32);
            assert!(chapter["text"].as_str().unwrap().contains(passage["text"].as_str().unwrap()));
            assert!(
                passage["about"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .all(|it| text.contains(it.as_str().unwrap()))
            );
        }
        assert!(filler(30, 24).ends_with(found.last().unwrap()["text"].as_str().unwrap()));
    }
    assert_eq!(
        evidence(&fixture, json!({ "text": text })),
        evidence(&fixture, json!({ "text": text, "evidenceChars": 8000 }))
    );
    assert_eq!(fixture.chain(), chain);
}

#[test]
fn a_plain_sentence_with_a_rare_word_is_not_crowded_out_by_figures() {
    let fixture = Fixture::new();
    let counted = |number: u32| -> String {
        let sentences = filler(number, 110);
        let numbered = (1..).zip(sentences.split_inclusive('。'));
        numbered
            .map(|(turn, sentence)| format!("第{}天，{}", number * 200 + turn, sentence.trim()))
            .collect()
    };
    let sunk = "那枚螭纹玉佩沉进了河底。";
    for number in 1..=12 {
        let text = counted(number) + if number == 3 { sunk } else { "" } + &filler(number + 50, 4);
        fixture.write(number, &text, json!({ "force": true }));
    }
    let found = evidence(&fixture, json!({ "text": counted(13) + "他摸着腰间的螭纹玉佩。" }));
    assert_eq!(passage_with(&found, sunk).unwrap()["chapter"], 3);
}

#[test]
fn it_is_as_of_the_chapter_before_however_the_index_is_stored() {
    let mut fixture = serial(6);
    let (text, asked) = (around(7, STILL_OWED), json!({ "chapter": 7, "evidenceChars": 600 }));
    fixture.write(7, &text, json!({ "force": true }));
    let before = evidence(&fixture, asked.clone());
    for number in 8..=12 {
        fixture.write(
            number,
            &around(number, "周掌柜收下了三十两银子。"),
            json!({ "force": true }),
        );
    }
    assert_eq!(evidence(&fixture, asked.clone()), before);
    fixture.ok("doctor", json!({ "action": "rebuild" }));
    fixture.restart();
    assert_eq!(evidence(&fixture, asked), before);
    assert!(before.iter().all(|passage| passage["chapter"].as_u64() < Some(7)));
    assert!(evidence(&fixture, json!({ "chapter": 1 })).is_empty());
}

#[test]
fn a_hidden_secret_stays_out_and_leaves_no_mark() {
    let fixture = serial(3);
    let text = around(4, "周掌柜收了三十两银子。周掌柜其实是内奸。他把账本合上了。");
    let secret = json!({ "fact": "周掌柜是内奸", "hidden": true, "revealAt": 50 });
    fixture.write(4, &text, json!({ "force": true, "deltas": { "secrets": [secret] } }));
    let asked = json!({ "text": around(5, STILL_OWED), "evidence": true });
    for reply in
        [fixture.markdown("review", asked.clone()), fixture.ok("review", asked).to_string()]
    {
        let evidence = reply.split_once("前文摘录").unwrap().1.split("findings").next().unwrap();
        assert!(evidence.contains("周掌柜收了三十两银子"), "{reply}");
        assert!(!reply.contains("内奸") && !evidence.contains('▇'), "{reply}");
    }
}

#[test]
fn statements_and_aliases_find_passages_that_share_no_words() {
    let fixture = serial(8);
    let aliased = patch("赵烈", json!({ "aliases": ["铁臂翁"] }));
    fixture.write(9, &around(9, "时值隆冬，风刮得很紧。"), json!({ "force": true }));
    fixture.write(10, &around(10, "铁臂翁滴酒不沾。"), json!({ "force": true, "deltas": aliased }));
    for number in 11..=20 {
        fixture.write(number, &filler(number, 24), json!({ "force": true }));
    }
    let text = around(21, "正值盛夏，日头毒辣。\n\n赵烈喝了三碗。");
    let found = evidence(&fixture, json!({ "text": text, "evidenceChars": 400 }));
    assert!(passage_with(&found, "时值隆冬").is_some(), "{found:?}");
    assert!(passage_with(&found, "铁臂翁滴酒不沾").is_some(), "{found:?}");
}

#[test]
fn doubts_get_their_passages_with_the_sentences_around_them() {
    let fixture = serial(8);
    fixture.write(
        9,
        &around(9, "掌灯时分来了客人。那把铜钥匙沉进了井底。谁也没去捞。"),
        json!({ "force": true }),
    );
    fixture.write(10, &filler(10, 24), json!({ "force": true }));
    let doubts = ["铜钥匙在哪里", STILL_OWED];
    let asked = json!({ "text": around(11, STILL_OWED), "doubts": doubts, "evidenceChars": 250 });
    let found = fixture.ok("review", asked)["evidence"].as_array().unwrap().clone();
    let key = passage_with(&found, "掌灯时分来了客人。那把铜钥匙沉进了井底。谁也没去捞。").unwrap();
    assert_eq!(key["about"][0], doubts[0]);
    assert_eq!(passage_with(&found, OWED).unwrap()["about"][0], doubts[1]);
}

#[test]
fn a_doubt_about_something_never_mentioned_is_told_so() {
    let asked = json!({ "text": around(4, STILL_OWED), "doubts": ["周掌柜", "金丝软甲"] });
    assert_eq!(
        serial(3).ok("review", asked)["notices"],
        json!(["前文没有一字不差的这些字眼（可能另有说法）：金丝软甲"])
    );
}

#[test]
fn markdown_drops_the_least_useful_to_fit_the_client_and_says_so() {
    let fixture = serial(30);
    let mut asked = json!({ "text": around(31, STILL_OWED), "evidence": true });
    let whole = fixture.markdown("review", asked.clone());
    assert!(whole.chars().count() > 8000 && !whole.contains("显示不下"));
    asked["maxChars"] = 2500.into();
    let cut = fixture.markdown("review", asked);
    assert!(cut.chars().count() <= 2500, "{cut}");
    assert!(
        cut.contains(OWED) && cut.contains("显示不下") && cut.contains("missing-outline"),
        "{cut}"
    );
}

#[test]
fn english_has_a_larger_budget() {
    let fixture = Fixture::empty();
    fixture.ok("init", json!({ "bookId": "b", "title": "Night Passage" }));
    let weather = |number: u32| -> String {
        (0..70)
            .map(|turn| format!("The tide turned at marker {number}x{turn} and the reeds bent. "))
            .collect()
    };
    let sold = "Mara sold her father's sextant in Oster to pay the harbour dues.";
    for number in 1..=9 {
        let text = weather(number) + if number == 2 { sold } else { "" };
        fixture.write(number, &text, json!({ "force": true }));
    }
    let found = evidence(
        &fixture,
        json!({ "text": weather(10) + "Mara took a sighting with the sextant." }),
    );
    assert!((19_000..=20_000).contains(&length(&found)), "{}", length(&found));
    assert_eq!(passage_with(&found, sold).unwrap()["chapter"], 2);
}

#[test]
fn odd_texts_get_evidence_within_the_budget() {
    let mut random = fastrand::Rng::with_seed(7);
    let pieces = [
        "【",
        "】",
        "。",
        "！",
        "\n",
        "# ",
        "三十两",
        "沈砚",
        "“",
        "”",
        " ",
        "İ",
        "㍿",
        "ｶﾞ",
        "e\u{301}",
        "tide",
        ".",
    ];
    let mut odd = |count| -> String {
        "潮".to_owned()
            + &(0..count).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>()
    };
    let fixture = Fixture::new();
    for number in 1..=12 {
        let text = if number == 3 { "潮".repeat(3000) } else { odd(300) };
        let asked = json!({ "text": text, "evidenceChars": 1 + number * 40 });
        assert!(length(&evidence(&fixture, asked)) <= 1 + number as usize * 40);
        fixture.ok("review", json!({ "text": text, "doubts": [odd(3), "。".to_owned()] }));
        fixture.write(number, &text, json!({ "force": true }));
    }
}
