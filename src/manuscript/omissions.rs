//! Counts of what a Word, EPUB or HTML source has that is left out of its chapters.

use crate::msg;
use crate::text::Message;

#[derive(Debug, Default)]
pub struct Omissions {
    pub pictures: usize,
    /// The numbers and bullets that a program puts before the items of a list.
    pub list_marks: usize,
    /// In characters.
    pub hidden: usize,
    /// In characters: text whose deletion is tracked, and not yet accepted.
    pub deleted: usize,
    /// Files that are inserted in a Word document in a format of their own.
    pub embedded: usize,
    /// In paragraphs: footnotes, endnotes, comments and back matter.
    pub notes: usize,
    /// In paragraphs: what is marked as a title page, a contents list or the like.
    pub front_matter: usize,
}

impl Omissions {
    pub fn notices(&self) -> Vec<Message> {
        let Self { pictures, list_marks, hidden, deleted, embedded, notes, front_matter } = *self;
        let notices = [
            (pictures > 0).then(|| msg!("pictures-left", count = pictures)),
            (list_marks > 0).then(|| msg!("list-marks-left", count = list_marks)),
            (hidden > 0).then(|| msg!("hidden-text-noted", count = hidden)),
            (deleted > 0).then(|| msg!("deleted-text-left", count = deleted)),
            (embedded > 0).then(|| msg!("embedded-left", count = embedded)),
            (notes > 0).then(|| msg!("footnotes-noted", count = notes)),
            (front_matter > 0).then(|| msg!("front-matter-noted", count = front_matter)),
        ];
        notices.into_iter().flatten().collect()
    }
}
