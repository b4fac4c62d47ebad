//! Every text that a document ever had.

use super::diff::hunks;
use super::{LogView, log_views};
use crate::book::{Code, Error, Reader, Result, some_of};
use crate::features::documents::{self, Target};
use crate::msg;
use crate::prose::Length;
use crate::store::projection::Revision;
use crate::story::{ChapterId, ChapterName, DocumentKey, Origin};
use crate::text::{Digest, Message};

pub struct RevisionView {
    pub entry: LogView,
    pub document: Message,
    pub revision: u32,
    pub origin: Origin,
    pub words: u32,
    pub is_draft: bool,
    pub is_deleted: bool,
    /// The book has this revision of the document now.
    pub is_current: bool,
}

/// Which of a document's revisions is meant. A record also tells apart those of deleted chapters.
#[derive(Clone, Copy, Debug)]
pub enum Pick {
    Revision(u32),
    Record(u64),
    /// The draft of that record, which may hold a committed text of the chapter too.
    Draft(u64),
}

pub struct Comparison {
    pub from: RevisionView,
    pub to: RevisionView,
    /// Runs of changed sentences between unchanged ones, each marked `-`, `+` or with a space.
    pub hunks: Vec<Vec<(char, String)>>,
    /// Texts with no hunks may still differ, in spacing or in a redacted passage.
    pub is_same: bool,
}

pub struct FileDigest {
    pub file: String,
    pub sha256: Digest,
    pub bytes: usize,
    pub words: u32,
    pub revision: u32,
}

/// The latest first. For a chapter they include its drafts, and deleted chapters of its number.
pub fn revisions(book: &Reader, target: &Target) -> Result<Vec<RevisionView>> {
    let mut all = all_revisions(book, target)?;
    all.sort_by_key(|revision| std::cmp::Reverse(revision.record));
    let mut entries = Vec::new();
    for revision in &all {
        entries.extend(book.db.log(revision.record, 1)?);
    }
    let revisions = all.iter().zip(log_views(book, entries)?);
    revisions.map(|(revision, entry)| Ok(revision_view(book, revision, entry)?.0)).collect()
}

pub fn revision(book: &Reader, target: &Target, pick: Pick) -> Result<(RevisionView, String)> {
    let all = all_revisions(book, target)?;
    with_text(book, select(&all, pick)?)
}

/// By default, the current text against the last one that differs from it.
pub fn compare(
    book: &Reader,
    target: &Target,
    from: Option<Pick>,
    to: Option<Pick>,
) -> Result<Comparison> {
    let all = all_revisions(book, target)?;
    let to = match to {
        Some(pick) => select(&all, pick)?,
        None => all.first().ok_or_else(|| unknown_revision(0, &all))?,
    };
    let earlier = compared_by_default(&all, to, is_current(book, to)?);
    let from = from.map_or(Ok(earlier.unwrap_or(to)), |pick| select(&all, pick))?;
    let (from, old) = with_text(book, from)?;
    let (to, new) = with_text(book, to)?;
    // Redact first: a hunk lacks the headings that say whom its sentences are about.
    let redactor = book.redactor()?;
    let redacted = [&old, &new].map(|text| target.redact(&redactor, text));
    if redacted != [old.as_str(), new.as_str()] {
        book.notify(msg!("text-covered"));
    }
    let hunks = hunks(&redacted[0], &redacted[1]);
    Ok(Comparison { from, to, hunks, is_same: old == new })
}

/// The hash and size of the document's file as it is on disk.
pub fn file_digest(book: &Reader, target: &Target) -> Result<FileDigest> {
    let document = documents::read(book, target)?;
    let bytes = book.folder.read_bytes(&document.file).ok().flatten();
    let bytes = bytes
        .ok_or_else(|| Code::NotFound.with_message(msg!("file-behind", file = &document.file)))?;
    Ok(FileDigest {
        sha256: Digest::of(&bytes),
        bytes: bytes.len(),
        file: document.file,
        words: document.words,
        revision: document.revision,
    })
}

/// Ordered for [`select`]: the current document's before a deleted one's, and the latest first.
fn all_revisions(book: &Reader, target: &Target) -> Result<Vec<Revision>> {
    let keys: Vec<_> = match target {
        Target::Outline(name) => {
            chapters_called(book, name)?.into_iter().map(DocumentKey::Outline).collect()
        }
        Target::Text(name) | Target::Committed(name) => {
            let ids = chapters_called(book, name)?;
            let texts = ids.iter().copied().map(DocumentKey::Text);
            texts.chain(ids.iter().copied().map(DocumentKey::Draft)).collect()
        }
        _ => vec![documents::key_of(book, target)?],
    };
    let mut all = Vec::new();
    for key in &keys {
        book.check_file(key)?;
        all.extend(book.db.revisions(key)?.into_iter().rev());
    }
    if all.is_empty() {
        let key = keys.first().unwrap_or(&DocumentKey::Master);
        return Err(documents::not_found(book, target, key)?);
    }
    Ok(all)
}

/// The chapter that has the name now, then the deleted ones that had it, the latest first.
fn chapters_called(book: &Reader, name: &ChapterName) -> Result<Vec<ChapterId>> {
    let current = book.db.chapter(name)?.map(|chapter| chapter.slot.id);
    Ok(current.into_iter().chain(book.db.former_chapters(name)?.into_iter().rev()).collect())
}

fn is_current(book: &Reader, revision: &Revision) -> Result<bool> {
    Ok(book.db.document_info(&revision.key)?.is_some_and(|info| {
        info.revision == revision.revision && revision.digest == Some(info.digest)
    }))
}

fn with_text(book: &Reader, revision: &Revision) -> Result<(RevisionView, String)> {
    let entry = log_views(book, book.db.log(revision.record, 1)?)?.pop();
    let entry = entry.ok_or_else(|| Code::Cache.with_message(msg!("cache-empty")))?;
    revision_view(book, revision, entry)
}

fn revision_view(
    book: &Reader,
    revision: &Revision,
    entry: LogView,
) -> Result<(RevisionView, String)> {
    let text = match &revision.digest {
        Some(digest) => book.db.recorded_text(digest)?.unwrap_or_default(),
        None => String::new(),
    };
    let view = RevisionView {
        entry,
        document: book.label(&revision.key)?,
        revision: revision.revision,
        origin: revision.origin,
        words: Length::of(&text, book.meta.language).words,
        is_draft: matches!(revision.key, DocumentKey::Draft(_)),
        is_deleted: !book.has_place_for(&revision.key)?,
        is_current: is_current(book, revision)?,
    };
    Ok((view, text))
}

/// What `to` is compared with by default. For a draft that is the committed text beside it.
fn compared_by_default<'r>(
    all: &'r [Revision],
    to: &Revision,
    is_current: bool,
) -> Option<&'r Revision> {
    let earlier = |key: &DocumentKey| {
        all.iter().find(|old| old.key == *key && old.record < to.record && old.digest != to.digest)
    };
    match to.key {
        DocumentKey::Draft(id) => {
            let mut texts = all.iter().filter(|text| text.key == DocumentKey::Text(id));
            texts.find(|text| is_current || text.record <= to.record).or_else(|| earlier(&to.key))
        }
        DocumentKey::Text(id) => earlier(&to.key).or_else(|| earlier(&DocumentKey::Draft(id))),
        _ => earlier(&to.key),
    }
}

fn select(all: &[Revision], pick: Pick) -> Result<&Revision> {
    let found = all.iter().find(|known| match pick {
        Pick::Revision(number) => known.revision == number,
        Pick::Record(record) => known.record == record,
        Pick::Draft(record) => known.record == record && matches!(known.key, DocumentKey::Draft(_)),
    });
    found.ok_or_else(|| match pick {
        Pick::Revision(number) => unknown_revision(number, all),
        Pick::Record(record) | Pick::Draft(record) => unknown_record(record),
    })
}

/// `known` must have the latest first.
pub fn unknown_revision<'r>(revision: u32, known: impl IntoIterator<Item = &'r Revision>) -> Error {
    let known = some_of(known.into_iter().map(|known| known.revision).collect());
    Code::NotFound.with_message(msg!("revision-not-found", revision = revision, known = known))
}

pub fn unknown_record(record: u64) -> Error {
    Code::NotFound.with_message(msg!("record-not-found", record = record))
}
