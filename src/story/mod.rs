//! The book as data: ids, records, facts, and how facts add up to the state of the story.

mod board;
mod book;
mod chapter;
mod contradiction;
mod document;
mod entries;
mod fact;
pub mod facts;
mod head;
mod ids;
mod items;
mod options;
mod outdated;
pub mod pacing;
mod range;
mod reading;
mod record;
mod renumbering;
mod scale;
mod source;
mod verdict;
mod workflow;

pub use board::{Board, Turn, TurnKind};
pub use book::{BookMeta, Division, Folders, Level, Predecessor, Severity, Tier, Workflow};
pub use chapter::{ChapterName, LAST_CHAPTER, MAX_LABEL_LEN, Position, Slot};
pub use contradiction::{Certainty, Contradiction, Passage};
pub use document::DocumentKey;
pub use entries::Entries;
pub use fact::{Established, Evidence, Fact, PlacedFact};
pub use facts::card::{Attribute, Card, List, Status, is_major_role};
pub use facts::debt::{Debt, DebtKind, DebtStatus, DebtTerms, Importance, Layer, Outcome};
pub use facts::patch::Free;
pub use facts::quantity::Quantity;
pub use facts::secret::{Mode, Secret};
pub use facts::term::{Term, TermKind};
pub use facts::world::{World, WorldList};
pub use facts::{Canon, Claim, FactKey};
pub use head::{ChapterHead, Ending, Hook, HookKind, HookStrength, Strand};
pub use ids::{BookId, ChapterId, EntityId, EntityKind, FactId, MemoryId, TenantId};
pub use items::is_common_item;
pub use options::{Options, Threshold};
pub use outdated::{Cause, Outdated};
pub use range::ChapterRange;
pub use reading::{Read, ReadingVerdict, Verdicts};
pub use record::{
    Change, ChangeKey, Entry, Memory, OpenFinding, Operation, Origin, StyleMetrics, Waiver,
};
pub use renumbering::Renumbering;
pub use scale::Scale;
pub use source::{Source, SourceKey, SourceKind};
pub use verdict::{Dimension, Judgement, Ruling};
pub use workflow::{
    ApprovalStage, Milestone, QueuedWork, WorkItem, WorkflowEvent, WorkflowEventKey,
};

/// The arguments in which a writer declares facts.
pub mod deltas {
    pub use crate::story::facts::Deltas;
    pub use crate::story::facts::patch::{CharacterDelta, Patch};
    pub use crate::story::facts::secret::KnowledgeDelta;
}

/// Declares a closed set of words with one spelling in records, SQL, schemas and replies.
macro_rules! vocabulary {
    ($(#[$meta:meta])* $name:ident { $($(#[$variant_meta:meta])* $variant:ident),* $(,)? }) => {
        #[derive(
            Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash,
            serde::Serialize, serde::Deserialize, schemars::JsonSchema,
            strum::Display, strum::EnumString, strum::IntoStaticStr, strum::VariantArray,
        )]
        $(#[$meta])*
        #[serde(rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case")]
        pub enum $name { $($(#[$variant_meta])* $variant),* }

        impl $name {
            pub fn as_str(self) -> &'static str {
                self.into()
            }
        }

        impl From<$name> for $crate::text::Argument {
            fn from(word: $name) -> Self {
                Self::Word(word.as_str().to_owned())
            }
        }
    };
}
pub(crate) use vocabulary;

fn is_false(flag: &bool) -> bool {
    !flag
}
