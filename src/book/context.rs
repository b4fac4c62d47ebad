//! What a call passes to the engine, and gets back, besides its result.

use crate::i18n::Redactor;
use crate::story::{BookId, vocabulary};
use crate::text::{Language, Message};

/// The engine fills it in whether or not the call succeeds.
#[derive(Default)]
pub struct CallContext {
    pub notices: Vec<Message>,
    pub status: Option<BookStatus>,
    pub redactor: Redactor,
    /// Set by the caller, to be shown hidden secrets.
    pub spoilers: bool,
    /// Set by the caller, to be told how far a long call has got.
    pub on_progress: Option<ProgressCallback>,
    pub(super) has_written: bool,
    pub(super) has_searched: bool,
}

/// Takes a stage, how much of it is done, and how much there is.
pub type ProgressCallback = Box<dyn Fn(Stage, usize, usize)>;

vocabulary!(Stage { Reading, Recording, Writing, Indexing });

impl CallContext {
    pub fn report_progress(&self, stage: Stage, done: usize, total: usize) {
        if let Some(callback) = &self.on_progress {
            callback(stage, done, total);
        }
    }
}

/// The content of the status line.
#[derive(Clone, Debug, PartialEq)]
pub struct BookStatus {
    pub id: BookId,
    pub title: String,
    pub language: Language,
    pub chapters: u32,
    pub words: u64,
    pub next_chapter: u32,
    pub open_debts: u32,
    pub damaged: bool,
}
