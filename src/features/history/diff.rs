//! Comparing two texts sentence by sentence, since a paragraph of prose is one long line.

use std::time::{Duration, Instant};

use similar::{Algorithm, ChangeTag, capture_diff_slices_deadline, group_diff_ops};

use crate::prose::sentences;

/// After this, the comparison returns a coarser diff.
const DIFF_TIMEOUT: Duration = Duration::from_secs(2);

/// Runs of changed sentences between unchanged ones, each marked `-`, `+` or with a space.
pub fn hunks(old: &str, new: &str) -> Vec<Vec<(char, String)>> {
    let by_words = compare(&sentences_of(old, ""), &sentences_of(new, ""));
    if !by_words.is_empty() {
        return by_words;
    }
    // The ends of paragraphs are compared only now, since they would clutter a change of words.
    compare(&sentences_of(old, "↵"), &sentences_of(new, "↵"))
}

fn compare(old: &[String], new: &[String]) -> Vec<Vec<(char, String)>> {
    let deadline = Instant::now() + DIFF_TIMEOUT;
    let steps = capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(deadline));
    let hunks = group_diff_ops(steps, 1).into_iter().map(|hunk| {
        let lines = hunk.iter().flat_map(|step| step.iter_changes(old, new));
        lines.map(|line| (sign(line.tag()), line.value().to_owned())).collect()
    });
    hunks.collect()
}

fn sentences_of(text: &str, paragraph_end: &str) -> Vec<String> {
    let mut all = Vec::<String>::new();
    for paragraph in text.lines().filter(|line| !line.trim().is_empty()) {
        if let Some(last) = all.last_mut() {
            *last += paragraph_end;
        }
        let trimmed = sentences(paragraph).map(str::trim).filter(|sentence| !sentence.is_empty());
        all.extend(trimmed.map(str::to_owned));
    }
    all
}

fn sign(tag: ChangeTag) -> char {
    match tag {
        ChangeTag::Equal => ' ',
        ChangeTag::Delete => '-',
        ChangeTag::Insert => '+',
    }
}
