//! The facts that a project or an export has of a chapter. They are recorded, and not judged.

use std::collections::{BTreeMap, BTreeSet};

use super::plan::Plan;
use crate::book::{Code, Result};
use crate::features::declare::{Declarer, MAX_FACTS, MAX_NAME_LEN, merge};
use crate::manuscript::{Declaration, Entry, Matter, Record};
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
    newcomers: BTreeMap<EntityId, (EntityKind, String)>,
    pov: Option<EntityId>,
}

impl Plan<'_> {
    pub fn canon(&mut self) -> Result<()> {
        let record = std::mem::take(&mut self.source.lore.canon);
        self.source.lore.entities.sort_by_key(|entity| entity.id);
        let canon = self.db.chapter_by_id(ChapterId::CANON)?;
        if !record.is_empty() {
            self.record(&canon.slot, canon.head, record, "")?;
        }
        Ok(())
    }

    /// Opens the chapter's next revision and returns its number. Facts that it has already stand.
    pub fn record(
        &mut self,
        slot: &Slot,
        mut head: ChapterHead,
        record: Record,
        text: &str,
    ) -> Result<u32> {
        let mut facts = Vec::new();
        if let Some(pov) = record.head.pov {
            head.pov = self.identity(pov, EntityKind::Character)?;
        }
        if !record.entries.is_empty() || !record.facts.is_empty() {
            let locator = Locator::new(text);
            facts = self.declared(slot, &mut head, record.entries, &locator)?;
            facts.extend(self.carried(record.facts, &locator)?);
        }
        let known: BTreeSet<_> =
            self.db.facts_of(slot.id)?.iter().map(|fact| fact.claim.key()).collect();
        facts.retain(|fact| !known.contains(&fact.claim.key()));
        facts.sort_by_key(|fact| fact.id);
        let used = [DocumentKey::Text(slot.id), DocumentKey::Draft(slot.id)]
            .map(|key| self.db.last_revision(&key));
        let revision = used.into_iter().try_fold(0, |most, own| own.map(|own| own.max(most)))? + 1;
        if slot.name != ChapterName::CANON || !facts.is_empty() {
            let mut next = self.db.next_ids()?.fact;
            let facts = facts.into_iter().map(|fact| Change::Fact {
                chapter: slot.id,
                fact: Fact { id: next.take(), ..fact },
            });
            self.add(
                [Change::Revision { chapter: slot.id, revision, head }].into_iter().chain(facts),
            )?;
        }
        Ok(revision)
    }

    /// An entry that is refused goes to the note, and takes no other with it.
    fn declared(
        &mut self,
        slot: &Slot,
        head: &mut ChapterHead,
        entries: Vec<Entry>,
        locator: &Locator<'_>,
    ) -> Result<Vec<Fact>> {
        let (mut entries, mut refused) = (entries, Vec::new());
        let mut declared = self.attempt(slot, &entries, locator)?;
        if declared.is_none() {
            for entry in std::mem::take(&mut entries) {
                let is_sound = self.attempt(slot, std::slice::from_ref(&entry), locator)?.is_some();
                if is_sound { entries.push(entry) } else { refused.push(entry) }
            }
            declared = self.attempt(slot, &entries, locator)?;
        }
        for Entry { declaration: Declaration { summary, strand, hook, ending, .. }, .. } in &entries
        {
            head.summary = head.summary.take().or(summary.clone());
            (head.hook, head.ending) =
                (head.hook.take().or(hook.clone()), head.ending.take().or(ending.clone()));
            head.strands = if head.strands.is_empty() {
                Strand::distinct(strand)
            } else {
                std::mem::take(&mut head.strands)
            };
        }
        refused.extend(entries.extract_if(.., |_| declared.is_none()));
        if !refused.is_empty() {
            let sources: Vec<_> = refused.iter().map(|entry| entry.source.as_str()).collect();
            self.source
                .note(Matter::Unmapped, &format!("## {}\n\n{}", slot.name, sources.join("\n\n")));
            let notice = msg!("import-refused-facts");
            self.source.notices.extend((!self.source.notices.contains(&notice)).then_some(notice));
        }
        let Some(Declared { facts, newcomers, pov }) = declared else { return Ok(Vec::new()) };
        head.pov = head.pov.or(pov);
        self.add(newcomers.into_iter().map(|(id, (kind, name))| Change::Entity {
            id,
            kind,
            name,
        }))?;
        Ok(facts)
    }

    /// `None` if a commit would refuse them.
    fn attempt(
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
        let (mut newcomers, named) = (
            declarer.names.created,
            BTreeSet::from_iter(facts.iter().flat_map(|fact| fact.claim.entities()).chain(pov)),
        );
        newcomers.retain(|id, _| named.contains(id));
        let is_planted = |id: &EntityId| {
            facts
                .iter()
                .any(|fact| matches!(fact.claim, Claim::Planted { debt, .. } if debt == *id))
        };
        let invents_debt =
            newcomers.iter().any(|(id, (kind, _))| *kind == EntityKind::Debt && !is_planted(id));
        Ok((!invents_debt).then_some(Declared { facts, newcomers, pov }))
    }

    /// An export's facts with the book's own ids. The file may have been edited, so no offset is trusted.
    fn carried(&mut self, mut facts: Vec<Fact>, locator: &Locator<'_>) -> Result<Vec<Fact>> {
        if facts.len() > MAX_FACTS * 4 {
            return Err(Code::Limit.with_message(msg!("too-many-facts", limit = MAX_FACTS * 4)));
        }
        for fact in &mut facts {
            for (kind, id) in fact.claim.entities_mut() {
                let unknown =
                    || Code::InvalidArguments.with_message(msg!("json-bad-entity", id = id.0));
                *id = self.identity(*id, kind)?.ok_or_else(unknown)?;
            }
            let located = |old: Evidence| Evidence {
                at: locator.find(&old.quote).map(|span| span.start),
                ..old
            };
            fact.evidence = fact.evidence.take().map(located);
        }
        Ok(facts)
    }

    /// `None` if the export has no such entity.
    fn identity(&mut self, theirs: EntityId, kind: EntityKind) -> Result<Option<EntityId>> {
        let entities = &self.source.lore.entities;
        let entity = entities
            .binary_search_by_key(&theirs, |entity| entity.id)
            .ok()
            .map(|index| &entities[index]);
        let Some(name) =
            entity.filter(|entity| entity.kind == kind).map(|entity| one_line(&entity.name))
        else {
            return Ok(None);
        };
        if name.is_empty() || (kind != EntityKind::Secret && name.chars().count() > MAX_NAME_LEN) {
            return Ok(None);
        }
        if let Some(ours) = self.identities.get(&theirs) {
            return Ok(Some(*ours));
        }
        let mut known = self.db.identify(kind, &name, Position::END)?.into_iter();
        let id = match known.find(|id| self.db.name(*id).is_ok_and(|own| own == name)) {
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
