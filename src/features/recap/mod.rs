//! Material for a recap, a blurb or a returning author, as of any chapter.
//!
//! It is made of what a reader has read by then. Outlines, settings and the design on a card may
//! tell what comes later, so they stay out.

mod wording;

pub use wording::render;

use std::cmp::Reverse;

use crate::book::{Code, Reader, Result};
use crate::features::brief::{self, Extract};
use crate::features::query::{self, Snapshot};
use crate::msg;
use crate::store::projection::Chapter;
use crate::story::{Attribute, BookMeta, ChapterName, EntityId, Position, Status, Tier};
use crate::text::{Argument, Message, shorten};

/// In Chinese characters, for the chapters that have no summary, the latest first.
const ABRIDGED_LENS: [usize; 8] = [1000, 700, 500, 400, 300, 300, 300, 300];
/// The first chapter says what the book is about, so more of it is told.
const FIRST_LEN: usize = 500;
/// The chapters before those are told by this many, spread evenly.
const MAX_EARLIER: usize = 24;
const EARLIER_LEN: usize = 80;
const MAX_DIVISIONS: usize = 12;
const OPENING: usize = 3;
const OPENING_LEN: usize = 1100;
const ENDING_LEN: usize = 300;
const MAX_PEOPLE: usize = 8;
const MAX_THREADS: usize = 12;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Recap,
    Blurb,
    /// For the author: where was I?
    Resume,
}

pub struct Recap {
    pub purpose: Purpose,
    /// The last chapter that it tells of.
    pub as_of: ChapterName,
    meta: BookMeta,
    /// Whether the book has no later chapter, so that the author's plans spoil nothing written.
    is_latest: bool,
    /// Both in story order.
    earlier: Vec<Extract>,
    latest: Vec<Extract>,
    people: Vec<Message>,
    threads: Vec<Message>,
    ending: String,
    /// The clock, the deadlines and the figures.
    present: Vec<Message>,
    /// What waits for the next chapter.
    next: Vec<Message>,
    outline: Option<String>,
}

pub fn gather(book: &Reader, purpose: Purpose, as_of: Option<&ChapterName>) -> Result<Recap> {
    let snapshot = query::snapshot(book, as_of)?;
    let mut chapters = book.db.written_back_from(snapshot.at, u32::MAX)?;
    chapters.reverse();
    let Some(last) = chapters.last() else {
        return Err(Code::NotFound.with_message(msg!("recap-nothing")));
    };
    let mut recap = Recap {
        purpose,
        as_of: last.slot.name.clone(),
        meta: book.meta.clone(),
        is_latest: as_of.is_none(),
        earlier: Vec::new(),
        latest: Vec::new(),
        people: people(&snapshot, purpose)?,
        threads: Vec::new(),
        ending: String::new(),
        present: Vec::new(),
        next: Vec::new(),
        outline: None,
    };
    if purpose == Purpose::Blurb {
        let opening = &chapters[..chapters.len().min(OPENING)];
        for chapter in opening {
            recap.latest.push(told(&snapshot, chapter, OPENING_LEN)?);
        }
        let at = opening.last().map_or(Position::CANON, |last| last.slot.position);
        recap.threads = threads(&query::snapshot_at(book, at)?, false)?;
        return Ok(recap);
    }
    let (earlier, latest) = chapters.split_at(chapters.len().saturating_sub(ABRIDGED_LENS.len()));
    recap.earlier = story_before(&snapshot, earlier)?;
    for (chapter, length) in latest.iter().rev().zip(ABRIDGED_LENS) {
        recap.latest.insert(0, told(&snapshot, chapter, length)?);
    }
    recap.threads = threads(&snapshot, purpose == Purpose::Resume && recap.is_latest)?;
    if last.head.summary.is_some() {
        let text = snapshot.chapter_text(last)?.text;
        recap.ending = brief::redacted_ending(&snapshot, &text, ENDING_LEN);
    }
    if purpose == Purpose::Resume {
        let next = brief::gather(
            book,
            as_of.map(|_| ChapterName::Number(snapshot.number + 1)).as_ref(),
            None,
        )?;
        // A brief looks from the chapter that it is for, which may reveal a secret.
        book.look_from(snapshot.number);
        // An extra may lie between the two.
        if next.as_of == recap.as_of {
            recap.present = next.present.lines;
        }
        if recap.is_latest {
            recap.next = next.waiting_draft.into_iter().chain(next.plan).collect();
            recap.outline = next.outline;
        }
    }
    Ok(recap)
}

fn label(chapter: &Chapter) -> Message {
    let title = chapter.head.title.clone().unwrap_or_default();
    msg!("recap-chapter", chapter = &chapter.slot.name, title = title)
}

/// A chapter's summary, or else about `length` characters of it.
fn told(snapshot: &Snapshot, chapter: &Chapter, length: usize) -> Result<Extract> {
    let text = match &chapter.head.summary {
        Some(summary) => summary.clone(),
        None if length == 0 => String::new(),
        None => {
            snapshot.chapter_text(chapter)?.abridged(length * snapshot.book.meta.language.scale())
        }
    };
    let text = snapshot.redactor.redact(text.trim()).into_owned();
    Ok(Extract { label: label(chapter).into(), text })
}

/// The summaries of the volumes that are over, and some of the `chapters` that those do not cover.
fn story_before(snapshot: &Snapshot, chapters: &[Chapter]) -> Result<Vec<Extract>> {
    let book = snapshot.book;
    let (mut story, mut covered) = (Vec::new(), Vec::new());
    for division in [book.db.divisions(Tier::Part)?, book.db.divisions(Tier::Volume)?].concat() {
        let key = division.summary_key();
        let range = division.range.filter(|_| division.is_over_by(snapshot.number));
        let range = range.filter(|range| covered.iter().all(|other| !range.overlaps(*other)));
        if let Some((range, text)) = range.zip(book.db.text(&key)?) {
            let text = snapshot.redactor.redact(&text).into_owned();
            story.push((range.first, Extract { label: book.label(&key)?.into(), text }));
            covered.push(range);
        }
    }
    story.sort_by_key(|(number, _)| Reverse(*number));
    story.truncate(MAX_DIVISIONS);
    let mut loose =
        Vec::from_iter(chapters.iter().filter_map(|it| Some((it.slot.name.number()?, it))));
    loose.retain(|(number, chapter)| {
        covered.iter().all(|range| !range.contains(*number))
            && (*number == 1 || chapter.head.summary.is_some() || chapter.head.title.is_some())
    });
    for (number, chapter) in loose.iter().step_by(loose.len().div_ceil(MAX_EARLIER).max(1)) {
        let (abridged, most) = if *number == 1 { (FIRST_LEN, FIRST_LEN) } else { (0, EARLIER_LEN) };
        let Extract { label, text } = told(snapshot, chapter, abridged)?;
        story.push((
            *number,
            Extract { label, text: shorten(&text, most * book.meta.language.scale()) },
        ));
    }
    story.sort_by_key(|(number, _)| *number);
    Ok(story.into_iter().map(|(_, extract)| extract).collect())
}

/// Under the names that the prose has used for them so far.
fn people(snapshot: &Snapshot, purpose: Purpose) -> Result<Vec<Message>> {
    let (db, prose) = (snapshot.book.db, snapshot.prose()?);
    let known = if purpose == Purpose::Blurb { prose.everybody()? } else { prose.main_people()? };
    let mut people = Vec::new();
    for known in known.iter().take(MAX_PEOPLE) {
        let view = snapshot.cast_view(&prose, Some(known), known.id)?;
        let told = view.realm_chapter.filter(|chapter| *chapter != ChapterName::CANON);
        let rank = told.map(|chapter| msg!("with-aside", name = view.realm, aside = &chapter));
        people.push((known.person.name.clone(), known.id, rank));
    }
    for id in db.cast(snapshot.at, MAX_PEOPLE as u32)? {
        let has_appeared = db
            .card(id, snapshot.at)?
            .and_then(|card| card.last_seen)
            .is_some_and(|chapter| chapter != ChapterName::CANON);
        if has_appeared
            && people.len() < MAX_PEOPLE
            && people.iter().all(|(_, known, _)| *known != Some(id))
        {
            people.push((db.name(id)?, Some(id), None));
        }
    }
    let line = |(name, id, rank): (String, Option<EntityId>, Option<Message>)| {
        let mut state = Vec::from_iter(rank.map(Into::into));
        state.extend(id.map(|id| state_of(snapshot, id)).transpose()?.unwrap_or_default());
        // A blurb must not tell how anybody ends up.
        Ok(match state.is_empty() || purpose == Purpose::Blurb {
            true => msg!("recap-person", name = name),
            false => msg!("labelled", label = name, value = state),
        })
    };
    people.into_iter().map(line).collect()
}

/// What the chapters, and not the design, have said of where and how somebody is.
fn state_of(snapshot: &Snapshot, id: EntityId) -> Result<Vec<Argument>> {
    let Some(card) = snapshot.character_view(id, false)? else { return Ok(Vec::new()) };
    if let Some(chapter) = card.status_chapter.as_ref().filter(|_| card.status != Status::Active) {
        return Ok(vec![msg!("status-since", status = card.status, chapter = chapter).into()]);
    }
    let values = [(Attribute::Location, &card.location), (Attribute::Condition, &card.condition)];
    let dated = values.into_iter().filter_map(|(attribute, value)| {
        let since = card.since.get(&attribute).filter(|since| **since != ChapterName::CANON)?;
        Some(msg!("with-aside", name = value, aside = since).into())
    });
    Ok(dated.collect())
}

/// The open debts that a reader has noticed, the weightiest and latest first. `is_for_author` adds
/// the others, and when each is due.
fn threads(snapshot: &Snapshot, is_for_author: bool) -> Result<Vec<Message>> {
    let mut open = snapshot.book.db.surely_open_debts(snapshot.at)?;
    open.sort_by_key(|(id, _)| Reverse(*id));
    let mut debts = Vec::new();
    for (id, _) in open.iter().take(MAX_THREADS * 10) {
        debts.extend(snapshot.debt_views(Some(*id))?);
    }
    debts.retain(|debt| {
        debt.planted_chapter != Some(ChapterName::CANON) && (is_for_author || debt.reader_aware)
    });
    debts.sort_by_key(|debt| Reverse(debt.importance));
    let lines = debts.iter().take(MAX_THREADS).map(|debt| {
        let planted = debt.planted_chapter.iter().map(|it| msg!("debt-planted-in", chapter = it));
        let due = debt.planned_payoff.filter(|_| is_for_author).map(|due| match debt.overdue {
            true => msg!("debt-overdue-since", due = due),
            false => msg!("debt-due-in", due = due),
        });
        msg!("with-aside", name = &debt.name, aside = Vec::from_iter(planted.chain(due)))
    });
    Ok(lines.collect())
}
