//! The book's past: who changed what, and every text that it ever had.

use std::time::{Duration, Instant};

use similar::{Algorithm, ChangeTag, capture_diff_slices_deadline, group_diff_ops};

use super::describe::some_of;
use super::{Book, Code, LoggedCall, Refusal, Result, Target};
use crate::msg;
use crate::projection::{Logged, Revision};
use crate::prose::{Length, sentences};
use crate::story::{DocumentKey, Operation, Origin};
use crate::text::{Argument, Digest, Message};

/// After this, a comparison settles for a coarser answer.
const DIFF_PATIENCE: Duration = Duration::from_secs(2);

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

pub struct RevisionView {
    pub entry: LogView,
    pub document: Message,
    pub revision: u32,
    pub origin: Origin,
    pub words: u32,
    pub is_draft: bool,
    pub is_deleted: bool,
}

/// Which of a document's revisions is meant. A record also tells apart those of deleted chapters.
#[derive(Clone, Copy, Debug)]
pub enum Pick {
    Revision(u32),
    Record(u64),
}

pub struct Comparison {
    pub from: RevisionView,
    pub to: RevisionView,
    /// Runs of changed sentences between unchanged ones, each marked `-`, `+` or with a space.
    pub hunks: Vec<Vec<(char, String)>>,
}

pub struct FileDigest {
    pub file: String,
    pub sha256: Digest,
    pub bytes: usize,
    pub words: u32,
    pub revision: u32,
}

impl Book<'_> {
    /// Up to `limit` entries at or before record `last`, the latest first.
    pub fn log(&mut self, last: Option<u64>, limit: u32) -> Result<Vec<LogView>> {
        self.notice_all_files()?;
        self.recorded(last, limit)
    }

    /// As [`Self::log`], without looking at every file for edits first.
    pub fn recorded(&self, last: Option<u64>, limit: u32) -> Result<Vec<LogView>> {
        self.log_views(self.db.log(last.unwrap_or(u64::MAX), limit)?)
    }

    fn log_views(&self, entries: Vec<Logged>) -> Result<Vec<LogView>> {
        let mut tokens = self.library.accounts.tokens()?;
        tokens.retain(|token| {
            token.grant.tenant == *self.caller.tenant() && !token.grant.label.is_empty()
        });
        let view = |entry: Logged| {
            let label = tokens
                .iter()
                .find(|token| token.id == entry.by)
                .map(|token| token.grant.label.clone());
            let summary = self.describe_entry(&entry)?;
            let Logged { record, hash, at, by, operation, .. } = entry;
            Ok(LogView { record, hash, at, by, label, operation, summary })
        };
        entries.into_iter().map(view).collect()
    }

    /// Chapters go by the numbers that they have now.
    pub(super) fn describe_entry(&self, entry: &Logged) -> Result<Message> {
        let mut about: Vec<Argument> = entry.detail.iter().map(Argument::from).collect();
        about.extend(entry.restores.map(|record| msg!("back-to-record", record = record).into()));
        if about.is_empty() {
            let describe = |key: &DocumentKey| match key {
                // A commit may be of facts alone.
                DocumentKey::Text(id) => self.chapter_label(*id),
                _ => Ok(self.label(key)?.into()),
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

    /// The latest first. A chapter's include its drafts, and deleted chapters of its number.
    pub fn revisions(&mut self, target: &Target) -> Result<Vec<RevisionView>> {
        let mut all = self.all_revisions(target)?;
        all.sort_by_key(|revision| std::cmp::Reverse(revision.record));
        Ok(self.revision_views(&all)?.into_iter().map(|(view, _)| view).collect())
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
        let earlier = all
            .iter()
            .find(|old| old.key == to.key && old.record < to.record && old.digest != to.digest);
        let from = from.map_or(Ok(earlier.unwrap_or(to)), |pick| picked(&all, pick))?;
        let ((from, old), (to, new)) = (self.with_text(from)?, self.with_text(to)?);
        // Covered whole, since a hunk has lost the headings that say whom its sentences are about.
        let veil = self.veil()?;
        let covered = [&old, &new].map(|text| veil.cover_document(target, text));
        if covered != [old.as_str(), new.as_str()] {
            self.notify(msg!("text-covered"));
        }
        let [old, new] = covered.each_ref().map(|text| {
            sentences(text)
                .map(str::trim)
                .filter(|sentence| !sentence.is_empty())
                .collect::<Vec<_>>()
        });
        let steps = capture_diff_slices_deadline(
            Algorithm::Myers,
            &old,
            &new,
            Some(Instant::now() + DIFF_PATIENCE),
        );
        let mark = |tag| match tag {
            ChangeTag::Equal => ' ',
            ChangeTag::Delete => '-',
            ChangeTag::Insert => '+',
        };
        let hunks = group_diff_ops(steps, 1).into_iter().map(|hunk| {
            let lines = hunk.iter().flat_map(|step| step.iter_changes(&old, &new));
            lines.map(|line| (mark(line.tag()), line.value().to_owned())).collect()
        });
        Ok(Comparison { from, to, hunks: hunks.collect() })
    }

    /// Of the file as it is on the disk.
    pub fn file_digest(&mut self, target: &Target) -> Result<FileDigest> {
        let document = self.read(target)?;
        let bytes = self.folder.read_bytes(&document.file).ok().flatten();
        let bytes = bytes
            .ok_or_else(|| Code::NotFound.because(msg!("file-behind", file = &document.file)))?;
        Ok(FileDigest {
            sha256: Digest::of(&bytes),
            bytes: bytes.len(),
            file: document.file,
            words: document.words,
            revision: document.revision,
        })
    }

    /// The latest first.
    pub fn calls(&self, limit: u32) -> Result<Vec<LoggedCall>> {
        let mut calls = self.library.calls.latest(self.caller.tenant(), Some(self.id), limit)?;
        calls.reverse();
        Ok(calls)
    }

    /// The likeliest to be meant first: the current document's, and of those the latest.
    fn all_revisions(&mut self, target: &Target) -> Result<Vec<Revision>> {
        let keys = match target {
            Target::Text(name) | Target::Committed(name) | Target::Outline(name) => {
                let current = self.db.chapter(name)?.map(|chapter| chapter.slot.id);
                let ids: Vec<_> = current
                    .into_iter()
                    .chain(self.db.former_chapters(name)?.into_iter().rev())
                    .collect();
                match target {
                    Target::Outline(_) => ids.into_iter().map(DocumentKey::Outline).collect(),
                    _ => ids
                        .iter()
                        .map(|id| DocumentKey::Text(*id))
                        .chain(ids.iter().map(|id| DocumentKey::Draft(*id)))
                        .collect(),
                }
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

    fn with_text(&self, revision: &Revision) -> Result<(RevisionView, String)> {
        self.revision_views(std::slice::from_ref(revision))?
            .pop()
            .ok_or_else(|| Code::Cache.because(msg!("cache-empty")))
    }

    fn revision_views(&self, revisions: &[Revision]) -> Result<Vec<(RevisionView, String)>> {
        let entries = revisions
            .iter()
            .map(|revision| self.db.log(revision.record, 1))
            .collect::<std::result::Result<Vec<_>, _>>()?;
        let view = |(revision, entry): (&Revision, LogView)| {
            let text = revision
                .digest
                .as_ref()
                .map(|digest| self.db.recorded_text(digest))
                .transpose()?
                .flatten()
                .unwrap_or_default();
            let view = RevisionView {
                entry,
                document: self.label(&revision.key)?,
                revision: revision.revision,
                origin: revision.origin,
                words: Length::of(&text, self.meta.language).words,
                is_draft: matches!(revision.key, DocumentKey::Draft(_)),
                is_deleted: !self.has_place_for(&revision.key)?,
            };
            // A list needs only the figures, and may be of many long texts.
            Ok((view, if revisions.len() == 1 { text } else { String::new() }))
        };
        revisions.iter().zip(self.log_views(entries.concat())?).map(view).collect()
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
    }
}

/// `known` has the latest first.
pub(super) fn unknown_revision<'r>(
    revision: u32,
    known: impl IntoIterator<Item = &'r Revision>,
) -> Refusal {
    let known = some_of(known.into_iter().map(|known| known.revision).collect());
    Code::NotFound.because(msg!("revision-not-found", revision = revision, known = known))
}

pub(super) fn unknown_record(record: u64) -> Refusal {
    Code::NotFound.because(msg!("record-not-found", record = record))
}
