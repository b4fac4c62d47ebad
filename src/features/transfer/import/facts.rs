//! The facts that a project or an export has of a chapter. They are recorded, and not judged.

use std::collections::{BTreeMap, BTreeSet};

use super::plan::Plan;
use crate::book::{Code, Result};
use crate::features::declare::{Declarer, MAX_FACTS, MAX_NAME_LEN, merge};
use crate::manuscript::{Declaration, Entry, Record};
use crate::msg;
use crate::prose::Locator;
use crate::story::deltas::Deltas;
use crate::story::{
    Change, ChapterHead, ChapterId, ChapterName, Claim, DocumentKey, EntityId, EntityKind,
    Evidence, Fact, Position, Slot, Strand,
};
use crate::text::one_line;

struct Declared {
    facts: Vec<Fact>,
    new_entities: BTreeMap<EntityId, (EntityKind, String)>,
    pov: Option<EntityId>,
}

impl Plan<'_> {
    pub fn add_canon(&mut self) -> Result<()> {
        let record = std::mem::take(&mut self.source.lore.canon);
        self.source.lore.entities.sort_by_key(|entity| entity.id);
        let canon = self.db.chapter_by_id(ChapterId::CANON)?;
        if !record.is_empty() {
            self.add_revision(&canon.slot, canon.head, record, "")?;
        }
        Ok(())
    }

    /// Opens the chapter's next revision and returns its number. Facts that it has already stand.
    pub fn add_revision(
        &mut self,
        slot: &Slot,
        mut head: ChapterHead,
        record: Record,
        text: &str,
    ) -> Result<u32> {
        let mut facts = Vec::new();
        if let Some(pov) = record.head.pov {
            head.pov = self.local_id(pov, EntityKind::Character)?;
        }
        if !record.entries.is_empty() || !record.facts.is_empty() {
            let locator = Locator::new(text);
            facts = self.declare(slot, &mut head, record.entries, &locator)?;
            facts.extend(self.with_local_ids(record.facts, &locator)?);
        }
        let known: BTreeSet<_> =
            self.db.facts_of(slot.id)?.iter().map(|fact| fact.claim.key()).collect();
        facts.retain(|fact| !known.contains(&fact.claim.key()));
        facts.sort_by_key(|fact| fact.id);
        let last_text = self.db.last_revision(&DocumentKey::Text(slot.id))?;
        let revision = last_text.max(self.db.last_revision(&DocumentKey::Draft(slot.id))?) + 1;
        if slot.name != ChapterName::CANON || !facts.is_empty() {
            let mut next = self.db.next_ids()?.fact;
            let chapter = slot.id;
            let facts = facts.into_iter().map(|fact| Fact { id: next.take(), ..fact });
            let facts = facts.map(|fact| Change::Fact { chapter, fact });
            self.add([Change::Revision { chapter, revision, head }].into_iter().chain(facts))?;
        }
        Ok(revision)
    }

    /// An entry that is refused goes to the note, and takes no other with it.
    fn declare(
        &mut self,
        slot: &Slot,
        head: &mut ChapterHead,
        mut entries: Vec<Entry>,
        locator: &Locator<'_>,
    ) -> Result<Vec<Fact>> {
        let mut refused = Vec::new();
        let mut declared = self.try_declare(slot, &entries, locator)?;
        if declared.is_none() {
            for entry in std::mem::take(&mut entries) {
                let is_sound =
                    self.try_declare(slot, std::slice::from_ref(&entry), locator)?.is_some();
                if is_sound { entries.push(entry) } else { refused.push(entry) }
            }
            declared = self.try_declare(slot, &entries, locator)?;
        }
        for Entry { declaration: Declaration { summary, strand, hook, ending, .. }, .. } in &entries
        {
            head.summary = head.summary.take().or(summary.clone());
            head.hook = head.hook.take().or(hook.clone());
            head.ending = head.ending.take().or(ending.clone());
            if head.strands.is_empty() {
                head.strands = Strand::distinct(strand);
            }
        }
        if declared.is_none() {
            refused.append(&mut entries);
        }
        if !refused.is_empty() {
            let sources: Vec<_> = refused.iter().map(|entry| entry.source.as_str()).collect();
            self.set_aside(&slot.name, &sources.join("\n\n"));
            self.notify(msg!("import-refused-facts"));
        }
        let Some(Declared { facts, new_entities, pov }) = declared else { return Ok(Vec::new()) };
        head.pov = head.pov.or(pov);
        let entities = new_entities.into_iter();
        self.add(entities.map(|(id, (kind, name))| Change::Entity { id, kind, name }))?;
        Ok(facts)
    }

    /// `None` if a commit would refuse them.
    fn try_declare(
        &self,
        slot: &Slot,
        entries: &[Entry],
        locator: &Locator<'_>,
    ) -> Result<Option<Declared>> {
        let mut deltas = Deltas::default();
        entries.iter().for_each(|entry| deltas.extend(entry.declaration.deltas.clone()));
        let pov = entries.iter().find_map(|entry| entry.declaration.pov.as_deref());
        let mut declarer = Declarer::new(self.db, self.meta.language, slot, locator, &[])?;
        let (declarations, pov) = match declarer.declare(&deltas, pov) {
            Err(error) if matches!(error.code, Code::InvalidArguments | Code::Limit) => {
                return Ok(None);
            }
            declared => declared?,
        };
        let facts = merge(&[], &[], declarations, &mut self.db.next_ids()?.fact);
        let named: BTreeSet<_> =
            facts.iter().flat_map(|fact| fact.claim.entities()).chain(pov).collect();
        let mut new_entities = declarer.names.created;
        new_entities.retain(|id, _| named.contains(id));
        let is_planted = |id: &EntityId| {
            facts
                .iter()
                .any(|fact| matches!(fact.claim, Claim::Planted { debt, .. } if debt == *id))
        };
        let invents_debt =
            new_entities.iter().any(|(id, (kind, _))| *kind == EntityKind::Debt && !is_planted(id));
        Ok((!invents_debt).then_some(Declared { facts, new_entities, pov }))
    }

    /// An export's facts with the book's own ids. The file may have been edited, so no offset is trusted.
    fn with_local_ids(&mut self, mut facts: Vec<Fact>, locator: &Locator<'_>) -> Result<Vec<Fact>> {
        if facts.len() > MAX_FACTS * 4 {
            return Err(Code::Limit.with_message(msg!("too-many-facts", limit = MAX_FACTS * 4)));
        }
        for fact in &mut facts {
            for (kind, id) in fact.claim.entities_mut() {
                let unknown =
                    || Code::InvalidArguments.with_message(msg!("json-bad-entity", id = id.0));
                *id = self.local_id(*id, kind)?.ok_or_else(unknown)?;
            }
            let located = |old: Evidence| Evidence {
                at: locator.find(&old.quote).map(|span| span.start),
                ..old
            };
            fact.evidence = fact.evidence.take().map(located);
        }
        Ok(facts)
    }

    /// The book's id for an entity of the export, created if need be. `None` if the export lacks it.
    fn local_id(&mut self, theirs: EntityId, kind: EntityKind) -> Result<Option<EntityId>> {
        let entities = &self.source.lore.entities;
        let found = entities.binary_search_by_key(&theirs, |entity| entity.id).ok();
        let entity = found.map(|index| &entities[index]).filter(|entity| entity.kind == kind);
        let name = entity.map_or(String::new(), |entity| one_line(&entity.name));
        if name.is_empty() || (kind != EntityKind::Secret && name.chars().count() > MAX_NAME_LEN) {
            return Ok(None);
        }
        if let Some(ours) = self.identities.get(&theirs) {
            return Ok(Some(*ours));
        }
        let mut known = self.db.identify(kind, &name, Position::END)?.into_iter();
        let id = match known.find(|id| self.db.name(*id).is_ok_and(|stored| stored == name)) {
            Some(id) => id,
            None => {
                let id = self.db.next_ids()?.entity;
                self.add([Change::Entity { id, kind, name }])?;
                id
            }
        };
        self.identities.insert(theirs, id);
        Ok(Some(id))
    }
}
