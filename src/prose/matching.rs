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

    /// Every three sentences of narration in a row that have no comma, and then every two.
    pub fn choppy_runs(&self) -> Vec<Span> {
        let is_bare = |sentence: &Sentence| {
            let text = self.slice(&sentence.span);
            sentence.line.is_none()
                && text.ends_with(['。', '.'])
                && !text.contains(['，', ',', '、', '：', ':', '—', '【', '】'])
        };
        let runs = [3, 2].into_iter().flat_map(|length| self.sentences.windows(length));
        let choppy = runs.filter(|run| run.iter().all(is_bare));
        choppy.map(|run| run[0].span.start..run[run.len() - 1].span.end).collect()
    }
}
