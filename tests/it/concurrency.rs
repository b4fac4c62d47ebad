//! Reads share a book. Each test keeps one call open while it makes others, which would otherwise
//! be refused as busy.

use std::sync::mpsc::channel;
use std::time::Duration;

use serde_json::{Value, json};
use webnoveld::features::{doctor, documents};
use webnoveld::library::CallContext;
use webnoveld::platform::Lock;
use webnoveld::story::{BookId, ChapterName};

use crate::fixture::{Fixture, NOW, QUERY_KINDS, assert_mentions, column, patch};

fn book() -> Fixture {
    let fixture = Fixture::new();
    fixture.write(1, "赵烈把灯交给沈砚。", json!({}));
    fixture.write(2, "赵烈推开门，说道：“开船。”", json!({}));
    fixture
}

/// Runs `others` in the middle of a read, or of a write whose transaction is open. Returns how many
/// chapters that call sees afterwards.
fn during(fixture: &Fixture, is_write: bool, others: impl FnOnce()) -> u32 {
    let (started, has_started) = channel();
    let (resume, is_resumed) = channel::<()>();
    let held = move || {
        let pause = move || {
            started.send(()).unwrap();
            let _ = is_resumed.recv();
        };
        let (id, mut context) = (BookId::parse("b").unwrap(), CallContext::default());
        let engine = &fixture.library().engine;
        if !is_write {
            return engine.book(&fixture.caller, &id, &mut context).read(|book| {
                let before = book.status()?;
                pause();
                assert_eq!(book.status()?, before);
                Ok(before.chapters)
            });
        }
        // Progress is reported for the new file between the append and the cache's commit.
        let (chain, length) = (fixture.path(".webnovel/chain/000001.jsonl"), fixture.chain().len());
        context.on_progress = Some(Box::new(move |_, _, _| {
            if std::fs::read(&chain).unwrap().len() > length {
                pause();
            }
        }));
        engine.book(&fixture.caller, &id, &mut context).write(|book| {
            let target = documents::Target::Outline(ChapterName::Number(3));
            let text = Some("过江。".to_owned());
            documents::write(book, &target, &documents::Write { text, ..Default::default() })?;
            Ok(book.status()?.chapters)
        })
    };
    std::thread::scope(|scope| {
        let held = scope.spawn(held);
        has_started.recv().unwrap();
        // Dropped even if `others` panics, so that the held call ends.
        let resume = resume;
        others();
        drop(resume);
        held.join().unwrap().unwrap()
    })
}

fn reads() -> Vec<(&'static str, Value)> {
    let mut calls = vec![
        ("status", json!({})),
        ("next", json!({})),
        ("context", json!({})),
        ("pacing", json!({})),
        ("history", json!({ "action": "log" })),
        ("outline", json!({ "action": "list" })),
        ("review", json!({ "chapters": "all" })),
        ("review", json!({ "chapter": 1, "deltas": patch("赵烈", json!({ "status": "dead" })) })),
        ("query", json!({ "kind": "search", "query": "开船" })),
        ("books", json!({ "action": "list" })),
    ];
    calls.extend(QUERY_KINDS.map(|kind| ("query", json!({ "kind": kind }))));
    calls
}

fn read_everything(fixture: &Fixture) -> Vec<Value> {
    reads().into_iter().map(|(tool, arguments)| fixture.ok(tool, arguments)).collect()
}

#[test]
fn an_open_read_holds_up_nobody_and_keeps_its_view() {
    let fixture = book();
    let before = read_everything(&fixture);
    let chapters = during(&fixture, false, || {
        assert_eq!(read_everything(&fixture), before);
        fixture.commit(3, json!({}));
        assert_eq!(fixture.ok("status", json!({}))["chapters"], 3);
        assert_eq!(fixture.ok("doctor", json!({ "action": "rebuild" }))["ok"], true);
        fixture.commit(4, json!({}));
    });
    assert_eq!(chapters, 2);
    assert_eq!(fixture.ok("status", json!({}))["chapters"], 4);
    fixture.assert_sound();
}

#[test]
fn during_a_write_every_read_sees_the_book_as_it_was() {
    let fixture = book();
    let before = read_everything(&fixture);
    during(&fixture, true, || assert_eq!(read_everything(&fixture), before));
    let outline = json!({ "action": "read", "scope": "chapter", "chapter": 3 });
    assert_eq!(fixture.ok("outline", outline)["text"], "过江。");
}

/// As a backup holds it, or another process.
fn locked(fixture: &Fixture) -> Lock {
    Lock::take(&fixture.path(".webnovel/lock"), Duration::from_secs(5)).unwrap().unwrap()
}

#[test]
fn an_export_waits_for_the_lock_and_has_the_latest_hand_edit() {
    let fixture = book();
    let lock = locked(&fixture);
    std::fs::write(fixture.path("正文/第0001章.md"), "赵烈把灯吹灭了。").unwrap();
    std::thread::scope(|scope| {
        let export = scope.spawn(|| fixture.exported("b").unwrap());
        std::thread::sleep(Duration::from_millis(200));
        drop(lock);
        assert_mentions(&export.join().unwrap(), "把灯吹灭了");
    });
}

#[test]
fn a_book_that_another_process_is_writing_is_listed_as_it_was() {
    let mut fixture = book();
    let list = |fixture: &Fixture| fixture.ok("books", json!({ "action": "list" }));
    let before = list(&fixture);
    fixture.restart();
    let _lock = locked(&fixture);
    let chain = std::fs::File::open(fixture.path(".webnovel/chain/000001.jsonl")).unwrap();
    chain.set_modified(std::time::UNIX_EPOCH).unwrap();
    assert_eq!(list(&fixture), before);
}

#[test]
fn a_review_tries_out_facts_while_another_call_writes_and_keeps_none() {
    let fixture = book();
    during(&fixture, true, || {
        let deltas = patch("赵烈", json!({ "status": "dead" }));
        let review = fixture.ok("review", json!({ "chapter": 1, "deltas": deltas }));
        assert_eq!(column(&review["impact"], "rule"), json!(["absent-character"]));
        assert_eq!(fixture.card("赵烈", NOW)["status"], "active");
    });
    fixture.assert_sound();
}

#[test]
fn reads_leave_the_cache_and_the_chain_as_they_were() {
    let fixture = book();
    for chapter in 3..7 {
        fixture.commit(
            chapter,
            json!({ "quantities": [{ "owner": "沈砚", "name": "铜钱", "change": 5 }] }),
        );
    }
    fixture.ok("status", json!({}));
    let cache =
        rusqlite::Connection::open(fixture.path(".webnovel/cache/projection.sqlite")).unwrap();
    let version =
        || cache.pragma_query_value(None, "data_version", |row| row.get::<_, i64>(0)).unwrap();
    let before = (version(), fixture.chain());
    read_everything(&fixture);
    assert_eq!((version(), fixture.chain()), before);
    fixture.commit(7, json!({}));
    assert_ne!(version(), before.0);
}

#[test]
fn commits_made_during_a_rebuild_or_a_check_are_kept_and_raise_no_alarm() {
    let fixture = book();
    std::thread::scope(|scope| {
        let writer =
            scope.spawn(|| (3..=20).for_each(|chapter| drop(fixture.commit(chapter, json!({})))));
        let reader = scope.spawn(|| {
            let counts = (0..60).map(|_| fixture.ok("status", json!({}))["chapters"].as_u64());
            assert!(counts.collect::<Vec<_>>().is_sorted());
        });
        let (engine, id) = (&fixture.library().engine, BookId::parse("b").unwrap());
        while !writer.is_finished() || !reader.is_finished() {
            let mut context = CallContext::default();
            let found = doctor::rebuild(engine, &fixture.caller, &id, false, &mut context).unwrap();
            let problems: Vec<_> = found.problems.iter().map(|problem| &problem.message).collect();
            assert!(problems.is_empty(), "{problems:?}");
        }
    });
    assert_eq!(fixture.ok("status", json!({}))["chapters"], 20);
    fixture.assert_sound();
}

/// No folder's time changes, and the watcher is not told, when a file is written through another name.
#[test]
#[expect(clippy::disallowed_methods, reason = "the test needs an edit that the watcher misses")]
fn an_edit_that_the_watcher_missed_is_adopted_by_the_call_that_needs_the_file() {
    let fixture = book();
    let (file, alias) = (fixture.path("正文/第0002章.md"), fixture.root.path().join("alias"));
    std::fs::hard_link(file, &alias).unwrap();
    fixture.ok("status", json!({}));
    std::fs::write(&alias, "赵烈关上门。\n").unwrap();
    assert_eq!(fixture.text(2)["text"], "赵烈关上门。");
    fixture.ok("commit", json!({ "chapter": 2 }));
    std::fs::write(&alias, "赵烈关上窗。\n").unwrap();
    fixture.refused("conflict", "commit", json!({ "chapter": 2, "text": "赵烈关上门，睡了。" }));
    assert_eq!(std::fs::read_to_string(alias).unwrap(), "赵烈关上窗。\n");
}
