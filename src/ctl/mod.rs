//! The `webnovelctl` program: the library from a shell, whether or not a server runs.

use std::io::{self, Read, Write};
use std::process::ExitCode;
use std::sync::Arc;

use clap::{Parser, Subcommand};
use serde_json::{Map, Value, json};

use crate::library::{Caller, Code, Library};
use crate::mcp::{Answer, Toolbox};
use crate::settings::{Flags, Settings};
use crate::text::decode;

/// Work on a webnoveld library. Exit status: 0 done, 1 refused or failed, 2 wrong usage.
#[derive(Parser)]
#[command(name = "webnovelctl", version)]
struct Arguments {
    #[command(subcommand)]
    verb: Verb,
    /// Print one JSON object
    #[arg(long, global = true)]
    json: bool,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Subcommand)]
enum Verb {
    /// List the books
    Books,
    /// Verify one book, or all
    Doctor { book: Option<String> },
    /// Call any tool, such as: call status '{"bookId": "night-passage"}'
    Call {
        tool: String,
        /// The arguments as a JSON object, or - to read it from standard input
        #[arg(value_name = "JSON")]
        arguments: Option<String>,
    },
}

/// A failure before any tool ran.
struct Failure {
    code: Code,
    message: String,
    hint: &'static str,
}

pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let (text, done) = match run(&arguments) {
        Ok(outcome) => outcome,
        Err(Failure { code, message, hint }) if arguments.json => (
            json!({ "error": { "code": code, "message": message, "hint": hint } }).to_string(),
            false,
        ),
        Err(Failure { message, hint, .. }) => {
            eprintln!("webnovelctl: {message}. {hint}");
            return ExitCode::FAILURE;
        }
    };
    // A reader such as `head` may have seen enough.
    let _ = writeln!(io::stdout(), "{text}");
    if done { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// What to print, and whether all went well.
fn run(arguments: &Arguments) -> Result<(String, bool), Failure> {
    let settings = Settings::load(&arguments.flags, &[]).map_err(|error| Failure {
        code: Code::InvalidArguments,
        message: error.to_string(),
        hint: "Correct the setting.",
    })?;
    let library = Library::open(&settings.root, None).map_err(|error| Failure {
        code: Code::Storage,
        message: format!("cannot open the library {}: {error}", settings.root.display()),
        hint: "Check --root or WEBNOVEL_ROOT.",
    })?;
    let toolbox = Toolbox::new(Arc::new(library), settings.presentation);
    let caller = Caller::local(arguments.flags.tenant.clone(), "ctl");
    let call = |tool: &str, mut given: Map<String, Value>| {
        given.extend(arguments.json.then(|| ("json".to_owned(), true.into())));
        toolbox.call(&caller, tool, given)
    };
    // A terminal scrolls, so nothing needs paging.
    let whole = |book: Option<&str>| {
        Map::from_iter([
            ("maxChars".to_owned(), i32::MAX.into()),
            ("bookId".to_owned(), book.into()),
        ])
    };
    let answer = match &arguments.verb {
        Verb::Books => call("books", whole(None)),
        Verb::Call { tool, arguments } => {
            call(tool, tool_arguments(arguments.as_deref(), settings.max_body)?)
        }
        Verb::Doctor { book: Some(book) } => call("doctor", whole(Some(book))),
        Verb::Doctor { book: None } => {
            let Ok(books) = toolbox.library().book_ids(&caller) else {
                return Ok((call("books", whole(None)).text, false));
            };
            let answers: Vec<_> = books
                .iter()
                .map(|id| (id.as_str(), call("doctor", whole(Some(id.as_str())))))
                .collect();
            return Ok(combined(&answers, arguments.json));
        }
    };
    let done = answer.is_good_news();
    Ok((answer.text, done))
}

/// The doctor's reports on every book, as one.
fn combined(answers: &[(&str, Answer)], as_json: bool) -> (String, bool) {
    let ok = answers.iter().all(|(_, answer)| answer.is_good_news());
    if !as_json {
        let reports: Vec<_> =
            answers.iter().map(|(book, answer)| format!("# {book}\n{}", answer.text)).collect();
        return (
            if reports.is_empty() {
                "There are no books to check.".to_owned()
            } else {
                reports.join("\n\n")
            },
            ok,
        );
    }
    let (mut books, mut problems) = (Vec::new(), Vec::new());
    for (book, answer) in answers {
        let report: Map<String, Value> = serde_json::from_str(&answer.text).unwrap_or_default();
        let listed = report
            .get("problems")
            .and_then(Value::as_array)
            .into_iter()
            .flatten()
            .chain(report.get("error"));
        problems.extend(listed.filter_map(Value::as_object).map(|problem| of_book(book, problem)));
        books.push(of_book(book, &report));
    }
    (json!({ "ok": ok, "problems": problems, "books": books }).to_string(), ok)
}

fn of_book(book: &str, fields: &Map<String, Value>) -> Value {
    Value::Object(
        std::iter::once(("bookId".to_owned(), book.into())).chain(fields.clone()).collect(),
    )
}

fn tool_arguments(given: Option<&str>, limit: usize) -> Result<Map<String, Value>, Failure> {
    let refused = |message, hint| Failure { code: Code::InvalidArguments, message, hint };
    let text = match given {
        None => return Ok(Map::new()),
        Some("-") => {
            let mut bytes = Vec::new();
            let read = io::stdin().take(limit as u64 + 1).read_to_end(&mut bytes);
            read.map_err(|error| {
                refused(format!("cannot read standard input: {error}"), "Pipe a file into it.")
            })?;
            if bytes.len() > limit {
                let message = format!("the arguments are larger than {limit} bytes");
                return Err(Failure {
                    code: Code::Limit,
                    message,
                    hint: "Send a long chapter in parts, with append.",
                });
            }
            decode(&bytes).ok_or_else(|| {
                refused("the arguments are not text".to_owned(), "Save them as UTF-8.")
            })?
        }
        Some(text) => text.to_owned(),
    };
    serde_json::from_str(&text).map_err(|error| {
        refused(
            format!("the arguments are not a JSON object: {error}"),
            r#"Write them as '{"name": "value"}'."#,
        )
    })
}
