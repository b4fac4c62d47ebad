//! What a search looks through.

use serde::{Deserialize, Serialize};

use super::{ChapterId, DocumentKey, EntityId, MemoryId, Position, vocabulary};
use crate::text::Digest;

/// Names one searchable text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SourceKey {
    Document(DocumentKey),
    /// A chapter's title and summary.
    Summary(ChapterId),
    /// A chapter's events, and what it adds to the world.
    Record(ChapterId),
    Character(EntityId),
    Term(EntityId),
    Debt(EntityId),
    Secret(EntityId),
    Memory(MemoryId),
}

vocabulary!(SourceKind { Prose, Outline, Setting, Summary, Card, Memory });

impl SourceKey {
    /// `None` for what is not searched: drafts and the journal.
    pub fn kind(&self) -> Option<SourceKind> {
        use DocumentKey::*;
        Some(match self {
            Self::Document(Text(_)) => SourceKind::Prose,
            Self::Document(Outline(_) | Master | Part(_) | Volume(_)) => SourceKind::Outline,
            Self::Document(Setting(_)) => SourceKind::Setting,
            Self::Document(PartSummary(_) | VolumeSummary(_)) | Self::Summary(_) => {
                SourceKind::Summary
            }
            Self::Document(Draft(_) | Note(_) | Memo(_)) => return None,
            Self::Record(_)
            | Self::Character(_)
            | Self::Term(_)
            | Self::Debt(_)
            | Self::Secret(_) => SourceKind::Card,
            Self::Memory(_) => SourceKind::Memory,
        })
    }

    /// As [`DocumentKey::subject`], for the source that has `text`. A card starts with its name.
    pub fn subject<'a>(&'a self, text: &'a str) -> &'a str {
        match self {
            Self::Document(key) => key.subject(),
            Self::Character(_) | Self::Term(_) => text.lines().next().unwrap_or_default(),
            _ => "",
        }
    }

    pub fn chapter(&self) -> Option<ChapterId> {
        match self {
            Self::Document(key) => key.chapter(),
            Self::Summary(id) | Self::Record(id) => Some(*id),
            _ => None,
        }
    }
}

/// The current position, digest and size of a searchable text.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub key: SourceKey,
    /// Where it enters the story; chapter 0 if it has no place there.
    pub position: Position,
    pub digest: Digest,
    pub bytes: usize,
}
