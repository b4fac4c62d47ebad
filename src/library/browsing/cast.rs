//! Who is in the book, where, and on whose word.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{Paged, Paging};
use crate::library::{CharacterView, FactView, Result, Snapshot};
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

impl Snapshot<'_, '_> {
    /// The names and aliases that characters have had by now, but for those that give a secret away.
    fn known_names(&self) -> Result<Vec<(String, EntityId)>> {
        let names = self.book.db.character_names(self.at)?.into_iter();
        let shown =
            names.filter(|(name, called, _)| self.redactor.redact_about(name, called) == **called);
        Ok(shown.map(|(_, called, id)| (called, id)).collect())
    }

    /// `None` if nobody goes by `name` yet. Who will, or whose name is like it, must not show.
    fn known_as(&self, name: &str) -> Result<Option<EntityId>> {
        let (db, key) = (self.book.db, name_key(name));
        let is_known = self.known_names()?.iter().any(|(called, _)| name_key(called) == key);
        let is_kept_back = db.is_written_after(self.at)?
            || !db.identify(EntityKind::Character, name, self.at)?.is_empty();
        (is_known || !is_kept_back).then(|| self.identify(EntityKind::Character, name)).transpose()
    }

    fn appearances(&self) -> Result<BTreeMap<EntityId, Vec<u32>>> {
        let (db, mut people) = (self.book.db, BTreeMap::<_, Vec<u32>>::new());
        let chapters = db.lengths(self.book.meta.language)?;
        for (id, at) in db.appearances(self.at)? {
            let found = chapters.binary_search_by_key(&at, |(position, ..)| *position);
            people.entry(id).or_default().extend(found.ok().map(|index| chapters[index].1));
        }
        Ok(people)
    }

    /// The lead, then the most seen. With `sought`, only those whose name or alias has it.
    pub fn cast(&self, sought: Option<&str>, paging: Paging) -> Result<Paged<Presence>> {
        let mut people = Vec::from_iter(self.appearances()?);
        let lead = self.book.db.protagonist(self.at)?;
        if let Some(key) = sought.map(name_key) {
            let mut names = self.known_names()?;
            names.retain(|(name, _)| name_key(name).contains(&key));
            people.retain(|(id, _)| names.iter().any(|(_, own)| own == id));
        }
        people.sort_by_key(|(id, chapters)| (Some(*id) != lead, Reverse(chapters.len())));
        paging.of(people, |(id, chapters)| {
            Ok(self.character_view(id, false)?.map(|card| Presence { card, chapters }))
        })
    }

    pub fn profile(&self, name: &str) -> Result<CharacterProfile> {
        let (db, id) = (self.book.db, self.known_as(name)?);
        let card = id.map(|id| self.character_view(id, false)).transpose()?.flatten();
        let Some((id, card)) = id.zip(card) else {
            return Ok(CharacterProfile { presence: None, sources: Vec::new() });
        };
        let mut facts = [
            db.standing_facts(id, self.at, MAX_SOURCES)?,
            db.knowledge_facts(id, self.at, MAX_KNOWN)?,
        ]
        .concat();
        facts.retain(|own| match &own.fact.claim {
            // Somebody else may have taken it since.
            Claim::Gains { list: List::Items, entry, .. } => card.items.contains(entry),
            Claim::Attribute { value, .. } => !value.is_empty(),
            claim => !claim.secret().is_some_and(|secret| self.redactor.hides(secret)),
        });
        facts.sort_by_key(|own| (own.position, own.fact.order()));
        let sources = facts
            .into_iter()
            .map(|PlacedFact { chapter, fact, .. }| Ok((chapter, self.book.fact_view(fact)?)));
        let chapters = self.appearances()?.remove(&id).unwrap_or_default();
        Ok(CharacterProfile {
            sources: sources.collect::<Result<_>>()?,
            presence: Some(Presence { card, chapters }),
        })
    }
}
