//! What to do next. It is read off the book on every call, so no order of calls can confuse it.

mod advancing;
mod analysis;
mod approvals;
mod chapter_material;
mod clearance;
mod course;
mod groundwork;
mod interview;
mod material;
mod planning;
mod queued_work;
mod redo;
mod rulings;
mod settled;
mod task;
mod verdicts;

pub use material::Material;
pub use settled::{Settled, Substance};
pub use task::{Phase, Task, stage_label};
pub use verdicts::Judged;

use super::{Book, Result, Role, signed};
use crate::guide::{Guide, StepKind};
use crate::story::{
    Change, ChapterName, ChapterRange, DocumentKey, Entry, Operation, Origin, Workflow,
};
use crate::text::{Message, shorten};

const MAX_DETAIL_LEN: usize = 500;

/// Returns from the function with the value, if there is one. The candidates for a step are
/// listed with it, the most pressing first.
macro_rules! return_some {
    ($candidate:expr) => {
        if let Some(found) = $candidate {
            return Ok(found.into());
        }
    };
}
use return_some;

pub struct Step {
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

impl Book<'_> {
    pub fn next_step(&mut self) -> Result<Step> {
        let (task, queued) = self.current_task()?;
        let is_queued = queued.is_some();
        let can_be_skipped = is_queued || self.skipping(&task)?.is_some();
        let step = self.step(task, None, queued.and_then(|queued| queued.note))?;
        Ok(Step { is_queued, can_be_skipped, ..step })
    }

    /// What the next step is, and the least role that can take it.
    pub(super) fn step_at_hand(&mut self) -> Result<(Message, Role)> {
        let (task, _) = self.current_task()?;
        Ok((task.headline(), task.role()))
    }

    fn step(&mut self, task: Task, focus: Option<&str>, note: Option<String>) -> Result<Step> {
        let (kind, role) = (task.kind(self), task.role());
        let is_waiting = self.caller.role() < role || self.would_judge_own_text(&task)?;
        // The author is shown what they decide on by whoever asks them.
        let material = match is_waiting && role != Role::Owner {
            true => Material::default(),
            false => self.material(&task, focus, note.as_deref())?,
        };
        Ok(Step {
            task,
            kind,
            workflow: self.meta.workflow,
            role,
            is_waiting,
            is_queued: false,
            can_be_skipped: false,
            note,
            guide: self.guide(None),
            material,
        })
    }

    /// Records a decision, with what the log is to say of it.
    pub(super) fn decide(
        &mut self,
        operation: Operation,
        detail: &str,
        changes: Vec<Change>,
    ) -> Result<()> {
        let detail = Some(shorten(detail.trim(), MAX_DETAIL_LEN));
        self.append(&Entry { detail, ..signed(self.caller, operation, changes) })
    }

    fn is_written(&self, key: &DocumentKey) -> Result<bool> {
        Ok(self.db.document_info(key)?.is_some_and(|info| info.origin != Origin::Template))
    }
}
