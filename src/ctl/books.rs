//! The verbs that work on books.

use std::io::{self, Read};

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
        let (toolbox, caller) = context.tools()?;
        Ok(Self { toolbox, caller, json: context.json })
    }

    fn call(&self, tool: &str, mut arguments: Map<String, Value>) -> Outcome {
        arguments.extend(self.json.then(|| ("json".to_owned(), true.into())));
        self.toolbox.call(&self.caller, tool, arguments, None).into()
    }

    /// A terminal scrolls, so nothing needs paging.
    fn call_unpaged(&self, tool: &str, book: Option<&str>) -> Outcome {
        self.call(tool, object(json!({ "maxChars": i32::MAX, "bookId": book })))
    }
}

fn object(value: Value) -> Map<String, Value> {
    serde_json::from_value(value).unwrap_or_default()
}

pub fn list(context: &Context) -> Result<Outcome> {
    Ok(Tools::open(context)?.call_unpaged("books", None))
}

pub fn call(context: &Context, tool: &str, arguments: Option<&str>) -> Result<Outcome> {
    Ok(Tools::open(context)?.call(tool, tool_arguments(arguments, context.settings.max_body)?))
}

pub fn doctor(context: &Context, book: Option<&str>) -> Result<Outcome> {
    let tools = Tools::open(context)?;
    if book.is_some() {
        return Ok(tools.call_unpaged("doctor", book));
    }
    let mut ok = true;
    let (mut texts, mut books, mut problems) = (Vec::new(), Vec::new(), Vec::new());
    for id in tools.toolbox.library().engine.book_ids(&tools.caller)? {
        let outcome = tools.call_unpaged("doctor", Some(id.as_str()));
        let with_book_id = |fields: &Map<String, Value>| {
            Map::from_iter([("bookId".to_owned(), json!(id))].into_iter().chain(fields.clone()))
        };
        let report: Map<String, Value> = serde_json::from_str(&outcome.json).unwrap_or_default();
        let listed = report.get("problems").and_then(Value::as_array);
        let listed = listed.into_iter().flatten().chain(report.get("error"));
        problems.extend(listed.filter_map(Value::as_object).map(with_book_id));
        books.push(with_book_id(&report));
        texts.push(format!("# {id}\n{}", outcome.text));
        ok &= outcome.succeeded;
    }
    let text = if texts.is_empty() {
        "There are no books to check.".to_owned()
    } else {
        texts.join("\n\n")
    };
    Ok(Outcome::new(text, json!({ "ok": ok, "problems": problems, "books": books }))
        .succeeding_if(ok))
}

pub fn repair(context: &Context, book: &str) -> Result<Outcome> {
    let arguments = json!({ "bookId": book, "action": "repair", "confirm": true });
    Ok(Tools::open(context)?.call("doctor", object(arguments)))
}

/// A book that is refused does not stop the others.
pub fn clean(context: &Context, books: &[String], force: bool) -> Result<Outcome> {
    let (library, caller) = context.open_as_owner()?;
    let (mut lines, mut removed, mut refused) = (Vec::new(), Vec::new(), Vec::new());
    for book in books {
        let trashed = parse_book_id(book).and_then(|id| library.remove_book(&caller, &id, force));
        match trashed.map_err(Failure::from) {
            Ok(path) => {
                let path = path.to_string_lossy();
                lines.push(format!("Moved {book} to {path}. Move it back to restore it."));
                removed.push(json!({ "bookId": book, "trash": path }));
            }
            Err(failure) => {
                lines.push(format!("Kept {book}: {} {}", failure.message, failure.hint));
                refused.push(json!({ "bookId": book, "error": failure }));
            }
        }
    }
    Ok(Outcome::new(lines.join("\n"), json!({ "removed": removed, "refused": refused }))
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
                let hint = "Send a long chapter in parts, with append.";
                return Err(Failure::new(Code::Limit, message, hint));
            }
            decode(&bytes).ok_or_else(|| {
                Failure::usage("the arguments are not text", "Save them as UTF-8.")
            })?
        }
        Some(text) => text.to_owned(),
    };
    serde_json::from_str(&text).map_err(|error| {
        let message = format!("the arguments are not a JSON object: {error}");
        Failure::usage(message, r#"Write them as '{"name": "value"}'."#)
    })
}
