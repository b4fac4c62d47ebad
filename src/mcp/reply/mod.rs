//! What a tool returns, in both of its forms: Markdown and JSON.

mod answer;
mod impact;
mod paging;
mod redact;

pub use answer::{Answer, in_english};

use std::fmt::Display;

use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::features::brief::{Segment, Text};
use crate::features::documents::Target;
use crate::features::query::Row;

#[derive(Default)]
pub struct Reply {
    /// The lines that Markdown starts with.
    head: Vec<String>,
    /// The fields of the JSON form.
    fields: Map<String, Value>,
    /// The parts of a brief. They already fit the budget, so they are not paged.
    segments: Vec<Segment>,
    body: Body,
    /// Markdown that comes after the page, and on top of the usual budget.
    appendix: String,
    /// The call succeeded, but it found something wrong with the book.
    has_problems: bool,
}

/// The part of a reply that can be long, and so is paged.
#[derive(Default)]
enum Body {
    #[default]
    None,
    Rows(&'static str, Vec<Row>),
    Text(Text),
    /// Text for the Markdown form only. The JSON form has the same in its fields.
    Markdown(String),
}

impl Reply {
    /// `fields` must come out as a JSON object.
    pub fn new(fields: impl Serialize) -> Self {
        let fields = if let Value::Object(fields) = json!(fields) { fields } else { Map::new() };
        Self { fields, ..Self::default() }
    }

    pub fn line(self, line: String) -> Self {
        self.lines([line])
    }

    pub fn lines(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        self.head.extend(lines);
        self
    }

    /// Adds the items as a bulleted list.
    pub fn bullets(self, items: impl IntoIterator<Item = impl Display>) -> Self {
        self.lines(items.into_iter().map(|item| format!("- {item}")))
    }

    pub fn rows(self, key: &'static str, rows: impl IntoIterator<Item = Row>) -> Self {
        Self { body: Body::Rows(key, rows.into_iter().collect()), ..self }
    }

    pub fn field(mut self, key: &str, value: impl Serialize) -> Self {
        self.fields.insert(key.to_owned(), json!(value));
        self
    }

    pub fn text(self, text: String) -> Self {
        Self { body: Body::Text(text.into()), ..self }
    }

    /// The whole text of `target`.
    pub fn document(self, target: &Target, text: String) -> Self {
        let text = match target {
            Target::Text(_) | Target::Committed(_) => Text::Prose(text),
            Target::Setting(name) | Target::Memo(name) => {
                Text::About { subject: name.clone(), text }
            }
            _ => text.into(),
        };
        Self { body: Body::Text(text), ..self }
    }

    pub fn segments(self, segments: Vec<Segment>) -> Self {
        Self { segments, ..self }
    }

    pub fn markdown_text(self, text: String) -> Self {
        Self { body: Body::Markdown(text), ..self }
    }

    pub fn appendix(self, appendix: String) -> Self {
        Self { appendix, ..self }
    }

    /// About how many characters its lines and rows have in Markdown, with room for a cursor and a notice.
    pub fn length(&self) -> usize {
        let rows = if let Body::Rows(_, rows) = &self.body { &rows[..] } else { &[] };
        let lines = self.head.iter().chain(rows.iter().map(|row| &row.line));
        lines.map(|line| line.chars().count() + 3).sum::<usize>() + 3 * answer::CURSOR_LINE_CHARS
    }

    pub fn with_problems(self, has_problems: bool) -> Self {
        Self { has_problems, ..self }
    }
}
