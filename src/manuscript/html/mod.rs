//! The story of one or more HTML pages, apart from their front matter and notes.

mod css;
pub mod page;
pub mod roles;
mod tags;

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use regex::Captures;

use super::lines::{self, Line, char_count};
use super::omissions::Omissions;
use super::xml::walk;
use super::{Files, Manuscript, Matter, Result};
use crate::text::pattern;
use css::Sheet;
use page::Page;
use tags::Walker;

/// The class of a paragraph that follows the last with no blank line.
pub const TIGHT: &str = "no-gap";

/// What has been read of a book's pages.
#[derive(Default)]
pub struct Pages<'f> {
    /// Where style sheets are found.
    files: Option<&'f dyn Files>,
    sheets: HashMap<String, Rc<Sheet>>,
    /// The file and id of each footnote that a reference has linked to.
    notes: HashSet<(String, String)>,
    pub story: Page,
    pub front: Page,
    back: Page,
}

impl<'f> Pages<'f> {
    pub fn in_archive(files: &'f dyn Files) -> Self {
        Self { files: Some(files), ..Self::default() }
    }

    pub fn read(&mut self, file: &str, source: &str, omissions: &mut Omissions) -> Result<()> {
        let mut walker = Walker::new(file, self, omissions);
        walk(file, &with_bare_brackets_escaped(source), |node| walker.visit(node))?;
        walker.finish()
    }

    /// Returns the story. The rest goes to the notes of `book`.
    pub fn finish(mut self, book: &mut Manuscript) -> Result<Vec<Line<'static>>> {
        // Some converters mark every page as front matter.
        if self.story.is_empty() {
            std::mem::swap(&mut self.story, &mut self.front);
        }
        book.omissions.notes += self.back.len();
        book.omissions.front_matter += self.front.len();
        for (matter, page) in [(Matter::Front, self.front), (Matter::Back, self.back)] {
            let text = lines::text_of(&page.into_lines(&mut book.omissions)?);
            book.account.total += char_count(&text);
            book.keep(matter, &text);
        }
        self.story.into_lines(&mut book.omissions)
    }
}

/// A file that is one page.
pub fn read_page(file: &str, source: &str, book: &mut Manuscript) -> Result<Vec<Line<'static>>> {
    let mut pages = Pages::default();
    pages.read(file, source, &mut book.omissions)?;
    pages.finish(book)
}

/// As in a browser, a `<` that opens no tag is text.
fn with_bare_brackets_escaped(source: &str) -> Cow<'_, str> {
    pattern!(OPENING, r"(?s)<(?:!\[CDATA\[.*?(?:\]\]>|$)|[A-Za-z/!?])?");
    let escaped =
        |found: &Captures<'_>| if &found[0] == "<" { "&lt;" } else { &found[0] }.to_owned();
    OPENING.replace_all(source, escaped)
}
