//! What `doctor` saves of a damaged chain, and what it says.

use std::fs;

use serde_json::{Value, json};
use webnoveld::text::Digest;

use super::{CACHE, CHAIN, Seen, serial};
use crate::desk::{Desk, NOW, assert_mentions, copy, patch};

fn repair(desk: &Desk) -> Value {
    desk.ok("doctor", json!({ "bookId": "b", "action": "repair", "confirm": true }))
}

/// Ruins one line, from 0, and removes the cache that could have replaced it.
fn lose(desk: &mut Desk, line: usize) -> String {
    desk.restart();
    fs::remove_dir_all(desk.path(CACHE)).unwrap();
    let mut lines: Vec<String> = desk.chain().split_inclusive('\n').map(str::to_owned).collect();
    lines[line] = lines[line].replacen("\"seq\"", "\"sex\"", 1);
    fs::write(desk.path(CHAIN), lines.concat()).unwrap();
    lines.concat()
}

#[test]
fn a_preview_changes_nothing_and_a_repair_keeps_the_damaged_chain() {
    let mut desk = serial();
    let damaged = lose(&mut desk, 3);
    assert_mentions(&desk.ok("doctor", json!({}))["problems"], "repair");
    let preview = desk.ok("doctor", json!({ "action": "repair" }))["repair"].take();
    assert_eq!((&preview["applied"], &preview["firstLost"]), (&json!(false), &json!(4)));
    assert_eq!(desk.chain(), damaged);

    let kept = repair(&desk)["repair"]["kept"].take();
    let kept = desk.path(kept.as_str().unwrap()).join("000001.jsonl");
    assert_eq!(fs::read_to_string(kept).unwrap(), damaged);
    assert_eq!(desk.card("沈砚", NOW)["location"], "渡口");
}

#[test]
fn whichever_record_is_lost_the_prose_is_not_and_writing_goes_on() {
    const INSERTION: usize = 6;
    let build = || {
        let desk = serial();
        desk.commit(3, json!({ "foreshadowing": { "planted": [{ "name": "玉佩" }] } }));
        desk.revise(json!({ "action": "insert", "chapter": 2 }));
        desk.commit(2, patch("老船夫", json!({ "location": "船上" })));
        desk.commit(5, json!({ "foreshadowing": { "paid": ["玉佩"] } }));
        desk
    };
    for line in 0..build().chain().lines().count() {
        let mut desk = build();
        let before = Seen::at(&desk);
        lose(&mut desk, line);
        assert_eq!(repair(&desk)["repair"]["lost"], 1, "{line}");
        let after = Seen::at(&desk);
        assert!(after.is_sound, "{line}: {}", desk.json("doctor", json!({})));
        for (name, text) in before.files.iter().filter(|(name, _)| name.starts_with("正文")) {
            // Nothing says where a chapter belongs if its insertion is lost, so its file is only kept.
            let is_kept = line == INSERTION && after.files.get(name) == Some(text);
            assert!(is_kept || after.book.to_string().contains(text.trim()), "{line}: {name}");
        }
        desk.write(6, "雪停了。", json!({ "force": true }));
    }
}

#[test]
fn a_chain_that_is_gone_comes_back_from_the_cache() {
    let desk = serial();
    let whole = desk.chain();
    fs::remove_dir_all(desk.path(".webnovel/chain")).unwrap();
    assert_eq!(repair(&desk)["repair"]["lost"], 0);
    assert_eq!(desk.chain(), whole);
}

#[test]
fn with_no_chain_and_no_cache_the_files_make_the_book() {
    let mut desk = serial();
    desk.restart();
    fs::remove_dir_all(desk.path(".webnovel/chain")).unwrap();
    fs::remove_dir_all(desk.path(CACHE)).unwrap();
    assert_eq!(repair(&desk)["ok"], true);
    assert_eq!(desk.text(2)["text"], "沈砚到了渡口。");
}

#[test]
fn of_two_merged_copies_one_history_is_followed_and_the_other_offered() {
    let (desk, other) = (serial(), Desk::empty());
    copy(&desk.root.path().join("default"), &other.root.path().join("default"));
    let common = desk.chain();
    other.write(3, "往东。", json!({}));
    desk.write(3, "往西。", json!({}));
    let (east, west) = (other.chain(), desk.chain());
    let damaged = west.replace("山门", "山间");
    fs::write(desk.path(CHAIN), format!("{damaged}{}", &east[common.len()..])).unwrap();
    assert_eq!(repair(&desk)["repair"]["foreign"], 1);
    assert!(desk.chain().starts_with(&west));
    assert_eq!(desk.text(3)["text"], "往东。");
}

#[test]
fn a_sound_chain_and_a_newer_one_are_left_alone() {
    let desk = serial();
    let whole = desk.chain();
    assert!(repair(&desk)["repair"].is_null());
    assert_eq!(desk.chain(), whole);

    let record = r#"{"v":2}"#;
    let damaged = whole.replace("山门", "山间");
    let newer = format!("{damaged}{{\"hash\":\"{}\",\"record\":{record}}}\n", Digest::of(record));
    fs::write(desk.path(CHAIN), &newer).unwrap();
    desk.refused("newer_format", "doctor", json!({ "action": "repair", "confirm": true }));
    assert_eq!(desk.chain(), newer);
}

#[test]
fn an_acknowledged_record_that_is_cut_short_is_damage_and_is_mended() {
    let desk = serial();
    let whole = desk.chain();
    fs::write(desk.path(CHAIN), &whole.as_bytes()[..whole.len() - 20]).unwrap();
    desk.refused("damaged", "commit", json!({ "chapter": 3, "text": "雪。" }));
    repair(&desk);
    assert_eq!(desk.chain(), whole);
}

#[test]
fn no_rebuild_throws_away_what_would_mend_a_chain_that_decayed_unseen() {
    let desk = serial();
    let (whole, path) = (desk.chain(), desk.path(CHAIN));
    let modified = path.metadata().unwrap().modified().unwrap();
    fs::write(&path, whole.replace("山门", "山间")).unwrap();
    fs::File::open(&path).unwrap().set_modified(modified).unwrap();
    desk.refused("damaged", "doctor", json!({ "action": "rebuild" }));
    repair(&desk);
    assert_eq!(desk.chain(), whole);
}

#[test]
fn a_failing_cache_of_a_damaged_chain_goes_only_when_the_author_says_so() {
    let mut desk = serial();
    desk.restart();
    let cache = desk.path(CACHE).join("projection.sqlite");
    fs::write(desk.path(CHAIN), desk.chain().replace("山门", "山间")).unwrap();
    fs::write(&cache, "not a database").unwrap();
    assert_mentions(&desk.refused("damaged", "status", json!({})), "confirm");
    assert_eq!(fs::read(&cache).unwrap(), b"not a database");
    desk.ok("doctor", json!({ "action": "rebuild", "confirm": true }));
    assert_eq!(repair(&desk)["ok"], true);
}
