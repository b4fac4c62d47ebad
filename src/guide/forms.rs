//! The settings that start as templates.

use std::collections::BTreeSet;

use strum::VariantArray;

use crate::text::{Language, name_key, normalize, to_traditional};

#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum Form {
    GroundRules,
    Spec,
    World,
    PowerSystem,
    Advantage,
    Protagonist,
}

/// The Chinese and the English name, and the two texts.
macro_rules! source {
    ($chinese:literal, $english:literal) => {
        [
            ($chinese, include_str!(concat!("../../prompts/zh/templates/", $english, ".md"))),
            ($english, include_str!(concat!("../../prompts/en/templates/", $english, ".md"))),
        ]
    };
}

impl Form {
    /// The templates that every new book gets, in the order they are filled in.
    pub const CANON: [Self; 4] =
        [Self::World, Self::PowerSystem, Self::Advantage, Self::Protagonist];
    /// The extra templates of a book with the strict workflow.
    pub const CHARTER: [Self; 2] = [Self::GroundRules, Self::Spec];

    fn sources(self) -> [(&'static str, &'static str); 2] {
        match self {
            Self::GroundRules => source!("创作准则", "ground-rules"),
            Self::Spec => source!("故事规格", "story-spec"),
            Self::World => source!("世界观", "world"),
            Self::PowerSystem => source!("力量体系", "power-system"),
            Self::Advantage => source!("金手指", "special-advantage"),
            Self::Protagonist => source!("主角卡", "protagonist"),
        }
    }

    /// Finds a template by its name in any language, since a book's language can change.
    pub fn named(name: &str) -> Option<Self> {
        let key = name_key(name);
        let is_named = |form: &Self| form.sources().iter().any(|(name, _)| name_key(name) == key);
        Self::VARIANTS.iter().copied().find(is_named)
    }

    pub fn name(self, language: Language) -> String {
        let (name, _) = in_language(self.sources(), language);
        in_script(name, language)
    }

    pub fn text(self, language: Language) -> String {
        let (_, text) = in_language(self.sources(), language);
        in_script(&normalize(text), language)
    }

    /// Whether `text` adds nothing to the template. Ticked boxes do not count.
    pub fn is_unfilled(self, text: &str) -> bool {
        let key = |line: &str| name_key(&line.replace("[x]", "").replace("[X]", ""));
        let blank: BTreeSet<String> =
            self.sources().iter().flat_map(|(_, text)| text.lines()).map(key).collect();
        text.lines().map(key).all(|line| line.is_empty() || blank.contains(&line))
    }
}

/// Japanese books get the English one.
pub(super) fn in_language<T>([chinese, english]: [T; 2], language: Language) -> T {
    if language.is_chinese() { chinese } else { english }
}

pub(super) fn in_script(text: &str, language: Language) -> String {
    if language == Language::Traditional { to_traditional(text) } else { text.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_template_stays_one_until_something_is_written_in_it() {
        for language in [Language::Simplified, Language::Traditional, Language::English] {
            for &form in Form::VARIANTS {
                let (name, text) = (form.name(language), form.text(language));
                assert_eq!(Form::named(&name), Some(form));
                assert!(
                    form.is_unfilled(&text.replace("[ ]", "[x]").replace('\n', " \n\n")),
                    "{name}"
                );
                assert!(!form.is_unfilled(&format!("{text} tide")), "{name}");
            }
        }
    }
}
