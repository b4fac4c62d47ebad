//! Every open contradiction of a book, and every waiver.
//!
//! A rule's findings are not stored, so the chapters are checked again, a batch at a time and the
//! latest first.

use super::chapters::{all_findings, chapter_with_texts, findings_on};
use crate::book::{Reader, Result};
use crate::rules::{CONTRADICTION, Finding, contradicts};
use crate::story::{ChapterName, DocumentKey, Position, Slot, Waiver};

const CHAPTERS_PER_BATCH: usize = 25;

pub struct Batch<T> {
    pub items: Vec<T>,
    /// The chapter that the next batch starts with.
    pub next: Option<ChapterName>,
}

pub struct Waived {
    pub chapter: ChapterName,
    pub waiver: Waiver,
    /// `None` if the chapter no longer has it.
    pub finding: Option<Finding>,
}

impl Waived {
    /// `findings` are the chapter's, waived ones included.
    pub(super) fn in_chapter(
        book: &Reader,
        slot: &Slot,
        findings: &[Finding],
    ) -> Result<Vec<Self>> {
        let waivers = book.db.waivers(slot, u32::MAX)?.into_iter();
        let waived = waivers.filter(|waiver| waiver.chapter == slot.id).map(|waiver| Self {
            chapter: slot.name.clone(),
            finding: findings.iter().find(|finding| finding.is_waived_by(&waiver)).cloned(),
            waiver,
        });
        Ok(waived.collect())
    }
}

fn start(book: &Reader, from: Option<&ChapterName>) -> Result<Position> {
    from.map_or(Ok(Position::END), |name| Ok(book.place(name)?.chapter.slot.position))
}

pub fn open_contradictions(book: &Reader, from: Option<&ChapterName>) -> Result<Batch<Finding>> {
    let mut chapters =
        book.db.written_back_from(start(book, from)?, CHAPTERS_PER_BATCH as u32 + 1)?;
    let next = chapters.get(CHAPTERS_PER_BATCH).map(|next| next.slot.name.clone());
    chapters.truncate(CHAPTERS_PER_BATCH);
    let (caused, mut items) = (book.db.open_findings()?, Vec::new());
    for chapter in chapters {
        let _turn = book.take_turn();
        let id = chapter.slot.id;
        let Some(document) = book.document(&DocumentKey::Text(id))? else { continue };
        let findings = findings_on(book, &chapter, &document.text, false)?.into_iter();
        items.extend(findings.filter(|finding| {
            contradicts(finding)
                || finding.rule == CONTRADICTION
                || caused.iter().any(|open| open.chapter == id && open.finding == finding.id)
        }));
    }
    Ok(Batch { items, next })
}

pub fn waived_findings(book: &Reader, from: Option<&ChapterName>) -> Result<Batch<Waived>> {
    let (start, mut slots) = (start(book, from)?, Vec::new());
    for waiver in book.db.all_waivers()? {
        slots.extend(book.db.slot(waiver.chapter)?.filter(|slot| slot.position <= start));
    }
    slots.sort_by_key(|slot| std::cmp::Reverse(slot.position));
    slots.dedup();
    let mut items = Vec::new();
    for slot in slots.iter().take(CHAPTERS_PER_BATCH) {
        let _turn = book.take_turn();
        let (chapter, [text, draft]) = chapter_with_texts(book, &slot.name)?;
        let mut findings = all_findings(book, &chapter, &text.unwrap_or_default(), false)?;
        findings.extend(all_findings(book, &chapter, &draft.unwrap_or_default(), true)?);
        items.extend(Waived::in_chapter(book, slot, &findings)?);
    }
    Ok(Batch { items, next: slots.get(CHAPTERS_PER_BATCH).map(|next| next.name.clone()) })
}
