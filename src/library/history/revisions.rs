//! Every text that a document ever had.

use super::LogView;
use super::diff::hunks;
use crate::library::describe::some_of;
use crate::library::{Book, Code, Error, Result, Target};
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
    /// Texts with no hunks may still differ, in spacing or under a cover.
    pub is_same: bool,
}

pub struct FileDigest {
    pub file: String,
    pub sha256: Digest,
    pub bytes: usize,
    pub words: u32,
    pub revision: u32,
}

impl Book<'_> {
    /// The latest first. A chapter's include its drafts, and deleted chapters of its number.
    pub fn revisions(&mut self, target: &Target) -> Result<Vec<RevisionView>> {
        let mut all = self.all_revisions(target)?;
        all.sort_by_key(|revision| std::cmp::Reverse(revision.record));
        let mut entries = Vec::new();
        for revision in &all {
            entries.extend(self.db.log(revision.record, 1)?);
        }
        let revisions = all.iter().zip(self.log_views(entries)?);
        revisions.map(|(revision, entry)| Ok(self.revision_view(revision, entry)?.0)).collect()
    }

    pub fn revision(&mut self, target: &Target, pick: Pick) -> Result<(RevisionView, String)> {
        let all = self.all_revisions(target)?;
        self.with_text(picked(&all, pick)?)
    }

    /// By default, the current text against the last one that differs from it.
    pub fn compare(
        &mut self,
        target: &Target,
        from: Option<Pick>,
        to: Option<Pick>,
    ) -> Result<Comparison> {
        let all = self.all_revisions(target)?;
        let to = match to {
            Some(pick) => picked(&all, pick)?,
            None => all.first().ok_or_else(|| unknown_revision(0, &all))?,
        };
        let earlier = baseline(&all, to, self.is_current(to)?);
        let from = from.map_or(Ok(earlier.unwrap_or(to)), |pick| picked(&all, pick))?;
        let (from, old) = self.with_text(from)?;
        let (to, new) = self.with_text(to)?;
        // Covered whole, since a hunk has lost the headings that say whom its sentences are about.
        let redactor = self.redactor()?;
        let covered = [&old, &new].map(|text| redactor.redact_document(target, text));
        if covered != [old.as_str(), new.as_str()] {
            self.notify(msg!("text-covered"));
        }
        let hunks = hunks(&covered[0], &covered[1]);
        Ok(Comparison { from, to, hunks, is_same: old == new })
    }

    /// Of the file as it is on the disk.
    pub fn file_digest(&mut self, target: &Target) -> Result<FileDigest> {
        let document = self.read(target)?;
        let bytes = self.folder.read_bytes(&document.file).ok().flatten();
        let bytes = bytes.ok_or_else(|| {
            Code::NotFound.with_message(msg!("file-behind", file = &document.file))
        })?;
        Ok(FileDigest {
            sha256: Digest::of(&bytes),
            bytes: bytes.len(),
            file: document.file,
            words: document.words,
            revision: document.revision,
        })
    }

    /// The likeliest to be meant first: the current document's, and of those the latest.
    fn all_revisions(&mut self, target: &Target) -> Result<Vec<Revision>> {
        let keys: Vec<_> = match target {
            Target::Outline(name) => {
                self.chapters_called(name)?.into_iter().map(DocumentKey::Outline).collect()
            }
            Target::Text(name) | Target::Committed(name) => {
                let ids = self.chapters_called(name)?;
                let texts = ids.iter().copied().map(DocumentKey::Text);
                texts.chain(ids.iter().copied().map(DocumentKey::Draft)).collect()
            }
            _ => vec![self.key_of(target)?],
        };
        let mut all = Vec::new();
        for key in &keys {
            if self.has_place_for(key)? {
                self.notice_edits(key)?;
            }
            all.extend(self.db.revisions(key)?.into_iter().rev());
        }
        if all.is_empty() {
            return Err(self.not_found(target, keys.first().unwrap_or(&DocumentKey::Master))?);
        }
        Ok(all)
    }

    /// The chapter that has the name now, then the deleted ones that had it, the latest first.
    fn chapters_called(&self, name: &ChapterName) -> Result<Vec<ChapterId>> {
        let current = self.db.chapter(name)?.map(|chapter| chapter.slot.id);
        Ok(current.into_iter().chain(self.db.former_chapters(name)?.into_iter().rev()).collect())
    }

    fn is_current(&self, revision: &Revision) -> Result<bool> {
        Ok(self.db.document_info(&revision.key)?.is_some_and(|info| {
            info.revision == revision.revision && revision.digest == Some(info.digest)
        }))
    }

    fn with_text(&self, revision: &Revision) -> Result<(RevisionView, String)> {
        let entry = self.recorded(Some(revision.record), 1)?.pop();
        self.revision_view(
            revision,
            entry.ok_or_else(|| Code::Cache.with_message(msg!("cache-empty")))?,
        )
    }

    fn revision_view(&self, revision: &Revision, entry: LogView) -> Result<(RevisionView, String)> {
        let text = match &revision.digest {
            Some(digest) => self.db.recorded_text(digest)?.unwrap_or_default(),
            None => String::new(),
        };
        let view = RevisionView {
            entry,
            document: self.label(&revision.key)?,
            revision: revision.revision,
            origin: revision.origin,
            words: Length::of(&text, self.meta.language).words,
            is_draft: matches!(revision.key, DocumentKey::Draft(_)),
            is_deleted: !self.has_place_for(&revision.key)?,
            is_current: self.is_current(revision)?,
        };
        Ok((view, text))
    }
}

/// What `to` is compared with by default. For a draft that is the committed text beside it.
fn baseline<'r>(all: &'r [Revision], to: &Revision, is_current: bool) -> Option<&'r Revision> {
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

fn picked(all: &[Revision], pick: Pick) -> Result<&Revision> {
    match pick {
        Pick::Revision(number) => all
            .iter()
            .find(|known| known.revision == number)
            .ok_or_else(|| unknown_revision(number, all)),
        Pick::Record(record) => {
            all.iter().find(|known| known.record == record).ok_or_else(|| unknown_record(record))
        }
        Pick::Draft(record) => all
            .iter()
            .find(|known| known.record == record && matches!(known.key, DocumentKey::Draft(_)))
            .ok_or_else(|| unknown_record(record)),
    }
}

/// `known` has the latest first.
pub(in crate::library) fn unknown_revision<'r>(
    revision: u32,
    known: impl IntoIterator<Item = &'r Revision>,
) -> Error {
    let known = some_of(known.into_iter().map(|known| known.revision).collect());
    Code::NotFound.with_message(msg!("revision-not-found", revision = revision, known = known))
}

pub(in crate::library) fn unknown_record(record: u64) -> Error {
    Code::NotFound.with_message(msg!("record-not-found", record = record))
}
