//! `webnovelctl` managing the server's process.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixDatagram;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use serde_json::json;
use tempfile::tempdir;

use crate::fixture::{assert_mentions, column};
use crate::process::{Server, ctl, token, webnovelctl, webnoveld};

/// Stops the library's server however the test ends.
struct Stopper<'a>(&'a Path);

impl Drop for Stopper<'_> {
    fn drop(&mut self) {
        ctl(self.0, &["stop"]);
    }
}

#[test]
fn start_check_restart_and_stop() {
    let folder = tempdir().unwrap();
    let root = folder.path();
    let _stopper = Stopper(root);
    assert_eq!(ctl(root, &["status"]).0["running"], false);
    let (first, status) = ctl(root, &["start"]);
    assert_eq!((&first["healthy"], status), (&json!(true), 0));
    assert_eq!(ctl(root, &["start"]).0["pid"], first["pid"]);

    let second = ctl(root, &["restart"]).0;
    assert!(second["healthy"] == true && second["pid"] != first["pid"]);
    let url = second["url"].as_str().unwrap();
    let (report, status) =
        ctl(root, &["check", &format!("{url}/{}", token(root, &["--role", "reader"]))]);
    assert_eq!(
        (column(&report["checks"], "ok"), status),
        (json!([true, true, true, true, true]), 0)
    );
    assert_mentions(&ctl(root, &["check", url, "--token", "wrong"]).0["checks"][2], "401");
    assert_mentions(&ctl(root, &["logs"]).0["lines"], "stopping");

    assert_eq!(ctl(root, &["stop"]).0["stopped"], true);
    assert_eq!(ctl(root, &["status"]).1, 1);
}

#[test]
fn a_pid_on_file_is_not_enough_to_be_stopped() {
    let folder = tempdir().unwrap();
    drop(Server::start(&mut webnoveld(folder.path())));
    let mut bystander = Command::new("sleep").arg("30").spawn().unwrap();
    let stale = json!({ "pid": bystander.id(), "address": "127.0.0.1:1" });
    fs::write(folder.path().join(".server/server.json"), stale.to_string()).unwrap();
    let stopped = ctl(folder.path(), &["stop"]).0["stopped"].take();
    let survived = bystander.try_wait().unwrap().is_none();
    bystander.kill().and_then(|()| bystander.wait()).unwrap();
    assert!(stopped == false && survived);
}

#[test]
fn a_start_that_fails_says_why() {
    let (folder, taken) = (tempdir().unwrap(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let port = taken.local_addr().unwrap().port().to_string();
    let output =
        webnovelctl(folder.path()).env("WEBNOVEL_PORT", port).arg("start").output().unwrap();
    assert!(
        !output.status.success()
            && String::from_utf8_lossy(&output.stderr).contains("cannot listen")
    );
}

#[test]
fn systemd_is_used_only_for_the_library_that_its_unit_serves() {
    let (served, other, bin) = (tempdir().unwrap(), tempdir().unwrap(), tempdir().unwrap());
    let (config, orders, stand_in) =
        (bin.path().join("a.toml"), bin.path().join("orders"), bin.path().join("systemctl"));
    fs::write(&config, format!("root = {:?}", served.path())).unwrap();
    let unit = format!(
        "LoadState=loaded\nExecStart={{ argv[]=webnoveld --config {} ; pid=0 }}",
        config.display()
    );
    fs::write(&stand_in, format!("#!/bin/sh\nif [ \"$2\" = show ]; then echo '{unit}'; else echo \"$@\" >> {orders:?}; fi\n")).unwrap();
    fs::set_permissions(&stand_in, fs::Permissions::from_mode(0o755)).unwrap();
    for root in [other.path(), served.path()] {
        assert!(
            webnovelctl(root)
                .env("PATH", bin.path())
                .arg("stop")
                .output()
                .unwrap()
                .status
                .success()
        );
    }
    assert_eq!(fs::read_to_string(orders).unwrap(), "--system stop webnoveld\n");
}

#[test]
fn the_server_feeds_systemds_watchdog() {
    let folder = tempdir().unwrap();
    let socket = UnixDatagram::bind(folder.path().join("notify")).unwrap();
    socket.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    let _server = Server::start(
        webnoveld(folder.path())
            .env("NOTIFY_SOCKET", folder.path().join("notify"))
            .env("WATCHDOG_USEC", "30000"),
    );
    for expected in ["READY=1", "WATCHDOG=1", "WATCHDOG=1"] {
        let mut message = [0; 64];
        let length = socket.recv(&mut message).unwrap();
        assert_eq!(String::from_utf8_lossy(&message[..length]).trim(), expected);
    }
}
