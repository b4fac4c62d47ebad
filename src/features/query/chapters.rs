//! Chapters, and the facts and waivers that each holds.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{Snapshot, snapshot};
use crate::book::{Reader, Result, not_reached};
use crate::store::projection::Chapter;
use crate::story::{
    ChapterName, ChapterRange, Claim, DocumentKey, Ending, EntityKind, Fact, FactId, Hook, Strand,
};
use crate::text::Message;

#[derive(Clone, Debug, Serialize)]
pub struct ChapterView {
    pub chapter: ChapterName,
    pub revision: u32,
    pub title: Option<String>,
    pub words: u32,
    pub summary: Option<String>,
    pub strands: Vec<Strand>,
    pub pov: Option<String>,
    pub hook: Option<Hook>,
    pub ending: Option<Ending>,
    pub locked: bool,
    /// Its label in the manuscript that it was imported from, if that had another number.
    pub printed: Option<String>,
    pub pending: bool,
}

#[derive(Clone, Debug)]
pub struct FactView {
    pub id: FactId,
    pub statement: Message,
    pub evidence: Option<String>,
    pub reason: Option<String>,
    /// It says only that somebody is in the chapter.
    pub is_appearance: bool,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct WaiverView {
    pub id: String,
    pub rule: String,
    pub reason: Option<String>,
    pub until_chapter: Option<u32>,
    pub forced: bool,
}

/// A chapter with the facts and waivers of its current revision.
pub fn chapter(
    book: &Reader,
    name: &ChapterName,
    as_of: Option<&ChapterName>,
) -> Result<(ChapterView, Vec<FactView>, Vec<WaiverView>)> {
    let id = book.committed(name)?.slot.id;
    book.check_file(&DocumentKey::Text(id))?;
    let chapter = book.db.chapter_by_id(id)?;
    let snapshot = snapshot(book, as_of)?;
    if let Some(limit) = as_of.filter(|_| chapter.slot.position > snapshot.at) {
        return Err(not_reached(name, limit));
    }
    let mut facts = book.db.facts_of(id)?;
    facts.retain(|fact| !fact.claim.secret().is_some_and(|secret| snapshot.redactor.hides(secret)));
    let facts = facts.into_iter().map(|fact| fact_view(book, fact));
    let waivers = book.db.waivers(&chapter.slot, u32::MAX)?.into_iter().map(|waiver| WaiverView {
        id: waiver.finding,
        rule: waiver.rule,
        reason: waiver.reason,
        until_chapter: waiver.until,
        forced: waiver.forced,
    });
    Ok((snapshot.chapter_view(chapter)?, facts.collect::<Result<_>>()?, waivers.collect()))
}

pub fn fact_view(book: &Reader, fact: Fact) -> Result<FactView> {
    let statement = book.describe(&fact.claim)?;
    let evidence = fact.quote().map(str::to_owned);
    let is_appearance = matches!(fact.claim, Claim::Appears { .. });
    Ok(FactView { id: fact.id, statement, evidence, reason: fact.reason, is_appearance })
}

impl Snapshot<'_> {
    /// The last `limit` committed chapters, in story order.
    pub fn chapters(&self, limit: u32) -> Result<Vec<ChapterView>> {
        let chapters = self.book.db.written_back_from(self.at, limit)?;
        chapters.into_iter().rev().map(|chapter| self.chapter_view(chapter)).collect()
    }

    /// Those of `items` whose chapter is within `ranges`, and has `person` in it.
    pub fn narrow<T>(
        &self,
        mut items: Vec<T>,
        chapter: fn(&T) -> &ChapterName,
        ranges: Option<&[ChapterRange]>,
        person: Option<&str>,
    ) -> Result<Vec<T>> {
        if ranges.is_none() && person.is_none() {
            return Ok(items);
        }
        let db = self.book.db;
        let mut allowed = BTreeSet::new();
        let person = person.map(|name| self.identify(EntityKind::Character, name)).transpose()?;
        let present = person.map(|id| db.positions_with(id)).transpose()?;
        for Chapter { slot, .. } in db.chapters()? {
            if present.as_ref().is_none_or(|all| all.binary_search(&slot.position).is_ok())
                && ranges.map_or(Ok(true), |ranges| self.book.is_within(&slot, ranges))?
            {
                allowed.insert(slot.name.to_string());
            }
        }
        items.retain(|item| allowed.contains(&chapter(item).to_string()));
        Ok(items)
    }

    pub fn chapter_view(&self, chapter: Chapter) -> Result<ChapterView> {
        Ok(ChapterView {
            words: chapter.words(self.book.meta.language),
            chapter: chapter.slot.name,
            revision: chapter.revision,
            title: chapter.head.title,
            summary: chapter.head.summary,
            strands: chapter.head.strands,
            pov: chapter.head.pov.map(|id| self.book.db.name(id)).transpose()?,
            hook: chapter.head.hook,
            ending: chapter.head.ending,
            locked: chapter.locked,
            printed: chapter.head.printed,
            pending: chapter.head.pending,
        })
    }
}
