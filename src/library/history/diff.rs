//! Comparing two texts sentence by sentence, since a paragraph of prose is one long line.

use std::time::{Duration, Instant};

use similar::{Algorithm, ChangeTag, capture_diff_slices_deadline, group_diff_ops};

use crate::prose::sentences;

/// After this, a comparison settles for a coarser answer.
const DIFF_PATIENCE: Duration = Duration::from_secs(2);

/// Runs of changed sentences between unchanged ones, each marked `-`, `+` or with a space.
pub(super) fn hunks(old: &str, new: &str) -> Vec<Vec<(char, String)>> {
    let (old, new) = (trimmed_sentences(old), trimmed_sentences(new));
    let deadline = Instant::now() + DIFF_PATIENCE;
    let steps = capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(deadline));
    let hunks = group_diff_ops(steps, 1).into_iter().map(|hunk| {
        let lines = hunk.iter().flat_map(|step| step.iter_changes(&old, &new));
        lines.map(|line| (mark(line.tag()), line.value().to_owned())).collect()
    });
    hunks.collect()
}

fn trimmed_sentences(text: &str) -> Vec<&str> {
    sentences(text).map(str::trim).filter(|sentence| !sentence.is_empty()).collect()
}

fn mark(tag: ChangeTag) -> char {
    match tag {
        ChangeTag::Equal => ' ',
        ChangeTag::Delete => '-',
        ChangeTag::Insert => '+',
    }
}
