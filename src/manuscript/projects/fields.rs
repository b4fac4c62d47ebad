//! A JSON object of another tool. Reading a field removes it, so that the rest can be kept in a note.

use serde_json::{Map, Value};

use crate::manuscript::has_word;
use crate::text::{numerals, one_line};

/// What these tools write for a value that they do not have.
const PLACEHOLDERS: [&str; 4] = ["未确认", "未命名作品", "未分类", "未命名"];

#[derive(Clone, Default)]
pub struct Fields(Map<String, Value>);

/// `value` without its nulls, blanks and empty lists. `None` if that is all it has.
pub fn pruned(value: Value) -> Option<Value> {
    match value {
        Value::Null => None,
        Value::String(text) => {
            (!text.trim().is_empty() && !PLACEHOLDERS.contains(&text.trim())).then_some(text.into())
        }
        Value::Array(items) => {
            let items: Vec<_> = items.into_iter().filter_map(pruned).collect();
            (!items.is_empty()).then_some(items.into())
        }
        Value::Object(fields) => {
            let fields: Map<_, _> =
                fields.into_iter().filter_map(|(key, value)| Some((key, pruned(value)?))).collect();
            (!fields.is_empty()).then_some(fields.into())
        }
        other => Some(other),
    }
}

pub fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.trim().to_owned()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

pub fn number_of(value: &Value) -> Option<u32> {
    numerals::to_integer(numerals::counted(&text_of(value)?)?)
}

impl From<Value> for Fields {
    /// A bare string is taken as a name.
    fn from(value: Value) -> Self {
        match pruned(value) {
            Some(Value::Object(fields)) => Self(fields),
            Some(list @ Value::Array(_)) => Self(Map::from_iter([("items".to_owned(), list)])),
            other => Self(other.into_iter().map(|value| ("name".to_owned(), value)).collect()),
        }
    }
}

impl Fields {
    pub fn take(&mut self, key: &str) -> Option<Value> {
        self.0.shift_remove(key)
    }

    /// Takes the first of `keys` whose value `read` accepts.
    fn first<T>(&mut self, keys: &[&str], read: impl Fn(&Value) -> Option<T>) -> Option<T> {
        let (key, found) = keys.iter().find_map(|key| Some((key, read(self.0.get(*key)?)?)))?;
        self.take(key);
        Some(found)
    }

    pub fn value(&mut self, keys: &[&str]) -> Option<Value> {
        self.first(keys, |value| Some(value.clone()))
    }

    pub fn text(&mut self, keys: &[&str]) -> Option<String> {
        self.first(keys, text_of)
    }

    pub fn line(&mut self, keys: &[&str]) -> Option<String> {
        self.text(keys).map(|text| one_line(&text))
    }

    /// These tools write 0 for "never".
    pub fn number(&mut self, keys: &[&str]) -> Option<u32> {
        self.first(keys, number_of).filter(|number| *number > 0)
    }

    pub fn object(&mut self, key: &str) -> Self {
        self.take(key).map(Self::from).unwrap_or_default()
    }

    /// A single value counts as a list of one. An object with numbers for keys counts as a list too.
    pub fn list(&mut self, key: &str) -> Vec<Value> {
        match self.take(key) {
            Some(Value::Array(items)) => items,
            Some(Value::Object(fields)) if fields.keys().all(|key| key.parse::<u32>().is_ok()) => {
                fields.into_values().collect()
            }
            other => other.into_iter().collect(),
        }
    }

    pub fn objects(&mut self, key: &str) -> Vec<Self> {
        self.list(key).into_iter().map(Self::from).collect()
    }

    pub fn texts(&mut self, key: &str) -> Vec<String> {
        let text = |item: Value| {
            let field =
                || Self::from(item.clone()).text(&["name", "title", "text", "fact", "note"]);
            text_of(&item).or_else(field).unwrap_or(item.to_string())
        };
        self.list(key).into_iter().map(text).collect()
    }

    /// Drops fields that the tool derived or kept for itself. The keys are separated by spaces.
    pub fn without(mut self, keys: &str) -> Self {
        self.0.retain(|key, _| !has_word(keys, key));
        self
    }

    /// Puts back what is left of a nested object.
    pub fn put(&mut self, key: &str, value: impl Into<Value>) {
        self.0.extend(pruned(value.into()).map(|value| (key.to_owned(), value)));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn entries(self) -> impl Iterator<Item = (String, Value)> {
        self.0.into_iter()
    }
}

impl From<Fields> for Value {
    fn from(fields: Fields) -> Self {
        fields.0.into()
    }
}
