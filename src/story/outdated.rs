//! A sentence of an outline, a summary, a setting or a card that the story has left behind.

use serde::{Deserialize, Serialize};

use super::{ChapterId, SourceKey};

/// It is open for as long as its source has the sentence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outdated {
    pub id: String,
    pub source: SourceKey,
    pub quote: String,
    /// The chapter that changed.
    pub chapter: ChapterId,
    pub cause: Cause,
}

/// What the chapter says now. `now` is absent if nothing took the old words' place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Cause {
    /// `name` is empty for a figure that is nobody's.
    Value {
        name: String,
        was: String,
        now: Option<String>,
    },
    Name {
        was: String,
        now: Option<String>,
    },
    Dead {
        name: String,
    },
    /// A death that was written or planned does not happen.
    Alive {
        name: String,
    },
    /// The chapter's outline had these words, and its prose does not.
    Unwritten {
        planned: String,
    },
}

impl Cause {
    /// The words that an outdated sentence has because of it.
    pub fn words(&self) -> &str {
        match self {
            Self::Value { was, .. } | Self::Name { was, .. } => was,
            Self::Dead { name } | Self::Alive { name } => name,
            Self::Unwritten { planned } => planned,
        }
    }

    /// Whether it takes `earlier` back.
    pub fn reverses(&self, earlier: &Self) -> bool {
        match (self, earlier) {
            (Self::Value { now, .. }, Self::Value { was, .. })
            | (Self::Name { now, .. }, Self::Name { was, .. }) => now.as_ref() == Some(was),
            (Self::Alive { name }, Self::Dead { name: other })
            | (Self::Dead { name }, Self::Alive { name: other }) => name == other,
            _ => false,
        }
    }
}

impl Outdated {
    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let of_cause: Vec<&mut String> = match &mut self.cause {
            Cause::Value { name, was, now } => [name, was].into_iter().chain(now).collect(),
            Cause::Name { was, now } => [was].into_iter().chain(now).collect(),
            Cause::Dead { name } | Cause::Alive { name } => vec![name],
            Cause::Unwritten { planned } => vec![planned],
        };
        of_cause.into_iter().chain([&mut self.quote])
    }
}
