//! Reading what the workflow remembers.

use std::cmp::Reverse;

use super::sql::Json;
use super::{Projection, Result};
use crate::story::{ChapterId, Detour, Judgement, Mark, MarkKey, Milestone};

impl Projection {
    pub fn mark_of(&self, key: &MarkKey) -> Result<Option<Mark>> {
        Ok(self.bodies("SELECT body FROM marks WHERE key = ?", [Json(key)])?.pop())
    }

    pub fn marks(&self) -> Result<Vec<Mark>> {
        self.bodies("SELECT body FROM marks ORDER BY key", [])
    }

    pub fn judgement(&self, chapter: ChapterId) -> Result<Option<Judgement>> {
        Ok(match self.mark_of(&MarkKey::Judgement(chapter))? {
            Some(Mark::Judgement(judgement)) => Some(judgement),
            _ => None,
        })
    }

    /// The number of the chapter that the work has got to, or 0.
    pub fn reached(&self, milestone: Milestone) -> Result<u32> {
        Ok(match self.mark_of(&MarkKey::Reached(milestone))? {
            Some(Mark::Reached { chapter, .. }) => chapter,
            _ => 0,
        })
    }

    /// The latest first.
    pub fn detours(&self) -> Result<Vec<Detour>> {
        let mut detours: Vec<Detour> =
            self.bodies("SELECT body -> 'detour' FROM marks WHERE kind = 'detour'", [])?;
        detours.sort_by_key(|detour| Reverse(detour.rank));
        Ok(detours)
    }
}
