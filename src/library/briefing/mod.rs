//! Gathering what a writer needs for one chapter, strictly as of the end of the one before.
//!
//! Every list has a bound, which keeps a brief's cost the same in a book of any size.

mod blockers;
mod debts;
mod knowledge;
mod lore;
mod plan;
mod recall;
mod stage;
mod style;

pub use debts::Due;
pub use knowledge::Knowledge;
pub use stage::Stage;

use super::{Book, ChapterView, Code, Reading, Result};
use crate::msg;
use crate::projection::{Chapter, Projection};
use crate::prose::{Contract, Names, Scan, ending};
use crate::review::Roster;
use crate::story::{BookMeta, ChapterName, DocumentKey, EntityId, EntityKind, Slot};
use crate::text::{Argument, Digest, Language, Message, Sketch};

const RECENT_CHAPTERS: u32 = 9;

pub struct Briefing {
    pub meta: BookMeta,
    pub chapter: ChapterName,
    pub length: u32,
    pub receipt: String,
    pub blockers: Vec<Message>,
    pub outline: Option<String>,
    /// What the outline says must not be revealed.
    pub forbidden: Vec<String>,
    /// The chapters before, the previous one last.
    pub recent: Vec<ChapterView>,
    pub ending: String,
    pub story_day: Option<i64>,
    pub stage: Stage,
    pub knowledge: Knowledge,
    pub debts: debts::Debts,
    pub plan: Vec<Message>,
    pub lore: lore::Lore,
    /// Of the volumes and then the parts that are over, the latest first.
    pub summaries: Vec<Extract>,
    pub recalled: Vec<Extract>,
    pub style: style::Style,
}

/// A text or a part of one, and where it is from.
pub struct Extract {
    pub label: Argument,
    pub text: String,
}

/// The chapter that is to be written, as each part of its brief sees it.
struct Assignment<'s> {
    reading: &'s Reading<'s, 's>,
    chapter: &'s Chapter,
    number: u32,
    /// The outline's substance, without the sentences that give a hidden secret away.
    about: &'s str,
    /// The names in `about`.
    scan: Scan<'s, EntityId>,
    roster: &'s Roster,
    names: &'s Names<EntityId>,
    /// The latest first.
    recent: &'s [Chapter],
    previous_text: &'s str,
}

impl Book<'_> {
    pub fn briefing(&mut self, name: Option<&ChapterName>, pov: Option<&str>) -> Result<Briefing> {
        self.report.searched = true;
        let name = name.cloned().map_or_else(|| self.next_chapter(), Ok)?;
        let place = self.place(&name)?;
        let (chapter, slot) = (&place.chapter, &place.chapter.slot);
        if slot.is_canon() {
            return Err(Code::InvalidArguments.because(msg!("canon-has-no-text")));
        }
        let (number, at) = (self.number_of(slot)?, slot.position.before());
        self.look_from(number);
        self.notice_latest_files()?;
        self.notice_setting_files()?;
        let outline =
            if place.is_new { None } else { self.document(&DocumentKey::Outline(slot.id))? };
        let previous = self.db.written_back_from(at, 1)?.pop();
        let previous = previous.map(|chapter| self.document(&DocumentKey::Text(chapter.slot.id)));
        let previous = previous.transpose()?.flatten().map(|document| document.text);
        let previous_text = previous.unwrap_or_default();

        let (reading, language) = (self.reading_at(at)?, self.meta.language);
        let outline = outline.map(|document| reading.veil.cover(&document.text).into_owned());
        let contract = Contract::read(outline.as_deref().unwrap_or_default(), language);
        let about = Contract::substance(outline.as_deref().unwrap_or_default(), language);
        let mut roster = self.roster(slot, &Sketch::of(&[&about, &previous_text]))?;
        roster.people = reading.on_file(roster.people)?;
        let (names, recent) =
            (roster.names(language), self.db.written_back_from(at, RECENT_CHAPTERS)?);
        let assignment = Assignment {
            reading: &reading,
            chapter,
            number,
            about: &about,
            scan: names.scan(&about),
            roster: &roster,
            names: &names,
            recent: &recent,
            previous_text: &previous_text,
        };
        let pov = pov.map(|name| reading.identify(EntityKind::Character, name)).transpose()?;
        let stage = assignment.stage(pov, &contract)?;
        let mut notices = Vec::new();
        let recall = assignment.recall(&mut notices)?;
        let debts = assignment.debts(&recall.debts)?;
        let views = recent.iter().rev().map(|chapter| reading.chapter_view(chapter.clone()));
        let briefing = Briefing {
            meta: self.meta.clone(),
            length: contract.length.unwrap_or(self.meta.chapter_target()),
            receipt: self.receipt(slot)?,
            blockers: assignment.blockers(outline.is_some(), &stage)?,
            forbidden: contract.forbidden.iter().map(|entry| (*entry).to_owned()).collect(),
            recent: views.collect::<Result<_>>()?,
            ending: assignment.ending(),
            story_day: self.db.story_day(at)?,
            knowledge: assignment.knowledge(&stage, &recall.secrets)?,
            plan: assignment.plan()?,
            lore: assignment.lore(&stage, &recall.settings)?,
            summaries: assignment.division_summaries()?,
            style: assignment.style()?,
            recalled: recall.passages_besides(&debts),
            chapter: name,
            debts,
            stage,
            outline: outline.clone(),
        };
        notices.into_iter().for_each(|notice| self.notify(notice));
        Ok(briefing)
    }

    /// Changes when the chapter's outline, the canon before it or the book's language does.
    pub(super) fn receipt(&self, slot: &Slot) -> Result<String> {
        let (at, language) = (slot.position.before(), self.meta.language);
        let outline =
            self.db.document_info(&DocumentKey::Outline(slot.id))?.map(|info| info.digest);
        // A deleted chapter leaves no version behind, but its words are missed.
        let canon = (self.db.canon_version(at)?, self.db.totals(at, language)?.words);
        Ok(Digest::of(format!("{} {outline:?} {canon:?} {language}", slot.name)).short().to_owned())
    }
}

impl Assignment<'_> {
    fn book(&self) -> &Book<'_> {
        self.reading.book
    }

    fn db(&self) -> &Projection {
        self.reading.book.db
    }

    /// With no summary, more of the text stands in for it.
    fn ending(&self) -> String {
        let usual = if self.book().meta.language == Language::English { 1500 } else { 500 };
        let has_summary = self.recent.first().is_some_and(|last| last.head.summary.is_some());
        let length = if has_summary { usual } else { usual * 2 };
        // Covered before it is cut, since half a sentence may not be known for what it is.
        let covered = self.reading.veil.cover(ending(self.previous_text, length * 3));
        ending(&covered, length).to_owned()
    }
}
