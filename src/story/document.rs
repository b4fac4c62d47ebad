use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::ChapterId;

/// Names a text that is also a Markdown file in the book's folder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "kind", content = "of", rename_all = "snake_case")]
pub enum DocumentKey {
    /// A chapter's committed prose.
    Text(ChapterId),
    Draft(ChapterId),
    Outline(ChapterId),
    Master,
    Part(u32),
    PartSummary(u32),
    Volume(u32),
    Setting(String),
    Note(Date),
}

impl DocumentKey {
    pub fn chapter(&self) -> Option<ChapterId> {
        match self {
            Self::Text(id) | Self::Draft(id) | Self::Outline(id) => Some(*id),
            _ => None,
        }
    }
}
