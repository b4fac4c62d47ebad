//! Moving books to the trash. Nothing is ever deleted.

use std::path::PathBuf;

use super::Library;
use crate::book::{CallContext, Code, Reader, Result, lock_folder, require};
use crate::msg;
use crate::store::accounts::{Caller, Role};
use crate::store::workspace::document_folders;
use crate::story::{BookId, DocumentKey};

impl Library {
    /// Returns where the book went. Without `force`, refuses one that holds prose or cannot be read.
    pub fn remove_book(&self, caller: &Caller, id: &BookId, force: bool) -> Result<PathBuf> {
        require(caller, Role::Owner)?;
        let folder = self.engine.folder(caller, id)?;
        let trash = self.private_folder().join("trash").join(caller.tenant().as_str());
        let moved = if force {
            let _lock = lock_folder(&folder)?;
            folder.move_into(&trash)?
        } else {
            self.engine.book(caller, id, &mut CallContext::default()).write(|book| {
                if holds_prose(book)? {
                    return Err(
                        Code::Conflict.with_message(msg!("book-has-prose", book = id.as_str()))
                    );
                }
                Ok(folder.move_into(&trash)?)
            })?
        };
        self.engine.close_book(&folder);
        Ok(moved)
    }

    /// Revokes the tenant's tokens, and returns where its folder went if it had one.
    pub fn remove_tenant(&self, caller: &Caller) -> Result<Option<PathBuf>> {
        require(caller, Role::Owner)?;
        self.engine.accounts.remove_tenant(caller.tenant())?;
        // Taking each lock waits for the writes in progress.
        for id in self.engine.book_ids(caller)? {
            if let Ok(Some(folder)) = self.engine.locate(caller, &id) {
                lock_folder(&folder)?;
            }
        }
        Ok(self.engine.tenant_dir(caller).move_into(&self.private_folder().join("trash"))?)
    }
}

/// Drafts count, and so do files that the author put beside the chapters.
fn holds_prose(book: &Reader) -> Result<bool> {
    book.require(Role::Owner)?;
    let [chapters, drafts, ..] = document_folders(book.meta.folders);
    let is_prose = |key: &DocumentKey| matches!(key, DocumentKey::Text(_) | DocumentKey::Draft(_));
    Ok(book.db.documents()?.iter().any(|info| is_prose(&info.key))
        || !book.folder.files_in(chapters)?.is_empty()
        || !book.folder.files_in(drafts)?.is_empty())
}
