//! The error that every use case returns.

use crate::msg;
use crate::rules::Finding;
use crate::store::{accounts, projection};
use crate::story::vocabulary;
use crate::text::Message;

pub type Result<T, E = Error> = std::result::Result<T, E>;

vocabulary!(
    /// The kind of error, for programs.
    Code {
        InvalidArguments,
        UnknownTool,
        BookNotFound,
        NotFound,
        Gate,
        Workflow,
        Gap,
        Conflict,
        Locked,
        Limit,
        Forbidden,
        Busy,
        Damaged,
        NewerFormat,
        Storage,
        Cache,
        Internal,
    }
);

/// Why a call was not carried out. Its message's hint says what to do next.
#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    pub code: Code,
    pub message: Message,
    pub details: Vec<Message>,
    pub findings: Vec<Finding>,
}

impl Code {
    pub fn with_message(self, message: Message) -> Error {
        Error { code: self, message, details: Vec::new(), findings: Vec::new() }
    }
}

impl Error {
    pub fn busy() -> Self {
        Code::Busy.with_message(msg!("book-busy"))
    }

    /// Everything that is wrong with the arguments, at once.
    pub fn arguments(details: Vec<Message>) -> Self {
        Self { details, ..Code::InvalidArguments.with_message(msg!("bad-arguments")) }
    }

    /// Whether the disk failed the cache, which the book can do without.
    pub fn is_from_cache_disk(&self) -> bool {
        self.message.key == "cache-not-written"
    }

    pub fn suggesting(mut self, near: Vec<&str>) -> Self {
        if !near.is_empty() {
            self.details.push(msg!("did-you-mean", near = near));
        }
        self
    }
}

fn storage(error: &dyn std::error::Error) -> Error {
    tracing::error!(%error, "storage failed");
    Code::Storage.with_message(msg!("storage-failed", cause = error.to_string()))
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        storage(&error)
    }
}

impl From<accounts::Error> for Error {
    fn from(error: accounts::Error) -> Self {
        storage(&error)
    }
}

impl From<projection::Error> for Error {
    fn from(error: projection::Error) -> Self {
        if matches!(error, projection::Error::OtherSchema) {
            return Code::Cache.with_message(msg!("cache-other-version"));
        }
        if matches!(error, projection::Error::ReadOnly) {
            tracing::error!(%error, "refused a write");
            return Code::Internal.with_message(msg!("internal-error"));
        }
        if error.is_environmental() {
            tracing::error!(%error, "the cache cannot be written");
            return Code::Storage
                .with_message(msg!("cache-not-written", cause = error.to_string()));
        }
        Code::Cache.with_message(msg!("cache-unusable", cause = error.to_string()))
    }
}

impl From<crate::store::search::Error> for Error {
    fn from(error: crate::store::search::Error) -> Self {
        Code::Cache.with_message(msg!("cache-unusable", cause = error.to_string()))
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        projection::Error::from(error).into()
    }
}
