//! Gathering what a writer needs for one chapter, strictly as of the end of the one before.
//!
//! Every list has a bound, which keeps a brief's cost the same in a book of any size.

mod blockers;
mod debts;
mod knowledge;
mod lore;
mod occasions;
mod plan;
mod recall;
mod sections;
mod stage;
mod style;

pub use debts::Due;
use knowledge::Knowledge;
use stage::Stage;

use super::status::waiting_draft;
use super::{Book, ChapterView, Code, Redactor, Result, Snapshot};
use crate::guide::Occasion;
use crate::msg;
use crate::prose::{Contract, Names, Scan, SceneContract, ending};
use crate::rules::Roster;
use crate::store::projection::{Chapter, Projection};
use crate::story::{
    BookMeta, ChapterName, Division, DocumentKey, EntityId, EntityKind, Slot, Tier,
};
use crate::text::{Argument, Digest, Language, Message, Sketch};

const RECENT_CHAPTERS: u32 = 9;
/// The outline itself has any more.
const MAX_FORBIDDEN: usize = 50;

pub struct Briefing {
    pub meta: BookMeta,
    pub chapter: ChapterName,
    /// The last chapter before it, or chapter 0.
    pub as_of: ChapterName,
    pub length: u32,
    pub receipt: String,
    pub blockers: Vec<Message>,
    pub waiting_draft: Option<Message>,
    pub outline: Option<String>,
    /// What the outline says must not be revealed.
    pub forbidden: Vec<String>,
    /// The chapters before, the one that this goes on from last.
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
    /// What the chapter has that the guide has a rule for.
    pub occasions: Vec<Occasion>,
}

/// A text or a part of one, and where it is from.
pub struct Extract {
    pub label: Argument,
    pub text: String,
}

/// The chapter that is to be written, as each part of its brief sees it.
struct Assignment<'s> {
    reading: &'s Snapshot<'s, 's>,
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
    /// Each with the chapter it is due in.
    open_debts: Vec<(EntityId, Option<u32>)>,
}

impl Book<'_> {
    pub fn briefing(&mut self, name: Option<&ChapterName>, pov: Option<&str>) -> Result<Briefing> {
        self.report.searched = true;
        let name = name.cloned().map_or_else(|| self.next_chapter(), Ok)?;
        let place = self.place(&name)?;
        let (chapter, slot) = (&place.chapter, &place.chapter.slot);
        if slot.is_canon() {
            return Err(Code::InvalidArguments.with_message(msg!("canon-has-no-text")));
        }
        let (number, at) = (self.number_of(slot)?, slot.position.before());
        self.look_from(number);
        let outline =
            if place.is_new { None } else { self.document(&DocumentKey::Outline(slot.id))? };
        let mut recent = self.db.written_back_from(at, RECENT_CHAPTERS)?;
        let as_of = recent.first().map_or(ChapterName::CANON, |last| last.slot.name.clone());
        // The main story goes on from its own last chapter, and not from an extra.
        let main = recent.iter().position(|earlier| earlier.slot.name.number().is_some());
        if let Some(main) = main.filter(|_| name.number().is_some()) {
            recent[..=main].rotate_right(1);
        }
        let previous = recent.first().map(|last| self.document(&DocumentKey::Text(last.slot.id)));
        let previous = previous.transpose()?.flatten().map(|document| document.text);
        let previous_text = previous.unwrap_or_default();

        let (reading, language) = (self.reading_at(at)?, self.meta.language);
        let written = outline.map(|document| document.text);
        let (forbidden, outline) =
            written.map(|text| covered(&text, &reading.redactor, language)).unzip();
        let scene = SceneContract::read(outline.as_deref().unwrap_or_default(), language);
        let contract = &scene.checked;
        let about = Contract::substance(outline.as_deref().unwrap_or_default(), language);
        let mut roster = self.roster(slot, &Sketch::of(&[&about, &previous_text]))?;
        roster.people = reading.on_file(roster.people)?;
        let names = roster.names(language);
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
            open_debts: self.db.open_debts(at)?,
        };
        let pov = pov.map(|name| reading.identify(EntityKind::Character, name)).transpose()?;
        let stage = assignment.stage(pov, contract)?;
        let mut notices = Vec::new();
        let ending = assignment.ending();
        let recall = assignment.recall(&mut notices)?;
        let debts = assignment.debts(&recall.debts)?;
        let views = recent.iter().rev().map(|chapter| reading.chapter_view(chapter.clone()));
        let knowledge = assignment.knowledge(&stage, &recall.secrets)?;
        let briefing = Briefing {
            occasions: assignment.occasions(&scene, &stage, &knowledge, &debts)?,
            meta: self.meta.clone(),
            length: contract.length.unwrap_or(self.meta.chapter_target()),
            receipt: self.receipt(slot)?,
            blockers: assignment.blockers(outline.is_some(), &stage)?,
            waiting_draft: (self.db.document_info(&DocumentKey::Draft(slot.id))?)
                .map(|draft| waiting_draft(&slot.name, draft.origin)),
            forbidden: forbidden.unwrap_or_default(),
            recent: views.collect::<Result<_>>()?,
            story_day: self.db.story_day(at)?,
            plan: assignment.plan()?,
            lore: assignment.lore(&stage, &recall.settings)?,
            summaries: assignment.division_summaries()?,
            style: assignment.style()?,
            recalled: recall.passages_besides(&debts, &ending),
            chapter: name,
            as_of,
            knowledge,
            debts,
            ending,
            stage,
            outline,
        };
        notices.into_iter().for_each(|notice| self.notify(notice));
        Ok(briefing)
    }

    /// Changes when the chapter's or its volume's outline, the canon before it or the book's language does.
    pub(super) fn receipt(&self, slot: &Slot) -> Result<String> {
        let (at, language) = (slot.position.before(), self.meta.language);
        let (number, mut plans) = (self.number_of(slot)?, Vec::new());
        let volume = self.division_at(Tier::Volume, number)?;
        for key in volume.iter().map(Division::outline_key).chain([DocumentKey::Outline(slot.id)]) {
            plans.extend(self.db.document_info(&key)?.map(|info| info.digest));
        }
        // A deleted chapter leaves no version behind, but its words are missed.
        let canon = (self.db.canon_version(at)?, self.db.totals(at, language)?.words);
        let board = volume.and_then(|volume| volume.board);
        let bound = serde_json::json!([slot.name, plans, board, canon, language]);
        Ok(Digest::of(bound.to_string()).short().to_owned())
    }
}

/// What an outline forbids, and the outline. A hidden secret among the bans takes no other with it.
fn covered(outline: &str, redactor: &Redactor, language: Language) -> (Vec<String>, String) {
    let entries = Contract::read(outline, language).forbidden.into_iter().take(MAX_FORBIDDEN);
    let (open, hidden): (Vec<_>, Vec<_>) =
        entries.partition(|entry| redactor.redact(entry) == *entry);
    let outline =
        hidden.iter().fold(outline.to_owned(), |text, entry| text.replace(entry, Redactor::MARK));
    (open.into_iter().map(str::to_owned).collect(), redactor.redact(&outline).into_owned())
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
        let covered = self.reading.redactor.redact(ending(self.previous_text, length * 3));
        ending(&covered, length).to_owned()
    }
}
