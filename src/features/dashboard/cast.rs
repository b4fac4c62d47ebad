//! The cast list, and one character's profile with the facts behind it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{Paged, Paging};
use crate::book::Result;
use crate::features::query::{self, CharacterView, FactView, Snapshot};
use crate::story::{ChapterName, Claim, EntityId, EntityKind, List, PlacedFact};
use crate::text::name_key;

const MAX_SOURCES: u32 = 120;
const MAX_KNOWN: u32 = 40;

pub struct Presence {
    pub card: CharacterView,
    /// The numbers of the chapters that they are in.
    pub chapters: Vec<u32>,
}

pub struct CharacterProfile {
    /// `None` if they are not on file yet.
    pub presence: Option<Presence>,
    /// The facts behind the card, and the latest that they know, in story order.
    pub sources: Vec<(ChapterName, FactView)>,
}

/// The names and aliases that characters have had by now, but for those that give a secret away.
fn known_names(snapshot: &Snapshot) -> Result<Vec<(String, EntityId)>> {
    let names = snapshot.book.db.character_names(snapshot.at)?.into_iter();
    let shown =
        names.filter(|(name, called, _)| snapshot.redactor.redact_about(name, called) == **called);
    Ok(shown.map(|(_, called, id)| (called, id)).collect())
}

/// `None` if nobody has `name` yet. An error could reveal a later character, or suggest one.
fn known_as(snapshot: &Snapshot, name: &str) -> Result<Option<EntityId>> {
    let db = snapshot.book.db;
    let key = name_key(name);
    let is_known = known_names(snapshot)?.iter().any(|(called, _)| name_key(called) == key);
    let may_spoil = db.is_written_after(snapshot.at)?
        || !db.identify(EntityKind::Character, name, snapshot.at)?.is_empty();
    (is_known || !may_spoil).then(|| snapshot.identify(EntityKind::Character, name)).transpose()
}

fn appearances(snapshot: &Snapshot) -> Result<BTreeMap<EntityId, Vec<u32>>> {
    let db = snapshot.book.db;
    let mut people = BTreeMap::<_, Vec<u32>>::new();
    let chapters = db.lengths(snapshot.book.meta.language)?;
    for (id, at) in db.appearances(snapshot.at)? {
        let found = chapters.binary_search_by_key(&at, |(position, ..)| *position);
        people.entry(id).or_default().extend(found.ok().map(|index| chapters[index].1));
    }
    Ok(people)
}

/// The lead, then the most seen. With `filter`, only those whose name or alias has it.
pub fn cast(snapshot: &Snapshot, filter: Option<&str>, paging: Paging) -> Result<Paged<Presence>> {
    let mut people = Vec::from_iter(appearances(snapshot)?);
    let lead = snapshot.book.db.protagonist(snapshot.at)?;
    if let Some(key) = filter.map(name_key) {
        let mut names = known_names(snapshot)?;
        names.retain(|(name, _)| name_key(name).contains(&key));
        people.retain(|(id, _)| names.iter().any(|(_, named)| named == id));
    }
    people.sort_by_key(|(id, chapters)| (Some(*id) != lead, Reverse(chapters.len())));
    paging.of(people, |(id, chapters)| {
        Ok(snapshot.character_view(id, false)?.map(|card| Presence { card, chapters }))
    })
}

pub fn profile(snapshot: &Snapshot, name: &str) -> Result<CharacterProfile> {
    let db = snapshot.book.db;
    let id = known_as(snapshot, name)?;
    let card = id.map(|id| snapshot.character_view(id, false)).transpose()?.flatten();
    let Some((id, card)) = id.zip(card) else {
        return Ok(CharacterProfile { presence: None, sources: Vec::new() });
    };
    let mut facts = [
        db.standing_facts(id, snapshot.at, MAX_SOURCES)?,
        db.knowledge_facts(id, snapshot.at, MAX_KNOWN)?,
    ]
    .concat();
    facts.retain(|placed| match &placed.fact.claim {
        // Somebody else may have taken it since.
        Claim::Gains { list: List::Items, entry, .. } => card.items.contains(entry),
        Claim::Attribute { value, .. } => !value.is_empty(),
        claim => !claim.secret().is_some_and(|secret| snapshot.redactor.hides(secret)),
    });
    facts.sort_by_key(|placed| (placed.position, placed.fact.order()));
    let sources = facts.into_iter().map(|PlacedFact { chapter, fact, .. }| {
        Ok((chapter, query::fact_view(snapshot.book, fact)?))
    });
    let chapters = appearances(snapshot)?.remove(&id).unwrap_or_default();
    Ok(CharacterProfile {
        sources: sources.collect::<Result<_>>()?,
        presence: Some(Presence { card, chapters }),
    })
}
