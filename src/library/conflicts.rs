//! Guards against replacing a text that the writer has not seen.

use std::collections::HashSet;

use super::{Code, Result};
use crate::msg;
use crate::projection::Document;
use crate::story::Origin;
use crate::text::words;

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
    Err(Code::Conflict.because(message))
}

/// Whether less than half of `old` is left, going by pairs of words or characters.
pub(super) fn is_mostly_replaced(old: &str, new: &str) -> bool {
    let (old, new) = (words(old), words(new));
    let pairs: HashSet<&[String]> = new.windows(2).collect();
    let surviving = old.windows(2).filter(|pair| pairs.contains(pair)).count();
    surviving * 2 < old.len().saturating_sub(1)
}
