//! Reading what the workflow remembers.

use std::cmp::Reverse;

use super::sql::Json;
use super::{Projection, Result};
use crate::story::{
    ChapterId, Judgement, Milestone, OpenFinding, Outdated, QueuedWork, WorkItem, WorkflowEvent,
    WorkflowEventKey,
};

impl Projection {
    pub fn is_skipped(&self, item: WorkItem) -> Result<bool> {
        Ok(self.workflow_event(&WorkflowEventKey::Skipped(item))?.is_some())
    }

    pub fn workflow_event(&self, key: &WorkflowEventKey) -> Result<Option<WorkflowEvent>> {
        Ok(self.bodies("SELECT body FROM workflow_events WHERE key = ?", [Json(key)])?.pop())
    }

    pub fn workflow_events(&self) -> Result<Vec<WorkflowEvent>> {
        self.bodies("SELECT body FROM workflow_events ORDER BY key", [])
    }

    pub fn judgement(&self, chapter: ChapterId) -> Result<Option<Judgement>> {
        Ok(match self.workflow_event(&WorkflowEventKey::Judgement(chapter))? {
            Some(WorkflowEvent::Judgement(judgement)) => Some(judgement),
            _ => None,
        })
    }

    /// The last chapter number that the work has reached, or 0.
    pub fn reached(&self, milestone: Milestone) -> Result<u32> {
        Ok(match self.workflow_event(&WorkflowEventKey::Reached(milestone))? {
            Some(WorkflowEvent::Reached { chapter, .. }) => chapter,
            _ => 0,
        })
    }

    /// The latest first.
    pub fn queued_work(&self) -> Result<Vec<QueuedWork>> {
        let mut queue: Vec<QueuedWork> =
            self.bodies("SELECT body -> 'detour' FROM workflow_events WHERE kind = 'detour'", [])?;
        queue.sort_by_key(|work| Reverse(work.rank));
        Ok(queue)
    }

    /// Those that have been mended since are among them.
    pub fn outdated(&self) -> Result<Vec<Outdated>> {
        self.bodies("SELECT body -> 'outdated' FROM workflow_events WHERE kind = 'outdated'", [])
    }

    /// In story order.
    pub fn open_findings(&self) -> Result<Vec<OpenFinding>> {
        self.bodies(
            "SELECT body FROM open_findings CROSS JOIN chapters ON id = chapter ORDER BY position, finding",
            [],
        )
    }
}
