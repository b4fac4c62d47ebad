//! Which process serves a library. The answer rests on a lock, so it cannot name a dead process.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use axum::http::HeaderMap;
use axum::http::uri::Authority;
use serde::{Deserialize, Serialize};

use crate::platform::Lock;
use crate::text::is_lan_name;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Instance {
    pub pid: u32,
    pub address: SocketAddr,
}

/// Keeps the process on record until it is dropped or the process ends.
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

/// The URL by which this machine reaches a server that listens on `address`.
pub fn local_url(address: SocketAddr) -> String {
    let address = if address.ip().is_unspecified() {
        (Ipv4Addr::LOCALHOST, address.port()).into()
    } else {
        address
    };
    format!("http://{address}")
}

/// The URL by which a request's client reached the server, also through a proxy. It is the client's word, and only it is told.
pub fn reached_at(headers: &HeaderMap) -> Option<String> {
    let first = |name| Some(headers.get(name)?.to_str().ok()?.split(',').next()?.trim());
    let host: Authority = first("x-forwarded-host").or(first("host"))?.parse().ok()?;
    let scheme = if first("x-forwarded-proto") == Some("https") { "https" } else { "http" };
    Some(format!("{scheme}://{host}"))
}

/// Whether the host, with or without a port, is one that only a LAN has.
pub fn is_local(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name.parse::<IpAddr>().is_ok() || is_lan_name(name)
    })
}

/// Makes a write past `ulimit -f` fail like one to a full disk, where it would end the process.
pub fn survive_file_size_limit() -> io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};

    // The handler stays in place after the runtime is gone.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let _entered = runtime.enter();
    signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw())).map(drop)
}

impl Instance {
    /// `None` if another server is on record for this library.
    pub fn register(root: &Path, address: SocketAddr) -> io::Result<Option<Registration>> {
        let Some(claim) = Lock::take(&file(root, "server.claim"), Duration::ZERO)? else {
            return Ok(None);
        };
        fs::write(
            file(root, "server.json"),
            serde_json::to_vec(&Self { pid: std::process::id(), address })?,
        )?;
        // Taken second, so that whoever finds it held also finds this process in the file.
        let alive = Lock::take(&file(root, "server.alive"), Duration::from_secs(5))?;
        Ok(alive.map(|alive| Registration { _locks: [claim, alive] }))
    }

    pub fn find(root: &Path) -> io::Result<Option<Self>> {
        let alive = file(root, "server.alive");
        // The wait outlasts another caller who is only looking.
        if !alive.try_exists()? || Lock::take(&alive, Duration::from_millis(20))?.is_some() {
            return Ok(None);
        }
        Ok(Some(serde_json::from_slice(&fs::read(file(root, "server.json"))?)?))
    }
}
