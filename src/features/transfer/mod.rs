//! Importing a book, catching up on its facts, and exporting it.

mod export;
mod import;
mod pending;

pub use export::{Export, LINK_MINUTES, export, export_by_link, link, restarts};
pub use import::{
    Import, ImportOutcome, Imported, ImportedChapter, import, import_breakdown, import_summary,
};
pub use pending::{pending, people_in};

use crate::book::{Code, Error};
use crate::manuscript::Fault;

impl From<Fault> for Error {
    fn from(Fault { is_limit, message }: Fault) -> Self {
        if is_limit { Code::Limit } else { Code::InvalidArguments }.with_message(message)
    }
}
