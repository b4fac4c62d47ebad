//! The book as some changes that are not applied yet will leave it.

use std::collections::{BTreeMap, BTreeSet};

use crate::book::{Reader, Result};
use crate::store::projection::Prior;
use crate::story::{
    Change, ChangeKey, ChapterHead, ChapterId, Claim, DocumentKey, EntityId, FactId, Position,
    Slot, SourceKey,
};

pub struct Pending<'a> {
    pub book: &'a Reader<'a>,
    /// The new text of each chapter that gets one. It is empty if the chapter loses its text.
    pub texts: BTreeMap<ChapterId, &'a str>,
    pub added: Vec<(ChapterId, &'a Claim)>,
    pub retracted: BTreeMap<FactId, (ChapterId, Claim)>,
    /// The identities that become part of another.
    pub merged: BTreeSet<EntityId>,
    documents: BTreeMap<&'a DocumentKey, &'a str>,
    heads: BTreeMap<ChapterId, &'a ChapterHead>,
    slots: BTreeMap<ChapterId, &'a Slot>,
    names: BTreeMap<EntityId, &'a str>,
    deleted: BTreeSet<ChapterId>,
}

impl<'a> Pending<'a> {
    pub fn of(book: &'a Reader<'a>, changes: &'a [Change]) -> Result<Self> {
        let mut pending = Self {
            book,
            texts: BTreeMap::new(),
            added: Vec::new(),
            retracted: BTreeMap::new(),
            merged: BTreeSet::new(),
            documents: BTreeMap::new(),
            heads: BTreeMap::new(),
            slots: BTreeMap::new(),
            names: BTreeMap::new(),
            deleted: BTreeSet::new(),
        };
        let first_new = book.db.next_ids()?.fact;
        for change in changes {
            match change {
                Change::Document { key, text, .. } => pending.put(key, text),
                Change::Discard { key } => pending.put(key, ""),
                Change::Revision { chapter, head, .. } => _ = pending.heads.insert(*chapter, head),
                Change::Slot(slot) => _ = pending.slots.insert(slot.id, slot),
                Change::Unslot { chapter } => _ = pending.deleted.insert(*chapter),
                Change::Entity { id, name, .. } => _ = pending.names.insert(*id, name),
                Change::Unname { id } => _ = pending.merged.insert(*id),
                Change::Retract { fact } => pending.retract(*fact)?,
                Change::Fact { chapter, fact } => {
                    if fact.id < first_new {
                        pending.retract(fact.id)?;
                    }
                    pending.added.push((*chapter, &fact.claim));
                }
                _ => {}
            }
        }
        Ok(pending)
    }

    fn put(&mut self, key: &'a DocumentKey, text: &'a str) {
        match key {
            DocumentKey::Text(id) => self.texts.insert(*id, text),
            _ => self.documents.insert(key, text),
        };
    }

    fn retract(&mut self, id: FactId) -> Result<()> {
        if let Prior::Other(Change::Fact { chapter, fact }) =
            self.book.db.prior(&ChangeKey::Fact(id))?
        {
            self.retracted.insert(id, (chapter, fact.claim));
        }
        Ok(())
    }

    /// Where the chapter is before the changes, unless they open it.
    pub fn slot(&self, id: ChapterId) -> Result<Option<Slot>> {
        Ok(self.book.db.slot(id)?.or_else(|| self.slots.get(&id).copied().cloned()))
    }

    /// The entity's own name first.
    pub fn names(&self, id: EntityId) -> Result<Vec<String>> {
        let name = match self.names.get(&id) {
            Some(name) => (*name).to_owned(),
            None => self.book.db.name(id)?,
        };
        let mut names = self.book.db.names_of(id)?;
        names.retain(|other| *other != name);
        names.insert(0, name);
        Ok(names)
    }

    /// Whether the prose after `at` will have `words`.
    pub fn prose_has(&self, words: &str, at: Position) -> Result<bool> {
        if self.texts.values().any(|text| text.contains(words)) {
            return Ok(true);
        }
        let limit = u32::try_from(self.texts.len() + 1).unwrap_or(u32::MAX);
        let chapters = self.book.db.chapters_with(words, at, limit)?;
        Ok(chapters.iter().any(|id| !self.texts.contains_key(id)))
    }

    /// Empty if there will be no such text.
    pub fn text(&self, source: &SourceKey) -> Result<String> {
        let stored = || Ok(self.book.db.source_text(source, Position::END)?.unwrap_or_default());
        match source {
            _ if source.chapter().is_some_and(|id| self.deleted.contains(&id)) => Ok(String::new()),
            SourceKey::Document(key) => {
                self.documents.get(key).map_or_else(stored, |text| Ok((*text).to_owned()))
            }
            SourceKey::Summary(id) => Ok(match self.heads.get(id) {
                Some(head) => head.summary.clone(),
                None => self.book.db.find_chapter(*id)?.and_then(|chapter| chapter.head.summary),
            }
            .unwrap_or_default()),
            SourceKey::Character(id) | SourceKey::Term(id) => Ok(self.card_after(*id, &stored()?)),
            _ => stored(),
        }
    }

    /// `card` without the values that the changes take off it or replace.
    fn card_after(&self, id: EntityId, card: &str) -> String {
        let retracted =
            self.retracted.values().filter(|(_, claim)| claim.entities().any(|it| it == id));
        let gone = Vec::from_iter(retracted.map(|(_, claim)| (claim, claim.texts())));
        // The parts of one field share a line.
        let is_on = |line: &str, claim: &Claim, text: &String| {
            line == text || (matches!(claim, Claim::Detail { .. }) && line.contains(text))
        };
        let is_kept = |line: &&str| {
            !gone.iter().any(|(claim, texts)| texts.iter().any(|text| is_on(line, claim, text)))
        };
        let name = self.names.get(&id).copied().or(card.lines().next());
        Vec::from_iter(name.into_iter().chain(card.lines().skip(1).filter(is_kept))).join("\n")
    }
}
