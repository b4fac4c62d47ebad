//! Filling a budget with the sentences that are worth most for their length.

use std::ops::Range;

use foldhash::HashSet;

use super::Pick;
use super::pool::Pool;
use super::scoring::Worth;
use crate::text::name_key;

/// In bytes. A shorter sentence means little alone, and comes with the one before it.
const MIN_LEN: usize = 24;
/// In bytes: how much of the end of the previous chapter is shown, if that is at most a tenth of the budget.
const ENDING_LEN: usize = 600;

pub struct Packer<'p> {
    pool: &'p Pool,
    /// In characters.
    left: usize,
    is_taken: Vec<bool>,
    /// The most useful first.
    pub picks: Vec<Pick>,
}

impl<'p> Packer<'p> {
    pub fn new(pool: &'p Pool, budget: usize) -> Self {
        Self { pool, left: budget, is_taken: vec![false; pool.sentences.len()], picks: Vec::new() }
    }

    pub fn take_ending(&mut self) {
        let pool = self.pool;
        let Some(last) = pool.sentences.len().checked_sub(1) else { return };
        if pool.sources[pool.sentences[last].source].distance > 1 {
            return;
        }
        let (floor, end) = (self.left - self.left / 10, pool.sentences[last].span.end);
        for index in pool.around(last, usize::MAX, 0).rev() {
            let is_enough = self.left < floor || end - pool.sentences[index].span.end > ENDING_LEN;
            if is_enough || !self.take(index..index + 1, None) {
                break;
            }
        }
    }

    /// Each sentence comes with `context` sentences on either side. One that the book repeats is taken once.
    pub fn take_best(&mut self, worth: &[Worth], context: usize) {
        let pool = self.pool;
        let run = |index: usize| {
            let is_short = pool.sentences[index].span.len() < MIN_LEN;
            pool.around(index, context.max(is_short.into()), context)
        };
        let related = worth.iter().enumerate().filter(|(_, worth)| worth.total > 0.0);
        let by_length = related.map(|(index, worth)| {
            let length: usize = run(index).map(|at| pool.sentences[at].span.len()).sum();
            (worth.total / length as f32, index)
        });
        let mut ranked: Vec<_> = by_length.collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut wordings = HashSet::default();
        for (_, index) in ranked {
            let text = pool.text(index);
            // Short of the last few characters, so that the search ends.
            if self.left < MIN_LEN / 3 {
                break;
            }
            if text.chars().count() <= self.left && wordings.insert(name_key(text)) {
                self.take(run(index), Some(worth[index].claim));
            }
        }
    }

    /// False if they do not fit.
    fn take(&mut self, run: Range<usize>, claim: Option<usize>) -> bool {
        let pool = self.pool;
        let was_taken = |at: usize| self.is_taken.get(at) == Some(&true);
        let is_taken = |at: usize| run.contains(&at) || was_taken(at);
        // Sentences that come to be side by side are shown with the space between them.
        let gaps = (run.start.max(1)..=run.end)
            .filter(|&at| is_taken(at - 1) && is_taken(at) && !(was_taken(at - 1) && was_taken(at)))
            .filter_map(|at| pool.gap_before(at));
        let new: Vec<_> = run.clone().filter(|at| !was_taken(*at)).collect();
        let texts = new.iter().map(|at| pool.text(*at)).chain(gaps);
        let Some(left) = self.left.checked_sub(texts.map(|text| text.chars().count()).sum()) else {
            return false;
        };
        self.left = left;
        for index in new {
            self.is_taken[index] = true;
            self.picks.push(Pick {
                index,
                chapter: pool.sources[pool.sentences[index].source].name.clone(),
                gap: pool.gap_before(index).map(str::to_owned),
                text: pool.text(index).to_owned(),
                claim,
            });
        }
        true
    }
}
