//! Full-text search: an index on tantivy, ranking, and vectors for search by meaning.
//!
//! Texts are stored under a hash of their content, and [`Index`] is told which ones the book has
//! now. So what is on disk can be incomplete but never wrong, whichever process wrote it and
//! whatever happened to the chain since.

mod corpus;
mod excerpt;
mod index;
mod passages;
mod query;
mod ranking;
mod related;
mod store;
mod terms;
#[cfg(test)]
mod tests;
mod vectors;
mod view;

pub use corpus::{Corpus, PassageId, Spread};
pub use excerpt::{around, excerpt};
pub use index::Index;
pub use passages::passages;
pub use query::{Name, Query};
pub use ranking::{Ranked, Ranking};
pub use related::{Cues, Related, Standard};
pub use store::{Batch, Snapshot, Store, TextId};
pub use terms::Analyzer;
pub use vectors::{Near, Pending, Vector, Vectors};
pub use view::View;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("a file of the search index is damaged")]
    Damaged,
    #[error(transparent)]
    Index(#[from] tantivy::TantivyError),
    #[error(transparent)]
    Vectors(#[from] rusqlite::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

pub type Result<T> = std::result::Result<T, Error>;
