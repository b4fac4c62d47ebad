//! Redacting the strings of a JSON reply.

use serde_json::{Map, Value};

use super::Redactor;

/// The fields that say what their object is about.
const SUBJECT_KEYS: [&str; 6] = ["name", "who", "owner", "title", "label", "file"];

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

pub fn redact_object(redactor: &Redactor, subject: &str, fields: &mut Map<String, Value>) {
    let is_line = |value: &Value| value.as_str().is_some_and(|text| !text.contains('\n'));
    let (naming, others): (Vec<_>, Vec<_>) = fields
        .iter_mut()
        .partition(|(key, value)| SUBJECT_KEYS.contains(&key.as_str()) && is_line(value));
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
