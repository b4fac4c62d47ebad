//! What a tool returns, in both of its forms: Markdown and JSON.

mod answer;
mod cover;
mod paging;

pub use answer::{Answer, in_english};

use std::fmt::Display;

use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::features::brief::{Segment, Text};
use crate::features::documents::Target;
use crate::features::query::Row;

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
