//! A planning step that the author asks for, out of the usual order.

use super::kinds::Mode;
use super::schedule::plans::{division_task, plan_task};
use super::task::Task;
use super::{Aim, Step, step};
use crate::book::{Reader, Result};
use crate::features::documents::{self, Target};
use crate::guide::Form;
use crate::story::{ChapterName, DocumentKey, Position, Tier};

/// It records nothing, so the next call returns to the usual step.
pub fn interview(book: &Reader, mode: Mode, aim: &Aim) -> Result<Step> {
    let task = match mode {
        Mode::Premise => Task::Setting(documents::form_name(book, Form::Spec)?),
        Mode::World => Task::Setting(setting_for(book, aim)?),
        Mode::Characters => Task::Cast,
        Mode::Style => Task::Setting(documents::style_name(book)?),
        Mode::Outline => outline_for(book, aim)?,
    };
    step(book, task, aim.name.as_deref(), None)
}

/// The outline that is named, or else the first that is missing.
fn outline_for(book: &Reader, aim: &Aim) -> Result<Task> {
    if let Some(chapter) = &aim.chapter {
        return Ok(Task::Outline { chapter: chapter.clone(), through: None });
    }
    if let Some(volume) = aim.number {
        return plan_task(book, Tier::Volume, volume);
    }
    if !documents::is_written(book, &DocumentKey::Master)? {
        return Ok(Task::Roadmap);
    }
    let mut number = book.db.last_number(Position::END)? + 1;
    while documents::has_outline(book, &ChapterName::Number(number))? {
        number += 1;
    }
    return_some!(division_task(book, Tier::Volume, number)?);
    Ok(Task::Outline { chapter: ChapterName::Number(number), through: None })
}

/// The setting that is named, or else the world.
pub fn setting_for(book: &Reader, aim: &Aim) -> Result<String> {
    let named =
        aim.name.clone().map(|name| documents::key_of(book, &Target::Setting(name))).transpose()?;
    match named {
        Some(DocumentKey::Setting(name)) => Ok(name),
        _ => documents::form_name(book, Form::World),
    }
}
