//! Taking what is surely not prose off a chapter that a model sent. Each repair gets a notice.
//!
//! What is only likely not to be prose stays, for the rules to point out.

mod heading;
mod wrapping;

use crate::library::gate::accept_text;
use crate::library::{Book, Result};
use crate::msg;
use crate::story::{ChapterName, DocumentKey};
use crate::text::{Message, normalize, one_line, shorten};

/// How much of a removed passage its notice quotes.
const MAX_QUOTED: usize = 40;

/// A chapter's text and title, as they are stored.
pub(in crate::library) struct Submitted {
    pub text: Option<String>,
    pub title: Option<String>,
}

impl Book<'_> {
    /// Cleans the text and the title that were sent for `chapter`. A heading gives a missing title.
    pub(in crate::library) fn accept_chapter(
        &mut self,
        chapter: &ChapterName,
        text: Option<&str>,
        title: Option<&str>,
    ) -> Result<Submitted> {
        let mut cleaning = Cleaning::new(chapter, title);
        let mut text = text.map(accept_text).transpose()?;
        // A chapter that is sent again as it is stored must stay the same revision.
        if let Some(text) = text.as_mut()
            && !self.is_committed_text(chapter, text)?
        {
            *text = cleaning.clean(text);
        }
        cleaning.notices.into_iter().for_each(|notice| self.notify(notice));
        Ok(Submitted { text, title: cleaning.title })
    }

    fn is_committed_text(&self, chapter: &ChapterName, text: &str) -> Result<bool> {
        let Some(chapter) = self.db.chapter(chapter)? else { return Ok(false) };
        Ok(self.db.text(&DocumentKey::Text(chapter.slot.id))?.as_deref() == Some(text))
    }
}

/// A stored chapter's text and title without a heading of their own, for whatever adds one.
pub(in crate::library) fn without_heading(
    chapter: &ChapterName,
    text: &str,
    title: Option<&str>,
) -> (String, Option<String>) {
    let mut cleaning = Cleaning::new(chapter, title);
    let mut lines: Vec<&str> = text.lines().collect();
    cleaning.take_heading(&mut lines);
    (normalize(&lines.join("\n")), cleaning.title)
}

struct Cleaning<'c> {
    chapter: &'c ChapterName,
    title: Option<String>,
    notices: Vec<Message>,
}

impl<'c> Cleaning<'c> {
    fn new(chapter: &'c ChapterName, given: Option<&str>) -> Self {
        let title = given.map(|title| heading::bare_title(chapter, title));
        let notice = given.zip(title.as_ref()).filter(|(given, title)| given != title);
        let notices = notice.map(|(given, _)| msg!("cleaned-title", given = given));
        // A title that was only a number is no title, but an empty one clears the old.
        let title = title.filter(|title| !title.is_empty() || notices.is_none());
        Self { chapter, title, notices: notices.into_iter().collect() }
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

/// Whether there is prose to keep. A cleaning never leaves a chapter empty.
fn has_prose(lines: &[&str]) -> bool {
    lines.iter().any(|line| !is_spacer(line))
}

#[cfg(test)]
mod tests;
