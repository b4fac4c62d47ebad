//! The `connect` verb: printing a client's configuration, or merging it into the client's file.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::service::server_program;
use super::{Context, Failure, Outcome, Result};
use crate::clients::{CODEX_VARIABLE, Client, NAME, PLACEHOLDER, Route};
use crate::library::Code;
use crate::store::accounts::{Grant, Role};
use crate::text::decode;

#[derive(clap::Args)]
pub struct Connect {
    #[arg(ignore_case = true)]
    client: Client,
    /// Have the client start the server itself, instead of connecting over HTTP
    #[arg(long, conflicts_with_all = ["url", "token"])]
    stdio: bool,
    /// The URL at which the client reaches the server [default: this machine]
    #[arg(long)]
    url: Option<String>,
    /// The token to use [default: a placeholder; with --write, a new writer token]
    #[arg(long)]
    token: Option<String>,
    /// Add it to the client's configuration file, after backing that file up
    #[arg(long)]
    write: bool,
}

impl Connect {
    pub fn run(self, context: &Context) -> Result<Outcome> {
        let client = self.client;
        if self.stdio && !client.can_run_programs() {
            return Err(Failure::usage(
                format!("{client} connects only over HTTP"),
                "Leave out --stdio.",
            ));
        }
        let file = self.write.then(|| self.file()).transpose()?;
        let existing = file.as_deref().map(read).transpose()?.flatten();
        // Try the merge first, so that no token is created if it would fail.
        merged(client, existing.as_deref(), &json!({}))?;

        let url = self.url(context)?;
        let token = self.token(context)?;
        let (route, mut notes) = if self.stdio {
            (self.stdio_route(context)?, Vec::new())
        } else {
            (Route::Http { url: &url, token: &token }, http_notes(client, &url, &token))
        };
        let entry = client.entry(&route);
        let snippet = match entry["url"].as_str().filter(|_| client == Client::ClaudeAi) {
            Some(url) => format!("Add a custom connector with this URL: {url}"),
            None => merged(client, None, &entry)?,
        };
        let backup = match &file {
            Some(file) => replace(file, &merged(client, existing.as_deref(), &entry)?)?,
            None => None,
        };
        let shown = |path: &Option<PathBuf>| path.as_ref().map(|path| path.display().to_string());
        notes.extend(shown(&backup).map(|backup| format!("The old file was saved as {backup}.")));
        let text = shown(&file).map_or_else(
            || snippet.clone(),
            |file| format!("Added {NAME} to {file}. Restart the client."),
        );
        // Notes go to standard error, so that the output can be piped into a file.
        if !context.json {
            for note in &notes {
                eprintln!("{note}");
            }
        }
        let json = json!({
            "config": { client.list_key(): { NAME: entry } },
            "text": snippet,
            "notes": notes,
            "file": shown(&file),
            "backup": shown(&backup),
        });
        Ok(Outcome::new(text, json))
    }

    /// The token to put in the configuration. With `--write` it creates one, as a placeholder would
    /// not work.
    fn token(&self, context: &Context) -> Result<String> {
        match &self.token {
            Some(token) => Ok(token.clone()),
            None if self.write && !self.stdio => {
                let (library, caller) = context.open_as_owner()?;
                let label = self.client.to_string();
                let grant = Grant::new(caller.tenant().clone(), Role::Writer, &label);
                Ok(library.accounts().create_token(&grant)?.token)
            }
            None => Ok(PLACEHOLDER.to_owned()),
        }
    }

    fn file(&self) -> Result<PathBuf> {
        let file = std::env::home_dir().and_then(|home| self.client.file(&home));
        let message = format!("{} has no file to write to", self.client);
        let hint = "Leave out --write, and paste it into the client's settings.";
        file.ok_or_else(|| Failure::usage(message, hint))
    }

    fn url(&self, context: &Context) -> Result<String> {
        let Some(url) = &self.url else { return Ok(format!("{}/mcp", context.server_url())) };
        if !(url.starts_with("http://") || url.starts_with("https://")) {
            return Err(Failure::usage(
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

/// What is left for the user to do.
fn http_notes(client: Client, url: &str, token: &str) -> Vec<String> {
    let mut notes = Vec::new();
    if token == PLACEHOLDER {
        notes.push("Replace TOKEN with a token from: webnovelctl token create".to_owned());
    }
    if client == Client::Codex {
        // Only a NUL cannot be quoted, and no argument has one.
        let token = shlex::try_quote(token).unwrap_or(PLACEHOLDER.into());
        notes.push(format!("Set this where Codex runs: export {CODEX_VARIABLE}={token}"));
    }
    if client == Client::ClaudeAi && !url.starts_with("https://") {
        let note = "Claude.ai calls from its own servers: give a public HTTPS address with --url.";
        notes.push(note.to_owned());
    }
    notes
}

fn unmergeable(cause: impl std::fmt::Display) -> Failure {
    let message = format!("the client's file was left alone, because it cannot be merged: {cause}");
    let hint = "Leave out --write, and paste the configuration in by hand.";
    Failure::new(Code::Conflict, message, hint)
}

/// `None` if the file is missing or blank.
fn read(file: &Path) -> Result<Option<String>> {
    let bytes = match fs::read(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        read => read?,
    };
    let text = decode(&bytes).ok_or_else(|| unmergeable("it is not text"))?;
    Ok((!text.trim().is_empty()).then_some(text))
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
    if let Some(backup) = &backup {
        fs::copy(&file, backup)?;
    }
    let mut new = tempfile::NamedTempFile::new_in(folder)?;
    new.write_all(text.as_bytes())?;
    new.as_file().sync_all()?;
    new.persist(&file).map_err(|error| error.error)?;
    Ok(backup)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chosen_token_is_one_word_of_the_command() {
        let notes = http_notes(Client::Codex, "http://a.test/mcp", "it's $mine; ok");
        let words = shlex::split(notes[0].split_once(": ").unwrap().1).unwrap();
        assert_eq!(words, ["export", "WEBNOVEL_CLIENT_TOKEN=it's $mine; ok"]);
    }
}
