//! The texts that a search looks through, and which of them changed.

use rusqlite::params;

use super::sql::Json;
use super::{Projection, Result};
use crate::story::Fact;
use crate::story::{
    Attribute, Canon, Card, Change, ChapterId, Claim, DocumentKey, EntityId, EntityKind, List,
    Memory, Position, Source, SourceKey,
};
use crate::text::Digest;

/// An estimate, which only decides when the search index is stored.
const USUAL_CARD_BYTES: usize = 300;

impl Projection {
    /// The sources that were added, changed, moved or removed after record `seq`.
    pub fn sources_changed_since(&self, seq: u64) -> Result<Vec<SourceKey>> {
        self.bodies("SELECT key FROM sources WHERE seq > ?", [seq.cast_signed()])
    }

    /// The characters and terms whose cards may differ between two points of the story.
    pub fn cards_changed_between(&self, from: Position, to: Position) -> Result<Vec<SourceKey>> {
        // A card also changes when somebody else takes an item that is on it.
        let people = self.column(
            "SELECT id FROM entities WHERE kind = 'character' AND (
                 EXISTS (SELECT 1 FROM characters INDEXED BY characters_changing
                         WHERE subject = id AND slot != 'appears' AND position > ?1 AND position <= ?2)
                 OR (SELECT min(position) FROM characters WHERE slot = 'appears' AND subject = id) BETWEEN ?1 + 1 AND ?2)
             UNION SELECT subject FROM characters AS held INDEXED BY characters_holding
             WHERE slot GLOB 'items *' AND NOT is_loss AND until > ?1 AND position <= ?1 AND EXISTS (
                 SELECT 1 FROM characters INDEXED BY characters_taking
                 WHERE takes AND slot = held.slot AND position > ?1 AND position <= ?2)",
            [from, to],
        )?;
        let terms = "SELECT DISTINCT term FROM terms WHERE position > ? AND position <= ?";
        let terms = self.column(terms, [from, to])?.into_iter().map(SourceKey::Term);
        Ok(people.into_iter().map(SourceKey::Character).chain(terms).collect())
    }

    /// `None` if there is nothing to search. Cards are taken as of `cards_at`.
    pub fn source(&self, key: &SourceKey, cards_at: Position) -> Result<Option<Source>> {
        let measured = match key {
            SourceKey::Document(document) => self.optional(
                "SELECT digest, octet_length(text) FROM documents CROSS JOIN texts USING (digest)
                 WHERE key = ? AND origin != 'template'",
                [Json(document)],
                |row| Ok((row.get(0)?, row.get::<_, u32>(1)? as usize)),
            )?,
            // A past card has to be folded, which may never be needed. The hash of the entry that
            // last changed it, with the position, identifies its text as well as a digest does.
            SourceKey::Character(id) if cards_at != Position::END => self.optional(
                "SELECT (SELECT hash FROM entries WHERE seq >= sources.seq ORDER BY seq LIMIT 1) || ?3 FROM sources
                 WHERE key = ?1 AND EXISTS (SELECT 1 FROM characters INDEXED BY characters_current
                                            WHERE subject = ?2 AND until > ?3 AND position <= ?3)",
                params![Json(key), id, cards_at],
                |row| Ok((row.get(0)?, USUAL_CARD_BYTES)),
            )?,
            _ => self.source_text(key, cards_at)?.map(|text| (Digest::of(&text), text.len())),
        };
        let Some((digest, bytes)) = measured.filter(|(_, bytes)| *bytes > 0) else {
            return Ok(None);
        };
        let position = match (key, key.chapter()) {
            (_, Some(id)) => self.value("SELECT max(position) FROM chapters WHERE id = ?", [id])?,
            (SourceKey::Debt(id), _) => {
                self.value("SELECT min(position) FROM foreshadowing WHERE debt = ?", [id])?
            }
            (SourceKey::Secret(id), _) => self.value(
                "SELECT min(position) FROM (SELECT position FROM secrets WHERE secret = ?1
                 UNION ALL SELECT position FROM knowledge WHERE secret = ?1 AND knows IS NOT NULL)",
                [id],
            )?,
            _ => Some(Position::CANON),
        };
        Ok(position.map(|position| Source { key: key.clone(), position, digest, bytes }))
    }

    /// A source that is not a document has one line for each of its values.
    pub fn source_text(&self, key: &SourceKey, cards_at: Position) -> Result<Option<String>> {
        let parts: Vec<String> = match key {
            SourceKey::Document(document) => return self.text(document),
            SourceKey::Summary(id) => {
                let head = self.find_chapter(*id)?.map(|chapter| chapter.head).unwrap_or_default();
                head.title.into_iter().chain(head.summary).collect()
            }
            SourceKey::Record(id) => {
                let mut facts: Vec<Fact> = self.bodies(
                    "SELECT body FROM facts WHERE id IN (
                         SELECT id FROM facts INDEXED BY facts_by_kind WHERE kind = 'power_system' AND chapter = ?1
                         UNION ALL SELECT fact FROM chapters CROSS JOIN timeline USING (position) WHERE id = ?1
                         UNION ALL SELECT fact FROM chapters CROSS JOIN world USING (position) WHERE id = ?1)
                     AND +chapter = ?1 ORDER BY id",
                    [id],
                )?;
                let texts = facts.iter_mut().flat_map(|fact| fact.claim.texts_mut());
                texts.map(std::mem::take).collect()
            }
            SourceKey::Character(id) => {
                let text = match self.stored_card_text(*id, cards_at)? {
                    Some(text) => text,
                    None => self.card_text(*id, cards_at)?,
                };
                return Ok((!text.is_empty()).then_some(text));
            }
            SourceKey::Term(id) => {
                let facts = self.term_facts(Some(*id), cards_at)?;
                let Some(term) = Canon::fold(facts).terms.remove(id) else { return Ok(None) };
                let aliases = term.aliases.as_slice().iter().cloned();
                std::iter::once(self.name(*id)?).chain(aliases).chain(term.note).collect()
            }
            SourceKey::Debt(id) | SourceKey::Secret(id) => {
                self.column("SELECT name FROM entities WHERE id = ?", [id])?
            }
            SourceKey::Memory(id) => (self
                .bodies("SELECT body FROM memories WHERE id = ?", [id])?)
            .into_iter()
            .flat_map(|Memory { title, content, tags, .. }| [vec![title, content], tags].concat())
            .collect(),
        };
        Ok((!parts.is_empty()).then(|| parts.join("\n")))
    }

    /// Empty if the person has no card.
    fn card_text(&self, id: EntityId, at: Position) -> Result<String> {
        let Some(card) = self.card(id, at)? else { return Ok(String::new()) };
        // This runs during a replay, which a missing name must not stop.
        let name = self.optional_value("SELECT name FROM entities WHERE id = ?", [id])?;
        Ok(Vec::from_iter(name.into_iter().chain(values(&card))).join("\n"))
    }

    fn stored_card_text(&self, id: EntityId, at: Position) -> Result<Option<String>> {
        let sql = "SELECT text FROM card_texts WHERE character = ? AND text IS NOT NULL";
        if at == Position::END { self.optional_value(sql, [id]) } else { Ok(None) }
    }

    pub(super) fn store_card_texts(&self) -> Result<()> {
        for id in self.column("SELECT character FROM card_texts WHERE text IS NULL", [])? {
            let text = self.card_text(id, Position::END)?;
            self.run("UPDATE card_texts SET text = ? WHERE character = ?", params![text, id])?;
        }
        Ok(())
    }

    /// Facts are marked separately, when they are added and removed.
    pub(super) fn mark_sources_of(&self, change: &Change) -> Result<()> {
        match change {
            Change::Document { key, .. } | Change::Discard { key } => {
                self.mark_changed(&SourceKey::Document(key.clone()))
            }
            Change::Revision { chapter, .. } => self.mark_changed(&SourceKey::Summary(*chapter)),
            Change::Unslot { chapter } => self.mark_chapter(*chapter),
            Change::Entity { id, kind, .. } => self.mark_changed(&match kind {
                EntityKind::Character => SourceKey::Character(*id),
                EntityKind::Term => SourceKey::Term(*id),
                EntityKind::Debt => SourceKey::Debt(*id),
                EntityKind::Secret => SourceKey::Secret(*id),
            }),
            Change::Unname { id } => self.run("DELETE FROM card_texts WHERE character = ?", [id]),
            Change::Memory(Memory { id, .. }) | Change::Forget { memory: id } => {
                self.mark_changed(&SourceKey::Memory(*id))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn mark_chapter(&self, id: ChapterId) -> Result<()> {
        self.mark_changed(&SourceKey::Document(DocumentKey::Text(id)))?;
        self.mark_changed(&SourceKey::Document(DocumentKey::Outline(id)))?;
        self.mark_changed(&SourceKey::Summary(id))
    }

    pub(super) fn mark_subjects_of(&self, chapter: ChapterId, claim: &Claim) -> Result<()> {
        if is_in_chapter_record(claim) {
            return self.mark_changed(&SourceKey::Record(chapter));
        }
        let mut people: Vec<EntityId> = claim.character().into_iter().collect();
        if matches!(claim, Claim::Gains { unique: true, .. }) {
            people.extend(self.holders(claim)?);
        }
        let term = if let Claim::Term { term, .. } = claim { Some(*term) } else { None };
        (people.into_iter().map(SourceKey::Character))
            .chain(term.map(SourceKey::Term))
            .chain(claim.debt().map(SourceKey::Debt))
            .chain(claim.secret().map(SourceKey::Secret))
            .try_for_each(|key| self.mark_changed(&key))
    }

    fn mark_changed(&self, key: &SourceKey) -> Result<()> {
        if key.kind().is_none() {
            return Ok(());
        }
        if let SourceKey::Character(id) = key {
            self.run(
                "INSERT INTO card_texts VALUES (?, NULL) ON CONFLICT DO UPDATE SET text = NULL WHERE text IS NOT NULL",
                [id],
            )?;
        }
        self.run(
            "INSERT INTO sources VALUES (?, ifnull((SELECT max(seq) FROM entries), 0) + 1)
             ON CONFLICT DO UPDATE SET seq = excluded.seq WHERE seq != excluded.seq",
            params![Json(key)],
        )
    }
}

/// Whether a search finds the claim under its chapter, since it is on nobody's card.
fn is_in_chapter_record(claim: &Claim) -> bool {
    matches!(claim, Claim::Event { .. } | Claim::World { .. } | Claim::PowerSystem { .. })
}

fn values(card: &Card) -> impl Iterator<Item = String> {
    let lists = [List::Aliases, List::Items, List::Abilities, List::Mistaken];
    let described = card.attributes.iter().filter(|(field, _)| **field != Attribute::Gender);
    (lists.into_iter().flat_map(|list| card.list(list).iter().cloned()))
        .chain(described.map(|(_, (value, _))| value.clone()))
        .chain(card.details.values().map(ToString::to_string))
}
