//! Telling the present scene from a memory, a dream, a letter or a disguise.

use super::document::ends_in_colon;
use super::lexicon::Class;
use super::{Document, Mood, Sentence, Span, Token};

// How far a cue reaches, in bytes, which measure about the same amount of story in any script.
/// A dream or a memory is taken to run this far from its one visible end,
const SCENE: usize = 600;
/// may run this far,
const LONG_SCENE: usize = 1500;
/// and this far when both of its ends are visible.
const WHOLE_SCENE: usize = 6000;
const DOUBT: usize = 360;
/// How far before its evidence the telling of a change starts.
const CHANGE: usize = 90;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Frame {
    Present,
    /// Something nearby hints at another time, or that things are not what they seem.
    Doubtful,
    Suspended,
}

pub fn mark<P: Copy>(document: &mut Document<'_, P>, changes: &[Span]) {
    weaken_false_cues(document, changes);
    let distances = reach_forwards(&mut document.sentences, document.text);
    reach_backwards(&mut document.sentences, distances);
}

/// A cue at one of the declared `changes` is about that change: somebody wakes healed.
fn weaken_false_cues<P: Copy>(document: &mut Document<'_, P>, changes: &[Span]) {
    let sentences = &mut document.sentences;
    for sentence in sentences.iter_mut().filter(|sentence| sentence.has(Class::Veil | Class::Wakes))
    {
        let is_explained = changes.iter().any(|change| {
            change.start < sentence.span.end + CHANGE && sentence.span.start < change.end
        });
        let tokens = &document.tokens[sentence.tokens.clone()];
        for cue in [Class::Veil, Class::Reveals] {
            if sentence.has(cue)
                && (is_explained
                    || !(0..tokens.len()).any(|at| tokens[at].is(cue) && is_meant(tokens, at)))
            {
                sentence.classes = (sentence.classes - cue) | Class::Unreal;
            }
        }
    }
}

/// Frames each sentence by the cues before it. Returns how far each lies from the start of a scene.
fn reach_forwards(sentences: &mut [Sentence], text: &str) -> Vec<Option<usize>> {
    let (mut opened, mut cue, mut after_report) = (None, None, false);
    let mut distances = Vec::with_capacity(sentences.len());
    for sentence in sentences.iter_mut() {
        let narrated = sentence.line.is_none();
        if reveals(sentence) || (narrated && sentence.has(Class::Closes)) {
            opened = None;
        }
        if hints(sentence) {
            cue = Some(sentence.span.end);
        }
        let since = |at: Option<usize>| at.map(|at| sentence.span.start.saturating_sub(at));
        distances.push(since(opened));
        sentence.frame =
            if after_report { Frame::Suspended } else { reach(since(opened), since(cue)) };
        if opens(sentence) {
            opened = Some(sentence.span.end);
        }
        let announces = ends_in_colon(&text[sentence.span.clone()]);
        after_report =
            narrated && sentence.has(Class::Report) && (announces || sentence.has(Class::Say));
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
            .is_some_and(|(since, until)| since + until <= WHOLE_SCENE);
        let frame = if enclosed { Frame::Suspended } else { reach(until(revealed), until(cue)) };
        let is_veiled = sentence.line.is_none() && sentence.has(Class::Veil);
        sentence.frame = if is_veiled { Frame::Suspended } else { sentence.frame.max(frame) };
        let start = Some(sentence.span.start);
        if reveals(sentence) {
            revealed = start;
        } else if sentence.has(Class::Opens) && sentence.line.is_none() {
            // What comes before a dream begins is not part of it.
            revealed = None;
        }
        if hints(sentence) {
            cue = start;
        }
    }
}

/// "Like a dream" explains nothing, and neither does waking somebody else or a crowd.
fn is_meant<P: Copy>(tokens: &[Token<P>], at: usize) -> bool {
    let mut clause =
        tokens.iter().enumerate().filter(|(_, token)| token.clause == tokens[at].clause);
    let is_anothers = tokens[at].is(Class::Wakes)
        && clause.any(|(index, token)| {
            token.is(Class::Crowd) || (index > at && token.is_named_person())
        });
    tokens[at].mood <= Mood::Recalled && !is_anothers
}

fn reach(scene: Option<usize>, cue: Option<usize>) -> Frame {
    let within =
        |distance: Option<usize>, limit| distance.is_some_and(|distance| distance <= limit);
    if within(scene, SCENE) {
        Frame::Suspended
    } else if within(scene, LONG_SCENE) || within(cue, DOUBT) {
        Frame::Doubtful
    } else {
        Frame::Present
    }
}

fn opens(sentence: &Sentence) -> bool {
    let begins =
        sentence.has(Class::Opens | Class::Ago) && !sentence.has(Class::Reveals | Class::Closes);
    sentence.line.is_none() && (begins || sentence.has(Class::Veil))
}

fn reveals(sentence: &Sentence) -> bool {
    let looks_back = sentence.has(Class::Recap) && sentence.has(Class::Ago);
    // "Dreaming again?" is often how the reader is told.
    let is_teased = sentence.has(Class::Veil)
        && sentence.clauses.len() <= 2
        && sentence.has(Class::Pronoun | Class::Guess | Class::Negation);
    if sentence.line.is_some() {
        is_teased
    } else {
        looks_back || sentence.has(Class::Reveals | Class::Veil)
    }
}

fn hints(sentence: &Sentence) -> bool {
    let narrated =
        Class::Opens | Class::Ago | Class::Unreal | Class::Past | Class::Report | Class::Mourning;
    sentence.has(Class::Reveals | Class::Veil)
        || (sentence.line.is_none() && sentence.has(narrated))
}
