//! Turns messages into text in one language, with hidden secrets redacted.

use std::borrow::Cow;
use std::fmt::Display;

use regex::Captures;

use super::redaction::Redactor;
use crate::i18n::Catalogue;
use crate::msg;
use crate::text::{Argument, Language, Message, abridge, one_line, pattern};

/// Starts the name of every tool.
pub const TOOL_PREFIX: &str = "webnovel_";

/// Formats messages in a book's language and redacts its hidden secrets.
///
/// The author's words inside a message are put on one line, so that they cannot look like a heading
/// or a list item of the reply. Arguments are redacted before the whole message, so that one
/// argument which reveals a secret leaves the rest readable.
#[derive(Clone, Copy)]
pub struct Localizer<'a> {
    language: Language,
    catalogue: &'static Catalogue,
    redactor: &'a Redactor,
    /// The `bookId` to add to suggested tool calls.
    book: Option<&'a str>,
}

impl<'a> Localizer<'a> {
    pub fn new(language: Language, redactor: &'a Redactor) -> Self {
        Self { language, catalogue: Catalogue::of(language), redactor, book: None }
    }

    /// For the dashboard.
    pub fn for_authors(language: Language, redactor: &'a Redactor) -> Self {
        Self { catalogue: Catalogue::for_authors(language), ..Self::new(language, redactor) }
    }

    pub fn about(self, book: &'a str) -> Self {
        Self { book: Some(book), ..self }
    }

    pub fn language(&self) -> Language {
        self.language
    }

    pub fn say(&self, message: &Message) -> String {
        let text =
            self.catalogue.say(&self.with_redacted_arguments(message), &|text| self.inline(text));
        self.finish(text, message)
    }

    pub fn hint(&self, message: &Message) -> String {
        let hint =
            self.catalogue.hint(&self.with_redacted_arguments(message), &|text| self.inline(text));
        self.finish(hint, message)
    }

    /// The message followed by its hint, if it has one.
    pub fn explain(&self, message: &Message) -> String {
        format!("{} {}", self.say(message), self.hint(message)).trim_end().to_owned()
    }

    /// The first `limit` items, followed by a count of the rest.
    pub fn abridged(&self, items: Vec<String>, limit: usize) -> Vec<String> {
        abridge(items, limit, |more| self.say(&more))
    }

    /// Formats a single value, such as a name, a number or a list.
    pub fn spell(&self, argument: impl Into<Argument>) -> String {
        self.catalogue.spell(&self.format_nested(&argument.into()), &|text| self.inline(text))
    }

    /// The name of a field that an author or another tool made up: `emotional_state` is "emotional state".
    pub fn field_name(&self, name: &str) -> Argument {
        pattern!(HUMP, "([a-z])([A-Z])");
        if self.catalogue.has_word(name) || !name.is_ascii() {
            return Argument::Word(name.to_owned());
        }
        let key = HUMP.replace_all(name, "${1}_$2").replace(['.', ' '], "_").to_lowercase();
        // An importer adds this where a value does not suit its field.
        let key = key.strip_suffix("_note").unwrap_or(&key);
        match self.catalogue.has_word(key) {
            true => Argument::Word(key.to_owned()),
            false if name.contains(['_', '.']) || HUMP.is_match(name) => {
                key.replace('_', " ").into()
            }
            false => name.into(),
        }
    }

    /// Redacts a whole document, and keeps its line breaks.
    pub fn redact<'t>(&self, text: &'t str) -> Cow<'t, str> {
        self.redactor.redact(text)
    }

    pub fn redactor(&self) -> &'a Redactor {
        self.redactor
    }

    /// Adds the `bookId` to each tool call in `text`, such as `webnovel_review chapter=3`.
    pub fn address_calls(&self, text: &str) -> String {
        pattern!(CALL, {
            let value = r#""(?:[^"\\]|\\.)*"|[\w-]+(?:[.,][0-9a-z][\w-]*)*"#;
            format!(r"webnovel_([a-z]+)(?: [a-zA-Z]+=(?:{value}))*( \{{| [a-zA-Z]+=)?")
        });
        let Some(book) = self.book.filter(|_| text.contains(TOOL_PREFIX)) else {
            return text.to_owned();
        };
        let addressed = CALL.replace_all(text, |found: &Captures<'_>| {
            // JSON arguments name the book already, and an unfinished `key=` is for the reader to
            // fill in.
            let is_done = found.get(2).is_some() || found[0].contains(" bookId=");
            match is_done || &found[1] == "books" {
                true => found[0].to_owned(),
                false => format!("{} bookId={book}", &found[0]),
            }
        });
        addressed.into_owned()
    }

    /// Quotes the values in suggested calls, adds the book to them, and redacts the result.
    fn finish(&self, mut text: String, message: &Message) -> String {
        if text.contains(TOOL_PREFIX) {
            for (_, argument) in &message.arguments {
                let Argument::Text(value) = argument else { continue };
                if !value.is_empty() {
                    text = text.replace(&format!("={value}"), &format!("={}", call_value(value)));
                }
            }
            text = self.address_calls(&text);
        }
        self.redactor.redact_field("", &mut text);
        text
    }

    fn with_redacted_arguments<'m>(&self, message: &'m Message) -> Cow<'m, Message> {
        if self.redactor.is_empty() {
            return Cow::Borrowed(message);
        }
        let arguments =
            message.arguments.iter().map(|(name, part)| (*name, self.format_nested(part)));
        let mut arguments: Vec<_> = arguments.collect();
        // A name and a value may give a secret away only together.
        let texts = arguments.iter_mut().filter_map(|(_, part)| match part {
            Argument::Text(text) => Some(text),
            _ => None,
        });
        self.redactor.redact_fields("", texts);
        Cow::Owned(Message { key: message.key, arguments })
    }

    fn format_nested(&self, part: &Argument) -> Argument {
        match part {
            Argument::Message(message) => self.say(message).into(),
            Argument::List(items) => {
                Argument::List(items.iter().map(|item| self.format_nested(item)).collect())
            }
            other => other.clone(),
        }
    }

    fn inline(&self, text: &str) -> String {
        one_line(&self.redact(text))
    }
}

pub fn length(words: impl Into<Argument>, language: Language) -> Message {
    match language {
        Language::English => msg!("length-words", count = words.into()),
        _ => msg!("length-characters", count = words.into()),
    }
}

/// A value for a suggested call, in quotes unless it is one word.
pub fn call_value(value: impl Display) -> String {
    let value = value.to_string();
    let is_word = value.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_');
    if is_word { value } else { serde_json::Value::from(value).to_string() }
}
