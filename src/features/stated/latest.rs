//! What the last chapters state of one person, at a cost that does not grow with the book.

use std::cmp::Reverse;

use super::{Placed, Prose};
use crate::book::Result;
use crate::prose::{Span, is_panel_line, mention_finder, sentence_spans, story_of};
use crate::statements::{Topic, Verb};
use crate::store::projection::Selection;
use crate::story::{ChapterName, DocumentKey, Position};
use crate::text::name_key;

/// More lines than a status panel has.
const MAX_LOADED: u32 = 24;

/// The last chapter that names somebody.
pub struct Sighting {
    pub chapter: ChapterName,
    pub position: Position,
    pub text: String,
    /// The sentences that name them.
    pub sentences: Vec<Span>,
    /// Those of them that begin with the name, and so most likely tell what they do.
    pub actions: Vec<Span>,
}

impl Prose<'_> {
    /// The last sure value of each thing of `topic`, in story order, unless it is over `max_age` chapters old.
    pub fn latest(&self, names: &[String], topic: Topic, max_age: u32) -> Result<Vec<Placed>> {
        let mut found = Vec::new();
        for name in names {
            let selection = Selection { subject: Some(name.clone()), topic, key: None };
            found.extend(self.select(&selection, MAX_LOADED)?);
        }
        let oldest = self.book.db.last_number(self.at)?.saturating_sub(max_age);
        found.retain(|Placed { dated, .. }| {
            dated.is_sure
                && dated.verb <= Verb::Falls
                && dated.has_value()
                && dated.number >= oldest
        });
        found.sort_by_key(|placed| Reverse(placed.order()));
        let mut latest: Vec<Placed> = Vec::new();
        for placed in found {
            if latest.iter().all(|later| later.dated.key != placed.dated.key) {
                latest.insert(0, placed);
            }
        }
        Ok(latest)
    }

    /// The last chapter up to `at` that has one of `names`.
    pub fn sighting(&self, names: &[String], at: Position) -> Result<Option<Sighting>> {
        let (db, keys) = (self.book.db, Vec::from_iter(names.iter().map(|name| name_key(name))));
        let recent = self.recent.iter().filter(|total| keys.contains(&name_key(&total.uses.name)));
        let mut last = recent.map(|total| total.last).max().filter(|last| *last <= at);
        if last.is_none() {
            for name in names {
                last = last.max(db.last_use(name, at)?);
            }
        }
        let Some(chapter) = last.map(|last| db.chapter_at(last)).transpose()?.flatten() else {
            return Ok(None);
        };
        let mut text = db.text(&DocumentKey::Text(chapter.slot.id))?.unwrap_or_default();
        text.truncate(story_of(&text).len());
        let named =
            mention_finder(&Vec::from_iter(names.iter().map(|name| (name.clone(), ()))))(&text);
        let (mut sentences, mut actions) = (Vec::new(), Vec::new());
        for sentence in sentence_spans(&text) {
            let next = named.get(named.partition_point(|name| name.span.start < sentence.start));
            let name = next.filter(|name| name.span.start < sentence.end);
            let Some(name) = name.filter(|_| !is_panel_line(&text[sentence.clone()])) else {
                continue;
            };
            let is_first = text[sentence.start..name.span.start].trim().is_empty();
            actions.extend(is_first.then(|| sentence.clone()));
            sentences.push(sentence);
        }
        let (chapter, position) = (chapter.slot.name, chapter.slot.position);
        Ok(Some(Sighting { chapter, position, text, sentences, actions }))
    }
}
