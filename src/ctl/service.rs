//! Starting, stopping and watching the server.

use std::fs::{self, OpenOptions};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::json;

use super::check::{Health, health};
use super::supervisor::{Supervisor, tail};
use super::{Context, Failure, Outcome, Result};
use crate::http::local_url;
use crate::library::Code;
use crate::platform::instance::{Instance, first_tokens_note, log_file};
use crate::platform::process;

/// A phone can take 45 seconds to start anything.
const START_TIMEOUT: Duration = Duration::from_secs(60);
const STOP_TIMEOUT: Duration = Duration::from_secs(25);
const POLL: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
pub struct Logs {
    /// How many lines to show
    #[arg(short = 'n', long, default_value_t = 50)]
    lines: u32,
    /// Keep printing new lines
    #[arg(short, long, conflicts_with_all = ["calls", "json"])]
    follow: bool,
    /// Show the tool calls of --tenant instead, from every transport
    #[arg(long)]
    calls: bool,
}

/// The server program, which is installed beside this one.
pub fn server_program() -> Result<PathBuf> {
    Ok(std::env::current_exe()?.with_file_name("webnoveld"))
}

pub fn status(context: &Context) -> Result<Outcome> {
    let instance = Instance::find(&context.settings.root)?;
    let supervisor = Supervisor::of(&context.settings.root);
    Ok(describe(supervisor.as_ref(), instance, instance.and_then(health_of)))
}

fn health_of(instance: Instance) -> Option<Health> {
    health(&local_url(instance.address), Duration::from_secs(3)).ok()
}

fn describe(
    supervisor: Option<&Supervisor>,
    instance: Option<Instance>,
    health: Option<Health>,
) -> Outcome {
    let manager = supervisor.map_or("webnovelctl", Supervisor::name);
    let url = instance.map(|instance| format!("{}/mcp", local_url(instance.address)));
    let is_healthy = health.as_ref().is_some_and(|health| health.status == "ok");
    let text = match (instance.zip(url.as_ref()), &health) {
        (None, _) => "webnoveld is not running. Start it with: webnovelctl start".to_owned(),
        (Some((instance, url)), None) => {
            format!("webnoveld (pid {}) does not answer at {url}.", instance.pid)
        }
        (Some((instance, url)), Some(health)) => {
            let trouble = if is_healthy { "" } else { " It cannot write its library." };
            format!(
                "webnoveld {} is at {url}: pid {}, up {} s, managed by {manager}.{trouble}",
                health.version, instance.pid, health.uptime_sec
            )
        }
    };
    let json = json!({
        "running": instance.is_some(),
        "healthy": is_healthy,
        "pid": instance.map(|instance| instance.pid),
        "url": url,
        "version": health.as_ref().map(|health| &health.version),
        "uptimeSec": health.as_ref().map(|health| health.uptime_sec),
        "manager": manager,
    });
    Outcome::new(text, json).succeeding_if(is_healthy)
}

pub fn start(context: &Context) -> Result<Outcome> {
    let root = &context.settings.root;
    let supervisor = Supervisor::of(root);
    let is_running = Instance::find(root)?.is_some();
    let mut child = match &supervisor {
        _ if is_running => None,
        Some(supervisor) => {
            supervisor.start()?;
            None
        }
        None => Some(spawn(context)?),
    };
    let deadline = Instant::now() + START_TIMEOUT;
    while Instant::now() < deadline {
        let instance = Instance::find(root)?;
        if let Some(health) = instance.and_then(health_of) {
            let mut outcome = describe(supervisor.as_ref(), instance, Some(health));
            outcome.text.extend(first_tokens_note(root).map(|note| format!("\n{note}")));
            return Ok(outcome);
        }
        if let Some(child) = &mut child
            && child.try_wait()?.is_some()
        {
            let log = fs::read_to_string(log_file(root)).unwrap_or_default();
            let message =
                format!("the server stopped at once: {}", log.lines().last().unwrap_or_default());
            return Err(Failure::new(Code::Internal, message, "See webnovelctl logs."));
        }
        sleep(POLL);
    }
    let message = "the server did not answer /health within a minute";
    Err(Failure::new(Code::Busy, message, "See webnovelctl logs."))
}

fn spawn(context: &Context) -> Result<Child> {
    let root = context.library()?.root().to_owned();
    let log = OpenOptions::new().append(true).create(true).open(log_file(&root))?;
    let mut command = Command::new(server_program()?);
    command.arg("--log-to-library").arg("--root").arg(&root);
    if let Some(file) = &context.settings.file {
        command.arg("--config").arg(file);
    }
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(log);
    process::spawn_detached(&mut command).map_err(|error| {
        let message = format!("cannot run webnoveld: {error}");
        Failure::new(Code::NotFound, message, "Install it beside webnovelctl.")
    })
}

pub fn stop(context: &Context) -> Result<Outcome> {
    let root = &context.settings.root;
    let was_running = Instance::find(root)?.is_some();
    if let Some(supervisor) = Supervisor::of(root) {
        supervisor.stop()?;
    }
    // Every write is atomic, so a server that will not stop can be killed.
    for force in [false, true] {
        let Some(instance) = Instance::find(root)? else { break };
        process::terminate(instance.pid, force)?;
        let deadline = Instant::now() + STOP_TIMEOUT;
        while Instance::find(root)? == Some(instance) && Instant::now() < deadline {
            sleep(POLL);
        }
    }
    if let Some(instance) = Instance::find(root)? {
        let message = format!("the server is still running, as pid {}", instance.pid);
        return Err(Failure::new(Code::Busy, message, "Stop whatever starts it again."));
    }
    let text = if was_running { "Stopped webnoveld." } else { "webnoveld was not running." };
    Ok(Outcome::new(text, json!({ "running": false, "stopped": was_running })))
}

impl Logs {
    pub fn run(self, context: &Context) -> Result<Outcome> {
        if self.calls {
            let (library, caller) = context.open_as_owner()?;
            let calls = library.calls().latest(caller.tenant(), None, self.lines)?;
            let lines = calls.iter().map(|call| {
                let book = call.book.as_deref().unwrap_or("-");
                let millis = f64::from(call.micros) / 1000.0;
                format!(
                    "{:.0}  {}  {}  {book}  {}  {millis:.1} ms\n",
                    call.at, call.token, call.tool, call.outcome
                )
            });
            return Ok(Outcome::new(lines.collect::<String>(), json!({ "calls": calls })));
        }
        let file = log_file(&context.settings.root);
        let mut command = match Supervisor::of(&context.settings.root) {
            Some(supervisor) => supervisor.log_command(self.lines, self.follow),
            None if file.exists() => tail(&file, self.lines, self.follow),
            None => {
                let text = "There is no log: a server started by hand logs to its terminal.";
                return Ok(Outcome::new(text, json!({ "lines": [] })));
            }
        };
        if self.follow {
            return Err(process::exec(&mut command).into());
        }
        let output = command.stderr(Stdio::inherit()).output()?;
        let text = String::from_utf8_lossy(&output.stdout);
        Ok(Outcome::new(&text, json!({ "lines": text.lines().collect::<Vec<_>>() }))
            .succeeding_if(output.status.success()))
    }
}
