//! The cast list, and one character's profile with the facts and the passages behind it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::Arc;

use lru::LruCache;
use parking_lot::Mutex;

use super::{Paged, Paging};
use crate::book::{Reader, Result};
use crate::features::query::{self, CastView, CharacterView, FactView, Snapshot, StatementView};
use crate::features::stated::{Known, Prose};
use crate::statements::Topic;
use crate::story::{ChapterName, Claim, EntityId, EntityKind, List, PlacedFact, Position};
use crate::text::{Digest, name_key};

const MAX_SOURCES: u32 = 120;
const MAX_KNOWN: u32 = 40;
const MAX_CACHED: NonZeroUsize = NonZeroUsize::new(8).unwrap();

/// A state of a book's story, and a place in it.
type CacheKey = (Option<Digest>, Position);

/// The people that the prose names. Finding them reads the whole book, and an editor asks at every pause.
pub struct CastCache(Mutex<LruCache<CacheKey, Arc<[Known]>>>);

impl Default for CastCache {
    fn default() -> Self {
        Self(Mutex::new(LruCache::new(MAX_CACHED)))
    }
}

impl CastCache {
    pub fn people(&self, book: &Reader, at: Position) -> Result<Arc<[Known]>> {
        let at = if book.db.is_written_after(at)? { at } else { Position::END };
        let key = (book.db.story_hash()?, at);
        if let Some(people) = self.0.lock().get(&key) {
            return Ok(Arc::clone(people));
        }
        let people = Arc::from(Prose::as_of(book, at, &[])?.everybody()?);
        self.0.lock().put(key, Arc::clone(&people));
        Ok(people)
    }
}

/// Somebody who has a card, or whom the prose names, or both.
pub struct Member {
    pub name: String,
    /// Every name that they openly go by.
    pub names: Vec<String>,
    pub card: Option<CharacterView>,
    /// A list has it only for those who have no card.
    pub prose: Option<CastView>,
    /// The numbers of the chapters that they are recorded in.
    pub chapters: Vec<u32>,
    /// How often the prose names them, and in which chapters first and last.
    pub mentions: Option<(u32, [u32; 2])>,
}

pub struct CharacterProfile {
    pub person: Member,
    /// Of the chapters that they are recorded or named in.
    pub positions: Vec<Position>,
    /// The facts behind the card, and the latest that they know, in story order.
    pub sources: Vec<(ChapterName, FactView)>,
    /// The last that the prose says of each thing about them.
    pub stated: Vec<StatementView>,
}

pub(super) fn called<'k>(people: &'k [Known], name: &str) -> Option<&'k Known> {
    let key = name_key(name);
    let is_called = |known: &&Known| {
        let person = &known.person;
        std::iter::once(&person.name).chain(&person.aliases).any(|it| name_key(it) == key)
    };
    people.iter().find(is_called)
}

/// Whether it would give a hidden secret away that both are one person's names.
pub(super) fn is_secret_alias(snapshot: &Snapshot, one: &str, other: &str) -> bool {
    let redactor = &snapshot.redactor;
    one != other && (redactor.gives_away(one, other) || redactor.gives_away(other, one))
}

/// The names and aliases that characters have had by now, but for those that give a secret away.
fn known_names(snapshot: &Snapshot) -> Result<Vec<(String, EntityId)>> {
    let names = snapshot.book.db.character_names(snapshot.at)?.into_iter();
    let shown =
        names.filter(|(name, called, _)| snapshot.redactor.redact_about(name, called) == **called);
    Ok(shown.map(|(_, called, id)| (called, id)).collect())
}

/// Makes members, with the numbers of the chapters at hand.
struct Members<'s> {
    snapshot: &'s Snapshot<'s>,
    prose: Prose<'s>,
    chapters: Vec<(Position, u32, u32)>,
}

impl<'s> Members<'s> {
    fn new(snapshot: &'s Snapshot<'s>) -> Result<Self> {
        let chapters = snapshot.book.db.lengths(snapshot.book.meta.language)?;
        Ok(Self { snapshot, prose: snapshot.prose()?, chapters })
    }

    /// An extra goes by the chapter before it.
    fn number(&self, at: Position) -> u32 {
        let reached = self.chapters.partition_point(|(position, ..)| *position <= at);
        reached.checked_sub(1).map_or(1, |index| self.chapters[index].1)
    }

    /// Without those of extras.
    fn numbers(&self, positions: &[Position]) -> Vec<u32> {
        let numbered = |at| self.chapters.binary_search_by_key(at, |(at, ..)| *at).ok();
        positions.iter().filter_map(numbered).map(|index| self.chapters[index].1).collect()
    }

    fn member(
        &self,
        id: Option<EntityId>,
        known: Option<&Known>,
        positions: &[Position],
    ) -> Result<Option<Member>> {
        let card = id.map(|id| self.snapshot.character_view(id, false)).transpose()?.flatten();
        let prose = known.filter(|_| card.is_none());
        let prose = prose.map(|_| self.snapshot.cast_view(&self.prose, known, None)).transpose()?;
        let mut names = card.as_ref().map(CharacterView::names).unwrap_or_default();
        let others = known.into_iter().flat_map(Known::names);
        names.extend(Vec::from_iter(others.filter(|name| !names.contains(name))));
        let own = names.first().cloned().unwrap_or_default();
        names.retain(|name| !is_secret_alias(self.snapshot, &own, name));
        let mentions = known.map(|Known { person, .. }| {
            (person.mentions, [person.first, person.last].map(|at| self.number(at)))
        });
        let (name, chapters) = (names.first().cloned(), self.numbers(positions));
        Ok(name.map(|name| Member { name, names, card, prose, chapters, mentions }))
    }
}

/// The lead, then the most named and the most seen. With `filter`, only those whose name or alias has it.
/// Without a `cache`, the prose is not consulted.
pub fn cast(
    snapshot: &Snapshot,
    cache: Option<&CastCache>,
    filter: Option<&str>,
    paging: Paging,
) -> Result<Paged<Member>> {
    let db = snapshot.book.db;
    let named = cache.map(|cache| cache.people(snapshot.book, snapshot.at)).transpose()?;
    let named = named.unwrap_or_default();
    let mut appearances = BTreeMap::<_, Vec<Position>>::new();
    for (id, at) in db.appearances(snapshot.at)? {
        appearances.entry(id).or_default().push(at);
    }
    let mut people = Vec::from_iter(named.iter().map(|known| {
        let positions = known.id.and_then(|id| appearances.remove(&id));
        (known.id, Some(known), positions.unwrap_or_default())
    }));
    people.extend(appearances.into_iter().map(|(id, positions)| (Some(id), None, positions)));
    if let Some(key) = filter.map(name_key) {
        let mut names = known_names(snapshot)?;
        names.retain(|(name, _)| name_key(name).contains(&key));
        people.retain(|(id, known, _)| match (id, known) {
            (None, Some(known)) => known.names().iter().any(|name| name_key(name).contains(&key)),
            _ => names.iter().any(|(_, named)| Some(*named) == *id),
        });
    }
    let lead = db.protagonist(snapshot.at)?;
    people.sort_by_key(|(id, known, positions)| {
        let mentions = known.map_or(0, |known| known.person.mentions);
        (lead.is_none() || *id != lead, Reverse((mentions, positions.len())))
    });
    let members = Members::new(snapshot)?;
    paging.of(people, |(id, known, positions)| members.member(id, known, &positions))
}

/// The names that the author has said are no person's.
pub fn dismissed_people(snapshot: &Snapshot) -> Result<Vec<String>> {
    let (db, mut names) = (snapshot.book.db, Vec::new());
    for key in db.verdicts()?.dismissed_people() {
        names.extend(db.is_name_used(key, snapshot.at)?.then(|| key.to_owned()));
    }
    Ok(names)
}

/// As [`find_profile`], with an error for a name that nobody has, where that cannot reveal a later
/// character or suggest one.
pub fn profile(
    snapshot: &Snapshot,
    cache: &CastCache,
    name: &str,
) -> Result<Option<CharacterProfile>> {
    let (db, found) = (snapshot.book.db, find_profile(snapshot, cache, name)?);
    if found.is_some()
        || db.is_written_after(snapshot.at)?
        || !db.identify(EntityKind::Character, name, snapshot.at)?.is_empty()
    {
        return Ok(found);
    }
    let id = snapshot.identify(EntityKind::Character, name)?;
    find_profile(snapshot, cache, &db.name(id)?)
}

/// `None` if nobody goes by `name` yet.
pub fn find_profile(
    snapshot: &Snapshot,
    cache: &CastCache,
    name: &str,
) -> Result<Option<CharacterProfile>> {
    let (db, at) = (snapshot.book.db, snapshot.at);
    let key = name_key(name);
    let is_on_file = known_names(snapshot)?.iter().any(|(called, _)| name_key(called) == key);
    let id = is_on_file.then(|| snapshot.identify(EntityKind::Character, name)).transpose()?;
    let people = cache.people(snapshot.book, at)?;
    let known = match id {
        Some(id) => people.iter().find(|known| known.id == Some(id)),
        // An alias that is a hidden secret must not lead to its owner.
        None => called(&people, name).filter(|known| {
            !known.names().iter().any(|other| is_secret_alias(snapshot, other, name))
        }),
    };
    let id = id.or(known.and_then(|known| known.id));
    let members = Members::new(snapshot)?;
    let Some(mut person) = members.member(id, known, &[])? else { return Ok(None) };
    let mut positions = id.map(|id| db.appearances_of(id, at)).transpose()?.unwrap_or_default();
    for name in &person.names {
        positions.extend(db.positions_naming(name, at)?);
    }
    positions.sort_unstable();
    positions.dedup();
    person.chapters = members.numbers(&positions);
    let mut stated = Vec::from_iter(members.prose.rank(&person.names)?);
    for topic in Topic::OF_PEOPLE {
        if !matches!(topic, Topic::Rank | Topic::Gender | Topic::First) {
            stated.extend(members.prose.latest(&person.names, topic, u32::MAX)?);
        }
    }
    let sources = id.zip(person.card.as_ref()).map(|(id, card)| sources(snapshot, id, card));
    Ok(Some(CharacterProfile {
        sources: sources.transpose()?.unwrap_or_default(),
        stated: stated.into_iter().map(Into::into).collect(),
        positions,
        person,
    }))
}

fn sources(
    snapshot: &Snapshot,
    id: EntityId,
    card: &CharacterView,
) -> Result<Vec<(ChapterName, FactView)>> {
    let db = snapshot.book.db;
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
    sources.collect()
}
