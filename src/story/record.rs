//! What the chain stores. Each change puts or removes one keyed thing, so replay judges nothing.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    BookMeta, ChapterHead, ChapterId, Division, DocumentKey, EntityId, EntityKind, Fact, FactId,
    MemoryId, Slot, is_false, vocabulary,
};
use crate::text::Digest;

/// One write: its changes land together or not at all.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub at: Timestamp,
    /// The id of the token that wrote it.
    pub by: String,
    pub operation: Operation,
    /// Identifies a call that must not be applied twice.
    pub request: Option<Digest>,
    pub changes: Vec<Change>,
}

vocabulary!(
    /// What the author would say was done. Replay looks only at the changes.
    Operation { Init, Write, Draft, Commit, ForcedCommit, Pacing, Memory, HandEdit }
);

vocabulary!(
    /// How a text came to be.
    Origin { Written, Template, Refused, HandEdit }
);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum Change {
    Book(BookMeta),
    Division(Division),
    Slot(Slot),
    Entity {
        id: EntityId,
        kind: EntityKind,
        name: String,
    },
    /// Opens a chapter's next revision. Text and facts that the entry leaves alone carry over.
    Revision {
        chapter: ChapterId,
        revision: u32,
        head: ChapterHead,
    },
    Document {
        key: DocumentKey,
        revision: u32,
        origin: Origin,
        /// The title that a draft will be committed under.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        title: Option<String>,
        text: String,
    },
    Discard {
        key: DocumentKey,
    },
    Fact {
        chapter: ChapterId,
        fact: Fact,
    },
    Retract {
        fact: FactId,
    },
    Waiver(Waiver),
    Unwaive {
        chapter: ChapterId,
        finding: String,
    },
    Memory(Memory),
    Forget {
        memory: MemoryId,
    },
    Baseline(StyleMetrics),
}

/// The author's decision to let a finding stand.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Waiver {
    pub chapter: ChapterId,
    pub finding: String,
    pub rule: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subject: Option<EntityId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Also covers this rule and subject in every chapter from here up to this number.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub until: Option<u32>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub forced: bool,
}

/// A lesson or preference to keep for the whole book.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    pub id: MemoryId,
    pub title: String,
    pub content: String,
    pub kind: String,
    #[serde(default)]
    pub tags: Vec<String>,
}

/// Lengths are in characters, or in words for English; the rest are shares of the text.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StyleMetrics {
    pub sentence_length: f64,
    pub sentence_spread: f64,
    pub paragraph_length: f64,
    pub punctuation_density: f64,
    pub dialogue_share: f64,
}
