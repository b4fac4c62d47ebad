//! Putting messages into a language, from the Fluent catalogues and the rules' own texts.

mod localizer;
mod redaction;

pub use localizer::{Localizer, TOOL_PREFIX, call_value, length};
pub use redaction::{HiddenSecret, Redactor, Tell, redact_json, redact_object};

use std::sync::LazyLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use unic_langid::LanguageIdentifier;

use crate::rules::rules;
use crate::text::{Argument, Language, Message, to_traditional};

const AUTHORS_ENGLISH: &str = include_str!("catalogues/en-authors.ftl");
const AUTHORS_CHINESE: &str = include_str!("catalogues/zh-authors.ftl");

/// Cleans each piece of the user's text before it goes into a message.
pub type TextFilter<'a> = &'a dyn Fn(&str) -> String;

pub struct Catalogue {
    bundle: FluentBundle<FluentResource>,
    separator: &'static str,
    /// Has whatever this one does not word differently.
    base: Option<&'static Catalogue>,
}

impl Catalogue {
    /// Japanese books get English messages.
    pub fn of(language: Language) -> &'static Self {
        static ENGLISH: LazyLock<Catalogue> =
            LazyLock::new(|| Catalogue::new("en", ", ", english()));
        static SIMPLIFIED: LazyLock<Catalogue> =
            LazyLock::new(|| Catalogue::new("zh", "、", chinese()));
        // The catalogue is converted and not the reply, so the author's own words stay as written.
        static TRADITIONAL: LazyLock<Catalogue> =
            LazyLock::new(|| Catalogue::new("zh", "、", to_traditional(&chinese())));
        match language {
            Language::Simplified => &SIMPLIFIED,
            Language::Traditional => &TRADITIONAL,
            Language::English | Language::Japanese => &ENGLISH,
        }
    }

    /// For an author at the dashboard, who is told what to tap and not which tool to call.
    pub fn for_authors(language: Language) -> &'static Self {
        static ENGLISH: LazyLock<Catalogue> =
            LazyLock::new(|| Catalogue::over(Language::English, "en", AUTHORS_ENGLISH.into()));
        static SIMPLIFIED: LazyLock<Catalogue> =
            LazyLock::new(|| Catalogue::over(Language::Simplified, "zh", AUTHORS_CHINESE.into()));
        static TRADITIONAL: LazyLock<Catalogue> = LazyLock::new(|| {
            Catalogue::over(Language::Traditional, "zh", to_traditional(AUTHORS_CHINESE))
        });
        match language {
            Language::Simplified => &SIMPLIFIED,
            Language::Traditional => &TRADITIONAL,
            Language::English | Language::Japanese => &ENGLISH,
        }
    }

    fn over(language: Language, locale: &str, source: String) -> Self {
        let base = Self::of(language);
        Self { base: Some(base), ..Self::new(locale, base.separator, source) }
    }

    fn new(locale: &str, separator: &'static str, source: String) -> Self {
        let mut bundle = FluentBundle::new_concurrent(vec![
            locale.parse::<LanguageIdentifier>().unwrap_or_default(),
        ]);
        bundle.set_use_isolating(false);
        // A test finds any entry that does not parse.
        bundle.add_resource_overriding(
            FluentResource::try_new(source).unwrap_or_else(|(readable, _)| readable),
        );
        Self { bundle, separator, base: None }
    }

    pub fn say(&self, message: &Message, filter: TextFilter<'_>) -> String {
        self.format(message.key, None, &message.arguments, filter)
            .unwrap_or_else(|| message.key.to_owned())
    }

    /// The advice that goes with an error or a finding.
    pub fn hint(&self, message: &Message, filter: TextFilter<'_>) -> String {
        self.format(message.key, Some("hint"), &message.arguments, filter).unwrap_or_default()
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.base.unwrap_or(self).bundle.has_message(&format!("word-{word}"))
    }

    pub fn spell(&self, argument: &Argument, filter: TextFilter<'_>) -> String {
        match argument {
            Argument::Text(text) => filter(text),
            Argument::Number(number) => number.to_string(),
            Argument::Word(word) => self
                .format(&format!("word-{word}"), None, &[], filter)
                .unwrap_or_else(|| filter(word)),
            Argument::Message(message) => self.say(message, filter),
            Argument::List(items) => items
                .iter()
                .map(|item| self.spell(item, filter))
                .collect::<Vec<_>>()
                .join(self.separator),
        }
    }

    fn format(
        &self,
        key: &str,
        attribute: Option<&str>,
        arguments: &[(&'static str, Argument)],
        filter: TextFilter<'_>,
    ) -> Option<String> {
        let catalogues = std::iter::once(self).chain(self.base);
        let (bundle, pattern) = catalogues.map(|it| &it.bundle).find_map(|bundle| {
            let entry = bundle.get_message(key)?;
            let pattern = match attribute {
                Some(name) => entry.get_attribute(name)?.value(),
                None => entry.value()?,
            };
            Some((bundle, pattern))
        })?;
        let value = |argument: &Argument| match argument {
            Argument::Number(number) => FluentValue::from(*number),
            other => self.spell(other, filter).into(),
        };
        let arguments: FluentArgs<'_> =
            arguments.iter().map(|(name, argument)| (*name, value(argument))).collect();
        Some(bundle.format_pattern(pattern, Some(&arguments), &mut Vec::new()).into_owned())
    }
}

fn english() -> String {
    [
        include_str!("catalogues/en.ftl"),
        include_str!("catalogues/en-commit.ftl"),
        include_str!("catalogues/en-desk.ftl"),
        include_str!("catalogues/en-export.ftl"),
        include_str!("catalogues/en-habits.ftl"),
        include_str!("catalogues/en-plans.ftl"),
        include_str!("catalogues/en-present.ftl"),
        include_str!("catalogues/en-recap.ftl"),
        include_str!("catalogues/en-reading.ftl"),
        include_str!("catalogues/en-statements.ftl"),
        include_str!("catalogues/en-services.ftl"),
        include_str!("catalogues/en-storage.ftl"),
        include_str!("catalogues/en-transfer.ftl"),
        include_str!("catalogues/en-web.ftl"),
    ]
    .into_iter()
    .chain(rules().map(|rule| rule.english))
    .collect()
}

fn chinese() -> String {
    [
        include_str!("catalogues/zh.ftl"),
        include_str!("catalogues/zh-commit.ftl"),
        include_str!("catalogues/zh-desk.ftl"),
        include_str!("catalogues/zh-export.ftl"),
        include_str!("catalogues/zh-habits.ftl"),
        include_str!("catalogues/zh-plans.ftl"),
        include_str!("catalogues/zh-present.ftl"),
        include_str!("catalogues/zh-recap.ftl"),
        include_str!("catalogues/zh-reading.ftl"),
        include_str!("catalogues/zh-statements.ftl"),
        include_str!("catalogues/zh-services.ftl"),
        include_str!("catalogues/zh-storage.ftl"),
        include_str!("catalogues/zh-transfer.ftl"),
        include_str!("catalogues/zh-web.ftl"),
    ]
    .into_iter()
    .chain(rules().map(|rule| rule.chinese))
    .collect()
}

#[cfg(test)]
mod tests;
