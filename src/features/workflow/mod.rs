//! What to do next. It is read off the book on every call, so no order of calls can confuse it.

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
mod interview;
mod kinds;
mod material;
mod redo;
mod schedule;
mod signoff;
mod task;
mod wording;

pub use advance::advance;
pub use interview::interview;
pub use kinds::{Mode, StepKind, instruction_slices};
pub use material::background::{Settled, Substance};
pub use redo::redo;
pub use signoff::approvals::approve;
pub use signoff::check_workflow;
pub use signoff::verdicts::{Judged, give_verdict};
pub use task::{Phase, Task, stage_label};
pub use wording::render;

use crate::book::{Reader, Result};
use crate::features::documents;
use crate::guide::Guide;
use crate::store::accounts::Role;
use crate::story::{BookId, ChapterName, ChapterRange, TenantId, Workflow};
use crate::text::Message;
use advance::skipping;
use material::{Material, material};
use schedule::queue::current_task;
use signoff::verdicts::would_judge_own_text;

pub struct Step {
    pub tenant: TenantId,
    pub book: BookId,
    pub task: Task,
    pub kind: StepKind,
    pub workflow: Workflow,
    /// The least that can complete it.
    pub role: Role,
    /// It is not the caller's to do.
    pub is_waiting: bool,
    pub is_queued: bool,
    pub can_be_skipped: bool,
    /// What the author asked for.
    pub note: Option<String>,
    pub guide: Guide,
    pub material: Material,
}

/// What a call is about, where it is not about the current step.
#[derive(Clone, Debug, Default)]
pub struct Aim {
    pub chapter: Option<ChapterName>,
    pub chapters: Option<ChapterRange>,
    /// Of a setting or a character.
    pub name: Option<String>,
    /// Of a volume or a part.
    pub number: Option<u32>,
}

pub fn next_step(book: &Reader) -> Result<Step> {
    let (task, queued) = current_task(book)?;
    let is_queued = queued.is_some();
    let can_be_skipped = is_queued || skipping(book, &task)?.is_some();
    let step = step(book, task, None, queued.and_then(|queued| queued.note))?;
    Ok(Step { is_queued, can_be_skipped, ..step })
}

/// What the next step is, and the least role that can take it.
pub fn step_at_hand(book: &Reader) -> Result<(Message, Role)> {
    let (task, _) = current_task(book)?;
    Ok((task.headline(), task.role()))
}

fn step(book: &Reader, task: Task, focus: Option<&str>, note: Option<String>) -> Result<Step> {
    let (kind, role) = (task.kind(book), task.role());
    let is_waiting = book.caller.role() < role || would_judge_own_text(book, &task)?;
    // The author is shown what they decide on by whoever asks them.
    let material = match is_waiting && role != Role::Owner {
        true => Material::default(),
        false => material(book, &task, focus, note.as_deref())?,
    };
    Ok(Step {
        tenant: book.caller.tenant().clone(),
        book: book.id.clone(),
        task,
        kind,
        workflow: book.meta.workflow,
        role,
        is_waiting,
        is_queued: false,
        can_be_skipped: false,
        note,
        guide: documents::guide(book, None),
        material,
    })
}
