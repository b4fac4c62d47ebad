//! Trying a server over HTTP, as a client would.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ureq::Agent;

use super::{Context, Outcome, Result};

#[derive(clap::Args)]
pub struct Check {
    /// Such as http://192.168.1.20:8400, with or without /mcp or /mcp/TOKEN
    url: String,
    /// [default: the one in the URL, else WEBNOVEL_TOKEN]
    #[arg(long)]
    token: Option<String>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Health {
    pub status: String,
    pub version: String,
    pub uptime_sec: u64,
}

type Step<T> = std::result::Result<T, String>;

/// The server is the user's own, so no proxy is asked and no redirect takes the token elsewhere.
fn agent(patience: Duration) -> Agent {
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

pub fn health(base: &str, patience: Duration) -> Step<Health> {
    let mut response = agent(patience)
        .get(format!("{base}/health"))
        .call()
        .map_err(|error| format!("no answer: {error}"))?;
    let health = serde_json::from_reader(response.body_mut().with_config().limit(4096).reader());
    health.map_err(|_| format!("HTTP {}, and not from webnoveld", response.status()))
}

impl Check {
    pub fn run(self, context: &Context) -> Result<Outcome> {
        let url = if self.url.contains("://") {
            self.url.clone()
        } else {
            format!("http://{}", self.url)
        };
        let url = url.trim_end_matches('/');
        let (base, in_url) = match url.rsplit_once("/mcp/").filter(|(base, _)| !base.ends_with('/'))
        {
            Some((base, token)) => (base, Some(token)),
            None => {
                (url.strip_suffix("/mcp").filter(|base| !base.ends_with('/')).unwrap_or(url), None)
            }
        };
        let token = self.token.as_deref().or(in_url).or(context.settings.token.as_deref());
        let patience = Duration::from_secs(10);
        let rpc = |token, method, params| rpc(&agent(patience), base, token, method, params);
        let client = json!({ "protocolVersion": PROTOCOL, "capabilities": {}, "clientInfo": { "name": "webnovelctl", "version": env!("CARGO_PKG_VERSION") } });
        let steps: [(&str, &dyn Fn() -> Step<String>); 5] = [
            ("health", &|| match health(base, patience)? {
                health if health.status == "ok" => Ok(format!("version {}", health.version)),
                _ => Err("the server cannot write its library".to_owned()),
            }),
            ("guard", &|| match rpc(None, "ping", json!({})) {
                Ok(_) => Err("a request without a token was served".to_owned()),
                Err(refusal) if refusal.starts_with("HTTP 401") => {
                    Ok("a request without a token is refused".to_owned())
                }
                Err(other) => Err(other),
            }),
            ("initialize", &|| {
                let token = token.ok_or("not tried: give --token, or the URL that ends in it")?;
                Ok(format!(
                    "protocol {}",
                    rpc(Some(token), "initialize", client.clone())?["protocolVersion"]
                        .as_str()
                        .unwrap_or_default()
                ))
            }),
            ("tools", &|| {
                Ok(format!(
                    "{} listed",
                    rpc(token, "tools/list", json!({}))?["tools"]
                        .as_array()
                        .ok_or("no list")?
                        .len()
                ))
            }),
            ("call", &|| match rpc(
                token,
                "tools/call",
                json!({ "name": "webnovel_books", "arguments": {} }),
            )? {
                result if result["isError"] == true => {
                    Err(result["content"][0]["text"].as_str().unwrap_or_default().to_owned())
                }
                _ => Ok("webnovel_books answered".to_owned()),
            }),
        ];
        let (mut ok, mut lines, mut checks) = (true, Vec::new(), Vec::new());
        for (name, step) in steps {
            let result = step();
            ok = result.is_ok();
            let detail = result.unwrap_or_else(|problem| problem);
            lines.push(format!("{} {name}: {detail}", if ok { "ok    " } else { "FAILED" }));
            checks.push(json!({ "name": name, "ok": ok, "detail": detail }));
            if !ok {
                break;
            }
        }
        Ok(Outcome::done(lines.join("\n"), json!({ "ok": ok, "checks": checks })).succeeding_if(ok))
    }
}

const PROTOCOL: &str = "2025-11-25";

fn rpc(agent: &Agent, base: &str, token: Option<&str>, method: &str, params: Value) -> Step<Value> {
    let mut request = agent
        .post(format!("{base}/mcp"))
        .content_type("application/json")
        .header("Accept", "application/json, text/event-stream")
        .header("MCP-Protocol-Version", PROTOCOL);
    if let Some(token) = token {
        request = request.header("Authorization", format!("Bearer {token}"));
    }
    let message = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
    let mut response =
        request.send(message.to_string()).map_err(|error| format!("no answer: {error}"))?;
    let body = response.body_mut().read_to_vec().unwrap_or_default();
    let reply: Value = serde_json::from_slice(&body).unwrap_or_default();
    let problem = || {
        format!(
            "HTTP {}: {}",
            response.status().as_u16(),
            reply["error"]["message"].as_str().unwrap_or("not MCP")
        )
    };
    reply.get("result").cloned().ok_or_else(problem)
}
