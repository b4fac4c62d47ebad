//! A fact: one claim that a revision of a chapter makes, with its evidence.

use serde::{Deserialize, Serialize};

use super::{ChapterName, Claim, FactId, Mode, Position, is_false};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fact {
    pub id: FactId,
    pub claim: Claim,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Evidence>,
    /// Why someone returned or fell in rank.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// It has no evidence, and sorts before the other facts of its chapter instead of after them.
    #[serde(default, skip_serializing_if = "is_false")]
    pub early: bool,
}

impl Fact {
    /// Where in its chapter the change happens, if that is known.
    pub fn offset(&self) -> Option<usize> {
        self.evidence.as_ref()?.at
    }

    pub fn quote(&self) -> Option<&str> {
        self.evidence.as_ref().map(|evidence| evidence.quote.as_str())
    }

    /// Order within a chapter: by evidence. Facts without any come last, unless they are `early`.
    pub fn order(&self) -> (usize, FactId) {
        let place = self.evidence.as_ref().and_then(|evidence| evidence.at.or(evidence.near));
        (place.unwrap_or(if self.early { 0 } else { usize::MAX }), self.id)
    }

    /// `chapter` has all the facts of its chapter.
    pub fn without_evidence(&self, chapter: &[Self]) -> Self {
        let key = self.claim.key();
        // Without evidence it would sort last, and overwrite the facts that followed it.
        let early = matches!(self.claim, Claim::Knowledge { mode: Mode::Unaware, .. })
            || chapter.iter().any(|other| other.claim.key() == key && other.order() > self.order());
        Self { evidence: None, early, ..self.clone() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub quote: String,
    /// Byte offset in the chapter's text; absent while the quote is not in it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<usize>,
    /// Roughly where the quote was before a hand edit removed it. This keeps the fact in order.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub near: Option<usize>,
}

/// A fact with the chapter that holds it.
#[derive(Clone, Debug, PartialEq)]
pub struct PlacedFact {
    pub chapter: ChapterName,
    pub position: Position,
    pub fact: Fact,
}

/// Where a value was established, so that it can be quoted back.
#[derive(Clone, Debug, PartialEq)]
pub struct Established {
    pub chapter: ChapterName,
    pub quote: Option<String>,
}

impl From<&PlacedFact> for Established {
    fn from(placed: &PlacedFact) -> Self {
        Self { chapter: placed.chapter.clone(), quote: placed.fact.quote().map(str::to_owned) }
    }
}
