//! What is set for a book as a whole.

use serde::{Deserialize, Serialize};

use super::{
    Board, BookId, ChapterId, ChapterRange, DocumentKey, Options, Threshold, is_false, vocabulary,
};
use crate::msg;
use crate::text::{Language, Message};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BookMeta {
    pub title: String,
    pub language: Language,
    /// Fixed when the book is made, so that changing its language moves no file.
    pub folders: Folders,
    pub workflow: Workflow,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub genre: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub genre_tags: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub logline: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target_words: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target_chapters: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub chapter_words: Option<u32>,
    #[serde(default)]
    pub options: Options,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub follows: Option<Predecessor>,
}

/// The book of the same tenant that a sequel or a side story starts from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Predecessor {
    pub book: BookId,
    /// Its last chapter that counts.
    pub chapter: ChapterId,
    /// That chapter's number at the time, in case it is deleted.
    pub number: u32,
}

impl BookMeta {
    pub fn chapter_target(&self) -> u32 {
        self.chapter_words.unwrap_or(3000)
    }

    /// How much the author means to write in a day. By default it is one chapter.
    pub fn daily_goal(&self) -> u32 {
        match self.options.threshold(Threshold::DailyWords) {
            0 => self.chapter_target(),
            words => words,
        }
    }
}

vocabulary!(Folders { Chinese, English });
vocabulary!(Workflow { Light, Gated, Strict });
vocabulary!(Severity { Error, Warning, Info });
vocabulary!(
    /// How much a book cares about one rule.
    Level { Error, Warning, Info, Off }
);

vocabulary!(Tier { Part, Volume });

/// A part or a volume. Its outline is a document of its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Division {
    pub tier: Tier,
    pub number: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub range: Option<ChapterRange>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hook: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub board: Option<Box<Board>>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub archived: bool,
}

impl Division {
    pub fn blank(tier: Tier, number: u32) -> Self {
        Self { tier, number, title: None, range: None, hook: None, board: None, archived: false }
    }

    pub fn outline_key(&self) -> DocumentKey {
        match self.tier {
            Tier::Part => DocumentKey::Part(self.number),
            Tier::Volume => DocumentKey::Volume(self.number),
        }
    }

    pub fn label(&self) -> Message {
        match self.tier {
            Tier::Part => msg!("part-number", number = self.number),
            Tier::Volume => msg!("volume-number", number = self.number),
        }
    }

    pub fn summary_key(&self) -> DocumentKey {
        match self.tier {
            Tier::Part => DocumentKey::PartSummary(self.number),
            Tier::Volume => DocumentKey::VolumeSummary(self.number),
        }
    }

    pub fn is_over_by(&self, chapter: u32) -> bool {
        self.range.is_some_and(|range| range.last <= chapter)
    }

    pub fn covers(&self, chapter: u32) -> bool {
        self.range.is_some_and(|range| range.contains(chapter))
    }
}
