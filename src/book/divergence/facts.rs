//! Giving a chapter that arrived as a bare file the summary and facts that the other copy recorded.

use std::collections::HashMap;

use super::other_copy::OtherCopy;
use crate::book::{Reader, Result, Writer};
use crate::store::projection::Chapter;
use crate::story::{Change, ChapterHead, ChapterId, EntityId, EntityKind, Fact, FactId};
use crate::text::name_key;

impl Writer<'_> {
    /// The changes that make `ours` say what the other copy's chapter `theirs` does, if it does not yet.
    pub fn copy_facts(
        &self,
        other: &OtherCopy,
        theirs: ChapterId,
        ours: &Chapter,
    ) -> Result<Vec<Change>> {
        let mut entities = EntityMap::new(self, other)?;
        let mut head = other.db.chapter_by_id(theirs)?.head;
        head.pov = head.pov.map(|id| entities.ours(EntityKind::Character, id)).transpose()?;
        let mut facts = other.db.facts_of(theirs)?;
        for (kind, id) in facts.iter_mut().flat_map(|fact| fact.claim.entities_mut()) {
            *id = entities.ours(kind, *id)?;
        }
        let stored = self.db.facts_of(ours.slot.id)?;
        let is_bare = facts.is_empty() && head == ChapterHead::default();
        if is_bare || (head == ours.head && without_ids(&facts) == without_ids(&stored)) {
            return Ok(Vec::new());
        }
        let (chapter, mut next_id) = (ours.slot.id, self.db.next_ids()?.fact);
        let mut changes = entities.created;
        changes.push(Change::Revision { chapter, revision: self.unused_revision(chapter)?, head });
        changes.extend(stored.iter().map(|fact| Change::Retract { fact: fact.id }));
        let renumbered = facts.into_iter().map(|fact| Fact { id: next_id.take(), ..fact });
        changes.extend(renumbered.map(|fact| Change::Fact { chapter, fact }));
        Ok(changes)
    }
}

fn without_ids(facts: &[Fact]) -> Vec<Fact> {
    facts.iter().map(|fact| Fact { id: FactId(0), ..fact.clone() }).collect()
}

/// Finds our id for each of the other copy's. Both went on from the same last id, so newer ones go by name.
struct EntityMap<'o> {
    other: &'o OtherCopy,
    by_name: HashMap<(EntityKind, String), EntityId>,
    next_id: EntityId,
    created: Vec<Change>,
}

impl<'o> EntityMap<'o> {
    fn new(book: &Reader, other: &'o OtherCopy) -> Result<Self> {
        let mut by_name = HashMap::new();
        for (id, kind, name) in book.db.entities()? {
            by_name.entry((kind, name_key(&name))).or_insert(id);
            // Somebody from before the fork may have been renamed since, on either side.
            if id < other.fork.next_entity
                && let Ok(their_name) = other.db.name(id)
            {
                by_name.insert((kind, name_key(&their_name)), id);
            }
        }
        Ok(Self { other, by_name, next_id: book.db.next_ids()?.entity, created: Vec::new() })
    }

    fn ours(&mut self, kind: EntityKind, theirs: EntityId) -> Result<EntityId> {
        let name = self.other.db.name(theirs)?;
        Ok(*self.by_name.entry((kind, name_key(&name))).or_insert_with(|| {
            let id = self.next_id.take();
            self.created.push(Change::Entity { id, kind, name });
            id
        }))
    }
}
