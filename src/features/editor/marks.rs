//! Checking a chapter while it is typed: its findings and its names, each with its places.

use crate::book::{Reader, Result};
use crate::features::check::{look_at, word_lists};
use crate::features::dashboard::{CastCache, findings_on};
use crate::features::documents::{self, accept_text};
use crate::prose::{Locator, Span, mentions};
use crate::rules::Finding;
use crate::story::ChapterName;
use crate::text::Sketch;

const MAX_FINDINGS: usize = 100;

#[derive(Default)]
pub struct Checked {
    /// A finding on the chapter as a whole has no place.
    pub findings: Vec<(Finding, Vec<Span>)>,
    pub names: Vec<Span>,
}

/// What a commit of `typed` would find. Places are in the text as it was typed.
pub fn check(book: &Reader, cast: &CastCache, name: &ChapterName, typed: &str) -> Result<Checked> {
    let (place, text) = (book.story_place(name)?, accept_text(typed)?);
    let (committed, _) = documents::text_and_draft(book, &place)?;
    let slot = &place.chapter.slot;
    look_at(book, slot)?;
    let is_new = committed.is_none_or(|committed| committed.text != text);
    let locator = Locator::new(typed);
    // A finding on a sensitive word quotes a few sentences, and the author must find every use.
    let uses = word_lists(book)?.uses_in(typed);
    let with_places = |finding: Finding| {
        let used = uses.iter().find(|used| used.message() == finding.message);
        let places = used.map_or_else(|| finding.places(&locator), |used| used.places.clone());
        (finding, places)
    };
    let findings = findings_on(book, &place.chapter, &text, is_new)?;
    let findings = findings.into_iter().take(MAX_FINDINGS).map(with_places).collect();

    let sketch = Sketch::of(&[typed]);
    let on_file = book.db.names_in_use(slot.position, &|name| sketch.may_have(name))?;
    let people = cast.people(book, slot.position)?;
    let known = people.iter().flat_map(|known| known.names()).filter(|name| sketch.may_have(name));
    let names = on_file.into_iter().map(|(name, _)| name).chain(known);
    let names = Vec::from_iter(names.map(|name| (name, ())));
    let names = mentions(typed, &names).into_iter().map(|found| found.span).collect();
    Ok(Checked { findings, names })
}
