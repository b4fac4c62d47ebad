//! Exporting what is committed, as a file or as a link to one.

mod restarts;
mod spoilers;

use std::collections::{BTreeSet, HashMap};

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::book::{CallContext, Code, Engine, Reader, Result, Scan};
use crate::features::documents::without_heading;
use crate::features::query;
use crate::i18n::Redactor;
use crate::manuscript::{self, Edition, EditionChapter, Entity, Format, Ledgers};
use crate::msg;
use crate::store::accounts::{Caller, Link, Role};
use crate::store::projection::{Chapter, Document};
use crate::store::workspace::file_stem;
use crate::story::{
    BookId, ChapterId, ChapterName, ChapterRange, Division, DocumentKey, Fact, Origin, Position,
};
pub use restarts::restarts;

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

pub fn export(
    engine: &Engine,
    caller: &Caller,
    id: &BookId,
    format: Format,
    ranges: &[ChapterRange],
    context: &mut CallContext,
) -> Result<Export> {
    let selection = Selection::new(caller, format, ranges, None, context.spoilers);
    export_selection(engine, caller, id, format, &selection, context)
}

/// The file is encoded after the read has ended.
fn export_selection(
    engine: &Engine,
    caller: &Caller,
    id: &BookId,
    format: Format,
    selection: &Selection,
    context: &mut CallContext,
) -> Result<Export> {
    context.spoilers = selection.shows_secrets;
    let edition = engine
        .book(caller, id, context)
        .scanning(Scan::Everything)
        .read(|book| edition(book, selection, format))?;
    let chapters =
        edition.chapters.iter().filter(|chapter| chapter.name.number().is_some()).count();
    let extras = edition.chapters.len() - chapters;
    let stem = file_stem(&edition.meta.title);
    let file_name = format!("{}.{format}", if stem.is_empty() { id.as_str() } else { &stem });
    Ok(Export { file_name, format, chapters, extras, bytes: manuscript::export(edition, format)? })
}

/// Makes the export that a link stands for, unless the link has expired.
pub fn export_by_link(engine: &Engine, secret: &str) -> Result<Export> {
    let expired = || Code::NotFound.with_message(msg!("link-expired", minutes = LINK_MINUTES));
    let (caller, Link { book, format, selection }) =
        engine.accounts.follow_link(secret)?.ok_or_else(expired)?;
    engine.admit(&caller)?;
    let (format, selection) =
        format.parse().ok().zip(serde_json::from_str(&selection).ok()).ok_or_else(expired)?;
    export_selection(engine, &caller, &book, format, &selection, &mut CallContext::default())
}

/// The secret of a link, when it ends, and how many numbered chapters it is for.
pub fn link(
    book: &Reader,
    format: Format,
    ranges: &[ChapterRange],
    as_of: Option<&ChapterName>,
) -> Result<(String, Timestamp, usize)> {
    let selection = Selection::new(book.caller, format, ranges, as_of, book.shows_spoilers());
    let listed = chapters_within(book, &selection)?;
    let chapters = listed.iter().filter(|chapter| chapter.slot.name.number().is_some()).count();
    if !selection.shows_secrets {
        // Only for its notices, which the download itself cannot show.
        divisions_of(book, &listed, &selection)?;
    }
    let selection = serde_json::to_string(&selection).map_err(std::io::Error::from)?;
    let link = Link { book: book.id.clone(), format: format.to_string(), selection };
    let ends = Timestamp::now() + SignedDuration::from_mins(LINK_MINUTES.into());
    Ok((book.engine.accounts.make_link(book.caller, &link, ends)?, ends, chapters))
}

fn chapters_within(book: &Reader, selection: &Selection) -> Result<Vec<Chapter>> {
    let end = book.as_of(selection.as_of.as_ref())?;
    let mut chapters = book.db.chapters()?;
    chapters.retain(|Chapter { slot, revision, .. }| {
        *revision > 0 && !slot.is_canon() && slot.position <= end
    });
    // An extra goes with the chapter before it, and a prologue with the first.
    let mut number = 1;
    chapters.retain(|chapter| {
        number = chapter.slot.name.number().unwrap_or(number);
        selection.ranges.iter().any(|range| range.contains(number))
    });
    if chapters.is_empty() {
        return Err(book.nothing_in_range()?);
    }
    if !book.db.drafts(1)?.is_empty() {
        book.notify(msg!("export-without-drafts"));
    }
    Ok(chapters)
}

/// The parts and volumes that go with `listed`, and the secrets that are still hidden after them.
fn divisions_of(
    book: &Reader,
    listed: &[Chapter],
    selection: &Selection,
) -> Result<(Vec<Division>, Redactor)> {
    let numbers = || listed.iter().filter_map(|chapter| chapter.slot.name.number());
    book.look_from(numbers().next_back().unwrap_or(0));
    let redactor = book.redactor()?;
    let mut divisions = book.db.all_divisions()?;
    let is_listed = |division: &Division| numbers().any(|number| division.covers(number));
    divisions.retain(|division| selection.is_whole() || is_listed(division));
    for division in &mut divisions {
        // A redaction mark must not appear in a published book, so the whole title is dropped.
        let is_withheld =
            division.title.take_if(|title| redactor.redact(title) != *title).is_some();
        if is_withheld && is_listed(division) {
            book.notify(msg!("export-title-withheld", division = division.label()));
        }
    }
    Ok((divisions, redactor))
}

fn edition(book: &Reader, selection: &Selection, format: Format) -> Result<Edition> {
    let db = book.db;
    let listed = chapters_within(book, selection)?;
    let (divisions, redactor) = divisions_of(book, &listed, selection)?;
    let mut facts: HashMap<ChapterId, Vec<Fact>> = HashMap::new();
    if format == Format::Json {
        for (chapter, fact) in db.all_facts()? {
            facts.entry(chapter).or_default().push(fact);
        }
    }
    let at = listed.last().map_or(Position::END, |last| last.slot.position);
    let mut chapters = Vec::new();
    for Chapter { slot, mut head, .. } in listed {
        let Some(Document { info, mut text }) = db.document(&DocumentKey::Text(slot.id))? else {
            continue;
        };
        // An edit by hand, or an earlier release, may have left a heading in the text.
        if format != Format::Json && info.origin != Origin::Imported {
            (text, head.title) = without_heading(&slot.name, &text, head.title.as_deref());
        }
        let facts = facts.remove(&slot.id).unwrap_or_default();
        chapters.push(EditionChapter { name: slot.name, head, text, facts });
    }
    let mut edition = Edition {
        meta: book.meta.clone(),
        identifier: format!("{} {} {:?}", book.caller.tenant(), book.id, selection.ranges),
        modified: Timestamp::now(),
        restarts: restarts(book)?,
        divisions,
        ledgers: Ledgers::default(),
        chapters,
    };
    if format == Format::Json {
        edition.ledgers.canon = facts.remove(&ChapterId::CANON).unwrap_or_default();
        add_ledgers(book, &mut edition, selection, at, &redactor)?;
    }
    Ok(edition)
}

fn add_ledgers(
    book: &Reader,
    edition: &mut Edition,
    selection: &Selection,
    at: Position,
    redactor: &Redactor,
) -> Result<()> {
    let snapshot = query::snapshot_at(book, at)?;
    let mut entities = book.db.entities()?;
    edition.ledgers.views = json!({
        "characters": snapshot.characters()?,
        "foreshadowing": snapshot.debts(None)?,
        "knowledge": snapshot.secrets(None, None)?,
        "timeline": snapshot.timeline()?,
        "terms": snapshot.terms(None)?,
        "world": snapshot.world()?,
        "quantities": snapshot.quantities(None)?,
    });
    if !selection.is_whole() {
        spoilers::remove_later_plot(edition);
    }
    if !selection.shows_secrets {
        let names = entities.iter().map(|(id, _, name)| (*id, name.as_str())).collect();
        spoilers::remove_secrets(edition, redactor, &names);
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
