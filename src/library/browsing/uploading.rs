//! Finding the book for an upload whose author chose none.

use std::collections::HashSet;

use crate::library::{Book, Caller, Library, Result};
use crate::story::BookId;
use crate::text::Digest;

impl Library {
    /// Whether a new book may have this id. Any folder of the name takes it, a book or not.
    pub fn is_free(&self, caller: &Caller, id: &BookId) -> Result<bool> {
        self.check_reach(caller, id)?;
        Ok(!self.root.join(caller.tenant().as_str()).join(id.as_str()).try_exists()?)
    }
}

impl Book<'_> {
    /// Whether there are `texts`, and the book has every one of them now.
    pub fn has_texts(&self, texts: &[Digest]) -> Result<bool> {
        let held: HashSet<_> = self.db.documents()?.into_iter().map(|info| info.digest).collect();
        Ok(!texts.is_empty() && texts.iter().all(|text| held.contains(text)))
    }
}
