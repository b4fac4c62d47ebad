//! A brief states the present from the freshest source, and says which chapter that is.

use serde_json::{Value, json};

use crate::fixture::{Fixture, patch};
use crate::workflow::client::segment;

const SEEN: &str = "沈砚点了点头。沈砚说：“走吧。”\n";

fn brief(fixture: &Fixture) -> Value {
    fixture.ok("context", json!({}))
}

#[test]
fn later_prose_outranks_a_card_and_a_setting_and_the_conflict_is_said_once() {
    let fixture = Fixture::new();
    fixture.setting("人物", "## 沈砚\n- 境界：炼气一层\n- 目标：金丹期\n- 怕水");
    fixture
        .commit(1, patch("沈砚", json!({ "realm": "炼气二层", "cultivation_level": "炼气二层" })));
    fixture.write(2, &format!("{SEEN}沈砚终于突破到了炼气五层。"), json!({}));
    fixture.plan(3, "沈砚过河。");
    let brief = brief(&fixture);
    assert!(segment(&brief, "cast").contains("境界：炼气五层（第2章）"), "{brief}");
    let text = brief["text"].as_str().unwrap();
    assert_eq!([text.matches("炼气二层").count(), text.matches("炼气一层").count()], [1, 0]);
    assert!(segment(&brief, "present").contains("沈砚的人物卡里写的“炼气二层”已经过时"));
    assert!(text.contains("金丹期") && text.contains("怕水"), "{text}");
}

#[test]
fn a_later_card_outranks_a_setting() {
    let fixture = Fixture::new();
    fixture.setting("人物", "## 沈砚\n- 境界：炼气一层\n- 弧线：穿越初期的迷茫");
    fixture.commit(1, patch("沈砚", json!({ "realm": "筑基初期" })));
    fixture.plan(2, "沈砚过河。");
    let brief = brief(&fixture);
    assert!(segment(&brief, "cast").contains("境界：筑基初期（第1章）"), "{brief}");
    assert!(segment(&brief, "settings").contains("穿越初期"), "{brief}");
    assert!(segment(&brief, "present").contains("人物”里写的“炼气一层”"), "{brief}");
}

#[test]
fn the_panel_the_balance_the_clock_and_the_deadlines_come_with_their_chapters() {
    let fixture = Fixture::new();
    let coins = json!({ "quantities": [{ "name": "灵石", "owner": "沈砚", "balance": 9 }] });
    fixture.write(
        1,
        &format!("{SEEN}【姓名：沈砚】\n【力量：7】\n【敏捷：8】\n【体质：9】"),
        json!({ "deltas": coins }),
    );
    let text =
        format!("{SEEN}三月初五，沈砚到了渡口。沈砚身上还剩三十块灵石。距离宗门大比还有七天。");
    fixture.write(2, &text, json!({}));
    let brief = brief(&fixture);
    let present = segment(&brief, "present");
    for expected in [
        "第1章的面板：力量：7、敏捷：8",
        "三十块灵石（第2章）",
        "“灵石 9”已经过时",
        "三月初五（第2章）",
        "还有七天",
    ] {
        assert!(present.contains(expected), "{expected}: {present}");
    }
    assert!(!segment(&fixture.ok("context", json!({ "chapter": 2 })), "present").contains("三十"));
}

#[test]
fn fields_have_words_for_names_and_are_not_repeated() {
    let fixture = Fixture::new();
    let fields = json!({ "location": "渡口", "last_seen_at": "渡口", "emotionalState": "不安", "sword_hand": "左" });
    fixture.write(1, SEEN, json!({ "deltas": patch("沈砚", fields) }));
    assert_eq!(
        segment(&brief(&fixture), "cards").lines().nth(1),
        Some("- **沈砚** · 心境：不安 · sword hand：左")
    );
}

#[test]
fn of_many_rules_and_old_debts_only_those_that_bear_on_the_chapter_are_shown() {
    let mut rules = Vec::from_iter((0..20).map(|number| format!("第{number}条河不许夜渡")));
    rules.insert(3, "铜铃一响鬼船必停".to_owned());
    let fixture = Fixture::with_canon(json!({ "world": { "rules": rules } }));
    fixture.commit(
        1,
        json!({ "foreshadowing": { "planted": [{ "name": "旧年的赌约", "plannedPayoff": 2 }] } }),
    );
    (2..=55).for_each(|chapter| _ = fixture.commit(chapter, json!({})));
    fixture.plan(56, "沈砚摇响铜铃。");
    let brief = brief(&fixture);
    assert_eq!(segment(&brief, "world").lines().nth(1), Some("- 规则：铜铃一响鬼船必停"));
    assert!(!segment(&brief, "debts").contains("赌约") && segment(&brief, "debts").contains('1'));
}

#[test]
fn with_no_outline_an_imported_book_is_briefed_from_its_last_chapters() {
    let fixture = Fixture::empty();
    let last = format!(
        "{}苏晚说：“等我。”苏晚提着灯上了北岸。苏晚笑了。\n{}\n（本章完）\n## 设定核对\n- 无误",
        SEEN.repeat(2),
        "雾一直没有散，船在河心打着转。\n".repeat(90)
    );
    let text = format!("第1章\n{SEEN}灯是在渡口丢的。\n第2章\n{last}");
    fixture.ok("transfer", json!({ "action": "import", "bookId": "b", "text": text }));
    let brief = brief(&fixture);
    assert!(segment(&brief, "ending").trim_end().ends_with("打着转。"), "{brief}");
    assert!(
        segment(&brief, "cast").contains("**苏晚** · 第2章最后写到：“苏晚提着灯上了北岸。”"),
        "{brief}"
    );
    assert!(segment(&brief, "summaries").contains("灯是在渡口丢的"));
    assert!(!brief["text"].as_str().unwrap().contains("ground.outline"));
}

#[test]
fn the_name_of_a_document_is_no_overused_phrase() {
    let fixture = Fixture::new();
    for chapter in 1..=5 {
        fixture.write(
            chapter,
            &format!("第{chapter}天，他深吸一口气。情况说明{chapter}份。"),
            json!({}),
        );
    }
    let brief = brief(&fixture);
    let overused = segment(&brief, "overused");
    assert!(overused.contains("深吸一口气") && !overused.contains("况说明"), "{overused}");
}
