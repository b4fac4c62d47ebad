//! Exponential backoff for an embeddings endpoint that fails.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::remote::Error;

const MAX_PAUSE: Duration = Duration::from_mins(5);
const MAX_RETRY_AFTER: Duration = Duration::from_hours(1);

#[derive(Default)]
pub struct Outage(Mutex<Option<Failure>>);

struct Failure {
    error: Error,
    pause: Duration,
    until: Instant,
}

impl Outage {
    /// Returns how long to wait.
    pub fn record(&self, error: Error) -> Duration {
        tracing::warn!(%error, "cannot embed");
        let mut last = self.0.lock();
        let pause = last.as_ref().map_or(Duration::from_secs(1), |last| last.pause * 2);
        let pause = pause.min(MAX_PAUSE);
        let wait = match error {
            Error::RateLimited { retry_after: Some(asked) } => asked.clamp(pause, MAX_RETRY_AFTER),
            _ => pause,
        };
        *last = Some(Failure { error, pause, until: Instant::now() + wait });
        wait
    }

    pub fn end(&self) {
        *self.0.lock() = None;
    }

    /// A short query that gets through shows that the endpoint is back, but not that it has room.
    pub fn end_unless_rate_limited(&self) {
        self.0.lock().take_if(|last| !matches!(last.error, Error::RateLimited { .. }));
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.0.lock().as_ref()?.until.checked_duration_since(Instant::now())
    }

    pub fn cause(&self) -> Option<String> {
        self.0.lock().as_ref().map(|last| last.error.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_double_up_to_a_bound_and_honour_the_endpoint() {
        let outage = Outage::default();
        let fail = || outage.record(Error::Unreachable(String::new())).as_secs();
        assert_eq!([(); 11].map(|()| fail()), [1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300]);
        outage.end_unless_rate_limited();
        assert_eq!(outage.time_left(), None);
        for (asked, waited) in [(40, 40), (u64::MAX, 3600)] {
            let retry_after = Some(Duration::from_secs(asked));
            assert_eq!(outage.record(Error::RateLimited { retry_after }).as_secs(), waited);
        }
        outage.end_unless_rate_limited();
        assert!(outage.time_left().is_some());
    }
}
