//! The guide, with what the library and the book put in place of its slices.

use std::path::Path;

use super::{Book, Library};
use crate::guide::{Guide, Override, Owner};
use crate::store::workspace::library_overrides;
use crate::text::Language;

fn owned_by(owner: Owner, files: Vec<(String, Option<String>)>) -> impl Iterator<Item = Override> {
    files.into_iter().map(move |(path, text)| Override { owner, path, text })
}

/// It needs no open library, and makes none.
pub fn library_guide(root: &Path, language: Language) -> Guide {
    Guide::new(language, None, owned_by(Owner::Library, library_overrides(root)).collect())
}

impl Library {
    pub fn guide(&self, language: Language) -> Guide {
        library_guide(&self.root, language)
    }
}

impl Book<'_> {
    /// In the book's language by default.
    pub fn guide(&self, language: Option<Language>) -> Guide {
        let overrides = owned_by(Owner::Library, library_overrides(&self.library.root))
            .chain(owned_by(Owner::Book, self.folder.overrides()));
        Guide::new(language.unwrap_or(self.meta.language), Some(&self.meta), overrides.collect())
    }
}
