//! Two passages that the model, on a second reading, found cannot both be true.

use serde::{Deserialize, Serialize};

use super::{ChapterId, vocabulary};

/// It stands only while both chapters still have their quotes, word for word.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contradiction {
    /// The id of its finding, by which it is waived.
    pub finding: String,
    pub later: Passage,
    /// It may be in the same chapter.
    pub earlier: Passage,
    pub note: String,
    pub certainty: Certainty,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Passage {
    pub chapter: ChapterId,
    pub quote: String,
}

vocabulary!(
    #[derive(Default)]
    Certainty {
        Sure,
        #[default]
        Likely,
        Possible,
    }
);

impl Certainty {
    /// Most of those that a model calls possible turn out not to need one.
    pub fn calls_for_a_fix(self) -> bool {
        self != Self::Possible
    }
}

impl Passage {
    /// Whether one is the other, or a part of it.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.chapter == other.chapter
            && (self.quote.contains(&other.quote) || other.quote.contains(&self.quote))
    }
}

impl Contradiction {
    pub fn has_passages_of(&self, other: &Self) -> bool {
        self.later.overlaps(&other.later) && self.earlier.overlaps(&other.earlier)
    }
}
