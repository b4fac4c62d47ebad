//! The book as data: ids, records, facts and their pure transitions.

mod board;
mod book;
mod canon;
mod card;
mod chapter;
mod debt;
pub mod deltas;
mod document;
mod entries;
mod fact;
mod head;
mod ids;
mod items;
mod merging;
mod options;
pub mod pacing;
mod range;
mod record;
mod renumbering;
mod rewording;
mod scale;
mod source;
mod verdict;
mod workflow;
mod world;

pub use board::{Board, Turn, TurnKind};
pub use book::{BookMeta, Division, Folders, Level, Severity, Tier, Workflow};
pub use canon::{Canon, Knowing, Quantity, Secret, Term};
pub use card::{Card, Established, is_major_role};
pub use chapter::{ChapterName, LAST_CHAPTER, Position, Slot};
pub use debt::{Debt, DebtStatus};
pub use document::DocumentKey;
pub use entries::Entries;
pub use fact::{
    Attribute, Claim, DebtKind, DebtTerms, Evidence, Fact, Free, Importance, Layer, List, Mode,
    Outcome, PlacedFact, Status, TermKind, WorldList,
};
pub use head::{ChapterHead, Ending, Hook, HookKind, HookStrength, Strand};
pub use ids::{BookId, ChapterId, EntityId, EntityKind, FactId, MemoryId, TenantId};
pub use items::is_common_item;
pub use merging::FactKey;
pub use options::{Options, Threshold};
pub use range::ChapterRange;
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
pub use world::World;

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
