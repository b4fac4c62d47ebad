//! Taking the whole book back to an earlier record.

use super::Plan;
use super::losses::losses;
use super::restore::{changes_towards, state_after};
use crate::book::{Code, Reader, Result, some_of};
use crate::features::history::{self, unknown_record};
use crate::msg;
use crate::store::accounts::Role;
use crate::store::projection::Logged;
use crate::story::Operation;

pub fn plan_undo(book: &Reader, to: Option<u64>) -> Result<Plan> {
    let (record, undone) = steps_back(book, to)?;
    let is_anothers =
        |entry: &&Logged| entry.by != book.caller.token() || entry.operation == Operation::HandEdit;
    if book.caller.role() < Role::Owner
        && let Some(entry) = undone.iter().find(is_anothers)
    {
        let entry = history::describe_entry(book, entry)?;
        return Err(Code::Forbidden.with_message(msg!("undo-needs-owner", entry = entry)));
    }
    let changes = changes_towards(book, state_after(book, record)?)?;
    let entries =
        undone.iter().map(|entry| history::describe_entry(book, entry)).collect::<Result<_>>()?;
    let mut effects = vec![msg!("effect-undo", record = record, entries = some_of(entries))];
    effects.extend(losses(book, &changes)?);
    Ok(Plan { restores: Some(record), ..Plan::new(Operation::Undo, "", changes, effects) })
}

pub fn can_undo(book: &Reader) -> Result<bool> {
    match steps_back(book, None) {
        Err(error) if error.code == Code::NotFound => Ok(false),
        steps => steps.map(|_| true),
    }
}

/// The record to go back to, and the entries still in force after it.
fn steps_back(book: &Reader, to: Option<u64>) -> Result<(u64, Vec<Logged>)> {
    let latest = |record| -> Result<_> { Ok(book.db.log(record, 1)?.pop()) };
    if let Some(record) = to
        && latest(record)?.is_none_or(|entry| entry.record != record)
    {
        return Err(unknown_record(record));
    }
    let mut next = latest(u64::MAX)?;
    let mut undone: Vec<Logged> = Vec::new();
    while let Some(entry) = next {
        let is_far_enough = match to {
            Some(to) => entry.record <= to,
            None => undone.last().is_some_and(|last| last.operation.changes_content()),
        };
        if is_far_enough {
            return Ok((to.unwrap_or(entry.record), undone));
        }
        // An undo and what it undid cancel out.
        let skipped = entry.restores.filter(|restored| to.is_none_or(|to| *restored >= to));
        next = latest(skipped.unwrap_or(entry.record - 1))?;
        if skipped.is_none()
            && (entry.operation.changes_content() || entry.operation == Operation::RefusedCommit)
        {
            undone.push(entry);
        }
    }
    Err(Code::NotFound.with_message(msg!("nothing-to-undo")))
}
