//! Telling a conflict copy of a document's file from a new document.

use crate::book::{Reader, Result};
use crate::prose::is_nearly_same;
use crate::store::workspace::{Content, Named, is_conflict_name, is_copy_suffix, named_by};
use crate::story::{ChapterId, DocumentKey};

impl Reader<'_> {
    /// Whether a file that is no document's is a second version of one that is.
    pub fn is_copy(&self, path: &str) -> Result<bool> {
        if is_conflict_name(path) {
            return Ok(true);
        }
        let Ok(Content::Text(text)) = self.folder.read(path) else { return Ok(false) };
        let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
        for (end, _) in stem.char_indices() {
            let (original, suffix) = (format!("{}.md", &stem[..end]), &stem[end..]);
            let Some(key) = self.document_named(&original)? else { continue };
            let recorded = self.db.text(&key)?.unwrap_or_default();
            let is_copy = match self.folder.stamp(&original) {
                // OneDrive adds the machine's name, which may be anything.
                Some(_) => is_copy_suffix(suffix) || is_nearly_same(&recorded, &text),
                // With the same text and the original gone, it was only renamed.
                None => is_copy_suffix(suffix) && recorded != text,
            };
            if is_copy {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The document on file whose proper path is `path`.
    fn document_named(&self, path: &str) -> Result<Option<DocumentKey>> {
        let Some(named) = named_by(self.meta.folders, path) else { return Ok(None) };
        let (name, key): (_, fn(ChapterId) -> DocumentKey) = match named {
            Named::Text(name, _) => (name, DocumentKey::Text),
            Named::Draft(name) => (name, DocumentKey::Draft),
            Named::Outline(name) => (name, DocumentKey::Outline),
            Named::Other(key) => return self.if_filed_at(key, path),
        };
        let chapter = self.db.chapter(&name)?;
        chapter.map_or(Ok(None), |chapter| self.if_filed_at(key(chapter.slot.id), path))
    }

    fn if_filed_at(&self, key: DocumentKey, path: &str) -> Result<Option<DocumentKey>> {
        Ok((self.db.document_info(&key)?.is_some() && self.path_of(&key)? == path).then_some(key))
    }
}
