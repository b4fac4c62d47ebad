//! Checking one chapter, or many, without committing.

mod outline;
mod recurring;

pub use outline::{outline_findings, review_outline};
pub use recurring::Recurring;

use crate::book::{Reader, Result, Writer, numbers_within};
use crate::features::check::{self, Proposal};
use crate::features::contradictions;
use crate::features::documents::{self, supersedes};
use crate::features::evidence::{self, Evidence};
use crate::features::impact::{self, Impact};
use crate::prose::{Length, distinctive_phrases};
use crate::rules::{Finding, read};
use crate::store::accounts::Role;
use crate::store::projection::Chapter;
use crate::story::{
    Canon, Change, ChapterName, ChapterRange, Contradiction, DocumentKey, Operation, Origin,
    Position, Slot,
};
use crate::text::Sketch;

/// How many chapters one review of a range reads, so that no call runs long.
const MAX_CHAPTERS: usize = 200;
const SEARCHED_PHRASES: usize = 5;

/// A request to review one chapter.
#[derive(Clone, Default)]
pub struct Review {
    pub chapter: Option<ChapterName>,
    pub proposal: Proposal,
    /// By default, the draft if the chapter is meant to become it.
    pub use_draft: Option<bool>,
    pub wants_phrases: bool,
    pub evidence: Option<evidence::Request>,
}

#[derive(Default)]
pub struct Reviewed {
    pub chapters: Vec<ChapterName>,
    pub is_draft: bool,
    pub words: u64,
    pub bare_words: u64,
    /// The most severe first, then by rule.
    pub findings: Vec<Recurring>,
    /// What committing it would cause elsewhere.
    pub impact: Impact,
    /// Where to go on, if a range held more chapters than one call reviews.
    pub resume_at: Option<u32>,
    /// What to search the web for, if that was asked for.
    pub phrases: Vec<String>,
    pub evidence: Option<Evidence>,
    /// Those of the request, verified.
    pub contradictions: Vec<Contradiction>,
    /// The text that was reviewed, if it was one chapter.
    pub text: String,
}

impl Reviewed {
    fn add(&mut self, chapter: ChapterName, length: Length, findings: Vec<Finding>) {
        self.words += u64::from(length.words);
        self.bare_words += u64::from(length.bare);
        for finding in findings {
            self.findings.push(Recurring { finding, chapters: vec![chapter.clone()] });
        }
        self.chapters.push(chapter);
    }
}

/// Checks a chapter as `commit` would. Without a text: its draft, else what is committed.
pub fn review(book: &Reader, request: &Review) -> Result<Reviewed> {
    let proposal = &request.proposal;
    let name = request.chapter.clone().map_or_else(|| book.next_chapter(), Ok)?;
    let given = documents::accept_chapter(book, &name, proposal.text.as_deref(), None)?.text;
    let place = book.place(&name)?;
    let (current, draft) = documents::text_and_draft(book, &place)?;
    let draft = draft.filter(|draft| {
        given.is_none() && request.use_draft.unwrap_or_else(|| supersedes(draft, current.as_ref()))
    });
    let current = current.map(|document| document.text);
    let mut reviewed = Reviewed { is_draft: draft.is_some(), ..Reviewed::default() };
    let text = given.or(draft.map(|draft| draft.text)).or(current.clone());
    let slot = &place.chapter.slot;
    let text = check::text_for(slot, text)?;
    check::look_at(book, slot)?;
    let examined =
        check::examine(book, &place.chapter, &text, current.as_ref() != Some(&text), proposal)?;
    let mut changes = place.opening();
    changes.extend(examined.entity_changes());
    changes.extend(examined.fact_changes(slot));
    let impact = impact::analyze(book, &changes, Some(slot))?;
    changes.push(Change::Document {
        key: DocumentKey::Text(slot.id),
        revision: place.chapter.revision + 1,
        origin: Origin::Written,
        title: None,
        text: text.clone(),
    });
    reviewed.impact = impact.with_outdated(book, &changes)?;
    reviewed.contradictions = examined.contradictions;
    reviewed.add(name.clone(), examined.length, check::unwaived(book, slot, examined.findings)?);
    if request.wants_phrases {
        reviewed.phrases = phrases_to_search(book, slot, &text)?;
    }
    if let Some(request) = &request.evidence {
        reviewed.evidence = Some(evidence::gather(book, slot, &text, request)?);
    }
    Ok(Reviewed { text, ..reviewed })
}

/// The evidence for a chapter that was reviewed without it.
pub fn evidence_for(
    book: &Reader,
    name: &ChapterName,
    text: &str,
    request: &evidence::Request,
) -> Result<Evidence> {
    let slot = book.place(name)?.chapter.slot;
    check::look_at(book, &slot)?;
    evidence::gather(book, &slot, text, request)
}

/// Stores the contradictions that a review of one chapter has verified.
pub fn record_contradictions(book: &mut Writer, reviewed: &Reviewed) -> Result<()> {
    book.require(Role::Reviewer)?;
    let found = contradictions::changes_for(book, &reviewed.contradictions)?;
    let Some(name) = reviewed.chapters.first().filter(|_| !found.is_empty()) else { return Ok(()) };
    let place = book.place(name)?;
    // A trial wording must not take the place of a text that the chapter has.
    let mut changes = match documents::text_and_draft(book, &place)? {
        (None, None) => documents::keep_unsaved(book, &place, &reviewed.text, None)?,
        _ => Vec::new(),
    };
    changes.extend(found);
    book.decide(Operation::SecondReading, &name.to_string(), changes)
}

fn phrases_to_search(book: &Reader, slot: &Slot, text: &str) -> Result<Vec<String>> {
    let roster = check::roster(book, slot, &Sketch::of(&[text]))?;
    let names = roster.names(book.meta.language);
    let document = read(names.scan(text), &Canon::default(), &[], None);
    let phrases = distinctive_phrases(&document, SEARCHED_PHRASES);
    Ok(phrases.into_iter().map(str::to_owned).collect())
}

/// In story order. An extra goes with the numbered chapter before it, and a prologue with the first.
pub fn chapters_numbered(book: &Reader, numbers: &[u32]) -> Result<Vec<Chapter>> {
    let mut chapters = Vec::new();
    for extra in book.db.unnumbered()? {
        if numbers.contains(&book.number_of(&extra.slot)?.max(1)) {
            chapters.push(extra);
        }
    }
    for &number in numbers {
        chapters.extend(book.db.chapter(&ChapterName::Number(number))?);
    }
    chapters.sort_by_key(|chapter| chapter.slot.position);
    Ok(chapters)
}

/// Checks committed chapters against the story as it now stands.
pub fn review_range(book: &Reader, ranges: &[ChapterRange]) -> Result<Reviewed> {
    let last = book.db.last_number(Position::END)?;
    let mut numbers = numbers_within(ranges, last);
    let chosen: Vec<u32> = numbers.by_ref().take(MAX_CHAPTERS).collect();
    let chapters = chapters_numbered(book, &chosen)?;
    let mut all = Reviewed { resume_at: numbers.next(), ..Reviewed::default() };
    for chapter in chapters {
        let _turn = book.take_turn();
        let Some(document) = book.document(&DocumentKey::Text(chapter.slot.id))? else {
            continue;
        };
        let examined = check::examine(book, &chapter, &document.text, false, &Proposal::default())?;
        let findings = check::unwaived(book, &chapter.slot, examined.findings)?;
        all.add(chapter.slot.name, examined.length, findings);
    }
    if all.chapters.is_empty() && all.resume_at.is_none() {
        return Err(book.nothing_in_range()?);
    }
    all.findings = recurring::group(all.findings);
    Ok(all)
}
