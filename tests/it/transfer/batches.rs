//! An import adds, and overwrites nothing.

use serde_json::json;

use super::{contents, exported, note, paste};
use crate::fixture::{Fixture, assert_mentions, column};

const FIRST: &str = "夜航\n简介：一条船。\n楔子\n雾起了。\n第一卷 潮\n第一章 雨\n沈砚上了船。\n第二章 雪\n灯灭在三更。";

#[test]
fn an_import_makes_a_book_that_is_searchable_and_on_disk() {
    let fixture = Fixture::empty();
    let report = paste(&fixture, FIRST);
    // Before any other call, which would write the files that are missing.
    fixture.assert_sound();
    assert_eq!(
        (&report["chapters"], &report["extras"], &report["title"]),
        (&json!(2), &json!(["楔子"]), &json!("夜航"))
    );
    assert_eq!(fixture.files("正文"), ["楔子.md", "第0001章-雨.md", "第0002章-雪.md"]);
    assert_eq!(fixture.found("三更"), json!([2]));
    assert_eq!(note(&fixture, "导入-卷首"), "夜航\n简介：一条船。");
}

#[test]
fn a_dry_run_shows_the_split_and_changes_nothing() {
    let fixture = Fixture::empty();
    let dry = json!({ "action": "import", "bookId": "b", "text": FIRST, "dryRun": true });
    assert_eq!(
        column(&fixture.ok("transfer", dry.clone())["split"], "chapter"),
        json!(["楔子", 1, 2])
    );
    assert!(!fixture.path("").exists());
    fixture.ok("init", json!({ "bookId": "b" }));
    let chain = fixture.chain();
    assert_eq!(fixture.ok("transfer", dry)["added"], 3);
    assert_eq!((fixture.chain(), &fixture.ok("status", json!({}))["chapters"]), (chain, &json!(0)));
}

#[test]
fn a_repeat_changes_nothing_whatever_has_been_done_since() {
    let fixture = Fixture::empty();
    paste(&fixture, FIRST);
    fixture.ok("commit", json!({ "chapter": 1, "text": "沈砚上了小船。" }));
    fixture.revise(json!({ "action": "insert", "chapter": 2 }));
    let chain = fixture.chain();
    assert_eq!(paste(&fixture, FIRST)["unchanged"], 3);
    assert_eq!(fixture.chain(), chain);
}

#[test]
fn a_further_batch_goes_on_by_its_numbers_or_after_the_last() {
    let fixture = Fixture::empty();
    paste(&fixture, FIRST);
    assert_mentions(
        &paste(&fixture, "第二章 雪\n灯灭在三更。\n第四章\n天亮了。")["notices"],
        "空缺，照原样保留：3",
    );
    let restart = "第二卷 汐\n第一章 岸\n有人等在石阶上。";
    for text in [restart, restart, "第二章 城\n门开着。"] {
        paste(&fixture, text);
    }
    assert_eq!(column(&contents(&fixture, "b"), 0), json!(["楔子", 1, 2, 4, 5, 6]));
    let volumes = column(&exported(&fixture, "b")["divisions"], "range");
    assert_eq!(volumes, json!([{ "first": 1, "last": 4 }, { "first": 5, "last": 6 }]));
    assert_mentions(
        &fixture.markdown("query", json!({ "kind": "chapter", "chapter": 5 })).into(),
        "第一章",
    );
    fixture.assert_sound();
}

#[test]
fn what_the_book_has_is_kept_and_the_other_text_too() {
    let fixture = Fixture::new();
    fixture.ok("init", json!({ "workflow": "strict" }));
    fixture.setting("世界观", "江上无桥。");
    fixture.plan(2, "下雪。");
    fixture
        .ok("commit", json!({ "chapter": 1, "title": "雨", "text": "赵烈先到。", "force": true }));
    let report = paste(&fixture, FIRST);
    assert_eq!((&report["added"], &report["differing"]), (&json!(2), &json!(1)));
    assert_eq!(contents(&fixture, "b")[1], json!([1, "雨", "赵烈先到。"]));
    assert_eq!(
        (&fixture.text(1)["draft"], &fixture.text(1)["text"]),
        (&json!(true), &json!("沈砚上了船。"))
    );
    assert_eq!(
        fixture.ok("outline", json!({ "action": "read", "scope": "chapter", "chapter": 2 }))["text"],
        "下雪。"
    );

    fixture.revise(json!({ "action": "undo" }));
    assert_eq!(contents(&fixture, "b"), json!([[1, "雨", "赵烈先到。"]]));
    fixture.ok("transfer", json!({ "action": "import", "text": FIRST, "first": 2 }));
    assert_eq!(column(&contents(&fixture, "b"), 0), json!([1, "楔子", 2, 3]));
    assert_mentions(&note(&fixture, "导入-卷首"), "一条船");
    fixture.assert_sound();
}

#[test]
fn an_import_that_is_cut_short_leaves_no_chapter() {
    let mut fixture = Fixture::new();
    let (before, text) = (fixture.chain(), "潮水涨上来。".repeat(25_000));
    paste(
        &fixture,
        &(1..=4).map(|number| format!("第{number}章\n{number}{text}\n")).collect::<String>(),
    );
    let records: Vec<_> =
        fixture.chain()[before.len()..].split_inclusive('\n').map(str::to_owned).collect();
    assert!(records.len() > 1);
    for folder in ["正文", ".webnovel/cache"] {
        std::fs::remove_dir_all(fixture.path(folder)).unwrap();
    }
    std::fs::write(fixture.path(".webnovel/chain/000001.jsonl"), before + &records[0]).unwrap();
    fixture.restart();
    assert_eq!(fixture.ok("status", json!({}))["chapters"], 0);
}

/// The titles of the book after `batches`, in which `/` ends a line, and the chapters that have a draft.
fn after(batches: &[&str]) -> (String, Vec<u32>) {
    let fixture = Fixture::empty();
    for batch in batches {
        paste(&fixture, &batch.replace('/', "\n"));
    }
    let titles = column(&contents(&fixture, "b"), 1);
    let titles = titles.as_array().unwrap();
    let drafts =
        (1..=titles.len() as u32).filter(|number| fixture.text(*number)["draft"] == true).collect();
    (titles.iter().map(|title| title.as_str().unwrap()).collect(), drafts)
}

#[test]
fn a_short_text_that_recurs_moves_no_chapter() {
    let first = "第1章 假/今天请假。/第2章 乙/他来了。/第3章 假/今天请假。";
    let second = "第4章 丁/起风了。/第5章 假/今天请假。/第6章 己/船开了。";
    assert_eq!(after(&[first, first, second, second]), ("假乙假丁假己".into(), vec![]));
}

#[test]
fn an_inserted_chapter_doubles_none() {
    let revised = "第1章 甲/他来了。/第2章 插/船开走。/第3章 乙/下雨了。/第4章 丙/天晴了。";
    let original = "第1章 甲/他来了。/第2章 乙/下雨了。";
    assert_eq!(
        after(&[original, revised.split("/第4章").next().unwrap(), revised]),
        ("甲乙丙".into(), vec![2])
    );
}

#[test]
fn a_batch_is_placed_by_its_volume() {
    let first = "第一卷 风/第1章 甲/他来了。/第2章 乙/下雨了。";
    let second = "第二卷 雨/第1章 丙/船在夜里开走。/第2章 乙/天终于放晴。";
    assert_eq!(after(&[first, second]), ("甲乙丙乙".into(), vec![]));
    let corrected = "第二卷 雨/第2章 乙/天终于放晴了。/第3章 新/有人敲门。";
    assert_eq!(after(&[first, second, corrected]), ("甲乙丙乙新".into(), vec![4]));
}
