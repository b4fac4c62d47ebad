//! What the rules know about the rest of the book, besides the declared facts.

use super::{Reported, WordLists};
use crate::story::pacing::Rhythm;
use crate::story::{ChapterHead, ChapterName, EntityId, Layer, StyleMetrics};

/// A committed chapter before the one under review.
#[derive(Clone, Debug)]
pub struct EarlierChapter {
    pub name: ChapterName,
    pub head: ChapterHead,
    pub text: String,
}

/// Every list is bounded, so that a review costs the same in any chapter.
#[derive(Default)]
pub struct Background {
    pub outline: Option<String>,
    /// The committed text that this submission would replace.
    pub replaced: Option<String>,
    /// Whether any chapter of the book has an outline.
    pub is_outlined: bool,
    /// The author has declined planning.
    pub is_unplanned: bool,
    pub chapter_target: u32,
    /// The last few chapters, the latest first.
    pub recent: Vec<EarlierChapter>,
    /// Older chapters that have a passage in common with this one.
    pub overlapping: Vec<EarlierChapter>,
    /// The style to compare with. It is set only when a comparison is due.
    pub baseline: Option<StyleMetrics>,
    /// The pacing as of the previous chapter.
    pub rhythm: Rhythm,
    pub story_day: Option<i64>,
    /// How many open debts are due soon or overdue. Only the nearest few are loaded into the canon.
    pub due_debts: usize,
    /// `None` in a book that never opened a question.
    pub open_questions: Option<Vec<EntityId>>,
    pub layers_opened: Vec<Layer>,
    /// The last chapter that paid a debt or may have, or else the first that planted one.
    pub last_payoff: Option<u32>,
    /// Major characters who have been away longest. Their cards are in the canon.
    pub unseen: Vec<EntityId>,
    pub has_parts: bool,
    /// The numbers of the last few imported chapters that have no facts yet, the latest first.
    pub unrecorded: Vec<u32>,
    pub contradictions: Vec<Reported>,
    pub word_lists: WordLists,
}
