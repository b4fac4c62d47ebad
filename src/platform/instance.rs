//! Finds the process that serves a library. A file lock shows that the process is still alive.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use crate::platform::Lock;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Instance {
    pub pid: u32,
    pub address: SocketAddr,
}

/// Keeps the process registered until this is dropped or the process ends.
pub struct Registration {
    _locks: [Lock; 2],
}

fn file(root: &Path, name: &str) -> PathBuf {
    root.join(".server").join(name)
}

/// Where a server started by `webnovelctl` writes its log.
pub fn log_file(root: &Path) -> PathBuf {
    file(root, "webnoveld.log")
}

/// Where the first tokens go when there is no terminal to show them on.
pub fn first_tokens_file(root: &Path) -> PathBuf {
    file(root, "first-tokens.txt")
}

/// Tells the user where the first tokens are, until that file is deleted.
pub fn first_tokens_note(root: &Path) -> Option<String> {
    let file = first_tokens_file(root);
    let path = file.display();
    file.exists().then(|| format!("The first tokens are in {path}. Delete it once you have them."))
}

impl Instance {
    /// Returns `None` if another server is registered for this library.
    pub fn register(root: &Path, address: SocketAddr) -> io::Result<Option<Registration>> {
        let Some(claim) = Lock::take(&file(root, "server.claim"), Duration::ZERO)? else {
            return Ok(None);
        };
        let instance = Self { pid: std::process::id(), address };
        fs::write(file(root, "server.json"), serde_json::to_vec(&instance)?)?;
        // Taken second, so that whoever finds it held also finds this process in the file.
        let alive = Lock::take(&file(root, "server.alive"), Duration::from_secs(5))?;
        Ok(alive.map(|alive| Registration { _locks: [claim, alive] }))
    }

    pub fn find(root: &Path) -> io::Result<Option<Self>> {
        let alive = file(root, "server.alive");
        // Another `find` may hold the lock for a moment, so wait a little.
        if !alive.try_exists()? || Lock::take(&alive, Duration::from_millis(20))?.is_some() {
            return Ok(None);
        }
        Ok(Some(serde_json::from_slice(&fs::read(file(root, "server.json"))?)?))
    }
}
