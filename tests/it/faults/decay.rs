//! Files that were cut short or changed behind the server's back.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{CACHE, CHAIN, Seen, dice, serial, some_below};
use crate::fixture::{Fixture, assert_mentions, patch};

/// Every file under a folder, to put back.
struct Saved(PathBuf, Vec<(PathBuf, Vec<u8>)>);

impl Saved {
    fn of(folder: PathBuf) -> Self {
        let entries = walkdir::WalkDir::new(&folder).sort_by_file_name().into_iter().flatten();
        let files =
            entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path());
        Self(folder, files.map(|path| (path.clone(), fs::read(path).unwrap())).collect())
    }

    fn restore(&self, fixture: &mut Fixture) {
        fixture.restart();
        fs::remove_dir_all(&self.0).unwrap();
        for (path, bytes) in &self.1 {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
    }
}

fn flip(path: &Path, at: usize) {
    let mut bytes = fs::read(path).unwrap();
    bytes[at] ^= 1 << (at % 8);
    fs::write(path, bytes).unwrap();
}

#[test]
fn a_last_record_cut_at_any_byte_is_set_aside() {
    let mut fixture = serial();
    let (before, whole) = (Seen::at(&fixture), fixture.chain());
    fixture.restart();
    let saved = Saved::of(fixture.path(""));
    let commit =
        |fixture: &Fixture| fixture.commit(3, patch("沈砚", json!({ "location": "京城" })));
    commit(&fixture);
    let (after, longer) = (Seen::at(&fixture), fixture.chain().into_bytes());
    let record = longer.len() - whole.len();
    for kept in some_below(record, 6, usize::MAX, &mut dice()).into_iter().chain([record - 1]) {
        saved.restore(&mut fixture);
        fs::write(fixture.path(CHAIN), &longer[..whole.len() + kept]).unwrap();
        // A record that lacks only its line end is whole.
        assert_eq!(
            &Seen::at(&fixture),
            if kept == record - 1 { &after } else { &before },
            "{kept}"
        );
        if (1..record - 1).contains(&kept) {
            let name = &fixture.files(".webnovel/set-aside")[0];
            let set_aside = fs::read(fixture.path(".webnovel/set-aside").join(name)).unwrap();
            assert_eq!(set_aside, longer[whole.len()..][..kept]);
        }
        commit(&fixture);
        assert_eq!(Seen::at(&fixture), after, "{kept}");
    }
}

#[test]
fn a_flipped_byte_in_a_chain_is_named_confined_and_mended() {
    let mut fixture = serial();
    fixture.ok("init", json!({ "bookId": "other" }));
    fixture.ok("books", json!({ "action": "use", "bookId": "b" }));
    let (whole, before) = (fixture.chain(), Seen::at(&fixture));
    fixture.restart();
    let saved = Saved::of(fixture.path(""));
    for at in some_below(whole.len(), 8, 2000, &mut dice()) {
        saved.restore(&mut fixture);
        flip(&fixture.path(CHAIN), at);
        let line = 1 + whole.as_bytes()[..at].iter().filter(|byte| **byte == b'\n').count();
        let error = fixture.refused("damaged", "commit", json!({ "chapter": 3, "text": "雪。" }));
        assert_mentions(&error, &format!("000001.jsonl 第 {line} 行"));
        assert_eq!(Seen::at(&fixture).book, before.book, "{at}");
        fixture.ok(
            "memory",
            json!({ "bookId": "other", "action": "add", "content": format!("{at}") }),
        );
        fixture.ok("doctor", json!({ "action": "repair", "confirm": true }));
        assert_eq!((&fixture.chain(), &Seen::at(&fixture)), (&whole, &before), "{at}");
    }
}

#[test]
fn a_flipped_byte_in_the_cache_changes_no_reply() {
    let mut fixture = serial();
    let before = Seen::at(&fixture);
    fixture.restart();
    let (saved, path) =
        (Saved::of(fixture.path("")), fixture.path(CACHE).join("projection.sqlite"));
    // Most of the file is unused room.
    let used: Vec<usize> =
        (0..).zip(fs::read(&path).unwrap()).filter(|pair| pair.1 != 0).map(|pair| pair.0).collect();
    for at in some_below(used.len(), 8, 2000, &mut dice()).into_iter().map(|index| used[index]) {
        saved.restore(&mut fixture);
        flip(&path, at);
        assert_eq!(Seen::at(&fixture), before, "{at}");
    }
}

#[test]
fn a_flipped_byte_in_the_index_changes_no_search() {
    let mut fixture = Fixture::new();
    // Over a megabyte, or it would be searched in memory. Full stops cost little to index.
    let stops = "。".repeat(60_000);
    let chapter = |number| format!("第{number}章\n\n潮水第{number}次涨到渡口{stops}\n\n");
    let text: String = (1..=6).map(chapter).collect();
    fixture.ok("transfer", json!({ "action": "import", "bookId": "b", "text": text }));
    let search = |fixture: &Fixture| -> Value { fixture.hits("潮水 渡口", json!({})) };
    let (before, mut dice) = (search(&fixture), dice());
    let saved = Saved::of(fixture.path(CACHE).join("search"));
    assert!(before[4].is_object() && saved.1.len() > 5, "{before}");
    for file in some_below(saved.1.len(), 4, usize::MAX, &mut dice) {
        let (path, bytes) = &saved.1[file];
        for at in some_below(bytes.len(), 1, 60, &mut dice) {
            saved.restore(&mut fixture);
            flip(path, at);
            assert_eq!(search(&fixture), before, "{at} of {}", path.display());
        }
    }
}
