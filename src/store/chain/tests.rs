use std::time::Duration;

use tempfile::TempDir;

use super::*;
use crate::platform::Lock;
use crate::story::{Change, DocumentKey, Operation, Origin};

fn entry(texts: &[&str]) -> Entry {
    let change = |text: &&str| Change::Document {
        key: DocumentKey::Master,
        revision: 1,
        origin: Origin::Written,
        title: None,
        text: (*text).to_owned(),
    };
    let at = "2026-01-02T03:04:05Z".parse().unwrap();
    Entry::new(at, "t1", Operation::Write, texts.iter().map(change).collect())
}

fn chain_of(entries: &[Entry], segment_bytes: u64) -> (TempDir, Chain) {
    let folder = TempDir::new().unwrap();
    let chain = Chain { folder: folder.path().to_owned(), segment_bytes };
    let mut head = Head::default();
    for entry in entries {
        let encoded = EncodedEntry::new(entry, &head).unwrap();
        chain.append(&encoded).unwrap();
        head = encoded.head();
    }
    (folder, chain)
}

fn read(chain: &Chain) -> (Vec<Entry>, Step) {
    let (mut reader, mut entries) = (chain.read().unwrap(), Vec::new());
    loop {
        match reader.step().unwrap() {
            Step::Entry(entry, _) => entries.push(entry),
            end => return (entries, end),
        }
    }
}

#[test]
fn the_bytes_of_a_record_are_pinned() {
    let record = concat!(
        r#"{"v":2,"seq":1,"parent":null,"at":"2026-01-02T03:04:05Z","by":"t1","op":"write","changes":"#,
        r#"[{"document":{"key":{"kind":"master"},"revision":1,"origin":"written","text":"夜\n航"}}]}"#
    );
    let encoded = EncodedEntry::new(&entry(&["夜\n航"]), &Head::default()).unwrap();
    let line = format!("{{\"hash\":\"{}\",\"record\":{record}}}\n", Digest::of(record));
    assert_eq!(String::from_utf8(encoded.lines).unwrap(), line);
}

#[test]
fn entries_come_back_across_segments() {
    let entries = [entry(&["一"]), entry(&["二"]), entry(&["三"])];
    let (_folder, chain) = chain_of(&entries, 1);
    assert_eq!(chain.segments().unwrap(), [1, 2, 3]);
    assert_eq!(read(&chain), (entries.to_vec(), Step::End));

    fs::remove_file(chain.path(2)).unwrap();
    let damage = Damage { fault: Fault::BrokenLink, segment: "000003.jsonl".to_owned(), line: 1 };
    assert_eq!(read(&chain).1, Step::Damaged(damage));
}

#[test]
fn a_last_record_cut_anywhere_is_torn_and_the_rest_stands() {
    let entries = [entry(&["一"]), entry(&["二"])];
    let (_folder, chain) = chain_of(&entries, SEGMENT_BYTES);
    let bytes = fs::read(chain.path(1)).unwrap();
    let first = bytes.iter().position(|&byte| byte == b'\n').unwrap() + 1;
    let tail = |offset| Tail { segment: 1, offset: offset as u64 };
    for length in first + 1..bytes.len() - 1 {
        fs::write(chain.path(1), &bytes[..length]).unwrap();
        let (whole, end) = read(&chain);
        assert!(whole == entries[..1] && matches!(end, Step::Torn(at, _) if at == tail(first)));
    }
    fs::write(chain.path(1), &bytes[..bytes.len() - 1]).unwrap();
    assert_eq!(read(&chain), (entries.to_vec(), Step::Unterminated(tail(bytes.len() - 1))));
}

#[test]
fn a_flipped_bit_anywhere_is_damage() {
    let (_folder, chain) = chain_of(&[entry(&["一"]), entry(&["二"])], SEGMENT_BYTES);
    let bytes = fs::read(chain.path(1)).unwrap();
    for at in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[at] ^= 1;
        fs::write(chain.path(1), flipped).unwrap();
        assert!(matches!(read(&chain).1, Step::Damaged(_)), "{at}");
    }
}

#[test]
fn a_large_entry_counts_only_with_its_closing_record() {
    let long = "x".repeat(1 << 20);
    let entries = [entry(&["一"]), entry(&[&long, "二"])];
    let (_folder, chain) = chain_of(&entries, SEGMENT_BYTES);
    assert_eq!(read(&chain), (entries.to_vec(), Step::End));

    let text = fs::read_to_string(chain.path(1)).unwrap();
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    assert_eq!(lines.len(), 3);
    fs::write(chain.path(1), lines[..2].concat()).unwrap();
    let tail = Tail { segment: 1, offset: lines[0].len() as u64 };
    let (whole, end) = read(&chain);
    assert!(whole == entries[..1] && matches!(end, Step::Torn(at, _) if at == tail));
}

#[test]
fn windows_line_ends_do_no_harm() {
    let entries = [entry(&["一\n"]), entry(&["二"])];
    let (_folder, chain) = chain_of(&entries, SEGMENT_BYTES);
    let text = fs::read_to_string(chain.path(1)).unwrap();
    fs::write(chain.path(1), text.replace('\n', "\r\n")).unwrap();
    assert_eq!(read(&chain), (entries.to_vec(), Step::End));
}

#[test]
fn a_lock_has_one_holder() {
    let folder = TempDir::new().unwrap();
    let take = || Lock::take(&folder.path().join("lock"), Duration::ZERO).unwrap();
    let held = take();
    assert!(held.is_some() && take().is_none());
    drop(held);
    assert!(take().is_some());
}

#[test]
fn whatever_is_done_to_the_bytes_only_what_was_written_is_read() {
    let entries = [entry(&["一"]), entry(&["二", "\"三\"\n"]), entry(&["四"])];
    let (_folder, chain) = chain_of(&entries, SEGMENT_BYTES);
    let (whole, mut dice) = (fs::read(chain.path(1)).unwrap(), fastrand::Rng::with_seed(7));
    for _ in 0..std::env::var("FUZZ_CASES").map_or(500, |cases| cases.parse().unwrap()) {
        let mut bytes = whole.clone();
        for _ in 0..dice.usize(1..4) {
            let mut stretch = |length: usize| {
                let start = dice.usize(..=length);
                start..dice.usize(start..=length.min(start + 300))
            };
            let (removed, source) = (stretch(bytes.len()), &whole[stretch(whole.len())]);
            let noise: Vec<u8> = source.iter().map(|_| dice.u8(..)).collect();
            let added = dice.choice([source, &noise, &[0; 9], b"\n", b""]).unwrap();
            bytes.splice(removed, added.iter().copied());
        }
        fs::write(chain.path(1), bytes).unwrap();
        assert!(entries.starts_with(&read(&chain).0));
        let is_genuine = |piece| {
            assert!(!matches!(piece, Piece::Whole(found) if !entries.contains(&found.entry)));
            io::Result::Ok(())
        };
        chain.salvage(is_genuine).unwrap();
    }
}
