//! What a gated or strict book asks of a commit.

use crate::library::{Book, Code, Commit, Error, Result};
use crate::msg;
use crate::story::{Judgement, Slot, Workflow};
use crate::text::Digest;

impl Book<'_> {
    /// For a commit that brings new text.
    pub(in crate::library) fn check_workflow(
        &mut self,
        slot: &Slot,
        text: &str,
        request: &Commit,
    ) -> Result<()> {
        match self.workflow_error(slot, text, request.receipt.as_deref())? {
            Some(error) if !request.force => return Err(error),
            Some(error) => self.notify(msg!("workflow-forced", why = error.message)),
            None => {}
        }
        Ok(())
    }

    fn workflow_error(
        &mut self,
        slot: &Slot,
        text: &str,
        receipt: Option<&str>,
    ) -> Result<Option<Error>> {
        if self.meta.workflow == Workflow::Light {
            return Ok(None);
        }
        if let Some(task) = self.awaited_for(slot)? {
            return self.not_ready(&task).map(Some);
        }
        let (chapter, argument, digest) = (&slot.name, slot.name.to_string(), Digest::of(text));
        let own = self.db.judgement(slot.id)?.filter(|own| own.digest == digest);
        let failed: Vec<_> =
            own.iter().flat_map(Judgement::failed).map(|own| own.dimension).collect();
        let message =
            if self.meta.workflow == Workflow::Strict && receipt != Some(&self.receipt(slot)?) {
                msg!("receipt-needed", argument = argument)
            } else if self.is_cleared(slot, &digest)? {
                return Ok(None);
            } else if self.is_for_the_author(slot)? {
                self.rounds_used_up(chapter)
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
    pub(super) fn is_cleared(&self, slot: &Slot, digest: &Digest) -> Result<bool> {
        let Some(own) = self.db.judgement(slot.id)?.filter(|own| own.digest == *digest) else {
            return Ok(false);
        };
        let is_current =
            self.meta.workflow != Workflow::Strict || own.receipt == self.receipt(slot)?;
        Ok(own.overruled || (own.failed().next().is_none() && is_current))
    }
}
