//! What the workflow must remember, because the book's texts do not show it.

use serde::{Deserialize, Serialize};

use super::{
    Change, ChapterId, ChapterRange, Contradiction, DocumentKey, Judgement, Operation, Outdated,
    Read, ReadingVerdict, SourceKey, vocabulary,
};
use crate::text::Digest;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WorkflowEvent {
    Approval {
        #[serde(rename = "paper")]
        stage: ApprovalStage,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        chapter: Option<ChapterId>,
        /// Covers this stage and all earlier ones, so editing any of them voids the approval.
        digest: Digest,
    },
    Judgement(Judgement),
    Skipped(WorkItem),
    Reached {
        milestone: Milestone,
        chapter: u32,
    },
    #[serde(rename = "detour")]
    Queued(QueuedWork),
    Reading(ReadingVerdict),
    Contradiction(Contradiction),
    Outdated(Outdated),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "kind", content = "of", rename_all = "snake_case")]
pub enum WorkflowEventKey {
    Approval(ApprovalStage, Option<ChapterId>),
    Judgement(ChapterId),
    Skipped(WorkItem),
    Reached(Milestone),
    #[serde(rename = "detour")]
    Queued(WorkItem),
    Reading(Read),
    /// With the id of its finding.
    Contradiction(ChapterId, String),
    Outdated(SourceKey, String),
}

vocabulary!(
    /// What the author of a strict book approves, in this order.
    ApprovalStage { Rules, Spec, Canon, Outline, Chapter }
);

vocabulary!(
    /// Work that goes through the book chapter by chapter.
    Milestone { Outlines, Report, Final, Cast, Present, Threads }
);

/// A piece of work that can be skipped, or gone back to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WorkItem {
    Document(DocumentKey),
    Scale,
    Cast,
    /// Skipping it skips the steps that take over an imported book.
    CatchUp,
    Write(ChapterId),
    Revise(ChapterId),
    Review(ChapterId),
    Audit(ChapterRange),
    Report(ChapterRange),
    /// Recording the imported chapters of a range.
    History(ChapterRange),
    /// Every outline of a part, a volume or a chapter.
    Planning,
    /// Bringing outdated outlines, summaries, settings and cards into line.
    Align,
}

/// Work that the author asked for, which comes before the usual next step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct QueuedWork {
    #[serde(rename = "errand")]
    pub item: WorkItem,
    /// The highest is taken first.
    pub rank: u32,
    /// What the author asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The texts that the chapter already had. Committing one of them again is not a rewrite.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub superseded: Vec<Digest>,
    /// The chapter that an audit began with, once its item is only the rest of the range.
    #[serde(default, rename = "begunAt", skip_serializing_if = "Option::is_none")]
    pub begun_at: Option<u32>,
}

impl WorkflowEvent {
    pub fn key(&self) -> WorkflowEventKey {
        match self {
            Self::Approval { stage, chapter, .. } => WorkflowEventKey::Approval(*stage, *chapter),
            Self::Judgement(judgement) => WorkflowEventKey::Judgement(judgement.chapter),
            Self::Skipped(item) => WorkflowEventKey::Skipped(item.clone()),
            Self::Reached { milestone, .. } => WorkflowEventKey::Reached(*milestone),
            Self::Queued(work) => WorkflowEventKey::Queued(work.item.clone()),
            Self::Reading(verdict) => WorkflowEventKey::Reading(verdict.of.clone()),
            Self::Contradiction(found) => {
                WorkflowEventKey::Contradiction(found.later.chapter, found.finding.clone())
            }
            Self::Outdated(it) => WorkflowEventKey::Outdated(it.source.clone(), it.id.clone()),
        }
    }
}

impl WorkflowEventKey {
    pub fn chapter(&self) -> Option<ChapterId> {
        match self {
            Self::Approval(_, chapter) => *chapter,
            Self::Judgement(chapter)
            | Self::Contradiction(chapter, _)
            | Self::Reading(Read::Statement { chapter, .. }) => Some(*chapter),
            Self::Skipped(item) | Self::Queued(item) => item.chapter(),
            Self::Outdated(source, _) => source.chapter(),
            Self::Reached(_) | Self::Reading(Read::Person(_)) => None,
        }
    }
}

impl WorkItem {
    pub fn chapter(&self) -> Option<ChapterId> {
        match self {
            Self::Document(key) => key.chapter(),
            Self::Write(chapter) | Self::Revise(chapter) | Self::Review(chapter) => Some(*chapter),
            _ => None,
        }
    }

    pub fn is_done_by(&self, operation: Operation, change: &Change) -> bool {
        let is_commit = matches!(operation, Operation::Commit | Operation::ForcedCommit);
        match (self, change) {
            (Self::Document(target), Change::Document { key, .. }) => target == key,
            (Self::Document(target), Change::Division(division)) => {
                *target == division.outline_key()
            }
            (Self::Scale, Change::Book(_)) => true,
            (Self::Cast, Change::Revision { chapter, .. }) if *chapter == ChapterId::CANON => true,
            (Self::Cast, _) => operation == Operation::Design,
            (Self::Write(target) | Self::Revise(target), Change::Revision { chapter, .. }) => {
                is_commit && target == chapter
            }
            _ => false,
        }
    }
}
