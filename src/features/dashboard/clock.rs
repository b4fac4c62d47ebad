//! The story's clock over the last chapters, and the deadlines that are running.

use crate::book::Result;
use crate::features::query::{DeadlineView, Snapshot, StatementView};
use crate::statements::{Dated, Topic};

const MAX_STEPS: usize = 60;

pub struct Clock {
    /// Each passage that moves the clock or dates it, with the days since the first of them.
    pub steps: Vec<(StatementView, f64)>,
    pub deadlines: Vec<DeadlineView>,
}

pub fn clock(snapshot: &Snapshot) -> Result<Clock> {
    let prose = snapshot.prose()?;
    let mut steps: Vec<Dated> = Vec::new();
    for dated in prose.days()?.into_iter().filter(|dated| dated.topic != Topic::Deadline) {
        let has_moved = steps.last().is_none_or(|last| dated.day.low - last.day.low >= 1.0);
        if has_moved || matches!(dated.topic, Topic::Date | Topic::Day) {
            steps.push(dated);
        }
    }
    let steps = steps.split_off(steps.len().saturating_sub(MAX_STEPS));
    let first = steps.first().map_or(0.0, |first| first.day.low);
    let with_day = |dated: Dated| {
        let day = dated.day.low - first;
        (dated.into(), day)
    };
    Ok(Clock {
        steps: steps.into_iter().map(with_day).collect(),
        deadlines: prose.deadlines()?.into_iter().map(Into::into).collect(),
    })
}
