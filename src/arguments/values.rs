//! Reading the value of a field, once it is known which field it is.

use serde_json::Value;

use super::keys::resolve;
use super::paths::{below, general};
use super::reader::{MAX_KEY_LEN, MAX_PROBLEMS, Object, Read, is_blank};
use super::scalars::{coerce, shown};
use super::shape::{Kind, List, Listing, MAX_STRING_LEN, Record, Shape};
use crate::msg;
use crate::text::shorten;

impl Read {
    /// `None` if the value is blank or refused.
    pub(super) fn value(&mut self, shape: &Shape, value: Value, path: &str) -> Option<Value> {
        match &shape.kind {
            _ if value.is_null() || self.problems.len() >= MAX_PROBLEMS => None,
            kind if is_blank(&value) && !matches!(kind, Kind::Text(text) if text.clears) => {
                self.notice(msg!("arg-blank", path = general(path)));
                None
            }
            Kind::Record(record) => Some(Value::Object(self.scope(record, value, path)))
                .filter(|read| *read != Value::Object(Object::new())),
            Kind::List(list) => {
                let List { item, limit, .. } = list;
                let value = self.unpack(value, path)?;
                let items = self.items(list, shape.listing, value, path);
                if items.len() > *limit {
                    self.problem(path, msg!("arg-too-many", path = path, limit = *limit));
                    return None;
                }
                let read = items.into_iter().enumerate().filter_map(|(index, value)| {
                    self.value(item, value, &format!("{path}[{index}]"))
                });
                Some(read.collect())
            }
            Kind::Any => self.free(value, path),
            kind => match coerce(kind, &value, path) {
                Ok(read) if read == "" && !matches!(kind, Kind::Text(text) if text.clears) => {
                    self.value(shape, read, path)
                }
                Ok(read) => {
                    let only_trimmed = value.as_str().is_some_and(|text| read == text.trim());
                    if read != value && !only_trimmed {
                        self.notice(msg!(
                            "arg-read-as",
                            path = general(path),
                            given = quoted(&value),
                            value = quoted(&read)
                        ));
                    }
                    Some(read)
                }
                Err(problem) => {
                    self.problem(path, problem);
                    None
                }
            },
        }
    }

    /// What was sent for a list, as its items.
    fn items(&mut self, list: &List, listing: Listing, value: Value, path: &str) -> Vec<Value> {
        let record = list.item.record();
        let primary = record.and_then(|record| record.primary.as_deref());
        let items = match (value, record.zip(primary)) {
            (Value::Array(items), _) => items,
            (Value::Object(entries), Some((record, primary)))
                if is_keyed_by_name(record, &entries) =>
            {
                self.notice(msg!("arg-read-as-list", path = general(path)));
                let entry = |(name, value)| match value {
                    Value::Object(fields) => Value::Object(
                        [(primary.to_owned(), Value::String(name))]
                            .into_iter()
                            .chain(fields)
                            .collect(),
                    ),
                    other => Value::from_iter([
                        (primary, Value::String(name)),
                        (record.secondary.as_deref().unwrap_or_default(), other),
                    ]),
                };
                entries.into_iter().map(entry).collect()
            }
            (single, _) => {
                if listing != Listing::Joined {
                    self.notice(msg!("arg-read-as-list", path = general(path)));
                }
                match single.as_str().filter(|_| list.splits) {
                    Some(text) => {
                        let parts = split(text, list);
                        if self.admit(parts.len(), path) { parts } else { Vec::new() }
                    }
                    None => vec![single],
                }
            }
        };
        let items = items.into_iter().map(|item| match item {
            Value::Object(parts) if list.described && parts.values().all(Value::is_string) => {
                self.notice(msg!("arg-run-together", path = general(path)));
                parts.values().filter_map(Value::as_str).collect::<Vec<_>>().join(": ").into()
            }
            other => other,
        });
        // The schema asks for bare names here, so they need no notice.
        let expand = |item: Value| match (&item, primary) {
            (Value::String(_), Some(primary)) if listing == Listing::Names && !is_blank(&item) => {
                Value::from_iter([(primary, item)])
            }
            _ => item,
        };
        items.map(expand).collect()
    }

    /// The value of a field that the author made up, without its blanks.
    pub(super) fn free(&mut self, value: Value, path: &str) -> Option<Value> {
        match value {
            Value::Null => None,
            Value::Array(items) => {
                let items: Vec<_> =
                    items.into_iter().filter_map(|item| self.free(item, path)).collect();
                Some(items.into())
            }
            Value::Object(parts) => {
                let part = |(key, part): (String, Value)| {
                    let value = self.free(part, &below(path, &shorten(&key, MAX_KEY_LEN)))?;
                    Some((key, value))
                };
                Some(Value::Object(parts.into_iter().filter_map(part).collect()))
            }
            Value::String(text) if text.chars().nth(MAX_STRING_LEN).is_some() => {
                self.problem(path, msg!("arg-too-long", path = path, limit = MAX_STRING_LEN));
                None
            }
            blank if is_blank(&blank) => {
                self.notice(msg!("arg-blank", path = general(path)));
                None
            }
            other => Some(other),
        }
    }
}

/// The parts of one string that was sent for `list`, up to the first that is past its limit.
fn split(text: &str, list: &List) -> Vec<Value> {
    let is_choice = matches!(list.item.kind, Kind::Choice(_));
    let separates = |c| ",，、;；<>＜＞→|".contains(c) || (is_choice && "+/".contains(c));
    text.replace("->", "→")
        .split(separates)
        .map(str::trim)
        .filter(|part| !part.is_empty())
        .take(list.limit + 1)
        .map(Value::from)
        .collect()
}

fn quoted(value: &Value) -> String {
    if value.is_string() { format!("\"{}\"", shown(value)) } else { shown(value) }
}

/// `{"沈砚": {...}, "赵烈": {...}}` in place of a list of entries with names.
fn is_keyed_by_name(record: &Record, entries: &Object) -> bool {
    entries.iter().all(|(key, value)| {
        (value.is_object() || record.secondary.is_some())
            && resolve(record, &[], key, value).is_none()
    })
}
