//! Finds the lexicon's patterns in a chapter, and the sentences that they fall in.

use super::lexicon::{Lexicon, Pattern};
use super::{Document, Sentence, Span};

impl<P: Copy> Document<'_, P> {
    /// Where `pattern` matches, speech included.
    pub fn matches(&self, pattern: Pattern) -> impl Iterator<Item = Span> {
        let regex = Lexicon::of(self.language).pattern(pattern);
        regex.into_iter().flat_map(|regex| regex.find_iter(&self.folded)).map(|found| found.range())
    }

    /// Where `pattern` matches outside speech.
    pub fn narrated_matches(&self, pattern: Pattern) -> Vec<Span> {
        self.matches(pattern).filter(|span| self.is_narrated(span.start)).collect()
    }

    pub(super) fn is_narrated(&self, at: usize) -> bool {
        self.sentence_at(at).is_none_or(|sentence| sentence.line.is_none())
    }

    /// Sentences of narration in which `pattern` matches `min` times or more.
    pub fn crowded_with(&self, pattern: Pattern, min: usize) -> Vec<Span> {
        let matches = self.narrated_matches(pattern);
        let sentences: Vec<&Span> =
            matches.iter().filter_map(|span| Some(&self.sentence_at(span.start)?.span)).collect();
        let crowded = sentences.chunk_by(|a, b| a == b).filter(|same| same.len() >= min);
        crowded.map(|same| same[0].clone()).collect()
    }

    /// The whole of the sentences that `place` touches.
    pub fn sentences_at(&self, place: &Span) -> Span {
        let sentence = |at| self.sentence_at(at).map_or(place, |sentence| &sentence.span);
        sentence(place.start).start.min(place.start)
            ..sentence(place.end.saturating_sub(1)).end.max(place.end)
    }

    /// Neighbouring sentences of narration that could be joined: three with no comma, then two with
    /// none, then two with one.
    pub fn choppy_runs(&self) -> Vec<Span> {
        let is_whole_statement = |sentence: &Sentence| {
            let text = self.slice(&sentence.span);
            sentence.line.is_none()
                && text.ends_with(['。', '.'])
                && !text.ends_with("..")
                && !text.starts_with(char::is_lowercase)
                && !text.contains(['：', ':', '—', '【', '】', '*'])
        };
        let runs = |(length, commas): (usize, usize)| {
            let runs = self.sentences.windows(length);
            runs.filter(|run| run.iter().all(is_whole_statement))
                .map(|run| run[0].span.start..run[run.len() - 1].span.end)
                .filter(move |span| self.slice(span).matches(['，', '、', ',']).count() == commas)
        };
        [(3, 0), (2, 0), (2, 1)].into_iter().flat_map(runs).collect()
    }
}
