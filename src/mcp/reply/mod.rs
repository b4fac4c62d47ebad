//! What a tool returns, in both of its forms: Markdown and JSON.

mod answer;
mod cover;
mod paging;

use std::fmt::Display;

use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

pub use answer::{Answer, in_english};
pub use cover::redact_json;

use super::sheet::Segment;
use crate::library::Target;

const MAX_ASIDE: usize = 500;
pub const SHOWN_ASIDE: usize = 8;

#[derive(Default)]
pub struct Reply {
    /// The lines that Markdown starts with.
    head: Vec<String>,
    /// What JSON has in their place.
    fields: Map<String, Value>,
    /// They are fitted into the budget already, and so are not paged.
    segments: Vec<Segment>,
    body: Body,
    bad_news: bool,
}

/// The part of a reply that can be long, and so is paged.
#[derive(Default)]
enum Body {
    #[default]
    None,
    Rows(&'static str, Vec<Row>),
    Text(Text),
    /// The Markdown form of what JSON has among its fields.
    Markdown(String),
}

pub enum Text {
    /// A chapter's text. It alone is never covered, since it must come back whole to be revised.
    Prose(String),
    /// Any other, with what its sentences are about without naming it.
    About { subject: String, text: String },
}

impl Text {
    pub fn as_str(&self) -> &str {
        let (Self::Prose(text) | Self::About { text, .. }) = self;
        text
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self::About { subject: String::new(), text }
    }
}

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

pub struct Row {
    pub line: String,
    json: Value,
}

impl Row {
    pub fn new(line: String, json: &impl Serialize) -> Self {
        Self { line, json: json!(json) }
    }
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

    /// Lines as the items of a list.
    pub fn bullets(self, items: impl IntoIterator<Item = impl Display>) -> Self {
        self.lines(items.into_iter().map(|item| format!("- {item}")))
    }

    pub fn rows(self, key: &'static str, rows: impl IntoIterator<Item = Row>) -> Self {
        Self { body: Body::Rows(key, rows.into_iter().collect()), ..self }
    }

    /// A second list, which is not paged. Markdown shows its start under `heading`, if it has any.
    pub fn aside(mut self, key: &str, heading: String, rows: &[Row]) -> Self {
        self.fields.insert(
            key.to_owned(),
            rows.iter().take(MAX_ASIDE).map(|row| row.json.clone()).collect(),
        );
        self.fields.insert(format!("{key}Total"), rows.len().into());
        let shown = rows.iter().take(SHOWN_ASIDE).map(|row| &row.line);
        self.lines((!rows.is_empty()).then_some(heading)).bullets(shown)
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

    pub fn with_bad_news(self, bad_news: bool) -> Self {
        Self { bad_news, ..self }
    }
}
