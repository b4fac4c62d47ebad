//! Calling other servers: here, an MCP server over streamable HTTP.
//!
//! It blocks, and is a few lines over ureq: rmcp's client would need a runtime in `webnovelctl`,
//! and a certificate verifier that does not work under Termux.

pub mod embeddings;
pub mod search;

use std::io::{BufRead, BufReader, Read};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use ureq::Agent;

const PROTOCOL: &str = "2025-11-25";
const LONGEST_REPLY: u64 = 4 << 20;

/// None holds the address, which may end in a token.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("no answer: {0}")]
    Unreachable(String),
    #[error("HTTP {status}: {message}")]
    Refused { status: u16, message: String },
    #[error("{0}")]
    Tool(String),
}

/// The server is one that the user chose, so no proxy is asked and no redirect takes the token elsewhere.
pub fn agent(patience: Duration) -> Agent {
    #[allow(deprecated, reason = "phones build from source, and the default is a large C library")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    Agent::config_builder()
        .timeout_global(Some(patience))
        .http_status_as_error(false)
        .proxy(None)
        .max_redirects(0)
        .build()
        .into()
}

pub struct Client {
    agent: Agent,
    url: String,
    token: Option<String>,
    /// All its requests together end by then.
    deadline: Instant,
    protocol: String,
    session: Option<String>,
    last_id: u64,
}

impl Client {
    pub fn new(url: &str, token: Option<&str>, patience: Duration) -> Self {
        let (url, token, protocol) =
            (url.to_owned(), token.map(str::to_owned), PROTOCOL.to_owned());
        Self {
            agent: agent(patience),
            url,
            token,
            deadline: Instant::now() + patience,
            protocol,
            session: None,
            last_id: 0,
        }
    }

    /// Returns the version of the protocol that the server chose.
    pub fn initialize(&mut self) -> Result<&str, Error> {
        let client = json!({ "name": "webnoveld", "version": env!("CARGO_PKG_VERSION") });
        let result = self.request(
            "initialize",
            json!({ "protocolVersion": PROTOCOL, "capabilities": {}, "clientInfo": client }),
        )?;
        result["protocolVersion"].as_str().unwrap_or(PROTOCOL).clone_into(&mut self.protocol);
        self.post(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }))?;
        Ok(&self.protocol)
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<Value, Error> {
        let result = self.request("tools/call", json!({ "name": tool, "arguments": arguments }))?;
        match result["isError"] == true {
            true => Err(Error::Tool(
                result["content"][0]["text"].as_str().unwrap_or("the tool failed").to_owned(),
            )),
            false => Ok(result),
        }
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, Error> {
        self.last_id += 1;
        let response = self.post(
            &json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params }),
        )?;
        let (status, is_stream) =
            (response.status().as_u16(), response.body().mime_type() == Some("text/event-stream"));
        let body = BufReader::new(response.into_body().into_reader().take(LONGEST_REPLY));
        let mut reply = match is_stream {
            true => answer_in_stream(body, self.last_id)?,
            false => serde_json::from_reader(body).or_else(|error| {
                if error.is_io() { Err(unreachable(error)) } else { Ok(Value::Null) }
            })?,
        };
        let result = reply.get_mut("result").map(Value::take);
        result.ok_or_else(|| Error::Refused {
            status,
            message: reply["error"]["message"].as_str().unwrap_or("not MCP").to_owned(),
        })
    }

    fn post(&mut self, message: &Value) -> Result<ureq::http::Response<ureq::Body>, Error> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        let request = self.agent.post(&self.url).config().timeout_global(Some(left)).build();
        let headers = [
            ("Accept", Some("application/json, text/event-stream".to_owned())),
            ("MCP-Protocol-Version", Some(self.protocol.clone())),
            ("Mcp-Session-Id", self.session.clone()),
            ("Authorization", self.token.as_ref().map(|token| format!("Bearer {token}"))),
        ];
        let given = headers.into_iter().filter_map(|(name, value)| Some((name, value?)));
        let request = given
            .fold(request.content_type("application/json"), |request, (name, value)| {
                request.header(name, value)
            });
        let response = request.send(message.to_string()).map_err(unanswered)?;
        let session = response.headers().get("Mcp-Session-Id").and_then(|id| id.to_str().ok());
        self.session = session.map(str::to_owned).or(self.session.take());
        Ok(response)
    }
}

/// A server that keeps sessions would otherwise keep this one.
impl Drop for Client {
    fn drop(&mut self) {
        let Some(session) = &self.session else { return };
        let request = self
            .agent
            .delete(&self.url)
            .config()
            .timeout_global(Some(Duration::from_secs(1)))
            .build();
        let request = self.token.iter().fold(request, |request, token| {
            request.header("Authorization", format!("Bearer {token}"))
        });
        let _ = request.header("Mcp-Session-Id", session).call();
    }
}

fn unanswered(error: ureq::Error) -> Error {
    match error {
        ureq::Error::BadUri(_) => unreachable("the address is not valid"),
        other => unreachable(other),
    }
}

fn unreachable(cause: impl ToString) -> Error {
    Error::Unreachable(cause.to_string())
}

/// The event that answers request `id`. The stream may stay open after it.
fn answer_in_stream(stream: impl BufRead, id: u64) -> Result<Value, Error> {
    let mut data = String::new();
    for line in stream.lines().chain([Ok(String::new())]) {
        let line = line.map_err(unreachable)?;
        data.push_str(line.strip_prefix("data:").unwrap_or_default());
        if line.is_empty() {
            let event: Value = serde_json::from_str(&std::mem::take(&mut data)).unwrap_or_default();
            if event["id"] == id && event.get("method").is_none() {
                return Ok(event);
            }
        }
    }
    Ok(Value::Null)
}
