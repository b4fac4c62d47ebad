//! Round trips to the release binary over loopback: `cargo bench [-- CHAPTERS... | -- import | -- pages]`.

mod baseline;
mod importing;
mod pages;
mod revising;
mod searching;
mod serial;
mod stepping;

use std::error::Error;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SAMPLES: usize = 100;
const TOKEN: &str = "benchmark-token-0123456789";

struct Server {
    child: Child,
    url: String,
    client: reqwest::Client,
}

impl Server {
    fn start(root: &Path) -> Result<Self> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_webnoveld"));
        command
            .args(["--bind", "127.0.0.1", "--port", "0", "--root"])
            .arg(root)
            .env("WEBNOVEL_TOKEN", TOKEN);
        let mut child = command
            .env("WEBNOVEL_LOG", "info")
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()?;
        let mut log = BufReader::new(child.stderr.take().ok_or("no log")?)
            .lines()
            .map_while(std::io::Result::ok);
        let address =
            log.find_map(|line| Some(line.split_once("address=")?.1.split(' ').next()?.to_owned()));
        std::thread::spawn(move || log.count());
        let url = format!("http://{}/mcp", address.ok_or("the server did not start")?);
        Ok(Self { child, url, client: reqwest::Client::builder().no_proxy().build()? })
    }

    async fn time(&self, method: &str, params: Value) -> Result<Duration> {
        Ok(self.send(method, params).await?.0)
    }

    async fn send(&self, method: &str, params: Value) -> Result<(Duration, Value)> {
        let message = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        let request = self.client.post(&self.url).bearer_auth(TOKEN).json(&message);
        let started = Instant::now();
        let reply: Value = request.send().await?.json().await?;
        let elapsed = started.elapsed();
        if reply["result"].is_null() || reply["result"]["isError"] == true {
            return Err(reply.to_string().into());
        }
        Ok((elapsed, reply))
    }

    async fn call(&self, tool: &str, mut arguments: Value) -> Result<Duration> {
        if arguments.get("bookId").is_none() {
            arguments["bookId"] = "serial".into();
        }
        self.time(
            "tools/call",
            json!({ "name": format!("webnovel_{tool}"), "arguments": arguments }),
        )
        .await
    }

    /// A call whose reply is needed.
    async fn ask(&self, tool: &str, mut arguments: Value) -> Result<(Duration, Value)> {
        (arguments["bookId"], arguments["json"]) = ("serial".into(), true.into());
        let (elapsed, reply) = self
            .send(
                "tools/call",
                json!({ "name": format!("webnovel_{tool}"), "arguments": arguments }),
            )
            .await?;
        Ok((
            elapsed,
            serde_json::from_str(reply["result"]["content"][0]["text"].as_str().ok_or("no text")?)?,
        ))
    }

    /// A field of the process's status, which only Linux has.
    fn memory(&self, field: &str) -> String {
        let status =
            fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap_or_default();
        status
            .lines()
            .find_map(|line| line.strip_prefix(field))
            .unwrap_or("unknown")
            .trim()
            .to_owned()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn append_and_sync(file: &mut File, bytes: &[u8]) -> Result<Duration> {
    let started = Instant::now();
    file.write_all(bytes)?;
    file.sync_data()?;
    Ok(started.elapsed())
}

/// Writes a book of `chapters`, then times the calls that write the next hundred, in their real order.
async fn measure(chapters: usize) -> Result<()> {
    // Under `target`, since a temporary folder may be in memory, where a sync costs nothing.
    let root = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let server = Server::start(root.path())?;
    server.call("init", json!({ "title": "渡河", "targetWords": 3_000_000 })).await?;
    server.call("commit", json!({ "chapter": 0, "deltas": serial::canon() })).await?;
    for number in 1..=5 {
        let (name, text) = (format!("风物{number}"), serial::setting(number));
        server
            .call("outline", json!({ "action": "write_setting", "name": name, "text": text }))
            .await?;
    }
    let mut floor = File::create(root.path().join("floor"))?;
    let mut rounds = Vec::new();
    for number in 1..=chapters + SAMPLES {
        let (outline, chapter) = (serial::outline(number), serial::chapter(number));
        server
            .call(
                "outline",
                json!({ "action": "write_chapter", "chapter": number, "text": outline }),
            )
            .await?;
        if number <= chapters {
            server.call("commit", chapter).await?;
            continue;
        }
        let review =
            json!({ "chapter": number, "text": chapter["text"], "deltas": chapter["deltas"] });
        let [named, common] = serial::queries(number).map(|query| searching::search(&query));
        rounds.push([
            ("ping (floor)", server.time("ping", json!({})).await?),
            (
                "append and sync (floor)",
                append_and_sync(&mut floor, chapter.to_string().as_bytes())?,
            ),
            ("context", server.call("context", json!({})).await?),
            (
                "review, text alone",
                server.call("review", json!({ "text": chapter["text"] })).await?,
            ),
            ("review with deltas", server.call("review", review).await?),
            ("commit", server.call("commit", chapter).await?),
            ("search, name and word", server.call("query", named).await?),
            ("search, common clause", server.call("query", common).await?),
            ("status", server.call("status", json!({})).await?),
        ]);
    }
    println!("\n{chapters} chapters{:>21}{:>10}", "median", "p95");
    for column in 0..rounds[0].len() {
        let mut times: Vec<f64> =
            rounds.iter().map(|round| round[column].1.as_secs_f64() * 1000.0).collect();
        times.sort_by(f64::total_cmp);
        println!(
            "{:<24}{:>7.2} ms{:>7.2} ms",
            rounds[0][column].0,
            times[SAMPLES / 2],
            times[SAMPLES * 95 / 100]
        );
    }
    println!("peak memory: {}", server.memory("VmHWM:"));
    searching::measure(&server, chapters).await?;
    stepping::measure(&server).await?;
    revising::measure(&server).await?;
    fs::remove_dir_all(root.path().join("default/serial/.webnovel/cache"))?;
    println!("full replay: {:.2} s", server.call("status", json!({})).await?.as_secs_f64());
    let first = server.call("query", searching::search("渡口")).await?;
    println!("first search after it: {:.2} s", first.as_secs_f64());
    searching::measure_baseline(root.path(), chapters)
}

/// The review of ever longer texts, as prose and in the shapes that could make it quadratic.
async fn measure_lengths() -> Result<()> {
    let root = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let server = Server::start(root.path())?;
    server.call("init", json!({ "title": "渡河" })).await?;
    server.call("commit", json!({ "chapter": 0, "deltas": serial::canon() })).await?;
    server.call("commit", serial::chapter(1)).await?;
    let lengths = [3000, 30_000, 190_000];
    let shapes: [(&str, &dyn Fn(String) -> String); 4] = [
        ("prose", &|text| text),
        ("one paragraph", &|text| text.replace('\n', "")),
        ("no punctuation", &|text| text.replace(|c: char| !c.is_alphanumeric(), "")),
        ("unclosed quotes", &|text| text.replace('”', "“")),
    ];
    println!(
        "\nreview, ms per 3,000 characters{}",
        lengths.map(|length| format!("{length:>9}")).concat()
    );
    for (shape, reshape) in shapes {
        print!("{shape:<31}");
        for length in lengths {
            let text = reshape(serial::prose(2, length));
            let mut times = Vec::new();
            for _ in 0..11 {
                times.push(server.call("review", json!({ "text": text })).await?);
            }
            times.sort();
            print!("{:>9.2}", times[5].as_secs_f64() * 3e6 / text.chars().count() as f64);
        }
        println!();
    }
    Ok(())
}

/// From starting the process to the first answer about a book, with a thousand books on disk.
async fn measure_start() -> Result<()> {
    let root = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let server = Server::start(root.path())?;
    for book in 0..1000 {
        server.call("init", json!({ "bookId": format!("book-{book}"), "title": "渡河" })).await?;
    }
    drop(server);
    let (mut times, mut idle) = (Vec::new(), String::new());
    for book in 0..11 {
        let started = Instant::now();
        let server = Server::start(root.path())?;
        server.call("status", json!({ "bookId": format!("book-{book}") })).await?;
        times.push(started.elapsed());
        idle = server.memory("VmRSS:");
    }
    times.sort();
    println!("\n1000 books\nstart to first answer: {:.1?}\nidle memory after it: {idle}", times[5]);
    Ok(())
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    if std::env::args().any(|argument| argument == "import") {
        return importing::measure().await;
    }
    if std::env::args().any(|argument| argument == "pages") {
        return pages::measure().await;
    }
    let sizes: Vec<usize> = std::env::args().filter_map(|argument| argument.parse().ok()).collect();
    for chapters in if sizes.is_empty() { vec![100, 1000] } else { sizes } {
        measure(chapters).await?;
    }
    measure_lengths().await?;
    importing::measure().await?;
    pages::measure().await?;
    measure_start().await
}
