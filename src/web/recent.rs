//! What the dashboard remembers from one request to the next.

use std::num::NonZeroUsize;

use lru::LruCache;
use parking_lot::Mutex;

use crate::features::dashboard::CastCache;
use crate::features::query::HabitCache;
use crate::text::Digest;

const MAX_REMEMBERED: NonZeroUsize = NonZeroUsize::new(1024).unwrap();
const MAX_DEFERRED: usize = 50;

pub struct Recent {
    pub cast: CastCache,
    pub habits: HabitCache,
    /// The decision forms that were just sent, so that a double tap is harmless.
    decisions: Mutex<LruCache<Digest, ()>>,
    notices: Mutex<LruCache<Digest, Vec<String>>>,
}

impl Default for Recent {
    fn default() -> Self {
        Self {
            cast: CastCache::default(),
            habits: HabitCache::default(),
            decisions: Mutex::new(LruCache::new(MAX_REMEMBERED)),
            notices: Mutex::new(LruCache::new(MAX_REMEMBERED)),
        }
    }
}

impl Recent {
    pub fn add_decision(&self, form: Digest) {
        self.decisions.lock().put(form, ());
    }

    pub fn has_decision(&self, form: &Digest) -> bool {
        self.decisions.lock().contains(form)
    }

    /// Keeps notices for the next page that `viewer` opens.
    pub fn defer_notices(&self, viewer: Digest, notices: Vec<String>) {
        let mut deferred = self.notices.lock();
        let waiting = deferred.get_or_insert_mut(viewer, Vec::new);
        for notice in notices {
            if waiting.len() < MAX_DEFERRED && !waiting.contains(&notice) {
                waiting.push(notice);
            }
        }
    }

    pub fn take_notices(&self, viewer: &Digest) -> Vec<String> {
        self.notices.lock().pop(viewer).unwrap_or_default()
    }
}
