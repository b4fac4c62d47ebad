//! What the chain stores. Each change sets or removes one value, so replay makes no decisions.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    BookMeta, ChapterHead, ChapterId, Division, DocumentKey, EntityId, EntityKind, Fact, FactId,
    MemoryId, Slot, Tier, WorkflowEvent, WorkflowEventKey, is_false, vocabulary,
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
    /// What the operation was given, for the log: "3 → 7".
    pub detail: Option<String>,
    /// The record whose state an undo brings back.
    pub restores: Option<u64>,
    pub changes: Vec<Change>,
}

impl Entry {
    pub fn new(at: Timestamp, by: &str, operation: Operation, changes: Vec<Change>) -> Self {
        Self {
            at,
            by: by.to_owned(),
            operation,
            request: None,
            detail: None,
            restores: None,
            changes,
        }
    }

    /// The documents whose files it may change, each once.
    pub fn documents(&self) -> Vec<DocumentKey> {
        let keys = self.changes.iter().filter_map(|change| match change {
            Change::Document { key, .. } | Change::Discard { key } => Some(key.clone()),
            // A new title renames the chapter's file.
            Change::Revision { chapter, .. } => Some(DocumentKey::Text(*chapter)),
            _ => None,
        });
        let mut seen = BTreeSet::new();
        keys.filter(|key| seen.insert(key.clone())).collect()
    }
}

vocabulary!(
    /// What the author would say was done. Replay looks only at the changes.
    Operation {
        Init, Fork, Write, Draft, RefusedCommit, Commit, ForcedCommit, Pacing, Memory, HandEdit,
        Insert, Delete, Move, Rename, Merge, ReplaceAll, Rollback, Undo, Lock, Unlock,
        Design, Verdict, Approve, Advance, Redo, Import, Waive, Repair, Confirm, Dismiss,
        SecondReading, Correct, Unwaive,
    }
);

impl Operation {
    /// Whether it counts as a step for undo.
    pub fn changes_content(self) -> bool {
        !matches!(
            self,
            Self::Init
                | Self::Fork
                | Self::RefusedCommit
                | Self::Lock
                | Self::Unlock
                | Self::Repair
        )
    }
}

vocabulary!(
    /// Where a text came from. One that is `Typed` was committed from the dashboard's editor.
    Origin { Written, Template, Refused, HandEdit, Imported, Typed }
);

impl Origin {
    /// A model must show that it has read such a text before it replaces it.
    pub fn is_by_author(self) -> bool {
        matches!(self, Self::HandEdit | Self::Typed)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all = "snake_case", rename_all_fields = "camelCase")]
#[strum(serialize_all = "snake_case")]
pub enum Change {
    Book(BookMeta),
    Division(Division),
    Undivide {
        tier: Tier,
        number: u32,
    },
    Slot(Slot),
    /// Removes a chapter that earlier changes have emptied.
    Unslot {
        chapter: ChapterId,
    },
    Lock {
        chapter: ChapterId,
        locked: bool,
    },
    Entity {
        id: EntityId,
        kind: EntityKind,
        name: String,
    },
    /// Removes an identity that no fact names any more.
    Unname {
        id: EntityId,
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
    #[serde(rename = "concern")]
    #[strum(serialize = "concern")]
    OpenFinding(OpenFinding),
    Settle {
        chapter: ChapterId,
        finding: String,
    },
    Memory(Memory),
    Forget {
        memory: MemoryId,
    },
    Baseline(Option<StyleMetrics>),
    #[serde(rename = "mark")]
    #[strum(serialize = "mark")]
    Event(WorkflowEvent),
    #[serde(rename = "unmark")]
    #[strum(serialize = "unmark")]
    RemoveEvent(WorkflowEventKey),
}

/// What a change sets or removes. Each variant depends only on those listed before it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChangeKey {
    Book,
    Baseline,
    Division(Tier, u32),
    Memory(MemoryId),
    Entity(EntityId),
    Slot(ChapterId),
    Lock(ChapterId),
    Revision(ChapterId),
    Document(DocumentKey),
    Fact(FactId),
    Waiver(ChapterId, String),
    OpenFinding(ChapterId, String),
    Event(WorkflowEventKey),
}

impl Change {
    pub fn book_meta(&self) -> Option<&BookMeta> {
        if let Self::Book(meta) = self { Some(meta) } else { None }
    }

    pub fn key(&self) -> ChangeKey {
        match self {
            Self::Book(_) => ChangeKey::Book,
            Self::Event(event) => ChangeKey::Event(event.key()),
            Self::RemoveEvent(key) => ChangeKey::Event(key.clone()),
            Self::Baseline(_) => ChangeKey::Baseline,
            Self::Division(Division { tier, number, .. }) | Self::Undivide { tier, number } => {
                ChangeKey::Division(*tier, *number)
            }
            Self::Memory(Memory { id, .. }) | Self::Forget { memory: id } => ChangeKey::Memory(*id),
            Self::Entity { id, .. } | Self::Unname { id } => ChangeKey::Entity(*id),
            Self::Slot(Slot { id, .. }) | Self::Unslot { chapter: id } => ChangeKey::Slot(*id),
            Self::Lock { chapter, .. } => ChangeKey::Lock(*chapter),
            Self::Revision { chapter, .. } => ChangeKey::Revision(*chapter),
            Self::Document { key, .. } | Self::Discard { key } => ChangeKey::Document(key.clone()),
            Self::Fact { fact: Fact { id, .. }, .. } | Self::Retract { fact: id } => {
                ChangeKey::Fact(*id)
            }
            Self::Waiver(Waiver { chapter, finding, .. }) | Self::Unwaive { chapter, finding } => {
                ChangeKey::Waiver(*chapter, finding.clone())
            }
            Self::OpenFinding(OpenFinding { chapter, finding, .. })
            | Self::Settle { chapter, finding } => {
                ChangeKey::OpenFinding(*chapter, finding.clone())
            }
        }
    }
}

/// A finding that a change elsewhere caused. It is on the to-do list until it is fixed or waived.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenFinding {
    pub chapter: ChapterId,
    pub finding: String,
    pub rule: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subject: Option<EntityId>,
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

impl Waiver {
    /// For a finding in a chapter that the waiver reaches.
    pub fn covers(&self, finding: &str, rule: &str, subject: Option<EntityId>) -> bool {
        let is_same_kind = self.rule == rule && self.subject == subject;
        self.finding == finding || (self.until.is_some() && is_same_kind)
    }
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
