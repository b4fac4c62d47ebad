//! Telling the author how to connect, and making the first tokens.

use std::io::{self, Write};
use std::net::SocketAddr;

use crate::http::local_url;
use crate::library::Library;
use crate::platform::instance::{first_tokens_file, first_tokens_note};
use crate::platform::permissions::create_private_file;
use crate::settings::Settings;
use crate::store::accounts::{self, FirstTokens};
use crate::story::TenantId;

const MIN_SAFE_TOKEN_LEN: usize = 16;

/// New tokens are printed only to a terminal. Other output may be a log, so they go to a private file.
pub fn greet(
    library: &Library,
    address: SocketAddr,
    settings: &Settings,
    on_terminal: bool,
) -> Result<(), accounts::Error> {
    let url = format!("{}/mcp", local_url(address));
    let file = first_tokens_file(library.root());
    let is_first = library.accounts().make_first_tokens(|tokens| {
        let text = first_tokens_text(&url, tokens);
        if on_terminal {
            return writeln!(io::stdout(), "{text}");
        }
        let mut file = create_private_file(&file)?;
        file.write_all(text.as_bytes())?;
        file.sync_all()
    })?;
    let mut notes = Vec::new();
    if !(is_first && on_terminal) {
        notes.push(how_to_connect(&url, "TOKEN"));
        notes.extend(first_tokens_note(library.root()));
    }
    notes.push(format!("See your books at {}/", local_url(address)));
    if address.ip().is_unspecified() {
        notes.push(
            "From another device, put this machine's LAN address in place of 127.0.0.1.".to_owned(),
        );
    }
    if settings.token.as_ref().is_some_and(|token| token.len() < MIN_SAFE_TOKEN_LEN) {
        tracing::warn!(
            "WEBNOVEL_TOKEN is short enough to guess; use at least {MIN_SAFE_TOKEN_LEN} random characters"
        );
    }
    // Standard output may be closed.
    let _ = writeln!(io::stdout(), "{}", notes.join("\n"));
    Ok(())
}

/// Says how to import each webnovel-mcp book in the library. It uses standard error, because
/// standard output may belong to a stdio client.
pub fn suggest_imports(library: &Library) {
    let quoted = |text: &str| shlex::try_quote(text).map_or_else(|_| text.to_owned(), Into::into);
    let root = library.root();
    for folder in library.foreign_books() {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let name = name.replace(|c: char| !c.is_alphanumeric() && c != '_', "-");
        let name: String = name.trim_start_matches('-').chars().take(50).collect();
        // A folder inside a tenant's folder already has the name that the imported book would take.
        let book = if folder.parent() == Some(root) { name } else { name + "-imported" };
        if !root.join(TenantId::default().as_str()).join(&book).exists() {
            let (root, folder) =
                (quoted(&root.to_string_lossy()), quoted(&folder.to_string_lossy()));
            let _ = writeln!(
                io::stderr(),
                "{folder} is a webnovel-mcp book. To import it, leaving it as it is:\n  webnovelctl --root {root} import {folder} --book {}",
                quoted(&book)
            );
        }
    }
}

fn first_tokens_text(url: &str, tokens: &FirstTokens) -> String {
    format!(
        "These two tokens are shown only once. Keep them.\n\n\
         Writer token, for your MCP client:  {writer}\n\
         Owner token, for you (it can force a commit):  {owner}\n\n{}",
        how_to_connect(url, &tokens.writer),
        writer = tokens.writer,
        owner = tokens.owner,
    )
}

fn how_to_connect(url: &str, token: &str) -> String {
    format!(
        "Connect an MCP client to {url}\n\n\
         Claude Code:\n  claude mcp add --transport http webnovel {url} --header \"Authorization: Bearer {token}\"\n\n\
         Clients configured in JSON:\n  \
         {{\"mcpServers\": {{\"webnovel\": {{\"url\": \"{url}\", \"headers\": {{\"Authorization\": \"Bearer {token}\"}}}}}}}}\n\n\
         Clients that take only a URL:\n  {url}/{token}\n"
    )
}
