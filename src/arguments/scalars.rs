//! Converts one value to the type of its field.

use serde_json::Value;

use super::shape::{Kind, Text};
use super::synonyms::{SYNONYMS, is_misspelling};
use crate::msg;
use crate::story::{LAST_CHAPTER, MAX_LABEL_LEN};
use crate::text::{Message, name_key, numerals, one_line, shorten};

const MAX_NUMBER: f64 = 1e30;

/// The value as `kind` holds it, or why it cannot be one.
pub fn coerce(kind: &Kind, value: &Value, path: &str) -> Result<Value, Message> {
    let given = || shown(value);
    let number = || match value {
        Value::String(text) => numerals::counted(text),
        other => other.as_f64(),
    };
    let integer = |min: i64, max: i64| {
        let integer = number().filter(|number| number.fract() == 0.0).map(|number| number as i64);
        integer.filter(|integer| (min..=max).contains(integer)).map(Value::from)
    };
    match kind {
        Kind::Text(rules) => text(rules, value, path),
        Kind::Integer { min, max } => integer(*min, *max).ok_or_else(|| {
            msg!("arg-not-whole", path = path, given = given(), min = *min, max = *max)
        }),
        Kind::Number => match number().filter(|number| number.abs() <= MAX_NUMBER) {
            Some(_) if value.is_number() => Ok(value.clone()),
            Some(number) => Ok(number.into()),
            None => Err(msg!("arg-not-number", path = path, given = given())),
        },
        Kind::Boolean => match name_key(&given()).as_str() {
            "true" | "yes" | "on" | "1" | "是" => Ok(true.into()),
            "false" | "no" | "off" | "0" | "否" => Ok(false.into()),
            _ => {
                Err(msg!("arg-not-a-choice", path = path, given = given(), choices = "true, false"))
            }
        },
        Kind::Choice(choices) => choice(choices, &given()).map(Value::from).ok_or_else(|| {
            msg!("arg-not-a-choice", path = path, given = given(), choices = choices.join(", "))
        }),
        Kind::Chapter => {
            let label = value.as_str().map(one_line).filter(|label| {
                number().is_none()
                    && label.starts_with(char::is_alphabetic)
                    && label.chars().count() <= MAX_LABEL_LEN
            });
            let chapter = integer(0, LAST_CHAPTER.into()).or(label.map(Value::from));
            chapter.ok_or_else(|| {
                msg!("arg-not-chapter", path = path, given = given(), max = LAST_CHAPTER)
            })
        }
        Kind::List(_) | Kind::Record(_) | Kind::Any => Ok(value.clone()),
    }
}

/// A value as a message quotes it.
pub fn shown(value: &Value) -> String {
    match value {
        Value::String(text) => shorten(text, 60),
        Value::Array(items) if items.len() > 10 => "[…]".to_owned(),
        other => shorten(&other.to_string(), 60),
    }
}

pub fn choice<'c>(choices: &'c [impl AsRef<str>], given: &str) -> Option<&'c str> {
    let folded = name_key(given);
    let matchers: [&dyn Fn(&str) -> bool; 3] = [
        &|choice| choice == given || name_key(choice) == folded,
        &|choice| SYNONYMS.is_for_value(&folded, choice),
        &|choice| is_misspelling(&folded, choice),
    ];
    matchers.iter().find_map(|matches| {
        let mut fitting = choices.iter().map(AsRef::as_ref).filter(|choice| matches(choice));
        fitting.next().filter(|_| fitting.next().is_none())
    })
}

fn text(rules: &Text, value: &Value, path: &str) -> Result<Value, Message> {
    let plain = |value: &Value| match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        // `{"name": "长剑"}` in a list of names.
        Value::Object(fields) if fields.len() == 1 => ["name", "text", "fact", "id"]
            .iter()
            .find_map(|key| Some(fields.get(*key)?.as_str()?.to_owned())),
        _ => None,
    };
    let text = match value {
        Value::Array(parts) => {
            parts.iter().map(plain).collect::<Option<Vec<_>>>().map(|parts| parts.join(&rules.join))
        }
        other => plain(other),
    };
    let text = text.ok_or_else(|| msg!("arg-not-text", path = path, given = shown(value)))?;
    match rules.limit {
        _ if text.contains('\0') => Err(msg!("arg-has-nul", path = path)),
        None => Ok(text.into()),
        Some(limit) if text.chars().nth(limit).is_some() => {
            Err(msg!("arg-too-long", path = path, limit = limit))
        }
        Some(_) if rules.clears && SYNONYMS.nothing.contains(&name_key(&text)) => Ok("".into()),
        Some(_) => Ok(text.trim().into()),
    }
}
