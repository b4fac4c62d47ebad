//! Reading a query: its words, its quoted phrases, and the names in it.

use super::Analyzer;
use super::terms::ambiguous_form;
use crate::prose::{Span, grammar_words, mentions};
use crate::text::{Language, is_cjk, is_kana};

/// Less than 1, because a pair's two members are scored as well.
const PAIR_WEIGHT: f32 = 0.6;
const NAME_WEIGHT: f32 = 1.2;
/// Keeps the spelling that was asked for ahead of the others.
const LITERAL_WEIGHT: f32 = 0.3;
/// A passage matches once its clauses add up to this many points. A word or a pair is enough by
/// itself; a single character of a longer query is worth a part.
pub(super) const POINTS_TO_MATCH: u8 = 6;
/// A query of fewer CJK characters is a word or a name, so scattered characters do not match it.
const MIN_IDIOM_LEN: usize = 4;
const MIN_SENTENCE_LEN: usize = 6;
const QUOTES: [char; 7] = ['"', '＂', '“', '”', '「', '」', '„'];

/// A name in the query, and every name of the same character or term.
pub struct Name {
    pub span: Span,
    pub spellings: Vec<String>,
}

pub struct Query {
    pub(super) analyzer: Analyzer,
    pub(super) clauses: Vec<Clause>,
    /// Each as [`Analyzer::units`] gives it.
    phrases: Vec<String>,
}

pub(super) struct Clause {
    /// A passage matches if it has every term of one of these.
    pub spellings: Vec<Vec<String>>,
    pub weight: f32,
    /// See [`POINTS_TO_MATCH`]. A clause with no points only affects the ranking.
    pub points: u8,
    pub need: Need,
}

/// Whether a text must have a clause to be worth checking for the quoted phrases.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    None,
    /// A text must have half of these pairs. Punctuation may split the others.
    Expected,
    Required,
}

impl Query {
    pub fn read(
        text: &str,
        analyzer: Analyzer,
        language: Language,
        names: &[Name],
        stop_words: &[String],
    ) -> Self {
        let stop_words: Vec<_> = stop_words.iter().map(|word| (word.to_lowercase(), ())).collect();
        let stops: Vec<Span> = mentions(text, &stop_words).into_iter().map(|m| m.span).collect();
        let mut query = Self::of_words(text, analyzer, language, names, &stops);
        // If a query has only stop words, or only grammar words, search for those.
        if query.is_empty() {
            query = Self::of_words(text, analyzer, language, names, &[]);
        }
        if query.clauses.iter().all(|clause| clause.points == 0) {
            query.clauses.iter_mut().for_each(|clause| clause.points = POINTS_TO_MATCH);
        }
        let quoted = quoted(text);
        for name in names.iter().filter(|name| !overlaps(&quoted, &name.span)) {
            let spellings = name.spellings.iter().map(|name| analyzer.spelling(name));
            let spellings = spellings.filter(|terms| !terms.is_empty()).collect();
            query.add(Clause {
                spellings,
                weight: NAME_WEIGHT,
                points: POINTS_TO_MATCH,
                need: Need::None,
            });
        }
        let phrases = quoted.into_iter().map(|span| analyzer.units(&text[span]));
        query.phrases =
            phrases.filter(|(_, spans)| !spans.is_empty()).map(|(units, _)| units).collect();
        query
    }

    fn of_words(
        text: &str,
        analyzer: Analyzer,
        language: Language,
        names: &[Name],
        stops: &[Span],
    ) -> Self {
        let mut query = Self::blank(analyzer);
        let quoted = quoted(text);
        let grammar = grammar_words(text, language);
        let named: Vec<Span> = names.iter().map(|name| name.span.clone()).collect();
        let is_idiom = text.chars().filter(|&c| is_unspaced(c)).count() >= MIN_IDIOM_LEN;
        analyzer.terms(text, |term| {
            let is_quoted = overlaps(&quoted, &term.span);
            if !is_quoted && overlaps(stops, &term.span) {
                return;
            }
            let run = cjk_run(text, &term.span);
            let points = match run {
                0 if term.is_pair => 0,
                _ if term.is_pair || is_quoted => POINTS_TO_MATCH,
                _ if overlaps(&grammar, &term.span) => 0,
                0 | 1 => POINTS_TO_MATCH,
                MIN_SENTENCE_LEN.. => POINTS_TO_MATCH / 2,
                _ => u8::from(is_idiom) * POINTS_TO_MATCH / 3,
            };
            let need = match (is_quoted, term.is_pair) {
                (true, false) => Need::Required,
                (true, true) if run > 0 => Need::Expected,
                _ => Need::None,
            };
            let weight = if term.is_pair { PAIR_WEIGHT } else { 1.0 };
            let weight =
                if overlaps(&named, &term.span) { weight * LITERAL_WEIGHT } else { weight };
            let forms =
                [term.text].into_iter().chain(ambiguous_form(term.text).filter(|_| !is_quoted));
            let spellings = forms.map(|form| vec![form.to_owned()]).collect();
            query.add(Clause { spellings, weight, points, need });
        });
        query
    }

    /// Makes only whole words and pairs match.
    pub fn strict(mut self) -> Self {
        for clause in self.clauses.iter_mut().filter(|clause| clause.points < POINTS_TO_MATCH) {
            clause.points = 0;
        }
        self
    }

    pub fn is_empty(&self) -> bool {
        self.clauses.is_empty()
    }

    pub fn has_phrases(&self) -> bool {
        !self.phrases.is_empty()
    }

    /// Where `text` has the first quoted phrase, if it has them all.
    pub fn phrase_in(&self, text: &str) -> Option<Span> {
        let (units, spans) = self.analyzer.units(text);
        let count = |units: &str| units.matches(' ').count();
        let places = self.phrases.iter().map(|phrase| Some((units.find(phrase)?, phrase)));
        let (at, phrase) = *places.collect::<Option<Vec<_>>>()?.first()?;
        let first = count(&units[..at]);
        Some(spans.get(first)?.start..spans.get(first + count(phrase) - 2)?.end)
    }

    pub(super) fn add(&mut self, clause: Clause) {
        match self.clauses.iter_mut().find(|known| known.spellings == clause.spellings) {
            Some(known) => {
                known.points = known.points.max(clause.points);
                known.need = known.need.max(clause.need);
            }
            None => self.clauses.push(clause),
        }
    }

    pub(super) fn blank(analyzer: Analyzer) -> Self {
        Self { analyzer, clauses: Vec::new(), phrases: Vec::new() }
    }
}

fn overlaps(spans: &[Span], term: &Span) -> bool {
    spans.iter().any(|span| span.start < term.end && term.start < span.end)
}

/// The spans between quotation marks. A mark that is never closed is only punctuation.
fn quoted(text: &str) -> Vec<Span> {
    let marks: Vec<(usize, &str)> = text.match_indices(QUOTES).collect();
    marks.chunks_exact(2).map(|two| two[0].0 + two[0].1.len()..two[1].0).collect()
}

/// How many CJK characters stand together around `span`. Kana do not count for a kanji, since
/// they are its inflection.
fn cjk_run(text: &str, span: &Span) -> usize {
    let term = &text[span.clone()];
    let has_kana = term.contains(is_kana);
    let count = |letters: &mut dyn Iterator<Item = char>| {
        let alike = letters.take_while(|&c| is_unspaced(c) && (has_kana || !is_kana(c)));
        alike.take(MIN_SENTENCE_LEN).count()
    };
    match term.chars().filter(|&c| is_cjk(c)).count() {
        0 => 0,
        inside => {
            count(&mut text[..span.start].chars().rev())
                + inside
                + count(&mut text[span.end..].chars())
        }
    }
}

fn is_unspaced(c: char) -> bool {
    is_cjk(c) || matches!(c, 'ﾞ' | 'ﾟ')
}
