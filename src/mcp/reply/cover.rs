//! Covering hidden secrets. Every reply passes through here on its way out, whatever made it.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::{Body, Reply, Text};
use crate::library::Redactor;
use crate::mcp::call::Call;
use crate::msg;

/// The fields that say what their object is about.
const NAMING: [&str; 6] = ["name", "who", "owner", "title", "label", "file"];

impl Call<'_> {
    /// Covers the form of `reply` that the caller asked for.
    pub(super) fn redact(&mut self, reply: &mut Reply) {
        let redactor = &self.report.redactor;
        if redactor.is_empty() {
            return;
        }
        let head = reply.head.join("\n");
        match &mut reply.body {
            Body::None => {}
            Body::Text(text) => {
                self.report
                    .notices
                    .extend(redact_text(redactor, text).then(|| msg!("text-covered")));
            }
            Body::Markdown(text) => *text = redactor.redact_after("", &head, text).into_owned(),
            Body::Rows(_, rows) if self.common.json => {
                rows.iter_mut().for_each(|row| redact_json(redactor, "", &mut row.json));
            }
            Body::Rows(_, rows) => {
                for row in rows {
                    let item =
                        redactor.redact_after("", &head, &format!("- {}", row.line)).into_owned();
                    row.line = item.strip_prefix("- ").unwrap_or(&item).to_owned();
                }
            }
        }
        for segment in &mut reply.segments {
            redact_text(redactor, &mut segment.text);
        }
        match self.common.json {
            true => redact_object(redactor, "", &mut reply.fields),
            false => reply.head = vec![redactor.redact(&head).into_owned()],
        }
    }
}

/// Returns whether anything was covered.
fn redact_text(redactor: &Redactor, text: &mut Text) -> bool {
    let Text::About { subject, text } = text else { return false };
    let Cow::Owned(covered) = redactor.redact_about(subject, text) else { return false };
    *text = covered;
    true
}

/// `subject` is what the objects around `value` are about.
pub fn redact_json(redactor: &Redactor, subject: &str, value: &mut Value) {
    match value {
        Value::String(text) => *text = redactor.redact_about(subject, text).into_owned(),
        Value::Array(items) => {
            items.iter_mut().for_each(|item| redact_json(redactor, subject, item))
        }
        Value::Object(fields) => redact_object(redactor, subject, fields),
        _ => {}
    }
}

fn redact_object(redactor: &Redactor, subject: &str, fields: &mut Map<String, Value>) {
    let is_line = |value: &Value| value.as_str().is_some_and(|text| !text.contains('\n'));
    let (naming, others): (Vec<_>, Vec<_>) = fields
        .iter_mut()
        .partition(|(key, value)| NAMING.contains(&key.as_str()) && is_line(value));
    let (lines, nested): (Vec<_>, Vec<_>) =
        others.into_iter().partition(|(_, value)| is_line(value));
    let subject = redactor.redact_fields(subject, naming.into_iter().filter_map(text_of));
    redactor.redact_fields(&subject, lines.into_iter().filter_map(text_of));
    nested.into_iter().for_each(|(_, value)| redact_json(redactor, &subject, value));
    // Programs rely on the interface's own keys. Any other key is the author's words.
    let is_identifier = |key: &str| key.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    fields.retain(|key, _| is_identifier(key) || !redactor.gives_away(&subject, key));
}

fn text_of<'v>((_, value): (&String, &'v mut Value)) -> Option<&'v mut String> {
    if let Value::String(text) = value { Some(text) } else { None }
}
