//! Gathering what a writer needs for one chapter, strictly as of the end of the one before.
//!
//! Every list has a bound, which keeps a brief's cost the same in a book of any size.

mod blockers;
mod budget;
mod cast;
mod debts;
mod knowledge;
mod occasions;
mod outdated;
mod plan;
mod present;
mod recall;
mod recent;
mod reply;
mod sections;
pub mod slices;
mod style;
mod wording;
mod world_notes;

pub use budget::Section;
pub use debts::Due;
pub use recent::redacted_ending;
pub use reply::{Budget, Filled, ReplyBuilder, Segment, Text, list_section};
pub use slices::{CHAPTER_RULES, put_rules};
pub use wording::{begin, render, sections};

use crate::book::{Code, Reader, Result};
use crate::features::check;
use crate::features::documents::waiting_draft;
use crate::features::query::{self, ChapterView, Snapshot};
use crate::guide::Occasion;
use crate::i18n::Redactor;
use crate::msg;
use crate::prose::{Contract, Names, Scan, SceneContract};
use crate::rules::Roster;
use crate::store::projection::{Chapter, Projection};
use crate::story::{
    BookMeta, ChapterName, Division, DocumentKey, EntityId, EntityKind, Slot, Tier,
};
use crate::text::{Argument, Digest, Language, Message, Sketch};
use cast::Cast;
use knowledge::Knowledge;

const RECENT_CHAPTERS: u32 = 9;
/// The writer finds any further bans in the outline itself.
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
    /// The book is written on without outlines.
    pub is_unplanned: bool,
    /// What the outline says must not be revealed.
    pub forbidden: Vec<String>,
    /// The chapters before, the one that this goes on from last.
    pub recent: Vec<ChapterView>,
    pub ending: String,
    pub story_day: Option<i64>,
    pub cast: Cast,
    pub present: present::Present,
    pub knowledge: Knowledge,
    pub debts: debts::Debts,
    pub plan: Vec<Message>,
    pub world_notes: world_notes::WorldNotes,
    /// In place of the summaries that the last chapters lack, the latest first.
    pub abridged: Vec<Extract>,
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

/// The chapter that is to be written, and what every part of its brief is built from.
struct BriefBuilder<'s> {
    snapshot: &'s Snapshot<'s>,
    chapter: &'s Chapter,
    number: u32,
    has_outline: bool,
    /// The outline's substance, or with no outline the previous chapter's ending. It is redacted.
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

pub fn gather(book: &Reader, name: Option<&ChapterName>, pov: Option<&str>) -> Result<Briefing> {
    let name = name.cloned().map_or_else(|| book.next_chapter(), Ok)?;
    let place = book.place(&name)?;
    let (chapter, slot) = (&place.chapter, &place.chapter.slot);
    if slot.is_canon() {
        return Err(Code::InvalidArguments.with_message(msg!("canon-has-no-text")));
    }
    let (number, at) = (book.number_of(slot)?, slot.position.before());
    book.look_from(number);
    let outline = if place.is_new { None } else { book.document(&DocumentKey::Outline(slot.id))? };
    let mut recent = book.db.written_back_from(at, RECENT_CHAPTERS)?;
    let as_of = recent.first().map_or(ChapterName::CANON, |last| last.slot.name.clone());
    // The main story goes on from its own last chapter, and not from an extra.
    let main = recent.iter().position(|earlier| earlier.slot.name.number().is_some());
    if let Some(main) = main.filter(|_| name.number().is_some()) {
        recent[..=main].rotate_right(1);
    }
    let previous = recent.first().map(|last| book.document(&DocumentKey::Text(last.slot.id)));
    let previous = previous.transpose()?.flatten().map(|document| document.text);
    let previous_text = previous.unwrap_or_default();

    let (snapshot, language) = (query::snapshot_at(book, at)?, book.meta.language);
    let written = outline.map(|document| document.text);
    let (forbidden, outline) =
        written.map(|text| redact_outline(&text, &snapshot.redactor, language)).unzip();
    let scene = SceneContract::read(outline.as_deref().unwrap_or_default(), language);
    let contract = &scene.checked;
    let ending = recent::ending(&snapshot, recent.first(), &previous_text);
    let about = outline.as_ref().map_or(ending.clone(), |text| Contract::substance(text, language));
    let mut roster = check::roster(book, slot, &Sketch::of(&[&about, &previous_text]))?;
    roster.people = snapshot.on_file(roster.people)?;
    let names = roster.names(language);
    let builder = BriefBuilder {
        snapshot: &snapshot,
        chapter,
        number,
        has_outline: outline.is_some(),
        about: &about,
        scan: names.scan(&about),
        roster: &roster,
        names: &names,
        recent: &recent,
        previous_text: &previous_text,
        open_debts: book.db.open_debts(at)?,
    };
    let pov = pov.map(|name| snapshot.identify(EntityKind::Character, name)).transpose()?;
    let mut cast = builder.cast(pov, contract)?;
    let mut present = builder.present(&mut cast, &ending)?;

    let is_imported =
        recent.iter().any(|chapter| chapter.head.pending) && !book.db.has_outlines()?;
    let is_unplanned = outline.is_none() && (is_imported || book.is_planning_declined()?);
    let recall = builder.recall()?;
    let debts = builder.debts(&recall.debts)?;
    let views = recent.iter().rev().map(|chapter| snapshot.chapter_view(chapter.clone()));
    let knowledge = builder.knowledge(&cast, &recall.secrets)?;
    Ok(Briefing {
        occasions: builder.occasions(&scene, &cast, &knowledge, &debts)?,
        meta: book.meta.clone(),
        length: contract.length.unwrap_or(book.meta.chapter_target()),
        receipt: receipt(book, slot)?,
        blockers: builder.blockers(is_unplanned, &cast)?,
        waiting_draft: (book.db.document_info(&DocumentKey::Draft(slot.id))?)
            .map(|draft| waiting_draft(&slot.name, draft.origin)),
        forbidden: forbidden.unwrap_or_default(),
        recent: views.collect::<Result<_>>()?,
        story_day: book.db.story_day(at)?,
        plan: builder.plan()?,
        world_notes: builder.world_notes(&cast, &recall.settings, &mut present)?,
        abridged: builder.abridged(&ending)?,
        summaries: builder.division_summaries()?,
        style: builder.style()?,
        recalled: recall.passages_besides(&debts, &ending),
        chapter: name,
        as_of,
        knowledge,
        debts,
        ending,
        cast,
        present,
        outline,
        is_unplanned,
    })
}

/// Changes when the chapter's or its volume's outline, the canon before it or the book's language does.
pub fn receipt(book: &Reader, slot: &Slot) -> Result<String> {
    let (at, language) = (slot.position.before(), book.meta.language);
    let (number, mut plans) = (book.number_of(slot)?, Vec::new());
    let volume = book.db.division_at(Tier::Volume, number)?;
    for key in volume.iter().map(Division::outline_key).chain([DocumentKey::Outline(slot.id)]) {
        plans.extend(book.db.document_info(&key)?.map(|info| info.digest));
    }
    // A deleted chapter leaves no version behind, but its words are missed.
    let canon = (book.db.canon_version(at)?, book.db.totals(at, language)?.words);
    let board = volume.and_then(|volume| volume.board);
    let bound = serde_json::json!([slot.name, plans, board, canon, language]);
    Ok(Digest::of(bound.to_string()).short().to_owned())
}

/// Returns the bans and the outline, both redacted. A ban on a hidden secret is redacted alone.
fn redact_outline(outline: &str, redactor: &Redactor, language: Language) -> (Vec<String>, String) {
    let entries = Contract::read(outline, language).forbidden.into_iter().take(MAX_FORBIDDEN);
    let (open, hidden): (Vec<_>, Vec<_>) =
        entries.partition(|entry| redactor.redact(entry) == *entry);
    let outline =
        hidden.iter().fold(outline.to_owned(), |text, entry| text.replace(entry, Redactor::MARK));
    (open.into_iter().map(str::to_owned).collect(), redactor.redact(&outline).into_owned())
}

impl BriefBuilder<'_> {
    fn book(&self) -> &Reader<'_> {
        self.snapshot.book
    }

    fn db(&self) -> &Projection {
        self.snapshot.book.db
    }
}
