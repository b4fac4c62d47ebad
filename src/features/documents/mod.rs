//! Writing and reading the book's documents: outlines, settings, drafts and the journal.

mod cleanup;
mod conflicts;
mod divisions;
mod drafts;
mod edits;
mod guide;
mod lookup;
mod read;
mod settings;
mod typed;
mod write;

pub use cleanup::{Submitted, accept_chapter, accept_text, without_heading};
pub use conflicts::{check_base, is_mostly_replaced};
pub use drafts::{
    discard_draft, is_from_other_copy, keep_unsaved, supersedes, text_and_draft, waiting_draft,
};
pub use edits::{Edit, Edited, edit_chapter};
pub use guide::{guide, library_guide};
pub use lookup::{Found, find, has_outline, is_written, key_of, not_found};
pub use read::{check_reached, list, read, read_as_of};
pub use settings::{
    approval_problems, form_document, form_name, is_filled, is_style, setting_names, style_name,
};
pub use typed::save_typed;
pub use write::{plan_write, write, write_style};

use std::borrow::Cow;

use jiff::civil::Date;

use crate::i18n::Redactor;
use crate::story::{Board, ChapterName, ChapterRange, Division, DocumentKey, Origin};
use crate::text::Message;

/// A document as a caller names it.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Master,
    Part(u32),
    PartSummary(u32),
    Volume(u32),
    VolumeSummary(u32),
    Outline(ChapterName),
    Setting(String),
    /// A chapter's draft; when reading, its committed text if it has no draft.
    Text(ChapterName),
    /// Only for reading: the committed text, whatever draft there is.
    Committed(ChapterName),
    /// Today's by default, in the server's time zone.
    Note(Option<Date>),
    /// A note that has a name in place of a date.
    Memo(String),
}

impl Target {
    /// The document's `text` without hidden secrets.
    pub fn redact<'t>(&self, redactor: &Redactor, text: &'t str) -> Cow<'t, str> {
        match self {
            // Prose is what the reader sees anyway, and must come back whole to be revised.
            Self::Text(_) | Self::Committed(_) => text.into(),
            Self::Setting(name) => redactor.redact_about(name, text),
            _ => redactor.redact(text),
        }
    }

    /// `chapter` names the chapter of a key that has one.
    pub fn of(key: DocumentKey, chapter: ChapterName) -> Self {
        match key {
            DocumentKey::Text(_) => Self::Committed(chapter),
            DocumentKey::Draft(_) => Self::Text(chapter),
            DocumentKey::Outline(_) => Self::Outline(chapter),
            DocumentKey::Master => Self::Master,
            DocumentKey::Part(number) => Self::Part(number),
            DocumentKey::PartSummary(number) => Self::PartSummary(number),
            DocumentKey::Volume(number) => Self::Volume(number),
            DocumentKey::VolumeSummary(number) => Self::VolumeSummary(number),
            DocumentKey::Setting(name) => Self::Setting(name),
            DocumentKey::Note(date) => Self::Note(Some(date)),
            DocumentKey::Memo(name) => Self::Memo(name),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Write {
    pub text: Option<String>,
    /// For a chapter's text, in place of `text`.
    pub edits: Vec<Edit>,
    pub append: bool,
    pub base_revision: Option<u32>,
    pub request_id: Option<String>,
    pub title: Option<String>,
    pub range: Option<ChapterRange>,
    pub hook: Option<String>,
    pub board: Option<Board>,
}

/// A document after a write, or as it was read.
pub struct Written {
    pub label: Message,
    pub file: String,
    pub revision: u32,
    pub words: u32,
    pub text: String,
    pub is_draft: bool,
    pub division: Option<Division>,
}

pub struct Listed {
    pub target: Target,
    pub label: Message,
    pub file: String,
    pub revision: u32,
    pub origin: Origin,
}
