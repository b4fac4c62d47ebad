//! Checking without writing: one chapter, or many.

use std::collections::HashMap;

use super::commit::succeeds;
use super::gate::Proposal;
use super::places::numbers_within;
use super::{Book, Finding, Judged, Result};
use crate::prose::{Length, distinctive_phrases};
use crate::rules::read;
use crate::story::{Canon, ChapterName, ChapterRange, DocumentKey, Position, Ruling, Slot};
use crate::text::Sketch;

/// How many chapters one review of a range reads, so that no call holds a book for long.
const CHAPTERS_PER_REVIEW: usize = 200;
const SEARCHED_PHRASES: usize = 5;

/// What to do for one chapter.
#[derive(Default)]
pub struct Review {
    pub chapter: Option<ChapterName>,
    pub proposal: Proposal,
    /// By default, the draft if the chapter is meant to become it.
    pub use_draft: Option<bool>,
    pub wants_phrases: bool,
    pub verdict: Option<Vec<Ruling>>,
    pub base_revision: Option<u32>,
}

#[derive(Default)]
pub struct Reviewed {
    pub chapters: Vec<ChapterName>,
    pub is_draft: bool,
    pub words: u64,
    pub bare_words: u64,
    /// The gravest first, then by rule.
    pub findings: Vec<Recurring>,
    /// What committing it would cause in other chapters.
    pub impact: Vec<Finding>,
    /// Where to go on, if a range held more chapters than one call reviews.
    pub resume_at: Option<u32>,
    /// What to search the web for, if that was asked for.
    pub phrases: Vec<String>,
    pub verdict: Option<Judged>,
}

/// A finding as it last stands, with every chapter reviewed that has it.
pub struct Recurring {
    pub finding: Finding,
    pub chapters: Vec<ChapterName>,
}

impl Reviewed {
    pub(super) fn add(&mut self, chapter: ChapterName, length: Length, findings: Vec<Finding>) {
        self.words += u64::from(length.words);
        self.bare_words += u64::from(length.bare);
        self.findings.extend(
            findings
                .into_iter()
                .map(|finding| Recurring { finding, chapters: vec![chapter.clone()] }),
        );
        self.chapters.push(chapter);
    }

    /// An overdue debt is one finding, however many chapters leave it open.
    fn group(&mut self) {
        let mut first = HashMap::new();
        let mut grouped: Vec<Recurring> = Vec::new();
        for next in std::mem::take(&mut self.findings) {
            let at = *first
                .entry((next.finding.id.clone(), next.finding.severity))
                .or_insert(grouped.len());
            match grouped.get_mut(at) {
                Some(group) => {
                    group.chapters.extend(next.chapters);
                    group.finding = next.finding;
                }
                None => grouped.push(next),
            }
        }
        grouped.sort_by_key(|group| (group.finding.severity, group.finding.rule));
        self.findings = grouped;
    }
}

impl Book<'_> {
    /// Checks a chapter as `commit` would. Without a text: its draft, else what is committed.
    pub fn review(&mut self, request: &Review) -> Result<Reviewed> {
        let proposal = &request.proposal;
        let name = request.chapter.clone().map_or_else(|| self.next_chapter(), Ok)?;
        let given = self.accept_chapter(&name, proposal.text.as_deref(), None)?.text;
        let place = self.place_for_impact(&name)?;
        let (current, draft) = self.texts(&place)?;
        let draft = draft.filter(|draft| {
            given.is_none()
                && request.use_draft.unwrap_or_else(|| succeeds(draft, current.as_ref()))
        });
        let current = current.map(|document| document.text);
        let mut reviewed = Reviewed { is_draft: draft.is_some(), ..Reviewed::default() };
        let text = given.or(draft.map(|draft| draft.text)).or(current.clone());
        let slot = &place.chapter.slot;
        let text = self.text_for(slot, text)?;
        self.look_at(slot)?;
        let examined =
            self.examine(&place.chapter, &text, current.as_ref() != Some(&text), proposal)?;
        let changes: Vec<_> = place
            .opening()
            .into_iter()
            .chain(examined.entity_changes())
            .chain(examined.fact_changes(slot))
            .collect();
        reviewed.impact = self.analyze_impact(&changes, Some(slot))?.findings;
        reviewed.add(name.clone(), examined.length, self.unwaived(slot, examined.findings)?);
        if request.wants_phrases {
            reviewed.phrases = self.phrases_to_search(slot, &text)?;
        }
        if let Some(rulings) = &request.verdict {
            reviewed.verdict =
                Some(self.give_verdict(&name, &text, rulings, request.base_revision)?);
        }
        Ok(reviewed)
    }

    fn phrases_to_search(&self, slot: &Slot, text: &str) -> Result<Vec<String>> {
        let roster = self.roster(slot, &Sketch::of(&[text]))?;
        let names = roster.names(self.meta.language);
        let document = read(names.scan(text), &Canon::default(), &[], None);
        let phrases = distinctive_phrases(&document, SEARCHED_PHRASES);
        Ok(phrases.into_iter().map(str::to_owned).collect())
    }

    /// Checks committed chapters against the story as it now stands. An extra goes with the
    /// numbered chapter before it, and a prologue with the first.
    pub fn review_range(&mut self, ranges: &[ChapterRange]) -> Result<Reviewed> {
        let last = self.db.last_number(Position::END)?;
        let mut numbers = numbers_within(ranges, last);
        let chosen: Vec<u32> = numbers.by_ref().take(CHAPTERS_PER_REVIEW).collect();
        let mut chapters = Vec::new();
        for extra in self.db.unnumbered()? {
            if chosen.contains(&self.number_of(&extra.slot)?.max(1)) {
                chapters.push(extra);
            }
        }
        for &number in &chosen {
            chapters.extend(self.db.chapter(&ChapterName::Number(number))?);
        }
        chapters.sort_by_key(|chapter| chapter.slot.position);
        let mut all = Reviewed { resume_at: numbers.next(), ..Reviewed::default() };
        for chapter in chapters {
            let Some(document) = self.document(&DocumentKey::Text(chapter.slot.id))? else {
                continue;
            };
            let examined = self.examine(&chapter, &document.text, false, &Proposal::default())?;
            let findings = self.unwaived(&chapter.slot, examined.findings)?;
            all.add(chapter.slot.name, examined.length, findings);
        }
        if all.chapters.is_empty() && all.resume_at.is_none() {
            return Err(self.nothing_in_range()?);
        }
        all.group();
        Ok(all)
    }
}
