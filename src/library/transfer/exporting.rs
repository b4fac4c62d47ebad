//! Taking out what is committed, as a file or as a link to one.

use std::collections::{BTreeSet, HashMap};

use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use crate::accounts::Link;
use crate::library::{Book, Caller, Code, Library, Report, Result};
use crate::manuscript::{self, Edition, EditionChapter, Entity, Format, Ledgers};
use crate::msg;
use crate::projection::Chapter;
use crate::story::{BookId, ChapterId, ChapterRange, DocumentKey, Fact, Position, Tier};
use crate::workspace::file_stem;

pub const LINK_MINUTES: u32 = 10;

pub struct Export {
    pub file_name: String,
    pub format: Format,
    /// Numbered, as `status` counts them.
    pub chapters: usize,
    pub extras: usize,
    pub bytes: Vec<u8>,
}

impl Library {
    /// The file is made once the book is free again.
    pub fn export(
        &self,
        caller: &Caller,
        id: &BookId,
        format: Format,
        ranges: &[ChapterRange],
        report: &mut Report,
    ) -> Result<Export> {
        // The file is for the author.
        report.spoilers = true;
        let edition = self.with_book(caller, id, report, |book| book.edition(ranges, format))?;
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
        let expired = || Code::NotFound.because(msg!("link-expired", minutes = LINK_MINUTES));
        let (caller, Link { book, format, ranges }) =
            self.accounts.follow_link(secret)?.ok_or_else(expired)?;
        self.admit(&caller)?;
        let (format, ranges) =
            format.parse().ok().zip(ChapterRange::parse_list(&ranges)).ok_or_else(expired)?;
        self.export(&caller, &book, format, &ranges, &mut Report::default())
    }
}

impl Book<'_> {
    /// The secret of a link, when it ends, and how many numbered chapters it is for.
    pub fn link(
        &mut self,
        format: Format,
        ranges: &[ChapterRange],
    ) -> Result<(String, Timestamp, usize)> {
        let chapters = self
            .chapters_within(ranges)?
            .iter()
            .filter(|own| own.slot.name.number().is_some())
            .count();
        let ranges = ranges.iter().map(ToString::to_string).collect::<Vec<_>>().join(",");
        let link = Link { book: self.id.clone(), format: format.to_string(), ranges };
        let ends = Timestamp::now() + SignedDuration::from_mins(LINK_MINUTES.into());
        Ok((self.library.accounts.make_link(self.caller, &link, ends)?, ends, chapters))
    }

    fn chapters_within(&mut self, ranges: &[ChapterRange]) -> Result<Vec<Chapter>> {
        self.notice_all_files()?;
        // An extra goes with the chapter before it, and a prologue with the first.
        let (mut chapters, mut number) = (self.db.chapters()?, 1);
        chapters.retain(|own| own.revision > 0 && !own.slot.is_canon());
        chapters.retain(|own| {
            number = own.slot.name.number().unwrap_or(number);
            ranges.iter().any(|range| range.contains(number))
        });
        if chapters.is_empty() {
            return Err(Code::NotFound
                .because(msg!("range-empty", last = self.db.last_number(Position::END)?)));
        }
        if !self.db.drafts(1)?.is_empty() {
            self.notify(msg!("export-without-drafts"));
        }
        Ok(chapters)
    }

    fn edition(&mut self, ranges: &[ChapterRange], format: Format) -> Result<Edition> {
        let (listed, db) = (self.chapters_within(ranges)?, self.db);
        let mut facts: HashMap<ChapterId, Vec<Fact>> = HashMap::new();
        if format == Format::Json {
            db.all_facts()?
                .into_iter()
                .for_each(|(chapter, fact)| facts.entry(chapter).or_default().push(fact));
        }
        let at = listed.last().map_or(Position::END, |last| last.slot.position);
        let mut chapters = Vec::new();
        for Chapter { slot, head, .. } in listed {
            let text = db.text(&DocumentKey::Text(slot.id))?.unwrap_or_default();
            chapters.push(EditionChapter {
                name: slot.name,
                head,
                text,
                facts: facts.remove(&slot.id).unwrap_or_default(),
            });
        }
        let canon = facts.remove(&ChapterId::CANON).unwrap_or_default();
        Ok(Edition {
            meta: self.meta.clone(),
            identifier: format!("{} {} {ranges:?}", self.caller.tenant(), self.id),
            modified: Timestamp::now(),
            divisions: [db.divisions(Tier::Part)?, db.divisions(Tier::Volume)?].concat(),
            ledgers: if format == Format::Json {
                self.ledgers(canon, &chapters, at)?
            } else {
                Ledgers::default()
            },
            chapters,
        })
    }

    fn ledgers(
        &self,
        canon: Vec<Fact>,
        chapters: &[EditionChapter],
        at: Position,
    ) -> Result<Ledgers> {
        let facts = chapters.iter().flat_map(|own| &own.facts).chain(&canon);
        let named: BTreeSet<_> = facts
            .flat_map(|fact| fact.claim.entities())
            .chain(chapters.iter().filter_map(|own| own.head.pov))
            .collect();
        let entities = self.db.entities()?.into_iter().filter(|(id, ..)| named.contains(id));
        let reading = self.reading_at(at)?;
        let views = json!({
            "characters": reading.characters()?,
            "foreshadowing": reading.debts(None)?,
            "knowledge": reading.secrets(None, None)?,
            "timeline": reading.timeline()?,
            "terms": reading.terms(None)?,
            "world": reading.world()?,
            "quantities": reading.quantities(None)?,
        });
        Ok(Ledgers {
            entities: entities.map(|(id, kind, name)| Entity { id, kind, name }).collect(),
            canon,
            views,
        })
    }
}
