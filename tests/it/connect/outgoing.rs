//! Calls to other servers, through a proxy on loopback that answers for `novels.test` itself.
//!
//! The certificates in `tests/tls` were made for these tests, and the key of their CA was not kept.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, mpsc};

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::Value;
use tempfile::tempdir;

use crate::architecture::project;
use crate::fixture::assert_mentions;
use crate::process::{Server, webnovelctl, webnoveld};

/// Reads the head of a request, and returns its first line.
fn request_line(stream: impl Read) -> io::Result<String> {
    let lines = BufReader::new(stream).lines();
    let head = lines.take_while(|line| !line.as_ref().is_ok_and(String::is_empty));
    Ok(head.collect::<io::Result<Vec<_>>>()?.into_iter().next().unwrap_or_default())
}

fn answer_over_tls(mut stream: TcpStream) -> io::Result<()> {
    let certificate = CertificateDer::from_pem_file(project("tests/tls/novels.test.pem")).unwrap();
    let key = PrivateKeyDer::from_pem_file(project("tests/tls/novels.test.key")).unwrap();
    #[allow(deprecated, reason = "it is the provider that the programs are built with")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let config =
        ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let config = config.unwrap().with_no_client_auth();
    let config = Arc::new(config.with_single_cert(vec![certificate], key).unwrap());
    stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
    let mut tls = StreamOwned::new(ServerConnection::new(config).unwrap(), stream);
    request_line(&mut tls)?;
    let body = r#"{"status": "ok", "version": "far", "uptimeSec": 1}"#;
    write!(tls, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{body}", body.len())?;
    tls.flush()
}

/// Its address, and the requests that it gets.
fn proxy() -> (String, mpsc::Receiver<String>) {
    let (listener, (sender, asked)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let _ = sender.send(request_line(&stream).unwrap_or_default());
            let _ = answer_over_tls(stream);
        }
    });
    (address, asked)
}

fn health(url: &str, proxy: &str, certificates: Option<&str>) -> Value {
    let root = tempdir().unwrap();
    let mut command = webnovelctl(root.path());
    command.env_clear().env("WEBNOVEL_ROOT", root.path()).env("HTTPS_PROXY", proxy);
    command.envs(certificates.map(|file| ("SSL_CERT_FILE", project(file))));
    let output = command.args(["check", url, "--json"]).output().unwrap();
    serde_json::from_slice::<Value>(&output.stdout).unwrap()["checks"][0]["detail"].take()
}

#[test]
fn a_far_server_is_reached_through_the_proxy_and_trusted_by_a_private_ca() {
    let (proxy, asked) = proxy();
    assert_eq!(health("https://novels.test", &proxy, Some("tests/tls/ca.pem")), "version far");
    assert_eq!(asked.recv().unwrap(), "CONNECT novels.test:443 HTTP/1.1");
    // With no certificates of the system's, those that are built in still judge it.
    for certificates in [None, Some("tests/tls/missing.pem")] {
        assert_mentions(&health("https://novels.test", &proxy, certificates), "UnknownIssuer");
    }
}

#[test]
fn loopback_is_never_reached_through_the_proxy() {
    let ((proxy, asked), root) = (proxy(), tempdir().unwrap());
    let server = Server::start(&mut webnoveld(root.path()));
    for url in [server.url(""), server.url("").replace("127.0.0.1", "localhost")] {
        assert_mentions(&health(&url, &proxy, None), env!("CARGO_PKG_VERSION"));
    }
    assert_eq!(asked.try_iter().count(), 0);
}
