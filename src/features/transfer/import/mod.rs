//! An import is one entry of the chain, and a new book appears with it or not at all.

mod documents;
mod drafts;
mod facts;
mod numbering;
mod plan;
mod report;

pub use report::{import_breakdown, import_summary};

use std::cell::RefCell;

use serde::Serialize;

use crate::book::{CallContext, Code, Engine, Result, Stage, Writer, require, signed};
use crate::features::create::{blank_meta, first_changes};
use crate::manuscript::{self, Account, ImportOptions, Kind, Manuscript, Source};
use crate::msg;
use crate::store::accounts::{Caller, Role};
use crate::store::projection::Projection;
use crate::story::{BookId, Change, ChapterName, Division, Entry, Operation, Workflow, vocabulary};
use crate::text::Language;
use plan::Plan;

#[derive(Clone, Debug, Default)]
pub struct Import {
    pub reading: ImportOptions,
    /// The number that the source's first chapter is to have.
    pub first: Option<u32>,
    /// For a new book.
    pub title: Option<String>,
    pub dry_run: bool,
}

vocabulary!(
    /// What becomes of a chapter of the source. One that `Differs` is kept beside the book's own,
    /// and one that is `Held` waits as a draft for its verdict.
    ImportOutcome { Added, Unchanged, Differs, Held }
);

#[derive(Debug, Serialize)]
pub struct ImportedChapter {
    pub chapter: ChapterName,
    pub title: Option<String>,
    /// Its label in the source, if that had another number.
    pub printed: Option<String>,
    pub words: u32,
    pub opening: String,
    #[serde(rename = "fate")]
    pub outcome: ImportOutcome,
}

pub struct Imported {
    pub id: BookId,
    pub title: String,
    pub language: Language,
    pub is_new: bool,
    pub kind: Kind,
    pub encoding: &'static str,
    pub chapters: Vec<ImportedChapter>,
    pub divisions: Vec<Division>,
    pub account: Account,
    /// The names of the notes that hold what is no chapter.
    pub notes: Vec<String>,
    /// The book's chapters that have no facts yet.
    pub pending: u32,
}

pub fn import(
    engine: &Engine,
    caller: &Caller,
    id: &BookId,
    source: Source<'_>,
    import: &Import,
    context: &mut CallContext,
) -> Result<Imported> {
    require(caller, Role::Writer)?;
    engine.check_reach(caller, id)?;
    context.report_progress(Stage::Reading, 0, 1);
    let manuscript = manuscript::read(source, &import.reading)?;
    let imported = match engine.locate(caller, id)? {
        None => import_new_book(engine, caller, id, manuscript, import, context)?,
        Some(_) => {
            // The engine may run a use case twice, but a copy for that would double the memory.
            let manuscript = RefCell::new(Some(manuscript));
            let take_manuscript =
                || manuscript.take().ok_or_else(|| Code::Busy.with_message(msg!("import-again")));
            engine
                .book(caller, id, context)
                .write(|book| import_into(book, take_manuscript, import))?
        }
    };
    if !import.dry_run {
        engine.book(caller, id, context).read(|book| book.index_in_bulk())?;
    }
    Ok(imported)
}

fn import_new_book(
    engine: &Engine,
    caller: &Caller,
    id: &BookId,
    manuscript: Manuscript,
    import: &Import,
    context: &mut CallContext,
) -> Result<Imported> {
    let title = import.title.clone().or(manuscript.title.clone()).unwrap_or_else(|| id.to_string());
    let meta = blank_meta(title, manuscript.language);
    let first_changes = first_changes(&meta);
    let db = Projection::in_memory()?;
    db.dry_run(&first_changes)?.commit()?;
    let plan = Plan::new(&db, &meta, manuscript);
    let (changes, imported) = plan.make(id, import.first, ImportOutcome::Added, context)?;
    if !import.dry_run {
        let entries =
            [signed(caller, Operation::Init, first_changes), entry(caller, changes, &imported)];
        if !engine.start_book(caller, id, entries)? {
            return Err(Code::Busy.with_message(msg!("import-again")));
        }
    }
    Ok(Imported { is_new: true, ..imported })
}

fn entry(caller: &Caller, changes: Vec<Change>, imported: &Imported) -> Entry {
    Entry { detail: Some(imported.kind.to_string()), ..signed(caller, Operation::Import, changes) }
}

fn import_into(
    book: &mut Writer,
    manuscript: impl Fn() -> Result<Manuscript>,
    import: &Import,
) -> Result<Imported> {
    book.require(Role::Writer)?;
    book.sync_all_files()?;
    if import.title.as_ref().is_some_and(|title| *title != book.meta.title) {
        book.notify(msg!("arg-ignored", path = "title"));
    }
    let needs_verdict = book.meta.workflow != Workflow::Light && book.caller.role() < Role::Owner;
    let outcome = if needs_verdict { ImportOutcome::Held } else { ImportOutcome::Added };
    let plan = Plan::new(book.db, &book.meta, manuscript()?);
    let (changes, imported) =
        plan.make(book.id, import.first, outcome, &mut book.context.borrow_mut())?;
    if !import.dry_run {
        book.append(&entry(book.caller, changes, &imported))?;
    }
    Ok(imported)
}
