//! What a gated or strict book asks of a commit.

pub mod approvals;
mod rulings;
pub mod verdicts;

use crate::book::{Code, Error, Reader, Result};
use crate::features::brief;
use crate::msg;
use crate::story::{Judgement, Slot, Workflow};
use crate::text::Digest;
use approvals::{awaited_for, not_ready};
use verdicts::{is_for_the_author, rounds_used_up};

/// For a commit that brings new text.
pub fn check_workflow(
    book: &Reader,
    slot: &Slot,
    text: &str,
    receipt: Option<&str>,
    force: bool,
) -> Result<()> {
    match workflow_error(book, slot, text, receipt)? {
        Some(error) if !force => return Err(error),
        Some(error) => book.notify(msg!("workflow-forced", why = error.message)),
        None => {}
    }
    Ok(())
}

fn workflow_error(
    book: &Reader,
    slot: &Slot,
    text: &str,
    receipt: Option<&str>,
) -> Result<Option<Error>> {
    if book.meta.workflow == Workflow::Light {
        return Ok(None);
    }
    if let Some(task) = awaited_for(book, slot)? {
        return not_ready(book, &task).map(Some);
    }
    let (chapter, argument, digest) = (&slot.name, slot.name.to_string(), Digest::of(text));
    let own = book.db.judgement(slot.id)?.filter(|own| own.digest == digest);
    let failed: Vec<_> = own.iter().flat_map(Judgement::failed).map(|own| own.dimension).collect();
    let message = if book.meta.workflow == Workflow::Strict
        && receipt != Some(&brief::receipt(book, slot)?)
    {
        msg!("receipt-needed", argument = argument)
    } else if is_cleared(book, slot, &digest)? {
        return Ok(None);
    } else if is_for_the_author(book, slot)? {
        rounds_used_up(book, chapter)
    } else if !failed.is_empty() {
        msg!("verdict-against", dimensions = failed, argument = argument)
    } else if own.is_some() {
        msg!("verdict-lapsed", argument = argument)
    } else {
        msg!("verdict-needed", chapter = chapter, argument = argument)
    };
    Ok(Some(Code::Workflow.with_message(message)))
}

/// In a strict book, a verdict also lapses with the brief that it was given by.
pub fn is_cleared(book: &Reader, slot: &Slot, digest: &Digest) -> Result<bool> {
    let Some(own) = book.db.judgement(slot.id)?.filter(|own| own.digest == *digest) else {
        return Ok(false);
    };
    let is_current =
        book.meta.workflow != Workflow::Strict || own.receipt == brief::receipt(book, slot)?;
    Ok(own.overruled || (own.failed().next().is_none() && is_current))
}
