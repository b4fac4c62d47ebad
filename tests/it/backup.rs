use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::json;

use crate::desk::Desk;
use crate::process::{ctl, token};

#[test]
fn a_backup_taken_while_an_author_writes_restores_whole() {
    let (desk, out, done) = (Desk::new(), tempfile::tempdir().unwrap(), AtomicBool::new(false));
    token(desk.root.path(), &[]);
    desk.commit(1, json!({}));
    let back_up = || {
        ctl(desk.root.path(), &["backup", "--out", out.path().to_str().unwrap(), "--keep", "2"]).0["path"].take()
    };
    fs::write(out.path().join("webnovel-mine.tar.gz"), "").unwrap();
    let paths = std::thread::scope(|scope| {
        scope.spawn(|| {
            for chapter in (2..500).take_while(|_| !done.load(Ordering::Relaxed)) {
                desk.commit(chapter, json!({}));
                std::thread::sleep(std::time::Duration::from_millis(3));
            }
        });
        let paths = [back_up(), back_up(), back_up()];
        done.store(true, Ordering::Relaxed);
        paths
    });
    assert_eq!(out.path().read_dir().unwrap().count(), 3);

    for path in &paths[1..] {
        let restored = Desk::empty();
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
    let (desk, out) = (Desk::new(), tempfile::tempdir().unwrap());
    let (root, file) = (desk.root.path(), out.path().join("backup.tar.gz"));
    let (path, revoked) = (file.to_str().unwrap(), token(root, &[]));
    assert_eq!(
        [ctl(root, &["backup", "--out", path]).1, ctl(root, &["backup", "--out", path]).1],
        [0, 1]
    );
    desk.commit(1, json!({}));
    ctl(root, &["token", "revoke", &revoked]);
    let before = desk.chain();
    assert_eq!(ctl(root, &["restore", path]).0["skipped"], json!(["default/b"]));
    assert_eq!((desk.chain(), &ctl(root, &["token", "list"]).0["tokens"]), (before, &json!([])));

    let bytes = fs::read(&file).unwrap();
    let mut flipped = bytes.clone();
    flipped[bytes.len() / 2] ^= 1;
    for broken in [&bytes[..bytes.len() - 30], &flipped, b"not an archive"] {
        fs::write(&file, broken).unwrap();
        let empty = Desk::empty();
        assert_eq!(ctl(empty.root.path(), &["restore", path]).0["error"]["code"], "damaged");
        assert_eq!(empty.ok("books", json!({}))["books"], json!([]));
    }
}

#[test]
fn a_backup_of_one_tenant_is_refused_and_not_made_of_all() {
    let (desk, out) = (Desk::new(), tempfile::tempdir().unwrap());
    let words = ["backup", "--tenant", "default", "--out", out.path().to_str().unwrap()];
    assert_eq!(ctl(desk.root.path(), &words).1, 1);
    assert_eq!(out.path().read_dir().unwrap().count(), 0);
}
