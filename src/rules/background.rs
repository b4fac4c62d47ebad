//! What the rules know of the book around a chapter, besides the state of its story.

use crate::story::pacing::Rhythm;
use crate::story::{ChapterHead, ChapterName, EntityId, Layer, StyleMetrics};

/// A committed chapter before the one under review.
#[derive(Clone, Debug)]
pub struct Earlier {
    pub name: ChapterName,
    pub head: ChapterHead,
    pub text: String,
}

/// Every list is bounded, so that a review costs the same in any chapter.
#[derive(Default)]
pub struct Background {
    pub outline: Option<String>,
    /// The chapter's committed text, if this one is to take its place.
    pub replaced: Option<String>,
    /// Whether any chapter of the book has an outline.
    pub is_outlined: bool,
    pub chapter_target: u32,
    /// The last few chapters, the latest first.
    pub recent: Vec<Earlier>,
    /// Older chapters that have a passage in common with this one.
    pub echoes: Vec<Earlier>,
    /// Only where this chapter is due for a comparison.
    pub baseline: Option<StyleMetrics>,
    /// As of the chapter before.
    pub rhythm: Rhythm,
    pub story_day: Option<i64>,
    /// Open debts that are due soon or overdue. The nearest few are in the canon.
    pub due_debts: usize,
    /// `None` in a book that never opened a question.
    pub open_questions: Option<Vec<EntityId>>,
    pub layers_opened: Vec<Layer>,
    /// The last chapter that paid a debt, or else the first that planted one.
    pub last_payoff: Option<u32>,
    /// Major characters who have been away longest. Their cards are in the canon.
    pub unseen: Vec<EntityId>,
    pub has_parts: bool,
}
