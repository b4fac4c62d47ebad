//! Gathering what a writer needs for one chapter, strictly as of the end of the one before.

use super::query::Reading;
use super::{Book, ChapterView, CharacterView, Code, DebtView, Progress, Result};
use crate::msg;
use crate::prose::mentions;
use crate::story::{
    BookMeta, Canon, ChapterName, DocumentKey, EntityId, EntityKind, Figure, Memory, Slot, Status,
    Tier,
};
use crate::text::{Digest, Message};

/// Bounds that keep a brief's cost the same in a book of any size.
const MOST_ON_STAGE: usize = 24;
const RECENTLY_SEEN: u32 = 6;
const MOST_ABSENT: u32 = 20;
const MOST_DEBTS: usize = 30;
const SECRETS_EACH: u32 = 8;
const RECENT_CHAPTERS: u32 = 6;

pub struct Briefing {
    pub meta: BookMeta,
    pub chapter: ChapterName,
    pub number: u32,
    pub warnings: Vec<Message>,
    pub outline: Option<String>,
    /// The chapters before, the previous one last.
    pub recent: Vec<ChapterView>,
    pub previous_text: Option<String>,
    pub story_day: Option<i64>,
    pub power_system: Vec<String>,
    /// The viewpoint character first.
    pub cast: Vec<CharacterView>,
    pub more_on_stage: bool,
    /// Who is dead, missing or departed, besides those in `cast`.
    pub absent: Vec<(String, Status)>,
    pub due_debts: Vec<DebtView>,
    pub due_count: usize,
    pub open_count: usize,
    pub divisions: Vec<Progress>,
    pub red_lines: Vec<Message>,
    pub lessons: Vec<Memory>,
    pub receipt: String,
}

impl Book<'_> {
    pub fn briefing(&mut self, name: Option<&ChapterName>, pov: Option<&str>) -> Result<Briefing> {
        let name = name.cloned().map_or_else(|| self.next_chapter(), Ok)?;
        let place = self.place(&name)?;
        let slot = &place.chapter.slot;
        if slot.is_canon() {
            return Err(Code::InvalidArguments.because(msg!("canon-has-no-text")));
        }
        let (number, at) = (self.number_of(slot)?, slot.position.before());
        self.look_from(number);
        let outline =
            if place.is_new { None } else { self.document(&DocumentKey::Outline(slot.id))? };
        let outline = outline.map(|document| document.text);
        let previous = self.db.written_back_from(at, 1)?.pop();
        let previous_text = previous
            .map(|chapter| self.document(&DocumentKey::Text(chapter.slot.id)))
            .transpose()?;
        let previous_text = previous_text.flatten().map(|document| document.text);

        let reading = self.reading_at(at)?;
        let warnings = [
            (name.number() > Some(reading.number + 1))
                .then(|| msg!("brief-gap", last = reading.number)),
            (place.chapter.revision > 0)
                .then(|| msg!("brief-rewrite", revision = place.chapter.revision)),
            outline.is_none().then(|| msg!("brief-no-outline", argument = name.to_string())),
        ];
        let pov = pov
            .map(|name| reading.identify(EntityKind::Character, name))
            .transpose()?
            .or(place.chapter.head.pov);
        let on_stage = reading.on_stage(pov, outline.as_deref())?;
        let cast = on_stage
            .iter()
            .take(MOST_ON_STAGE)
            .filter_map(|id| reading.character_view(*id, SECRETS_EACH).transpose());
        let horizon = number + self.meta.options.figure(Figure::DueSoon);
        let open = self.db.open_debts(at)?;
        let due: Vec<_> =
            open.iter().filter(|(_, due)| due.is_some_and(|due| due <= horizon)).collect();
        let mut due_debts = Vec::new();
        // Those nearest to this chapter, so that old, abandoned ones cannot hide what is due today.
        let mut nearest = due.clone();
        nearest.sort_by_key(|(_, due)| due.map(|due| due.abs_diff(number)));
        for (id, _) in nearest.into_iter().take(MOST_DEBTS) {
            due_debts.extend(reading.debt_views(Some(*id))?);
        }
        let divisions = [reading.progress(Tier::Part)?, reading.progress(Tier::Volume)?].concat();
        Ok(Briefing {
            meta: self.meta.clone(),
            number,
            warnings: warnings.into_iter().flatten().collect(),
            recent: reading.chapters(RECENT_CHAPTERS)?,
            previous_text,
            story_day: self.db.story_day(at)?,
            power_system: Canon::fold(self.db.power_system_facts(at)?).world.power_system,
            cast: cast.collect::<Result<_>>()?,
            more_on_stage: on_stage.len() > MOST_ON_STAGE,
            absent: reading.absent(&on_stage)?,
            due_debts,
            due_count: due.len(),
            open_count: open.len(),
            divisions: divisions
                .into_iter()
                .filter(|progress| progress.division.covers(number))
                .collect(),
            red_lines: reading.red_lines()?,
            lessons: self.db.memories()?,
            receipt: self.receipt(slot)?,
            chapter: name,
            outline,
        })
    }

    /// Changes when the chapter's outline, the canon before it or the book's language does.
    pub(super) fn receipt(&self, slot: &Slot) -> Result<String> {
        let outline =
            self.db.document_info(&DocumentKey::Outline(slot.id))?.map(|info| info.digest);
        let canon = self.db.canon_version(slot.position.before())?;
        Ok(Digest::of(format!("{} {outline:?} {canon} {}", slot.name, self.meta.language))
            .short()
            .to_owned())
    }
}

impl Reading<'_, '_> {
    /// The viewpoint, whoever the outline names, the lead, and then those seen last.
    fn on_stage(&self, pov: Option<EntityId>, outline: Option<&str>) -> Result<Vec<EntityId>> {
        let db = self.book.db;
        let named = match outline {
            Some(outline) => mentions(outline, &db.names_in_use(self.at, &|_| true)?),
            None => Vec::new(),
        };
        let candidates = (pov.into_iter())
            .chain(named.into_iter().filter_map(|mention| mention.person))
            .chain(db.protagonist(self.at)?)
            .chain(db.cast(self.at, RECENTLY_SEEN)?);
        let mut seen = std::collections::HashSet::new();
        Ok(candidates.filter(|id| seen.insert(*id)).collect())
    }

    fn absent(&self, on_stage: &[EntityId]) -> Result<Vec<(String, Status)>> {
        let db = self.book.db;
        let mut absent = Vec::new();
        for id in
            db.absentees(self.at, MOST_ABSENT)?.into_iter().filter(|id| !on_stage.contains(id))
        {
            if let Some(card) = db.card(id, self.at)?.filter(|card| card.status != Status::Active) {
                absent.push((db.name(id)?, card.status));
            }
        }
        Ok(absent)
    }
}
