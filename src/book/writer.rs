//! How a use case writes to a book. [`Writer::append`] is the only write.

use std::ops::Deref;

use super::access::{Call, Scan};
use super::cache::{Cache, StaleFiles, damaged};
use super::{Error, Reader, Result, Stage};
use crate::store::accounts::Caller;
use crate::store::chain::{Chain, EncodedEntry, Head};
use crate::story::{Change, DocumentKey, Entry, Operation, WorkflowEventKey};
use crate::text::{Digest, shorten};

const MAX_DETAIL_LEN: usize = 500;

/// A book whose write lock this call holds. It reads as a [`Reader`] does, and sees its own writes.
pub struct Writer<'a> {
    reader: Reader<'a>,
    /// A renumbering could not rename the files, so their names mean nothing.
    pub(super) is_moving: bool,
    /// The use case worked from a text whose hand edit was adopted afterwards.
    must_rerun: bool,
}

impl<'a> Deref for Writer<'a> {
    type Target = Reader<'a>;

    fn deref(&self) -> &Reader<'a> {
        &self.reader
    }
}

impl<'a> Writer<'a> {
    /// Brings the book and its folder in step, after whatever happened to either since the last call.
    /// Also returns whether one of `documents` had an edit that the scan missed.
    pub(super) fn refresh(
        call: &Call<'a>,
        cache: &'a mut Cache,
        scan: Scan,
        documents: &[DocumentKey],
    ) -> Result<(Self, bool)> {
        let stale_files = std::mem::take(&mut cache.stale_files);
        let transaction = cache.db.begin()?;
        let mut book =
            Self { reader: Reader::open(call, cache)?, is_moving: false, must_rerun: false };
        book.sync_workspace(&stale_files, scan)?;
        let has_adopted = book.adopt_edits(documents)?;
        transaction.commit()?;
        Ok((book, has_adopted))
    }

    fn sync_workspace(&mut self, stale_files: &StaleFiles, scan: Scan) -> Result<()> {
        self.finish_interrupted_move()?;
        self.remove_leftovers(&stale_files.renumbered)?;
        self.merge_other_copies()?;
        self.prune_outdated_files()?;
        self.for_each_file(&stale_files.documents, Self::sync_file)?;
        match scan {
            Scan::Nothing => return Ok(()),
            Scan::Changed => self.sync_changed_folders()?,
            Scan::Everything => self.sync_all_files()?,
        }
        self.sync_edited_files()
    }

    pub(super) fn run(mut self, use_case: &dyn Fn(&mut Writer) -> Result<()>) -> Result<()> {
        self.reader.db.batch(|| {
            let mut outcome = use_case(&mut self);
            let changed_files = self.changed_files.take();
            if (self.adopt_edits(&changed_files)? || self.must_rerun) && !self.has_written() {
                outcome = use_case(&mut self);
            }
            self.finish(outcome)
        })?
    }

    fn has_written(&self) -> bool {
        self.context.borrow().has_written
    }

    /// Returns whether any of the documents' files had an edit.
    fn adopt_edits(&mut self, keys: &[DocumentKey]) -> Result<bool> {
        if keys.is_empty() {
            return Ok(false);
        }
        let before = self.db.applied()?;
        self.for_each_file(keys, Self::sync_file)?;
        Ok(self.db.applied()? != before)
    }

    /// Appends `changes` as one entry. `request` identifies a call that must not be applied twice.
    pub fn record(
        &mut self,
        operation: Operation,
        request: Option<Digest>,
        mut changes: Vec<Change>,
    ) -> Result<()> {
        for queued in self.db.queued_work()? {
            if changes.iter().any(|change| queued.item.is_done_by(operation, change)) {
                changes.push(Change::RemoveEvent(WorkflowEventKey::Queued(queued.item)));
            }
        }
        self.append(&Entry { request, ..signed(self.caller, operation, changes) })
    }

    /// Appends a decision, with `detail` for the log.
    pub fn decide(
        &mut self,
        operation: Operation,
        detail: &str,
        changes: Vec<Change>,
    ) -> Result<()> {
        let detail = Some(shorten(detail.trim(), MAX_DETAIL_LEN));
        self.append(&Entry { detail, ..signed(self.caller, operation, changes) })
    }

    /// Makes `entry` durable, then brings the files in line. An entry with no changes is skipped.
    pub fn append(&mut self, entry: &Entry) -> Result<()> {
        if entry.changes.is_empty() {
            return Ok(());
        }
        if let Some(damage) = self.damage {
            return Err(damaged(damage));
        }
        // The author's own edit is on the disk already.
        let is_hand_edit = entry.operation == Operation::HandEdit;
        if !is_hand_edit {
            self.refuse_locked(&entry.changes)?;
            self.refuse_if_edited(entry)?;
        }
        let db = self.reader.db;
        let parent =
            db.applied()?.map_or_else(Head::default, |(seq, hash)| Head { seq, hash: Some(hash) });
        let encoded = EncodedEntry::new(entry, &parent)?;
        if !is_hand_edit {
            self.engine.admit_bytes(self.caller, encoded.size())?;
            self.note_outdated_files(entry)?;
        }
        let chain = Chain::at(self.folder.chain());
        let planned = self.move_for(&entry.changes, &encoded.hash)?;

        // Applied first and committed last, so that the chain never gets what cannot be replayed.
        let transaction = db.begin()?;
        db.apply(entry, encoded.seq, &encoded.hash)?;
        if let Some(planned) = &planned {
            self.begin_move(planned)?;
        }
        chain.append(&encoded)?;
        self.context.borrow_mut().has_written |= !is_hand_edit;
        db.set_stamp(&chain.stamp()?)?;
        if let Some(meta) = entry.changes.iter().rev().find_map(Change::book_meta) {
            self.reader.meta = meta.clone();
        }
        if let Some(planned) = &planned {
            self.move_files(planned)?;
        }
        self.for_each_file(&entry.documents(), Self::write_file)?;
        self.prune_outdated_files()?;
        Ok(transaction.commit()?)
    }

    /// Reads the files that `entry` would replace, since the author may have saved one just now.
    fn refuse_if_edited(&mut self, entry: &Entry) -> Result<()> {
        let keys = [self.changed_files.take(), entry.documents()].concat();
        let is_edited = self.adopt_edits(&keys)?;
        self.must_rerun |= is_edited;
        if is_edited { Err(Error::busy()) } else { Ok(()) }
    }

    pub(super) fn for_each_file(
        &mut self,
        keys: &[DocumentKey],
        action: fn(&mut Self, &DocumentKey) -> Result<()>,
    ) -> Result<()> {
        for (done, key) in keys.iter().enumerate() {
            self.context.borrow().report_progress(Stage::Writing, done, keys.len());
            if self.has_place_for(key)? {
                action(self, key)?;
            }
        }
        Ok(())
    }
}

/// An entry by `caller`, dated now.
pub fn signed(caller: &Caller, operation: Operation, changes: Vec<Change>) -> Entry {
    Entry::new(jiff::Timestamp::now(), caller.token(), operation, changes)
}
