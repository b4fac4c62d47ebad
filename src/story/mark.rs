//! What the workflow must remember, because it cannot be read off the book's texts.

use serde::{Deserialize, Serialize};

use super::{Change, ChapterId, ChapterRange, DocumentKey, Judgement, Operation, vocabulary};
use crate::text::Digest;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    Approval {
        paper: Paper,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        chapter: Option<ChapterId>,
        /// Covers the paper and every one before it, so a change upstream voids it.
        digest: Digest,
    },
    Judgement(Judgement),
    Skipped(Errand),
    Reached {
        milestone: Milestone,
        chapter: u32,
    },
    Detour(Detour),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "kind", content = "of", rename_all = "snake_case")]
pub enum MarkKey {
    Approval(Paper, Option<ChapterId>),
    Judgement(ChapterId),
    Skipped(Errand),
    Reached(Milestone),
    Detour(Errand),
}

vocabulary!(
    /// What the author of a strict book approves, in this order.
    Paper { Rules, Spec, Canon, Outline, Chapter }
);

vocabulary!(
    /// Work that goes through the book chapter by chapter.
    Milestone { Outlines, Report, Final }
);

/// A piece of work that can be skipped, or gone back to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Errand {
    Document(DocumentKey),
    Scale,
    Cast,
    CatchUp,
    Write(ChapterId),
    Revise(ChapterId),
    Review(ChapterId),
    Audit(ChapterRange),
    Report(ChapterRange),
}

/// An errand that comes before the book's own next step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Detour {
    pub errand: Errand,
    /// The highest is taken first.
    pub rank: u32,
    /// What the author asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The texts that the chapter had, none of which is the rewrite.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub superseded: Vec<Digest>,
}

impl Mark {
    pub fn key(&self) -> MarkKey {
        match self {
            Self::Approval { paper, chapter, .. } => MarkKey::Approval(*paper, *chapter),
            Self::Judgement(judgement) => MarkKey::Judgement(judgement.chapter),
            Self::Skipped(errand) => MarkKey::Skipped(errand.clone()),
            Self::Reached { milestone, .. } => MarkKey::Reached(*milestone),
            Self::Detour(detour) => MarkKey::Detour(detour.errand.clone()),
        }
    }
}

impl MarkKey {
    pub fn chapter(&self) -> Option<ChapterId> {
        match self {
            Self::Approval(_, chapter) => *chapter,
            Self::Judgement(chapter) => Some(*chapter),
            Self::Skipped(errand) | Self::Detour(errand) => errand.chapter(),
            Self::Reached(_) => None,
        }
    }
}

impl Errand {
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
            (Self::Document(own), Change::Document { key, .. }) => own == key,
            (Self::Document(own), Change::Division(division)) => *own == division.outline_key(),
            (Self::Scale, Change::Book(_)) => true,
            (Self::Cast, Change::Revision { chapter, .. }) if *chapter == ChapterId::CANON => true,
            (Self::Cast, _) => operation == Operation::Design,
            (Self::Write(own) | Self::Revise(own), Change::Revision { chapter, .. }) => {
                is_commit && own == chapter
            }
            _ => false,
        }
    }
}
