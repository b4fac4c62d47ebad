//! Reading HTTP headers and hosts, for the tools, the dashboard and the server.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use axum::http::uri::Authority;
use axum::http::{HeaderMap, header};

use crate::text::is_lan_name;

/// A value that is not ASCII reads as empty.
pub fn header_text(headers: &HeaderMap, name: impl header::AsHeaderName) -> Option<&str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

pub fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = header_text(headers, header::AUTHORIZATION)?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

pub fn is_multipart(headers: &HeaderMap) -> bool {
    let content_type = headers.get(header::CONTENT_TYPE);
    content_type
        .is_some_and(|value| value.as_bytes().to_ascii_lowercase().starts_with(b"multipart/"))
}

/// The URL by which this machine reaches a server that listens on `address`.
pub fn local_url(mut address: SocketAddr) -> String {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    format!("http://{address}")
}

/// The URL by which the client reached the server, even through a proxy.
///
/// The client can forge it, so use it only in replies to that client.
pub fn reached_at(headers: &HeaderMap) -> Option<String> {
    let first = |name| Some(headers.get(name)?.to_str().ok()?.split(',').next()?.trim());
    let host: Authority = first("x-forwarded-host").or(first("host"))?.parse().ok()?;
    let scheme = if first("x-forwarded-proto") == Some("https") { "https" } else { "http" };
    Some(format!("{scheme}://{host}"))
}

/// Whether the host, with or without a port, is an IP address or a name that only a LAN has.
pub fn is_local(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name.parse::<IpAddr>().is_ok() || is_lan_name(name)
    })
}
