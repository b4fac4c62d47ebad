//! The `connect` verb: printing a client's configuration, or merging it into the client's file.

use std::fs;
use std::io::{ErrorKind, Write};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::service::server_program;
use super::{Context, Failure, Outcome, Result};
use crate::accounts::{Grant, Role};
use crate::clients::{CODEX_VARIABLE, Client, NAME, PLACEHOLDER, Route};
use crate::instance::{Instance, local_url};
use crate::library::Code;
use crate::text::decode;

#[derive(clap::Args)]
pub struct Connect {
    #[arg(ignore_case = true)]
    client: Client,
    /// Have the client run the server itself, and not use HTTP
    #[arg(long, conflicts_with_all = ["url", "token"])]
    stdio: bool,
    /// The server as the client reaches it [default: on this machine]
    #[arg(long)]
    url: Option<String>,
    /// [default: a placeholder; with --write, a new writer token]
    #[arg(long)]
    token: Option<String>,
    /// Merge it into the client's own file, after a backup
    #[arg(long)]
    write: bool,
}

impl Connect {
    pub fn run(self, context: &Context) -> Result<Outcome> {
        let client = self.client;
        if self.stdio && !client.can_run_programs() {
            return Err(Failure::new(
                Code::InvalidArguments,
                format!("{client} connects only over HTTP"),
                "Leave out --stdio.",
            ));
        }
        let file = self.write.then(|| self.file()).transpose()?;
        let existing = file.as_deref().map(read).transpose()?.flatten();
        // Tried before a token is made, so that a file that cannot be merged costs nothing.
        merged(client, existing.as_deref(), &json!({}))?;

        let (url, mut notes) = (self.url(context)?, Vec::new());
        let token = match &self.token {
            None if self.write && !self.stdio => {
                let (library, caller) = context.session()?;
                library
                    .accounts()
                    .create_token(&Grant::new(
                        caller.tenant().clone(),
                        Role::Writer,
                        &client.to_string(),
                    ))?
                    .token
            }
            token => token.clone().unwrap_or_else(|| PLACEHOLDER.to_owned()),
        };
        let route = if self.stdio {
            self.stdio_route(context)?
        } else {
            Route::Http { url: &url, token: &token }
        };
        if !self.stdio {
            notes.extend(
                (token == PLACEHOLDER)
                    .then(|| "Put a token in place of TOKEN: webnovelctl token create".to_owned()),
            );
            notes
                .extend((client == Client::Codex).then(|| {
                    format!("Set this where Codex runs: export {CODEX_VARIABLE}={token}")
                }));
            let is_private = client == Client::ClaudeAi && !url.starts_with("https://");
            notes.extend(is_private.then(|| {
                "Claude.ai calls from its own servers: give a public HTTPS address with --url."
                    .to_owned()
            }));
        }
        let entry = client.entry(&route);
        let snippet = match entry["url"].as_str().filter(|_| client == Client::ClaudeAi) {
            Some(url) => format!("Add a custom connector with this URL: {url}"),
            None => merged(client, None, &entry)?,
        };
        let backup = file
            .as_deref()
            .map(|file| replace(file, &merged(client, existing.as_deref(), &entry)?))
            .transpose()?
            .flatten();
        let shown = |path: &Option<PathBuf>| path.as_ref().map(|path| path.display().to_string());
        notes.extend(shown(&backup).map(|backup| format!("The file as it was is {backup}.")));
        let text = shown(&file).map_or_else(
            || snippet.clone(),
            |file| format!("Added {NAME} to {file}. Restart the client."),
        );
        // Notes go apart, so that the output can be piped into a file.
        notes.iter().filter(|_| !context.json).for_each(|note| eprintln!("{note}"));
        let config = json!({ client.list_key(): { NAME: entry } });
        Ok(Outcome::done(
            text,
            json!({ "config": config, "text": snippet, "notes": notes, "file": shown(&file), "backup": shown(&backup) }),
        ))
    }

    fn file(&self) -> Result<PathBuf> {
        let file = std::env::home_dir().and_then(|home| self.client.file(&home));
        let message = format!("{} has no file to write to", self.client);
        file.ok_or_else(|| {
            Failure::new(
                Code::InvalidArguments,
                message,
                "Leave out --write, and paste it into the client's settings.",
            )
        })
    }

    fn url(&self, context: &Context) -> Result<String> {
        let Some(url) = &self.url else {
            let configured = SocketAddr::new(context.settings.bind, context.settings.port);
            let running = Instance::find(&context.settings.root).ok().flatten();
            return Ok(format!(
                "{}/mcp",
                local_url(running.map_or(configured, |instance| instance.address))
            ));
        };
        if !(url.starts_with("http://") || url.starts_with("https://")) {
            return Err(Failure::new(
                Code::InvalidArguments,
                "--url is not a URL",
                "Write it like http://192.168.1.20:8400.",
            ));
        }
        Ok(format!("{}/mcp", url.trim_end_matches('/').trim_end_matches("/mcp")))
    }

    /// Paths are absolute, because a client starts the program in a folder of its own choosing.
    fn stdio_route(&self, context: &Context) -> Result<Route<'static>> {
        let absolute =
            |path: &Path| Ok::<_, Failure>(std::path::absolute(path)?.display().to_string());
        let options = [
            ("--root", Some(absolute(&context.settings.root)?)),
            ("--config", context.settings.file.as_deref().map(absolute).transpose()?),
            ("--tenant", context.flags.tenant.as_ref().map(ToString::to_string)),
            ("--reply-bytes", self.client.reply_bytes().map(|bytes| bytes.to_string())),
        ];
        let options = options
            .into_iter()
            .filter_map(|(flag, value)| Some([flag.to_owned(), value?]))
            .flatten();
        Ok(Route::Stdio {
            command: absolute(&server_program()?)?,
            arguments: ["--stdio".to_owned()].into_iter().chain(options).collect(),
        })
    }
}

fn unmergeable(cause: impl std::fmt::Display) -> Failure {
    let message = format!("the client's file was left alone, because it cannot be merged: {cause}");
    Failure::new(
        Code::Conflict,
        message,
        "Leave out --write, and paste the configuration in by hand.",
    )
}

/// `None` if the file is missing or blank.
fn read(file: &Path) -> Result<Option<String>> {
    match fs::read(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        bytes => Ok(Some(decode(&bytes?).ok_or_else(|| unmergeable("it is not text"))?)
            .filter(|text| !text.trim().is_empty())),
    }
}

/// The client's file with `entry` as this server's, and all else as it was.
fn merged(client: Client, existing: Option<&str>, entry: &Value) -> Result<String> {
    client.merged(existing, entry).map_err(unmergeable)
}

/// Replaces the file whole, readable only by its user. Returns where the old one was copied to.
fn replace(file: &Path, text: &str) -> Result<Option<PathBuf>> {
    // The file may be a link into a folder of dotfiles.
    let file = file.canonicalize().unwrap_or_else(|_| file.to_owned());
    let folder = file.parent().unwrap_or(&file);
    fs::create_dir_all(folder)?;
    let backup = file.exists().then(|| {
        file.with_added_extension(format!("{}.bak", jiff::Timestamp::now().as_millisecond()))
    });
    backup.as_ref().map(|backup| fs::copy(&file, backup)).transpose()?;
    let mut new = tempfile::NamedTempFile::new_in(folder)?;
    new.write_all(text.as_bytes())?;
    new.as_file().sync_all()?;
    new.persist(&file).map_err(|error| error.error)?;
    Ok(backup)
}
