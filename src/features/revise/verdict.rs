//! Confirming or dismissing what the server has read in the prose.

use super::Plan;
use crate::book::{Code, Reader, Result};
use crate::msg;
use crate::story::{Change, ChapterId, Operation, Position, Read, ReadingVerdict, WorkflowEvent};
use crate::text::name_key;

/// `name` is a statement's id, or a name that may or may not be a person's.
pub fn plan_verdict(book: &Reader, name: &str, is_right: bool) -> Result<Plan> {
    let statement = match name
        .trim_matches('`')
        .split_once('-')
        .and_then(|(chapter, id)| Some((ChapterId(chapter.parse().ok()?), id)))
    {
        Some((chapter, id)) => book
            .db
            .statements_of(chapter)?
            .into_iter()
            .find(|statement| statement.id() == id)
            .map(|statement| (chapter, statement)),
        None => None,
    };
    // The log and undo show this.
    let detail = statement.as_ref().map_or(name, |(_, statement)| &statement.value).to_owned();
    let (of, effect) = match statement {
        Some((chapter, statement)) => {
            let (value, text) = (&statement.value, &statement.quote);
            let effect = match is_right {
                true => msg!("effect-confirm", value = value, text = text),
                false => msg!("effect-dismiss", value = value, text = text),
            };
            (Read::Statement { chapter, id: statement.id() }, effect)
        }
        None if book.db.is_name_used(name, Position::END)? => {
            let effect = match is_right {
                true => msg!("effect-confirm-person", name = name),
                false => msg!("effect-dismiss-person", name = name),
            };
            (Read::Person(name_key(name)), effect)
        }
        None => return Err(Code::NotFound.with_message(msg!("reading-not-found", name = name))),
    };
    let event = WorkflowEvent::Reading(ReadingVerdict { of, is_right });
    let is_new = book.db.workflow_event(&event.key())?.as_ref() != Some(&event);
    let operation = if is_right { Operation::Confirm } else { Operation::Dismiss };
    let plan = Plan::new(
        operation,
        &detail,
        Vec::from_iter(is_new.then_some(Change::Event(event))),
        vec![effect],
    );
    Ok(Plan { may_contradict: false, ..plan })
}
