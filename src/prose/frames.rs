//! Tells the present scene from a memory, a dream, a letter or a disguise.

use super::document::ends_in_colon;
use super::lexicon::Class::*;
use super::{Document, Sentence, Span, cues};

// These distances are in bytes, which measure about the same amount of story in any script.
/// A dream or memory with only one visible end is assumed to run this far.
const SCENE_REACH: usize = 600;
/// Up to this distance, it may still be going on.
const DOUBTFUL_SCENE_REACH: usize = 1500;
/// With both ends visible, it may be this long.
const MAX_ENCLOSED_SCENE_LEN: usize = 6000;
/// A weak cue makes the sentences this close to it doubtful.
const HINT_REACH: usize = 360;

/// Whether a sentence happens in the present of the story.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Frame {
    Present,
    /// Something nearby hints at another time, or that things are not what they seem.
    Doubtful,
    /// It is inside a dream, a memory, a letter or an illusion.
    Suspended,
}

pub fn mark<P: Copy + PartialEq>(document: &mut Document<'_, P>, changes: &[Span]) {
    cues::weaken(document, changes, MAX_ENCLOSED_SCENE_LEN);
    let distances = reach_forwards(&mut document.sentences, document.text);
    reach_backwards(&mut document.sentences, distances);
}

/// Sets each sentence's frame from the cues before it. Returns each sentence's distance from the
/// start of a dream or memory.
fn reach_forwards(sentences: &mut [Sentence], text: &str) -> Vec<Option<usize>> {
    let (mut opened, mut cue, mut after_report) = (None, None, false);
    let mut distances = Vec::with_capacity(sentences.len());
    let (mut end, mut in_summary) = (0, false);
    for sentence in sentences.iter_mut() {
        let narrated = sentence.line.is_none();
        let gap = text.get(end..sentence.span.start).unwrap_or_default();
        // A break right after the cue is where the dream begins.
        if is_break(gap) && opened != Some(end) {
            opened = None;
        }
        if let Some(line) = gap.rfind('\n').map(|at| end + at + 1).or((end == 0).then_some(0)) {
            in_summary = is_summary(&text[line..]);
        }
        end = sentence.span.end;
        if reveals(sentence) || (narrated && sentence.has(Closes)) {
            opened = None;
        }
        if hints(sentence) {
            cue = Some(sentence.span.end);
        }
        let since = |at: Option<usize>| at.map(|at| sentence.span.start.saturating_sub(at));
        distances.push(since(opened));
        sentence.frame = if after_report || in_summary {
            Frame::Suspended
        } else {
            frame_at(since(opened), since(cue))
        };
        if opens(sentence) {
            opened = Some(sentence.span.end);
        }
        let announces = ends_in_colon(&text[sentence.span.clone()]);
        after_report = narrated && sentence.has(Report) && (announces || sentence.has(Say));
    }
    distances
}

/// Adds what the cues after each sentence say. `distances` are those of [`reach_forwards`].
fn reach_backwards(sentences: &mut [Sentence], distances: Vec<Option<usize>>) {
    let (mut revealed, mut cue) = (None, None);
    for (sentence, since_opened) in sentences.iter_mut().zip(distances).rev() {
        let until = |at: Option<usize>| at.map(|at| at.saturating_sub(sentence.span.end));
        let enclosed = since_opened
            .zip(until(revealed))
            .is_some_and(|(since, until)| since + until <= MAX_ENCLOSED_SCENE_LEN);
        let frame = if enclosed { Frame::Suspended } else { frame_at(until(revealed), until(cue)) };
        let is_illusion = sentence.line.is_none() && sentence.has(Illusion);
        sentence.frame = if is_illusion { Frame::Suspended } else { sentence.frame.max(frame) };
        let start = Some(sentence.span.start);
        if reveals(sentence) {
            revealed = start;
        } else if sentence.has(Opens) && sentence.line.is_none() {
            // What comes before a dream begins is not part of it.
            revealed = None;
        }
        if hints(sentence) {
            cue = start;
        }
    }
}

/// Whether what lies between two sentences is a scene break, such as a row of asterisks.
fn is_break(gap: &str) -> bool {
    let is_rule = |line: &str| line.chars().filter(|c| "-*＊※◇◆☆=".contains(*c)).count() >= 3;
    gap.split_inclusive('\n').skip(1).any(|line| line.ends_with('\n') && is_rule(line))
}

/// Headings, lists and tables sum the story up, and are no scene of it.
fn is_summary(line: &str) -> bool {
    ["#", "- ", "|"].iter().any(|mark| line.trim_start().starts_with(mark))
}

fn frame_at(scene: Option<usize>, cue: Option<usize>) -> Frame {
    let within =
        |distance: Option<usize>, limit| distance.is_some_and(|distance| distance <= limit);
    if within(scene, SCENE_REACH) {
        Frame::Suspended
    } else if within(scene, DOUBTFUL_SCENE_REACH) || within(cue, HINT_REACH) {
        Frame::Doubtful
    } else {
        Frame::Present
    }
}

fn opens(sentence: &Sentence) -> bool {
    let begins = sentence.has(Opens | Ago) && !sentence.has(Reveals | Closes);
    sentence.line.is_none() && (begins || (sentence.has(Illusion) && !sentence.has(Wakes)))
}

fn reveals(sentence: &Sentence) -> bool {
    let looks_back = sentence.has(Recap) && sentence.has(Ago);
    // "Dreaming again?" is often how the reader is told.
    let is_teased = sentence.has(Illusion)
        && sentence.clauses.len() <= 2
        && sentence.has(Pronoun | Guess | Negation);
    if sentence.line.is_some() { is_teased } else { looks_back || sentence.has(Reveals | Illusion) }
}

fn hints(sentence: &Sentence) -> bool {
    let narrated = Opens | Ago | Unreal | Past | Report | Mourning;
    sentence.has(Reveals | Illusion) || (sentence.line.is_none() && sentence.has(narrated))
}
