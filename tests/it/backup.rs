use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use crate::fixture::{Fixture, column, copy};
use crate::process::{ctl, token};

#[test]
fn a_backup_taken_while_an_author_writes_restores_whole() {
    let (fixture, out, done) =
        (Fixture::new(), tempfile::tempdir().unwrap(), AtomicBool::new(false));
    token(fixture.root.path(), &[]);
    fixture.commit(1, json!({}));
    let back_up = || {
        ctl(fixture.root.path(), &["backup", "--out", out.path().to_str().unwrap(), "--keep", "2"])
            .0["path"]
            .take()
    };
    fs::write(out.path().join("webnovel-mine.tar.gz"), "").unwrap();
    let paths = std::thread::scope(|scope| {
        scope.spawn(|| {
            for chapter in (2..500).take_while(|_| !done.load(Ordering::Relaxed)) {
                fixture.commit(chapter, json!({}));
                std::thread::sleep(std::time::Duration::from_millis(3));
            }
        });
        let paths = [back_up(), back_up(), back_up()];
        done.store(true, Ordering::Relaxed);
        paths
    });
    assert_eq!(out.path().read_dir().unwrap().count(), 3);

    for path in &paths[1..] {
        let restored = Fixture::empty();
        let (report, status) = ctl(restored.root.path(), &["restore", path.as_str().unwrap()]);
        assert_eq!(
            (&report["restored"], &report["tokens"], status),
            (&json!(["default/b"]), &json!(1), 0)
        );
        assert_eq!(restored.files("正文").len(), restored.ok("status", json!({}))["chapters"]);
        assert_eq!(restored.ok("doctor", json!({}))["problems"], json!([]));
    }
}

#[test]
fn restore_overwrites_nothing_and_refuses_a_broken_archive() {
    let (fixture, out) = (Fixture::new(), tempfile::tempdir().unwrap());
    let (root, file) = (fixture.root.path(), out.path().join("backup.tar.gz"));
    let (path, revoked) = (file.to_str().unwrap(), token(root, &[]));
    assert_eq!(
        [ctl(root, &["backup", "--out", path]).1, ctl(root, &["backup", "--out", path]).1],
        [0, 1]
    );
    fixture.commit(1, json!({}));
    ctl(root, &["token", "revoke", &revoked]);
    let before = fixture.chain();
    assert_eq!(ctl(root, &["restore", path]).0["skipped"], json!(["default/b"]));
    assert_eq!((fixture.chain(), &ctl(root, &["token", "list"]).0["tokens"]), (before, &json!([])));

    let bytes = fs::read(&file).unwrap();
    let mut flipped = bytes.clone();
    flipped[bytes.len() / 2] ^= 1;
    for broken in [&bytes[..bytes.len() - 30], &flipped, b"not an archive"] {
        fs::write(&file, broken).unwrap();
        let empty = Fixture::empty();
        assert_eq!(ctl(empty.root.path(), &["restore", path]).0["error"]["code"], "damaged");
        assert_eq!(empty.ok("books", json!({}))["books"], json!([]));
    }
}

#[test]
fn a_backup_of_one_tenant_is_refused_and_not_made_of_all() {
    let (fixture, out) = (Fixture::new(), tempfile::tempdir().unwrap());
    let words = ["backup", "--tenant", "default", "--out", out.path().to_str().unwrap()];
    assert_eq!(ctl(fixture.root.path(), &words).1, 1);
    assert_eq!(out.path().read_dir().unwrap().count(), 0);
}

/// Runs `backup --keep 1`, and returns its report and its exit status.
fn back_up(fixture: &Fixture, out: &Path) -> (Value, i32) {
    ctl(fixture.root.path(), &["backup", "--out", out.to_str().unwrap(), "--keep", "1"])
}

fn archives(out: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = out.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn path_of(report: &Value) -> PathBuf {
    report["path"].as_str().unwrap().into()
}

fn restored_from(report: &Value) -> (Fixture, Value) {
    let fixture = Fixture::empty();
    let (report, _) = ctl(fixture.root.path(), &["restore", report["path"].as_str().unwrap()]);
    (fixture, report)
}

fn with_three_chapters() -> (Fixture, tempfile::TempDir) {
    let fixture = Fixture::new();
    (1..=3).for_each(|chapter| drop(fixture.commit(chapter, json!({}))));
    (fixture, tempfile::tempdir().unwrap())
}

fn set_chain(fixture: &Fixture, chain: &str) {
    fs::write(fixture.path(".webnovel/chain/000001.jsonl"), chain).unwrap();
}

#[test]
fn a_damaged_book_is_named_can_be_repaired_and_keeps_its_last_sound_archive() {
    let damages: [fn(&Fixture); 3] = [
        |fixture| set_chain(fixture, &fixture.chain().replacen("第2次", "第7次", 1)),
        |fixture| set_chain(fixture, fixture.chain().trim_end().strip_suffix('}').unwrap()),
        |fixture| fs::remove_dir_all(fixture.path(".webnovel/chain")).unwrap(),
    ];
    for damage in damages {
        let (fixture, out) = with_three_chapters();
        let (chain, sound) = (fixture.chain(), path_of(&back_up(&fixture, out.path()).0));
        damage(&fixture);
        let mut report = Value::Null;
        for _ in 0..3 {
            let status;
            (report, status) = back_up(&fixture, out.path());
            assert_eq!((column(&report["damaged"], "name"), status), (json!(["default/b"]), 1));
            assert_eq!(archives(out.path()), [sound.clone(), path_of(&report)]);
            assert_eq!(report["spared"][0]["books"], json!(["default/b"]));
        }
        let (restored, report) = restored_from(&report);
        assert_eq!(report["damaged"], json!(["default/b"]));
        for fixture in [&restored, &fixture] {
            fixture.ok("doctor", json!({ "action": "repair", "confirm": true }));
            assert_eq!(fixture.chain(), chain);
        }
        let (report, status) = back_up(&fixture, out.path());
        assert_eq!((archives(out.path()), status), (vec![path_of(&report)], 0));
    }
}

#[test]
fn the_last_archive_of_a_book_that_is_gone_or_has_lost_history_is_kept() {
    let losses: [fn(&mut Fixture); 5] = [
        |fixture| fs::remove_dir_all(fixture.path("")).unwrap(),
        |fixture| fs::remove_dir_all(fixture.path(".webnovel")).unwrap(),
        |fixture| {
            set_chain(fixture, &fixture.chain().split_inclusive('\n').take(3).collect::<String>())
        },
        |fixture| {
            let moved = fixture.root.path().join(".moved");
            fs::rename(fixture.path(""), &moved).unwrap();
            std::os::unix::fs::symlink(moved, fixture.root.path().join("default/b")).unwrap();
        },
        |fixture| {
            fs::remove_dir_all(fixture.path("")).unwrap();
            fixture.restart();
            fixture.ok("init", json!({ "bookId": "b", "title": "另一本" }));
            (1..=9).for_each(|chapter| drop(fixture.commit(chapter, json!({}))));
        },
    ];
    for lose in losses {
        let (mut fixture, out) = with_three_chapters();
        let whole = path_of(&back_up(&fixture, out.path()).0);
        lose(&mut fixture);
        for _ in 0..3 {
            let (report, _) = back_up(&fixture, out.path());
            assert_eq!(archives(out.path()), [whole.clone(), path_of(&report)]);
        }
    }
}

#[test]
fn a_chain_that_git_has_merged_is_no_damage_and_both_sides_are_held() {
    let (fixture, out) = with_three_chapters();
    let (other, _) = restored_from(&back_up(&fixture, out.path()).0);
    let shared = fixture.chain();
    fixture.write(4, "这边涨潮了。", json!({}));
    other.write(4, "那边退潮了。", json!({}));
    set_chain(&fixture, &(fixture.chain() + other.chain().strip_prefix(&shared).unwrap()));
    let (report, status) = back_up(&fixture, out.path());
    assert_eq!((&report["damaged"], status), (&json!([]), 0));
    let (restored, _) = restored_from(&report);
    let read =
        |name| fs::read_to_string(restored.path(&format!(".webnovel/chain/{name}"))).unwrap();
    let held: String = restored.files(".webnovel/chain").into_iter().map(read).collect();
    assert!(held.contains("这边涨潮了") && held.contains("那边退潮了"));
}

#[test]
fn an_archive_that_has_decayed_does_not_stand_in_for_an_intact_one() {
    let (fixture, out) = with_three_chapters();
    let words = ["backup", "--out", out.path().to_str().unwrap()];
    let [intact, decayed] = [(); 2].map(|()| path_of(&ctl(fixture.root.path(), &words).0));
    let bytes = fs::read(&decayed).unwrap();
    fs::write(&decayed, &bytes[..bytes.len() - 30]).unwrap();
    fs::remove_dir_all(fixture.path("")).unwrap();
    back_up(&fixture, out.path());
    assert!(intact.exists());
}

#[test]
fn whatever_stands_beside_the_books_is_held_and_restored_or_named() {
    let (fixture, _) = with_three_chapters();
    let (root, out) = (fixture.root.path(), fixture.root.path().join("backups"));
    fs::create_dir_all(fixture.path(".webnovel/set-aside")).unwrap();
    fs::create_dir(root.join("default (1)")).unwrap();
    fs::create_dir(&out).unwrap();
    let notes = ["default/b/.webnovel/set-aside/a", "default/b/.webnovel-a", "default/灵感.txt"];
    for name in notes.iter().chain(&["webnovel.toml"]) {
        fs::write(root.join(name), "# mine").unwrap();
    }
    let folders = ["default/b (旧稿)", "default/b.v2", "default/plain", "default (1)/b", "stray"];
    for name in folders {
        copy(&fixture.path(""), &root.join(name));
    }
    fs::remove_dir_all(root.join("default/plain/.webnovel")).unwrap();
    let first = path_of(&back_up(&fixture, &out).0);
    let (report, status) = back_up(&fixture, &out);
    assert_eq!((&report["books"], &report["others"], status), (&json!(1), &json!(folders), 0));
    let first = format!("backups/{}", first.file_name().unwrap().display());
    assert_eq!(report["skipped"], json!(["webnovel.toml", first]));

    let (restored, report) = restored_from(&report);
    assert_eq!(report["restored"], json!(["default/b"]));
    let chapters = folders.map(|folder| format!("{folder}/正文/{}", fixture.files("正文")[2]));
    for name in chapters.iter().map(String::as_str).chain(notes) {
        let read = |fixture: &Fixture| fs::read(fixture.root.path().join(name)).unwrap();
        assert_eq!(read(&restored), read(&fixture), "{name}");
    }
    assert!(!restored.root.path().join("default/b.v2/.webnovel/cache").exists());
}

#[test]
fn a_restored_tenant_keeps_its_choice_of_what_is_sent() {
    let (fixture, out) = with_three_chapters();
    ctl(fixture.root.path(), &["tenant", "add", "default", "--embeddings", "off"]);
    ctl(fixture.root.path(), &["tenant", "add", "lin", "--embeddings", "on"]);
    let (restored, _) = restored_from(&back_up(&fixture, out.path()).0);
    let (listed, _) = ctl(restored.root.path(), &["tenant", "list"]);
    assert_eq!(column(&listed["tenants"], "embeddings"), json!([false, true]));
}
