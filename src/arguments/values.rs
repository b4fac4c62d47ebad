//! Reads the value of a field, once the field is known.

use serde_json::Value;

use super::keys::resolve;
use super::paths::{child_path, without_indexes};
use super::reader::{MAX_KEY_LEN, MAX_PROBLEMS, Object, Reader, is_blank};
use super::scalars::{coerce, shown};
use super::shape::{Kind, List, Listing, MAX_STRING_LEN, Record, Shape};
use crate::msg;
use crate::text::shorten;

impl Reader {
    /// `None` if the value is blank or refused.
    pub(super) fn value(&mut self, shape: &Shape, value: Value, path: &str) -> Option<Value> {
        let takes_blank = matches!(&shape.kind, Kind::Text(text) if text.clears);
        match &shape.kind {
            _ if value.is_null() || self.problems.len() >= MAX_PROBLEMS => None,
            _ if is_blank(&value) && !takes_blank => {
                self.notice(msg!("arg-blank", path = without_indexes(path)));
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
            Kind::Any => self.custom_value(value, path),
            kind => match coerce(kind, &value, path) {
                Ok(read) if read == "" && !takes_blank => self.value(shape, read, path),
                Ok(read) => {
                    let only_trimmed = value.as_str().is_some_and(|text| read == text.trim());
                    if read != value && !only_trimmed {
                        let [from, to] = [&value, &read].map(quoted);
                        let path = without_indexes(path);
                        self.notice(msg!("arg-read-as", path = path, given = from, value = to));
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
                self.notice(msg!("arg-read-as-list", path = without_indexes(path)));
                let secondary = record.secondary.as_deref().unwrap_or_default();
                let entry = |(name, value)| {
                    let fields = match value {
                        Value::Object(fields) => fields,
                        other => Object::from_iter([(secondary.to_owned(), other)]),
                    };
                    let name = (primary.to_owned(), Value::String(name));
                    Value::from_iter([name].into_iter().chain(fields))
                };
                entries.into_iter().map(entry).collect()
            }
            (single, _) => {
                if listing != Listing::Joined {
                    self.notice(msg!("arg-read-as-list", path = without_indexes(path)));
                }
                match single.as_str().filter(|_| list.splits) {
                    Some(text) => {
                        let parts = split(text, list);
                        if self.count_values(parts.len(), path) { parts } else { Vec::new() }
                    }
                    None => vec![single],
                }
            }
        };
        let items = items.into_iter().map(|item| match item {
            Value::Object(parts) if list.described && parts.values().all(Value::is_string) => {
                self.notice(msg!("arg-run-together", path = without_indexes(path)));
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
    pub(super) fn custom_value(&mut self, value: Value, path: &str) -> Option<Value> {
        match value {
            Value::Null => None,
            Value::Array(items) => {
                Some(items.into_iter().filter_map(|item| self.custom_value(item, path)).collect())
            }
            Value::Object(parts) => {
                let part = |(key, part): (String, Value)| {
                    let value =
                        self.custom_value(part, &child_path(path, &shorten(&key, MAX_KEY_LEN)))?;
                    Some((key, value))
                };
                Some(Value::Object(parts.into_iter().filter_map(part).collect()))
            }
            Value::String(text) if text.chars().nth(MAX_STRING_LEN).is_some() => {
                self.problem(path, msg!("arg-too-long", path = path, limit = MAX_STRING_LEN));
                None
            }
            blank if is_blank(&blank) => {
                self.notice(msg!("arg-blank", path = without_indexes(path)));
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
