//! The real programs, on loopback and a port of the system's choosing.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::JoinHandle;

use serde_json::Value;

pub const TOKEN: &str = "test-owner-token-0123456789";

pub fn command(program: &str, root: &Path) -> Command {
    let mut command = Command::new(program);
    for (name, _) in
        std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("WEBNOVEL_"))
    {
        command.env_remove(name);
    }
    command.env("WEBNOVEL_ROOT", root).env("WEBNOVEL_PORT", "0").current_dir(root);
    command
}

pub fn webnoveld(root: &Path) -> Command {
    // Lets the same tests drive another build, such as one under an emulator.
    let other = std::env::var("WEBNOVELD_UNDER_TEST").ok();
    let mut command = command(other.as_deref().unwrap_or(env!("CARGO_BIN_EXE_webnoveld")), root);
    command.env("WEBNOVEL_TOKEN", TOKEN);
    command
}

pub fn webnovelctl(root: &Path) -> Command {
    command(env!("CARGO_BIN_EXE_webnovelctl"), root)
}

/// Runs a verb with `--json`, and returns what it printed and its exit status.
pub fn ctl(root: &Path, words: &[&str]) -> (Value, i32) {
    ctl_reading(root, words, b"")
}

pub fn ctl_reading(root: &Path, words: &[&str], input: &[u8]) -> (Value, i32) {
    let mut command = webnovelctl(root);
    command
        .args(words)
        .arg("--json")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    (serde_json::from_slice(&output.stdout).unwrap_or_default(), output.status.code().unwrap())
}

/// Makes a token with `webnovelctl token create`.
pub fn token(root: &Path, options: &[&str]) -> String {
    ctl(root, &[&["token", "create"], options].concat()).0["token"].as_str().unwrap().to_owned()
}

/// Killed when dropped.
pub struct Server {
    child: Child,
    pub address: String,
    log: Option<JoinHandle<String>>,
}

impl Server {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut stderr, mut log) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        while !log.contains("address=") {
            assert_ne!(stderr.read_line(&mut log).unwrap(), 0, "{log}");
        }
        let address =
            log.split("address=").nth(1).unwrap().split_whitespace().next().unwrap().to_owned();
        let log = std::thread::spawn(move || stderr.read_to_string(&mut log).map(|_| log).unwrap());
        Self { child, address, log: Some(log) }
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    /// Asks it to stop, and returns everything that it printed.
    pub fn stop(mut self) -> String {
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill {}", self.child.id())])
                .status()
                .unwrap()
                .success()
        );
        assert!(self.child.wait().unwrap().success());
        let mut output = self.log.take().unwrap().join().unwrap();
        self.child.stdout.take().unwrap().read_to_string(&mut output).unwrap();
        output
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
