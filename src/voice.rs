//! Words for an author or a model, in a language and without the hidden secrets.

use std::borrow::Cow;

use serde_json::Value;

use crate::library::Veil;
use crate::msg;
use crate::text::{Argument, Language, Message, one_line};
use crate::wording::Catalogue;

/// Speaks in a book's language and keeps its hidden secrets.
///
/// The author's words go through here on their way into a reply. Inside a message they are put on
/// one line, so that they cannot pass for a heading or an item of the reply itself.
#[derive(Clone, Copy)]
pub struct Voice<'a> {
    language: Language,
    catalogue: &'static Catalogue,
    veil: &'a Veil,
}

impl<'a> Voice<'a> {
    pub fn new(language: Language, veil: &'a Veil) -> Self {
        Self { language, catalogue: Catalogue::of(language), veil }
    }

    pub fn language(&self) -> Language {
        self.language
    }

    pub fn say(&self, message: &Message) -> String {
        self.catalogue.say(message, &|text| self.inline(text))
    }

    pub fn hint(&self, message: &Message) -> String {
        self.catalogue.hint(message, &|text| self.inline(text))
    }

    /// A message followed by its way out, if it has one.
    pub fn explain(&self, message: &Message) -> String {
        format!("{} {}", self.say(message), self.hint(message)).trim_end().to_owned()
    }

    pub fn spell(&self, argument: impl Into<Argument>) -> String {
        self.catalogue.spell(&argument.into(), &|text| self.inline(text))
    }

    /// A whole document.
    pub fn cover<'t>(&self, text: &'t str) -> Cow<'t, str> {
        self.veil.cover(text)
    }

    pub fn cover_json(&self, value: &mut Value) {
        match value {
            Value::String(text) => {
                if let Cow::Owned(covered) = self.cover(text) {
                    *text = covered;
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.cover_json(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.cover_json(field)),
            _ => {}
        }
    }

    fn inline(&self, text: &str) -> String {
        one_line(&self.cover(text))
    }
}

pub fn length(words: impl Into<Argument>, language: Language) -> Message {
    match language {
        Language::English => msg!("length-words", count = words.into()),
        _ => msg!("length-characters", count = words.into()),
    }
}
