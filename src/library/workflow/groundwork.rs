//! The steps before the first chapter: the premise, the canon and the roadmap.

use super::{Task, return_some};
use crate::guide::Form;
use crate::library::{Book, Result};
use crate::story::{ApprovalStage, DocumentKey, Position, Scale, WorkItem, Workflow};

impl Book<'_> {
    /// Only a strict book that is under way is sent back to its foundations.
    pub(super) fn groundwork_task(&mut self, last: u32) -> Result<Option<Task>> {
        if self.meta.workflow == Workflow::Strict {
            return_some!(self.awaited(ApprovalStage::Canon)?);
        } else if last == 0 {
            return_some!(self.setting_task(self.form_name(Form::Spec)?)?);
            return_some!(self.canon_task()?);
        } else {
            return Ok(None);
        }
        Ok((!self.is_written_or_skipped(&DocumentKey::Master)?).then_some(Task::Roadmap))
    }

    pub(super) fn canon_task(&self) -> Result<Option<Task>> {
        if Scale::of(&self.meta).is_none() && !self.is_skipped(WorkItem::Scale)? {
            return Ok(Some(Task::Scale));
        }
        for form in Form::CANON {
            return_some!(self.setting_task(self.form_name(form)?)?);
        }
        if self.db.cast(Position::END, 1)?.is_empty() && !self.is_skipped(WorkItem::Cast)? {
            return Ok(Some(Task::Cast));
        }
        self.setting_task(self.style_name()?)
    }

    fn setting_task(&self, name: String) -> Result<Option<Task>> {
        let key = DocumentKey::Setting(name.clone());
        let is_open = !self.is_filled(&name)? && !self.is_skipped(WorkItem::Document(key))?;
        Ok(is_open.then_some(Task::Setting(name)))
    }

    pub(super) fn is_filled(&self, setting: &str) -> Result<bool> {
        let key = DocumentKey::Setting(setting.to_owned());
        let is_blank =
            |text: String| Form::named(setting).is_some_and(|form| form.is_unfilled(&text));
        Ok(self.is_written(&key)? && !self.db.text(&key)?.is_some_and(is_blank))
    }

    pub(super) fn form_name(&self, form: Form) -> Result<String> {
        Ok(match self.form(form)?.map(|info| info.key) {
            Some(DocumentKey::Setting(name)) => name,
            _ => form.name(self.meta.language),
        })
    }
}
