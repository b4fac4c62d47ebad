//! A planning step that the author asks for, out of the book's own order.

use super::{Aim, Step, Task, return_some};
use crate::guide::{Form, Mode};
use crate::library::{Book, Result, Target};
use crate::story::{ChapterName, DocumentKey, Position, Tier};

impl Book<'_> {
    /// Nothing is recorded, so there is nothing to leave.
    pub fn interview(&mut self, mode: Mode, aim: &Aim) -> Result<Step> {
        let task = self.task_for(mode, aim)?;
        self.step(task, aim.name.as_deref(), None)
    }

    fn task_for(&mut self, mode: Mode, aim: &Aim) -> Result<Task> {
        Ok(match mode {
            Mode::Premise => Task::Setting(self.form_name(Form::Spec)?),
            Mode::World => Task::Setting(self.setting_for(aim)?),
            Mode::Characters => Task::Cast,
            Mode::Style => Task::Setting(self.style_name()?),
            Mode::Outline => self.outline_for(aim)?,
        })
    }

    /// The outline that is named, or else the first that is missing.
    fn outline_for(&self, aim: &Aim) -> Result<Task> {
        if let Some(chapter) = &aim.chapter {
            return Ok(Task::Outline { chapter: chapter.clone(), through: None });
        }
        if let Some(volume) = aim.number {
            return self.plan_of(Tier::Volume, volume);
        }
        if !self.is_written(&DocumentKey::Master)? {
            return Ok(Task::Roadmap);
        }
        let mut number = self.db.last_number(Position::END)? + 1;
        while self.has_outline(&ChapterName::Number(number))? {
            number += 1;
        }
        return_some!(self.division_task(Tier::Volume, number)?);
        Ok(Task::Outline { chapter: ChapterName::Number(number), through: None })
    }

    /// The setting that is named, or else the world.
    pub(super) fn setting_for(&mut self, aim: &Aim) -> Result<String> {
        let named = aim.name.clone().map(|name| self.key_of(&Target::Setting(name))).transpose()?;
        match named {
            Some(DocumentKey::Setting(name)) => Ok(name),
            _ => self.form_name(Form::World),
        }
    }
}
