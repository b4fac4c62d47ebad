//! The author's word on what the server has read in the prose. The reading itself is never in the chain.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::ChapterId;
use crate::text::name_key;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Read {
    /// `id` hashes the statement's sentence, so the verdict lasts as long as that does.
    Statement { chapter: ChapterId, id: String },
    /// That the name with this key is a person's.
    Person(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReadingVerdict {
    pub of: Read,
    pub is_right: bool,
}

#[derive(Debug, Default)]
pub struct Verdicts(BTreeMap<Read, bool>);

impl FromIterator<ReadingVerdict> for Verdicts {
    fn from_iter<I: IntoIterator<Item = ReadingVerdict>>(verdicts: I) -> Self {
        Self(verdicts.into_iter().map(|verdict| (verdict.of, verdict.is_right)).collect())
    }
}

impl Verdicts {
    /// `id` is called only if the author has judged anything.
    pub fn on_statement(&self, chapter: ChapterId, id: impl FnOnce() -> String) -> Option<bool> {
        self.0.first_key_value()?;
        self.0.get(&Read::Statement { chapter, id: id() }).copied()
    }

    /// How many statements the author has dismissed.
    pub fn dismissed(&self) -> u32 {
        self.0
            .iter()
            .filter(|(of, is_right)| matches!(of, Read::Statement { .. }) && !**is_right)
            .count() as u32
    }

    /// The keys of the names that the author has said are no person's.
    pub fn dismissed_people(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|verdict| match verdict {
            (Read::Person(key), false) => Some(key.as_str()),
            _ => None,
        })
    }

    pub fn on_person(&self, name: &str) -> Option<bool> {
        self.0.first_key_value()?;
        self.0.get(&Read::Person(name_key(name))).copied()
    }
}
