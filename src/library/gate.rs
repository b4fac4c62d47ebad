//! Working out what a chapter would become, and checking it. `review` stops there; `commit` goes on.

use std::collections::{BTreeMap, BTreeSet};

use super::declare::{Declarer, Names, merge};
use super::{Book, Code, Finding, LONGEST_TEXT, Refusal, Result};
use crate::msg;
use crate::projection::Chapter;
use crate::prose::{Document, Length, Locator};
use crate::review::{Submission, review};
use crate::story::deltas::Deltas;
use crate::story::{
    Canon, ChapterName, ChapterRange, Claim, DocumentKey, EntityId, EntityKind, Fact, FactId, List,
    Origin, Position, Slot,
};
use crate::text::normalize;

/// How many chapters one review of a range reads, so that no call holds a book for long.
const CHAPTERS_PER_REVIEW: usize = 200;

/// A chapter's text and facts as a writer offers them.
#[derive(Clone, Debug, Default)]
pub struct Proposal {
    pub text: Option<String>,
    pub pov: Option<String>,
    pub deltas: Deltas,
    pub retract: Vec<FactId>,
    pub replace_facts: bool,
}

pub struct Reviewed {
    pub chapters: Vec<ChapterName>,
    pub is_draft: bool,
    pub words: u64,
    pub bare_words: u64,
    pub findings: Vec<Finding>,
    /// Where to go on, if a range held more chapters than one call reviews.
    pub resume_at: Option<u32>,
}

/// A chapter as it would be after a commit.
pub(super) struct Examined {
    pub stored: Vec<Fact>,
    pub facts: Vec<Fact>,
    /// Stored facts whose evidence is not in the new text.
    pub orphaned: Vec<Fact>,
    /// Stored facts that stand although this commit says nothing of them.
    pub carried: BTreeSet<FactId>,
    pub pov: Option<EntityId>,
    pub newcomers: BTreeMap<EntityId, (EntityKind, String)>,
    /// Debts that the facts name and that nobody has planted.
    pub unplanted: BTreeSet<EntityId>,
    /// Waived ones included.
    pub findings: Vec<Finding>,
}

/// A text in its stored form, if it is within the limit.
pub(super) fn accept_text(text: &str) -> Result<String> {
    // Normalising removes only white space, so this spares a huge text the work.
    let fits = |text: &str, limit| text.chars().nth(limit).is_none();
    let text = fits(text, LONGEST_TEXT * 4)
        .then(|| normalize(text))
        .filter(|text| fits(text, LONGEST_TEXT));
    text.ok_or_else(|| Code::Limit.because(msg!("text-too-long", limit = LONGEST_TEXT)))
}

impl Book<'_> {
    /// Checks a chapter as `commit` would. Without a text: its draft, else what is committed.
    pub fn review(&mut self, name: Option<&ChapterName>, proposal: &Proposal) -> Result<Reviewed> {
        let given = proposal.text.as_deref().map(accept_text).transpose()?;
        let name = name.cloned().map_or_else(|| self.next_chapter(), Ok)?;
        let place = self.place(&name)?;
        let (current, draft) = self.texts(&place)?;
        let draft = draft.filter(|draft| {
            given.is_none() && (current.is_none() || draft.info.origin == Origin::Written)
        });
        let current = current.map(|document| document.text);
        let is_draft = draft.is_some();
        let text = given.or(draft.map(|draft| draft.text)).or(current.clone());
        let text = self.text_for(&place.chapter.slot, text)?;
        self.look_at(&place.chapter.slot)?;
        let examined =
            self.examine(&place.chapter, &text, current.as_ref() != Some(&text), proposal)?;
        let length = Length::of(&text, self.meta.language);
        Ok(Reviewed {
            chapters: vec![name],
            is_draft,
            words: length.words.into(),
            bare_words: length.bare.into(),
            findings: self.unwaived(&place.chapter.slot, examined.findings)?,
            resume_at: None,
        })
    }

    /// Checks committed chapters against the story as it now stands.
    pub fn review_range(&mut self, ranges: &[ChapterRange]) -> Result<Reviewed> {
        let last = self.db.last_number(Position::END)?;
        let mut numbers =
            (1..=last).filter(|&number| ranges.iter().any(|range| range.contains(number)));
        let mut all = Reviewed {
            chapters: Vec::new(),
            is_draft: false,
            words: 0,
            bare_words: 0,
            findings: Vec::new(),
            resume_at: None,
        };
        for number in numbers.by_ref().take(CHAPTERS_PER_REVIEW) {
            let Some(chapter) = self.db.chapter(&ChapterName::Number(number))? else { continue };
            let Some(document) = self.document(&DocumentKey::Text(chapter.slot.id))? else {
                continue;
            };
            let examined = self.examine(&chapter, &document.text, false, &Proposal::default())?;
            let length = Length::of(&document.text, self.meta.language);
            all.words += u64::from(length.words);
            all.bare_words += u64::from(length.bare);
            all.findings.extend(self.unwaived(&chapter.slot, examined.findings)?);
            all.chapters.push(chapter.slot.name);
        }
        all.resume_at = numbers.next();
        if all.chapters.is_empty() && all.resume_at.is_none() {
            return Err(Code::NotFound.because(msg!("range-empty", last = last)));
        }
        Ok(all)
    }

    /// Chapter 0 has no text, and every other chapter needs one.
    pub(super) fn text_for(&self, slot: &Slot, text: Option<String>) -> Result<String> {
        match (slot.is_canon(), text.filter(|text| !text.is_empty())) {
            (true, Some(_)) => Err(Code::InvalidArguments.because(msg!("canon-has-no-text"))),
            (false, None) => {
                Err(Code::InvalidArguments.because(msg!("text-needed", chapter = &slot.name)))
            }
            (_, text) => Ok(text.unwrap_or_default()),
        }
    }

    /// Whoever writes a chapter may be told what it reveals.
    pub(super) fn look_at(&mut self, slot: &Slot) -> Result<()> {
        self.look_from(self.number_of(slot)?.max(self.db.last_number(Position::END)?));
        Ok(())
    }

    pub(super) fn unwaived(&self, slot: &Slot, mut findings: Vec<Finding>) -> Result<Vec<Finding>> {
        let waivers = self.db.waivers(slot, self.number_of(slot)?)?;
        findings.retain(|finding| !waivers.iter().any(|waiver| finding.is_waived_by(waiver)));
        Ok(findings)
    }

    pub(super) fn examine(
        &mut self,
        chapter: &Chapter,
        text: &str,
        text_is_new: bool,
        proposal: &Proposal,
    ) -> Result<Examined> {
        let (db, slot) = (self.db, &chapter.slot);
        let stored = db.facts_of(slot.id)?;
        self.check_retractions(slot, &proposal.retract)?;
        let locator = Locator::new(text);
        let kept = stored
            .iter()
            .filter(|fact| !proposal.replace_facts && !proposal.retract.contains(&fact.id));
        let kept = kept.cloned().collect();
        let (kept, mut orphaned) =
            if text_is_new { self.follow_evidence(kept, &locator)? } else { (kept, Vec::new()) };

        let mut declarer = Declarer::new(db, self.meta.language, slot, &locator, &kept)?;
        let (declarations, pov) = declarer.declare(&proposal.deltas, proposal.pov.as_deref())?;
        let Declarer { names, notices, .. } = declarer;
        notices.into_iter().for_each(|notice| self.notify(notice));
        let carried =
            kept.iter().filter(|fact| !declarations.replaces(fact)).map(|fact| fact.id).collect();
        let facts = merge(&stored, &kept, declarations, &mut db.next_ids()?.fact);
        let standing: BTreeSet<FactId> = facts.iter().map(|fact| fact.id).collect();
        orphaned.retain(|fact| !standing.contains(&fact.id));

        let document =
            Document::parse(text, self.meta.language, &self.cast_names(slot, &facts, &names)?);
        let (before, unplanted) = self.state_before(slot, &facts, &document)?;
        let speakers = document.lines.iter().map(|line| line.speaker);
        let named: BTreeSet<EntityId> = facts
            .iter()
            .flat_map(|fact| fact.claim.entities())
            .chain(speakers)
            .chain(before.debts.keys().copied())
            .collect();
        let submission = Submission {
            chapter: &slot.name,
            document: &document,
            locator: &locator,
            facts: &facts,
            before: &before,
            names: &named.into_iter().map(|id| Ok((id, names.name(id)?))).collect::<Result<_>>()?,
        };
        let findings = review(&submission, &self.meta.options);
        Ok(Examined {
            stored,
            facts,
            orphaned,
            carried,
            pov,
            newcomers: names.created,
            unplanted,
            findings,
        })
    }

    fn check_retractions(&mut self, slot: &Slot, ids: &[FactId]) -> Result<()> {
        let (unused, mut problems) = (self.db.next_ids()?.fact, Vec::new());
        for &id in ids {
            match self.db.chapter_of(id)? {
                Some(chapter) if chapter == slot.id => {}
                Some(other) => {
                    problems.push(msg!(
                        "fact-elsewhere",
                        id = id.0,
                        chapter = &self.db.chapter_by_id(other)?.slot.name
                    ));
                }
                None if id.0 > 0 && id < unused => {
                    self.notify(msg!("fact-already-gone", id = id.0))
                }
                None => problems.push(msg!("fact-unknown", id = id.0)),
            }
        }
        if problems.is_empty() { Ok(()) } else { Err(Refusal::arguments(problems)) }
    }

    /// The names that the prose may call people by.
    fn cast_names(
        &self,
        slot: &Slot,
        facts: &[Fact],
        names: &Names<'_>,
    ) -> Result<Vec<(String, EntityId)>> {
        let mut cast = self.db.names_in_use(slot.position.before())?;
        let newcomers =
            names.created.iter().filter(|(_, (kind, _))| *kind == EntityKind::Character);
        cast.extend(newcomers.map(|(id, (_, name))| (name.clone(), *id)));
        cast.extend(facts.iter().filter_map(|fact| match &fact.claim {
            Claim::Gains { character, list: List::Aliases, entry, .. } => {
                Some((entry.clone(), *character))
            }
            _ => None,
        }));
        Ok(cast)
    }

    /// Loads what the rules need and no more, so that a check costs the same in any chapter.
    fn state_before(
        &self,
        slot: &Slot,
        facts: &[Fact],
        document: &Document<'_, EntityId>,
    ) -> Result<(Canon, BTreeSet<EntityId>)> {
        let at = slot.position.before();
        let named = |pick: fn(&Claim) -> Option<EntityId>| -> BTreeSet<EntityId> {
            facts.iter().filter_map(|fact| pick(&fact.claim)).collect()
        };
        let mut history = self.db.power_system_facts(at)?;
        for secret in named(Claim::secret) {
            history.extend(self.db.secret_facts(Some(secret), at)?);
        }
        let mut unplanted = named(Claim::debt);
        for &debt in &unplanted {
            history.extend(self.db.debt_facts(Some(debt), at)?);
        }
        for claim in history.iter().map(|placed| &placed.fact).chain(facts).map(|fact| &fact.claim)
        {
            if let Claim::Planted { debt, .. } = claim {
                unplanted.remove(debt);
            }
        }
        // The gate will suggest what may have been meant.
        if !unplanted.is_empty() {
            history.extend(self.db.debt_facts(None, at)?);
        }
        let mut before = Canon::fold(history);
        let mut people = named(Claim::character);
        people.extend(document.lines.iter().map(|line| line.speaker));
        for person in people {
            before.cards.extend(self.db.card(person, at)?.map(|card| (person, card)));
        }
        Ok((before, unplanted))
    }
}
