//! The book's past: who changed what, and when.

mod diff;
mod revisions;

pub use revisions::{
    Comparison, Pick, RevisionView, compare, file_digest, revision, revisions, unknown_record,
    unknown_revision,
};

use crate::book::{Reader, Result};
use crate::features::documents::{self, Target};
use crate::msg;
use crate::store::accounts::{CallLog, LoggedCall};
use crate::store::projection::Logged;
use crate::story::{ChapterName, DocumentKey, Operation};
use crate::text::{Argument, Digest, Message};

pub struct LogView {
    pub record: u64,
    pub hash: Digest,
    pub at: String,
    pub by: String,
    /// The token's label, if it has one and is not revoked.
    pub label: Option<String>,
    pub operation: Operation,
    pub summary: Message,
}

/// Up to `limit` entries at or before record `last`, the latest first.
pub fn log(book: &Reader, last: Option<u64>, limit: u32) -> Result<Vec<LogView>> {
    book.pin_retracted_secrets()?;
    log_views(book, book.db.log(last.unwrap_or(u64::MAX), limit)?)
}

/// Must precede a read of `target`'s past. It applies `as_of`, and keeps retracted secrets hidden.
pub fn look_back(book: &Reader, target: &Target, as_of: Option<&ChapterName>) -> Result<()> {
    documents::check_reached(book, target, as_of)?;
    book.pin_retracted_secrets()
}

fn log_views(book: &Reader, entries: Vec<Logged>) -> Result<Vec<LogView>> {
    let mut tokens = book.engine.accounts.tokens()?;
    tokens.retain(|token| {
        token.grant.tenant == *book.caller.tenant() && !token.grant.label.is_empty()
    });
    let view = |entry: Logged| {
        let label =
            tokens.iter().find(|token| token.id == entry.by).map(|token| token.grant.label.clone());
        let summary = describe_entry(book, &entry)?;
        let Logged { record, hash, at, by, operation, .. } = entry;
        Ok(LogView { record, hash, at, by, label, operation, summary })
    };
    entries.into_iter().map(view).collect()
}

/// One line of the log. It calls chapters by the numbers that they have now.
pub fn describe_entry(book: &Reader, entry: &Logged) -> Result<Message> {
    let detail = |detail: &String| match entry.operation {
        // The kind of source, which the catalogues translate.
        Operation::Import => Argument::Word(detail.clone()),
        _ => detail.into(),
    };
    let mut about: Vec<Argument> = entry.detail.iter().map(detail).collect();
    about.extend(entry.restores.map(|record| msg!("back-to-record", record = record).into()));
    if about.is_empty() {
        let describe = |key: &DocumentKey| match key {
            // A commit may be of facts alone.
            DocumentKey::Text(id) => book.chapter_label(*id),
            _ => Ok(book.label(key)?.into()),
        };
        about = entry.documents.iter().map(describe).collect::<Result<_>>()?;
        let more = (entry.touched as usize).saturating_sub(about.len());
        about.extend((more > 0).then(|| msg!("and-more", count = more).into()));
    }
    Ok(match about[..] {
        [] => msg!("entry-bare", record = entry.record, operation = entry.operation),
        _ => msg!("entry", record = entry.record, operation = entry.operation, about = about),
    })
}

/// The tool calls made on this book, the latest first.
pub fn calls(book: &Reader, log: &CallLog, limit: u32) -> Result<Vec<LoggedCall>> {
    let mut calls = log.latest(book.caller.tenant(), Some(book.id), limit)?;
    calls.reverse();
    Ok(calls)
}
