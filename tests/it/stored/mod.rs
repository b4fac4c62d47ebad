//! Libraries that releases wrote, in `tests/stored/`. Each must open, whole, for good.
//!
//! They are never edited. A new format gets a folder of its own: `STORE_FORMAT=1 cargo test stored`.

mod mutations;
mod writing;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use strum::VariantNames;
use webnoveld::store::chain::{Chain, EncodedEntry, FORMAT, Head, Step};
use webnoveld::story::{Change, Claim};

use crate::fixture::{Fixture, copy};

fn folder_of(format: u32) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/stored/format-{format}"))
}

fn open_copy(format: u32) -> Fixture {
    let root = tempfile::tempdir().unwrap();
    copy(&folder_of(format).join("library/."), root.path());
    Fixture::at(root)
}

fn records(chain: &str) -> Vec<Value> {
    let record = |line| serde_json::from_str::<Value>(line).unwrap()["record"].take();
    chain.lines().map(record).collect()
}

/// A later release may say more.
#[track_caller]
fn assert_holds(found: &Value, pinned: &Value, path: &str) {
    match (found, pinned) {
        (Value::Object(_), Value::Object(fields)) => {
            for (name, field) in fields {
                assert_holds(&found[name], field, &format!("{path}.{name}"));
            }
        }
        (Value::Array(items), Value::Array(others)) if items.len() == others.len() => {
            items.iter().zip(others).for_each(|(item, other)| assert_holds(item, other, path));
        }
        _ => assert_eq!(found, pinned, "{path}"),
    }
}

#[test]
fn every_stored_library_opens_whole_and_can_be_written_to() {
    for format in 1..=FORMAT {
        let pinned = fs::read(folder_of(format).join("pinned.json")).unwrap();
        let pinned: Value = serde_json::from_slice(&pinned).unwrap();
        let mut fixture = open_copy(format);
        let (chain, token) = (fixture.chain(), pinned["token"].as_str().unwrap());
        fixture.caller = fixture.library().accounts().authenticate(token).unwrap().unwrap();
        fixture.assert_sound();
        assert_holds(&fixture.exported("b").unwrap(), &pinned["export"], "export");
        for call in pinned["calls"].as_array().unwrap() {
            let tool = call["tool"].as_str().unwrap();
            assert_holds(&fixture.ok(tool, call["arguments"].clone()), &call["reply"], tool);
        }
        assert_eq!(fixture.chain(), chain);

        fixture.revise(json!({ "action": "undo" }));
        fixture.write(5, "天亮了。", json!({ "force": true }));
        fixture.assert_sound();
        assert!(fixture.chain().starts_with(&chain));
    }
}

#[test]
fn this_build_writes_the_bytes_of_its_format() {
    let fixture = open_copy(FORMAT);
    let (stored, rewritten) =
        (Chain::at(fixture.path(".webnovel/chain")), tempfile::tempdir().unwrap());
    let (mut reader, mut parent) = (stored.read().unwrap(), Head::default());
    while let Step::Entry(entry, head) = reader.step().unwrap() {
        Chain::at(rewritten.path().into())
            .append(&EncodedEntry::new(&entry, &parent).unwrap())
            .unwrap();
        parent = head;
    }
    assert_eq!(fs::read_to_string(rewritten.path().join("000001.jsonl")).unwrap(), fixture.chain());
}

/// So a new kind cannot be added without a new format, nor left out of the manual.
#[test]
fn the_stored_book_and_the_manual_have_every_kind_of_change_and_claim() {
    let manual = include_str!("../../../docs/reference/format.md");
    let (records, mut kinds) = (records(&open_copy(FORMAT).chain()), BTreeSet::new());
    for change in records.iter().flat_map(|record| record["changes"].as_array().unwrap()) {
        kinds.extend(change.as_object().unwrap().keys().map(String::as_str));
        kinds.extend(change["fact"]["fact"]["claim"]["kind"].as_str());
    }
    assert_eq!(kinds, Change::VARIANTS.iter().chain(Claim::VARIANTS).copied().collect());
    kinds.retain(|kind| !manual.contains(&format!("`{kind}`")));
    assert_eq!(kinds, BTreeSet::new());
}

#[test]
fn newer_accounts_are_refused_untouched() {
    let fixture = open_copy(FORMAT);
    let path = fixture.root.path().join(".server/accounts.sqlite");
    rusqlite::Connection::open(&path).unwrap().pragma_update(None, "user_version", 999).unwrap();
    let before = fs::read(&path).unwrap();
    let error = webnoveld::library::Library::open(fixture.root.path(), None).err().unwrap();
    assert!(error.to_string().contains("newer") && fs::read(&path).unwrap() == before);
}
