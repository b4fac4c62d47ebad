//! The author's own corrections of the facts on file.
//!
//! A correction changes no prose, so it makes no new revision, and no finding blocks it.

mod cards;
mod debts;
mod secrets;

pub use cards::{CardEdit, correct_card};
pub use debts::{DebtEdit, DebtNote, correct_debt};
pub use secrets::{SecretEdit, correct_secret};

use crate::book::{Code, Error, Reader, Result, Writer, locked, some_of};
use crate::features::declare::Names;
use crate::features::impact;
use crate::msg;
use crate::store::accounts::Role;
use crate::story::{
    Change, ChapterName, Claim, EntityId, EntityKind, Fact, FactId, Operation, PlacedFact,
    Position, Slot,
};

/// The changes of one correction, as they are worked out.
struct Correction<'b> {
    book: &'b Reader<'b>,
    names: Names<'b>,
    next_id: FactId,
    /// Goes with each new fact.
    reason: Option<String>,
    changes: Vec<Change>,
}

impl<'b> Correction<'b> {
    /// The identity called `name`, which is made if it is new.
    fn identity(&mut self, kind: EntityKind, name: &str) -> Result<EntityId> {
        let id = self.names.resolve(kind, name, "name")?;
        id.ok_or_else(|| Error::arguments(std::mem::take(&mut self.names.problems)))
    }

    /// Making something must not change its namesake, and changing it must not make it again after a rename.
    fn check_newness(&self, id: EntityId, is_new: bool, has_facts: bool) -> Result<()> {
        match (is_new, has_facts) {
            (true, true) => {
                Err(Code::Conflict
                    .with_message(msg!("correction-exists", name = self.names.name(id)?)))
            }
            (false, false) => Err(fact_gone()),
            _ => Ok(()),
        }
    }

    /// The place of the chapter that the author named.
    fn position(&self, name: Option<&ChapterName>) -> Result<Option<Position>> {
        name.map(|name| Ok(self.book.committed(name)?.slot.position)).transpose()
    }

    /// The place of the last committed chapter.
    fn present(&self) -> Result<Position> {
        let last = self.book.db.written_back_from(Position::END, 1)?.pop();
        Ok(last.map_or(Position::CANON, |last| last.slot.position))
    }

    /// Only the owner may correct a published chapter, as only the owner may unlock it.
    fn slot(&self, at: Position) -> Result<Slot> {
        let chapter = self.book.db.chapter_at(at)?.ok_or_else(fact_gone)?;
        match chapter.locked && self.book.caller.role() < Role::Owner {
            true => Err(locked(vec![&chapter.slot.name])),
            false => Ok(chapter.slot),
        }
    }

    fn add(&mut self, at: Position, claim: Claim) -> Result<()> {
        let (id, reason) = (self.next_id.take(), self.reason.clone());
        let fact = Fact { id, claim, evidence: None, reason, early: false };
        self.changes.push(Change::Fact { chapter: self.slot(at)?.id, fact });
        Ok(())
    }

    /// Keeps the fact's place and evidence.
    fn amend(&mut self, old: &PlacedFact, claim: Claim) -> Result<()> {
        if claim != old.fact.claim {
            let fact = Fact { claim, ..old.fact.clone() };
            self.changes.push(Change::Fact { chapter: self.slot(old.position)?.id, fact });
        }
        Ok(())
    }

    fn retract<'f>(&mut self, facts: impl IntoIterator<Item = &'f PlacedFact>) -> Result<()> {
        for placed in facts {
            self.slot(placed.position)?;
            self.changes.push(Change::Retract { fact: placed.fact.id });
        }
        Ok(())
    }

    /// Puts the person on file at `at`, if they are not by then.
    fn introduce(&mut self, character: EntityId, at: Position) -> Result<()> {
        match self.book.db.is_on_file(character, at)? {
            true => Ok(()),
            false => self.add(at, Claim::Appears { character, in_prose: false }),
        }
    }
}

fn fact_gone() -> Error {
    Code::NotFound.with_message(msg!("correction-stale"))
}

fn in_story_order(mut facts: Vec<PlacedFact>) -> Vec<PlacedFact> {
    facts.sort_by_key(|placed| (placed.position, placed.fact.order()));
    facts
}

/// Works a correction out with `plan`, and appends it. `plan` returns what the log is to call it.
fn apply(
    book: &mut Writer,
    reason: Option<&str>,
    plan: impl FnOnce(&mut Correction<'_>) -> Result<String>,
) -> Result<()> {
    book.require(Role::Writer)?;
    book.sync_all_files()?;
    book.pin_hidden_secrets()?;
    let mut correction = Correction {
        book,
        names: Names::new(book.db, book.meta.language, Position::END)?,
        next_id: book.db.next_ids()?.fact,
        reason: reason.map(str::to_owned),
        changes: Vec::new(),
    };
    let detail = plan(&mut correction)?;
    let Correction { names, changes: of_facts, .. } = correction;
    if !names.problems.is_empty() {
        return Err(Error::arguments(names.problems));
    }
    book.notify_all(names.notices);
    let created = names.created.into_iter();
    let created = created.map(|(id, (kind, name))| Change::Entity { id, kind, name });
    let mut changes = Vec::from_iter(created.chain(of_facts));
    let mut impact = impact::analyze(book, &changes, None)?.with_outdated(book, &changes)?;
    changes.append(&mut impact.changes);
    let mut chapters = Vec::from_iter(impact.findings.iter().map(|finding| &finding.chapter));
    chapters.dedup();
    if !chapters.is_empty() {
        book.notify(msg!("correction-contradicted", chapters = some_of(chapters)));
    }
    if !impact.outdated.is_empty() {
        book.notify(msg!("todo-outdated", count = impact.outdated.len()));
    }
    match detail.is_empty() {
        true => book.record(Operation::Correct, None, changes),
        false => book.decide(Operation::Correct, &detail, changes),
    }
}

/// Takes one fact out of the book. One that is gone already is no error, so a form may be sent twice.
pub fn retract(book: &mut Writer, id: FactId) -> Result<()> {
    apply(book, None, |correction| {
        let book = correction.book;
        let Some(chapter) = book.db.chapter_of(id)? else { return Ok(String::new()) };
        let Slot { name, position, .. } = book.db.chapter_by_id(chapter)?.slot;
        let fact = book.db.facts_of(chapter)?.into_iter().find(|fact| fact.id == id);
        let redactor = book.redactor()?;
        let is_shown = |fact: &Fact| !fact.claim.secret().is_some_and(|it| redactor.hides(it));
        let fact = fact.filter(is_shown).ok_or_else(fact_gone)?;
        let about = fact.claim.character().or(fact.claim.debt());
        let detail = about.map(|id| book.db.name(id)).transpose()?.unwrap_or_default();
        correction.retract([&PlacedFact { chapter: name, position, fact }])?;
        Ok(detail)
    })
}
