//! Crashes, damage, and folders that were copied or restored.

use std::fs;
use std::process::Command;
use std::time::Duration;

use serde_json::json;
use webnoveld::chain::Lock;
use webnoveld::text::Digest;

use crate::desk::{Desk, NOW, assert_mentions, column, copy, patch};

const CHAIN: &str = ".webnovel/chain/000001.jsonl";
const CACHE: &str = ".webnovel/cache/projection.sqlite";

fn two_chapters() -> Desk {
    let desk = Desk::new();
    desk.commit(1, patch("沈砚", json!({ "location": "山门" })));
    desk.commit(2, patch("沈砚", json!({ "location": "渡口" })));
    desk
}

#[test]
fn a_torn_record_is_set_aside_and_reported() {
    let desk = two_chapters();
    let whole = desk.chain();
    fs::write(desk.path(CHAIN), format!("{whole}{{\"hash\":\"3f")).unwrap();
    assert_mentions(&desk.ok("status", json!({}))["notices"], "torn-");
    assert_eq!(desk.chain(), whole);
    desk.commit(3, json!({}));
    let report = desk.ok("doctor", json!({}));
    assert_eq!(
        (&report["ok"], column(&report["problems"], "code")),
        (&json!(true), json!(["file-kept"]))
    );
}

#[test]
fn damage_is_named_and_makes_that_one_book_read_only() {
    let desk = two_chapters();
    desk.ok("init", json!({ "bookId": "other" }));
    desk.ok("books", json!({ "action": "use", "bookId": "b" }));
    let (whole, damaged) = (desk.chain(), desk.chain().replace("山门", "山 门"));
    fs::write(desk.path(CHAIN), &damaged).unwrap();

    assert_mentions(
        &desk.refused("damaged", "commit", json!({ "chapter": 3, "text": "雪。" })),
        "000001.jsonl 第 3 行",
    );
    assert_mentions(&desk.ok("status", json!({}))["notices"], "只读");
    assert_eq!(desk.card("沈砚", NOW)["location"], "渡口");
    assert_eq!(desk.ok("doctor", json!({}))["ok"], false);
    desk.refused("damaged", "doctor", json!({ "action": "rebuild" }));
    desk.ok("commit", json!({ "bookId": "other", "chapter": 1, "text": "Snow." }));
    assert_eq!(desk.chain(), damaged);

    fs::write(desk.path(CHAIN), whole).unwrap();
    desk.commit(3, json!({}));
}

#[test]
fn a_missing_chain_is_not_an_empty_book() {
    let desk = two_chapters();
    fs::remove_dir_all(desk.path(".webnovel/chain")).unwrap();
    fs::remove_dir_all(desk.path(".webnovel/cache")).unwrap();
    desk.refused("damaged", "status", json!({}));
    desk.refused("damaged", "init", json!({ "bookId": "b" }));
    assert_mentions(&desk.ok("books", json!({}))["books"][0]["problem"], "chain");
}

#[test]
fn a_newer_format_is_refused_untouched() {
    let desk = two_chapters();
    let record = r#"{"v":2,"anything":"else"}"#;
    let newer =
        format!("{}{{\"hash\":\"{}\",\"record\":{record}}}\n", desk.chain(), Digest::of(record));
    fs::write(desk.path(CHAIN), &newer).unwrap();
    desk.refused("newer_format", "status", json!({}));
    assert_eq!(desk.chain(), newer);
}

#[test]
fn a_ruined_cache_heals_and_a_wrong_one_is_found() {
    let mut desk = two_chapters();
    desk.restart();
    fs::write(desk.path(CACHE), "not a database").unwrap();
    assert_eq!(desk.card("沈砚", NOW)["location"], "渡口");

    let cache = webnoveld::durable::open_checksummed(&desk.path(CACHE)).unwrap();
    cache.execute("UPDATE facts SET body = replace(body, '渡口', '天上')", []).unwrap();
    drop(cache);
    let report = desk.ok("doctor", json!({}));
    assert_eq!(report["ok"], false);
    assert_mentions(&report["problems"], "facts");
    assert_eq!(desk.ok("doctor", json!({ "action": "rebuild" }))["ok"], true);
    assert_eq!(desk.card("沈砚", NOW)["location"], "渡口");
}

#[test]
fn a_chain_alone_brings_every_folder_back_at_the_first_call() {
    let desk = two_chapters();
    desk.plan(3, "沈砚进城。");
    desk.commit(3, json!({}));
    let bare = Desk::empty();
    fs::create_dir_all(bare.path(".webnovel")).unwrap();
    copy(&desk.path(".webnovel/chain"), &bare.path(".webnovel/chain"));

    bare.ok("query", json!({ "kind": "foreshadowing" }));
    for folder in ["正文", "大纲", "设定集"] {
        assert_eq!(bare.files(folder), desk.files(folder));
    }
    bare.assert_sound();
}

#[test]
fn a_crash_between_the_append_and_the_files_is_no_hand_edit() {
    for keeps_cache in [true, false] {
        let mut desk = two_chapters();
        desk.restart();
        let crashed = desk.root.path().join("crashed");
        copy(&desk.path(""), &crashed);
        desk.ok("commit", json!({ "chapter": 2, "text": "潮水第2次涨上来了。", "title": keeps_cache.then_some("潮") }));
        fs::write(crashed.join(CHAIN), desk.chain()).unwrap();
        if !keeps_cache {
            fs::remove_dir_all(crashed.join(".webnovel/cache")).unwrap();
            let (key, digest) =
                (json!({ "kind": "text", "of": 2 }), Digest::of("潮水第2次涨上来。"));
            let note = json!([{ "key": key, "path": "正文/第0002章.md", "digest": digest }]);
            fs::write(crashed.join(".webnovel-outdated"), note.to_string()).unwrap();
        }
        fs::remove_dir_all(desk.path("")).unwrap();
        fs::rename(crashed, desk.path("")).unwrap();

        assert_eq!(desk.ok("doctor", json!({}))["problems"], json!([]));
        let read = desk.text(2);
        assert_eq!((&read["text"], &read["revision"]), (&json!("潮水第2次涨上来了。"), &json!(2)));
    }
}

#[test]
fn a_copy_of_the_folder_is_a_book_of_its_own() {
    let desk = two_chapters();
    copy(&desk.path(""), &desk.root.path().join("default/copy"));
    let before = desk.chain();
    desk.ok("commit", json!({ "bookId": "copy", "chapter": 3, "text": "雪。" }));
    assert_eq!((desk.chain(), desk.files("正文").len()), (before, 2));
    assert!(!desk.chain().contains(desk.root.path().to_str().unwrap()));
    assert!(fs::read_to_string(desk.path(".gitignore")).unwrap().contains(".webnovel/cache/"));
}

#[test]
fn zeros_in_an_acknowledged_record_are_damage_and_after_it_a_torn_write() {
    let desk = two_chapters();
    let whole = desk.chain();
    fs::write(desk.path(CHAIN), whole.replace("渡口", "\0\0\0\0\0\0")).unwrap();
    desk.refused("damaged", "commit", json!({ "chapter": 3, "text": "雪。" }));
    assert_eq!(desk.ok("doctor", json!({}))["ok"], false);
    fs::write(desk.path(CHAIN), format!("{whole}\0\0\0\0}}}}\n")).unwrap();
    assert_mentions(&desk.commit(3, json!({}))["notices"], "torn-");
}

#[test]
fn a_busy_book_is_listed_as_it_last_stood() {
    let mut desk = two_chapters();
    desk.restart();
    let _held = Lock::take(&desk.path(".webnovel/lock"), Duration::ZERO).unwrap().unwrap();
    let book = desk.ok("books", json!({}))["books"][0].take();
    assert_eq!((&book["title"], &book["chapters"]), (&json!("夜航"), &json!(2)));
}

#[test]
fn a_book_is_read_while_its_cache_cannot_grow() {
    let mut desk = two_chapters();
    desk.shut_down();
    fs::remove_dir_all(desk.path(".webnovel/cache")).unwrap();
    let output = Command::new("sh")
        .args(["-c", r#"ulimit -f 128; exec "$0" call status '{"json": true}'"#])
        .arg(env!("CARGO_BIN_EXE_webnovelctl"))
        .env("WEBNOVEL_ROOT", desk.root.path())
        .output()
        .unwrap();
    let status: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(status["chapters"], 2, "{status}");
    assert_mentions(&status["notices"], "缓存写不进去");
}
