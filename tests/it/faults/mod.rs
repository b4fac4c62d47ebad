//! Failing disks, kills, power cuts and decay.
//!
//! `cargo test faults` tries a seeded few of each. `FAULTS=all` tries every step and byte and kills
//! the server 1,000 times, and `FAULTS_SEED` chooses other faults.

mod decay;
#[cfg(all(target_os = "linux", target_env = "gnu", target_pointer_width = "64"))]
mod disk;
mod kills;
mod repair;

use std::collections::BTreeMap;
use std::fs;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::fixture::{Fixture, patch};

const CHAIN: &str = ".webnovel/chain/000001.jsonl";
const CACHE: &str = ".webnovel/cache";

fn is_thorough() -> bool {
    std::env::var("FAULTS").is_ok_and(|value| value == "all")
}

fn dice() -> Rng {
    Rng::with_seed(std::env::var("FAULTS_SEED").map_or(1, |seed| seed.parse().unwrap()))
}

/// `few` numbers below `count`, or `many` in a thorough run.
fn some_below(count: usize, few: usize, many: usize, dice: &mut Rng) -> Vec<usize> {
    dice.choose_multiple(0..count, if is_thorough() { many.min(count) } else { few })
}

/// Two chapters with titles, facts and an outline.
fn serial() -> Fixture {
    let fixture = Fixture::new();
    fixture.plan(2, "沈砚过河。");
    for (number, place) in [(1, "山门"), (2, "渡口")] {
        let more = json!({ "title": place, "deltas": patch("沈砚", json!({ "location": place })) });
        fixture.write(number, &format!("沈砚到了{place}。"), more);
    }
    fixture
}

/// All that the author can see of book `b`.
#[derive(Debug, PartialEq)]
struct Seen {
    /// Its texts and ledgers, or the code of the refusal.
    book: Value,
    is_sound: bool,
    files: BTreeMap<String, String>,
}

impl Seen {
    fn at(fixture: &Fixture) -> Self {
        fixture.json("status", json!({ "bookId": "b" }));
        let book = fixture.exported("b").unwrap_or_else(|code| json!(code));
        let is_sound = fixture.json("doctor", json!({ "bookId": "b" }))["ok"] == true;
        let entries = walkdir::WalkDir::new(fixture.path("")).into_iter();
        let files = entries
            .filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
            .flatten()
            .filter(|entry| entry.file_type().is_file())
            .map(|entry| {
                let name = entry.path().strip_prefix(fixture.path("")).unwrap();
                (name.display().to_string(), fs::read_to_string(entry.path()).unwrap())
            });
        Self { book, is_sound, files: files.collect() }
    }
}
