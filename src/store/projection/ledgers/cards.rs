//! The `characters` table: one row for each fact on a card.

use rusqlite::params;

use super::{FOREVER, Ledger, Span};
use crate::store::projection::{Projection, Result};
use crate::story::{
    Attribute, Canon, Card, Claim, EntityId, EntityKind, FactId, List, PlacedFact, Position,
    Status, is_major_role,
};
use crate::text::name_key;

pub struct Cards;

impl Ledger for Cards {
    fn tables(&self) -> &'static [&'static str] {
        &["characters", "aliases"]
    }

    fn insert(&self, db: &Projection, id: FactId, claim: &Claim, at: Position) -> Result<()> {
        if let Claim::Gains { character, list: List::Aliases, entry, .. } = claim {
            db.add_alias(id, EntityKind::Character, *character, entry)?;
        }
        let is_loss = matches!(claim, Claim::Loses { .. });
        let takes = matches!(claim, Claim::Gains { unique: true, .. });
        let is_major = matches!(
            claim,
            Claim::Attribute { attribute: Attribute::Role, value, .. } if is_major_role(value)
        );
        let (list, entry) = match claim {
            Claim::Gains { list, entry, .. }
                if takes || matches!(list, List::Aliases | List::Excludes) =>
            {
                (Some(list.as_str()), Some(entry))
            }
            _ => (None, None),
        };
        let absent = is_absence(claim);
        db.run(
            "INSERT INTO characters VALUES (?, ?, 0, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                id,
                at,
                claim.character(),
                slot(claim),
                is_loss,
                takes,
                absent,
                is_major,
                list,
                entry
            ],
        )
    }

    fn refresh(&self, db: &Projection, claim: &Claim, at: Position) -> Result<()> {
        if let Claim::Gains { list: List::Aliases, .. } | Claim::Loses { list: List::Aliases, .. } =
            claim
        {
            db.outdate_name_cache()?;
        }
        // A loss only ends a gain, so it never needs reading unless the gain is in its chapter.
        db.run(
            "UPDATE characters AS this SET until = CASE
                 WHEN is_loss AND NOT EXISTS (
                     SELECT 1 FROM characters WHERE slot = ?2 AND subject = ?1
                     AND position = this.position AND NOT is_loss) THEN position
                 ELSE ifnull((SELECT min(position) FROM characters
                     WHERE slot = ?2 AND subject = ?1 AND position > this.position), ?4) END
             WHERE slot = ?2 AND subject = ?1 AND position <= ?3 AND position >= ifnull(
                 (SELECT max(position) FROM characters
                  WHERE slot = ?2 AND subject = ?1 AND position < ?3), ?3)",
            params![claim.character(), slot(claim), at, FOREVER],
        )
    }

    fn dependents(&self, db: &Projection, claim: &Claim, span: Span) -> Result<Vec<Position>> {
        // A viewpoint character may be "I" all through a chapter, and never be named.
        db.column(
            "SELECT position FROM characters WHERE subject = ?1 AND slot = ?2 AND position > ?3 AND position <= ?4
             UNION SELECT position FROM chapters WHERE position > ?3 AND position <= ?4 AND head ->> 'pov' = ?1",
            params![claim.character(), slot(claim), span.after, span.until],
        )
    }
}

/// Rows share a slot when the later one makes the earlier one irrelevant.
fn slot(claim: &Claim) -> String {
    match claim {
        Claim::Protagonist { .. } => "protagonist".to_owned(),
        Claim::Status { .. } => "status".to_owned(),
        Claim::Attribute { attribute, .. } => attribute.to_string(),
        Claim::Detail { field, part, .. } => {
            format!("detail {field}\n{}", part.as_deref().unwrap_or_default())
        }
        Claim::Gains { list, entry, .. } | Claim::Loses { list, entry, .. } => {
            format!("{list} {}", name_key(entry))
        }
        Claim::Relationship { other, dynamic, level, .. } => {
            format!("relationship {} {} {}", other.0, dynamic.is_some(), level.is_some())
        }
        _ => "appears".to_owned(),
    }
}

fn is_absence(claim: &Claim) -> bool {
    matches!(claim, Claim::Status { status, .. } if *status != Status::Active)
}

impl Projection {
    /// `None` if nothing is known of the character by then.
    pub fn card(&self, character: EntityId, at: Position) -> Result<Option<Card>> {
        // The character's own rows, and the gains by which others took their items.
        let mut facts = self.placed(
            select_facts!(
                "WITH held AS (SELECT fact, slot, position FROM characters INDEXED BY characters_current
                     WHERE subject = ?1 AND until > ?2 AND position <= ?2)
                 SELECT fact FROM held UNION ALL
                 SELECT other.fact FROM held CROSS JOIN characters AS other INDEXED BY characters_taking
                 WHERE other.takes AND other.slot = held.slot AND other.subject != ?1
                     AND other.position BETWEEN held.position AND ?2"
            ),
            params![character, at],
        )?;
        // An absence may have been restated, and dates from where it began.
        if facts.iter().any(|placed| is_absence(&placed.fact.claim)) {
            facts.extend(self.placed(
                select_facts!("SELECT fact FROM characters WHERE slot = 'status' AND subject = ? AND position <= ?"),
                params![character, at],
            )?);
        }
        Ok(Canon::fold(facts).cards.remove(&character))
    }

    /// A card with only the field of one slot, which costs far less than the whole.
    fn card_field(&self, character: EntityId, slot: &str, at: Position) -> Result<Card> {
        let facts = self.placed(
            select_facts!(
                "SELECT fact FROM characters WHERE slot = ?3 AND subject = ?1 AND until > ?2 AND position = (
                     SELECT max(position) FROM characters WHERE slot = ?3 AND subject = ?1 AND position <= ?2)"
            ),
            params![character, at, slot],
        )?;
        Ok(Canon::fold(facts).cards.remove(&character).unwrap_or_default())
    }

    pub fn status(&self, character: EntityId, at: Position) -> Result<Status> {
        Ok(self.card_field(character, "status", at)?.status)
    }

    /// The position of the chapter that declared the realm on a card, if it has one.
    pub fn realm_declared_at(&self, character: EntityId, at: Position) -> Result<Option<Position>> {
        let card = self.card_field(character, Attribute::Realm.as_str(), at)?;
        let Some((_, since)) = card.attributes.get(&Attribute::Realm) else { return Ok(None) };
        Ok(self.chapter(&since.chapter)?.map(|chapter| chapter.slot.position))
    }

    pub fn protagonist(&self, at: Position) -> Result<Option<EntityId>> {
        self.optional_value(
            "SELECT subject FROM characters WHERE slot = 'protagonist' AND position <= ?
             ORDER BY position DESC LIMIT 1",
            [at],
        )
    }

    /// Up to `limit` of those on file at `at`, the most recently declared first.
    pub fn cast(&self, at: Position, limit: u32) -> Result<Vec<EntityId>> {
        self.column(
            "SELECT DISTINCT subject FROM characters INDEXED BY characters_appearing
             WHERE slot = 'appears' AND position <= ?1 AND until > ?1 ORDER BY position DESC, subject LIMIT ?2",
            params![at, limit],
        )
    }

    /// Up to `limit` of those who died, vanished or left in the chapter that last set their status.
    pub fn absentees(&self, at: Position, limit: u32) -> Result<Vec<EntityId>> {
        self.column(
            "SELECT DISTINCT subject FROM characters INDEXED BY characters_absent
             WHERE absent AND position <= ?1 AND until > ?1 ORDER BY position DESC LIMIT ?2",
            params![at, limit],
        )
    }

    /// The position of the first chapter that says anything of the character.
    pub fn introduction(&self, character: EntityId) -> Result<Option<Position>> {
        self.value("SELECT min(position) FROM characters WHERE subject = ?", [character])
    }

    /// Whoever last gained the unique item, whether or not they still have it.
    pub fn last_taker(&self, item: &str, at: Position) -> Result<Vec<EntityId>> {
        self.column(
            "SELECT subject FROM characters INDEXED BY characters_taking WHERE takes AND slot = ?1
             AND position = (SELECT max(position) FROM characters INDEXED BY characters_taking
                             WHERE takes AND slot = ?1 AND position <= ?2)",
            params![format!("items {}", name_key(item)), at],
        )
    }

    /// Everyone who ever gained or lost the list entry that `claim` is about.
    pub(in crate::store::projection) fn holders(&self, claim: &Claim) -> Result<Vec<EntityId>> {
        self.column("SELECT DISTINCT subject FROM characters WHERE slot = ?", [slot(claim)])
    }

    /// The next chapter after `at` that sets the same field of the same card, or the end.
    pub fn next_setting(&self, claim: &Claim, at: Position) -> Result<Position> {
        self.value(
            "SELECT ifnull(min(position), ?) FROM characters WHERE slot = ? AND subject = ? AND position > ?",
            params![Position::END, slot(claim), claim.character(), at],
        )
    }

    /// Each time that somebody is in a chapter up to `at`, in story order.
    pub fn appearances(&self, at: Position) -> Result<Vec<(EntityId, Position)>> {
        self.tuples(
            "SELECT subject, position FROM characters INDEXED BY characters_appearing WHERE slot = 'appears' AND position <= ? ORDER BY position",
            [at])
    }

    pub fn appearances_of(&self, character: EntityId, at: Position) -> Result<Vec<Position>> {
        self.column(
            "SELECT position FROM characters WHERE slot = 'appears' AND subject = ? AND position <= ?",
            params![character, at],
        )
    }

    /// The latest `limit` of the facts that a card shows at `at`.
    pub fn standing_facts(
        &self,
        character: EntityId,
        at: Position,
        limit: u32,
    ) -> Result<Vec<PlacedFact>> {
        self.placed(
            select_facts!(
                "SELECT fact FROM characters INDEXED BY characters_current WHERE subject = ?1 AND until > ?2 AND position <= ?2
                 AND slot != 'appears' AND NOT is_loss ORDER BY position DESC LIMIT ?3"
            ),
            params![character, at, limit],
        )
    }

    /// Every fact that has changed a card up to `at`, whether or not it still holds.
    pub fn card_history(&self, character: EntityId, at: Position) -> Result<Vec<PlacedFact>> {
        self.placed(
            select_facts!("SELECT fact FROM characters WHERE subject = ? AND position <= ? AND slot != 'appears'"),
            params![character, at],
        )
    }

    /// The chapters that someone appears in or is the viewpoint of.
    pub fn positions_with(&self, character: EntityId) -> Result<Vec<Position>> {
        self.column(
            "SELECT position FROM characters WHERE slot = 'appears' AND subject = ?1
             UNION SELECT position FROM chapters WHERE head ->> 'pov' = ?1 ORDER BY 1",
            [character],
        )
    }

    /// Up to `limit` major characters who are not absent and last appeared in the story at or
    /// before `since`, the longest unseen first.
    pub fn unseen_majors(
        &self,
        at: Position,
        since: Position,
        limit: u32,
    ) -> Result<Vec<EntityId>> {
        self.column(
            "SELECT subject FROM (
                 SELECT subject, (SELECT max(position) FROM characters WHERE slot = 'appears'
                                  AND subject = role.subject AND position <= ?1) AS seen
                 FROM characters AS role INDEXED BY characters_major WHERE is_major AND until > ?1 AND position <= ?1) AS major
             WHERE seen BETWEEN 1 AND ?2 AND NOT EXISTS (
                 SELECT 1 FROM characters WHERE slot = 'status' AND subject = major.subject
                 AND position <= ?1 AND until > ?1 AND absent)
             ORDER BY seen, subject LIMIT ?3",
            params![at, since, limit],
        )
    }
}
