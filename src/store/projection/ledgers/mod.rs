//! Storing facts, and selecting those that matter at a position. `story::Canon` folds them.
//!
//! Every fact is a row of `facts`. A kind that must be looked up quickly also has a ledger: an
//! indexed table, with a file here that writes and reads it. Any other kind needs nothing here, and
//! is read with [`Projection::facts_of_kind`].

/// The facts, with their chapters, whose ids a query selects as `fact`.
macro_rules! select_facts {
    ($ids:literal) => {
        concat!(
            "SELECT facts.body, chapters.number, chapters.label, chapters.position FROM (",
            $ids,
            ") AS chosen CROSS JOIN facts ON facts.id = chosen.fact
             CROSS JOIN chapters ON chapters.id = facts.chapter"
        )
    };
}

mod cards;
mod debts;
mod quantities;
mod secrets;
mod terms;
mod timeline;
mod world;

use rusqlite::{Params, params};

use super::sql::{Json, chapter_name, json};
use super::{Projection, Result};
use crate::story::{ChapterId, Claim, EntityId, Fact, FactId, PlacedFact, Position};

/// The `until` of a row that no later chapter supersedes.
const FOREVER: Position = Position(i64::MAX);

/// The chapters after one position, up to and including another.
struct Span {
    after: Position,
    until: Position,
}

trait Ledger {
    /// The tables that `insert` writes to. Each has a `fact` column.
    fn tables(&self) -> &'static [&'static str] {
        &[]
    }

    fn insert(&self, _db: &Projection, _id: FactId, _claim: &Claim, _at: Position) -> Result<()> {
        Ok(())
    }

    /// Brings other rows up to date, such as their `until`, after `claim` was added or removed.
    fn refresh(&self, _db: &Projection, _claim: &Claim, _at: Position) -> Result<()> {
        Ok(())
    }

    /// The chapters in the span whose facts are checked against the claim.
    fn dependents(&self, _: &Projection, _: &Claim, _: Span) -> Result<Vec<Position>> {
        Ok(Vec::new())
    }
}

struct NoLedger;

impl Ledger for NoLedger {}

fn ledger_of(claim: &Claim) -> &'static dyn Ledger {
    match claim {
        _ if claim.character().is_some() => &cards::Cards,
        _ if claim.debt().is_some() => &debts::Debts,
        _ if claim.secret().is_some() => &secrets::Secrets,
        Claim::Quantity { .. } => &quantities::Quantities,
        Claim::Term { .. } => &terms::Terms,
        Claim::Event { .. } => &timeline::Timeline,
        Claim::World { .. } => &world::WorldLists,
        Claim::PowerSystem { .. } => &world::PowerSystem,
        _ => &NoLedger,
    }
}

/// The bounds for `BETWEEN` that select one entity, or all.
fn id_range(only: Option<EntityId>) -> (EntityId, EntityId) {
    only.map_or((EntityId(0), EntityId(u32::MAX)), |id| (id, id))
}

impl Projection {
    pub(super) fn add_fact(&self, chapter: ChapterId, fact: &Fact) -> Result<()> {
        let Fact { id, claim, .. } = fact;
        let ledger = ledger_of(claim);
        let at: Position = self.value("SELECT position FROM chapters WHERE id = ?", [chapter])?;
        let kind = ledger.tables().is_empty().then(|| claim.kind_name());
        let due = claim.clone().due_mut().copied();
        self.run(
            "INSERT INTO facts VALUES (?, ?, ?, ?, ?)",
            params![id, chapter, kind, due, Json(fact)],
        )?;
        self.run("UPDATE book SET last_fact = ?1 WHERE last_fact < ?1", [id])?;
        ledger.insert(self, *id, claim, at)?;
        self.mark_subjects_of(chapter, claim)?;
        ledger.refresh(self, claim, at)
    }

    pub(super) fn remove_fact(&self, id: FactId) -> Result<()> {
        let found: Option<(Fact, Position, ChapterId)> = self.optional(
            "SELECT body, position, chapter FROM facts JOIN chapters ON chapters.id = chapter WHERE facts.id = ?",
            [id],
            |row| Ok((json(row, 0)?, row.get(1)?, row.get(2)?)),
        )?;
        let Some((Fact { claim, .. }, at, chapter)) = found else { return Ok(()) };
        let ledger = ledger_of(&claim);
        self.run("DELETE FROM facts WHERE id = ?", [id])?;
        for table in ledger.tables() {
            self.run(&format!("DELETE FROM {table} WHERE fact = ?"), [id])?;
        }
        self.mark_subjects_of(chapter, &claim)?;
        ledger.refresh(self, &claim, at)
    }

    /// The chapters after `at`, up to `until`, whose facts are checked against `claim`.
    pub fn chapters_depending_on(
        &self,
        claim: &Claim,
        at: Position,
        until: Position,
    ) -> Result<Vec<Position>> {
        ledger_of(claim).dependents(self, claim, Span { after: at, until })
    }

    fn placed(&self, sql: &str, params: impl Params) -> Result<Vec<PlacedFact>> {
        self.rows(sql, params, |row| {
            Ok(PlacedFact {
                fact: json(row, 0)?,
                chapter: chapter_name(row, 1)?,
                position: row.get(3)?,
            })
        })
    }

    /// Every fact up to `at` of a kind that has no table of its own.
    pub fn facts_of_kind(&self, kind: &str, at: Position) -> Result<Vec<PlacedFact>> {
        self.placed(
            "SELECT body, number, label, position FROM facts CROSS JOIN chapters ON chapters.id = chapter
             WHERE kind = ? AND position <= ?",
            params![kind, at],
        )
    }

    pub fn facts_of(&self, chapter: ChapterId) -> Result<Vec<Fact>> {
        self.bodies("SELECT body FROM facts WHERE chapter = ? ORDER BY id", [chapter])
    }

    /// Every fact of the book with its chapter, in story order.
    pub fn all_facts(&self) -> Result<Vec<(ChapterId, Fact)>> {
        self.rows(
            "SELECT chapter, body FROM chapters CROSS JOIN facts ON chapter = chapters.id ORDER BY position, facts.id",
            [],
            |row| Ok((row.get(0)?, json(row, 1)?)),
        )
    }

    /// The facts that have exactly these `words` anywhere, with their chapters, in story order.
    pub fn facts_with(&self, words: &str) -> Result<Vec<(ChapterId, Fact)>> {
        self.rows(
            "SELECT chapter, body FROM facts CROSS JOIN chapters ON chapter = chapters.id
             WHERE instr(body, substr(json_quote(?1), 2, length(json_quote(?1)) - 2)) ORDER BY position, facts.id",
            [words],
            |row| Ok((row.get(0)?, json(row, 1)?)),
        )
    }

    /// The facts that plan something for chapter `first` or later.
    pub fn dated_facts(&self, first: u32) -> Result<Vec<(ChapterId, Fact)>> {
        let sql = "SELECT chapter, body FROM facts WHERE due >= ? ORDER BY id";
        self.rows(sql, [first], |row| Ok((row.get(0)?, json(row, 1)?)))
    }

    pub fn chapter_of(&self, fact: FactId) -> Result<Option<ChapterId>> {
        self.optional_value("SELECT chapter FROM facts WHERE id = ?", [fact])
    }
}
