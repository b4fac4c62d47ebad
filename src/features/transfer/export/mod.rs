//! Taking out what is committed, as a file or as a link to one.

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
    Tier,
};
use restarts::restarts;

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

/// The file is made once the book is free again.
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
    let chapters = edition.chapters.iter().filter(|own| own.name.number().is_some()).count();
    let stem = Some(file_stem(&edition.meta.title))
        .filter(|own| !own.is_empty())
        .unwrap_or(id.to_string());
    let (file_name, extras) = (format!("{stem}.{format}"), edition.chapters.len() - chapters);
    Ok(Export { file_name, format, chapters, extras, bytes: manuscript::export(edition, format)? })
}

/// What a link that is still good was made for.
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
        // A download has no place for notices.
        divisions_of(book, &listed, &selection)?;
    }
    let selection = serde_json::to_string(&selection).map_err(std::io::Error::from)?;
    let link = Link { book: book.id.clone(), format: format.to_string(), selection };
    let ends = Timestamp::now() + SignedDuration::from_mins(LINK_MINUTES.into());
    Ok((book.engine.accounts.make_link(book.caller, &link, ends)?, ends, chapters))
}

fn chapters_within(book: &Reader, selection: &Selection) -> Result<Vec<Chapter>> {
    let (ranges, end) = (&selection.ranges, book.as_of(selection.as_of.as_ref())?);
    // An extra goes with the chapter before it, and a prologue with the first.
    let (mut chapters, mut number) = (book.db.chapters()?, 1);
    chapters.retain(|own| own.revision > 0 && !own.slot.is_canon() && own.slot.position <= end);
    chapters.retain(|own| {
        number = own.slot.name.number().unwrap_or(number);
        ranges.iter().any(|range| range.contains(number))
    });
    if chapters.is_empty() {
        return Err(Code::NotFound
            .with_message(msg!("range-empty", last = book.db.last_number(Position::END)?)));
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
    let mut divisions = [book.db.divisions(Tier::Part)?, book.db.divisions(Tier::Volume)?].concat();
    let is_listed = |division: &Division| numbers().any(|number| division.covers(number));
    divisions.retain(|division| selection.is_whole() || is_listed(division));
    for division in &mut divisions {
        // A book is no place for the veil's mark, so the title goes whole.
        let is_withheld =
            division.title.take_if(|title| redactor.redact(title) != *title).is_some();
        if is_withheld && is_listed(division) {
            book.notify(msg!("export-title-withheld", division = division.label()));
        }
    }
    Ok((divisions, redactor))
}

fn edition(book: &Reader, selection: &Selection, format: Format) -> Result<Edition> {
    let (listed, db) = (chapters_within(book, selection)?, book.db);
    let (divisions, redactor) = divisions_of(book, &listed, selection)?;
    let mut facts: HashMap<ChapterId, Vec<Fact>> = HashMap::new();
    if format == Format::Json {
        db.all_facts()?
            .into_iter()
            .for_each(|(chapter, fact)| facts.entry(chapter).or_default().push(fact));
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
        chapters.push(EditionChapter {
            name: slot.name,
            head,
            text,
            facts: facts.remove(&slot.id).unwrap_or_default(),
        });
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
    let (snapshot, mut entities) = (query::snapshot_at(book, at)?, book.db.entities()?);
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
        spoilers::later_plot(edition);
    }
    if !selection.shows_secrets {
        let names = entities.iter().map(|(id, _, name)| (*id, name.as_str())).collect();
        spoilers::secrets(edition, redactor, &names);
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
