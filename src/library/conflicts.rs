//! Guards against replacing a text that the writer has not seen.

use super::{Book, Code, Result};
use crate::msg;
use crate::prose::{Length, kept_share, loses_much};
use crate::store::projection::Document;
use crate::story::Origin;
use crate::text::{Argument, Message};

/// Refuses to replace a text that changed after `base`, or that the author edited unseen.
pub(super) fn check_base(current: &Document, revision: u32, base: Option<u32>) -> Result<()> {
    let message = match base {
        Some(base) if (current.info.revision..=revision).contains(&base) => return Ok(()),
        Some(base) => msg!("stale-revision", base = base, revision = revision),
        None if current.info.origin == Origin::HandEdit => {
            msg!("edited-by-hand", revision = revision)
        }
        None => return Ok(()),
    };
    Err(Code::Conflict.with_message(message))
}

/// Whether less than half of `old` is left.
pub(super) fn is_mostly_replaced(old: &str, new: &str) -> bool {
    kept_share(old, new) < 0.5
}

impl Book<'_> {
    /// A notice, if `new` is much shorter than the text of `document` that it replaces.
    pub(super) fn shrinking(
        &self,
        document: impl Into<Argument>,
        old: &str,
        new: &str,
    ) -> Option<Message> {
        let length = |text| Length::of(text, self.meta.language).words;
        loses_much(old, new).then(|| {
            msg!("text-shrank", document = document.into(), old = length(old), new = length(new))
        })
    }
}
