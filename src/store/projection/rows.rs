//! Filing a fact in its ledger, and keeping each row's `until` true.

use rusqlite::params;

use super::sql::{Json, json};
use super::{Projection, Result};
use crate::story::{
    Attribute, ChapterId, Claim, DebtKind, DebtTerms, EntityId, EntityKind, Fact, FactId, Layer,
    List, Outcome, Position, Status, TermKind, is_major_role,
};
use crate::text::name_key;

const FOREVER: Position = Position(i64::MAX);
pub(super) const NO_OWNER: EntityId = EntityId(0);

impl Projection {
    pub(super) fn add_fact(&self, chapter: ChapterId, fact: &Fact) -> Result<()> {
        let (id, claim) = (fact.id, &fact.claim);
        let at: Position = self.value("SELECT position FROM chapters WHERE id = ?", [chapter])?;
        self.run("INSERT INTO facts VALUES (?, ?, ?)", params![id, chapter, Json(fact)])?;
        self.run("UPDATE book SET last_fact = ?1 WHERE last_fact < ?1", [id])?;
        match claim {
            Claim::Planted { debt, .. } | Claim::Hinted { debt } | Claim::Closed { debt, .. } => {
                let (event, terms) = match claim {
                    Claim::Planted { terms, .. } => ("planted", terms),
                    Claim::Hinted { .. } => ("hinted", &DebtTerms::default()),
                    _ => ("closed", &DebtTerms::default()),
                };
                let (is_suspense, layer) =
                    (terms.kind == Some(DebtKind::Suspense), terms.layer.map(Layer::as_str));
                let is_paid = matches!(claim, Claim::Closed { outcome: Outcome::Paid, .. });
                self.run(
                    "INSERT INTO foreshadowing VALUES (?, ?, 0, ?, ?, ?, ?, ?, ?, ?, 0)",
                    params![
                        id,
                        at,
                        debt,
                        event,
                        terms.planned_payoff,
                        is_suspense,
                        layer,
                        terms.reader_aware,
                        is_paid
                    ],
                )
            }
            Claim::Secret { secret, hidden, tells, reveal_at } => {
                if *hidden == Some(true) {
                    self.run(
                        "INSERT OR REPLACE INTO once_hidden SELECT id, name, ?, ? FROM entities WHERE id = ?",
                        params![Json(tells), reveal_at, secret],
                    )?;
                }
                self.run(
                    "INSERT INTO secrets VALUES (?, ?, ?, ?, ?, ?)",
                    params![id, at, secret, *hidden == Some(true), Json(tells), reveal_at],
                )
            }
            Claim::Knowledge { who, secret, mode, .. } => self.run(
                "INSERT INTO knowledge VALUES (?, ?, ?, ?, ?)",
                params![id, at, who, secret, mode.leaves_knowing()],
            ),
            Claim::Event { day, flashback, .. } => self
                .run("INSERT INTO timeline VALUES (?, ?, ?, ?)", params![id, at, day, flashback]),
            Claim::Term { term, aliases, category, .. } => {
                aliases
                    .iter()
                    .try_for_each(|alias| self.add_alias(id, EntityKind::Term, *term, alias))?;
                self.run(
                    "INSERT INTO terms VALUES (?, ?, ?, ?)",
                    params![id, at, term, *category == Some(TermKind::Place)],
                )
            }
            Claim::PowerSystem { .. } => {
                self.run("INSERT INTO world VALUES (?, ?, 'power_system', '', '')", params![id, at])
            }
            Claim::World { list, entry } => self.run(
                "INSERT INTO world VALUES (?, ?, ?, ?, ?)",
                params![id, at, list.as_str(), name_key(entry), entry],
            ),
            Claim::Quantity { owner, name, change, balance } => self.run(
                "INSERT INTO quantities VALUES (?, ?, 0, ?, ?, ?, ifnull(?, 0))",
                params![
                    id,
                    at,
                    owner.unwrap_or(NO_OWNER),
                    name_key(name),
                    balance.is_some(),
                    change
                ],
            ),
            _ => self.add_to_card(id, claim, at),
        }?;
        self.mark_subjects_of(chapter, claim)?;
        self.relink(claim, at)
    }

    fn add_to_card(&self, id: FactId, claim: &Claim, at: Position) -> Result<()> {
        if let Claim::Gains { character, list: List::Aliases, entry, .. } = claim {
            self.add_alias(id, EntityKind::Character, *character, entry)?;
        }
        let is_loss = matches!(claim, Claim::Loses { .. });
        let takes = matches!(claim, Claim::Gains { unique: true, .. });
        let absent = matches!(claim, Claim::Status { status, .. } if *status != Status::Active);
        let is_major = matches!(claim, Claim::Attribute { attribute: Attribute::Role, value, .. } if is_major_role(value));
        let (list, entry) = match claim {
            Claim::Gains { list, entry, .. }
                if takes || matches!(list, List::Aliases | List::Excludes) =>
            {
                Some((list.as_str(), entry))
            }
            _ => None,
        }
        .unzip();
        self.run(
            "INSERT INTO characters VALUES (?, ?, 0, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                id,
                at,
                claim.character(),
                card_slot(claim),
                is_loss,
                takes,
                absent,
                is_major,
                list,
                entry
            ],
        )
    }

    pub(super) fn remove_fact(&self, id: FactId) -> Result<()> {
        let found: Option<(Fact, Position, ChapterId)> = self.optional(
            "SELECT body, position, chapter FROM facts JOIN chapters ON chapters.id = chapter WHERE facts.id = ?",
            [id],
            |row| Ok((json(row, 0)?, row.get(1)?, row.get(2)?)),
        )?;
        let Some((fact, at, chapter)) = found else { return Ok(()) };
        self.run("DELETE FROM facts WHERE id = ?", [id])?;
        let ledgers = [
            "aliases",
            "characters",
            "foreshadowing",
            "secrets",
            "knowledge",
            "timeline",
            "terms",
            "world",
            "quantities",
        ];
        for ledger in ledgers {
            self.run(&format!("DELETE FROM {ledger} WHERE fact = ?"), [id])?;
        }
        self.mark_subjects_of(chapter, &fact.claim)?;
        self.relink(&fact.claim, at)
    }

    fn add_alias(
        &self,
        fact: FactId,
        kind: EntityKind,
        entity: EntityId,
        alias: &str,
    ) -> Result<()> {
        self.run(
            "INSERT OR IGNORE INTO aliases VALUES (?, ?, ?, ?, ?)",
            params![fact, name_key(alias), kind.as_str(), entity, alias],
        )
    }

    /// Recomputes `until` for the rows that a claim added or removed at `at` can affect.
    fn relink(&self, claim: &Claim, at: Position) -> Result<()> {
        if let Claim::Gains { list: List::Aliases, .. } | Claim::Loses { list: List::Aliases, .. } =
            claim
        {
            self.outdate_name_cache()?;
        }
        if let Some(character) = claim.character() {
            // A loss only ends a gain, so it never needs reading unless the gain is in its chapter.
            self.run(
                "UPDATE characters AS this SET until = CASE
                     WHEN is_loss AND NOT EXISTS (
                         SELECT 1 FROM characters WHERE slot = ?2 AND subject = ?1
                         AND position = this.position AND NOT is_loss) THEN position
                     ELSE ifnull((SELECT min(position) FROM characters
                         WHERE slot = ?2 AND subject = ?1 AND position > this.position), ?4) END
                 WHERE slot = ?2 AND subject = ?1 AND position <= ?3 AND position >= ifnull(
                     (SELECT max(position) FROM characters
                      WHERE slot = ?2 AND subject = ?1 AND position < ?3), ?3)",
                params![character, card_slot(claim), at, FOREVER],
            )
        } else if let Some(debt) = claim.debt() {
            self.run(
                "UPDATE foreshadowing SET until = ifnull(
                     (SELECT min(position) FROM foreshadowing WHERE debt = ?1 AND event = 'closed'), ?2),
                 opens = fact IS (SELECT fact FROM foreshadowing INDEXED BY foreshadowing_by_debt
                     WHERE debt = ?1 AND event = 'planted' ORDER BY position, fact LIMIT 1)
                 WHERE debt = ?1",
                params![debt, FOREVER],
            )
        } else if let Claim::Quantity { owner, name, balance, .. } = claim {
            let (owner, slot) = (owner.unwrap_or(NO_OWNER), name_key(name));
            // Only a balance ends earlier rows: those back to the balance before it.
            self.run(
                "UPDATE quantities AS this SET until = ifnull(
                     (SELECT min(position) FROM quantities INDEXED BY quantities_balances
                      WHERE subject = ?1 AND slot = ?2 AND is_balance AND position > this.position), ?4)
                 WHERE subject = ?1 AND slot = ?2 AND position <= ?3 AND position >= iif(?5, ifnull(
                     (SELECT max(position) FROM quantities INDEXED BY quantities_balances
                      WHERE subject = ?1 AND slot = ?2 AND is_balance AND position < ?3), 0), ?3)",
                params![owner, slot, at, FOREVER, balance.is_some()],
            )
        } else {
            Ok(())
        }
    }
}

/// Rows share a slot when the later one makes the earlier one irrelevant.
pub(super) fn card_slot(claim: &Claim) -> String {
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
            format!("bond {} {} {}", other.0, dynamic.is_some(), level.is_some())
        }
        _ => "appears".to_owned(),
    }
}
