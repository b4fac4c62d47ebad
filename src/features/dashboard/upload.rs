//! Finding the book for an upload whose author chose none.

use std::collections::HashSet;

use crate::book::{Reader, Result};
use crate::text::Digest;

/// Whether there are `texts`, and the book has every one of them now.
pub fn has_texts(book: &Reader, texts: &[Digest]) -> Result<bool> {
    let held: HashSet<_> = book.db.documents()?.into_iter().map(|info| info.digest).collect();
    Ok(!texts.is_empty() && texts.iter().all(|text| held.contains(text)))
}
