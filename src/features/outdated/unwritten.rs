//! What a chapter's outline planned, its prose left out, and a later outline builds on.
//!
//! Only a model can tell whether an event happened. So this looks for what needs no judgement: a
//! person, a thing, a rank or a death that the prose has no word for.

use std::collections::BTreeSet;

use super::corrections::{Correction, Reach};
use super::pending::Pending;
use super::sources::{has_class, has_words, tells_of_death};
use crate::book::Result;
use crate::prose::{Class, Contract, Span, everyday_words, sentences};
use crate::rules::Roster;
use crate::statements::{Rank, Reading, Shape, kind_of_thing};
use crate::store::projection::Chapter;
use crate::story::{Cause, Claim, DocumentKey, Position, Slot, Status, TermKind};
use crate::text::{Language, Sketch, is_cjk};

const MAX_LATER: u32 = 30;
/// What these many earlier chapters or their outlines have does not come from this one.
const EARLIER: u32 = 30;
/// In characters. Two are too often just a common word.
const MIN_THING_LEN: usize = 3;
const MAX_THING_LEN: usize = 8;
/// In characters: the outline's words that are compared.
const MAX_OUTLINE_LEN: usize = 4000;
const MAX_MISSING: usize = 5;

pub fn of(pending: &Pending<'_>) -> Result<Vec<Correction>> {
    let (db, language) = (pending.book.db, pending.book.meta.language);
    let [(&id, &prose)] = Vec::from_iter(&pending.texts)[..] else { return Ok(Vec::new()) };
    let Some(slot) = pending.slot(id)?.filter(|_| !prose.is_empty()) else { return Ok(Vec::new()) };
    // The outline of an older chapter was compared when that chapter was first written.
    if db.document_info(&DocumentKey::Text(id))?.is_some() {
        return Ok(Vec::new());
    }
    let outline_of = |slot: &Slot| -> Result<String> {
        Ok(db.text(&DocumentKey::Outline(slot.id))?.unwrap_or_default())
    };
    let substance = |outline: &str| -> String {
        Contract::substance(outline, language).chars().take(MAX_OUTLINE_LEN).collect()
    };
    let substance_of_all = |chapters: &[Chapter]| -> Result<String> {
        let each = chapters.iter().map(|it| Ok(substance(&outline_of(&it.slot)?)));
        Ok(each.collect::<Result<Vec<_>>>()?.join("\n"))
    };
    let later = substance_of_all(&db.unwritten_after(slot.position, MAX_LATER)?)?;
    if later.trim().is_empty() {
        return Ok(Vec::new());
    }
    let whole = outline_of(&slot)?;
    let outline = substance(&whole);
    let names = planned_names(pending, &whole, &outline)?;
    let correction = |cause, names| Correction::new(&slot, cause, names, Reach::Outlines);
    let mut found = Vec::new();
    let is_declared = pending
        .added
        .iter()
        .any(|(_, claim)| matches!(claim, Claim::Status { status: Status::Dead, .. }));
    for name in names.iter().filter(|name| plans_death(&outline, name, language)) {
        if !is_declared && !tells_of_death(prose, name, language) {
            found.push(correction(Cause::Alive { name: name.clone() }, vec![name.clone()]));
        }
    }

    let mut missing = Vec::from_iter(names.into_iter().filter(|name| !has_any_part(prose, name)));
    missing.retain(|name| has_words(&later, name));
    missing.extend(shared_things(&outline, prose, &later, language));
    missing.extend(missed_ranks(&outline, prose).into_iter().filter(|rank| later.contains(rank)));
    if missing.is_empty() {
        return Ok(found);
    }
    let earlier = db.written_back_from(slot.position.before(), EARLIER)?;
    let since = earlier.last().map_or(slot.position, |first| first.slot.position.before());
    let earlier = substance_of_all(&earlier)?;
    let mut seen = BTreeSet::new();
    for planned in missing.into_iter().filter(|it| seen.insert(it.clone())).take(MAX_MISSING) {
        if !has_words(&earlier, &planned) && !pending.prose_has(&planned, since)? {
            found.push(correction(Cause::Unwritten { planned }, Vec::new()));
        }
    }
    Ok(found)
}

/// Those of the outline's cast, the other people in it, and the terms on file that it names.
fn planned_names(
    pending: &Pending<'_>,
    outline: &str,
    substance: &str,
) -> Result<BTreeSet<String>> {
    let (db, language) = (pending.book.db, pending.book.meta.language);
    let sketch = Sketch::of(&[substance]);
    let on_file = db.spellings_in_use(Position::END, &|name| sketch.may_have(name))?;
    let cast = Contract::read(outline, language).cast.into_iter().map(Roster::bare);
    let read = Reading::of(substance).names;
    let people = read.iter().filter(|it| it.plays_a_part() || it.shape() == Shape::Address);
    let names = (cast.chain(people.map(|it| it.name.as_str())))
        .chain(on_file.iter().map(|(name, _)| name.as_str()));
    let names = names.filter(|name| name.chars().count() > 1 && has_words(substance, name));
    Ok(names.map(str::to_owned).collect())
}

/// Mara stands for Mara Voss.
fn has_any_part(prose: &str, name: &str) -> bool {
    name.split([' ', '·']).any(|part| has_words(prose, part))
}

/// The ranks with a stage that `outline` has, and `prose` has in no wording.
fn missed_ranks(outline: &str, prose: &str) -> Vec<String> {
    let mut planned = Rank::all_in(outline);
    planned.retain(|rank| {
        rank.stage.is_some() && Rank::usual_order(&rank.realm, &rank.realm).is_some()
    });
    let written = if planned.is_empty() { Vec::new() } else { Rank::all_in(prose) };
    planned
        .retain(|rank| written.iter().all(|it| (&it.realm, it.stage) != (&rank.realm, rank.stage)));
    planned.into_iter().filter_map(|rank| Some(outline.get(rank.span)?.to_owned())).collect()
}

fn plans_death(outline: &str, name: &str, language: Language) -> bool {
    let clauses = sentences(outline).flat_map(|sentence| sentence.split(['，', ',', '；', ';']));
    let mut rests = clauses.filter_map(|clause| Some(clause.split_once(name)?.1));
    rests.any(|rest| !rest.starts_with('的') && has_class(rest, Class::Die.into(), language))
}

/// The Chinese names of things and places in `outline` that `later` has too, and `prose` has no part of.
///
/// Nothing marks where such a name starts, so it is the longest run that both outlines have.
fn shared_things(outline: &str, prose: &str, later: &str, language: Language) -> Vec<String> {
    let everyday = everyday_words(outline, language);
    let letters = outline
        .char_indices()
        .filter(|(at, c)| is_cjk(*c) && everyday.iter().all(|word| !word.contains(at)));
    let letters: Vec<Span> = letters.map(|(at, c)| at..at + c.len_utf8()).collect();
    let go_together = |one: &Span, next: &Span| {
        one.end == next.start && !prose.contains(&outline[one.start..next.end])
    };
    // The endings of skills end many a verb too, as 功 does 成功.
    let is_thing = |name: &str| kind_of_thing(name).is_some_and(|kind| kind != TermKind::Skill);
    let longest = |run: &[Span]| {
        (MIN_THING_LEN..=run.len().min(MAX_THING_LEN)).rev().find_map(|count| {
            let mut names = run.windows(count).map(|it| &outline[it[0].start..it[count - 1].end]);
            names.find(|name| later.contains(name) && is_thing(name))
        })
    };
    letters.chunk_by(go_together).filter_map(longest).map(str::to_owned).collect()
}
