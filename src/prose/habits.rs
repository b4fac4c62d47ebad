//! Finds the habits of machine-sounding prose. The rules decide how many are too many.

use super::lexicon::{Class, Lexicon, Pattern};
use super::{Document, Role, Sentence, Span};
use crate::text::{Language, is_letter};

impl<P: Copy + PartialEq> Document<'_, P> {
    /// Where `pattern` matches, speech included.
    pub fn matches(&self, pattern: Pattern) -> impl Iterator<Item = Span> {
        let regex = Lexicon::of(self.language).pattern(pattern);
        regex.into_iter().flat_map(|regex| regex.find_iter(&self.folded)).map(|found| found.range())
    }

    /// Where `pattern` matches outside speech.
    pub fn narrated_matches(&self, pattern: Pattern) -> Vec<Span> {
        self.matches(pattern).filter(|span| self.is_narrated(span.start)).collect()
    }

    fn is_narrated(&self, at: usize) -> bool {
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

    /// Three or more sentences in a row that open with the same subject.
    pub fn repeated_subjects(&self) -> Vec<Span> {
        let opener = |sentence: &Sentence| {
            let first = self.first_word(sentence)?;
            (sentence.line.is_none() && first.role == Role::Subject).then(|| first.folded())
        };
        let runs = self.sentences.chunk_by(|a, b| opener(a).is_some() && opener(a) == opener(b));
        runs.filter(|run| run.len() >= 3).filter_map(extent).collect()
    }

    pub fn narrated_questions(&self) -> Vec<Span> {
        let asks = |sentence: &&Sentence| {
            self.slice(&sentence.span).ends_with(['?', '？']) && !sentence.has(Class::Think)
        };
        self.narrated_sentences().filter(asks).map(|sentence| sentence.span.clone()).collect()
    }

    pub fn bracketed_paragraphs(&self) -> Vec<Span> {
        let is_bracketed = |span: &Span| {
            self.slice(span).starts_with(['（', '(']) && self.slice(span).ends_with(['）', ')'])
        };
        self.paragraphs().filter_map(extent).filter(is_bracketed).collect()
    }

    /// Dashes in narration, and dashes inside speech. One that only breaks a line off is neither.
    pub fn dashes(&self) -> (Vec<Span>, Vec<Span>) {
        let dash = if self.language == Language::Japanese { '―' } else { '—' };
        let starts_run = |at: usize| !self.text[..at].trim_end_matches(' ').ends_with(dash);
        let starts = self.text.match_indices(dash).filter(|(at, _)| starts_run(*at));
        let goes_on = |span: &Span| {
            self.text[span.end..].trim_start_matches([dash, ' ']).starts_with(is_letter)
        };
        let spans = starts.map(|(at, mark)| at..at + mark.len());
        spans
            .filter(|span| self.is_narrated(span.start) || goes_on(span))
            .partition(|span| self.is_narrated(span.start))
    }

    /// Each run of three paragraphs that are one short sentence of narration.
    pub fn one_line_runs(&self) -> Vec<Span> {
        const MAX_LEN: usize = 60;
        let is_one_line = |paragraph: &[Sentence]| {
            let [only] = paragraph else { return false };
            let text = self.slice(&only.span);
            only.line.is_none() && text.len() <= MAX_LEN && text.ends_with(['。', '.'])
        };
        let paragraphs: Vec<&[Sentence]> = self.paragraphs().collect();
        let runs = paragraphs.chunk_by(|a, b| is_one_line(a) && is_one_line(b));
        runs.flat_map(|run| run.chunks_exact(3))
            .map(|three| three[0][0].span.start..three[2][0].span.end)
            .collect()
    }

    fn paragraphs(&self) -> impl Iterator<Item = &[Sentence]> {
        self.sentences.chunk_by(|a, b| a.paragraph == b.paragraph)
    }
}

fn extent(sentences: &[Sentence]) -> Option<Span> {
    Some(sentences.first()?.span.start..sentences.last()?.span.end)
}
