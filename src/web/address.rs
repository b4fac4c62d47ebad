//! Reading the address that an author types for the server.

use std::net::{IpAddr, Ipv6Addr};

use axum::http::Uri;

use crate::http::is_local;
use crate::text::fold;

/// `typed` as an origin. Where it names no port, a host on the LAN gets this server's `port`.
pub fn origin(typed: &str, reached: &str, port: Option<u16>) -> Option<String> {
    // A Chinese keyboard gives 。 for the dot.
    let typed = fold(typed).replace('。', ".");
    let (scheme, rest) =
        typed.split_once("://").map_or((None, &*typed), |(scheme, rest)| (Some(scheme), rest));
    let authority = rest.split(['/', '?', '#']).next()?.trim_end_matches(':');
    let authority = match authority.parse::<Ipv6Addr>() {
        Ok(address) => format!("[{address}]"),
        Err(_) => authority.to_owned(),
    };
    let uri: Uri =
        format!("http://{authority}").parse().ok().filter(|_| !authority.contains('@'))?;
    let host = uri.host().filter(|host| !host.is_empty())?;
    let has_port = host != authority;
    if has_port && uri.port_u16().is_none_or(|port| port == 0) {
        return None;
    }
    let reached: Uri = reached.parse().unwrap_or_default();
    let has_same_scheme = scheme.is_none() || scheme == reached.scheme_str();
    if reached.host() == Some(host) && has_same_scheme && !has_port {
        return Some(format!("{}://{}", reached.scheme_str()?, reached.authority()?));
    }
    let is_secure = reached.scheme_str() == Some("https") && !is_local(host);
    match (scheme, port.filter(|_| !has_port)) {
        (Some("https"), _) => Some(format!("https://{authority}")),
        (None, _) if is_secure => Some(format!("https://{authority}")),
        (None, Some(port)) => Some(format!("http://{host}:{port}")),
        (Some("http"), Some(port)) if is_local(host) => Some(format!("http://{host}:{port}")),
        (Some("http") | None, _) => Some(format!("http://{authority}")),
        _ => None,
    }
}

/// Whether only this machine can reach the origin.
pub fn is_loopback(origin: &str) -> bool {
    let uri: Uri = origin.parse().unwrap_or_default();
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost"
        || host.parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback() || ip.is_unspecified())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_gets_the_scheme_and_the_port_that_it_lacks() {
        let (direct, proxied) = ("http://127.0.0.1:8400", "https://books.example");
        for (typed, reached, expected) in [
            ("192.168.1.20", direct, "http://192.168.1.20:8400"),
            ("HTTP://192.168.1.20:/books/demo", direct, "http://192.168.1.20:8400"),
            ("１９２。168。1。20：9000", direct, "http://192.168.1.20:9000"),
            ("192.168.1.20:80", direct, "http://192.168.1.20:80"),
            ("http://desk.local/", direct, "http://desk.local:8400"),
            ("fd00::1", direct, "http://[fd00::1]:8400"),
            ("[fd00::1]", direct, "http://[fd00::1]:8400"),
            ("https://books.example", direct, "https://books.example"),
            ("http://books.example", direct, "http://books.example"),
            ("books.example", proxied, "https://books.example"),
            ("192.168.1.20", proxied, "http://192.168.1.20:8400"),
            ("http://nas.lan", "http://nas.lan", "http://nas.lan"),
        ] {
            assert_eq!(origin(typed, reached, Some(8400)).as_deref(), Some(expected), "{typed}");
        }
        for bad in ["ftp://desk", "desk:99999", "desk:x", "a@desk", "my desk", ":8400", "/"] {
            assert_eq!(origin(bad, direct, Some(8400)), None, "{bad}");
        }
    }
}
