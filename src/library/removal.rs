//! Moving books to the trash. Nothing is ever deleted.

use std::path::PathBuf;

use super::{Book, CallContext, Caller, Code, Library, Result, Role, require};
use crate::msg;
use crate::store::workspace::document_folders;
use crate::story::{BookId, DocumentKey};

impl Library {
    /// Returns where the book went. Without `force`, refuses one that holds prose or cannot be read.
    pub fn remove_book(&self, caller: &Caller, id: &BookId, force: bool) -> Result<PathBuf> {
        require(caller, Role::Owner)?;
        let folder = self.folder(caller, id)?;
        let trash = self.private_folder().join("trash").join(caller.tenant().as_str());
        let moved = if force {
            let _lock = super::lock(&folder)?;
            folder.move_into(&trash)?
        } else {
            self.with_book(caller, id, &mut CallContext::default(), |book| {
                if book.holds_prose()? {
                    return Err(
                        Code::Conflict.with_message(msg!("book-has-prose", book = id.as_str()))
                    );
                }
                Ok(folder.move_into(&trash)?)
            })?
        };
        self.open.close(&folder);
        Ok(moved)
    }

    /// Revokes the tenant's tokens, and returns where its folder went if it had one.
    pub fn remove_tenant(&self, caller: &Caller) -> Result<Option<PathBuf>> {
        require(caller, Role::Owner)?;
        self.accounts.remove_tenant(caller.tenant())?;
        // Calls that were under way finish first.
        for id in self.book_ids(caller)? {
            self.locate(caller, &id).ok().flatten().as_ref().map(super::lock).transpose()?;
        }
        Ok(self.shelf(caller).move_into(&self.private_folder().join("trash"))?)
    }
}

impl Book<'_> {
    /// Drafts count, and so do files that the author put beside the chapters.
    fn holds_prose(&self) -> Result<bool> {
        self.require(Role::Owner)?;
        let [chapters, drafts, ..] = document_folders(self.meta.folders);
        let recorded = self
            .db
            .documents()?
            .iter()
            .any(|info| matches!(info.key, DocumentKey::Text(_) | DocumentKey::Draft(_)));
        Ok(recorded
            || !self.folder.files_in(chapters)?.is_empty()
            || !self.folder.files_in(drafts)?.is_empty())
    }
}
