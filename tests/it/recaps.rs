//! Material for a recap, a blurb and a returning author has nothing from after its chapter.

use serde_json::json;

use crate::fixture::{Fixture, patch};
use crate::workflow::client::segment;

/// Everything with 后 in it is a plan, or happens after chapter 12.
fn book() -> Fixture {
    let fixture = Fixture::with_canon(json!({
        "protagonist": { "name": "沈砚", "role": "后来的河神" },
        "characters": ["赵烈", "后生"],
        "foreshadowing": { "planted": ["后面的大水"] },
    }));
    fixture.ok("init", json!({ "logline": "他最后成了河神" }));
    for (volume, range, summary) in [(1, "1-3", "沈砚拜师。"), (2, "4-13", "后事。")] {
        let plan = json!({ "action": "write_volume", "volume": volume, "chapterRange": range, "text": "后文。" });
        fixture.ok("outline", plan);
        fixture.ok(
            "outline",
            json!({ "action": "archive_volume", "volume": volume, "summary": summary }),
        );
    }
    for chapter in 1..=13 {
        let deltas = match chapter {
            1 => json!({ "foreshadowing": { "planted": [
                { "name": "谁割了缆绳", "realExplanation": "后来才知道是赵烈", "plannedPayoff": 14 },
                { "name": "后舱的暗格", "readerAware": false },
            ] } }),
            11 => patch("沈砚", json!({ "location": "北渡口" })),
            12 => patch("赵烈", json!({ "status": "dead" })),
            13 => {
                json!({ "characters": [{ "name": "沈砚", "patch": { "location": "后山" } }], "foreshadowing": { "paid": ["谁割了缆绳"] } })
            }
            _ => json!({}),
        };
        let summary = if chapter == 13 {
            "后话。".to_owned()
        } else {
            format!("行船第{chapter}天。")
        };
        fixture.plan(chapter, "后来。");
        let text = format!("沈砚说：“开船。”沈砚点了点头。潮水第{chapter}次涨上来。");
        fixture.write(chapter, &text, json!({ "summary": summary, "deltas": deltas }));
    }
    fixture.plan(14, "后来过了河。");
    fixture
}

#[test]
fn nothing_that_is_later_or_only_planned_is_in_it() {
    let fixture = book();
    for kind in ["recap", "blurb", "resume"] {
        let text = fixture.markdown("query", json!({ "kind": kind, "asOf": 12 }));
        let material = text.split_once("## ").unwrap().1.replace("最后一章", "");
        assert!(!material.contains('后') && material.contains("谁割了缆绳"), "{kind}: {text}");
    }
}

#[test]
fn a_recap_tells_the_volumes_then_the_last_chapters_and_how_people_stand() {
    let recap = book().ok("query", json!({ "kind": "recap", "asOf": 12 }));
    assert_eq!(recap["asOf"], 12);
    let lines = |id| Vec::from_iter(segment(&recap, id).trim().lines().skip(1).map(str::to_owned));
    assert_eq!(lines("earlier"), ["- 第1卷总结：沈砚拜师。", "- 第4章：行船第4天。"]);
    assert_eq!(lines("latest").len(), 8);
    assert_eq!(lines("people"), ["- 沈砚：北渡口（第11章）", "- 赵烈：第12章死亡"]);
    assert!(segment(&recap, "ending").contains("第12次"));
}

#[test]
fn a_blurb_has_the_opening_and_no_fates_and_the_author_also_gets_the_plan() {
    let fixture = book();
    let blurb = fixture.markdown("query", json!({ "kind": "blurb" }));
    assert!(
        blurb.contains("行船第3天") && !blurb.contains("第4天") && !blurb.contains("死亡"),
        "{blurb}"
    );
    let resume = fixture.ok("query", json!({ "kind": "resume" }));
    assert!(
        segment(&resume, "outline").contains("过了河")
            && segment(&resume, "threads").contains("暗格")
    );
}

#[test]
fn an_imported_book_is_told_from_its_text_within_the_budget() {
    let fixture = Fixture::empty();
    fixture.ok("init", json!({ "bookId": "b", "title": "夜航" }));
    fixture.refused("not_found", "query", json!({ "kind": "recap" }));
    let chapter = |at| {
        format!(
            "第{at}章 第{at}渡\n{}",
            format!("第{at}夜，沈砚收起竹篙，把灯挂回船头。\n").repeat(150)
        )
    };
    fixture.ok(
        "transfer",
        json!({ "action": "import", "text": String::from_iter((1..=60).map(chapter)) }),
    );
    let text = fixture.markdown("query", json!({ "kind": "recap", "asOf": 50 }));
    assert!(text.contains("第1渡") && text.contains("第50夜") && !text.contains("第51"), "{text}");
    assert!(text.chars().count() < 6000, "{text}");
    let short = fixture.markdown("query", json!({ "kind": "recap", "maxChars": 1200 }));
    assert!(short.chars().count() <= 1200 && short.contains("第60夜"), "{short}");
}

#[test]
fn an_extra_after_the_chapter_is_later_too() {
    let fixture = Fixture::new();
    let coins = |balance| json!({ "quantities": [{ "name": "灵石", "balance": balance }] });
    fixture.commit(1, coins(20));
    fixture
        .ok("commit", json!({ "chapter": "番外", "text": "那一年没有雾。", "deltas": coins(999) }));
    assert!(!fixture.markdown("query", json!({ "kind": "resume", "asOf": 1 })).contains("999"));
    assert!(fixture.markdown("query", json!({ "kind": "resume" })).contains("999"));
}
