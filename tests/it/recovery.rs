//! Crashes, damage, and folders that were copied or restored.

use std::fs;
use std::process::Command;
use std::time::Duration;

use serde_json::json;
use webnoveld::platform::Lock;
use webnoveld::text::Digest;

use crate::fixture::{Fixture, NOW, assert_mentions, column, copy, patch};

const CHAIN: &str = ".webnovel/chain/000001.jsonl";
const CACHE: &str = ".webnovel/cache/projection.sqlite";

fn two_chapters() -> Fixture {
    let fixture = Fixture::new();
    fixture.commit(1, patch("沈砚", json!({ "location": "山门" })));
    fixture.commit(2, patch("沈砚", json!({ "location": "渡口" })));
    fixture
}

#[test]
fn a_torn_record_is_set_aside_and_reported() {
    let fixture = two_chapters();
    let whole = fixture.chain();
    fs::write(fixture.path(CHAIN), format!("{whole}{{\"hash\":\"3f")).unwrap();
    assert_mentions(&fixture.ok("status", json!({}))["notices"], "torn-");
    assert_eq!(fixture.chain(), whole);
    fixture.commit(3, json!({}));
    let report = fixture.ok("doctor", json!({}));
    assert_eq!(
        (&report["ok"], column(&report["problems"], "code")),
        (&json!(true), json!(["file-kept"]))
    );
}

#[test]
fn damage_is_named_and_makes_that_one_book_read_only() {
    let fixture = two_chapters();
    fixture.ok("init", json!({ "bookId": "other" }));
    fixture.ok("books", json!({ "action": "use", "bookId": "b" }));
    let (whole, damaged) = (fixture.chain(), fixture.chain().replace("山门", "山 门"));
    fs::write(fixture.path(CHAIN), &damaged).unwrap();

    assert_mentions(
        &fixture.refused("damaged", "commit", json!({ "chapter": 3, "text": "雪。" })),
        "000001.jsonl 第 3 行",
    );
    assert_mentions(&fixture.ok("status", json!({}))["notices"], "只读");
    assert_eq!(fixture.card("沈砚", NOW)["location"], "渡口");
    assert_eq!(fixture.ok("doctor", json!({}))["ok"], false);
    fixture.refused("damaged", "doctor", json!({ "action": "rebuild" }));
    fixture.ok("commit", json!({ "bookId": "other", "chapter": 1, "text": "Snow." }));
    assert_eq!(fixture.chain(), damaged);

    fs::write(fixture.path(CHAIN), whole).unwrap();
    fixture.commit(3, json!({}));
}

#[test]
fn a_missing_chain_is_not_an_empty_book() {
    let fixture = two_chapters();
    fs::remove_dir_all(fixture.path(".webnovel/chain")).unwrap();
    fs::remove_dir_all(fixture.path(".webnovel/cache")).unwrap();
    fixture.refused("damaged", "status", json!({}));
    fixture.refused("damaged", "init", json!({ "bookId": "b" }));
    assert_mentions(&fixture.ok("books", json!({}))["books"][0]["problem"], "chain");
}

#[test]
fn a_newer_format_is_refused_untouched() {
    let fixture = two_chapters();
    let record = r#"{"v":999,"anything":"else"}"#;
    let newer =
        format!("{}{{\"hash\":\"{}\",\"record\":{record}}}\n", fixture.chain(), Digest::of(record));
    fs::write(fixture.path(CHAIN), &newer).unwrap();
    fixture.refused("newer_format", "status", json!({}));
    assert_eq!(fixture.chain(), newer);
}

#[test]
fn a_ruined_cache_heals_and_a_wrong_one_is_found() {
    let mut fixture = two_chapters();
    fixture.restart();
    fs::write(fixture.path(CACHE), "not a database").unwrap();
    assert_eq!(fixture.card("沈砚", NOW)["location"], "渡口");

    let cache = webnoveld::platform::open_checksummed(&fixture.path(CACHE)).unwrap();
    cache.execute("UPDATE facts SET body = replace(body, '渡口', '天上')", []).unwrap();
    drop(cache);
    let report = fixture.ok("doctor", json!({}));
    assert_eq!(report["ok"], false);
    assert_mentions(&report["problems"], "facts");
    assert_eq!(fixture.ok("doctor", json!({ "action": "rebuild" }))["ok"], true);
    assert_eq!(fixture.card("沈砚", NOW)["location"], "渡口");
}

#[test]
fn a_chain_alone_brings_every_folder_back_at_the_first_call() {
    let fixture = two_chapters();
    fixture.plan(3, "沈砚进城。");
    fixture.commit(3, json!({}));
    let bare = Fixture::empty();
    fs::create_dir_all(bare.path(".webnovel")).unwrap();
    copy(&fixture.path(".webnovel/chain"), &bare.path(".webnovel/chain"));

    bare.ok("query", json!({ "kind": "foreshadowing" }));
    for folder in ["正文", "大纲", "设定集"] {
        assert_eq!(bare.files(folder), fixture.files(folder));
    }
    bare.assert_sound();
}

#[test]
fn a_crash_between_the_append_and_the_files_is_no_hand_edit() {
    for keeps_cache in [true, false] {
        let mut fixture = two_chapters();
        fixture.restart();
        let crashed = fixture.root.path().join("crashed");
        copy(&fixture.path(""), &crashed);
        fixture.ok("commit", json!({ "chapter": 2, "text": "潮水第2次涨上来了。", "title": keeps_cache.then_some("潮") }));
        fs::write(crashed.join(CHAIN), fixture.chain()).unwrap();
        if !keeps_cache {
            fs::remove_dir_all(crashed.join(".webnovel/cache")).unwrap();
            let (key, digest) =
                (json!({ "kind": "text", "of": 2 }), Digest::of("潮水第2次涨上来。"));
            let note = json!([{ "key": key, "path": "正文/第0002章.md", "digest": digest }]);
            fs::write(crashed.join(".webnovel-outdated"), note.to_string()).unwrap();
        }
        fs::remove_dir_all(fixture.path("")).unwrap();
        fs::rename(crashed, fixture.path("")).unwrap();

        assert_eq!(fixture.ok("doctor", json!({}))["problems"], json!([]));
        let read = fixture.text(2);
        assert_eq!((&read["text"], &read["revision"]), (&json!("潮水第2次涨上来了。"), &json!(2)));
    }
}

#[test]
fn a_copy_of_the_folder_is_a_book_of_its_own() {
    let fixture = two_chapters();
    copy(&fixture.path(""), &fixture.root.path().join("default/copy"));
    let before = fixture.chain();
    fixture.ok("commit", json!({ "bookId": "copy", "chapter": 3, "text": "雪。" }));
    assert_eq!((fixture.chain(), fixture.files("正文").len()), (before, 2));
    assert!(!fixture.chain().contains(fixture.root.path().to_str().unwrap()));
    assert!(fs::read_to_string(fixture.path(".gitignore")).unwrap().contains(".webnovel/cache/"));
}

#[test]
fn zeros_in_an_acknowledged_record_are_damage_and_after_it_a_torn_write() {
    let fixture = two_chapters();
    let whole = fixture.chain();
    fs::write(fixture.path(CHAIN), whole.replace("渡口", "\0\0\0\0\0\0")).unwrap();
    fixture.refused("damaged", "commit", json!({ "chapter": 3, "text": "雪。" }));
    assert_eq!(fixture.ok("doctor", json!({}))["ok"], false);
    fs::write(fixture.path(CHAIN), format!("{whole}\0\0\0\0}}}}\n")).unwrap();
    assert_mentions(&fixture.commit(3, json!({}))["notices"], "torn-");
}

#[test]
fn a_busy_book_is_listed_as_it_last_stood() {
    let mut fixture = two_chapters();
    fixture.restart();
    let _held = Lock::take(&fixture.path(".webnovel/lock"), Duration::ZERO).unwrap().unwrap();
    let book = fixture.ok("books", json!({}))["books"][0].take();
    assert_eq!((&book["title"], &book["chapters"]), (&json!("夜航"), &json!(2)));
}

#[test]
fn a_book_is_read_while_its_cache_cannot_grow() {
    let mut fixture = two_chapters();
    fixture.shut_down();
    fs::remove_dir_all(fixture.path(".webnovel/cache")).unwrap();
    let output = Command::new("sh")
        .args(["-c", r#"ulimit -f 128; exec "$0" call status '{"json": true}'"#])
        .arg(env!("CARGO_BIN_EXE_webnovelctl"))
        .env("WEBNOVEL_ROOT", fixture.root.path())
        .output()
        .unwrap();
    let status: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(status["chapters"], 2, "{status}");
    assert_mentions(&status["notices"], "缓存写不进去");
}
