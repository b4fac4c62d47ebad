//! Reading chapters and plans.

use std::collections::HashSet;

use super::{Paged, Paging};
use crate::library::{Book, ChapterView, FactView, Finding, Proposal, Result, Target, WaiverView};
use crate::projection::Chapter;
use crate::review::as_for_the_record;
use crate::story::{ChapterName, Division, DocumentKey, Position, Tier};
use crate::text::Message;

/// A line of the table of contents.
pub struct Line {
    pub view: ChapterView,
    /// The volume that starts here, or that the page starts in.
    pub opens: Option<Division>,
    pub has_draft: bool,
    pub is_contradicted: bool,
}

pub struct Opened {
    pub view: ChapterView,
    /// Empty if the chapter is only planned.
    pub text: String,
    pub is_draft: bool,
    /// It has both a text and a draft.
    pub has_other: bool,
    pub has_outline: bool,
    pub neighbours: [Option<ChapterName>; 2],
    pub findings: Vec<Finding>,
    pub facts: Vec<FactView>,
    pub waivers: Vec<WaiverView>,
}

impl Book<'_> {
    /// Written and planned chapters. With `around`, the page that has it.
    pub fn contents(
        &mut self,
        mut paging: Paging,
        around: Option<&ChapterName>,
    ) -> Result<Paged<Line>> {
        let (db, reading) = (self.db, self.reading_at(Position::END)?);
        let mut chapters = db.chapters()?;
        chapters.retain(|own| !own.slot.is_canon());
        if let Some(at) = chapters.iter().position(|own| Some(&own.slot.name) == around) {
            paging.page = at / paging.size + 1;
        }
        let contradicted: HashSet<_> = db.concerns()?.into_iter().map(|own| own.chapter).collect();
        let (volumes, mut open) = (db.divisions(Tier::Volume)?, None);
        paging.of(chapters, |chapter| {
            let (id, number) = (chapter.slot.id, chapter.slot.name.number());
            let volume = volumes.iter().find(|own| number.is_some_and(|number| own.covers(number)));
            Ok([Line {
                opens: volume.filter(|own| open.replace(own.number) != Some(own.number)).cloned(),
                has_draft: db.document_info(&DocumentKey::Draft(id))?.is_some(),
                is_contradicted: contradicted.contains(&id),
                view: reading.chapter_view(chapter)?,
            }])
        })
    }

    /// Its committed text, or its draft if that is wanted or is all that it has.
    pub fn open_chapter(&mut self, name: &ChapterName, wants_draft: bool) -> Result<Opened> {
        let (chapter, [text, draft]) = self.with_texts(name)?;
        let (slot, has_other) = (chapter.slot.clone(), text.is_some() && draft.is_some());
        let is_draft = draft.is_some() && (wants_draft || text.is_none());
        let text = if is_draft { draft } else { text }.unwrap_or_default();
        self.look_at(&slot)?;
        let findings = self.findings_on(&chapter, &text, is_draft)?;
        let is_recorded = (chapter.revision > 0 || slot.is_canon()) && !is_draft;
        let (facts, waivers) = if is_recorded {
            self.chapter(name, None).map(|(_, facts, waivers)| (facts, waivers))?
        } else {
            Default::default()
        };
        let next = self
            .db
            .written_after(slot.position)?
            .map(|id| self.db.chapter_by_id(id))
            .transpose()?;
        let previous = self.db.written_back_from(slot.position.before(), 1)?.pop();
        Ok(Opened {
            has_outline: self.db.document_info(&DocumentKey::Outline(slot.id))?.is_some(),
            neighbours: [previous, next].map(|own| own.map(|own| own.slot.name)),
            view: self.reading_at(Position::END)?.chapter_view(chapter)?,
            text,
            is_draft,
            has_other,
            findings,
            facts,
            waivers,
        })
    }

    /// The chapter, with its committed text and its draft.
    pub(super) fn with_texts(
        &mut self,
        name: &ChapterName,
    ) -> Result<(Chapter, [Option<String>; 2])> {
        let Some(id) = self.db.chapter(name)?.map(|own| own.slot.id) else {
            return Err(self.not_committed(name)?);
        };
        let (text, draft) = self.texts(&self.place(name)?)?;
        Ok((self.db.chapter_by_id(id)?, [text, draft].map(|own| own.map(|own| own.text))))
    }

    pub(super) fn findings_on(
        &mut self,
        chapter: &Chapter,
        text: &str,
        is_draft: bool,
    ) -> Result<Vec<Finding>> {
        if text.is_empty() {
            return Ok(Vec::new());
        }
        let mut findings = self.examine(chapter, text, is_draft, &Proposal::default())?.findings;
        if chapter.head.pending && !is_draft {
            as_for_the_record(&mut findings);
        }
        self.unwaived(&chapter.slot, findings)
    }

    /// The outlines of the book, its parts and volumes, the settings and the journal, but for
    /// unfilled templates.
    pub fn plans(&mut self) -> Result<Vec<(Target, Message)>> {
        self.notice_setting_files()?;
        let mut keys = self.db.plans()?;
        keys.sort_by_key(|key| (key.division(), key.clone()));
        keys.into_iter()
            .map(|key| Ok((Target::of(key.clone(), ChapterName::CANON), self.label(&key)?)))
            .collect()
    }
}
