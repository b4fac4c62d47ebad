//! Reading chapters and plans.

use std::collections::{HashMap, HashSet};

use super::cutoff::{Cutoff, is_before_cutoff};
use super::{Paged, Paging, Waived};
use crate::book::{Reader, Result};
use crate::features::check::{self, Proposal};
use crate::features::contradictions;
use crate::features::documents::{self, Target};
use crate::features::query::{self, ChapterView, FactView, StatementView};
use crate::features::stated::Prose;
use crate::rules::{Finding, relax_for_import};
use crate::store::projection::Chapter;
use crate::story::{ChapterId, ChapterName, Division, DocumentKey, Tier};
use crate::text::{Digest, Message};

/// A line of the table of contents.
pub struct Line {
    pub view: ChapterView,
    /// The volume that starts here, or that the page starts in.
    pub opens: Option<Division>,
    pub has_draft: bool,
    pub is_contradicted: bool,
}

pub struct Contents {
    pub lines: Paged<Line>,
    /// The chapter that was sought, or else the nearest by number.
    pub found: Option<ChapterName>,
}

pub struct Opened {
    pub view: ChapterView,
    /// Empty if the chapter is only planned.
    pub text: String,
    pub is_draft: bool,
    /// It has both a text and a draft.
    pub has_other: bool,
    pub has_outline: bool,
    pub neighbours: [Option<ChapterName>; 2],
    pub findings: Vec<Finding>,
    pub facts: Vec<FactView>,
    pub waivers: Vec<Waived>,
    /// What the server read in the committed text, with the author's verdict on each.
    pub stated: Vec<(StatementView, Option<bool>)>,
}

/// Written and planned chapters. With `around`, the page that has it.
pub fn contents(
    book: &Reader,
    mut paging: Paging,
    around: Option<&ChapterName>,
    only_drafts: bool,
    cutoff: Cutoff,
) -> Result<Contents> {
    let db = book.db;
    let snapshot = query::snapshot_at(book, cutoff.at)?;
    let drafts = db.drafts(u32::MAX)?.into_iter();
    let drafts: HashMap<_, _> =
        drafts.filter_map(|draft| Some((draft.key.chapter()?, draft.title))).collect();
    let mut chapters = db.chapters()?;
    chapters.retain(|Chapter { slot, .. }| {
        let is_wanted = !only_drafts || drafts.contains_key(&slot.id);
        is_wanted && !slot.is_canon() && slot.position <= cutoff.at
    });
    let distance = |name: &ChapterName| match around? {
        sought if sought == name => Some(0),
        sought => Some(sought.number()?.abs_diff(name.number()?)),
    };
    let names = chapters.iter().map(|chapter| &chapter.slot.name).enumerate();
    let nearest = names.filter_map(|(at, name)| Some((distance(name)?, at))).min();
    let found = nearest.map(|(_, at)| chapters[at].slot.name.clone());
    paging.page = nearest.map_or(paging.page, |(_, at)| at / paging.size + 1);
    let contradicted: HashSet<_> = contradicted_chapters(book)?.into_iter().collect();
    let volumes = db.divisions(Tier::Volume)?;
    let mut current_volume = None;
    let lines = paging.of(chapters, |mut chapter| {
        let (id, number) = (chapter.slot.id, chapter.slot.name.number());
        if chapter.revision == 0 {
            chapter.head.title = drafts.get(&id).cloned().flatten();
        }
        let volume = number.and_then(|number| volumes.iter().find(|volume| volume.covers(number)));
        let opens = volume.filter(|new| current_volume.replace(new.number) != Some(new.number));
        Ok([Line {
            opens: opens.cloned(),
            has_draft: drafts.contains_key(&id),
            is_contradicted: contradicted.contains(&id),
            view: snapshot.chapter_view(chapter)?,
        }])
    })?;
    Ok(Contents { lines, found })
}

/// The chapters that a change elsewhere, or a second reading, has found at odds with the story.
pub fn contradicted_chapters(book: &Reader) -> Result<Vec<ChapterId>> {
    let mut slots = contradictions::to_fix(book)?;
    for open in book.db.open_findings()? {
        if !book.meta.options.is_off(&open.rule) {
            slots.push(book.db.chapter_by_id(open.chapter)?.slot);
        }
    }
    slots.sort_by_key(|slot| slot.position);
    slots.dedup();
    Ok(slots.iter().map(|slot| slot.id).collect())
}

pub fn has_drafts(book: &Reader) -> Result<bool> {
    Ok(!book.db.drafts(1)?.is_empty())
}

/// Its committed text, or its draft if that is wanted or is all that it has.
pub fn open_chapter(
    book: &Reader,
    name: &ChapterName,
    wants_draft: bool,
    cutoff: Cutoff,
) -> Result<Opened> {
    let (mut chapter, [text, draft]) = chapter_with_texts(book, name)?;
    let slot = chapter.slot.clone();
    let has_other = text.is_some() && draft.is_some();
    let is_draft = draft.is_some() && (wants_draft || text.is_none());
    let text = if is_draft { draft } else { text }.unwrap_or_default();
    check::look_at(book, &slot)?;
    let mut findings = all_findings(book, &chapter, &text, is_draft)?;
    if cutoff.is_past() {
        book.look_from(cutoff.as_of);
        findings = without_spoilers(book, findings, cutoff)?;
    }
    let waivers = Waived::in_chapter(book, &slot, &findings)?;
    let findings = check::unwaived(book, &slot, findings)?;
    let snapshot = query::snapshot_at(book, cutoff.at)?;
    let (mut facts, mut stated) = (Vec::new(), Vec::new());
    if (chapter.revision > 0 || slot.is_canon()) && !is_draft {
        facts = query::chapter(book, name, cutoff.limit().as_ref())?.1;
        let read = Prose::as_of(book, slot.position, &[])?.of_chapter(&slot)?;
        stated.extend(read.into_iter().map(|(dated, verdict)| (dated.into(), verdict)));
    }
    let [previous, next] = (book.db.readable_around(slot.position, cutoff.at)?)
        .map(|id| id.map(|id| book.db.chapter_by_id(id)).transpose());
    if is_draft && let Some(draft) = book.db.document_info(&DocumentKey::Draft(slot.id))? {
        chapter.head.title = draft.title.or(chapter.head.title);
    }
    Ok(Opened {
        has_outline: book.db.document_info(&DocumentKey::Outline(slot.id))?.is_some(),
        neighbours: [previous?, next?].map(|found| found.map(|chapter| chapter.slot.name)),
        view: snapshot.chapter_view(chapter)?,
        text,
        is_draft,
        has_other,
        findings,
        facts,
        waivers,
        stated,
    })
}

/// Without the findings that quote a later chapter.
fn without_spoilers(book: &Reader, findings: Vec<Finding>, cutoff: Cutoff) -> Result<Vec<Finding>> {
    let mut kept = Vec::new();
    for finding in findings {
        let source = finding.source.as_ref().map(|because| because.chapter.clone());
        if source.map_or(Ok(true), |name| is_before_cutoff(book, &Target::Text(name), cutoff))? {
            kept.push(finding);
        }
    }
    Ok(kept)
}

/// The chapter, with its committed text and its draft.
pub fn chapter_with_texts(
    book: &Reader,
    name: &ChapterName,
) -> Result<(Chapter, [Option<String>; 2])> {
    let Some(chapter) = book.db.chapter(name)? else { return Err(book.not_committed(name)?) };
    let (text, draft) = documents::text_and_draft(book, &book.place(name)?)?;
    Ok((chapter, [text, draft].map(|found| found.map(|document| document.text))))
}

/// Those that are not waived.
pub fn findings_on(
    book: &Reader,
    chapter: &Chapter,
    text: &str,
    is_draft: bool,
) -> Result<Vec<Finding>> {
    check::unwaived(book, &chapter.slot, all_findings(book, chapter, text, is_draft)?)
}

pub(super) fn all_findings(
    book: &Reader,
    chapter: &Chapter,
    text: &str,
    is_draft: bool,
) -> Result<Vec<Finding>> {
    if text.is_empty() {
        return Ok(Vec::new());
    }
    let mut findings =
        check::examine(book, chapter, text, is_draft, &Proposal::default())?.findings;
    if chapter.head.pending && !is_draft {
        relax_for_import(&mut findings);
    }
    Ok(findings)
}

/// The outlines of the book, its parts and volumes, the settings and the journal, without
/// unfilled templates.
pub fn plans(book: &Reader, cutoff: Cutoff) -> Result<Vec<(Target, Message)>> {
    let mut keys = book.db.plans()?;
    keys.sort_by_key(|key| (key.division(), key.clone()));
    let mut plans = Vec::new();
    for key in keys {
        let target = Target::of(key.clone(), ChapterName::CANON);
        if is_before_cutoff(book, &target, cutoff)? {
            plans.push((target, book.label(&key)?));
        }
    }
    Ok(plans)
}

/// Whether there are `texts`, and the book has them all. It finds the book for a repeated upload.
pub fn has_texts(book: &Reader, texts: &[Digest]) -> Result<bool> {
    let held: HashSet<_> = book.db.documents()?.into_iter().map(|info| info.digest).collect();
    Ok(!texts.is_empty() && texts.iter().all(|text| held.contains(text)))
}
