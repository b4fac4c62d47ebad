//! Trying a server over HTTP, as a client would.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::{Context, Outcome, Result};
use crate::remote::{self, Client, agent};

#[derive(clap::Args)]
pub struct Check {
    /// The server's URL, such as http://192.168.1.20:8400, with or without /mcp or /mcp/TOKEN
    url: String,
    /// The token to test with [default: the one in the URL, else WEBNOVEL_TOKEN]
    #[arg(long)]
    token: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Health {
    pub status: String,
    pub version: String,
    pub uptime_sec: u64,
}

type Step<T> = std::result::Result<T, String>;

pub fn health(base: &str, timeout: Duration) -> Step<Health> {
    let mut response = agent(base, timeout)
        .get(format!("{base}/health"))
        .call()
        .map_err(|error| format!("no answer: {error}"))?;
    let health = serde_json::from_reader(response.body_mut().with_config().limit(4096).reader());
    health.map_err(|_| format!("the answer (HTTP {}) is not from webnoveld", response.status()))
}

impl Check {
    pub fn run(self, context: &Context) -> Result<Outcome> {
        let scheme = if self.url.contains("://") { "" } else { "http://" };
        let url = format!("{scheme}{}", self.url);
        let (base, in_url) = base_and_token(&url);
        let token = self.token.as_deref().or(in_url).or(context.settings.token.as_deref());
        let timeout = Duration::from_secs(10);
        let client = |token| Client::new(&format!("{base}/mcp"), token, timeout);
        let failed = |error: remote::Error| error.to_string();
        let steps: [(&str, &dyn Fn() -> Step<String>); 5] = [
            ("health", &|| match health(base, timeout)? {
                health if health.status == "ok" => Ok(format!("version {}", health.version)),
                _ => Err("the server cannot write its library".to_owned()),
            }),
            ("guard", &|| match client(None).request("ping", json!({})) {
                Ok(_) => Err("a request without a token was served".to_owned()),
                Err(remote::Error::Refused { status: 401, .. }) => {
                    Ok("a request without a token is refused".to_owned())
                }
                Err(other) => Err(failed(other)),
            }),
            ("initialize", &|| {
                let token = token.ok_or("not tried: give --token, or the URL that ends in it")?;
                Ok(format!("protocol {}", client(Some(token)).initialize().map_err(failed)?))
            }),
            ("tools", &|| {
                let list = client(token).request("tools/list", json!({})).map_err(failed)?;
                Ok(format!("{} listed", list["tools"].as_array().ok_or("no list")?.len()))
            }),
            ("call", &|| {
                client(token).call("webnovel_books", json!({})).map_err(failed)?;
                Ok("webnovel_books answered".to_owned())
            }),
        ];
        let mut ok = true;
        let (mut lines, mut checks) = (Vec::new(), Vec::new());
        for (name, step) in steps {
            let result = step();
            ok = result.is_ok();
            let (Ok(detail) | Err(detail)) = result;
            let verdict = if ok { "ok    " } else { "FAILED" };
            lines.push(format!("{verdict} {name}: {}", printable(&detail)));
            checks.push(json!({ "name": name, "ok": ok, "detail": detail }));
            if !ok {
                break;
            }
        }
        Ok(Outcome::new(lines.join("\n"), json!({ "ok": ok, "checks": checks })).succeeding_if(ok))
    }
}

/// Takes off `/mcp` or `/mcp/TOKEN`, unless `mcp` is the name of the host.
fn base_and_token(url: &str) -> (&str, Option<&str>) {
    let url = url.trim_end_matches('/');
    let has_host = |base: &str| !base.ends_with('/');
    match url.rsplit_once("/mcp/") {
        Some((base, token)) if has_host(base) => (base, Some(token)),
        _ => (url.strip_suffix("/mcp").filter(|base| has_host(base)).unwrap_or(url), None),
    }
}

/// Removes control characters, so that a server's text cannot move the cursor or fake a line.
fn printable(said: &str) -> String {
    said.replace(char::is_control, " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_form_of_the_address_gives_its_base() {
        assert_eq!(base_and_token("http://a.test/"), ("http://a.test", None));
        assert_eq!(base_and_token("http://a.test/mcp"), ("http://a.test", None));
        assert_eq!(base_and_token("http://a.test/mcp/T"), ("http://a.test", Some("T")));
        assert_eq!(base_and_token("http://mcp/mcp"), ("http://mcp", None));
        assert_eq!(base_and_token("http://mcp"), ("http://mcp", None));
    }

    #[test]
    fn a_server_s_words_stay_on_their_line() {
        assert_eq!(printable("1.0\nok\u{1b}[2J"), "1.0 ok [2J");
    }
}
