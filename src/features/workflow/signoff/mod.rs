//! What a gated or strict book requires before a commit: approvals, a receipt and a verdict.

pub mod approvals;
mod rulings;
pub mod verdicts;

use crate::book::{Code, Error, Reader, Result};
use crate::features::brief;
use crate::msg;
use crate::story::{Judgement, Slot, Workflow};
use crate::text::Digest;
use approvals::{chapter_prerequisite, not_ready};
use verdicts::{needs_author, rounds_used_up};

/// Refuses a commit of new text that the workflow is not ready for, unless it is forced.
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
    if let Some(task) = chapter_prerequisite(book, slot)? {
        return not_ready(book, &task).map(Some);
    }
    let (chapter, argument) = (&slot.name, slot.name.to_string());
    let digest = Digest::of(text);
    let verdict = book.db.judgement(slot.id)?.filter(|verdict| verdict.digest == digest);
    let failed = verdict.iter().flat_map(Judgement::failed);
    let failed: Vec<_> = failed.map(|ruling| ruling.dimension).collect();
    let message = if book.meta.workflow == Workflow::Strict
        && receipt != Some(&brief::receipt(book, slot)?)
    {
        msg!("receipt-needed", argument = argument)
    } else if has_passed(book, slot, &digest)? {
        return Ok(None);
    } else if needs_author(book, slot)? {
        rounds_used_up(book, chapter)
    } else if !failed.is_empty() {
        msg!("verdict-against", dimensions = failed, argument = argument)
    } else if verdict.is_some() {
        msg!("verdict-lapsed", argument = argument)
    } else {
        msg!("verdict-needed", chapter = chapter, argument = argument)
    };
    Ok(Some(Code::Workflow.with_message(message)))
}

/// Whether the text with `digest` passed its review or was let through. In a strict book, a
/// verdict lapses when the brief that it was based on changes.
pub fn has_passed(book: &Reader, slot: &Slot, digest: &Digest) -> Result<bool> {
    let Some(verdict) = book.db.judgement(slot.id)?.filter(|verdict| verdict.digest == *digest)
    else {
        return Ok(false);
    };
    let is_current =
        book.meta.workflow != Workflow::Strict || verdict.receipt == brief::receipt(book, slot)?;
    Ok(verdict.overruled || (verdict.failed().next().is_none() && is_current))
}
