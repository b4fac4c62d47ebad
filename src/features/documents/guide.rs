//! The guide, with the library's and the book's overrides applied.

use std::path::Path;

use crate::book::Reader;
use crate::guide::{Guide, Override, Owner};
use crate::store::workspace::library_overrides;
use crate::text::Language;

fn owned_by(owner: Owner, files: Vec<(String, Option<String>)>) -> impl Iterator<Item = Override> {
    files.into_iter().map(move |(path, text)| Override { owner, path, text })
}

/// The guide for a call that has no book. It neither opens nor creates the library.
pub fn library_guide(root: &Path, language: Language) -> Guide {
    Guide::new(language, None, owned_by(Owner::Library, library_overrides(root)).collect())
}

/// The book's guide, by default in the book's language.
pub fn guide(book: &Reader, language: Option<Language>) -> Guide {
    let overrides = owned_by(Owner::Library, library_overrides(&book.engine.root))
        .chain(owned_by(Owner::Book, book.folder.overrides()));
    Guide::new(language.unwrap_or(book.meta.language), Some(&book.meta), overrides.collect())
}
