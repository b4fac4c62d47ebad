//! Changes to the past. Each is planned as one entry, previewed, and applied by its ticket.

mod address_forms;
mod finding_ids;
mod lock;
mod merge;
mod rename;
mod renumber;
mod reorder;
mod replace;
mod restore;
mod rollback;
mod undo;
mod undo_effects;
mod verdict;

pub use undo::{Redo, can_undo, next_redo, redo};

use crate::book::{Code, Reader, Result, Writer, signed};
use crate::features::check::REOPENED;
use crate::features::impact::{self, Impact};
use crate::msg;
use crate::store::accounts::Role;
use crate::story::{Change, ChapterName, ChapterRange, Entry, Operation};
use crate::text::{Digest, Message, shorten};
use lock::plan_lock;
use merge::plan_merge;
use rename::plan_rename;
use reorder::{plan_delete, plan_insert, plan_move};
use replace::plan_replacement;
use rollback::plan_rollback;
use undo::plan_undo;
use verdict::plan_verdict;

const MAX_DETAIL_LEN: usize = 200;

#[derive(Clone, Debug, serde::Serialize)]
pub enum Revise {
    Insert(ChapterName),
    Delete(ChapterName),
    Move {
        chapter: ChapterName,
        to: u32,
    },
    Rename {
        name: String,
        to: String,
    },
    Merge {
        name: String,
        to: String,
    },
    ReplaceAll {
        find: String,
        replace: String,
        ranges: Vec<ChapterRange>,
    },
    Rollback {
        chapter: ChapterName,
        revision: u32,
    },
    /// Back to the state after this record, or else one step.
    Undo(Option<u64>),
    Lock {
        ranges: Vec<ChapterRange>,
        chapter: Option<ChapterName>,
        locked: bool,
    },
    /// Confirms or dismisses a statement, or that a name is a person's.
    Verdict {
        name: String,
        is_right: bool,
    },
}

#[derive(Default)]
pub struct Revised {
    pub applied: bool,
    /// Whether it changes anything. False if the ticket had been used.
    pub changes: bool,
    pub ticket: String,
    /// What it does.
    pub effects: Vec<Message>,
    pub impact: Impact,
}

struct Plan {
    operation: Operation,
    detail: Option<String>,
    restores: Option<u64>,
    changes: Vec<Change>,
    effects: Vec<Message>,
    /// False if the change cannot make one chapter contradict another.
    may_contradict: bool,
}

impl Plan {
    fn new(
        operation: Operation,
        detail: &str,
        changes: Vec<Change>,
        effects: Vec<Message>,
    ) -> Self {
        let detail = (!detail.is_empty()).then(|| shorten(detail, MAX_DETAIL_LEN));
        let may_contradict =
            !matches!(operation, Operation::Insert | Operation::Lock | Operation::Unlock);
        Self { operation, detail, restores: None, changes, effects, may_contradict }
    }
}

/// Without a ticket it only previews. A ticket is good for one request on one state of the book.
pub fn revise(book: &mut Writer, request: &Revise, ticket: Option<&str>) -> Result<Revised> {
    let is_locking = matches!(request, Revise::Lock { .. });
    book.require(if is_locking { Role::Owner } else { Role::Writer })?;
    let request_digest = |state: &str| Digest::of(serde_json::json!([state, request]).to_string());
    if let Some(ticket) = ticket
        && book.db.has_request(&request_digest(ticket))?
    {
        book.notify(msg!("already-applied"));
        return Ok(Revised { applied: true, ticket: ticket.to_owned(), ..Revised::default() });
    }
    // The preview has checked every file, and an edit adopted since then voids its ticket.
    if ticket.is_none() {
        book.sync_all_files()?;
    }
    book.pin_hidden_secrets()?;
    book.pin_retracted_secrets()?;
    let (_, head) =
        book.db.applied()?.ok_or_else(|| Code::Cache.with_message(msg!("cache-empty")))?;
    let current = request_digest(head.as_str()).short().to_owned();
    if ticket.is_some_and(|ticket| ticket != current) {
        return Err(Code::Conflict.with_message(msg!("ticket-stale")));
    }
    let Plan { operation, detail, restores, mut changes, effects, may_contradict } =
        plan(book, request)?;
    book.refuse_locked(&changes)?;
    let mut impact =
        if may_contradict { impact::analyze(book, &changes, None)? } else { Impact::default() };
    // An undo brings back the to-do list as it was, and the debts that were open then.
    if operation == Operation::Undo {
        impact.findings.retain(|finding| finding.rule != REOPENED);
    } else {
        // A rename rewrites every text itself.
        if may_contradict && operation != Operation::Rename {
            impact = impact.with_outdated(book, &changes)?;
        }
        changes.append(&mut impact.changes);
    }
    let revised = Revised {
        applied: ticket.is_some(),
        changes: !changes.is_empty(),
        ticket: current,
        effects: if changes.is_empty() { Vec::new() } else { effects },
        impact,
    };
    if let Some(ticket) = ticket {
        let request = Some(request_digest(ticket));
        let entry = signed(book.caller, operation, changes);
        book.append(&Entry { request, detail, restores, ..entry })?;
    }
    Ok(revised)
}

/// For a change that is small enough to need no preview.
pub fn revise_at_once(book: &mut Writer, request: &Revise) -> Result<Revised> {
    let ticket = revise(book, request, None)?.ticket;
    revise(book, request, Some(&ticket))
}

fn plan(book: &Reader, request: &Revise) -> Result<Plan> {
    match request {
        Revise::Insert(chapter) => plan_insert(book, chapter),
        Revise::Delete(chapter) => plan_delete(book, chapter),
        Revise::Move { chapter, to } => plan_move(book, chapter, *to),
        Revise::Rename { name, to } => plan_rename(book, name, to),
        Revise::Merge { name, to } => plan_merge(book, name, to),
        Revise::ReplaceAll { find, replace, ranges } => {
            plan_replacement(book, find, replace, ranges)
        }
        Revise::Rollback { chapter, revision } => plan_rollback(book, chapter, *revision),
        Revise::Verdict { name, is_right } => plan_verdict(book, name, *is_right),
        Revise::Undo(to) => plan_undo(book, *to),
        Revise::Lock { ranges, chapter, locked } => {
            plan_lock(book, ranges, chapter.as_ref(), *locked)
        }
    }
}
