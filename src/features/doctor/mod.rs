//! Verifying a book: its chain, its cache and its files.

mod gaps;
mod repair;

pub use repair::{Repair, repair};

use std::collections::HashSet;

use crate::book::{
    CallContext, Code, Engine, FileStatus, OTHER_COPY, Reader, Result, Scan, damaged, is_sound,
    replay, require,
};
use crate::msg;
use crate::store::accounts::{Caller, Role};
use crate::store::chain::{Chain, Step};
use crate::store::projection::Projection;
use crate::store::workspace::document_folders;
use crate::story::{BookId, Severity};
use crate::text::{Digest, Message};

pub struct Problem {
    pub severity: Severity,
    pub message: Message,
}

pub struct Diagnosis {
    /// How many records were verified.
    pub records: u64,
    pub problems: Vec<Problem>,
}

impl Diagnosis {
    pub fn is_ok(&self) -> bool {
        self.problems.iter().all(|problem| problem.severity != Severity::Error)
    }
}

fn warning(message: Message) -> Problem {
    Problem { severity: Severity::Warning, message }
}

fn note(message: Message) -> Problem {
    Problem { severity: Severity::Info, message }
}

/// Checks the chain, the cache and the files. It reports hand edits, and does not adopt them.
pub fn diagnose(
    engine: &Engine,
    caller: &Caller,
    id: &BookId,
    context: &mut CallContext,
) -> Result<Diagnosis> {
    let mut inspect = |check: fn(&Reader) -> Result<Diagnosis>| {
        let access = engine.book(caller, id, context).scanning(Scan::Nothing);
        match access.read(|book| Ok((check(book)?, book.is_latest()?)))? {
            (found, is_latest) if is_latest || found.problems.is_empty() => Ok(found),
            // A write that came in between looks like a problem, so look again with writers kept out.
            _ => engine.book(caller, id, context).scanning(Scan::Nothing).write(|book| check(book)),
        }
    };
    let mut diagnosis = inspect(check_chain)?;
    let files = inspect(|book| Ok(Diagnosis { records: 0, problems: check_files(book)? }))?;
    if !diagnosis.is_ok() {
        // Bit rot changes no size or time, so clear the stamp to make the next call read the chain.
        let access = engine.book(caller, id, context);
        access.with_cache(|_, cache| Ok(cache.db.set_stamp(&Digest::of(""))?))?;
    }
    diagnosis.problems.extend(files.problems);
    Ok(diagnosis)
}

/// Replaces the cache with a replay of the chain.
///
/// The cache of a damaged book may hold more than its chain still gives, so that takes `confirmed`.
pub fn rebuild(
    engine: &Engine,
    caller: &Caller,
    id: &BookId,
    confirmed: bool,
    context: &mut CallContext,
) -> Result<Diagnosis> {
    require(caller, Role::Writer)?;
    // An append that is under way looks torn, so a chain that seems damaged is read again under the lock.
    if !confirmed
        && !engine.book(caller, id, context).read(|book| is_sound(book.folder))?
        && !engine.book(caller, id, context).write(|book| is_sound(book.folder))?
    {
        return Err(Code::Damaged.with_message(msg!("rebuild-needs-confirm")));
    }
    engine.book(caller, id, context).rebuild_cache()?;
    // A read brings the files in step with the new cache, which `diagnose` does not.
    engine.book(caller, id, context).read(|_| Ok(()))?;
    context.notices.push(msg!("cache-rebuilt"));
    diagnose(engine, caller, id, context)
}

/// Adopts every hand edit, and writes again every file that is gone or behind.
pub fn reconcile(
    engine: &Engine,
    caller: &Caller,
    id: &BookId,
    context: &mut CallContext,
) -> Result<Diagnosis> {
    engine.book(caller, id, context).scanning(Scan::Everything).write(|book| {
        book.require(Role::Writer)?;
        book.db.documents()?.iter().try_for_each(|document| book.sync_file(&document.key))
    })?;
    diagnose(engine, caller, id, context)
}

fn check_chain(book: &Reader) -> Result<Diagnosis> {
    let scratch = book.folder.scratch()?;
    let fresh = Projection::open(&scratch.path("replay.sqlite"))?;
    let _unsaved = fresh.begin()?;
    // Later entries are other calls' writes. A damaged book has none.
    let until = book.db.applied()?.map(|(seq, _)| seq).filter(|_| book.damage.is_none());
    let replay = replay(&Chain::at(book.folder.chain()), &fresh, until)?;
    let problem = if let Step::Damaged(damage) | Step::Torn(_, damage) = &replay.end {
        Some(damaged(damage).message)
    } else if !book.db.is_sound()? {
        return Err(Code::Cache.with_message(msg!("cache-unusable", cause = "integrity_check")));
    } else {
        let tables = book.db.tables_differing_from(&fresh)?;
        (!tables.is_empty()).then(|| msg!("cache-differs", tables = tables))
    };
    let problems = problem.map(|message| Problem { severity: Severity::Error, message });
    Ok(Diagnosis { records: replay.head.seq, problems: problems.into_iter().collect() })
}

fn check_files(book: &Reader) -> Result<Vec<Problem>> {
    let (mut problems, mut known_files) = (Vec::new(), HashSet::new());
    for document in book.db.documents()? {
        let (file, drift) = book.file_status(&document.key)?;
        let message = match drift {
            FileStatus::None => None,
            FileStatus::Vanished | FileStatus::Behind => Some(msg!("file-behind", file = &file)),
            FileStatus::Edited(_) => Some(msg!("file-edited", file = &file)),
            FileStatus::Unusable(flaw) => Some(flaw.message(&file)),
        };
        problems.extend(message.map(warning));
        known_files.insert(file);
    }
    for folder in document_folders(book.meta.folders) {
        // A folder that cannot be listed has shown up above, through its documents.
        let strays = book.folder.files_in(folder).unwrap_or_default().into_iter();
        for file in strays.filter(|file| file.ends_with(".md") && !known_files.contains(file)) {
            problems.push(match book.is_copy(&file)? {
                true => warning(msg!("file-conflict-copy", file = file)),
                false => note(msg!("file-stray", file = file)),
            });
        }
    }
    for file in book.folder.set_aside_files()? {
        problems.push(if file.contains(".jsonl") {
            warning(msg!("chain-copy-kept", file = file))
        } else if file.contains(OTHER_COPY) {
            warning(msg!("other-copy-kept", folder = file))
        } else {
            note(msg!("file-kept", file = file))
        });
    }
    Ok(problems)
}
