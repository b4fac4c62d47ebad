//! Counting calls, for the metrics.

use std::collections::BTreeMap;
use std::time::Duration;

/// The upper bounds, in seconds, by which calls are counted.
pub const DURATION_BOUNDS: [f64; 8] = [0.001, 0.0025, 0.005, 0.01, 0.05, 0.25, 1.0, 10.0];

/// The calls of one tool since the process started.
#[derive(Clone, Debug, Default)]
pub struct ToolStats {
    pub outcomes: BTreeMap<&'static str, u64>,
    /// How many took no longer than each of [`DURATION_BOUNDS`].
    pub buckets: [u64; DURATION_BOUNDS.len()],
    pub seconds: f64,
}

impl ToolStats {
    pub(super) fn add(&mut self, outcome: &'static str, duration: Duration) {
        let seconds = duration.as_secs_f64();
        *self.outcomes.entry(outcome).or_default() += 1;
        self.seconds += seconds;
        for (count, bound) in self.buckets.iter_mut().zip(DURATION_BOUNDS) {
            *count += u64::from(seconds <= bound);
        }
    }
}
