//! The workflow: the book's next step, and what an author or a model can do about it.
//!
//! The step is worked out from the book on every call, so no order of calls can confuse it.
//!
//! - `schedule` chooses the next [`Task`], and `kinds` lists the kinds of step.
//! - `material` gathers what the step needs, and `wording` turns it into a reply.
//! - `signoff` has the approvals and verdicts that a gated or strict book needs for a commit.
//! - `advance`, `redo` and `interview` leave the usual order, and `audit` reads finished chapters again.

/// Returns from the function with the value, if there is one. The candidates for a step are
/// listed with it, the most pressing first.
macro_rules! return_some {
    ($candidate:expr) => {
        if let Some(found) = $candidate {
            return Ok(found.into());
        }
    };
}

mod advance;
mod audit;
mod interview;
mod kinds;
mod material;
mod redo;
mod schedule;
mod signoff;
mod task;
mod wording;

pub use advance::{PLANNING, advance, set_planning};
pub use interview::interview;
pub use kinds::{InterviewTopic, StepKind, instruction_slices};
pub use material::background::{Attachment, Content};
pub use redo::redo;
pub use schedule::current_task;
pub use schedule::imported::pending_in;
pub use signoff::approvals::approve;
pub use signoff::check_workflow;
pub use signoff::verdicts::give_verdict;
pub use task::{Phase, Task, stage_label};
pub use wording::{Form, reading_instruction, render};

use crate::book::{Reader, Result};
use crate::features::{documents, outdated};
use crate::guide::Guide;
use crate::store::accounts::Role;
use crate::story::{BookId, ChapterName, ChapterRange, Milestone, Position, TenantId, Workflow};
use advance::skip_event;
use material::{Material, material};
use signoff::verdicts::would_judge_own_text;

pub struct Step {
    pub tenant: TenantId,
    pub book: BookId,
    pub task: Task,
    pub kind: StepKind,
    pub workflow: Workflow,
    /// The lowest role that can complete it.
    pub role: Role,
    /// Somebody other than the caller must do it.
    pub is_waiting: bool,
    pub is_queued: bool,
    pub can_be_skipped: bool,
    /// It is a plan, in a book that has come this far without an outline.
    pub can_decline_planning: bool,
    /// How many sentences of outlines, summaries, settings and cards the story has left behind.
    pub outdated: usize,
    /// What the author asked for.
    pub note: Option<String>,
    pub guide: Guide,
    pub material: Material,
}

/// What a call is about, where it is not about the current step.
#[derive(Clone, Debug, Default)]
pub struct StepTarget {
    pub chapter: Option<ChapterName>,
    pub chapters: Option<ChapterRange>,
    /// The name of a setting or a character.
    pub name: Option<String>,
    /// The number of a volume or a part.
    pub number: Option<u32>,
}

pub fn next_step(book: &Reader) -> Result<Step> {
    let (task, queued) = current_task(book)?;
    let is_queued = queued.is_some();
    let can_be_skipped = is_queued || skip_event(book, &task)?.is_some();
    let last = book.db.last_number(Position::END)?;
    let can_decline_planning = task.is_planning()
        && !is_queued
        && book.meta.workflow != Workflow::Strict
        && last > 0
        && (!documents::has_outline(book, &ChapterName::Number(last))?
            || book.db.reached(Milestone::Threads)? == last);
    let step = step(book, task, None, queued.and_then(|queued| queued.note))?;
    let outdated = outdated::open(book)?.len();
    Ok(Step { is_queued, can_be_skipped, can_decline_planning, outdated, ..step })
}

fn step(book: &Reader, task: Task, focus: Option<&str>, note: Option<String>) -> Result<Step> {
    let role = task.role();
    let is_waiting = book.caller.role() < role || would_judge_own_text(book, &task)?;
    // A step that waits for the author keeps its material, so that the caller can show it to them.
    let material = match is_waiting && role != Role::Owner {
        true => Material::default(),
        false => material(book, &task, focus, note.as_deref())?,
    };
    Ok(Step {
        tenant: book.caller.tenant().clone(),
        book: book.id.clone(),
        kind: task.kind(book),
        task,
        workflow: book.meta.workflow,
        role,
        is_waiting,
        is_queued: false,
        can_be_skipped: false,
        can_decline_planning: false,
        outdated: 0,
        note,
        guide: documents::guide(book, None),
        material,
    })
}
