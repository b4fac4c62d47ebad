//! The verbs that work on books.

use std::io::{self, Read};
use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::{Context, Failure, Outcome, Result};
use crate::library::{Caller, Code, parse_book_id};
use crate::mcp::Toolbox;
use crate::text::decode;

struct Tools {
    toolbox: Toolbox,
    caller: Caller,
    json: bool,
}

impl Tools {
    fn open(context: &Context) -> Result<Self> {
        let (library, caller) = context.session()?;
        let library = library.embedding(context.settings.embed.clone());
        Ok(Self {
            toolbox: Toolbox::new(Arc::new(library), context.settings.presentation.clone())
                .searching(context.settings.search.clone()),
            caller,
            json: context.json,
        })
    }

    fn call(&self, tool: &str, mut arguments: Map<String, Value>) -> Outcome {
        arguments.extend(self.json.then(|| ("json".to_owned(), true.into())));
        self.toolbox.call(&self.caller, tool, arguments, None).into()
    }

    /// A terminal scrolls, so nothing needs paging.
    fn call_whole(&self, tool: &str, book: Option<&str>) -> Outcome {
        self.call(
            tool,
            Map::from_iter([
                ("maxChars".to_owned(), i32::MAX.into()),
                ("bookId".to_owned(), book.into()),
            ]),
        )
    }
}

pub fn list(context: &Context) -> Result<Outcome> {
    Ok(Tools::open(context)?.call_whole("books", None))
}

pub fn call(context: &Context, tool: &str, arguments: Option<&str>) -> Result<Outcome> {
    Ok(Tools::open(context)?.call(tool, tool_arguments(arguments, context.settings.max_body)?))
}

pub fn doctor(context: &Context, book: Option<&str>) -> Result<Outcome> {
    let tools = Tools::open(context)?;
    if book.is_some() {
        return Ok(tools.call_whole("doctor", book));
    }
    let (mut ok, mut texts, mut books, mut problems) = (true, Vec::new(), Vec::new(), Vec::new());
    for id in tools.toolbox.library().engine.book_ids(&tools.caller)? {
        let outcome = tools.call_whole("doctor", Some(id.as_str()));
        let of_book = |fields: &Map<String, Value>| {
            Map::from_iter([("bookId".to_owned(), json!(id))].into_iter().chain(fields.clone()))
        };
        let report: Map<String, Value> = serde_json::from_str(&outcome.json).unwrap_or_default();
        let listed = report
            .get("problems")
            .and_then(Value::as_array)
            .into_iter()
            .flatten()
            .chain(report.get("error"));
        problems.extend(listed.filter_map(Value::as_object).map(of_book));
        books.push(of_book(&report));
        texts.push(format!("# {id}\n{}", outcome.text));
        ok &= outcome.succeeded;
    }
    let text = if texts.is_empty() {
        "There are no books to check.".to_owned()
    } else {
        texts.join("\n\n")
    };
    Ok(Outcome::done(text, json!({ "ok": ok, "problems": problems, "books": books }))
        .succeeding_if(ok))
}

pub fn repair(context: &Context, book: &str) -> Result<Outcome> {
    let arguments =
        [("bookId", book.into()), ("action", "repair".into()), ("confirm", true.into())];
    let arguments = arguments.into_iter().map(|(name, value)| (name.to_owned(), value));
    Ok(Tools::open(context)?.call("doctor", arguments.collect()))
}

/// A book that is refused does not stop the others.
pub fn clean(context: &Context, books: &[String], force: bool) -> Result<Outcome> {
    let (library, caller) = context.session()?;
    let (mut lines, mut removed, mut refused) = (Vec::new(), Vec::new(), Vec::new());
    for book in books {
        match parse_book_id(book)
            .and_then(|id| library.remove_book(&caller, &id, force))
            .map_err(Failure::from)
        {
            Ok(path) => {
                lines.push(format!(
                    "Moved {book} to {}. Move it back to restore it.",
                    path.display()
                ));
                removed.push(json!({ "bookId": book, "trash": path.to_string_lossy() }));
            }
            Err(failure) => {
                lines.push(format!("Kept {book}: {} {}", failure.message, failure.hint));
                refused.push(json!({ "bookId": book, "error": failure }));
            }
        }
    }
    Ok(Outcome::done(lines.join("\n"), json!({ "removed": removed, "refused": refused }))
        .succeeding_if(refused.is_empty()))
}

fn tool_arguments(given: Option<&str>, limit: usize) -> Result<Map<String, Value>> {
    let text = match given {
        None => return Ok(Map::new()),
        Some("-") => {
            let mut bytes = Vec::new();
            io::stdin().take(limit as u64 + 1).read_to_end(&mut bytes)?;
            if bytes.len() > limit {
                let message = format!("the arguments are larger than {limit} bytes");
                return Err(Failure::new(
                    Code::Limit,
                    message,
                    "Send a long chapter in parts, with append.",
                ));
            }
            decode(&bytes).ok_or_else(|| {
                Failure::new(
                    Code::InvalidArguments,
                    "the arguments are not text",
                    "Save them as UTF-8.",
                )
            })?
        }
        Some(text) => text.to_owned(),
    };
    serde_json::from_str(&text).map_err(|error| {
        let message = format!("the arguments are not a JSON object: {error}");
        Failure::new(Code::InvalidArguments, message, r#"Write them as '{"name": "value"}'."#)
    })
}
