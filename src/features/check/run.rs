//! Running the rules on one chapter. Nothing here writes, so it may run inside a dry run.

use std::collections::{BTreeMap, BTreeSet};

use super::background::{background, for_contradictions, roster, state_before};
use crate::book::{Reader, Result};
use crate::features::stated::{self, Declared};
use crate::prose::{Fingerprints, Length, Locator};
use crate::rules::{Finding, Scope, Stated, Submission, on_stage, read, review};
use crate::store::projection::Chapter;
use crate::story::{ChapterHead, Contradiction, DocumentKey, EntityId, Fact, Slot};
use crate::text::Sketch;

pub struct RulesInput<'a> {
    pub slot: &'a Slot,
    pub head: &'a ChapterHead,
    pub text: &'a str,
    pub locator: &'a Locator<'a>,
    pub outline: Option<String>,
    /// Contradictions that are not on file yet.
    pub reported: &'a [Contradiction],
    pub scope: Scope,
}

pub struct RulesOutput {
    /// Waived ones included.
    pub findings: Vec<Finding>,
    pub length: Length,
    /// Debts that the facts name and that nobody has planted.
    pub unplanted: BTreeSet<EntityId>,
}

/// `appear` may add to the facts, given who is on stage, before the rules see them.
pub fn run_rules(
    book: &Reader,
    RulesInput { slot, head, text, locator, outline, reported, scope }: RulesInput<'_>,
    facts: &mut Vec<Fact>,
    name: &dyn Fn(EntityId) -> Result<String>,
    appear: impl FnOnce(&mut Vec<Fact>, &BTreeSet<EntityId>),
) -> Result<RulesOutput> {
    let language = book.meta.language;
    let name_each = |ids: BTreeSet<EntityId>| -> Result<BTreeMap<EntityId, String>> {
        ids.into_iter().map(|id| Ok((id, name(id)?))).collect()
    };
    let mut named = name_each(facts.iter().flat_map(|fact| fact.claim.entities()).collect())?;
    let sketch = Sketch::of(&[text, outline.as_deref().unwrap_or_default()]);
    let mut roster = roster(book, slot, &sketch)?;
    roster.add(facts.iter(), &named);
    let index = roster.names(language);
    let scan = index.scan(text);
    let fingerprints = Fingerprints::of(if scope == Scope::Everything { text } else { "" });
    let (background, debts) = match scope {
        Scope::Everything => background(book, slot, text, &fingerprints, outline, reported)?,
        Scope::Contradictions => (for_contradictions(book, slot)?, Vec::new()),
    };
    let mut people = roster.concerned(&scan);
    people.extend(background.unseen.iter().chain(&head.pov));
    let (before, unplanted) =
        state_before(book, slot, facts, (&sketch, &scan), (people.clone(), debts))?;
    let document = read(scan, &before, facts, head.pov);
    appear(facts, &on_stage(&document, &before));
    people.extend(before.debts.keys().chain(before.secrets.keys()));
    named.extend(name_each(people)?);

    let stated = match scope {
        Scope::Everything if !text.is_empty() => stated::for_rules(
            book,
            slot,
            text,
            &Declared { before: &before, facts, names: &named },
        )?,
        _ => Stated::default(),
    };
    let length = Length::of(text, language);
    let submission = Submission {
        chapter: &slot.name,
        number: book.number_of(slot)?,
        head,
        length,
        document: &document,
        locator,
        facts,
        before: &before,
        names: &named,
        roster: &roster,
        index: &index,
        fingerprints: &fingerprints,
        background: &background,
        stated: &stated,
        options: &book.meta.options,
    };
    Ok(RulesOutput { findings: review(&submission, scope), length, unplanted })
}

/// A committed chapter's findings as the book now stands, waived ones included.
pub fn recheck(
    book: &Reader,
    Chapter { slot, head, .. }: &Chapter,
    scope: Scope,
) -> Result<Vec<Finding>> {
    let text = book.db.text(&DocumentKey::Text(slot.id))?.unwrap_or_default();
    let outline = if scope == Scope::Everything {
        book.db.text(&DocumentKey::Outline(slot.id))?
    } else {
        None
    };
    let mut facts = book.db.facts_of(slot.id)?;
    facts.sort_by_key(Fact::order);
    let input = RulesInput {
        slot,
        head,
        text: &text,
        locator: &Locator::new(&text),
        outline,
        reported: &[],
        scope,
    };
    Ok(run_rules(book, input, &mut facts, &|id| Ok(book.db.name(id)?), |_, _| {})?.findings)
}
