//! A planning step that the author asks for, out of the usual order.

use super::kinds::InterviewTopic;
use super::schedule::plans::{division_task, plan_task};
use super::task::Task;
use super::{Step, StepTarget, step};
use crate::book::{Reader, Result};
use crate::features::documents::{self, Target};
use crate::guide::Form;
use crate::story::{ChapterName, DocumentKey, Position, Tier};

/// It records nothing, so the next call returns to the usual step.
pub fn interview(book: &Reader, mode: InterviewTopic, target: &StepTarget) -> Result<Step> {
    let task = match mode {
        InterviewTopic::Premise => Task::Setting(documents::form_name(book, Form::Spec)?),
        InterviewTopic::World => Task::Setting(setting_for(book, target)?),
        InterviewTopic::Characters => Task::Cast,
        InterviewTopic::Style => Task::Setting(documents::style_name(book)?),
        InterviewTopic::Outline => outline_for(book, target)?,
    };
    step(book, task, target.name.as_deref(), None)
}

/// The outline that is named, or else the first that is missing.
fn outline_for(book: &Reader, target: &StepTarget) -> Result<Task> {
    if let Some(chapter) = &target.chapter {
        return Ok(Task::Outline { chapter: chapter.clone(), through: None });
    }
    if let Some(volume) = target.number {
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
pub fn setting_for(book: &Reader, target: &StepTarget) -> Result<String> {
    let named = target
        .name
        .clone()
        .map(|name| documents::key_of(book, &Target::Setting(name)))
        .transpose()?;
    match named {
        Some(DocumentKey::Setting(name)) => Ok(name),
        _ => documents::form_name(book, Form::World),
    }
}
