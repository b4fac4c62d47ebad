//! The model's verdict on a chapter's text.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ChapterId, Options, Threshold, vocabulary};
use crate::text::Digest;

vocabulary!(Dimension {
    Beats,
    Plot,
    Character,
    Foreshadowing,
    Settings,
    Continuity,
    Rhythm,
    HighPoints,
    Hook,
    Repetition,
});

/// One dimension of a verdict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("x-primary" = "dimension", "x-secondary" = "pass"))]
pub struct Ruling {
    #[schemars(extend("x-joined" = true))]
    pub dimension: Dimension,
    pub pass: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quote: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

/// The latest verdict on a chapter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judgement {
    pub chapter: ChapterId,
    /// The digest of the text that was judged.
    pub digest: Digest,
    /// The receipt of the brief that it was judged against.
    pub receipt: String,
    pub rulings: Vec<Ruling>,
    /// Verdicts in a row that failed.
    pub failures: u32,
    /// The author accepted the text anyway.
    #[serde(default, skip_serializing_if = "super::is_false")]
    pub overruled: bool,
}

impl Judgement {
    pub fn failed(&self) -> impl Iterator<Item = &Ruling> {
        self.rulings.iter().filter(|ruling| !ruling.pass)
    }

    pub fn is_for_the_author(&self, options: &Options) -> bool {
        self.failures >= options.threshold(Threshold::ReviewRounds).max(1)
    }
}
