//! A client of an MCP server over streamable HTTP.
//!
//! It is a few lines over ureq: rmcp's client would need a runtime in `webnovelctl`, and a
//! certificate verifier that does not work under Termux.

use std::io::BufRead;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use ureq::http::Response;
use ureq::{Agent, Body};

use super::{Error, agent, bounded_body, request_error, unreachable, with_token};

const PROTOCOL: &str = "2025-11-25";
const SESSION_HEADER: &str = "Mcp-Session-Id";

pub struct Client {
    agent: Agent,
    url: String,
    token: Option<String>,
    /// One deadline for all of this client's requests.
    deadline: Instant,
    protocol: String,
    session: Option<String>,
    last_id: u64,
}

impl Client {
    pub fn new(url: &str, token: Option<&str>, timeout: Duration) -> Self {
        Self {
            agent: agent(url, timeout),
            url: url.to_owned(),
            token: token.map(str::to_owned),
            deadline: Instant::now() + timeout,
            protocol: PROTOCOL.to_owned(),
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
        if result["isError"] == true {
            let said = result["content"][0]["text"].as_str().unwrap_or("the tool failed");
            return Err(Error::Tool(said.to_owned()));
        }
        Ok(result)
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, Error> {
        self.last_id += 1;
        let response = self.post(
            &json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params }),
        )?;
        let status = response.status().as_u16();
        let is_stream = response.body().mime_type() == Some("text/event-stream");
        let body = bounded_body(response);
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

    fn post(&mut self, message: &Value) -> Result<Response<Body>, Error> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        let request = self.agent.post(&self.url).config().timeout_global(Some(left)).build();
        let mut request = with_token(request, self.token.as_deref())
            .content_type("application/json")
            .header("Accept", "application/json, text/event-stream")
            .header("MCP-Protocol-Version", &self.protocol);
        if let Some(session) = &self.session {
            request = request.header(SESSION_HEADER, session);
        }
        let response = request.send(message.to_string()).map_err(request_error)?;
        let session = response.headers().get(SESSION_HEADER).and_then(|id| id.to_str().ok());
        self.session = session.map(str::to_owned).or(self.session.take());
        Ok(response)
    }
}

/// Ends the session, which the server would otherwise keep.
impl Drop for Client {
    fn drop(&mut self) {
        let Some(session) = &self.session else { return };
        let timeout = Some(Duration::from_secs(1));
        let request = self.agent.delete(&self.url).config().timeout_global(timeout).build();
        let _ = with_token(request, self.token.as_deref()).header(SESSION_HEADER, session).call();
    }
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
