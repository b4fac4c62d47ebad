//! Covering hidden secrets. Every reply passes through here on its way out, whatever made it.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::{Body, Reply, Text};
use crate::library::Veil;
use crate::mcp::call::Call;
use crate::msg;

/// The fields that say what their object is about.
const NAMING: [&str; 6] = ["name", "who", "owner", "title", "label", "file"];

impl Call<'_> {
    /// Covers the form of `reply` that the caller asked for.
    pub(super) fn cover(&mut self, reply: &mut Reply) {
        let veil = &self.report.veil;
        if veil.is_empty() {
            return;
        }
        let head = reply.head.join("\n");
        match &mut reply.body {
            Body::None => {}
            Body::Text(text) => {
                self.report.notices.extend(cover_text(veil, text).then(|| msg!("text-covered")));
            }
            Body::Markdown(text) => *text = veil.cover_after("", &head, text).into_owned(),
            Body::Rows(_, rows) if self.common.json => {
                rows.iter_mut().for_each(|row| cover_json(veil, "", &mut row.json));
            }
            Body::Rows(_, rows) => {
                for row in rows {
                    let item = veil.cover_after("", &head, &format!("- {}", row.line)).into_owned();
                    row.line = item.strip_prefix("- ").unwrap_or(&item).to_owned();
                }
            }
        }
        for segment in &mut reply.segments {
            cover_text(veil, &mut segment.text);
        }
        match self.common.json {
            true => cover_object(veil, "", &mut reply.fields),
            false => reply.head = vec![veil.cover(&head).into_owned()],
        }
    }
}

/// Returns whether anything was covered.
fn cover_text(veil: &Veil, text: &mut Text) -> bool {
    let Text::About { subject, text } = text else { return false };
    let Cow::Owned(covered) = veil.cover_about(subject, text) else { return false };
    *text = covered;
    true
}

/// `subject` is what the objects around `value` are about.
pub fn cover_json(veil: &Veil, subject: &str, value: &mut Value) {
    match value {
        Value::String(text) => *text = veil.cover_about(subject, text).into_owned(),
        Value::Array(items) => items.iter_mut().for_each(|item| cover_json(veil, subject, item)),
        Value::Object(fields) => cover_object(veil, subject, fields),
        _ => {}
    }
}

fn cover_object(veil: &Veil, subject: &str, fields: &mut Map<String, Value>) {
    let is_line = |value: &Value| value.as_str().is_some_and(|text| !text.contains('\n'));
    let (naming, others): (Vec<_>, Vec<_>) = fields
        .iter_mut()
        .partition(|(key, value)| NAMING.contains(&key.as_str()) && is_line(value));
    let (lines, nested): (Vec<_>, Vec<_>) =
        others.into_iter().partition(|(_, value)| is_line(value));
    let subject = veil.cover_fields(subject, naming.into_iter().filter_map(text_of));
    veil.cover_fields(&subject, lines.into_iter().filter_map(text_of));
    nested.into_iter().for_each(|(_, value)| cover_json(veil, &subject, value));
    // Programs rely on the interface's own keys. Any other key is the author's words.
    let is_identifier = |key: &str| key.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    fields.retain(|key, _| is_identifier(key) || !veil.gives_away(&subject, key));
}

fn text_of<'v>((_, value): (&String, &'v mut Value)) -> Option<&'v mut String> {
    if let Value::String(text) = value { Some(text) } else { None }
}
