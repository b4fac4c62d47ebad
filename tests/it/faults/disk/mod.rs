//! Each step of each kind of write fails in turn, and then the power does.
//!
//! The book must be as it was before or as it should be after, and the latter if the call was
//! acknowledged. Whatever was seen once must outlast a power cut, and trying again must succeed.

mod calls;
mod model;
mod platter;

use std::fs;

use fastrand::Rng;
use serde_json::{Value, json};

use super::{CACHE, CHAIN, Seen, dice, serial, some_below};
use crate::fixture::{Fixture, patch};
use model::{Disk, Fault};

struct Trial<'t> {
    prepare: fn() -> Fixture,
    /// Returns the last reply.
    act: &'t dyn Fn(&Fixture) -> Value,
}

impl Trial<'_> {
    fn run(&self) {
        let before = Seen::at(&(self.prepare)());
        let fixture = (self.prepare)();
        let (reply, steps) = Disk::watch(fixture.root.path()).during(None, || (self.act)(&fixture));
        let after = Seen::at(&fixture);
        assert!(reply.get("error").is_none() && after.is_sound && steps > 0, "{reply} {after:?}");
        let mut dice = dice();
        for fault in [Fault::Error, Fault::Full, Fault::Kill] {
            // One past the last step is a call that succeeds, before a power cut.
            for step in some_below(steps + 1, 2, usize::MAX, &mut dice) {
                println!("{fault:?} at step {step} of {steps}");
                self.suffer((fault, step), [&before, &after], &mut dice);
            }
        }
    }

    fn suffer(&self, fault: (Fault, usize), [before, after]: [&Seen; 2], dice: &mut Rng) {
        let mut fixture = (self.prepare)();
        let disk = Disk::watch(fixture.root.path());
        let after_power_cut = |dice: &mut Rng| Seen::at(&Fixture::at(disk.after_power_cut(dice)));
        let (reply, _) = disk.during(Some(fault), || {
            let reply = (self.act)(&fixture);
            if fault.0 == Fault::Kill {
                fixture.shut_down();
            }
            reply
        });
        let assert_whole = |seen: &Seen| {
            if seen != before || reply.get("error").is_none() {
                assert_eq!(seen, after, "{reply}");
            }
        };
        assert_whole(&after_power_cut(dice));
        if fault.0 == Fault::Kill {
            // Recovery suffers a fault too.
            fixture.restart();
            let kind = dice.choice([Fault::Error, Fault::Full, Fault::Kill]).unwrap();
            disk.during(Some((kind, dice.usize(..40))), || {
                fixture.json("status", json!({ "bookId": "b" }));
                fixture.shut_down();
            });
            fixture.restart();
        }
        let seen = Seen::at(&fixture);
        assert_whole(&seen);
        assert_eq!(after_power_cut(dice), seen);
        if seen != *after {
            let again = (self.act)(&fixture);
            assert_eq!(after_power_cut(dice), *after, "{again}");
        }
    }
}

fn call(prepare: fn() -> Fixture, tool: &str, arguments: &Value) {
    Trial { prepare, act: &|fixture| fixture.json(tool, arguments.clone()) }.run();
}

fn revise(arguments: &Value) {
    let act = |fixture: &Fixture| {
        let (preview, mut arguments) =
            (fixture.json("revise", arguments.clone()), arguments.clone());
        let Some(ticket) = preview.get("ticket") else { return preview };
        arguments["ticket"] = ticket.clone();
        fixture.json("revise", arguments)
    };
    Trial { prepare: serial, act: &act }.run();
}

#[test]
fn making_a_book() {
    call(Fixture::empty, "init", &json!({ "bookId": "b", "title": "夜航" }));
}

#[test]
fn committing() {
    let (text, deltas) = ("沈砚进了城。".repeat(99), patch("沈砚", json!({ "location": "京城" })));
    call(serial, "commit", &json!({ "chapter": 3, "text": text, "deltas": deltas, "force": true }));
}

#[test]
fn committing_again_under_another_title() {
    call(serial, "commit", &json!({ "chapter": 2, "title": "夜渡", "text": "沈砚到了渡口了。" }));
}

#[test]
fn importing_a_book() {
    let text = "第一章 山门\n\n下山。\n\n第二章 渡口\n\n过河。";
    call(Fixture::empty, "transfer", &json!({ "action": "import", "bookId": "b", "text": text }));
}

#[test]
fn importing_a_further_batch() {
    let text = "第三章 京城\n\n进城。\n\n第四章 宫墙\n\n翻墙。";
    call(serial, "transfer", &json!({ "action": "import", "bookId": "b", "text": text }));
}

#[test]
fn inserting_a_chapter() {
    revise(&json!({ "action": "insert", "chapter": 1 }));
}

#[test]
fn deleting_a_chapter() {
    revise(&json!({ "action": "delete", "chapter": 1 }));
}

#[test]
fn swapping_chapters() {
    revise(&json!({ "action": "move", "chapter": 2, "to": "1" }));
}

#[test]
fn renaming_a_character() {
    revise(&json!({ "action": "rename", "name": "沈砚", "to": "陆青" }));
}

#[test]
fn undoing() {
    revise(&json!({ "action": "undo" }));
}

#[test]
fn adopting_a_hand_edit() {
    let edited = || {
        let fixture = serial();
        fs::write(fixture.path("正文/第0002章-渡口.md"), "沈砚到了渡口，天黑了。\n").unwrap();
        fixture
    };
    call(edited, "doctor", &json!({ "action": "reconcile" }));
}

#[test]
fn recovering_from_a_torn_record_without_a_cache() {
    let crashed = || {
        let mut fixture = serial();
        fixture.restart();
        fs::write(fixture.path(CHAIN), fixture.chain() + r#"{"hash":"3f"#).unwrap();
        fs::remove_dir_all(fixture.path(CACHE)).unwrap();
        fixture
    };
    call(crashed, "status", &json!({}));
}

#[test]
fn keeping_the_commits_of_a_chain_that_was_replaced() {
    let replaced = || {
        let mut fixture = serial();
        let older = fixture.chain();
        fixture.write(2, "沈砚到了渡口，又折了回去。", json!({ "title": "渡口" }));
        fixture.restart();
        fs::write(fixture.path(CHAIN), older).unwrap();
        fs::write(fixture.path("正文/第0002章-渡口.md"), "沈砚到了渡口。\n").unwrap();
        fixture
    };
    assert!(Seen::at(&replaced()).files["草稿/第0002章.md"].contains("折了回去"));
    // The first steps open the cache, which must not pass for a damaged one on a full disk.
    for step in 0..8 {
        let fixture = replaced();
        let status = || fixture.json("status", json!({}));
        Disk::watch(fixture.root.path()).during(Some((Fault::Full, step)), status);
        assert!(Seen::at(&fixture).files["草稿/第0002章.md"].contains("折了回去"), "{step}");
    }
    call(replaced, "status", &json!({}));
}

#[test]
fn rebuilding_the_cache() {
    call(serial, "doctor", &json!({ "action": "rebuild" }));
}

#[test]
fn repairing() {
    let damaged = || {
        let fixture = serial();
        fs::write(fixture.path(CHAIN), fixture.chain().replace("山门", "山间")).unwrap();
        fixture
    };
    call(damaged, "doctor", &json!({ "action": "repair", "confirm": true }));
}

/// Without this, a model that lost nothing would pass every test above.
#[test]
fn a_power_cut_loses_what_was_not_synced_and_only_that() {
    let root = tempfile::tempdir().unwrap();
    let (disk, mut dice) = (Disk::watch(root.path()), dice());
    let sync = |name| fs::File::open(root.path().join(name)).unwrap().sync_all().unwrap();
    let write = |name| fs::write(root.path().join(name), "text").unwrap();
    ["synced", "named"].into_iter().for_each(write);
    ["synced", "."].into_iter().for_each(sync);
    write("nameless");
    sync("nameless");
    let cuts: Vec<_> = (0..30).map(|_| disk.after_power_cut(&mut dice)).collect();
    let kept = |name| {
        let has_text = |cut: &&tempfile::TempDir| {
            fs::read(cut.path().join(name)).is_ok_and(|bytes| bytes == b"text")
        };
        cuts.iter().filter(has_text).count()
    };
    assert_eq!(kept("synced"), 30);
    assert!((1..30).contains(&kept("named")) && (1..30).contains(&kept("nameless")));
}
