//! Removes what is certainly not prose from a chapter that a model sent. Each repair gets a notice.
//!
//! Anything doubtful stays, for the rules to report.

mod heading;
#[cfg(test)]
mod tests;
mod wrappers;

use crate::book::{Code, MAX_TEXT_LEN, Reader, Result};
use crate::msg;
use crate::story::{ChapterName, DocumentKey};
use crate::text::{Message, normalize, one_line, shorten};

/// How much of a removed passage its notice quotes.
const MAX_QUOTED: usize = 40;

/// A chapter's text and title, as they are stored.
pub struct Submitted {
    pub text: Option<String>,
    pub title: Option<String>,
}

/// Cleans the text and the title that were sent for `chapter`. A heading gives a missing title.
pub fn accept_chapter(
    book: &Reader,
    chapter: &ChapterName,
    text: Option<&str>,
    title: Option<&str>,
) -> Result<Submitted> {
    let mut cleaner = Cleaner::new(chapter, title);
    let mut text = text.map(accept_text).transpose()?;
    // A chapter that is sent again as it is stored must stay the same revision.
    if let Some(text) = text.as_mut()
        && !is_committed_text(book, chapter, text)?
    {
        *text = cleaner.clean(text);
    }
    book.notify_all(cleaner.notices);
    Ok(Submitted { text, title: cleaner.title })
}

fn is_committed_text(book: &Reader, chapter: &ChapterName, text: &str) -> Result<bool> {
    let Some(chapter) = book.db.chapter(chapter)? else { return Ok(false) };
    Ok(book.db.text(&DocumentKey::Text(chapter.slot.id))?.as_deref() == Some(text))
}

/// A stored chapter's text and title without a heading of their own, for whatever adds one.
pub fn without_heading(
    chapter: &ChapterName,
    text: &str,
    title: Option<&str>,
) -> (String, Option<String>) {
    let mut cleaner = Cleaner::new(chapter, title);
    let mut lines: Vec<&str> = text.lines().collect();
    cleaner.take_heading(&mut lines);
    (normalize(&lines.join("\n")), cleaner.title)
}

struct Cleaner<'c> {
    chapter: &'c ChapterName,
    title: Option<String>,
    notices: Vec<Message>,
}

impl<'c> Cleaner<'c> {
    fn new(chapter: &'c ChapterName, given: Option<&str>) -> Self {
        let title = given.map(|title| heading::bare_title(chapter, title));
        let changed = given.filter(|given| Some(*given) != title.as_deref());
        let notices = Vec::from_iter(changed.map(|given| msg!("cleaned-title", given = given)));
        // A title that was only a number is no title, but an empty one clears the old.
        let title = title.filter(|title| !title.is_empty() || notices.is_empty());
        Self { chapter, title, notices }
    }

    fn clean(&mut self, text: &str) -> String {
        let text = self.unescape(text);
        let text = self.drop_reasoning(&text);
        let mut lines: Vec<&str> = text.lines().collect();
        // Each may hide another, as a fence inside a greeting does, or a heading inside the fence.
        for _ in 0..2 {
            self.drop_opening_remarks(&mut lines);
            self.drop_footers(&mut lines);
            self.drop_fence(&mut lines);
        }
        self.take_heading(&mut lines);
        normalize(&lines.join("\n"))
    }
}

fn quoted(passage: &str) -> String {
    shorten(&one_line(passage), MAX_QUOTED)
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

/// A blank line, or a line of dashes or stars.
fn is_spacer(line: &str) -> bool {
    line.chars().all(|c| c.is_whitespace() || "-=_*—─━".contains(c))
}

/// Whether there is prose to keep. Cleaning never leaves a chapter empty.
fn has_prose(lines: &[&str]) -> bool {
    lines.iter().any(|line| !is_spacer(line))
}

/// A text in its stored form, if it is within the limit.
pub fn accept_text(text: &str) -> Result<String> {
    // Normalising removes only white space, so a huge text can be refused before that work.
    let fits = |text: &str, limit| text.chars().nth(limit).is_none();
    let text = fits(text, MAX_TEXT_LEN * 4)
        .then(|| normalize(text))
        .filter(|text| fits(text, MAX_TEXT_LEN));
    text.ok_or_else(|| Code::Limit.with_message(msg!("text-too-long", limit = MAX_TEXT_LEN)))
}
