//! A small sample book, made by the calls that a model would make.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{Context, Failure, Outcome, Result};
use crate::library::{Caller, Code, parse_book_id};
use crate::mcp::Toolbox;
use crate::platform::instance::Instance;
use crate::story::BookId;

#[derive(clap::Args)]
pub struct Demo {
    /// The book's language; each language has a different story
    #[arg(long, value_enum, default_value = "zh", ignore_case = true)]
    language: Story,
    /// The new book's id [default: demo, or demo-en in English]
    #[arg(long)]
    book: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Story {
    #[value(alias = "zh-hans")]
    Zh,
    En,
}

#[derive(Deserialize)]
struct Script {
    call: Vec<Call>,
}

#[derive(Deserialize)]
struct Call {
    tool: String,
    arguments: Map<String, Value>,
}

impl Demo {
    pub fn run(self, context: &Context) -> Result<Outcome> {
        let (default_id, script) = match self.language {
            Story::Zh => ("demo", include_str!("zh.toml")),
            Story::En => ("demo-en", include_str!("en.toml")),
        };
        let id = parse_book_id(self.book.as_deref().unwrap_or(default_id))?;
        let (toolbox, caller) = context.tools()?;
        let library = toolbox.library();
        let is_new = !library.engine.book_ids(&caller)?.contains(&id);
        let server = Instance::find(library.root())?;
        if is_new {
            play(script, &toolbox, &caller, &id).map_err(|why| {
                let hint = format!("Remove what was made with: webnovelctl clean --force {id}");
                Failure::new(Code::Internal, why, hint)
            })?;
        }
        let url = format!("{}/", context.server_url());
        let made = if is_new {
            format!("Made the sample book {id}.")
        } else {
            format!(
                "The book {id} already exists, and was not changed. Choose another id with --book."
            )
        };
        let start = if server.is_some() { "Open" } else { "Start the server, then open" };
        Ok(Outcome::new(
            format!("{made}\n{start} {url} and sign in with a token."),
            json!({ "bookId": id, "created": is_new, "url": url }),
        ))
    }
}

/// Stops at the first call that is refused, and returns its answer.
fn play(
    script: &str,
    toolbox: &Toolbox,
    caller: &Caller,
    book: &BookId,
) -> std::result::Result<(), String> {
    let script: Script = toml::from_str(script).map_err(|error| error.to_string())?;
    for Call { tool, mut arguments } in script.call {
        arguments.insert("bookId".to_owned(), json!(book));
        let answer = toolbox.call(caller, &tool, arguments, None);
        if answer.error.is_some() {
            return Err(answer.text);
        }
    }
    Ok(())
}
