//! What a change alters in the story: its facts, and what its prose states and names.

use std::collections::BTreeSet;

use super::pending::Pending;
use super::rewording::{self, Rewording};
use super::sources::tells_of_death;
use crate::book::Result;
use crate::statements::{LEAD, Reading, Statement, Topic, Verb};
use crate::story::{Attribute, Cause, ChapterId, Claim, DocumentKey, List, Position, Slot, Status};
use crate::text::Sketch;

/// A replacement in many chapters is the same in each, so only the first few are compared.
const MAX_COMPARED: usize = 5;
/// In characters. A longer value is a description, which no other text repeats word for word.
const VALUE_LEN: std::ops::RangeInclusive<usize> = 2..=30;
/// In characters, on each side of a name, to find what stands in its place.
const CONTEXT_LEN: usize = 4;
/// What stays true of somebody for more than a scene.
const LASTING: [Topic; 5] = [Topic::Rank, Topic::Age, Topic::Kin, Topic::Trait, Topic::Body];
const FIGURES: [Topic; 6] =
    [Topic::Balance, Topic::Panel, Topic::Price, Topic::Count, Topic::Since, Topic::Deadline];

pub struct Correction {
    pub slot: Slot,
    pub cause: Cause,
    /// Every name of the person that it is about.
    pub names: Vec<String>,
    /// If there are any, a sentence must have one of them to disagree.
    pub phrases: Vec<String>,
    pub reach: Reach,
}

impl Correction {
    pub fn new(slot: &Slot, cause: Cause, names: Vec<String>, reach: Reach) -> Self {
        Self { slot: slot.clone(), cause, names, phrases: Vec::new(), reach }
    }
}

/// Which texts can disagree with a correction.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// The chapter's own summary.
    Summary,
    /// The outlines of later chapters, and of volumes, parts and the book.
    Outlines,
    /// Those, and the summaries from the chapter on.
    Story,
    /// Those, and the settings and cards.
    Everything,
}

pub fn of(pending: &Pending<'_>) -> Result<Vec<Correction>> {
    let mut found = of_facts(pending)?;
    for (&id, new) in pending.texts.iter().take(MAX_COMPARED) {
        let Some(slot) = pending.slot(id)? else { continue };
        let old = pending.book.db.text(&DocumentKey::Text(id))?.unwrap_or_default();
        if old != *new
            && !(old.is_empty() && pending.book.db.unwritten_after(slot.position, 1)?.is_empty())
        {
            found.extend(of_prose(pending, &slot, &old, new)?);
        }
    }
    Ok(found)
}

fn of_facts(pending: &Pending<'_>) -> Result<Vec<Correction>> {
    let mut found = Vec::new();
    // A value that is declared again, under any key, still holds.
    let kept: BTreeSet<_> = pending.added.iter().flat_map(|(_, claim)| claim.texts()).collect();
    for (chapter, old) in pending.retracted.values() {
        if !pending.added.contains(&(*chapter, old))
            && !old.entities().any(|id| pending.merged.contains(&id))
        {
            found.extend(retraction(pending, *chapter, old, &kept)?);
        }
    }
    for &(chapter, claim) in &pending.added {
        let Claim::Status { character, status: Status::Dead } = *claim else { continue };
        let is_new = pending.retracted.values().all(|(_, old)| old != claim);
        let Some(slot) = pending.slot(chapter)?.filter(|_| is_new) else {
            continue;
        };
        if pending.book.db.next_setting(claim, slot.position)? == Position::END {
            let names = pending.names(character)?;
            let cause = Cause::Dead { name: names[0].clone() };
            found.push(Correction::new(&slot, cause, names, Reach::Outlines));
        }
    }
    Ok(found)
}

/// `kept` has the values that the change declares.
fn retraction(
    pending: &Pending<'_>,
    chapter: ChapterId,
    old: &Claim,
    kept: &BTreeSet<String>,
) -> Result<Option<Correction>> {
    let Some(slot) = pending.slot(chapter)? else { return Ok(None) };
    let is_lasting = match old {
        Claim::Status { character, status: Status::Dead } => {
            let names = pending.names(*character)?;
            let cause = Cause::Alive { name: names[0].clone() };
            return Ok(Some(Correction::new(&slot, cause, names, Reach::Everything)));
        }
        Claim::Attribute { attribute: Attribute::Realm | Attribute::Role, .. }
        | Claim::Gains { list: List::Items | List::Abilities, .. }
        | Claim::Detail { .. }
        | Claim::Relationship { .. }
        | Claim::World { .. } => true,
        Claim::Attribute { attribute: Attribute::Location | Attribute::Condition, .. } => false,
        _ => return Ok(None),
    };
    let is_short = |text: &String| VALUE_LEN.contains(&text.chars().count());
    let Some(was) = old.texts().pop().filter(|was| is_short(was) && !kept.contains(was)) else {
        return Ok(None);
    };
    let mut replacements = pending.added.iter().filter(|(id, new)| {
        *id == chapter
            && new.key() == old.key()
            && !matches!(new, Claim::Loses { .. })
            && pending.retracted.values().all(|(_, known)| known != *new)
    });
    let only = replacements.next().filter(|_| replacements.next().is_none());
    let now = only.and_then(|(_, new)| new.texts().pop());
    let names = old.character().map(|id| pending.names(id)).transpose()?.unwrap_or_default();
    let holds_elsewhere = || -> Result<bool> {
        let facts = pending.book.db.facts_with(&was)?;
        Ok(facts.iter().any(|(_, fact)| {
            !pending.retracted.contains_key(&fact.id)
                && fact.claim.key() == old.key()
                && fact.claim.texts().contains(&was)
        }))
    };
    let reach = if is_lasting && !holds_elsewhere()? { Reach::Everything } else { Reach::Summary };
    let cause = Cause::Value { name: names.first().cloned().unwrap_or_default(), was, now };
    Ok(Some(Correction::new(&slot, cause, names, reach)))
}

fn of_prose(pending: &Pending<'_>, slot: &Slot, old: &str, new: &str) -> Result<Vec<Correction>> {
    let db = pending.book.db;
    let after = db.reading(new);
    let before = if old.is_empty() { Default::default() } else { db.reading(old) };
    let correction = |cause, name: &str, reach| {
        let names = Vec::from_iter((!name.is_empty()).then(|| name.to_owned()));
        Correction::new(slot, cause, names, reach)
    };
    let mut found = Vec::new();
    let (died, dies) = (deaths(&before), deaths(&after));
    for name in dies.difference(&died).copied() {
        let cause = Cause::Dead { name: name.to_owned() };
        found.push(correction(cause, name, Reach::Outlines));
    }
    // A death that is only put in other words keeps some word for it.
    for name in died.difference(&dies).copied() {
        if !tells_of_death(new, name, pending.book.meta.language) {
            found.push(correction(Cause::Alive { name: name.to_owned() }, name, Reach::Everything));
        }
    }
    for (was, now) in replaced_values(&before, &after, new) {
        let name = if was.subject == LEAD { "" } else { &was.subject };
        let is_lasting = LASTING.contains(&was.topic) && !name.is_empty();
        let is_gone = !pending.prose_has(&was.value, Position::CANON)?;
        let reach = match (is_gone, is_lasting) {
            (true, true) => Reach::Everything,
            (true, false) => Reach::Story,
            (false, _) => Reach::Summary,
        };
        let (was, now) = (was.value.clone(), Some(now.value.clone()));
        found.push(correction(Cause::Value { name: name.to_owned(), was, now }, name, reach));
    }
    for was in lost_names(pending, &before, old, new)? {
        let now = replacement(&was, old, new);
        let reach = if now.is_some() { Reach::Everything } else { Reach::Story };
        found.push(correction(Cause::Name { was, now }, "", reach));
    }
    for Rewording { was, now, phrases } in rewording::between(old, new) {
        let is_name = |it: &Correction| matches!(&it.cause, Cause::Name { was: name, .. } if name.contains(&was));
        let is_known = found.iter().any(is_name);
        // The chapter's own summary can mean no other figure.
        let is_lost_figure = was.starts_with(rewording::is_numeral) && !new.contains(&was);
        let cause = Cause::Value { name: String::new(), was, now: Some(now) };
        if !is_known && is_lost_figure {
            found.push(correction(cause.clone(), "", Reach::Summary));
        }
        if !is_known && !phrases.is_empty() {
            found.push(Correction { phrases, ..correction(cause, "", Reach::Everything) });
        }
    }
    Ok(found)
}

fn deaths(reading: &Reading) -> BTreeSet<&str> {
    let is_death =
        |it: &&Statement| it.is_sure && (it.topic, it.verb) == (Topic::Life, Verb::Falls);
    reading.statements.iter().filter(is_death).map(|it| it.subject.as_str()).collect()
}

/// Each statement whose value `new` no longer has, with the new one about the same thing.
fn replaced_values<'r>(
    before: &'r Reading,
    after: &'r Reading,
    new: &'r str,
) -> impl Iterator<Item = (&'r Statement, &'r Statement)> {
    let is_value = |it: &&Statement| {
        it.is_sure
            && (LASTING.contains(&it.topic) || FIGURES.contains(&it.topic))
            && VALUE_LEN.contains(&it.value.chars().count())
    };
    let lost = before.statements.iter().filter(is_value).filter(|was| !new.contains(&was.value));
    lost.filter_map(move |was| {
        let is_new = |now: &&Statement| before.statements.iter().all(|it| it.value != now.value);
        let candidates = after.statements.iter().filter(is_value).filter(is_new);
        let now = candidates
            .filter(|now| now.is_about(was))
            .min_by_key(|now| now.offset.abs_diff(was.offset))?;
        ((&now.meaning, now.amount) != (&was.meaning, was.amount)).then_some((was, now))
    })
}

/// The names of people and things in `old` that no chapter will have any more.
fn lost_names(
    pending: &Pending<'_>,
    before: &Reading,
    old: &str,
    new: &str,
) -> Result<Vec<String>> {
    if old.is_empty() {
        return Ok(Vec::new());
    }
    let sketch = Sketch::of(&[old]);
    let on_file = pending.book.db.spellings_in_use(Position::END, &|name| sketch.may_have(name))?;
    let people = before.names.iter().filter(|it| it.is_person()).map(|it| it.name.as_str());
    let items = before.statements.iter().filter(|it| it.topic == Topic::Item);
    let names: BTreeSet<&str> = (on_file.iter().map(|(name, _)| name.as_str()))
        .chain(people)
        .chain(items.map(Statement::written_key))
        .collect();
    let mut lost = Vec::new();
    for name in names.into_iter().filter(|name| old.contains(name) && !new.contains(name)) {
        if name.chars().count() > 1 && !pending.prose_has(name, Position::CANON)? {
            lost.push(name.to_owned());
        }
    }
    Ok(lost)
}

/// The words that `new` has between the same neighbours as `name` has in `old`.
fn replacement(name: &str, old: &str, new: &str) -> Option<String> {
    old.match_indices(name).find_map(|(at, _)| {
        let (before, after) = (&old[..at], &old[at + name.len()..]);
        let start = before.char_indices().nth_back(CONTEXT_LEN - 1).map_or(0, |(at, _)| at);
        let end = after.char_indices().nth(CONTEXT_LEN).map_or(after.len(), |(at, _)| at);
        let (before, after) = (&before[start..], &after[..end]);
        new.match_indices(after).filter(|_| !after.is_empty()).find_map(|(end, _)| {
            let near = &new
                [new.floor_char_boundary(end.saturating_sub(name.len() * 3 + before.len()))..end];
            let words = if before.is_empty() { &new[..end] } else { near.rsplit_once(before)?.1 };
            let is_name = (2..=name.len() * 3).contains(&words.len())
                && words.chars().all(|c| c.is_alphanumeric() || " ·-'".contains(c));
            is_name.then(|| words.to_owned())
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_replacement_stands_between_the_same_words() {
        let replaced = |new| replacement("赵烈", "赵烈下了船。岸上的人认得赵烈，都让开了。", new);
        assert_eq!(replaced("欧阳猛下了船。").as_deref(), Some("欧阳猛"));
        assert_eq!(replaced("天亮了。岸上的人认得钱五，都让开了。").as_deref(), Some("钱五"));
        assert_eq!(replaced("天亮了，谁也没有下了船。"), None);
    }
}
