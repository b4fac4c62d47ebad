//! Telling the present scene from a memory, a dream, a letter or a supposition.

use super::Span;
use super::lexicon::{Cues, Lexicon};
use super::sentences;
use crate::text::is_letter;

/// How far a dream or a memory is taken to run on, in bytes: a few paragraphs in any script.
const SCENE_REACH: usize = 1500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Frame {
    Present,
    /// A dream or a memory may reach this far.
    Doubtful,
    Suspended,
}

/// Where the narration has each kind of cue, as sorted offsets.
pub struct Frames {
    sentence_starts: Vec<usize>,
    sentence: Vec<usize>,
    passing: Vec<usize>,
    scene: Vec<usize>,
    scene_ends: Vec<usize>,
    awakenings: Vec<usize>,
}

impl Frames {
    pub fn find(folded: &str, quotes: &[Span], lexicon: &Lexicon) -> Self {
        let idioms = lexicon.idioms.find(folded);
        let cues = |cues: &Cues| {
            let starts = cues.find(folded).into_iter().map(|span| span.start);
            starts.filter(|&at| !is_within(quotes, at) && !is_within(&idioms, at)).collect()
        };
        let worded = |span: &Span| folded[span.clone()].contains(is_letter);
        Self {
            sentence_starts: sentences::split(folded)
                .filter(worded)
                .map(|span| span.start)
                .collect(),
            sentence: cues(&lexicon.sentence_frames),
            passing: cues(&lexicon.passing_frames),
            scene: cues(&lexicon.scene_frames),
            scene_ends: cues(&lexicon.scene_ends),
            awakenings: cues(&lexicon.awakenings),
        }
    }

    pub fn around(&self, line: &Span) -> Frame {
        let own = self.sentence_starts.partition_point(|&start| start <= line.start);
        let start_of = |back| own.checked_sub(back).map_or(0, |index| self.sentence_starts[index]);
        let (own_start, previous_start) = (start_of(1), start_of(2));
        let ended = last_in(&self.scene_ends, 0..line.start);
        let open_scene = |range| last_in(&self.scene, range) > ended;
        let in_reach = open_scene(line.start.saturating_sub(SCENE_REACH)..line.start);
        let follows =
            |cues: &[usize]| last_in(cues, line.end..line.end + SCENE_REACH / 3).is_some();
        if last_in(&self.sentence, own_start..line.end).is_some()
            || last_in(&self.passing, previous_start..line.end).is_some()
            || open_scene(previous_start..line.end)
            || (in_reach && follows(&self.scene_ends))
        {
            Frame::Suspended
        } else if in_reach || follows(&self.awakenings) {
            Frame::Doubtful
        } else {
            Frame::Present
        }
    }
}

fn is_within(spans: &[Span], at: usize) -> bool {
    spans.get(spans.partition_point(|span| span.end <= at)).is_some_and(|span| span.start <= at)
}

fn last_in(offsets: &[usize], range: Span) -> Option<usize> {
    let before_end = offsets.partition_point(|&at| at < range.end);
    offsets[..before_end].last().copied().filter(|&at| at >= range.start)
}
