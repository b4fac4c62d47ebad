//! Loading what the rules need and no more, so that a check costs the same in any chapter.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::book::{Reader, Result};
use crate::features::{contradictions, memory};
use crate::prose::{Fingerprints, Scan, Tell};
use crate::rules::{Background, EarlierChapter, MAX_UNRECORDED, Roster, WordLists};
use crate::store::projection::Chapter;
use crate::story::{
    Canon, ChapterId, ChapterName, ChapterRange, Claim, Contradiction, DocumentKey, EntityId,
    EntityKind, Fact, PlacedFact, Position, Scale, Slot, StyleMetrics, Threshold, Tier,
};
use crate::text::{Sketch, name_key};

const RECENT_CHAPTERS: u32 = 9;
const MAX_OVERLAPPING: usize = 3;
/// Of each kind of reminder.
const MAX_REMINDERS: usize = 5;
const SECRETS_WITHOUT_TELLS: u32 = 200;

/// The names on file just before `slot` that the text of `sketch` may have, or nearly have.
pub fn roster(book: &Reader, slot: &Slot, sketch: &Sketch) -> Result<Roster> {
    let (db, at) = (book.db, slot.position.before());
    let may_occur = |name: &str| sketch.may_have(Roster::bare(name));
    let mut roster = Roster {
        people: db.names_in_use(at, &|name| sketch.may_resemble(name))?,
        excluded: db.excluded_phrases(at, &may_occur)?,
        world: Canon::fold(db.power_system_facts(at)?).world,
        ..Roster::default()
    };
    for term in db.spellings(at, &may_occur)? {
        roster.add_term(&term.spelling, &term.name, term.is_place);
    }
    let aliased: BTreeSet<_> = roster
        .terms
        .iter()
        .filter(|(spelling, name)| spelling != name)
        .map(|(_, name)| name_key(name))
        .collect();
    let has_alias = |item: &str| !aliased.is_empty() && aliased.contains(&name_key(item));
    roster.items = db.items_in_hand(at, &|item| may_occur(item) || has_alias(item))?;
    Ok(roster)
}

/// The little that the rules on contradictions need.
pub fn for_contradictions(book: &Reader, slot: &Slot) -> Result<Background> {
    let (db, at) = (book.db, slot.position.before());
    Ok(Background {
        story_day: db.story_day(at)?,
        unrecorded: db.last_pending(at, MAX_UNRECORDED)?,
        ..Background::default()
    })
}

pub fn word_lists(book: &Reader) -> Result<WordLists> {
    let mut lists = Vec::new();
    for name in book.db.memo_names()?.into_iter().filter(|name| WordLists::is_list(name)) {
        let list = book.document(&DocumentKey::Memo(name.clone()))?;
        lists.extend(list.map(|list| (name, list.text)));
    }
    Ok(WordLists(lists))
}

pub fn background(
    book: &Reader,
    slot: &Slot,
    text: &str,
    fingerprints: &Fingerprints,
    outline: Option<String>,
    reported: &[Contradiction],
) -> Result<(Background, Vec<EntityId>)> {
    if slot.is_canon() {
        return Ok(Default::default());
    }
    let (db, at, options) = (book.db, slot.position.before(), &book.meta.options);
    let number = book.number_of(slot)?;
    let recent = db.written_back_from(at, RECENT_CHAPTERS)?;
    let mut due = db.surely_open_debts(at)?;
    due.retain(|(_, due)| {
        due.is_some_and(|due| due <= number + options.threshold(Threshold::DueSoon))
    });
    due.sort_by_key(|(_, due)| due.map(|due| due.abs_diff(number)));
    let questions = db.open_questions(at)?;
    let longest_idle =
        questions.iter().flatten().filter(|(_, is_noticed)| *is_noticed).take(MAX_REMINDERS);
    // Twice as many, since this chapter may close some.
    let debts = due
        .iter()
        .take(MAX_REMINDERS * 2)
        .map(|(id, _)| *id)
        .chain(longest_idle.map(|(id, _)| *id))
        .collect();
    let long_ago =
        db.position_above(number.saturating_sub(options.threshold(Threshold::UnseenMention)))?;
    let background = Background {
        replaced: db.text(&DocumentKey::Text(slot.id))?.filter(|committed| committed != text),
        word_lists: word_lists(book)?,
        is_outlined: db.has_outlines()?,
        is_unplanned: book.is_planning_declined()?,
        outline,
        chapter_target: book.meta.chapter_target(),
        overlapping: overlapping_chapters(
            book,
            fingerprints,
            at,
            recent.first().map(|chapter| chapter.slot.id),
        )?,
        recent: recent.into_iter().map(|chapter| earlier(book, chapter)).collect::<Result<_>>()?,
        baseline: due_baseline(book, &slot.name)?,
        rhythm: book.db.rhythm(at)?,
        due_debts: due.len(),
        open_questions: questions.map(|open| open.into_iter().map(|(id, _)| id).collect()),
        layers_opened: db.layers_opened(at)?,
        last_payoff: db.last_possible_payoff(at)?,
        unseen: db.unseen_majors(
            at,
            long_ago.map_or(at, Position::before),
            MAX_REMINDERS as u32,
        )?,
        has_parts: Scale::of(&book.meta).is_some_and(|scale| scale.parts > 1)
            || db.divisions(Tier::Part)?.len() > 1,
        contradictions: contradictions::for_rule(book, slot, reported)?,
        ..for_contradictions(book, slot)?
    };
    Ok((background, debts))
}

fn earlier(book: &Reader, chapter: Chapter) -> Result<EarlierChapter> {
    let text = book.db.text(&DocumentKey::Text(chapter.slot.id))?.unwrap_or_default();
    Ok(EarlierChapter { name: chapter.slot.name, head: chapter.head, text })
}

/// The chapters that share most landmarks with `fingerprints`, besides the `previous` one.
fn overlapping_chapters(
    book: &Reader,
    fingerprints: &Fingerprints,
    at: Position,
    previous: Option<ChapterId>,
) -> Result<Vec<EarlierChapter>> {
    let mut shared: BTreeMap<ChapterId, usize> = BTreeMap::new();
    for id in book.db.chapters_sharing(fingerprints, at)? {
        *shared.entry(id).or_default() += 1;
    }
    let mut shared: Vec<_> = shared.into_iter().filter(|(id, _)| Some(*id) != previous).collect();
    shared.sort_by_key(|(_, count)| Reverse(*count));
    shared
        .into_iter()
        .take(MAX_OVERLAPPING)
        .map(|(id, _)| earlier(book, book.db.chapter_by_id(id)?))
        .collect()
}

/// The baseline, if the style is compared with it in this chapter.
fn due_baseline(book: &Reader, chapter: &ChapterName) -> Result<Option<StyleMetrics>> {
    if !chapter.number().is_some_and(|number| {
        number.is_multiple_of(book.meta.options.threshold(Threshold::DriftEvery))
    }) {
        return Ok(None);
    }
    if let Some(chosen) = book.db.baseline()? {
        return Ok(Some(chosen));
    }
    let mut texts = Vec::new();
    for number in ChapterRange::OPENING.first..=ChapterRange::OPENING.last {
        if let Some(chapter) =
            book.db.chapter(&ChapterName::Number(number))?.filter(|chapter| chapter.revision > 0)
        {
            texts.push(earlier(book, chapter)?.text);
        }
    }
    Ok((!texts.is_empty()).then(|| memory::measure(book, &texts)))
}

/// The state just before `slot` of `people`, of `debts`, and of whatever the facts and the
/// prose speak of. Also returns the debts that the facts name and nobody has planted.
pub fn state_before(
    book: &Reader,
    slot: &Slot,
    facts: &[Fact],
    (sketch, scan): (&Sketch, &Scan<'_, EntityId>),
    (mut people, debts): (BTreeSet<EntityId>, Vec<EntityId>),
) -> Result<(Canon, BTreeSet<EntityId>)> {
    let (db, at) = (book.db, slot.position.before());
    let named = |pick: fn(&Claim) -> Option<EntityId>| -> BTreeSet<EntityId> {
        facts.iter().filter_map(|fact| pick(&fact.claim)).collect()
    };
    let (mut secrets, mut reworded) = (named(Claim::secret), Vec::new());
    for (id, fact, tells) in
        db.secrets_to_watch(at, SECRETS_WITHOUT_TELLS, &|fact| sketch.may_state(fact))?
    {
        for tell in Tell::all_of(&fact, &tells, book.meta.language) {
            let mut missing = tell
                .0
                .iter()
                .filter(|word| !(sketch.may_have(word) && scan.folded().contains(*word)));
            match (missing.next(), missing.next()) {
                (None, _) => _ = secrets.insert(id),
                (Some(name), None) if !tells.is_empty() && tell.0.len() > 1 => reworded.extend(
                    under_other_names(book, &tell, name, scan, at)?
                        .into_iter()
                        .map(|tell| (id, tell)),
                ),
                _ => {}
            }
        }
    }
    secrets.extend(reworded.iter().map(|(id, _)| *id));
    let mut history = db.power_system_facts(at)?;
    for secret in secrets {
        history.extend(db.secret_facts(Some(secret), at)?);
    }
    let mut unplanted = named(Claim::debt);
    for debt in unplanted.iter().copied().chain(debts).collect::<BTreeSet<_>>() {
        history.extend(db.debt_facts(Some(debt), at)?);
    }
    for claim in history.iter().map(|placed| &placed.fact).chain(facts).map(|fact| &fact.claim) {
        if let Claim::Planted { debt, .. } = claim {
            unplanted.remove(debt);
        }
    }
    // The gate will suggest what may have been meant.
    if !unplanted.is_empty() {
        history.extend(db.debt_facts(None, at)?);
    }
    history.extend(sums_to_check(book, facts, at)?);
    let mut before = Canon::fold(history);
    for (id, tell) in reworded {
        before.secrets.entry(id).and_modify(|secret| secret.tells.push(tell));
    }
    people.extend(named(Claim::character));
    for person in people {
        before.cards.extend(db.card(person, at)?.map(|card| (person, card)));
    }
    Ok((before, unplanted))
}

/// `tell` with each spelling that the text has for whoever `name` means.
fn under_other_names(
    book: &Reader,
    tell: &Tell,
    name: &str,
    scan: &Scan<'_, EntityId>,
    at: Position,
) -> Result<Vec<String>> {
    let [person] = book.db.identify(EntityKind::Character, name, at)?[..] else {
        return Ok(Vec::new());
    };
    let spellings: BTreeSet<&str> = scan.spellings_of(person).collect();
    let reword = |spelling| {
        tell.0
            .iter()
            .map(|word| if word == name { spelling } else { word.as_str() })
            .collect::<Vec<_>>()
            .join(" ")
    };
    Ok(spellings.into_iter().map(reword).collect())
}

/// A gain with no stated balance cannot be wrong, so its history is not read.
fn sums_to_check(book: &Reader, facts: &[Fact], at: Position) -> Result<Vec<PlacedFact>> {
    let owners = facts.iter().filter_map(|fact| match fact.claim {
        Claim::Quantity { owner, change: Some(change), balance, .. }
            if balance.is_some() || change < 0.0 =>
        {
            Some(owner)
        }
        _ => None,
    });
    let mut history = Vec::new();
    for owner in owners.collect::<BTreeSet<_>>() {
        history.extend(book.db.quantity_facts(owner, at)?);
    }
    Ok(history)
}
