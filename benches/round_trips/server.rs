//! The release binary on loopback, and its clients.

use std::fs;
use std::io::{BufRead, BufReader};
use std::ops::Deref;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::Result;

const TOKEN: &str = "benchmark-token-0123456789";

/// Under `target`, since a temporary folder may be in memory, where a sync costs nothing.
pub fn new_root() -> Result<TempDir> {
    Ok(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?)
}

/// It is also the client of the tenant `default`.
pub struct Server {
    child: Child,
    owner: Client,
}

impl Server {
    pub fn start(root: &Path) -> Result<Self> {
        Self::spawn(Command::new(env!("CARGO_BIN_EXE_webnoveld")), root)
    }

    /// It is ended if it asks for more memory than this, its threads' stacks included.
    pub fn start_within(root: &Path, megabytes: usize) -> Result<Self> {
        let mut shell = Command::new("sh");
        let script = format!(r#"ulimit -d {} && exec "$0" "$@""#, megabytes << 10);
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_webnoveld")]);
        Self::spawn(shell, root)
    }

    fn spawn(mut command: Command, root: &Path) -> Result<Self> {
        command.args(["--bind", "127.0.0.1", "--port", "0", "--root"]).arg(root);
        command.env("WEBNOVEL_TOKEN", TOKEN).env("WEBNOVEL_LOG", "info");
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
        let log = BufReader::new(child.stderr.take().ok_or("no log")?);
        let mut log = log.lines().map_while(std::io::Result::ok);
        let address =
            log.find_map(|line| Some(line.split_once("address=")?.1.split(' ').next()?.to_owned()));
        std::thread::spawn(move || log.count());
        let owner = Client::new(address.ok_or("the server did not start")?, TOKEN)?;
        Ok(Self { child, owner })
    }

    /// One with connections of its own.
    pub fn client(&self, token: &str) -> Result<Client> {
        Client::new(self.owner.address.clone(), token)
    }

    /// The number in a field of the process's status, which only Linux has.
    pub fn status(&self, field: &str) -> usize {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id()));
        let number = |line: &str| line.strip_prefix(field)?.split_whitespace().next()?.parse().ok();
        status.unwrap_or_default().lines().find_map(number).unwrap_or(0)
    }

    pub fn peak_memory(&self) -> String {
        format!("{} MB", self.status("VmHWM:") >> 10)
    }

    pub fn open_files(&self) -> usize {
        fs::read_dir(format!("/proc/{}/fd", self.child.id())).map_or(0, Iterator::count)
    }
}

impl Deref for Server {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.owner
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[derive(Clone)]
pub struct Client {
    pub address: String,
    pub token: String,
    http: reqwest::Client,
}

/// The book is `serial` unless another is named.
pub fn tool_call(tool: &str, mut arguments: Value) -> Value {
    if arguments.get("bookId").is_none() {
        arguments["bookId"] = "serial".into();
    }
    let params = json!({ "name": format!("webnovel_{tool}"), "arguments": arguments });
    json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params })
}

impl Client {
    fn new(address: String, token: &str) -> Result<Self> {
        let http = reqwest::Client::builder().no_proxy().build()?;
        Ok(Self { address, token: token.to_owned(), http })
    }

    pub fn get(&self, path: &str) -> reqwest::RequestBuilder {
        self.http.get(format!("http://{}{path}", self.address)).bearer_auth(&self.token)
    }

    pub fn post(&self, path: &str) -> reqwest::RequestBuilder {
        self.http.post(format!("http://{}{path}", self.address)).bearer_auth(&self.token)
    }

    pub async fn ping(&self) -> Result<Duration> {
        Ok(self.send(&json!({ "jsonrpc": "2.0", "id": 1, "method": "ping" })).await?.0)
    }

    pub async fn call(&self, tool: &str, arguments: Value) -> Result<Duration> {
        Ok(self.send(&tool_call(tool, arguments)).await?.0)
    }

    /// A call whose reply is needed.
    pub async fn ask(&self, tool: &str, mut arguments: Value) -> Result<(Duration, Value)> {
        arguments["json"] = true.into();
        let (elapsed, text) = self.read(tool, arguments).await?;
        Ok((elapsed, serde_json::from_str(&text)?))
    }

    /// A call and the text of its reply.
    pub async fn read(&self, tool: &str, arguments: Value) -> Result<(Duration, String)> {
        let (elapsed, reply) = self.send(&tool_call(tool, arguments)).await?;
        Ok((elapsed, reply["result"]["content"][0]["text"].as_str().ok_or("no text")?.to_owned()))
    }

    /// Any refusal is an error, and ends the benchmark.
    async fn send(&self, message: &Value) -> Result<(Duration, Value)> {
        let request = self.post("/mcp").json(message);
        let started = Instant::now();
        let reply: Value = request.send().await?.json().await?;
        let elapsed = started.elapsed();
        if reply["result"].is_null() || reply["result"]["isError"] == true {
            return Err(reply.to_string().into());
        }
        Ok((elapsed, reply))
    }
}
