//! Who is in the book, where, and on whose word.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{Paged, Paging};
use crate::library::{CharacterView, FactView, Reading, Result};
use crate::story::{ChapterName, Claim, EntityId, EntityKind, List, PlacedFact, Position};
use crate::text::name_key;

const MOST_SOURCES: u32 = 120;
const MOST_KNOWN: u32 = 40;

pub struct Presence {
    pub card: CharacterView,
    /// The numbers of the chapters that they are in.
    pub chapters: Vec<u32>,
}

pub struct Dossier {
    /// `None` if they are not on file yet.
    pub presence: Option<Presence>,
    /// The facts behind the card, and the latest that they know, in story order.
    pub sources: Vec<(ChapterName, FactView)>,
}

impl Reading<'_, '_> {
    /// The last chapter that it sees, and the book's.
    pub fn reach(&self) -> Result<(u32, u32)> {
        Ok((self.number, self.book.db.last_number(Position::END)?))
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
            let mut names = self.book.db.names(EntityKind::Character)?;
            names.retain(|(name, _)| name_key(name).contains(&key));
            people.retain(|(id, _)| names.iter().any(|(_, own)| own == id));
        }
        people.sort_by_key(|(id, chapters)| (Some(*id) != lead, Reverse(chapters.len())));
        paging.of(people, |(id, chapters)| {
            Ok(self.character_view(id, false)?.map(|card| Presence { card, chapters }))
        })
    }

    pub fn dossier(&self, name: &str) -> Result<Dossier> {
        let (db, id) = (self.book.db, self.identify(EntityKind::Character, name)?);
        let Some(card) = self.character_view(id, false)? else {
            return Ok(Dossier { presence: None, sources: Vec::new() });
        };
        let mut facts = [
            db.standing_facts(id, self.at, MOST_SOURCES)?,
            db.knowledge_facts(id, self.at, MOST_KNOWN)?,
        ]
        .concat();
        facts.retain(|own| match &own.fact.claim {
            // Somebody else may have taken it since.
            Claim::Gains { list: List::Items, entry, .. } => card.items.contains(entry),
            Claim::Attribute { value, .. } => !value.is_empty(),
            claim => !claim.secret().is_some_and(|secret| self.veil.hides(secret)),
        });
        facts.sort_by_key(|own| (own.position, own.fact.order()));
        let sources = facts
            .into_iter()
            .map(|PlacedFact { chapter, fact, .. }| Ok((chapter, self.book.fact_view(fact)?)));
        let chapters = self.appearances()?.remove(&id).unwrap_or_default();
        Ok(Dossier {
            sources: sources.collect::<Result<_>>()?,
            presence: Some(Presence { card, chapters }),
        })
    }
}
