//! One call's use of one book, and the single path by which anything is added to it.

use std::cell::RefCell;

use super::recovery::{Cache, Unsettled, damaged};
use super::search::Searchable;
use super::{Caller, Code, Library, OpenMode, Redactor, Result, Role, signed};
use crate::msg;
use crate::store::chain::{Chain, Damage, EncodedEntry, Head};
use crate::store::projection::Projection;
use crate::store::workspace::BookFolder;
use crate::story::{BookId, BookMeta, Change, DocumentKey, Entry, Operation, Position, vocabulary};
use crate::text::{Digest, Language, Message};

/// What a call learns about its book besides its result, whether or not it succeeds.
#[derive(Default)]
pub struct CallContext {
    pub notices: Vec<Message>,
    pub standing: Option<BookStatus>,
    pub redactor: Redactor,
    /// Set by the caller, to be shown hidden secrets.
    pub spoilers: bool,
    /// Set by the caller, to be told how far a long call has got.
    pub watcher: Option<Watcher>,
    pub(super) wrote: bool,
    pub(super) searched: bool,
}

/// Takes a stage, how much of it is done, and how much there is.
pub type Watcher = Box<dyn Fn(Stage, usize, usize)>;

vocabulary!(Stage { Reading, Recording, Writing, Indexing });

impl CallContext {
    pub(super) fn tell(&self, stage: Stage, done: usize, total: usize) {
        self.watcher.iter().for_each(|watcher| watcher(stage, done, total));
    }
}

/// Where a book stands: the content of the status line.
#[derive(Clone, Debug, PartialEq)]
pub struct BookStatus {
    pub id: BookId,
    pub title: String,
    pub language: Language,
    pub chapters: u32,
    pub words: u64,
    pub next_chapter: u32,
    pub open_debts: u32,
    pub damaged: bool,
}

/// A locked book whose cache is current, in the hands of one caller.
pub struct Book<'a> {
    pub(super) library: &'a Library,
    pub(super) id: &'a BookId,
    pub(super) caller: &'a Caller,
    pub(super) folder: &'a BookFolder,
    pub(super) db: &'a Projection,
    pub(super) searchable: &'a RefCell<Option<Searchable>>,
    pub(super) meta: BookMeta,
    pub(super) damage: Option<&'a Damage>,
    pub(super) report: &'a mut CallContext,
    /// A renumbering could not rename the files, so their names mean nothing.
    pub(super) is_moving: bool,
    /// Another call holds the book, so this one may change neither it nor its files.
    pub(super) is_read_only: bool,
    /// The chapter that the reply looks from, if not the last one.
    viewpoint: Option<u32>,
    unsettled: Unsettled,
}

impl<'a> Book<'a> {
    pub(super) fn open(
        library: &'a Library,
        id: &'a BookId,
        caller: &'a Caller,
        folder: &'a BookFolder,
        cache: &'a mut Cache,
        report: &'a mut CallContext,
    ) -> Result<Self> {
        let unsettled = std::mem::take(&mut cache.unsettled);
        let (db, damage) = (&cache.db, cache.damage());
        let unreadable =
            || damage.map_or_else(|| Code::Cache.with_message(msg!("cache-empty")), damaged);
        let meta = db.meta()?.ok_or_else(unreadable)?;
        Ok(Self {
            library,
            id,
            caller,
            folder,
            db,
            searchable: &cache.searchable,
            meta,
            damage,
            report,
            is_moving: false,
            is_read_only: false,
            viewpoint: None,
            unsettled,
        })
    }

    pub(super) fn run<T>(
        mut self,
        visit: OpenMode,
        use_case: impl Fn(&mut Self) -> Result<T>,
    ) -> Result<T> {
        // One transaction for the call spares SQLite a lock for every statement.
        let transaction = self.db.begin()?;
        if !self.is_read_only {
            self.sync_files(visit)?;
        }
        let outcome = use_case(&mut self);
        if let Some(damage) = self.damage.filter(|_| outcome.is_ok()) {
            self.notify(damaged(damage).message);
        }
        self.report.standing = Some(self.standing()?);
        self.report.redactor = self.redactor()?;
        transaction.commit()?;
        outcome
    }

    pub(super) fn run_read_only<T>(self, use_case: impl Fn(&mut Self) -> Result<T>) -> Result<T> {
        Self { is_read_only: true, ..self }.run(OpenMode::Glance, use_case)
    }

    /// Brings the book and its folder in step, after whatever happened to either since the last call.
    fn sync_files(&mut self, visit: OpenMode) -> Result<()> {
        let Unsettled { documents, renumbered } = std::mem::take(&mut self.unsettled);
        self.finish_any_move()?;
        self.remove_leftovers(&renumbered)?;
        self.take_in_other_copies()?;
        self.prune_outdated_files()?;
        self.each_file(&documents, Self::notice_edits)?;
        if visit != OpenMode::Inspection {
            self.notice_changed_folders()?;
            self.notice_edited_files()?;
        }
        Ok(())
    }

    pub fn standing(&self) -> Result<BookStatus> {
        let totals = self.db.totals(Position::END, self.meta.language)?;
        Ok(BookStatus {
            id: self.id.clone(),
            title: self.meta.title.clone(),
            language: self.meta.language,
            chapters: totals.chapters,
            words: totals.words,
            next_chapter: totals.last + 1,
            open_debts: self.db.open_debt_count(Position::END)?,
            damaged: self.damage.is_some(),
        })
    }

    pub(super) fn notify(&mut self, notice: Message) {
        if !self.report.notices.contains(&notice) {
            self.report.notices.push(notice);
        }
    }

    /// Secrets that are still hidden in `chapter` stay out of this call's reply.
    pub(super) fn look_from(&mut self, chapter: u32) {
        self.viewpoint = Some(chapter);
    }

    pub(super) fn viewpoint(&self) -> Result<u32> {
        Ok(self.viewpoint.map_or_else(|| self.db.last_number(Position::END), Ok)?)
    }

    /// Refuses a caller who may not do this, and any write to a damaged book.
    pub(super) fn require(&self, role: Role) -> Result<()> {
        super::require(self.caller, role)?;
        self.damage.map_or(Ok(()), |damage| Err(damaged(damage)))
    }

    /// Makes `changes` durable as one entry, then brings the files in line. No changes, no entry.
    pub(super) fn record(
        &mut self,
        operation: Operation,
        request: Option<Digest>,
        mut changes: Vec<Change>,
    ) -> Result<()> {
        changes.extend(self.queued_work_ended_by(operation, &changes)?);
        self.append(&Entry { request, ..signed(self.caller, operation, changes) })
    }

    pub(super) fn append(&mut self, entry: &Entry) -> Result<()> {
        if entry.changes.is_empty() {
            return Ok(());
        }
        if let Some(damage) = self.damage {
            return Err(damaged(damage));
        }
        if self.is_read_only {
            return Err(super::busy());
        }
        let parent = self
            .db
            .applied()?
            .map_or_else(Head::default, |(seq, hash)| Head { seq, hash: Some(hash) });
        let encoded = EncodedEntry::new(entry, &parent)?;
        // The author's own edit is on the disk already.
        let is_hand_edit = entry.operation == Operation::HandEdit;
        if !is_hand_edit {
            self.refuse_locked(&entry.changes)?;
            self.library.admit_bytes(self.caller, encoded.size())?;
            self.note_outdated_files(entry)?;
        }
        let chain = Chain::at(self.folder.chain());
        let planned = self.move_for(&entry.changes, &encoded.hash)?;

        // Applied first and committed last, so that the chain never gets what cannot be replayed.
        let transaction = self.db.begin()?;
        self.db.apply(entry, encoded.seq, &encoded.hash)?;
        planned.iter().try_for_each(|planned| self.begin_move(planned))?;
        chain.append(&encoded)?;
        self.report.wrote |= !is_hand_edit;
        self.db.set_stamp(&chain.stamp()?)?;
        planned.iter().try_for_each(|planned| self.move_files(planned))?;
        self.each_file(&entry.documents(), Self::write_file)?;
        self.prune_outdated_files()?;
        Ok(transaction.commit()?)
    }

    pub(super) fn each_file(
        &mut self,
        keys: &[DocumentKey],
        settle: fn(&mut Self, &DocumentKey) -> Result<()>,
    ) -> Result<()> {
        for (done, key) in keys.iter().enumerate() {
            self.report.tell(Stage::Writing, done, keys.len());
            if self.has_place_for(key)? {
                settle(self, key)?;
            }
        }
        Ok(())
    }
}
