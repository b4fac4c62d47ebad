//! The proxy and the certificates for outgoing calls.

use std::net::IpAddr;
use std::sync::LazyLock;

use ureq::Proxy;
use ureq::http::Uri;
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use crate::text::is_lan_name;

/// The proxy that the environment names, unless `url` is on this machine or its own network.
pub fn proxy_for(url: &str) -> Option<Proxy> {
    let uri: Uri = url.parse().ok()?;
    Proxy::try_from_env().filter(|_| uri.host().is_some_and(|host| !is_local(host)))
}

/// A proxy elsewhere cannot reach such a host, and would be shown the text for nothing.
fn is_local(host: &str) -> bool {
    let host = host.trim_matches(['[', ']']).trim_end_matches('.');
    match host.parse::<IpAddr>().map(|address| address.to_canonical()) {
        Ok(address) if address.is_loopback() || address.is_unspecified() => true,
        Ok(IpAddr::V4(address)) => address.is_private() || address.is_link_local(),
        Ok(IpAddr::V6(address)) => address.is_unique_local() || address.is_unicast_link_local(),
        Err(_) => is_lan_name(host),
    }
}

/// Trusts the system's certificates, or those of `SSL_CERT_FILE`, and Mozilla's.
///
/// The platform's own verifier needs Java on Android, and fails on a machine with no certificates.
pub fn tls() -> TlsConfig {
    static ROOTS: LazyLock<RootCerts> = LazyLock::new(|| {
        let system = rustls_native_certs::load_native_certs();
        for error in &system.errors {
            tracing::warn!(%error, "cannot read some of the system's certificates");
        }
        let roots = system.certs.iter().chain(webpki_root_certs::TLS_SERVER_ROOT_CERTS);
        roots.map(|root| Certificate::from_der(root).to_owned()).into()
    });
    TlsConfig::builder().root_certs(ROOTS.clone()).build()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_hosts_beyond_the_local_network_take_the_proxy() {
        for host in [
            "localhost",
            "LocalHost.",
            "a.localhost",
            "127.0.0.2",
            "[::1]",
            "[::ffff:127.0.0.1]",
            "0.0.0.0",
            "192.168.1.20",
            "10.0.0.5",
            "[fd00::1]",
            "nas.local",
            "host.docker.internal",
            "ollama",
        ] {
            assert!(is_local(host), "{host}");
        }
        for host in ["api.example", "localhost.example", "203.0.113.7", "[2001:db8::1]"] {
            assert!(!is_local(host), "{host}");
        }
    }
}
