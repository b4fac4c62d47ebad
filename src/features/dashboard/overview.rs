//! How far a book is, and what needs its author.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use super::chapters::contradicted_chapters;
use super::cutoff::Cutoff;
use crate::book::{BookStatus, Reader, Result};
use crate::features::query::{self, Progress};
use crate::features::{documents, workflow};
use crate::store::accounts::Role;
use crate::story::{BookMeta, ChapterId, ChapterName, Position, Threshold, Tier};
use crate::text::Message;

const DAYS: i64 = 30;
const MAX_NAMED: u32 = 30;

/// Something that needs the author's attention. The most urgent kinds come first.
pub enum Attention {
    Damaged,
    /// A step that only the author can take.
    Decision,
    Contradicted(Vec<ChapterName>),
    /// Chapters whose draft is the text that another copy of the book has.
    OtherCopy(Vec<ChapterName>),
    Overdue(usize),
    Drafts(Vec<ChapterName>),
    EditedByHand(Vec<ChapterName>),
    Empty(Vec<ChapterName>),
    Pending(u32),
    DueSoon(usize),
    Pacing(Message),
}

pub struct Summary {
    pub status: BookStatus,
    pub meta: BookMeta,
    pub attention: Vec<Attention>,
    pub next_step: Message,
}

pub struct Overview {
    pub summary: Summary,
    /// Each chapter's number and length.
    pub lengths: Vec<(u32, u32)>,
    pub days: Vec<(Date, i64)>,
    pub volumes: Vec<Progress>,
}

pub fn summary(book: &Reader) -> Result<Summary> {
    let (task, _) = workflow::current_task(book)?;
    let db = book.db;
    let options = &book.meta.options;
    let snapshot = query::snapshot_at(book, Position::END)?;
    let named = |ids: Vec<ChapterId>, kind: fn(Vec<ChapterName>) -> Attention| {
        let names =
            ids.into_iter().take(MAX_NAMED as usize).map(|id| Ok(db.chapter_by_id(id)?.slot.name));
        names.collect::<Result<Vec<_>>>().map(|names| (!names.is_empty()).then(|| kind(names)))
    };
    let due: Vec<u32> =
        db.open_debts(Position::END)?.into_iter().filter_map(|(_, due)| due).collect();
    let due_by = |number| due.iter().filter(|due| **due <= number).count();
    let overdue = due_by(snapshot.number);
    let soon = due_by(snapshot.number + options.threshold(Threshold::DueSoon)) - overdue;
    let (mut drafts, mut from_other_copy) = (Vec::new(), Vec::new());
    for draft in db.drafts(MAX_NAMED)? {
        let is_other = documents::is_from_other_copy(book, &draft.key)?;
        if is_other { &mut from_other_copy } else { &mut drafts }.extend(draft.key.chapter());
    }
    let edited = db.unreviewed(MAX_NAMED)?.iter().filter_map(|text| text.key.chapter()).collect();
    let pending = db.pending_count(Position::END)?;
    let attention = [
        book.damage.map(|_| Attention::Damaged),
        (task.role() == Role::Owner).then_some(Attention::Decision),
        named(contradicted_chapters(book)?, Attention::Contradicted)?,
        named(from_other_copy, Attention::OtherCopy)?,
        (overdue > 0).then_some(Attention::Overdue(overdue)),
        named(drafts, Attention::Drafts)?,
        named(edited, Attention::EditedByHand)?,
        named(db.holes(MAX_NAMED)?.iter().map(|hole| hole.slot.id).collect(), Attention::Empty)?,
        (pending > 0).then_some(Attention::Pending(pending)),
        (soon > 0).then_some(Attention::DueSoon(soon)),
    ];
    let pacing = snapshot.red_lines()?.into_iter().map(Attention::Pacing);
    let attention = attention.into_iter().flatten().chain(pacing).collect();
    let next_step = task.headline();
    Ok(Summary { status: book.status()?, meta: book.meta.clone(), attention, next_step })
}

pub fn overview(book: &Reader, cutoff: Cutoff) -> Result<Overview> {
    let mut summary = summary(book)?;
    let language = book.meta.language;
    let mut volumes = query::snapshot_at(book, cutoff.at)?.progress(Tier::Volume)?;
    if cutoff.is_past() {
        let totals = book.db.totals(cutoff.at, language)?;
        (summary.status.chapters, summary.status.words) = (totals.chapters, totals.words);
        volumes.retain(|volume| volume.written > 0);
    }
    let reached = book.db.lengths(language)?.into_iter().filter(|(at, ..)| *at <= cutoff.at);
    let lengths = reached.map(|(_, number, words)| (number, words)).collect();
    Ok(Overview { summary, lengths, days: words_by_day(book)?, volumes })
}

/// The words added on each of the last days, in the server's time zone.
pub fn words_by_day(book: &Reader) -> Result<Vec<(Date, i64)>> {
    let zone = TimeZone::system();
    let ago = |days: i64| Timestamp::now() - SignedDuration::from_hours(24 * days);
    let mut days: Vec<_> =
        (0..DAYS).rev().map(|count| (zone.to_datetime(ago(count)).date(), 0)).collect();
    // A day that the clocks lengthen may come up twice.
    days.dedup();
    for (at, words) in book.db.growth(ago(DAYS + 1), book.meta.language)? {
        let date = zone.to_datetime(at).date();
        if let Some((_, sum)) = days.iter_mut().rfind(|(day, _)| *day == date) {
            *sum += words;
        }
    }
    Ok(days)
}
