//! What `doctor` saves of a damaged chain, and what it says.

use std::fs;

use serde_json::{Value, json};
use webnoveld::text::Digest;

use super::{CACHE, CHAIN, Seen, serial};
use crate::fixture::{Fixture, NOW, assert_mentions, copy, patch};

fn repair(fixture: &Fixture) -> Value {
    fixture.ok("doctor", json!({ "bookId": "b", "action": "repair", "confirm": true }))
}

/// Ruins one line, from 0, and removes the cache that could have replaced it.
fn lose(fixture: &mut Fixture, line: usize) -> String {
    fixture.restart();
    fs::remove_dir_all(fixture.path(CACHE)).unwrap();
    let mut lines: Vec<String> = fixture.chain().split_inclusive('\n').map(str::to_owned).collect();
    lines[line] = lines[line].replacen("\"seq\"", "\"sex\"", 1);
    fs::write(fixture.path(CHAIN), lines.concat()).unwrap();
    lines.concat()
}

#[test]
fn a_preview_changes_nothing_and_a_repair_keeps_the_damaged_chain() {
    let mut fixture = serial();
    let damaged = lose(&mut fixture, 3);
    assert_mentions(&fixture.ok("doctor", json!({}))["problems"], "repair");
    let preview = fixture.ok("doctor", json!({ "action": "repair" }))["repair"].take();
    assert_eq!((&preview["applied"], &preview["firstLost"]), (&json!(false), &json!(4)));
    assert_eq!(fixture.chain(), damaged);

    let kept = repair(&fixture)["repair"]["kept"].take();
    let kept = fixture.path(kept.as_str().unwrap()).join("000001.jsonl");
    assert_eq!(fs::read_to_string(kept).unwrap(), damaged);
    assert_eq!(fixture.card("沈砚", NOW)["location"], "渡口");
}

#[test]
fn whichever_record_is_lost_the_prose_is_not_and_writing_goes_on() {
    const INSERTION: usize = 6;
    let build = || {
        let fixture = serial();
        fixture.commit(3, json!({ "foreshadowing": { "planted": [{ "name": "玉佩" }] } }));
        fixture.revise(json!({ "action": "insert", "chapter": 2 }));
        fixture.commit(2, patch("老船夫", json!({ "location": "船上" })));
        fixture.commit(5, json!({ "foreshadowing": { "paid": ["玉佩"] } }));
        fixture
    };
    for line in 0..build().chain().lines().count() {
        let mut fixture = build();
        let before = Seen::at(&fixture);
        lose(&mut fixture, line);
        assert_eq!(repair(&fixture)["repair"]["lost"], 1, "{line}");
        let after = Seen::at(&fixture);
        assert!(after.is_sound, "{line}: {}", fixture.json("doctor", json!({})));
        for (name, text) in before.files.iter().filter(|(name, _)| name.starts_with("正文")) {
            // Nothing says where a chapter belongs if its insertion is lost, so its file is only kept.
            let is_kept = line == INSERTION && after.files.get(name) == Some(text);
            assert!(is_kept || after.book.to_string().contains(text.trim()), "{line}: {name}");
        }
        fixture.write(6, "雪停了。", json!({ "force": true }));
    }
}

#[test]
fn a_chain_that_is_gone_comes_back_from_the_cache() {
    let fixture = serial();
    let whole = fixture.chain();
    fs::remove_dir_all(fixture.path(".webnovel/chain")).unwrap();
    assert_eq!(repair(&fixture)["repair"]["lost"], 0);
    assert_eq!(fixture.chain(), whole);
}

#[test]
fn with_no_chain_and_no_cache_the_files_make_the_book() {
    let mut fixture = serial();
    fixture.restart();
    fs::remove_dir_all(fixture.path(".webnovel/chain")).unwrap();
    fs::remove_dir_all(fixture.path(CACHE)).unwrap();
    assert_eq!(repair(&fixture)["ok"], true);
    assert_eq!(fixture.text(2)["text"], "沈砚到了渡口。");
}

#[test]
fn of_two_merged_copies_one_history_is_followed_and_the_other_offered() {
    let (fixture, other) = (serial(), Fixture::empty());
    copy(&fixture.root.path().join("default"), &other.root.path().join("default"));
    let common = fixture.chain();
    other.write(3, "往东。", json!({}));
    fixture.write(3, "往西。", json!({}));
    let (east, west) = (other.chain(), fixture.chain());
    let damaged = west.replace("山门", "山间");
    fs::write(fixture.path(CHAIN), format!("{damaged}{}", &east[common.len()..])).unwrap();
    assert_eq!(repair(&fixture)["repair"]["foreign"], 1);
    assert!(fixture.chain().starts_with(&west));
    assert_eq!(fixture.text(3)["text"], "往东。");
}

#[test]
fn a_sound_chain_and_a_newer_one_are_left_alone() {
    let fixture = serial();
    let whole = fixture.chain();
    assert!(repair(&fixture)["repair"].is_null());
    assert_eq!(fixture.chain(), whole);

    let record = r#"{"v":999}"#;
    let damaged = whole.replace("山门", "山间");
    let newer = format!("{damaged}{{\"hash\":\"{}\",\"record\":{record}}}\n", Digest::of(record));
    fs::write(fixture.path(CHAIN), &newer).unwrap();
    fixture.refused("newer_format", "doctor", json!({ "action": "repair", "confirm": true }));
    assert_eq!(fixture.chain(), newer);
}

#[test]
fn an_acknowledged_record_that_is_cut_short_is_damage_and_is_mended() {
    let fixture = serial();
    let whole = fixture.chain();
    fs::write(fixture.path(CHAIN), &whole.as_bytes()[..whole.len() - 20]).unwrap();
    fixture.refused("damaged", "commit", json!({ "chapter": 3, "text": "雪。" }));
    repair(&fixture);
    assert_eq!(fixture.chain(), whole);
}

#[test]
fn no_rebuild_throws_away_what_would_mend_a_chain_that_decayed_unseen() {
    let fixture = serial();
    let (whole, path) = (fixture.chain(), fixture.path(CHAIN));
    let modified = path.metadata().unwrap().modified().unwrap();
    fs::write(&path, whole.replace("山门", "山间")).unwrap();
    fs::File::open(&path).unwrap().set_modified(modified).unwrap();
    fixture.refused("damaged", "doctor", json!({ "action": "rebuild" }));
    repair(&fixture);
    assert_eq!(fixture.chain(), whole);
}

#[test]
fn a_failing_cache_of_a_damaged_chain_goes_only_when_the_author_says_so() {
    let mut fixture = serial();
    fixture.restart();
    let cache = fixture.path(CACHE).join("projection.sqlite");
    fs::write(fixture.path(CHAIN), fixture.chain().replace("山门", "山间")).unwrap();
    fs::write(&cache, "not a database").unwrap();
    assert_mentions(&fixture.refused("damaged", "status", json!({})), "confirm");
    assert_eq!(fs::read(&cache).unwrap(), b"not a database");
    fixture.ok("doctor", json!({ "action": "rebuild", "confirm": true }));
    assert_eq!(repair(&fixture)["ok"], true);
}
