//! How a use case reads a book.

use std::cell::{Cell, RefCell};

use parking_lot::{Mutex, MutexGuard};

use super::access::Call;
use super::cache::{Cache, damaged};
use super::index::SearchIndex;
use super::{BookStatus, CallContext, Code, Engine, Result, require};
use crate::i18n::HiddenSecret;
use crate::msg;
use crate::store::accounts::{Caller, Role};
use crate::store::chain::{Chain, Damage};
use crate::store::projection::Projection;
use crate::store::workspace::BookFolder;
use crate::story::{BookId, BookMeta, DocumentKey, Position, WorkItem, Workflow};
use crate::text::Message;

/// One caller's view of one book. No other call changes what it sees, and it cannot write.
pub struct Reader<'a> {
    pub(crate) engine: &'a Engine,
    pub(crate) id: &'a BookId,
    pub(crate) caller: &'a Caller,
    pub(crate) folder: &'a BookFolder,
    pub(crate) db: &'a Projection,
    pub(crate) meta: BookMeta,
    pub(crate) damage: Option<&'a Damage>,
    pub(crate) context: &'a RefCell<CallContext>,
    pub(super) index: &'a RefCell<Option<SearchIndex>>,
    /// Documents that were read although their files have changed since the cache saw them.
    pub(super) changed_files: RefCell<Vec<DocumentKey>>,
    /// The secrets that were last found hidden, and in which chapter.
    pub(super) hidden: Cell<Option<(u32, Vec<HiddenSecret>)>>,
    /// The chapter that the reply looks from, if not the last one.
    viewpoint: Cell<Option<u32>>,
    step_lock: &'a Mutex<()>,
}

impl<'a> Reader<'a> {
    pub(super) fn open(call: &Call<'a>, cache: &'a Cache) -> Result<Self> {
        let Call { engine, id, caller, folder, context, .. } = *call;
        let damage = cache.damage();
        let Some(meta) = cache.db.meta()? else {
            return Err(damage.map_or(Code::Cache.with_message(msg!("cache-empty")), damaged));
        };
        Ok(Self {
            engine,
            id,
            caller,
            folder,
            db: &cache.db,
            meta,
            damage,
            context,
            index: &cache.index,
            changed_files: RefCell::default(),
            hidden: Cell::default(),
            viewpoint: Cell::default(),
            step_lock: &call.open.step_lock,
        })
    }

    /// Leaves in the context what every reply needs, whatever the use case's `outcome`.
    pub(super) fn finish(&self, outcome: Result<()>) -> Result<()> {
        if let Some(damage) = self.damage.filter(|_| outcome.is_ok()) {
            self.notify(damaged(damage).message);
        }
        let (status, redactor) = (self.status()?, self.redactor()?);
        let mut context = self.context.borrow_mut();
        (context.status, context.redactor) = (Some(status), redactor);
        outcome
    }

    pub fn status(&self) -> Result<BookStatus> {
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

    /// A strict book needs its plans, whatever was declined before it became one.
    pub fn is_planning_declined(&self) -> Result<bool> {
        Ok(self.meta.workflow != Workflow::Strict && self.db.is_skipped(WorkItem::Planning)?)
    }

    /// A long read holds this for each of its steps. Any number of long reads of one book then share
    /// one core, and leave the others to other authors.
    pub fn take_turn(&self) -> MutexGuard<'a, ()> {
        self.step_lock.lock()
    }

    /// False if the chain has changed since this view was taken.
    pub fn is_latest(&self) -> Result<bool> {
        Ok(self.db.stamp()? == Some(Chain::at(self.folder.chain()).stamp()?))
    }

    pub fn notify(&self, notice: Message) {
        let notices = &mut self.context.borrow_mut().notices;
        if !notices.contains(&notice) {
            notices.push(notice);
        }
    }

    pub fn notify_all(&self, notices: impl IntoIterator<Item = Message>) {
        notices.into_iter().for_each(|notice| self.notify(notice));
    }

    pub fn shows_spoilers(&self) -> bool {
        self.context.borrow().spoilers
    }

    /// Secrets that are still hidden in `chapter` stay out of this call's reply.
    pub fn look_from(&self, chapter: u32) {
        self.viewpoint.set(Some(chapter));
    }

    pub fn viewpoint(&self) -> Result<u32> {
        Ok(self.viewpoint.get().map_or_else(|| self.db.last_number(Position::END), Ok)?)
    }

    /// Refuses a caller who lacks `role`, and any caller if the book is damaged.
    pub fn require(&self, role: Role) -> Result<()> {
        require(self.caller, role)?;
        self.damage.map_or(Ok(()), |damage| Err(damaged(damage)))
    }
}
