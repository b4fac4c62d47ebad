//! Taking the whole book back to an earlier record, and redoing what that undid.

use super::restore::{changes_towards, state_after};
use super::undo_effects::undo_effects;
use super::{Plan, Revise, revise};
use crate::book::{Code, Reader, Result, Writer, some_of};
use crate::features::history::{self, unknown_record};
use crate::msg;
use crate::store::accounts::Role;
use crate::store::projection::Logged;
use crate::story::Operation;

pub fn plan_undo(book: &Reader, to: Option<u64>) -> Result<Plan> {
    let (record, undone) = steps_back(book, to)?;
    let is_by_another =
        |entry: &&Logged| entry.by != book.caller.token() || entry.operation == Operation::HandEdit;
    if book.caller.role() < Role::Owner
        && let Some(entry) = undone.iter().find(is_by_another)
    {
        let entry = history::describe_entry(book, entry)?;
        return Err(Code::Forbidden.with_message(msg!("undo-needs-owner", entry = entry)));
    }
    let changes = changes_towards(book, state_after(book, record)?)?;
    let entries =
        undone.iter().map(|entry| history::describe_entry(book, entry)).collect::<Result<_>>()?;
    let mut effects = vec![msg!("effect-undo", record = record, entries = some_of(entries))];
    effects.extend(undo_effects(book, &changes)?);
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
    if let Some(record) = to
        && entry_at(book, record)?.is_none_or(|entry| entry.record != record)
    {
        return Err(unknown_record(record));
    }
    let mut next = entry_at(book, u64::MAX)?;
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
        next = entry_at(book, skipped.unwrap_or(entry.record - 1))?;
        if skipped.is_none()
            && (entry.operation.changes_content() || entry.operation == Operation::RefusedCommit)
        {
            undone.push(entry);
        }
    }
    Err(Code::NotFound.with_message(msg!("nothing-to-undo")))
}

/// An offer to return to the state after `record`, made while `head` was the latest record.
#[derive(Clone, Copy)]
pub struct Redo {
    pub record: u64,
    pub head: u64,
}

/// `None` unless the last change still in force is an undo.
pub fn next_redo(book: &Reader) -> Result<Option<Redo>> {
    let mut next = entry_at(book, u64::MAX)?;
    let head = next.as_ref().map_or(0, |entry| entry.record);
    while let Some(entry) = next {
        let Some(restored) = entry.restores else { break };
        // A redo goes back to just before an undo, and the two cancel out.
        let is_redo = (book.db.next_entry(restored)?)
            .is_some_and(|(record, restores)| record < entry.record && restores.is_some());
        if !is_redo {
            let before = entry_at(book, entry.record.saturating_sub(1))?;
            return Ok(before.map(|before| Redo { record: before.record, head }));
        }
        next = entry_at(book, restored)?;
    }
    Ok(None)
}

/// Returns false, and changes nothing, if the book has changed since the redo was offered.
pub fn redo(book: &mut Writer, Redo { record, head }: Redo) -> Result<bool> {
    if let Some((_, restores)) = book.db.next_entry(head)? {
        return Ok(restores == Some(record));
    }
    let request = Revise::Undo(Some(record));
    let ticket = revise(book, &request, None)?.ticket;
    Ok(revise(book, &request, Some(&ticket))?.applied)
}

/// The latest entry at or before `record`.
fn entry_at(book: &Reader, record: u64) -> Result<Option<Logged>> {
    Ok(book.db.log(record, 1)?.pop())
}
