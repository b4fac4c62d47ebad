//! The `webnovelctl` program: the library and its server, from a shell.

mod accounts;
mod backup;
mod books;
mod check;
mod connect;
mod demo;
mod outcome;
mod service;
mod skills;
mod supervisor;
mod transfer;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{CommandFactory, Parser, Subcommand};

use crate::http::local_url;
use crate::library::{Caller, Code, Library};
use crate::mcp::Toolbox;
use crate::platform::instance::Instance;
use crate::platform::{permissions, process};
use crate::settings::{Flags, Settings};
use outcome::{Failure, Outcome, Result};

/// Manage a webnoveld library and its server. The exit status is 0 on success, 1 on failure and 2
/// for wrong usage.
#[derive(Parser)]
#[command(name = "webnovelctl", version)]
struct Arguments {
    #[command(subcommand)]
    verb: Verb,
    /// Print the result as one JSON object
    #[arg(long, global = true)]
    json: bool,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Subcommand)]
enum Verb {
    /// Show whether the server is running; the exit status is 1 if it does not answer
    Status,
    /// Start the server, and wait until it answers
    Start,
    /// Stop the server
    Stop,
    /// Stop and start the server, and wait until it answers
    Restart,
    /// Show the end of the server's log
    Logs(service::Logs),
    /// List the books
    Books,
    /// Move books to the trash
    Clean {
        /// Move them even if they have chapters or drafts
        #[arg(long)]
        force: bool,
        #[arg(required = true)]
        books: Vec<String>,
    },
    /// Verify one book, or all of the tenant's books
    Doctor {
        book: Option<String>,
        /// Repair the book's damaged history, and keep a copy of the damaged files
        #[arg(long, requires = "book")]
        repair: bool,
    },
    /// Call any tool, such as: call status '{"bookId": "night-passage"}'
    Call {
        tool: String,
        /// The arguments as a JSON object, or - to read it from standard input
        #[arg(value_name = "JSON")]
        arguments: Option<String>,
    },
    /// Import a manuscript, or a project from another tool
    Import(transfer::Import),
    /// Export a book, or some of its chapters, as TXT, Markdown, JSON, EPUB or DOCX
    Export(transfer::Export),
    /// Create a small sample book to look at in the dashboard
    Demo(demo::Demo),
    /// Add, list or remove tenants
    #[command(subcommand)]
    Tenant(accounts::TenantVerb),
    /// Create, list or revoke tokens
    #[command(subcommand)]
    Token(accounts::TokenVerb),
    /// Test a running server by connecting as a client
    Check(check::Check),
    /// Print the configuration for an MCP client
    Connect(connect::Connect),
    /// Write SKILL.md files, an AGENTS.md snippet and a text to paste into any client
    Skills(skills::Skills),
    /// Back up all tenants' books and the accounts into one archive
    Backup(backup::Backup),
    /// Verify an archive, and restore the books and tokens that the library lacks
    Restore { path: PathBuf },
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
}

/// What every verb is given.
struct Context {
    flags: Flags,
    settings: Settings,
    json: bool,
}

pub fn main() -> ExitCode {
    // If this fails, only the handling of `ulimit -f` is lost.
    let _ = process::survive_file_size_limit();
    let Arguments { verb, json, flags } = Arguments::parse();
    let settings =
        Settings::load(&flags, &[]).map_err(|error| Failure::usage(error, "Correct the setting."));
    let outcome = settings.and_then(|settings| run(verb, &Context { flags, settings, json }));
    outcome::report(outcome, json)
}

fn run(verb: Verb, context: &Context) -> Result<Outcome> {
    match verb {
        Verb::Status => service::status(context),
        Verb::Start => service::start(context),
        Verb::Stop => service::stop(context),
        Verb::Restart => service::stop(context).and_then(|_| service::start(context)),
        Verb::Logs(logs) => logs.run(context),
        Verb::Books => books::list(context),
        Verb::Clean { force, books } => books::clean(context, &books, force),
        Verb::Doctor { book: Some(book), repair: true } => books::repair(context, &book),
        Verb::Doctor { book, .. } => books::doctor(context, book.as_deref()),
        Verb::Call { tool, arguments } => books::call(context, &tool, arguments.as_deref()),
        Verb::Import(import) => import.run(context),
        Verb::Export(export) => export.run(context),
        Verb::Demo(demo) => demo.run(context),
        Verb::Tenant(verb) => verb.run(context),
        Verb::Token(verb) => verb.run(context),
        Verb::Check(check) => check.run(context),
        Verb::Connect(connect) => connect.run(context),
        Verb::Skills(skills) => skills.run(context),
        Verb::Backup(backup) => backup.run(context),
        Verb::Restore { path } => backup::restore(context, &path),
        Verb::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "webnovelctl", &mut script);
            let script = String::from_utf8_lossy(&script);
            Ok(Outcome::new(&script, serde_json::json!({ "script": script })))
        }
    }
}

impl Context {
    fn library(&self) -> Result<Library> {
        self.check_user()?;
        if !self.settings.root.exists() {
            let root = self.settings.root.display();
            eprintln!("webnovelctl: starting a new library in {root}; --root names another");
        }
        Library::open(&self.settings.root, None).map_err(|error| {
            let message =
                format!("cannot open the library {}: {error}", self.settings.root.display());
            Failure::new(Code::Storage, message, "Check --root or WEBNOVEL_ROOT.")
        })
    }

    /// The library, and the owner of `--tenant`.
    fn open_as_owner(&self) -> Result<(Library, Caller)> {
        let library = self.library()?;
        let caller = library.local_caller(self.flags.tenant(), "ctl")?;
        Ok((library, caller))
    }

    /// The tools, and the owner of `--tenant`.
    fn tools(&self) -> Result<(Toolbox, Caller)> {
        let (library, caller) = self.open_as_owner()?;
        let library = Arc::new(library.with_embeddings(self.settings.embed.clone()));
        let toolbox = Toolbox::new(library, self.settings.presentation.clone());
        Ok((toolbox.searching(self.settings.search.clone()), caller))
    }

    /// The URL of the running server, or else the one that the settings would give it.
    fn server_url(&self) -> String {
        let running = Instance::find(&self.settings.root).ok().flatten();
        let configured = (self.settings.bind, self.settings.port).into();
        local_url(running.map_or(configured, |instance| instance.address))
    }

    /// Refuses to run as root in another user's library: the server could not open the new files.
    fn check_user(&self) -> Result<()> {
        let folder = match std::fs::metadata(self.settings.root.join(Library::PRIVATE)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                std::fs::metadata(&self.settings.root)
            }
            found => found,
        };
        let Some(owner) = folder.ok().as_ref().and_then(permissions::other_owner_if_root) else {
            return Ok(());
        };
        let hint = format!("Run it as that user: sudo -u '#{owner}' webnovelctl …");
        Err(Failure::new(Code::Forbidden, "the library belongs to another user", hint))
    }
}
