//! Calling other servers. Every call blocks.

pub mod embeddings;
mod mcp;
mod network;
pub mod search;

use std::io::{BufRead, BufReader, Read};
use std::time::Duration;

use ureq::http::Response;
use ureq::{Agent, Body, RequestBuilder};

pub use mcp::Client;

const MAX_REPLY_LEN: u64 = 4 << 20;

/// No variant holds the address, which may end in a token.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("no answer: {0}")]
    Unreachable(String),
    #[error("HTTP {status}: {message}")]
    Refused { status: u16, message: String },
    #[error("HTTP 429: Too Many Requests")]
    RateLimited { retry_after: Option<Duration> },
    #[error("{0}")]
    Tool(String),
}

/// An agent for calls to `url`. It follows no redirects, so the token cannot be sent elsewhere.
pub fn agent(url: &str, timeout: Duration) -> Agent {
    #[allow(deprecated, reason = "phones build from source, and the default is a large C library")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let config = Agent::config_builder()
        .timeout_global(Some(timeout))
        .http_status_as_error(false)
        .proxy(network::proxy_for(url))
        .tls_config(network::tls())
        .max_redirects(0);
    config.build().into()
}

fn with_token<B>(request: RequestBuilder<B>, token: Option<&str>) -> RequestBuilder<B> {
    match token {
        Some(token) => request.header("Authorization", format!("Bearer {token}")),
        None => request,
    }
}

fn bounded_body(response: Response<Body>) -> impl BufRead {
    BufReader::new(response.into_body().into_reader().take(MAX_REPLY_LEN))
}

fn request_error(error: ureq::Error) -> Error {
    match error {
        ureq::Error::BadUri(_) => unreachable("the address is not valid"),
        other => unreachable(other),
    }
}

fn unreachable(cause: impl ToString) -> Error {
    Error::Unreachable(cause.to_string())
}
