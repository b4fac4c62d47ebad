//! Reading what the workflow remembers.

use std::cmp::Reverse;

use super::sql::Json;
use super::{Projection, Result};
use crate::story::{
    ChapterId, Judgement, Milestone, QueuedWork, WorkItem, WorkflowEvent, WorkflowEventKey,
};

impl Projection {
    pub fn is_skipped(&self, item: WorkItem) -> Result<bool> {
        Ok(self.workflow_event(&WorkflowEventKey::Skipped(item))?.is_some())
    }

    pub fn workflow_event(&self, key: &WorkflowEventKey) -> Result<Option<WorkflowEvent>> {
        Ok(self.bodies("SELECT body FROM marks WHERE key = ?", [Json(key)])?.pop())
    }

    pub fn workflow_events(&self) -> Result<Vec<WorkflowEvent>> {
        self.bodies("SELECT body FROM marks ORDER BY key", [])
    }

    pub fn judgement(&self, chapter: ChapterId) -> Result<Option<Judgement>> {
        Ok(match self.workflow_event(&WorkflowEventKey::Judgement(chapter))? {
            Some(WorkflowEvent::Judgement(judgement)) => Some(judgement),
            _ => None,
        })
    }

    /// The number of the chapter that the work has got to, or 0.
    pub fn reached(&self, milestone: Milestone) -> Result<u32> {
        Ok(match self.workflow_event(&WorkflowEventKey::Reached(milestone))? {
            Some(WorkflowEvent::Reached { chapter, .. }) => chapter,
            _ => 0,
        })
    }

    /// The latest first.
    pub fn queued_work(&self) -> Result<Vec<QueuedWork>> {
        let mut queued_work: Vec<QueuedWork> =
            self.bodies("SELECT body -> 'detour' FROM marks WHERE kind = 'detour'", [])?;
        queued_work.sort_by_key(|queued| Reverse(queued.rank));
        Ok(queued_work)
    }
}
