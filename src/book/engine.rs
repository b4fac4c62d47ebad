//! What all the books of one library share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::index::{BackgroundIndexer, Embedding};
use super::open_books::OpenBooks;
use super::quota::Usage;
use super::{Reader, Result};
use crate::store::accounts::{self, Accounts};
use crate::store::workspace::{BookFolder, FileWatcher};
use crate::story::Change;

/// Given the changes of a hand edit, returns those that follow from it, such as closing a finding.
///
/// Only the rules can tell, and they run in a feature, which the engine may not import.
pub type FollowHandEdit = fn(&Reader, &[Change]) -> Result<Vec<Change>>;

pub struct Engine {
    pub root: PathBuf,
    pub accounts: Accounts,
    pub(super) usage: Usage,
    pub(super) open: OpenBooks,
    pub(super) file_watcher: FileWatcher,
    pub(super) embedding: Option<Arc<Embedding>>,
    pub(super) indexer: Option<BackgroundIndexer>,
    pub(super) follow_hand_edit: FollowHandEdit,
}

impl Engine {
    /// The folder in the root for what belongs to no tenant.
    pub const PRIVATE: &str = ".server";

    pub fn open(
        root: &Path,
        configured_token: Option<&str>,
        follow_hand_edit: FollowHandEdit,
    ) -> std::result::Result<Self, accounts::Error> {
        std::fs::create_dir_all(root)?;
        let root = root.canonicalize()?;
        Ok(Self {
            accounts: Accounts::open(&root.join(Self::PRIVATE), configured_token)?,
            root,
            usage: Usage::default(),
            open: OpenBooks::default(),
            file_watcher: FileWatcher::default(),
            embedding: None,
            indexer: None,
            follow_hand_edit,
        })
    }

    pub fn open_books(&self) -> usize {
        self.open.count()
    }

    pub fn close_book(&self, folder: &BookFolder) {
        self.open.close(folder);
    }
}
