//! The steps before the first chapter: the premise, the canon and the roadmap.

use super::is_written_or_skipped;
use crate::book::{Reader, Result};
use crate::features::documents;
use crate::features::workflow::signoff::approvals::stage_prerequisite;
use crate::features::workflow::task::Task;
use crate::guide::Form;
use crate::story::{ApprovalStage, DocumentKey, Position, Scale, WorkItem, Workflow};

/// `last` is the last chapter written. Once there is one, only a strict book is sent back here.
pub fn setup_task(book: &Reader, last: u32) -> Result<Option<Task>> {
    if book.meta.workflow == Workflow::Strict {
        return_some!(stage_prerequisite(book, ApprovalStage::Canon)?);
    } else if last == 0 {
        return_some!(setting_task(book, documents::form_name(book, Form::Spec)?)?);
        return_some!(canon_task(book)?);
    } else {
        return Ok(None);
    }
    Ok((!is_written_or_skipped(book, &DocumentKey::Master)?).then_some(Task::Roadmap))
}

pub fn canon_task(book: &Reader) -> Result<Option<Task>> {
    if Scale::of(&book.meta).is_none() && !book.db.is_skipped(WorkItem::Scale)? {
        return Ok(Some(Task::Scale));
    }
    for form in Form::CANON {
        return_some!(setting_task(book, documents::form_name(book, form)?)?);
    }
    if book.db.cast(Position::END, 1)?.is_empty() && !book.db.is_skipped(WorkItem::Cast)? {
        return Ok(Some(Task::Cast));
    }
    setting_task(book, documents::style_name(book)?)
}

fn setting_task(book: &Reader, name: String) -> Result<Option<Task>> {
    let key = DocumentKey::Setting(name.clone());
    let is_open =
        !documents::is_filled(book, &name)? && !book.db.is_skipped(WorkItem::Document(key))?;
    Ok(is_open.then_some(Task::Setting(name)))
}
