//! The engine: it locks a book, recovers it, appends to it and keeps its files in step.
//!
//! Features never open a book themselves. They are given a [`Reader`] or a [`Writer`].

mod access;
mod cache;
mod context;
mod describe;
mod divergence;
mod engine;
mod error;
mod evidence;
mod files;
mod index;
mod locks;
mod open_books;
mod places;
mod quota;
mod reader;
mod secrets;
mod tenants;
mod writer;

pub use access::Scan;
pub use cache::{CACHE_FILE, Cache, damaged, is_sound, newer, replay};
pub use context::{BookStatus, CallContext, ProgressCallback, Stage};
pub use describe::{abridged, some_of};
pub use divergence::OTHER_COPY;
pub use engine::Engine;
pub use error::{Code, Error, Result};
pub use files::{FileStatus, MAX_TEXT_LEN};
pub use index::{Embedding, is_embedded, vectors_file};
pub use locks::locked;
pub use open_books::lock_folder;
pub use places::{Place, canon_has_no_text, not_reached, numbers_within, place_after};
pub use reader::Reader;
pub use tenants::{parse_book_id, require};
pub use writer::{Writer, signed};
