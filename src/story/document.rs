use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::{ChapterId, Tier};

/// Names a text that is also a Markdown file in the book's folder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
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
    VolumeSummary(u32),
    Setting(String),
    Note(Date),
    /// A note with a name, which an import makes of any text that is not a chapter.
    Memo(String),
}

impl DocumentKey {
    pub fn chapter(&self) -> Option<ChapterId> {
        match self {
            Self::Text(id) | Self::Draft(id) | Self::Outline(id) => Some(*id),
            _ => None,
        }
    }

    /// The part or volume that it plans or sums up.
    pub fn division(&self) -> Option<(Tier, u32)> {
        match self {
            Self::Part(number) | Self::PartSummary(number) => Some((Tier::Part, *number)),
            Self::Volume(number) | Self::VolumeSummary(number) => Some((Tier::Volume, *number)),
            _ => None,
        }
    }

    /// What its text is about without having to say so: a setting's name, or else nothing.
    pub fn subject(&self) -> &str {
        if let Self::Setting(name) = self { name } else { "" }
    }

    pub fn is_summary(&self) -> bool {
        matches!(self, Self::PartSummary(_) | Self::VolumeSummary(_))
    }
}
