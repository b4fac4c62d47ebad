use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{is_cjk, is_kana};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::Display)]
pub enum Language {
    #[serde(rename = "zh-Hans")]
    #[strum(serialize = "zh-Hans")]
    Simplified,
    #[serde(rename = "zh-Hant")]
    #[strum(serialize = "zh-Hant")]
    Traditional,
    #[serde(rename = "en")]
    #[strum(serialize = "en")]
    English,
    #[serde(rename = "ja")]
    #[strum(serialize = "ja")]
    Japanese,
}

impl Language {
    /// Han characters alone are taken as Simplified Chinese: a title is too short to tell more.
    pub fn guess(text: &str) -> Self {
        if text.chars().any(is_kana) {
            Self::Japanese
        } else if text.chars().any(is_cjk) {
            Self::Simplified
        } else {
            Self::English
        }
    }

    /// The language of most of a long text, which may have words of another in it.
    pub fn of_most(text: &str) -> Self {
        let (mut kana, mut cjk, mut latin) = (0_usize, 0_usize, 0_usize);
        for c in text.chars() {
            kana += usize::from(is_kana(c));
            cjk += usize::from(is_cjk(c));
            latin += usize::from(c.is_ascii_alphabetic());
        }
        // An English word has about five letters.
        match (cjk * 5 > latin, kana * 5 > cjk) {
            (false, _) => Self::English,
            (true, true) => Self::Japanese,
            (true, false) => Self::Simplified,
        }
    }

    /// About how many characters it takes to say what one Chinese character does.
    pub fn scale(self) -> usize {
        if self == Self::English { 3 } else { 1 }
    }

    pub fn is_chinese(self) -> bool {
        matches!(self, Self::Simplified | Self::Traditional)
    }
}
