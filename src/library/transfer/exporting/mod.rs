//! Taking out what is committed, as a file or as a link to one.

mod withholding;

use std::collections::{BTreeSet, HashMap};

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::library::commit::without_heading;
use crate::library::{Book, CallContext, Caller, Code, Library, Redactor, Result};
use crate::manuscript::{self, Edition, EditionChapter, Entity, Format, Ledgers};
use crate::msg;
use crate::store::accounts::{Link, Role};
use crate::store::projection::{Chapter, Document};
use crate::store::workspace::file_stem;
use crate::story::{
    BookId, ChapterId, ChapterName, ChapterRange, Division, DocumentKey, Fact, Origin, Position,
    Tier,
};

pub const LINK_MINUTES: u32 = 10;

pub struct Export {
    pub file_name: String,
    pub format: Format,
    /// Numbered, as `status` counts them.
    pub chapters: usize,
    pub extras: usize,
    pub bytes: Vec<u8>,
}

/// What an export is to have. A link stores it.
#[derive(Serialize, Deserialize)]
struct Selection {
    ranges: Vec<ChapterRange>,
    as_of: Option<ChapterName>,
    shows_secrets: bool,
}

impl Selection {
    fn new(
        caller: &Caller,
        format: Format,
        ranges: &[ChapterRange],
        as_of: Option<&ChapterName>,
        spoilers: bool,
    ) -> Self {
        let mut selection =
            Self { ranges: ranges.to_vec(), as_of: as_of.cloned(), shows_secrets: spoilers };
        // The author's copy of the whole book is exact. Any other may be handed to a reader.
        selection.shows_secrets |=
            format == Format::Json && selection.is_whole() && caller.role() != Role::Reader;
        selection
    }

    fn is_whole(&self) -> bool {
        self.as_of.is_none() && self.ranges.contains(&ChapterRange::ALL)
    }
}

impl Library {
    pub fn export(
        &self,
        caller: &Caller,
        id: &BookId,
        format: Format,
        ranges: &[ChapterRange],
        report: &mut CallContext,
    ) -> Result<Export> {
        let selection = Selection::new(caller, format, ranges, None, report.spoilers);
        self.export_selection(caller, id, format, &selection, report)
    }

    /// The file is made once the book is free again.
    fn export_selection(
        &self,
        caller: &Caller,
        id: &BookId,
        format: Format,
        selection: &Selection,
        report: &mut CallContext,
    ) -> Result<Export> {
        report.spoilers = selection.shows_secrets;
        let edition = self.with_book(caller, id, report, |book| book.edition(selection, format))?;
        let chapters = edition.chapters.iter().filter(|own| own.name.number().is_some()).count();
        let stem = Some(file_stem(&edition.meta.title))
            .filter(|own| !own.is_empty())
            .unwrap_or(id.to_string());
        let (file_name, extras) = (format!("{stem}.{format}"), edition.chapters.len() - chapters);
        Ok(Export {
            file_name,
            format,
            chapters,
            extras,
            bytes: manuscript::export(edition, format)?,
        })
    }

    /// What a link that is still good was made for.
    pub fn export_by_link(&self, secret: &str) -> Result<Export> {
        let expired = || Code::NotFound.with_message(msg!("link-expired", minutes = LINK_MINUTES));
        let (caller, Link { book, format, selection }) =
            self.accounts.follow_link(secret)?.ok_or_else(expired)?;
        self.admit(&caller)?;
        let (format, selection) =
            format.parse().ok().zip(serde_json::from_str(&selection).ok()).ok_or_else(expired)?;
        self.export_selection(&caller, &book, format, &selection, &mut CallContext::default())
    }
}

impl Book<'_> {
    /// The secret of a link, when it ends, and how many numbered chapters it is for.
    pub fn link(
        &mut self,
        format: Format,
        ranges: &[ChapterRange],
        as_of: Option<&ChapterName>,
    ) -> Result<(String, Timestamp, usize)> {
        let selection = Selection::new(self.caller, format, ranges, as_of, self.report.spoilers);
        let listed = self.chapters_within(&selection)?;
        let chapters = listed.iter().filter(|chapter| chapter.slot.name.number().is_some()).count();
        if !selection.shows_secrets {
            // A download has no place for notices.
            self.divisions_of(&listed, &selection)?;
        }
        let selection = serde_json::to_string(&selection).map_err(std::io::Error::from)?;
        let link = Link { book: self.id.clone(), format: format.to_string(), selection };
        let ends = Timestamp::now() + SignedDuration::from_mins(LINK_MINUTES.into());
        Ok((self.library.accounts.make_link(self.caller, &link, ends)?, ends, chapters))
    }

    fn chapters_within(&mut self, selection: &Selection) -> Result<Vec<Chapter>> {
        self.notice_all_files()?;
        let (ranges, end) = (&selection.ranges, self.as_of(selection.as_of.as_ref())?);
        // An extra goes with the chapter before it, and a prologue with the first.
        let (mut chapters, mut number) = (self.db.chapters()?, 1);
        chapters.retain(|own| own.revision > 0 && !own.slot.is_canon() && own.slot.position <= end);
        chapters.retain(|own| {
            number = own.slot.name.number().unwrap_or(number);
            ranges.iter().any(|range| range.contains(number))
        });
        if chapters.is_empty() {
            return Err(Code::NotFound
                .with_message(msg!("range-empty", last = self.db.last_number(Position::END)?)));
        }
        if !self.db.drafts(1)?.is_empty() {
            self.notify(msg!("export-without-drafts"));
        }
        Ok(chapters)
    }

    /// The parts and volumes that go with `listed`, and the secrets that are still hidden after them.
    fn divisions_of(
        &mut self,
        listed: &[Chapter],
        selection: &Selection,
    ) -> Result<(Vec<Division>, Redactor)> {
        let numbers = || listed.iter().filter_map(|chapter| chapter.slot.name.number());
        self.look_from(numbers().next_back().unwrap_or(0));
        let redactor = self.redactor()?;
        let mut divisions =
            [self.db.divisions(Tier::Part)?, self.db.divisions(Tier::Volume)?].concat();
        let is_listed = |division: &Division| numbers().any(|number| division.covers(number));
        divisions.retain(|division| selection.is_whole() || is_listed(division));
        for division in &mut divisions {
            // A book is no place for the veil's mark, so the title goes whole.
            let is_withheld =
                division.title.take_if(|title| redactor.redact(title) != *title).is_some();
            if is_withheld && is_listed(division) {
                self.notify(msg!("export-title-withheld", division = division.label()));
            }
        }
        Ok((divisions, redactor))
    }

    fn edition(&mut self, selection: &Selection, format: Format) -> Result<Edition> {
        let (listed, db) = (self.chapters_within(selection)?, self.db);
        let (divisions, redactor) = self.divisions_of(&listed, selection)?;
        let mut facts: HashMap<ChapterId, Vec<Fact>> = HashMap::new();
        if format == Format::Json {
            db.all_facts()?
                .into_iter()
                .for_each(|(chapter, fact)| facts.entry(chapter).or_default().push(fact));
        }
        let at = listed.last().map_or(Position::END, |last| last.slot.position);
        let mut chapters = Vec::new();
        for Chapter { slot, mut head, .. } in listed {
            let Some(Document { info, mut text }) = db.document(&DocumentKey::Text(slot.id))?
            else {
                continue;
            };
            // An edit by hand, or an earlier release, may have left a heading in the text.
            if format != Format::Json && info.origin != Origin::Imported {
                (text, head.title) = without_heading(&slot.name, &text, head.title.as_deref());
            }
            chapters.push(EditionChapter {
                name: slot.name,
                head,
                text,
                facts: facts.remove(&slot.id).unwrap_or_default(),
            });
        }
        let mut edition = Edition {
            meta: self.meta.clone(),
            identifier: format!("{} {} {:?}", self.caller.tenant(), self.id, selection.ranges),
            modified: Timestamp::now(),
            restarts: self.restarts()?,
            divisions,
            ledgers: Ledgers::default(),
            chapters,
        };
        if format == Format::Json {
            edition.ledgers.canon = facts.remove(&ChapterId::CANON).unwrap_or_default();
            self.add_ledgers(&mut edition, selection, at, &redactor)?;
        }
        Ok(edition)
    }

    fn add_ledgers(
        &self,
        edition: &mut Edition,
        selection: &Selection,
        at: Position,
        redactor: &Redactor,
    ) -> Result<()> {
        let (reading, mut entities) = (self.reading_at(at)?, self.db.entities()?);
        edition.ledgers.views = json!({
            "characters": reading.characters()?,
            "foreshadowing": reading.debts(None)?,
            "knowledge": reading.secrets(None, None)?,
            "timeline": reading.timeline()?,
            "terms": reading.terms(None)?,
            "world": reading.world()?,
            "quantities": reading.quantities(None)?,
        });
        if !selection.is_whole() {
            withholding::later_plot(edition);
        }
        if !selection.shows_secrets {
            let names = entities.iter().map(|(id, _, name)| (*id, name.as_str())).collect();
            withholding::secrets(edition, redactor, &names);
        }
        let Edition { chapters, ledgers, .. } = edition;
        let facts = chapters.iter().flat_map(|chapter| &chapter.facts).chain(&ledgers.canon);
        let named: BTreeSet<_> = facts
            .flat_map(|fact| fact.claim.entities())
            .chain(chapters.iter().filter_map(|chapter| chapter.head.pov))
            .collect();
        entities.retain(|(id, ..)| named.contains(id));
        ledgers.entities =
            entities.into_iter().map(|(id, kind, name)| Entity { id, kind, name }).collect();
        Ok(())
    }
}
