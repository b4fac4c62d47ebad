//! Guards against replacing a text that the writer has not seen.

use crate::book::{Code, Result};
use crate::msg;
use crate::prose::kept_share;
use crate::store::projection::Document;

/// Refuses to replace a text that changed after `base`, or that the author edited unseen.
pub fn check_base(current: &Document, revision: u32, base: Option<u32>) -> Result<()> {
    let message = match base {
        Some(base) if (current.info.revision..=revision).contains(&base) => return Ok(()),
        Some(base) => msg!("stale-revision", base = base, revision = revision),
        None if current.info.origin.is_by_author() => {
            msg!("edited-by-hand", revision = revision)
        }
        None => return Ok(()),
    };
    Err(Code::Conflict.with_message(message))
}

/// Whether less than half of `old` is left.
pub fn is_mostly_replaced(old: &str, new: &str) -> bool {
    kept_share(old, new) < 0.5
}
