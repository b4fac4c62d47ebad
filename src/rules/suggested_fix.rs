//! What would settle a finding: `deltas` in the shape that a commit takes, or sentences to rewrite.

use serde::Serialize;

use super::Quote;
use crate::prose::Habit;
use crate::story::{Status, TermKind};
use crate::text::Message;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum SuggestedFix {
    Characters([Character; 1]),
    Terms([Term; 1]),
    Knowledge([Learning; 1]),
    /// These are no `deltas`, and are worded in the reader's language.
    #[serde(skip)]
    Rewrites(Vec<Rewrite>),
}

/// A habit that is worth fixing, and where.
#[derive(Clone, Debug, PartialEq)]
pub struct Rewrite {
    pub habit: Habit,
    pub count: usize,
    /// The count in the unit of `limit`.
    pub figure: f64,
    pub limit: f64,
    /// Its hint is the cure.
    pub message: Message,
    /// What each shows is verbatim, and occurs once in the chapter.
    pub sentences: Vec<Quote>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Character {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    patch: Option<Patch>,
    evidence: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Patch {
    Status(Status),
    Realm(String),
    Gain([String; 1]),
    Aliases([String; 1]),
    Traits(Look),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Look {
    Age(String),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Term {
    name: String,
    #[serde(rename = "type")]
    kind: TermKind,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Learning {
    who: String,
    fact: String,
    told_by: String,
    evidence: String,
}

impl SuggestedFix {
    pub(super) fn character(name: &str, patch: Option<Patch>, evidence: &str) -> Self {
        Self::Characters([Character {
            name: name.to_owned(),
            patch,
            evidence: evidence.to_owned(),
        }])
    }

    pub(super) fn place(name: &str) -> Self {
        Self::Terms([Term { name: name.to_owned(), kind: TermKind::Place }])
    }

    pub(super) fn learning(who: &str, fact: &str, told_by: &str, evidence: &str) -> Self {
        let [who, fact, told_by, evidence] = [who, fact, told_by, evidence].map(str::to_owned);
        Self::Knowledge([Learning { who, fact, told_by, evidence }])
    }
}
