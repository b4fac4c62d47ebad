//! Verifying a book: its chain, its cache and its files.

use std::collections::HashSet;

use super::divergence::OTHER_COPY;
use super::files::Drift;
use super::recovery::{damaged, is_sound, replay};
use super::{Book, CallContext, Caller, Code, Library, OpenMode, Result, Role};
use crate::msg;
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

impl Library {
    /// Reports files that the author added, renamed or edited, and does not go looking to adopt them.
    pub fn diagnose(
        &self,
        caller: &Caller,
        id: &BookId,
        report: &mut CallContext,
    ) -> Result<Diagnosis> {
        self.visit(caller, id, report, OpenMode::Inspection, |book| book.diagnose())
    }

    /// Throws the cache away and replays the chain.
    ///
    /// The cache of a damaged book may hold more than its chain still gives, so that takes `confirmed`.
    pub fn rebuild(
        &self,
        caller: &Caller,
        id: &BookId,
        confirmed: bool,
        report: &mut CallContext,
    ) -> Result<Diagnosis> {
        super::require(caller, Role::Writer)?;
        if !confirmed && !self.with_book(caller, id, report, |book| is_sound(book.folder))? {
            return Err(Code::Damaged.with_message(msg!("rebuild-needs-confirm")));
        }
        self.visit(caller, id, report, OpenMode::Rebuild, |book| {
            book.notify(msg!("cache-rebuilt"));
            book.diagnose()
        })
    }
}

impl Book<'_> {
    fn diagnose(&mut self) -> Result<Diagnosis> {
        let scratch = self.folder.scratch()?;
        let mut diagnosis = self.check_chain(&Projection::open(&scratch.path("replay.sqlite"))?)?;
        diagnosis.problems.extend(self.check_files()?);
        Ok(diagnosis)
    }

    /// Adopts every hand edit, and writes again every file that is gone or behind.
    pub fn reconcile(&mut self) -> Result<Diagnosis> {
        self.require(Role::Writer)?;
        self.notice_all_files()?;
        for document in self.db.documents()? {
            self.notice_edits(&document.key)?;
        }
        self.diagnose()
    }

    fn check_chain(&self, fresh: &Projection) -> Result<Diagnosis> {
        let _unsaved = fresh.begin()?;
        let replay = replay(&Chain::at(self.folder.chain()), fresh)?;
        let problem = if let Step::Damaged(damage) | Step::Torn(_, damage) = &replay.end {
            // Decay changes no size or time, so make the next call look for itself.
            self.db.set_stamp(&Digest::of(""))?;
            Some(damaged(damage).message)
        } else if !self.db.is_sound()? {
            return Err(Code::Cache.with_message(msg!("cache-unusable", cause = "integrity_check")));
        } else {
            let tables = self.db.tables_differing_from(fresh)?;
            (!tables.is_empty()).then(|| msg!("cache-differs", tables = tables))
        };
        let problems = problem.map(|message| Problem { severity: Severity::Error, message });
        Ok(Diagnosis { records: replay.head.seq, problems: problems.into_iter().collect() })
    }

    fn check_files(&self) -> Result<Vec<Problem>> {
        let (mut problems, mut accounted) = (Vec::new(), HashSet::new());
        for document in self.db.documents()? {
            let (file, drift) = self.drift(&document.key)?;
            let message = match drift {
                Drift::None => None,
                Drift::Vanished | Drift::Behind => Some(msg!("file-behind", file = &file)),
                Drift::Edited(_) => Some(msg!("file-edited", file = &file)),
                Drift::Unusable(flaw) => Some(flaw.message(&file)),
            };
            problems.extend(message.map(warning));
            accounted.insert(file);
        }
        for folder in document_folders(self.meta.folders) {
            // A folder that cannot be listed has shown up above, through its documents.
            let strays = self.folder.files_in(folder).unwrap_or_default().into_iter();
            for file in strays.filter(|file| file.ends_with(".md") && !accounted.contains(file)) {
                problems.push(match self.is_copy(&file)? {
                    true => warning(msg!("file-conflict-copy", file = file)),
                    false => note(msg!("file-stray", file = file)),
                });
            }
        }
        for file in self.folder.set_aside_files()? {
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
}
