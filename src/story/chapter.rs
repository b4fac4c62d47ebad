//! A chapter's name, and its place in story order.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use super::ChapterId;
use crate::msg;
use crate::text::{Argument, name_key, numerals};

pub const LAST_CHAPTER: u32 = 100_000;
/// In characters.
pub const MAX_LABEL_LEN: usize = 30;

/// What a chapter is called. It says nothing about order: see [`Position`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub enum ChapterName {
    Number(u32),
    Label(String),
}

const OPENING_LABELS: [&str; 10] = [
    "楔子",
    "序",
    "引子",
    "引言",
    "前言",
    "foreword",
    "プロローグ",
    "prologue",
    "prolog",
    "preface",
];
const OTHER_LABELS: [&str; 16] = [
    "番外",
    "外传",
    "尾声",
    "后记",
    "终章",
    "间章",
    "幕间",
    "闲话",
    "特别篇",
    "エピローグ",
    "epilogue",
    "interlude",
    "extra",
    "sidestory",
    "bonus",
    "afterword",
];

impl ChapterName {
    /// Chapters in story order, with consecutive ones as ranges: 3-7, 12.
    pub fn runs(chapters: &[Self]) -> Vec<String> {
        let follows =
            |a: &Self, b: &Self| a.number().is_some_and(|number| b.number() == Some(number + 1));
        let runs = chapters.chunk_by(follows).map(|run| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run.iter().map(ToString::to_string).collect(),
        });
        runs.collect()
    }

    /// Chapter 0: what is true before the story starts.
    pub const CANON: Self = Self::Number(0);

    pub fn number(&self) -> Option<u32> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Label(_) => None,
        }
    }

    /// Whether a new chapter may have this name. A mistyped number must not create a chapter.
    pub fn is_customary(&self) -> bool {
        self.number().is_some() || self.opens_the_book() || self.starts_with(&OTHER_LABELS)
    }

    /// The name of the `count`th chapter with this label: 番外, 番外2, 番外三-2.
    pub fn nth(&self, count: u32) -> Self {
        let Self::Label(label) = self else { return self.clone() };
        let ends_in_number = label
            .chars()
            .next_back()
            .is_some_and(|last| numerals::number(&last.to_string()).is_some());
        let separator = if ends_in_number {
            "-"
        } else if label.is_ascii() {
            " "
        } else {
            ""
        };
        if count == 1 { self.clone() } else { Self::Label(format!("{label}{separator}{count}")) }
    }

    pub fn opens_the_book(&self) -> bool {
        self.starts_with(&OPENING_LABELS)
    }

    fn starts_with(&self, words: &[&str]) -> bool {
        let Self::Label(label) = self else { return false };
        let key = name_key(label);
        words.iter().any(|word| key.starts_with(word))
    }
}

impl fmt::Display for ChapterName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Label(label) => label.fmt(f),
        }
    }
}

impl From<&ChapterName> for Argument {
    fn from(name: &ChapterName) -> Self {
        match name {
            ChapterName::Number(number) => msg!("chapter-number", number = *number).into(),
            ChapterName::Label(label) => label.into(),
        }
    }
}

impl JsonSchema for ChapterName {
    fn schema_name() -> Cow<'static, str> {
        "ChapterName".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "integer", "x-chapter": true })
    }
}

/// A place in story order. Positions are sparse, so a chapter fits between two without moving them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Position(pub i64);

impl Position {
    pub const CANON: Self = Self(0);
    /// After every chapter.
    pub const END: Self = Self(i64::MAX - 1);
    const NUMBERED_STEP: i64 = 1_000_000_000;
    const UNNUMBERED_STEP: i64 = 100_000;

    /// The last moment before the chapter at this position.
    pub fn before(self) -> Self {
        Self(self.0.saturating_sub(1))
    }

    /// The place of the chapter with this `index`, when all chapters are evenly spaced again.
    pub fn spaced(index: usize) -> Self {
        Self((index as i64).saturating_mul(Self::NUMBERED_STEP))
    }

    /// A free position for a new chapter, or `None` if its neighbours leave no room.
    pub fn between(lower: Self, upper: Option<Self>, name: &ChapterName) -> Option<Self> {
        let upper = upper.unwrap_or(Self::END);
        let step =
            if name.number().is_some() { Self::NUMBERED_STEP } else { Self::UNNUMBERED_STEP };
        let just_after = lower.0.saturating_add(step);
        let numbered = name.number().map(|number| i64::from(number) * Self::NUMBERED_STEP);
        [numbered, Some(just_after), Some(lower.0.midpoint(upper.0))]
            .into_iter()
            .flatten()
            .map(Self)
            .find(|&position| lower < position && position < upper)
    }
}

/// A chapter's identity and place. It exists from the first outline, draft or commit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    pub id: ChapterId,
    pub name: ChapterName,
    pub position: Position,
}

impl Slot {
    pub fn is_canon(&self) -> bool {
        self.name == ChapterName::CANON
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_chapter_fits_between_its_neighbours_or_not_at_all() {
        let between = |lower, upper| {
            Position::between(Position(lower), Some(Position(upper)), &ChapterName::Number(1))
        };
        assert_eq!(between(0, 5_000_000_000), Some(Position(1_000_000_000)));
        assert_eq!(between(10, 20), Some(Position(15)));
        assert_eq!(between(10, 11), None);
    }
}
