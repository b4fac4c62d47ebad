//! Updating whatever refers to a chapter by number when the numbers change.

use std::cell::Cell;
use std::collections::BTreeSet;

use super::Plan;
use crate::book::{Reader, Result, some_of};
use crate::msg;
use crate::prose::{plans_for, renumber_plan};
use crate::store::projection::DocumentInfo;
use crate::story::{
    Change, ChapterId, ChapterRange, QueuedWork, Renumbering, WorkItem, WorkflowEvent,
    WorkflowEventKey,
};

/// `remaining` has the chapters that the book will still have.
pub fn renumber_due_dates(
    book: &Reader,
    renumbering: Renumbering,
    remaining: &BTreeSet<ChapterId>,
    plan: &mut Plan,
) -> Result<()> {
    let mut moved = 0_usize;
    for (chapter, mut fact) in book.db.dated_facts(renumbering.lowest())? {
        let Some(due) = fact.claim.due_mut() else { continue };
        let new = renumbering.number(*due);
        if new != *due && remaining.contains(&chapter) {
            *due = new;
            moved += 1;
            plan.changes.push(Change::Fact { chapter, fact });
        }
    }
    plan.effects.extend((moved > 0).then(|| msg!("effect-dates", count = moved)));
    Ok(())
}

/// Updates the last chapter of each waiver that covers a range.
pub fn renumber_waivers(
    book: &Reader,
    renumbering: Renumbering,
    remaining: &BTreeSet<ChapterId>,
    plan: &mut Plan,
) -> Result<()> {
    for mut waiver in book.db.all_waivers()? {
        let Some(last) = waiver.until.filter(|_| remaining.contains(&waiver.chapter)) else {
            continue;
        };
        let Some(chapter) = book.db.find_chapter(waiver.chapter)? else { continue };
        let first = book.number_of(&chapter.slot)?.min(last);
        waiver.until = renumbering.range(ChapterRange { first, last }).map(|range| range.last);
        if waiver.until != Some(last) {
            plan.changes.push(Change::Waiver(waiver));
        }
    }
    Ok(())
}

/// Keeps an audit or a catch-up that is under way on the chapters that it has not read.
pub fn renumber_queue(book: &Reader, renumbering: Renumbering, plan: &mut Plan) -> Result<()> {
    let (mut removed, mut added) = (Vec::new(), Vec::new());
    for queued in book.db.queued_work()? {
        let (rest, item): (_, fn(ChapterRange) -> WorkItem) = match queued.item {
            WorkItem::Audit(rest) => (rest, WorkItem::Audit),
            WorkItem::History(rest) if rest != ChapterRange::ALL => (rest, WorkItem::History),
            _ => continue,
        };
        let Some(new) = renumbering.chapters(rest) else { continue };
        let begun_at = queued.begun_at.map(|first| renumbering.number(first).min(new.first));
        let new = QueuedWork { item: item(new), begun_at, ..queued.clone() };
        if new != queued {
            removed.push(Change::RemoveEvent(WorkflowEventKey::Queued(queued.item)));
            added.push(Change::Event(WorkflowEvent::Queued(new)));
        }
    }
    plan.changes.extend(removed.into_iter().chain(added));
    Ok(())
}

/// Rewrites the chapter numbers in the outlines of the book, its parts and its volumes.
pub fn renumber_outlines(book: &Reader, renumbering: Renumbering, plan: &mut Plan) -> Result<()> {
    let divisions = book.db.all_divisions()?;
    let is_orphaned = Cell::new(false);
    let renumber = |first, last| {
        let range = ChapterRange { first, last };
        // A range that is a part's or a volume's must change as that part's or volume's does.
        let new = match divisions.iter().any(|division| division.range == Some(range)) {
            true => renumbering.range(range),
            false => renumbering.chapters(range),
        };
        is_orphaned.set(is_orphaned.get() || new.is_none());
        new.map(|range| (range.first, range.last))
    };
    let mut documents = Vec::new();
    for DocumentInfo { key, origin, title, .. } in book.db.story_outlines()? {
        let Some(old) = book.db.text(&key)? else { continue };
        let range = book.db.division(&key)?.and_then(|division| division.range);
        if range.is_some_and(|range| counts_from_its_start(&old, range)) {
            continue;
        }
        let text = renumber_plan(&old, renumber);
        if text != old {
            documents.push(book.label(&key)?);
            let revision = book.db.last_revision(&key)? + 1;
            plan.changes.push(Change::Document { key, revision, origin, title, text });
        }
    }
    if !documents.is_empty() {
        plan.effects.push(msg!("effect-outlines", documents = some_of(documents)));
    }
    plan.effects.extend(is_orphaned.get().then(|| msg!("effect-orphaned-plans")));
    Ok(())
}

pub fn renumber_divisions(book: &Reader, renumbering: Renumbering, plan: &mut Plan) -> Result<()> {
    for mut division in book.db.all_divisions()? {
        let before = division.clone();
        for chapter in division.board.iter_mut().flat_map(|board| board.chapters_mut()) {
            *chapter = renumbering.number(*chapter);
        }
        for text in division.board.iter_mut().flat_map(|board| board.texts_mut()) {
            *text = renumber_plan(text, |first, last| {
                let range = renumbering.chapters(ChapterRange { first, last })?;
                Some((range.first, range.last))
            });
        }
        division.range = division.range.and_then(|range| renumbering.range(range));
        // A range that shifts but keeps its length is not reported.
        match (before.range, division.range) {
            (Some(old), Some(new)) if new.last - new.first != old.last - old.first => {
                let (division, range) = (division.label(), new.to_string());
                plan.effects.push(msg!("effect-range", division = division, range = range));
            }
            (Some(_), None) => {
                plan.effects.push(msg!("effect-no-range", division = division.label()));
            }
            _ => {}
        }
        plan.changes.extend((division != before).then_some(Change::Division(division)));
    }
    Ok(())
}

/// Whether a later volume's outline calls its own first chapter 1, so that its numbers are not the book's.
fn counts_from_its_start(outline: &str, range: ChapterRange) -> bool {
    let plans = |number| !plans_for(outline, number).is_empty();
    range.first > 2 && plans(1) && plans(2) && !plans(range.last)
}
